---
# The stack's role on its own, with its own cert-manager.
ansible:
  env:
    LAB_ONLY: kube
  executor:
    args:
      ansible_playbook: ["--inventory=${MOLECULE_PROJECT_DIRECTORY}/extensions/molecule/app_platform/inventory"]

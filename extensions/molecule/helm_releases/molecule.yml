---
# The stack's role on its own, with local charts.
ansible:
  env:
    LAB_ONLY: kube
  executor:
    args:
      ansible_playbook: ["--inventory=${MOLECULE_PROJECT_DIRECTORY}/extensions/molecule/helm_releases/inventory"]

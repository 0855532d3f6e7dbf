---
# The stack's role on its own.
ansible:
  env:
    LAB_ONLY: flux
  executor:
    args:
      ansible_playbook: ["--inventory=${MOLECULE_PROJECT_DIRECTORY}/extensions/molecule/flux/inventory"]
  playbooks:
    verify: verify.yml

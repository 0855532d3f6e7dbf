---
# The stack's role on its own, with a private API and no VM.
ansible:
  env:
    LAB_ONLY: aws
  executor:
    args:
      ansible_playbook: ["--inventory=${MOLECULE_PROJECT_DIRECTORY}/extensions/molecule/aws_eks/inventory"]

---
# The stack's role on its own, on a cluster outside AWS that also runs Argo CD.
ansible:
  env:
    LAB_ONLY: ipa
  executor:
    args:
      ansible_playbook: ["--inventory=${MOLECULE_PROJECT_DIRECTORY}/extensions/molecule/ipa/inventory"]

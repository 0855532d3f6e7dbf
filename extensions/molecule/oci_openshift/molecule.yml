---
# The stack's role on its own: a private cluster, from variables alone.
ansible:
  env:
    LAB_ONLY: oci
  executor:
    args:
      ansible_playbook: ["--inventory=${MOLECULE_PROJECT_DIRECTORY}/extensions/molecule/oci_openshift/inventory"]

---
# The demo inventory, with every stack that its groups choose.
ansible:
  executor:
    args:
      ansible_playbook: ["--inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/demo"]

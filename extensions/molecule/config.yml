---
# Shared by all scenarios. Each gets a lab of its own, which `create` starts and `destroy` stops.
# A scenario that needs only a part of the lab names it in ansible.env.LAB_ONLY, the value of the lab's --only.
prerun: false
ansible:
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections:${MOLECULE_PROJECT_DIRECTORY}/.tools/collections
    ANSIBLE_INTERNAL_POLL_INTERVAL: "0.01"
    # `destroy` fails if it holds a warning.
    ANSIBLE_LOG_PATH: ${MOLECULE_EPHEMERAL_DIRECTORY}/ansible.log
    AWS_EC2_METADATA_DISABLED: "true"
  playbooks:
    create: ../shared/create.yml
    verify: ../shared/verify.yml
    destroy: ../shared/destroy.yml
scenario:
  test_sequence: [syntax, create, converge, idempotence, verify, destroy]

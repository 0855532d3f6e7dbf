---
- name: Hand over the outputs
  ansible.builtin.import_role:
    name: groundwork.platform.groundwork
    tasks_from: hand_over
    rolespec_validate: false
  vars:
    __groundwork_outputs:
      releases: "{{ __helm_releases_result.releases }}"

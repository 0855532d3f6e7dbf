---
- name: Read and check the inputs
  groundwork.platform.read_inputs:
    groups: "{{ __groundwork_stacks | default(group_names) }}"
    destroy: "{{ __groundwork_state == 'absent' }}"
  register: __groundwork_inputs

- name: Run the passes
  when: __groundwork_inputs.stacks | length > 0
  ansible.builtin.import_tasks: passes.yml

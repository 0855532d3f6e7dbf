---
# The lookup loads those stacks once, before Ansible forks.
- name: Read and check the inputs of {{ query('groundwork.platform.stacks', *__groundwork_groups) | join(', ') }}
  groundwork.platform.read_inputs:
    groups: "{{ __groundwork_groups }}"
    destroy: "{{ __groundwork_state == 'absent' }}"
    by_tags: "{{ __groundwork_by_tags | default(false) }}"
  register: __groundwork_inputs

- name: Run the passes
  block:
    - name: Plan, and carry that out
      ansible.builtin.import_tasks: passes.yml
  always:
    - name: Keep the record
      when: not ansible_check_mode and __groundwork_inputs.stacks | length > 0
      groundwork.platform.keep_record:
        directory: "{{ __groundwork_inputs.run.artifacts_dir }}"

---
# For a stack whose inputs may use the outputs of those before it. Nothing is saved.
- name: Work out the earlier stacks' outputs as they stand
  ansible.builtin.include_role:
    name: groundwork.platform.{{ __groundwork_earlier }}
    tasks_from: outputs
    rolespec_validate: false
  loop: "{{ __groundwork_planned[: __groundwork_planned.index(__groundwork_stack)] }}"
  loop_control:
    loop_var: __groundwork_earlier
    extended: true

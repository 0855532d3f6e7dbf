---
# Ansible merges the includes of all hosts, in the order of whichever answers first. With `extended`, an include holds its
# host's whole list, so only hosts with the same list share one.
- name: Plan
  ansible.builtin.include_role:
    name: groundwork.platform.{{ __groundwork_stack }}
    tasks_from: plan
    rolespec_validate: false
  loop: "{{ __groundwork_planned }}"
  loop_control:
    loop_var: __groundwork_stack
    extended: true
  vars:
    __groundwork_pass: plan

- name: Show and vet the plan
  when: __groundwork_inputs.stacks | length > 0
  groundwork.platform.show_plan:
    results: "{{ __groundwork_results }}"
    stacks: "{{ __groundwork_inputs.stacks }}"
    run: "{{ __groundwork_inputs.planning }}"
  register: __groundwork_plan

- name: Create and update
  when: not ansible_check_mode and __groundwork_plan.writes | default(0) > 0
  ansible.builtin.include_role:
    name: groundwork.platform.{{ __groundwork_stack }}
    tasks_from: parts
    rolespec_validate: false
  loop: "{{ __groundwork_inputs.stacks }}"
  loop_control:
    loop_var: __groundwork_stack
    extended: true
  vars:
    __groundwork_pass: apply

- name: Prune
  when: not ansible_check_mode and __groundwork_plan.deletes | default(0) > 0
  ansible.builtin.include_role:
    name: groundwork.platform.{{ __groundwork_stack }}
    tasks_from: parts
    rolespec_validate: false
  loop: "{{ __groundwork_inputs.stacks | reverse }}"
  loop_control:
    loop_var: __groundwork_stack
    extended: true
  vars:
    __groundwork_pass: prune

- name: Hand over the outputs
  ansible.builtin.include_role:
    name: groundwork.platform.{{ __groundwork_stack }}
    tasks_from: outputs
    rolespec_validate: false
  loop: "{{ __groundwork_inputs.stacks }}"
  loop_control:
    loop_var: __groundwork_stack
    extended: true

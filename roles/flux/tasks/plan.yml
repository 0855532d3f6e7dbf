---
- name: Plan each part
  ansible.builtin.import_tasks: parts.yml

- name: Hand in the parts' plans
  ansible.builtin.set_fact:
    __groundwork_results: "{{ __groundwork_results | default({}) | combine({'flux': __flux_results}) }}" # noqa: var-naming[no-role-prefix]

---
- name: Plan the releases
  ansible.builtin.import_tasks: parts.yml

- name: Hand in the plan
  ansible.builtin.set_fact:
    __groundwork_results: "{{ __groundwork_results | default({}) | combine({'helm_releases': [__helm_releases_result]}) }}" # noqa: var-naming[no-role-prefix]

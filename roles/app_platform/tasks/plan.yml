---
- name: Find out what the cluster has
  when: __groundwork_state == 'present'
  ansible.builtin.import_tasks: look.yml

- name: Plan each part
  ansible.builtin.import_tasks: parts.yml

- name: Hand in the parts' plans
  ansible.builtin.set_fact:
    __groundwork_results: "{{ __groundwork_results | default({}) | combine({'app_platform': __app_platform_results}) }}" # noqa: var-naming[no-role-prefix]
  vars:
    __app_platform_results:
      - "{{ __app_platform_settings | groundwork.platform.app_platform_remarks(__app_platform_known) }}"
      - "{{ __app_platform_basics }}"
      - "{{ __app_platform_releases }}"
      - "{{ __app_platform_mesh }}"

---
- name: PostgreSQL servers
  module_defaults:
    group/groundwork.platform.wanted: "{{ aws_postgres_wanted | default({}) }}"
  groundwork.platform.aws_postgres:
    part: postgres
  register: aws_postgres_result

---
- name: PostgreSQL servers
  groundwork.platform.aws_postgres:
    part: postgres
    wanted: "{{ aws_postgres_wanted | default({}) }}"
  register: aws_postgres_result

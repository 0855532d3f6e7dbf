---
- name: PostgreSQL servers
  groundwork.platform.aws_postgres:
    part: postgres
    servers: "{{ aws_postgres_wanted.servers | default(omit) }}"
  register: aws_postgres_result

---
bugfixes:
  - >-
    aws_postgres and aws_storage - a plan says that the secret with a server's password has been deleted.

---
bugfixes:
  - Each role has a README and a description. Without them, Ansible Galaxy's importer refused the collection.
security_fixes:
  - >-
    A tarball that is built in a clone no longer holds an ``artifacts`` folder or a hidden folder from below the top, such as in
    ``inventories``, nor a Terraform state file. They hold secrets.

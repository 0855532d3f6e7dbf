---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: The IPA application with its storage, secrets and releases
  standalone: false

---
# Written by `make generate`. Change the declaration, not this.
argument_specs:
  main:
    short_description: Your own list of Helm releases
    description:
      - Your own list of Helm releases.
    version_added: 0.1.0
    author: The groundwork.platform maintainers
    options:
      helm_releases_tfvars:
        description:
          - One or more .tfvars or .tfvars.json files, relative to the inventory or the working directory.
          - Type C(str or list), default C(null).
        type: raw
      helm_releases_part:
        description:
          - Labels this list's releases. Two lists on one cluster each need their own. Must be up to 63
            letters, digits, dots, - and _.
          - Type C(str), default C("releases").
        type: raw
      helm_releases:
        description:
          - The releases, as the module of this name takes them. Only [] removes them all.
          - Type C(list), required.
        type: raw

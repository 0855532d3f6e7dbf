---
# Written by `make generate`. Change the declaration, not this.
# These are comments because a role's default would override the tfvars files.

# One or more .tfvars or .tfvars.json files, relative to the inventory or the working directory.
# helm_releases_tfvars: null

# Labels this list's releases. Two lists on one cluster each need their own. Must be up to 63 letters, digits,
# dots, - and _.
# helm_releases_part: "releases"

# The releases, as the module of this name takes them. Only [] removes them all.
# helm_releases: required

---
minor_changes:
  - >-
    kube_objects, app_platform - with nothing to do, the requests no longer grow with the number of objects. They are read with one listing for each
    kind, and one that is as it was applied needs no dry run.
  - helm_releases - an install takes less CPU and fewer requests, and a release with secret values is rendered once less.
bugfixes:
  - helm_releases - a first install no longer upgrades a release of the same name that somebody else installed a moment before.

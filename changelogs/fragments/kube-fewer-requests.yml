---
minor_changes:
  - >-
    kube_objects, app_platform - with nothing to do, the requests no longer grow with the number of objects. They are read with one listing for each
    kind, and one that is as it was applied needs no dry run.

---
bugfixes:
  - >-
    Helm and ``kube_objects`` - a login that has no namespace to look in is also told what the server said.

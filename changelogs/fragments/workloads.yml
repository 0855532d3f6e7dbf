---
bugfixes:
  - >-
    Helm and ``kube_objects`` - a StatefulSet's broken pod no longer holds back its correction or a rollback. The run deletes
    the outdated pod, and keeps its claims.
  - >-
    Helm - a ``post-delete`` hook that failed is run again by the next run.
  - >-
    Helm and ``kube_objects`` - a failure says why a pod has no node, or which image or Secret its container can't get.
    Repeated events no longer push out the one that says why.

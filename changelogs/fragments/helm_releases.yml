---
major_changes:
  - The stack helm_releases keeps a list of Helm releases, and the module kube_objects a set of Kubernetes objects.

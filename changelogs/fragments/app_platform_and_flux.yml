---
major_changes:
  - The stack app_platform installs Istio with its gateways, Kiali and Argo Workflows.
  - The stack flux bootstraps Flux, in the cluster and in Git.
minor_changes:
  - helm_releases - the option coming_namespaces.
bugfixes:
  - helm_releases - a plan no longer gives the old version and revision for a release that it would upgrade.
  - kube_objects - a webhook whose server is down no longer stops the plan for objects that exist.

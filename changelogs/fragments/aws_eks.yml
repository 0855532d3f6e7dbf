---
major_changes:
  - The stack aws_eks builds EKS with its network, storage, databases and add-ons. The collection now depends on amazon.aws.
    Only this stack uses it, so others can install offline with --no-deps.
minor_changes:
  - helm_releases - a release's initial_version is installed first and then kept.
  - helm_releases, kube_objects - an exec plugin's token that the server refuses is renewed once.
bugfixes:
  - A host's stacks run in their order whatever stacks the other hosts have.

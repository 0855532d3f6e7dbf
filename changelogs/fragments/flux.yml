---
major_changes:
  - The stack flux bootstraps Flux in a cluster and in Git. Its cluster variables and secrets may use the outputs of the
    host's earlier stacks.

---
# Copy this folder. Each host is one existing cluster.
helm_releases:
  hosts:
    production:

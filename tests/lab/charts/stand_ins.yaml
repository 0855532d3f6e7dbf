---
# The public charts that the chart stand-in is served as, and their versions.
aws-load-balancer-controller: 3.5.0
cluster-autoscaler: 9.59.0
csi-driver-nfs: 4.13.4
external-dns: 1.21.1
external-secrets: 0.10.5
metrics-server: 3.13.1
vault-secrets-operator: 0.7.0

---
# The public charts that the chart stand-in is served as, and their versions.
# The files in a folder of the same name are laid over it.
argo-workflows: 1.0.18
aws-load-balancer-controller: 3.5.0
base: 1.30.3
cert-manager: v1.21.1
cluster-autoscaler: 9.59.0
cni: 1.30.3
csi-driver-nfs: 4.13.4
external-dns: 1.21.1
external-secrets: 0.10.5
gateway: 1.30.3
ingress-istio-controller: 1.4.0
istiod: 1.30.3
kiali-server: 2.29.0
metrics-server: 3.13.1
vault-secrets-operator: 0.7.0

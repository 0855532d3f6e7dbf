---
controller:
  imagePullSecrets: [{name: harbor-pull-secret}]
  manager:
    image: {repository: $registry/docker.io/hashicorp/vault-secrets-operator}
    resources: &resources
      requests: {cpu: 500m, memory: 512Mi}
      limits: {cpu: 500m, memory: 1024Mi}
  kubeRbacProxy:
    image: {repository: $registry/gcr.io/kubebuilder/kube-rbac-proxy}
    resources: *resources
defaultVaultConnection: {enabled: true, address: $address, skipTLSVerify: false}
defaultAuthMethod:
  enabled: true
  method: kubernetes
  mount: $mount
  namespace: default
  kubernetes: {role: $role, serviceAccount: $account, tokenAudiences: [$audience]}

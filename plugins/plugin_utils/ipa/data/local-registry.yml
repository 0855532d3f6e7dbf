---
registryUrl: $host
cert-manager: {enabled: false}
metrics-server: {enabled: false, apiService: {create: true}}
restartCronjob: {disabled: false, cronSchedule: "0 0 */3 * *", image: $restart_image}
localPullSecret:
  secretName: local-pull-secret
  username: $user
  password: {groundwork_generate: 24}
proxyRegistryAccess: {proxyUrl: "https://$registry", proxyPullSecretName: remote-access}

docker-registry:
  replicaCount: 3
  image:
    repository: $registry/docker.io/library/registry
    imagePullSecrets: [{name: harbor-pull-secret}]
  extraEnvVars: [{name: GOGC, value: "50"}]
  secrets:
    htpasswd: {groundwork_htpasswd: $user, of: localPullSecret.password}
  proxy: {enabled: true, remoteurl: "https://$registry", secretRef: remote-access}
  persistence: {enabled: true, deleteEnabled: true, existingClaim: local-registry, storageClass: local-registry, size: 100Gi}
  service:
    annotations: {external-dns.alpha.kubernetes.io/hostname: $host}
  ingress:
    enabled: true
    className: nginx-internal
    hosts: [$host]
    tls: [{hosts: [$host], secretName: registry-tls}]
    labels: {acme.cert-manager.io/dns01-solver: "true"}
    annotations:
      cert-manager.io/cluster-issuer: zerossl
      kubernetes.io/ingress.class: nginx-internal
      service.beta.kubernetes.io/aws-load-balancer-internal: "true"

ingress-nginx:
  enabled: true
  controller:
    admissionWebhooks: {enabled: false}
    ingressClass: nginx-internal
    ingressClassResource: {name: nginx-internal, controllerValue: k8s.io/ingress-nginx-internal}
    resources: {requests: {cpu: 1, memory: 2Gi}}
    autoscaling:
      enabled: true
      minReplicas: 6
      maxReplicas: 12
      targetCPUUtilizationPercentage: 50
      targetMemoryUtilizationPercentage: 50
    service:
      external: {enabled: false}
      internal:
        enabled: true
        annotations: {service.beta.kubernetes.io/aws-load-balancer-internal: "true"}

---
secrets:
  general: {create: true}
  rabbitmq: {create: true}

global: &mirrored {image: {registry: $registry}}
apiModels: *mirrored
ipaConfig: *mirrored
rabbitmq: {rabbitmq: *mirrored}
celery-backend: {redis: {global: {imageRegistry: $registry}}}
metrics-server: {global: {imageRegistry: $registry/docker.io}}
reflector: {image: {repository: $registry/docker.io/emberstack/kubernetes-reflector}}
opentelemetry-operator:
  kubeRBACProxy: {image: {repository: $registry/quay.io/brancz/kube-rbac-proxy}}
  manager:
    image: {repository: $registry/ghcr.io/open-telemetry/opentelemetry-operator/opentelemetry-operator}
    collectorImage: {repository: $registry/docker.io/otel/opentelemetry-collector-contrib}
  testFramework: {image: {repository: $registry/docker.io/library/busybox}}

aws-for-fluent-bit:
  enabled: true
  image: {repository: $registry/public.ecr.aws/aws-observability/aws-for-fluent-bit}
  cloudWatchLogs:
    region: $region
    logGroupName: /aws/eks/fluentbit-cloudwatch/$label/logs
    logGroupTemplate: /aws/eks/fluentbit-cloudwatch/$label/workload/$$kubernetes['namespace_name']
aws-load-balancer-controller:
  aws-load-balancer-controller: {clusterName: $cluster, region: $region, vpcId: $vpc}
cluster-autoscaler:
  cluster-autoscaler:
    autoDiscovery: {clusterName: $cluster}
    awsRegion: $region
    extraArgs: {aws-use-static-instance-list: true}
    image: {repository: $registry/public-gcr-k8s-proxy/autoscaling/cluster-autoscaler, tag: $autoscaler}

aws-efs-csi-driver:
  image: {repository: $registry/docker.io/amazon/aws-efs-csi-driver}
  sidecars:
    csiProvisioner: &provisioner {image: {repository: $csi/external-provisioner}}
    livenessProbe: &probe {image: {repository: $csi/livenessprobe}}
    nodeDriverRegistrar: &registrar {image: {repository: $csi/node-driver-registrar}}
aws-fsx-csi-driver:
  image: {repository: $registry/public.ecr.aws/fsx-csi-driver/aws-fsx-csi-driver, pullPolicy: IfNotPresent}
  imagePullSecrets: [harbor-pull-secret]
  sidecars:
    livenessProbe: *probe
    nodeDriverRegistrar: *registrar
    provisioner: *provisioner
    resizer: {image: {repository: $csi/external-resizer}}

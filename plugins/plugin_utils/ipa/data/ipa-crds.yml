---
cert-manager:
  enabled: true
  crds: {enabled: true}
  extraEnv: [{name: AWS_REGION, value: aws-global}]
  nodeSelector: &linux {kubernetes.io/os: linux}
  image: {repository: $registry/quay.io/jetstack/cert-manager-controller}
  acmesolver: {image: {repository: $registry/quay.io/jetstack/cert-manager-acmesolver}}
  cainjector: {image: {repository: $registry/quay.io/jetstack/cert-manager-cainjector}, nodeSelector: *linux}
  startupapicheck: {image: {repository: $registry/quay.io/jetstack/cert-manager-startupapicheck}}
  webhook: {image: {repository: $registry/quay.io/jetstack/cert-manager-webhook}, nodeSelector: *linux}

aws-ebs-csi-driver:
  image: {repository: $registry/public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver}
  sidecars:
    attacher: {image: {repository: $csi/external-attacher}}
    livenessProbe: {image: {repository: $csi/livenessprobe}}
    nodeDriverRegistrar: {image: {repository: $csi/node-driver-registrar}}
    provisioner: {image: {repository: $csi/external-provisioner}}
    resizer: {image: {repository: $csi/external-resizer}}
    snapshotter: {image: {repository: $csi/external-snapshotter/csi-snapshotter}}

migrations: {image: {registry: $registry}}
migrations-operator:
  image: {repository: $registry/indico/migrations-operator}
  controllerImage:
    repository: $registry/indico/migrations-controller
    kubectlImage: $registry/indico/migrations-controller-kubectl

crunchy-pgo:
  enabled: true
  updateCRDs: {enabled: true}
  pgo:
    controllerImages: {cluster: "$crunchy/postgres-operator:ubi8-5.7.1-0"}
    relatedImages:
      postgres_13: {image: "$crunchy/crunchy-postgres:ubi8-13.18-0"}
      postgres_13_gis_3.0: {image: "$crunchy/crunchy-postgres-gis:ubi8-13.18-3.0-0"}
      postgres_13_gis_3.1: {image: "$crunchy/crunchy-postgres-gis:ubi8-13.18-3.1-0"}
      postgres_14: {image: "$crunchy/crunchy-postgres:ubi8-14.15-0"}
      postgres_14_gis_3.1: {image: "$crunchy/crunchy-postgres-gis:ubi8-14.15-3.1-0"}
      postgres_14_gis_3.2: {image: "$crunchy/crunchy-postgres-gis:ubi8-14.15-3.2-0"}
      postgres_14_gis_3.3: {image: "$crunchy/crunchy-postgres-gis:ubi8-14.15-3.3-0"}
      postgres_15: {image: "$crunchy/crunchy-postgres:ubi8-15.10-0"}
      postgres_15_gis_3.3: {image: "$crunchy/crunchy-postgres-gis:ubi8-15.10-3.3-0"}
      postgres_16: {image: "$crunchy/crunchy-postgres:ubi8-16.6-0"}
      postgres_16_gis_3.3: {image: "$crunchy/crunchy-postgres-gis:ubi8-16.6-3.3-0"}
      postgres_16_gis_3.4: {image: "$crunchy/crunchy-postgres-gis:ubi8-16.6-3.4-0"}
      postgres_17: {image: "$crunchy/crunchy-postgres:ubi8-17.2-0"}
      postgres_17_gis_3.4: {image: "$crunchy/crunchy-postgres-gis:ubi8-17.2-3.4-0"}
      pgadmin: {image: "$crunchy/crunchy-pgadmin4:ubi8-4.30-32"}
      standalone_pgadmin: {image: "$crunchy/crunchy-pgadmin4:ubi8-8.12-1"}
      pgbackrest: {image: "$crunchy/crunchy-pgbackrest:ubi8-2.53.1-1"}
      pgbouncer: {image: "$crunchy/crunchy-pgbouncer:ubi8-1.23-1"}
      pgexporter: {image: "$crunchy/crunchy-postgres-exporter:ubi8-0.15.0-13"}
      pgupgrade: {image: "$crunchy/crunchy-upgrade:ubi8-5.7.1-0"}

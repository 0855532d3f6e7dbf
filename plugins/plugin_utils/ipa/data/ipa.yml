---
global: {image: {registry: $registry/indico}}
runtime-scanner: {image: {repository: $registry/indico-devops/runtime-scanner}}
celery-flower: {image: {repository: $registry/indico/flower}}
aws-node-termination:
  aws-node-termination-handler: {image: {repository: $registry/indico/aws-node-termination-handler}}
nvidia-device-plugin:
  nvidia-device-plugin: {image: {repository: $registry/public-nvcr-proxy/nvidia/k8s-device-plugin}}
reloader:
  reloader: {reloader: {deployment: {image: {name: $registry/dockerhub-proxy/stakater/reloader}}}}
kafka-strimzi:
  strimzi-kafka-operator: {defaultImageRegistry: $registry/strimzi-proxy}
  kafkaConnect: {image: {registry: $registry/indico}}
  kafkacat: &confluent {image: {registry: $registry/dockerhub-proxy/confluentinc}}
  schemaRegistry: *confluent

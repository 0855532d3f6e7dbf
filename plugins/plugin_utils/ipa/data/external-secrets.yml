---
external-secrets:
  image: &image {repository: $registry/ghcr.io/external-secrets/external-secrets}
  certController: {image: *image}
  webhook: {image: *image}

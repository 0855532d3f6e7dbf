---
namespace: groundwork
name: platform
version: 0.1.0
readme: README.md
authors:
  - The groundwork.platform maintainers
description: Kubernetes platforms from an empty cloud account, with a true plan, no state file and your .tfvars unchanged
license:
  - GPL-3.0-or-later
tags: [aws, cloud, eks, infrastructure, kubernetes, oci, openshift]
repository: https://example.com/groundwork/platform
dependencies:
  amazon.aws: ">=10.0.0"
  community.hashi_vault: ">=7.0.0"
build_ignore:
  - .*
  - Makefile
  - ansible.cfg
  - artifacts
  - collections
  - context
  - execution-environment.yml
  - extensions
  - inventory
  - lab
  - pyproject.toml
  - tests
  - tools
  - "*-kubeconfig.conf"
  - "*.tar.gz"
  - "*.tfstate*"
  - "*/.*"
  - "*/artifacts"

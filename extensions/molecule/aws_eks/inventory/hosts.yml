---
aws_eks:
  hosts:
    eks:
      aws_eks_prefix: scenario
      aws_eks_cluster_api_mode: private
      aws_eks_storage_type: ha
      aws_eks_create_jump_vm: false
      aws_eks_node_pools: {}
      aws_eks_vpc_private_endpoints: {s3: Gateway}
      aws_eks_postgres_servers: {default: {}}

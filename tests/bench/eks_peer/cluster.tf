locals {
  class = "workload.sas.com/class"
  pools = {
    default   = { type = "r6in.2xlarge", max = 5, labels = { "kubernetes.azure.com/mode" = "system" } }
    cas       = { type = "r6idn.2xlarge", max = 5, labels = { (local.class) = "cas" } }
    stateless = { type = "m6in.xlarge", max = 5, labels = { (local.class) = "stateless" } }
    stateful  = { type = "m6in.xlarge", max = 3, labels = { (local.class) = "stateful" } }
    compute = {
      type   = "m6idn.xlarge"
      max    = 5
      labels = { (local.class) = "compute", "launcher.sas.com/prepullImage" = "sas-programming-environment" }
    }
  }
  autoscaler_tags = {
    "k8s.io/cluster-autoscaler/${local.cluster}" = "owned"
    "k8s.io/cluster-autoscaler/enabled"          = "true"
  }
}

resource "aws_eks_cluster" "main" {
  name     = local.cluster
  version  = "1.34"
  role_arn = aws_iam_role.cluster.arn
  vpc_config {
    subnet_ids              = local.subnet_ids.control-plane
    security_group_ids      = [aws_security_group.cluster.id]
    endpoint_private_access = true
    public_access_cidrs     = [var.access_cidr]
  }
  access_config {
    authentication_mode                         = "API_AND_CONFIG_MAP"
    bootstrap_cluster_creator_admin_permissions = false
  }
  depends_on = [aws_iam_role_policy_attachment.cluster]
}

resource "aws_ec2_tag" "cluster_group" {
  for_each    = local.tags
  resource_id = aws_eks_cluster.main.vpc_config[0].cluster_security_group_id
  key         = each.key
  value       = each.value
}

resource "aws_eks_access_entry" "caller" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = data.aws_caller_identity.current.arn
}

resource "aws_eks_access_policy_association" "caller" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = aws_eks_access_entry.caller.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"
  access_scope {
    type = "cluster"
  }
}

resource "aws_launch_template" "pool" {
  for_each               = local.pools
  name                   = "${local.cluster}-${each.key}-lt"
  update_default_version = true
  vpc_security_group_ids = [aws_security_group.workers.id]
  tags                   = merge(local.autoscaler_tags, { Name = "${local.cluster}-${each.key}" })
  block_device_mappings {
    device_name = "/dev/xvda"
    ebs {
      volume_type           = "gp2"
      volume_size           = 200
      delete_on_termination = true
    }
  }
  metadata_options {
    http_endpoint               = "enabled"
    http_tokens                 = "required"
    http_put_response_hop_limit = 1
  }
  monitoring {
    enabled = true
  }
  dynamic "tag_specifications" {
    for_each = ["instance", "volume", "network-interface"]
    content {
      resource_type = tag_specifications.value
      tags          = merge(local.tags, { Name = "${local.cluster}-${each.key}" })
    }
  }
}

resource "aws_eks_node_group" "pool" {
  for_each        = local.pools
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = each.key
  version         = aws_eks_cluster.main.version
  node_role_arn   = aws_iam_role.nodes[each.key].arn
  subnet_ids      = local.subnet_ids.private
  instance_types  = [each.value.type]
  ami_type        = "AL2023_x86_64_STANDARD"
  labels          = each.value.labels
  tags            = merge(local.autoscaler_tags, { Name = each.key })
  launch_template {
    id      = aws_launch_template.pool[each.key].id
    version = aws_launch_template.pool[each.key].default_version
  }
  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = each.value.max
  }
  update_config {
    max_unavailable_percentage = 33
  }
  dynamic "taint" {
    for_each = each.key == "default" ? [] : [each.key]
    content {
      key    = local.class
      value  = taint.value
      effect = "NO_SCHEDULE"
    }
  }
  lifecycle {
    ignore_changes = [scaling_config[0].desired_size]
  }
  depends_on = [aws_iam_role_policy_attachment.nodes, aws_route_table_association.all, aws_vpc_endpoint.all]
}

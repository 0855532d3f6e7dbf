locals {
  cluster_policies = ["AmazonEKSClusterPolicy", "AmazonEKSVPCResourceController", "AmazonEC2ContainerRegistryReadOnly"]
  node_policies    = ["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"]
  issuer           = trimprefix(aws_eks_cluster.main.identity[0].oidc[0].issuer, "https://")
  service_accounts = {
    cluster-autoscaler    = { role = "cluster-autoscaler", policy = "eks-worker-autoscaling" }
    ebs-csi-controller-sa = { role = "ebs-csi-role", policy = "ebs-csi-policy" }
  }
}

resource "aws_iam_role" "cluster" {
  name = "${local.cluster}-cluster"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      { Effect = "Allow", Action = ["sts:AssumeRole", "sts:TagSession"], Principal = { Service = "eks.amazonaws.com" } }
    ]
  })
}

resource "aws_iam_role_policy_attachment" "cluster" {
  for_each   = toset(local.cluster_policies)
  role       = aws_iam_role.cluster.name
  policy_arn = "arn:aws:iam::aws:policy/${each.key}"
}

resource "aws_iam_role" "nodes" {
  for_each = local.pools
  name     = "${var.prefix}-${each.key}-eks-node-group"
  tags     = local.autoscaler_tags
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "nodes" {
  for_each   = { for pair in setproduct(keys(local.pools), local.node_policies) : join("/", pair) => pair }
  role       = aws_iam_role.nodes[each.value[0]].name
  policy_arn = "arn:aws:iam::aws:policy/${each.value[1]}"
}

resource "aws_iam_openid_connect_provider" "cluster" {
  url            = "https://${local.issuer}"
  client_id_list = ["sts.amazonaws.com"]
  tags           = { Name = "${local.cluster}-irsa" }
}

resource "aws_iam_role" "service_account" {
  for_each = local.service_accounts
  name     = "${var.prefix}-${each.value.role}"
  tags     = { Role = "${var.prefix}-${each.value.role}" }
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = aws_iam_openid_connect_provider.cluster.arn }
      Condition = {
        StringEquals = {
          "${local.issuer}:sub" = "system:serviceaccount:kube-system:${each.key}"
          "${local.issuer}:aud" = "sts.amazonaws.com"
        }
      }
    }]
  })
}

# The benchmark writes the stack's own documents to these files.
resource "aws_iam_policy" "service_account" {
  for_each = local.service_accounts
  name     = "${var.prefix}-${each.value.policy}"
  policy   = file("${path.module}/${each.value.policy}.json")
}

resource "aws_iam_role_policy_attachment" "service_account" {
  for_each   = local.service_accounts
  role       = aws_iam_role.service_account[each.key].name
  policy_arn = aws_iam_policy.service_account[each.key].arn
}

# The AWS resources that the aws_eks stack makes for the inputs in ../eks.py, for `tofu plan` to be timed on.

terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

provider "aws" {
  region = var.region
  default_tags {
    tags = local.tags
  }
}

variable "region" { type = string }
variable "prefix" { type = string }
variable "access_cidr" { type = string }
variable "public_key" { type = string }

variable "database_password" {
  type      = string
  sensitive = true
}

locals {
  cluster = "${var.prefix}-eks"
  tags    = { project_name = "viya" }
}

data "aws_caller_identity" "current" {}

data "aws_availability_zones" "all" {
  filter {
    name   = "opt-in-status"
    values = ["opt-in-not-required"]
  }
}

resource "aws_resourcegroups_group" "stack" {
  name = "${var.prefix}-rg"
  resource_query {
    query = jsonencode({
      ResourceTypeFilters = ["AWS::AllSupported"]
      TagFilters          = [for key, value in local.tags : { Key = key, Values = [value] }]
    })
  }
}

output "cluster_endpoint" { value = aws_eks_cluster.main.endpoint }
output "nat_ip" { value = aws_eip.nat.public_ip }
output "jump_public_ip" { value = aws_eip.jump.public_ip }
output "share_endpoint" { value = aws_efs_file_system.shared.dns_name }
output "database_address" { value = aws_db_instance.main.address }

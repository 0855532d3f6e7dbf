# A tfvars file for the Terraform module, read as it is.
prefix   = "tour"
location = "us-east-1"

default_public_access_cidrs  = ["123.45.67.0/24"]
postgres_public_access_cidrs = []
ssh_public_key               = "host_vars/tour.pub"

storage_type = "ha"

postgres_servers = {
  default = {}
}

default_nodepool_metadata_http_put_response_hop_limit = 2

node_pools = {
  compute = {
    vm_type     = "m6idn.xlarge"
    min_nodes   = 0
    max_nodes   = 5
    node_taints = ["workload=compute:NoSchedule"]
    node_labels = { workload = "compute" }

    metadata_http_put_response_hop_limit = 2
  }
  postgres = {
    vm_type     = "m6in.xlarge"
    min_nodes   = 2
    max_nodes   = 3
    node_taints = ["indico.io/crunchy=true:NoSchedule"]
    node_labels = { node_group = "pgo-workers" }

    metadata_http_put_response_hop_limit = 2
  }
}

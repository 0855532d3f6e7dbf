# A tfvars file for the Terraform module of the app platform, read as it is.
cluster_name          = "tour"
ingress_domain        = "apps.example.test"
administrative_groups = ["platform-admins"]
kiali_prometheus_url  = "http://prometheus.prometheus-system:9090"

additional_istio_ingress_gateways = {
  shop = {
    hosts                   = ["shop.example.test"]
    dns_names               = ["shop.example.test"]
    certificate_secret_name = "shop-tls"
  }
}

tenant_id                    = "00000000-0000-0000-0000-000000000000"
argo_workflows_client_id     = "made-up-client"
argo_workflows_client_secret = "made-up-secret"

platform_workflows_storage_account_name  = "tour"
platform_workflows_primary_access_key    = "made-up-key"
platform_workflows_primary_blob_endpoint = "https://tour.blob.example.test"

# A tfvars file for the Terraform module of the application, read as it is.
label       = "tour"
aws_account = "tour"

domain_suffix  = "example.test"
dns_zone_name  = "example.test"
image_registry = "images.example.test"
enable_waf     = true

# The base64 of {"auths": {}}
harbor_pull_secret_b64 = "eyJhdXRocyI6IHt9fQ=="

argo_branch = "main"
argo_path   = "clusters/tour"
ipa_version = "6.10"

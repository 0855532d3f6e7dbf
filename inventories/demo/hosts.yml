---
# One host is one cluster. Its groups choose its stacks.
oci_openshift:
  hosts:
    openshift:

helm_releases:
  hosts:
    addons:

aws_eks:
  hosts:
    eks:

ipa:
  hosts:
    eks:

app_platform:
  hosts:
    eks:

flux:
  hosts:
    eks:

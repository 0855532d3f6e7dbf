---
bugfixes:
  - aws_buckets, aws_edge - two runs at once no longer leave two KMS keys or two certificates.
  - ipa - Argo CD is asked to sync a commit that a killed run has pushed.
  - oci_dns - two hosts of one run that would make the same public zone are refused in the plan.

---
security_fixes:
  - The documented IAM policy for ipa allows deleting only the stack's own bucket, its own key's aliases and its own host's DNS
    records. It allowed any bucket with the same start of a name, any alias and any record of the zone. Your present policy keeps
    working. To get these limits, replace it, and fill in ``BUCKET`` and ``DNS_NAME``.
bugfixes:
  - The documented IAM policy for EKS works as it is with ``iam_role_path``, and allows deleting an add-on that has a pod identity.
  - doctor - it asks IAM about well-formed ARNs of node groups, add-ons, access entries and pod identities, and about an instance
    profile with its path. A policy that was held to one cluster's node groups was reported as lacking.

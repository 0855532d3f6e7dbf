---
# ../policy.py says what each key means.
Plan:
  - ec2:DescribeInstances
  - eks:DescribeAccessEntry
  - eks:ListAccessEntries
  - eks:ListAccessPolicies
  - eks:ListAssociatedAccessPolicies
  - iam:GetPolicy
  - iam:GetPolicyVersion
  - iam:GetRole
  - iam:GetUser
  - iam:ListAttachedRolePolicies
  - iam:ListEntitiesForPolicy
  - iam:ListPolicies
  - iam:ListPolicyVersions
  - iam:ListRolePolicies
  - iam:ListRoles
WriteById:
  # The profile may be anybody's.
  - iam:RemoveRoleFromInstanceProfile
PlanIfAllowed:
  - iam:GetAccountAuthorizationDetails
  - iam:ListInstanceProfiles
  - iam:ListInstanceProfilesForRole
WriteByName:
  - eks:AssociateAccessPolicy
  - eks:CreateAccessEntry
  - eks:DisassociateAccessPolicy
  - eks:UpdateAccessEntry
  - iam:AttachRolePolicy
  - iam:CreatePolicy
  - iam:CreatePolicyVersion
  - iam:CreateRole
  - iam:DeletePolicyVersion
  - iam:DeleteRolePolicy
  - iam:DetachRolePolicy
  - iam:PassRole
  - iam:PutRolePermissionsBoundary
  - iam:TagPolicy
  - iam:TagRole
  - iam:UntagPolicy
  - iam:UntagRole
  - iam:UpdateAssumeRolePolicy
DeleteOurs:
  - eks:DeleteAccessEntry
  - iam:DeletePolicy
  - iam:DeleteRole
names:
  - arn:aws:eks:*:*:cluster/PREFIX-*
  - arn:aws:eks:*:*:access-entry/PREFIX-*
  - arn:aws:iam::*:policy/PREFIX-*
  - arn:aws:iam::*:role/PREFIX-*
  - arn:aws:iam::*:role/*/PREFIX-*

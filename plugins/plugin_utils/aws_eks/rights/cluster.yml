---
# ../policy.py says what each key means.
Plan:
  - eks:DescribeAddon
  - eks:DescribeAddonConfiguration
  - eks:DescribeAddonVersions
  - eks:DescribeCluster
  - eks:DescribeClusterVersions
  - eks:DescribeInsight
  - eks:DescribePodIdentityAssociation
  - eks:DescribeUpdate
  - eks:ListAddons
  - eks:ListClusters
  - eks:ListFargateProfiles
  - eks:ListInsights
  - eks:ListPodIdentityAssociations
  - iam:GetOpenIDConnectProvider
  - iam:ListOpenIDConnectProviders
  - logs:DescribeLogGroups
  - logs:ListTagsForResource
  - resource-groups:GetGroup
  - resource-groups:GetGroupQuery
  - resource-groups:GetTags
  - resource-groups:ListGroups
PlanAskedForByAws:
  - cloudformation:DescribeStacks
  - tag:GetResources
WriteById:
  - eks:CreateCluster
  - eks:TagResource
  - iam:AddClientIDToOpenIDConnectProvider
  - iam:CreateOpenIDConnectProvider
  - iam:TagOpenIDConnectProvider
  - iam:UntagOpenIDConnectProvider
  - resource-groups:CreateGroup
  - resource-groups:Tag
WriteByName:
  - eks:AssociateEncryptionConfig
  - eks:CreateAddon
  - eks:CreatePodIdentityAssociation
  - eks:UntagResource
  - eks:UpdateAddon
  - eks:UpdateClusterConfig
  - eks:UpdateClusterVersion
  - eks:UpdatePodIdentityAssociation
  - logs:CreateLogGroup
  - logs:PutRetentionPolicy
  - logs:TagResource
  - logs:UntagResource
  - resource-groups:Untag
  - resource-groups:UpdateGroupQuery
DeleteOurs:
  - eks:DeleteAddon
  - eks:DeleteCluster
  - eks:DeletePodIdentityAssociation
  - iam:DeleteOpenIDConnectProvider
  - logs:DeleteLogGroup
  - resource-groups:DeleteGroup
DeleteWithItsAddon:
  - eks:DeleteAddon
names:
  - arn:aws:eks:*:*:cluster/PREFIX-*
  - arn:aws:eks:*:*:addon/PREFIX-*
  - arn:aws:eks:*:*:podidentityassociation/PREFIX-*
  - arn:aws:logs:*:*:log-group:/aws/eks/PREFIX-*
  - arn:aws:resource-groups:*:*:group/PREFIX-*

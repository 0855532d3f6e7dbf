---
# ../policy.py says what each key means.
Plan:
  - ec2:DescribeInstances
  - ec2:DescribeLaunchTemplates
  - iam:GetInstanceProfile
  - iam:ListInstanceProfiles
PlanByName:
  - events:DescribeRule
  - events:ListTagsForResource
  - events:ListTargetsByRule
  - sqs:GetQueueAttributes
  - sqs:GetQueueUrl
  - sqs:ListQueueTags
WriteByName:
  - events:PutRule
  - events:PutTargets
  - events:RemoveTargets
  - events:TagResource
  - events:UntagResource
  - iam:AddRoleToInstanceProfile
  - iam:CreateInstanceProfile
  - iam:TagInstanceProfile
  - iam:UntagInstanceProfile
  - sqs:CreateQueue
  - sqs:SetQueueAttributes
  - sqs:TagQueue
  - sqs:UntagQueue
DeleteOurs:
  - events:DeleteRule
  - iam:DeleteInstanceProfile
  - sqs:DeleteQueue
DeleteKubernetes:
  - ec2:DeleteLaunchTemplate
  - ec2:TerminateInstances
  - iam:DeleteInstanceProfile
names:
  - arn:aws:events:*:*:rule/PREFIX-*
  - arn:aws:iam::*:instance-profile/PREFIX-*
  - arn:aws:iam::*:instance-profile/*/PREFIX-*
  - arn:aws:sqs:*:*:PREFIX-*

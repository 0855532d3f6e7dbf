---
# ../policy.py says what each key means. The role's and the policy's actions are in roles.yml.
Plan:
  - ec2:DescribeFlowLogs
  - logs:DescribeLogGroups
  - logs:ListTagsForResource
  - s3:GetBucketLocation
PlanIfAllowed:
  - s3:GetBucketPolicy
WriteById:
  - ec2:CreateFlowLogs
WriteByName:
  - iam:PassRole
  - logs:CreateLogGroup
  - logs:PutRetentionPolicy
  - logs:TagResource
  - logs:UntagResource
# For a flow log that goes to a bucket.
AskedForByAws:
  - logs:CreateLogDelivery
  - logs:DeleteLogDelivery
DeleteOurs:
  - ec2:DeleteFlowLogs
  - logs:DeleteLogGroup
names:
  - arn:aws:iam::*:role/PREFIX-*
  - arn:aws:iam::*:role/*/PREFIX-*
  - arn:aws:logs:*:*:log-group:/aws/vpc-flow-log/PREFIX-*

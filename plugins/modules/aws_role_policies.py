#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
# Written by `make generate`. Change the declaration, not this.
module: aws_role_policies
short_description: Manage IAM policies that are attached to other people's roles
"""

EXAMPLES = r"""
- name: Let the nodes read a bucket
  groundwork.platform.aws_role_policies:
    owner: shop
    part: access
    region: us-east-1
    name_prefix: shop-
    policies:
      - key: backups
        name: shop-read-backups
        roles: ["{{ node_role_name }}"]
        document:
          Version: "2012-10-17"
          Statement:
            - {Effect: Allow, Action: "s3:GetObject", Resource: "arn:aws:s3:::shop-backups/*"}
"""

RETURN = r"""
# Written by `make generate`. Change the declaration, not this.
"""

from ..module_utils.aws.parts.role_policies import OPERATION

if __name__ == "__main__":
    OPERATION.run_as_module()

#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
# Written by `make generate`. Change the declaration, not this.
module: aws_buckets
short_description: Manage S3 buckets and the KMS keys that encrypt them
"""

EXAMPLES = r"""
- name: A bucket for backups, with a key of its own
  groundwork.platform.aws_buckets:
    owner: shop
    part: buckets
    region: us-east-1
    keys:
      - {key: main, name: shop-storage}
    buckets:
      - {key: backups, name: shop-backups, kms_key: main}
"""

RETURN = r"""
# Written by `make generate`. Change the declaration, not this.
"""

from ..module_utils.aws.parts.buckets import OPERATION

if __name__ == "__main__":
    OPERATION.run_as_module()

#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
# Written by `make generate`. Change the declaration, not this.
module: aws_edge
short_description: Manage a CAA record, an ACM certificate and a web ACL
"""

EXAMPLES = r"""
- name: A certificate and a firewall for the shop's load balancer
  groundwork.platform.aws_edge:
    owner: shop
    part: edge
    region: us-east-1
    zone_names: [shop.example.com, example.com]
    caa: {name: shop.example.com, issuers: [amazon.com]}
    certificate: {domain: shop.example.com}
    web_acl: {name: shop-firewall, managed_rule_groups: [AWSManagedRulesKnownBadInputsRuleSet]}
"""

RETURN = r"""
# Written by `make generate`. Change the declaration, not this.
"""

from ..module_utils.aws.parts.edge import OPERATION

if __name__ == "__main__":
    OPERATION.run_as_module()

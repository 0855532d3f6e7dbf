#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
# Written by `make generate`. Change the declaration, not this.
module: oci_network
short_description: Manage an OCI VCN with its gateways, routes, security rules and subnets
version_added: 0.1.0
author: The groundwork.platform maintainers
description:
  - Managed rules and routes have the owner in their description. Only those are ever removed.
  - In RV(resources), the VCN also has C(cidrBlocks), a subnet C(cidrBlock), and both C(compartmentId).
  - Its keys are C(vcn), C(gateway/TYPE), C(route_table/NAME), C(security_list/NAME), C(security_group/NAME)
    and C(subnet/NAME).
extends_documentation_fragment:
  - groundwork.platform.oci
options:
  part:
    description: Begins each resource's C(groundwork-key). Of this owner and part, whatever is not listed
      is deleted.
    type: str
    required: true
  first_defined_tags:
    description: With O(wait=false), these take the place of O(defined_tags).
    type: dict
  vcn:
    description: A VCN to make.
    type: dict
    suboptions:
      name:
        description: The display name.
        type: str
        required: true
      cidr:
        description: Its IPv4 block, such as V(10.0.0.0/16).
        type: str
        required: true
      dns_label:
        description: Part of its hosts' names. It can't be changed.
        type: str
        required: true
  existing:
    description: In place of O(vcn), a VCN and regional subnets of it, in any compartment. They are never
      changed.
    type: dict
    suboptions:
      vcn_id:
        description: The VCN's OCID.
        type: str
        required: true
      subnets:
        description: Its subnets that are to be checked and returned.
        type: list
        elements: dict
        default: []
        suboptions:
          name:
            description: It is returned as C(subnet/NAME).
            type: str
            required: true
          id:
            description: The subnet's OCID.
            type: str
            required: true
          public:
            description: It must allow public addresses.
            type: bool
            default: false
          host_names:
            description: It must have a DNS label.
            type: bool
            default: false
  gateways:
    description: The VCN's gateways, at most one of each type.
    type: list
    elements: dict
    suboptions:
      name:
        description: The display name.
        type: str
        required: true
      type:
        description: Where it leads.
        type: str
        required: true
        choices:
          - internet
          - nat
          - service
      default_of:
        description: Names an input that is not set, if this gateway is only its default. Then a call
          is refused that would add it to a VCN that was last managed with no internet or NAT gateway.
        type: str
  route_tables:
    description: Route tables, which subnets name.
    type: list
    elements: dict
    suboptions:
      name:
        description: The display name.
        type: str
        required: true
      routes:
        description: Routes that others added are kept.
        type: list
        elements: dict
        required: true
        suboptions:
          destination:
            description: An IPv4 block, or V(all-services) for Oracle's services.
            type: str
            required: true
          gateway:
            description: The type of one of the gateways.
            type: str
            required: true
            choices:
              - internet
              - nat
              - service
  security_lists:
    description: Security lists, which subnets name.
    type: list
    elements: dict
    suboptions:
      name:
        description: The display name.
        type: str
        required: true
      key:
        description: The end of its key, if that is not its name.
        type: str
      rules:
        description: Stateful rules. Rules that others added are kept.
        type: list
        elements: dict
        required: true
        suboptions:
          direction:
            description: Whether it lets traffic in or out.
            type: str
            default: ingress
            choices:
              - ingress
              - egress
          cidr:
            description: The source of ingress, or the destination of egress. V(vcn) is all of the VCN.
              V(nat-gateway) is its NAT gateway's address, unless the same ports are open to all.
            type: str
            required: true
          default_of:
            description: Names an input that is not set, if this rule is only its default. Then a call
              is refused that would add the rule to a list or group where the port is narrower.
            type: str
          protocol:
            description: The IP protocol that it lets pass.
            type: str
            default: all
            choices:
              - all
              - icmp
              - tcp
              - udp
          port:
            description: The destination port, for TCP and UDP.
            type: int
          last_port:
            description: Makes the port the first of a range.
            type: int
      narrowed_ports:
        description: TCP ports that only these rules should open. If an unlisted rule with no description
          opens one to all, it is removed from a list that is taken over, and keeps a group from being
          taken over. Others are notices.
        type: list
        elements: int
        default: []
      internet_facing:
        description: V(false) says that it guards no public address, so that a plan tells of no open port.
        type: bool
        default: true
      private_ports:
        description: The same for single ports.
        type: list
        elements: int
        default: []
  security_groups:
    description: Network security groups.
    type: list
    elements: dict
    suboptions:
      name:
        description: The display name.
        type: str
        required: true
      key:
        description: The end of its key, if that is not its name.
        type: str
      rules:
        description: Stateful rules. Rules that others added are kept.
        type: list
        elements: dict
        required: true
        suboptions:
          direction:
            description: Whether it lets traffic in or out.
            type: str
            default: ingress
            choices:
              - ingress
              - egress
          cidr:
            description: The source of ingress, or the destination of egress. V(vcn) is all of the VCN.
              V(nat-gateway) is its NAT gateway's address, unless the same ports are open to all.
            type: str
            required: true
          default_of:
            description: Names an input that is not set, if this rule is only its default. Then a call
              is refused that would add the rule to a list or group where the port is narrower.
            type: str
          protocol:
            description: The IP protocol that it lets pass.
            type: str
            default: all
            choices:
              - all
              - icmp
              - tcp
              - udp
          port:
            description: The destination port, for TCP and UDP.
            type: int
          last_port:
            description: Makes the port the first of a range.
            type: int
      narrowed_ports:
        description: TCP ports that only these rules should open. If an unlisted rule with no description
          opens one to all, it is removed from a list that is taken over, and keeps a group from being
          taken over. Others are notices.
        type: list
        elements: int
        default: []
      internet_facing:
        description: V(false) says that it guards no public address, so that a plan tells of no open port.
        type: bool
        default: true
      private_ports:
        description: The same for single ports.
        type: list
        elements: int
        default: []
  subnets:
    description: Regional subnets. One can be resized, but not moved.
    type: list
    elements: dict
    suboptions:
      name:
        description: The display name.
        type: str
        required: true
      cidr:
        description: Its IPv4 block, such as V(10.0.0.0/16).
        type: str
        required: true
      dns_label:
        description: Part of its hosts' names. It can't be changed.
        type: str
        required: true
      public:
        description: Whether it allows public addresses. It can't be changed.
        type: bool
        default: false
      route_table:
        description: The name of one of the route tables.
        type: str
        required: true
      security_lists:
        description: Names of the security lists.
        type: list
        elements: str
        required: true
"""

EXAMPLES = r"""
- name: Make a VCN with one private subnet
  groundwork.platform.oci_network:
    owner: shop
    part: network
    compartment_id: "{{ compartment_id }}"
    vcn: {name: shop, cidr: 10.8.0.0/16, dns_label: shop}
    gateways:
      - {type: nat, name: way-out}
    route_tables:
      - {name: private, routes: [{destination: 0.0.0.0/0, gateway: nat}]}
    security_lists:
      - name: private
        rules:
          - {protocol: tcp, port: 8080, cidr: 10.8.0.0/16}
          - {direction: egress, cidr: 0.0.0.0/0}
    security_groups: []
    subnets:
      - {name: web, cidr: 10.8.1.0/24, dns_label: web, route_table: private, security_lists: [private]}
  register: network
"""

RETURN = r"""
# Written by `make generate`. Change the declaration, not this.
changes:
  type: list
  description: Each change, with its C(action), C(phase), C(key), C(kind), C(name), C(id) and changed
    C(fields), and whether it is part of a C(replacement) or C(takes_over). In a plan it has its C(consequences),
    and a C(seal), a digest of all that it would write. Once done or begun, it has its C(seconds), and
    whether it C(failed) part way. A Helm release's has its C(objects), each with its C(action), C(api_version),
    C(kind), C(namespace), C(name) and masked C(fields). They are C(provisional) if earlier changes of
    the run may still alter them.
  elements: dict
  returned: success
held:
  type: list
  description: The same for what O(hold) keeps as it is.
  elements: dict
  returned: success
matched:
  type: dict
  description: The entries of O(hold), O(forget), O(imports) and O(only) that named something here.
  returned: success
resources:
  type: dict
  description: The C(id) of each desired resource, by its key without the part. In a plan, a new one's
    is a placeholder. C(vcn) also has its C(cidrBlocks) and C(subnet/NAME) its C(cidrBlock), each with
    a C(compartmentId). C(gateway/nat) has its C(natIp).
  returned: success
notices:
  type: list
  description: What a reader of the plan should know.
  elements: str
  returned: success
additions:
  type: list
  description: 'What others added, each as C(KEY: WHAT).'
  elements: str
  returned: on request
refusals:
  type: list
  description: Why the changes would be refused.
  elements: str
  returned: when O(phase=plan)
needs:
  type: dict
  description: By key, what the changes take of the account's quotas.
  returned: in a plan, if any
signed_in:
  type: str
  description: The account or cluster, and the caller, in a line.
  returned: success
target:
  type: dict
  description: The same as C(service), C(id), C(place) and C(caller).
  returned: success
"""

from ..module_utils.oci.parts.network import OPERATION

if __name__ == "__main__":
    OPERATION.run_as_module()

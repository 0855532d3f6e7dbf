#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
# Written by `make generate`. Change the declaration, not this.
module: aws_instances
short_description: Manage EC2 instances, with their keys, disks and addresses
version_added: 0.1.0
author: The groundwork.platform maintainers
description:
  - An instance whose subnet, encryption, key or O(instances[].setup) changes is replaced. The new one
    takes its disks and its Elastic IP. That, and deleting a disk or an instance that has any, needs O(allow_delete).
  - Its keys are C(KEY), C(KEY/key_pair), C(KEY/disk/DEVICE) and C(KEY/address).
extends_documentation_fragment:
  - groundwork.platform.aws
options:
  part:
    description: Begins each resource's C(groundwork-key). Of this owner and part, whatever is not listed
      is deleted.
    type: str
    required: true
  instances:
    description: All the instances of this part.
    type: list
    elements: dict
    suboptions:
      key:
        description: Names it in its key, and to the other options.
        type: str
        required: true
      name:
        description: It is called NAME-vm, its key pair NAME-admin and its address NAME-eip.
        type: str
        required: true
      type:
        description: Its type. A change restarts it. Without it, a new one is V(m6in.xlarge), and an existing
          one stays as it is.
        type: str
      image:
        description: The newest image that fits is used. A newer one never replaces the instance.
        type: dict
        suboptions:
          owner:
            description: The account that publishes it. Without it, Ubuntu's in this partition.
            type: str
          name:
            description: A pattern of its name.
            type: str
            default: ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-*
      subnet:
        description: Its subnet's id.
        type: str
        required: true
      zone:
        description: That subnet's zone.
        type: str
        required: true
      security_groups:
        description: The ids of its security groups.
        type: list
        elements: str
        required: true
      public_ip:
        description: Whether it has an Elastic IP.
        type: bool
        default: false
      public_key:
        description: An SSH public key.
        type: str
        required: true
      root_disk:
        description: The EBS volume that it boots from. A larger size restarts it, so that it uses the
          space.
        type: dict
        required: true
        suboptions:
          type:
            description: Its EBS volume type.
            type: str
            default: gp3
          size:
            description: Its size, in GiB.
            type: int
            required: true
          iops:
            description: Used only for V(gp3), V(io1) and V(io2), and only if above 0.
            type: int
          encrypted:
            description: Without it, a new one is encrypted, and an existing one stays as it is. V(false)
              leaves it to the account's default.
            type: bool
      keep_root_disk:
        description: Whether the root disk outlives it. Without it, a new one does not, and an existing
          one stays as it is.
        type: bool
      kms_key:
        description: The id, alias or ARN of the KMS key for all its disks, which it makes encrypted.
          A disk's key can't be changed.
        type: str
      deletion_protection:
        description: Have EC2 refuse to terminate it. V(false) lifts only a protection that this option
          set. Without it, the protection stays as it is.
        type: bool
      disks:
        description: Disks that outlive it, and move to its replacement.
        type: list
        elements: dict
        default: []
        suboptions:
          device:
            description: Where it is attached, such as V(/dev/sdd).
            type: str
            required: true
          type:
            description: Its EBS volume type.
            type: str
            default: gp3
          size:
            description: Its size, in GiB.
            type: int
            required: true
          iops:
            description: Used only for V(gp3), V(io1) and V(io2), and only if above 0.
            type: int
          encrypted:
            description: Without it, a new one is encrypted, and an existing one stays as it is. V(false)
              leaves it to the account's default.
            type: bool
          refuse_growth:
            description: Refuse a larger size for an existing disk, and give this as the reason.
            type: str
      user_data:
        description: For its first boot. In it, C(GROUNDWORK_DISK_sdd) stands for the id of that disk.
          Likewise, C(GROUNDWORK_ADDRESS_KEY) stands for the private address of an instance that is listed
          before it.
        type: str
        default: ''
      setup:
        description: The facts that the user data is made from. When one changes, the instance is replaced.
          A change to the user data alone does nothing.
        type: dict
        default: {}
"""

EXAMPLES = r"""
- name: A server with a disk of its own
  groundwork.platform.aws_instances:
    owner: shop
    part: servers
    region: us-east-1
    instances:
      - key: files
        name: shop-files
        type: t3.medium
        subnet: "{{ subnet_ids[0] }}"
        zone: us-east-1a
        security_groups: "{{ group_ids }}"
        public_key: "{{ public_key }}"
        root_disk: {size: 20}
        disks:
          - {device: /dev/sdd, size: 500}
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
    is a placeholder. An instance, C(KEY), also has its C(private_ip) and C(private_dns), and C(KEY/address)
    its C(public_ip).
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
"""

from ..module_utils.aws.parts.instances import OPERATION

if __name__ == "__main__":
    OPERATION.run_as_module()

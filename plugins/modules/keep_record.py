# GNU General Public License v3.0 or later (see LICENSE)
# Documentation only: the action plugin of this name does the work.

DOCUMENTATION = r"""
module: keep_record
short_description: Print and store who ran a host's stacks, what changed, and where the time went
version_added: 0.1.0
author: The groundwork.platform maintainers
description:
  - The last step of the role C(groundwork) in a real run, whether that failed or not.
  - It adds a line to C(DIRECTORY/HOST/records.jsonl) for all since M(groundwork.platform.read_inputs).
options:
  directory:
    description: The folder that holds a folder for each host.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Begin the record
  groundwork.platform.read_inputs:
    groups: "{{ group_names }}"

- name: Keep the record
  groundwork.platform.keep_record:
    directory: artifacts
"""

RETURN = r"""
path:
  description: The C(records.jsonl) that was added to.
  type: str
  returned: success
"""

# GNU General Public License v3.0 or later (see LICENSE)
# Documentation only: the action plugin of this name does the work.

DOCUMENTATION = r"""
module: examine_host
short_description: Check a host's inputs, tools, credentials and reach
version_added: 0.1.0
author: The groundwork.platform maintainers
description:
  - The one task of the playbook C(groundwork.platform.doctor). For the stacks that the host's groups choose, it signs
    in to each cloud, cluster, Vault, Git remote and chart repository as a run would, and prints every finding.
  - It fails if any is bad. It changes nothing, and leaves no file. A cluster that is yet to be built is no fault.
attributes:
  check_mode:
    description: It does the same in check mode.
    support: full
  diff_mode:
    description: There is no change to show.
    support: none
  idempotent:
    description: It only reads.
    support: full
"""

EXAMPLES = r"""
- name: Stop unless this host is ready for a run
  groundwork.platform.examine_host:
"""

RETURN = r"""
failures:
  description: The checks that were bad.
  type: list
  elements: str
  returned: always
"""

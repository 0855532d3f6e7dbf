# GNU General Public License v3.0 or later (see LICENSE)
# Documentation only: the action plugin of this name does the work.

DOCUMENTATION = r"""
module: save_installer_files
short_description: Write the files from which OpenShift's agent-based installer makes its image
version_added: 0.1.0
author: The groundwork.platform maintainers
description:
  - A step of the role oci_openshift. It writes C(DIRECTORY/HOST/installer), which only its owner can read, and never
    reports a change.
  - A folder in which the installer has run is not written to again.
options:
  directory:
    description: The folder that holds a folder for each host.
    type: str
    required: true
  wanted:
    description: From P(groundwork.platform.oci_openshift_installer#filter). An empty mapping removes the files.
    type: dict
    required: true
  pull_secret:
    description: The pull secret, as JSON. It goes into C(install-config.yaml) and nowhere else.
    type: str
"""

EXAMPLES = r"""
- name: Write the installer's files, with the result of read_inputs
  vars:
    ids:
      vcn: {id: ocid1.vcn.oc1..example}
      subnet/public: {id: ocid1.subnet.oc1..example}
      security_list/public: {id: ocid1.securitylist.oc1..example}
  groundwork.platform.save_installer_files:
    directory: artifacts
    wanted: "{{ inputs.settings.oci_openshift | groundwork.platform.oci_openshift_installer(ids) }}"
    pull_secret: "{{ lookup('groundwork.platform.secret_input', 'oci_openshift', 'pull_secret') }}"
"""

RETURN = r"""
path:
  description: The folder to give to C(openshift-install) as C(--dir).
  type: str
  returned: success
"""

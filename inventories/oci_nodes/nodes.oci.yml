---
# One cluster's running nodes, by private address, in the groups control_plane and compute. It needs the oracle.oci
# collection (requirements.yml), and takes its credentials from OCI_CONFIG_FILE or ~/.oci/config.
#
#   ansible-inventory -i inventories/oci_nodes --graph
#
# Put in your region and compartment, and your cluster's name for "demo" in both openshift-demo.
# The file's name must end in .oci.yml.
plugin: oracle.oci.oci
regions:
  - us-phoenix-1
compartments:
  - compartment_ocid: ocid1.compartment.oc1..aaaaexamplecompartment
    fetch_hosts_from_subcompartments: false

# Each cluster has a tag namespace of its own, so this leaves out the others in the compartment.
filters:
  - defined_tags:
      openshift-demo:
        openshift-resource: openshift-resource
keyed_groups:
  - key: defined_tags['openshift-demo']['instance-role']
    separator: ""
# The plugin's own groups have names that Ansible warns about.
default_groups: []

# Nodes have no public address, and a further VNIC would list a node twice.
hostname_format: private_ip
primary_vnic_only: true
enable_ipv6: false

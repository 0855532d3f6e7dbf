---
# OpenShift on OCI. Credentials come from ~/.oci/config or OCI_*.
# Copy this folder, and edit host_vars/production.yml. Each host is one cluster, with a file of its name there.
#
#   ansible-playbook -i FOLDER/hosts.yml groundwork.platform.doctor
#   ansible-playbook -i FOLDER/hosts.yml groundwork.platform.site --check --diff
oci_openshift:
  hosts:
    production:

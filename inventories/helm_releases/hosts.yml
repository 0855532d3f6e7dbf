---
# Add-ons on a cluster that is there already. It needs helm, and no cloud's SDK or credentials.
# Copy this folder, and edit host_vars/production.yml. Each host is one cluster, with a file of its name there.
#
#   ansible-playbook -i FOLDER/hosts.yml groundwork.platform.doctor
#   ansible-playbook -i FOLDER/hosts.yml groundwork.platform.site --check --diff
helm_releases:
  hosts:
    production:

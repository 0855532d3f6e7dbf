---
# EKS on AWS. Credentials come from ~/.aws or AWS_*.
# Copy this folder, and edit host_vars/production.yml. Each host is one cluster, with a file of its name there.
#
#   ansible-playbook -i FOLDER/hosts.yml groundwork.platform.doctor
#   ansible-playbook -i FOLDER/hosts.yml groundwork.platform.site --check --diff
aws_eks:
  hosts:
    production:

---
flux:
  hosts:
    gitops:
      groundwork_kubeconfig: "{{ lab_kubeconfig }}"
      flux_path: clusters/gitops
      flux_git_url: "{{ lab_git.url }}"
      flux_git_ssh_key_file: "{{ lab_git.key_file }}"
      flux_git_known_hosts_file: "{{ lab_git.known_hosts_file }}"
      flux_controller_ssh_private_key: "{{ lookup('ansible.builtin.file', lab_env.LAB_GIT_DEPLOY_KEY_FILE) }}"
      flux_controller_ssh_public_key: "{{ lookup('ansible.builtin.file', lab_env.LAB_GIT_DEPLOY_KEY_FILE ~ '.pub') }}"
      flux_controller_ssh_known_hosts: "{{ lookup('ansible.builtin.file', lab_git.known_hosts_file) }}"
      flux_cluster_variables: {CLUSTER_NAME: "{{ inventory_hostname }}"}
      flux_keep_namespace: false

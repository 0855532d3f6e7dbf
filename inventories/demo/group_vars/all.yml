---
# `. .lab/env` sets these.
lab_kubeconfig: "{{ lookup('ansible.builtin.env', 'LAB_KUBECONFIG') }}"
lab_charts:
  url: "{{ lookup('ansible.builtin.env', 'LAB_CHARTS_URL') }}"
  username: "{{ lookup('ansible.builtin.env', 'LAB_CHARTS_USERNAME') }}"
  password: "{{ lookup('ansible.builtin.env', 'LAB_CHARTS_PASSWORD') }}"
lab_vault: "{{ lookup('ansible.builtin.env', 'VAULT_ADDR') }}"
lab_git:
  url: "{{ lookup('ansible.builtin.env', 'LAB_GIT_URL') }}"
  key_file: "{{ lookup('ansible.builtin.env', 'LAB_GIT_KEY_FILE') }}"
  known_hosts_file: "{{ lookup('ansible.builtin.env', 'LAB_GIT_KNOWN_HOSTS_FILE') }}"
  deploy_key_file: "{{ lookup('ansible.builtin.env', 'LAB_GIT_DEPLOY_KEY_FILE') }}"

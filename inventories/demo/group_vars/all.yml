---
# `. .lab/env` sets these.
lab_kubeconfig: "{{ lookup('ansible.builtin.env', 'LAB_KUBECONFIG') }}"
lab_charts:
  url: "{{ lookup('ansible.builtin.env', 'LAB_CHARTS_URL') }}"
  username: "{{ lookup('ansible.builtin.env', 'LAB_CHARTS_USERNAME') }}"
  password: "{{ lookup('ansible.builtin.env', 'LAB_CHARTS_PASSWORD') }}"

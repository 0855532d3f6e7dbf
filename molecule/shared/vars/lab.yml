---
ansible_connection: local
ansible_python_interpreter: "{{ ansible_playbook_python }}"
scratch: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}"
project: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}"
lab_env: "{{ lookup('ansible.builtin.file', scratch ~ '/lab/env.json') | from_json }}"
lab_holds: "{{ lookup('ansible.builtin.url', lab_env.OCI_ENDPOINT_URL ~ '/_lab/snapshot', split_lines=false, use_proxy=false) | from_json }}"
lab_aws_holds: "{{ lookup('ansible.builtin.url', lab_env.AWS_ENDPOINT_URL ~ '/_lab/holdings', split_lines=false, use_proxy=false) | from_json }}"
# For the inventories, which otherwise read these from the environment that `. .lab/env` sets.
lab_kubeconfig: "{{ lab_env.LAB_KUBECONFIG }}"
lab_charts: {url: "{{ lab_env.LAB_CHARTS_URL }}", username: "{{ lab_env.LAB_CHARTS_USERNAME }}", password: "{{ lab_env.LAB_CHARTS_PASSWORD }}"}
lab_releases: "{{ lookup('ansible.builtin.pipe', 'helm list --all-namespaces --output json --kubeconfig ' ~ lab_kubeconfig | quote) | from_json }}"
groundwork_artifacts_dir: "{{ scratch }}/artifacts"

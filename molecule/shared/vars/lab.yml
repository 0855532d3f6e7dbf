---
ansible_connection: local
ansible_python_interpreter: "{{ ansible_playbook_python }}"
scratch: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}"
project: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}"
lab_env: "{{ lookup('ansible.builtin.file', scratch ~ '/lab/env.json') | from_json }}"
lab_holds: "{{ lookup('ansible.builtin.url', lab_env.OCI_ENDPOINT_URL ~ '/_lab/snapshot', split_lines=false, use_proxy=false) | from_json }}"
groundwork_artifacts_dir: "{{ scratch }}/artifacts"

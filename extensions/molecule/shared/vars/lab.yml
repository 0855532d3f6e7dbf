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
# The kubeconfig of an EKS cluster signs in with these.
lab_as_builder: >-
  env AWS_ACCESS_KEY_ID={{ lab_env.AWS_ACCESS_KEY_ID | default('') }}
  AWS_SECRET_ACCESS_KEY={{ lab_env.AWS_SECRET_ACCESS_KEY | default('') }} AWS_SESSION_TOKEN=
lab_vault: "{{ lab_env.VAULT_ADDR }}"
lab_git:
  url: "{{ lab_env.LAB_GIT_URL }}"
  key_file: "{{ lab_env.LAB_GIT_KEY_FILE }}"
  known_hosts_file: "{{ lab_env.LAB_GIT_KNOWN_HOSTS_FILE }}"
  deploy_key_file: "{{ lab_env.LAB_GIT_DEPLOY_KEY_FILE }}"
lab_git_command: git --git-dir {{ (scratch ~ '/lab/ipa/git/repositories/platform.git') | quote }}
lab_git_files: "{{ lookup('ansible.builtin.pipe', lab_git_command ~ ' ls-tree -r --name-only main').split() }}"
lab_applications: "{{ (lookup('ansible.builtin.pipe', 'kubectl get applications -A -o json --kubeconfig ' ~ lab_kubeconfig | quote) | from_json)['items'] }}"
lab_vault_logins: >-
  {{ (lookup('ansible.builtin.url', lab_vault ~ '/v1/sys/auth', headers={'X-Vault-Token': lab_env.VAULT_TOKEN},
             split_lines=false, use_proxy=false) | from_json).data | list }}
lab_releases: "{{ lookup('ansible.builtin.pipe', 'helm list --all-namespaces --output json --kubeconfig ' ~ lab_kubeconfig | quote) | from_json }}"
groundwork_artifacts_dir: "{{ scratch }}/artifacts"

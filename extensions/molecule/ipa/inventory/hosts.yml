---
ipa:
  hosts:
    on_premises:
      groundwork_kubeconfig: "{{ lab_kubeconfig }}"
      ipa_label: tour
      ipa_aws_account: tour
      ipa_on_prem_test: true
      ipa_use_static_ssl_certificates: true
      ipa_domain_suffix: example.test
      ipa_acme_email: platform@example.test
      ipa_image_registry: images.example.test
      ipa_harbor_pull_secret_b64: "{{ {'auths': {} } | to_json | b64encode }}"
      ipa_repo: "{{ lab_charts.url }}"
      ipa_repo_username: "{{ lab_charts.username }}"
      ipa_repo_password: "{{ lab_charts.password }}"
      ipa_vault_secrets_operator_repo: "{{ lab_charts.url }}"
      ipa_vault_address: "{{ lab_vault }}"
      ipa_git_url: "{{ lab_git.url }}"
      ipa_git_ssh_key_file: "{{ lab_git.key_file }}"
      ipa_git_known_hosts_file: "{{ lab_git.known_hosts_file }}"
      ipa_argo_path: clusters/tour

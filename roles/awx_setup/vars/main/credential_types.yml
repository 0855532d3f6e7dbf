---
# The injectors are AWX's templates, not Ansible's. They set no extra variable, so a host's own inputs still win.
# A field that is left blank gives an empty variable.
__awx_setup_credential_types:
  - name: Groundwork OCI
    description: An API key of Oracle Cloud. The tenancy and the region come from each host's inputs
    inputs:
      required: [user, fingerprint, key]
      fields:
        - { id: user, label: User OCID, type: string }
        - { id: fingerprint, label: Fingerprint, type: string }
        - { id: key, label: Private key, type: string, secret: true, multiline: true }
        - { id: pass_phrase, label: Pass phrase, type: string, secret: true }
    injectors:
      file:
        template.key: !unsafe "{{ key }}"
      env:
        OCI_USER_ID: !unsafe "{{ user | trim }}"
        OCI_USER_FINGERPRINT: !unsafe "{{ fingerprint | trim }}"
        OCI_USER_KEY_FILE: !unsafe "{{ tower.filename.key }}"
        OCI_USER_KEY_PASS_PHRASE: !unsafe "{{ pass_phrase }}"

  - name: Groundwork Vault
    description: A token of HashiCorp Vault, for the ipa stack and for the lookups of community.hashi_vault
    inputs:
      required: [url, token]
      fields:
        - { id: url, label: Address, type: string }
        - { id: token, label: Token, type: string, secret: true }
        - { id: namespace_name, label: Namespace, type: string }
        - { id: ca, label: CA certificates, type: string, multiline: true }
    injectors:
      file:
        template.ca: !unsafe "{{ ca }}"
      env:
        VAULT_ADDR: !unsafe "{{ url | trim }}"
        VAULT_TOKEN: !unsafe "{{ token | trim }}"
        VAULT_NAMESPACE: !unsafe "{{ namespace_name | trim }}"
        VAULT_CACERT: !unsafe "{{ tower.filename.ca if ca }}"

  - name: Groundwork Git
    description: Leave to push to the repositories of the ipa and flux stacks, over SSH or HTTPS
    inputs:
      fields:
        - { id: ssh_key, label: "SSH: private key", type: string, secret: true, multiline: true, format: ssh_private_key }
        - { id: known_hosts, label: "SSH: the server's lines of known_hosts", type: string, multiline: true }
        - id: server
          label: "HTTPS: server"
          help_text: Such as https://github.com. No other is sent the token.
          type: string
        - { id: username, label: "HTTPS: user name", type: string }
        - { id: token, label: "HTTPS: token", type: string, secret: true }
        - { id: ca, label: "HTTPS: CA certificates", type: string, multiline: true }
    injectors:
      file:
        template.ssh_key: !unsafe "{{ ssh_key | replace('\\r', '') }}"
        template.known_hosts: !unsafe "{{ known_hosts | replace('\\r', '') }}"
        template.login: !unsafe "username={{ username | trim or 'git' }}\npassword={{ token | trim }}\n\n"
        template.ca: !unsafe "{{ ca }}"
      env:
        GIT_SSH_COMMAND: !unsafe >-
          ssh{% if ssh_key %} -i {{ tower.filename.ssh_key }}{% endif %}{% if known_hosts %}
          -oUserKnownHostsFile={{ tower.filename.known_hosts }}{% endif %}
        # Git reads only the first so many of the settings below.
        GIT_CONFIG_COUNT: !unsafe "{{ (2 if ca else 1) if server else 0 }}"
        GIT_CONFIG_KEY_0: !unsafe "credential.{{ server | trim }}.helper"
        GIT_CONFIG_VALUE_0: !unsafe '!f() { test "$1" != get || cat {{ tower.filename.login }}; }; f'
        GIT_CONFIG_KEY_1: !unsafe "http.{{ server | trim }}.sslCAInfo"
        GIT_CONFIG_VALUE_1: !unsafe "{{ tower.filename.ca }}"

  - name: Groundwork chart repository
    description: The login of a Helm repository or registry, for each release of any stack that has none of its own
    inputs:
      required: [url]
      fields:
        - id: url
          label: URL
          help_text: https:// or oci://. Only repositories at or under it are sent the password.
          type: string
        - { id: username, label: User name, type: string }
        - { id: password, label: Password, type: string, secret: true }
        - { id: ca, label: CA certificates, type: string, multiline: true }
    injectors:
      file:
        template.ca: !unsafe "{{ ca }}"
      env:
        GROUNDWORK_CHARTS_URL: !unsafe "{{ url }}"
        GROUNDWORK_CHARTS_USERNAME: !unsafe "{{ username | trim }}"
        GROUNDWORK_CHARTS_PASSWORD: !unsafe "{{ password }}"
        GROUNDWORK_CHARTS_CA_FILE: !unsafe "{{ tower.filename.ca if ca }}"

  - name: Groundwork kubeconfig
    description: For clusters that aws_eks did not build. Each host chooses its own by groundwork_kube_context
    inputs:
      required: [kubeconfig]
      fields:
        - { id: kubeconfig, label: Kubeconfig, type: string, secret: true, multiline: true }
    injectors:
      file:
        template.kubeconfig: !unsafe "{{ kubeconfig }}"
      env:
        K8S_AUTH_KUBECONFIG: !unsafe "{{ tower.filename.kubeconfig }}"

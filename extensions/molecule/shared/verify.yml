---
- name: Judge the build by what the lab holds
  hosts: all
  gather_facts: false
  vars_files: [vars/lab.yml]
  tasks:
    - name: Check that just the enabled releases are there, each at its first revision
      when: "'helm_releases' in group_names"
      ansible.builtin.assert:
        that:
          - lab_releases | map(attribute='name') | sort == enabled | map(attribute='name') | sort
          - lab_releases | map(attribute='status') | unique == ['deployed']
          - lab_releases | map(attribute='revision') | unique == ['1']
      vars:
        enabled: "{{ helm_releases | rejectattr('enabled', 'defined') }}"

    - name: Check the account, and the cluster through the kubeconfig that was handed over
      when: "'aws_eks' in group_names"
      ansible.builtin.assert:
        that:
          - "'efs ' ~ outputs.rwx_filestore_id in lab_aws_holds"
          - "'database ' ~ outputs.postgres_servers.default.server_name in lab_aws_holds"
          - releases | map(attribute='status') == ['deployed'] * (query('ansible.builtin.vars', *switches, default=false) | select | length)
      vars:
        folder: "{{ groundwork_artifacts_dir }}/{{ inventory_hostname }}"
        outputs: "{{ lookup('ansible.builtin.file', folder ~ '/aws_eks.outputs.json') | from_json }}"
        switches: "{{ aws_eks_addon_charts | default({}) | map('regex_replace', '^', 'aws_eks_addon_') }}"
        listing: helm list -A -l groundwork-owner=aws_eks -o json --kubeconfig {{ (folder ~ '/kubeconfig') | quote }}
        releases: "{{ lookup('ansible.builtin.pipe', lab_as_builder ~ ' ' ~ listing) | from_json }}"

    - name: Check the releases, Vault, Git and Argo CD
      when: "'ipa' in group_names"
      ansible.builtin.assert:
        that:
          - releases | map(attribute='name') | sort == ['external-secrets', 'ipa-crds', 'ipa-pre-reqs', 'ipa-vso']
          - releases | map(attribute='revision') | unique == ['1']
          - outputs.vault_auth_mount ~ '/' in lab_vault_logins
          - "'clusters/tour/ipa_application.yaml' in lab_git_files"
          - lookup('ansible.builtin.pipe', lab_git_command ~ ' rev-list --count main -- clusters') == '1'
          - lab_applications | map(attribute='status.sync.status') == ['Synced'] * 3
      vars:
        folder: "{{ groundwork_artifacts_dir }}/{{ inventory_hostname }}"
        outputs: "{{ lookup('ansible.builtin.file', folder ~ '/ipa.outputs.json') | from_json }}"
        kubeconfig: "{{ folder ~ '/kubeconfig' if 'aws_eks' in group_names else lab_kubeconfig }}"
        releases: "{{ lookup('ansible.builtin.pipe', lab_as_builder ~ ' helm list -n default -o json --kubeconfig ' ~ kubeconfig | quote) | from_json }}"

    - name: Check the platform's releases and its gateways
      when: "'app_platform' in group_names"
      ansible.builtin.assert:
        that:
          - "['argo-workflows', 'general', 'istio-base', 'istio-cni', 'istiod', 'kiali', 'shop'] is subset(releases | map(attribute='name'))"
          - releases | map(attribute='revision') | unique == ['1']
          - gateways | map(attribute='spec.servers.1.tls.credentialName') | sort == ['shop-tls', 'wildcard-tls']
      vars:
        kubeconfig: "{{ [groundwork_artifacts_dir, inventory_hostname, 'kubeconfig'] | path_join if 'aws_eks' in group_names else lab_kubeconfig }}"
        listing: helm list -A -l groundwork-owner=app_platform -o json --kubeconfig {{ kubeconfig | quote }}
        releases: "{{ lookup('ansible.builtin.pipe', lab_as_builder ~ ' ' ~ listing) | from_json }}"
        get: kubectl get gateways -A -o json --kubeconfig {{ kubeconfig | quote }}
        gateways: "{{ (lookup('ansible.builtin.pipe', lab_as_builder ~ ' ' ~ get) | from_json)['items'] }}"

    - name: Check that Flux has applied the branch's head, and has the earlier stacks' outputs
      when: "'flux' in group_names"
      ansible.builtin.assert:
        that:
          - held[0].status.lastAppliedRevision == 'main@sha1:' ~ lookup('ansible.builtin.pipe', lab_git_command ~ ' rev-parse main')
          - "held[1].data == {'CLUSTER_ENDPOINT': outputs.cluster_endpoint, 'INGRESS_ADDRESS': '192.0.2.1'}"
          - held[2].data.DATABASE_PASSWORD | b64decode == outputs.postgres_servers.default.password
      vars:
        folder: "{{ groundwork_artifacts_dir }}/{{ inventory_hostname }}"
        outputs: "{{ lookup('ansible.builtin.file', folder ~ '/aws_eks.outputs.json') | from_json }}"
        names: kustomization/flux-system configmap/terraform-flux-cluster-variables secret/terraform-flux-cluster-secrets
        get: kubectl get {{ names }} -n flux-system -o json --kubeconfig {{ (folder ~ '/kubeconfig') | quote }}
        held: "{{ (lookup('ansible.builtin.pipe', lab_as_builder ~ ' ' ~ get) | from_json)['items'] }}"

    - name: Leave the rest to the clusters on OCI
      when: "'oci_openshift' not in group_names"
      ansible.builtin.meta: end_host

    - name: Read the lab and the outputs
      ansible.builtin.set_fact:
        cloud: "{{ lab_holds }}"
        outputs: "{{ lookup('ansible.builtin.file', [groundwork_artifacts_dir, inventory_hostname, 'oci_openshift.outputs.json'] | path_join) | from_json }}"

    - name: Check the nodes, the records and the backends
      ansible.builtin.assert:
        that:
          - cloud.instance | length == 3 + oci_openshift_compute_count
          - zone.scope == ('PRIVATE' if oci_openshift_enable_private_dns | default(false) else 'GLOBAL')
          - addresses | sort == [front, front, outputs.open_shift_api_int_lb_addr] | sort
          - ingress | sort == cloud.instance | map(attribute='privateIp') | sort
      vars:
        front: "{{ outputs.open_shift_api_apps_lb_addr }}"
        zone: "{{ cloud.zone | selectattr('freeformTags.groundwork-key', '==', 'dns/zone') | first }}"
        addresses: "{{ zone.records | selectattr('rtype', '==', 'A') | map(attribute='rdata') }}"
        balancer: "{{ cloud.load_balancer | selectattr('displayName', 'search', 'api_apps') | first }}"
        ingress: "{{ balancer.backendSets.openshift_cluster_ingress_https.backends | map(attribute='ipAddress') }}"

---
- name: Judge the build by what the lab holds
  hosts: all
  gather_facts: false
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Check that Flux has applied the branch's head, and has its variables
      ansible.builtin.assert:
        that:
          - held[0].status.lastAppliedRevision == 'main@sha1:' ~ lookup('ansible.builtin.pipe', git ~ ' rev-parse main')
          - "held[1].data == {'CLUSTER_NAME': 'gitops'}"
          - lookup('ansible.builtin.pipe', git ~ ' rev-list --count main') == '2'
      vars:
        git: git --git-dir {{ (scratch ~ '/lab/flux/git/repositories/platform.git') | quote }}
        get: kubectl get kustomization/flux-system configmap/terraform-flux-cluster-variables -n flux-system -o json
        held: "{{ (lookup('ansible.builtin.pipe', get ~ ' --kubeconfig ' ~ lab_kubeconfig | quote) | from_json)['items'] }}"

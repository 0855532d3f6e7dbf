---
- name: Converge
  hosts: all
  gather_facts: false
  vars_files: [../shared/vars/lab.yml]
  environment: "{{ lab_env }}"
  pre_tasks:
    - name: Bring a storage class, as the cluster's owner would
      groundwork.platform.kube_objects:
        owner: scenario
        part: storage
        kubeconfig: "{{ lab_kubeconfig }}"
        objects:
          - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: nfs-client}, provisioner: nfs.csi.k8s.io}
  roles:
    - groundwork.platform.ipa

---
app_platform:
  hosts:
    platform:
      groundwork_kubeconfig: "{{ lab_kubeconfig }}"
      app_platform_tfvars: ../../../../inventories/demo/host_vars/app_platform.tfvars
      app_platform_cert_manager_enabled: true
      app_platform_cluster_issuer_spec: {selfSigned: {}}
      app_platform_load_balancer: azure
      app_platform_helm_repository: "{{ lab_charts.url }}"
      app_platform_helm_repository_username: "{{ lab_charts.username }}"
      app_platform_helm_repository_password: "{{ lab_charts.password }}"

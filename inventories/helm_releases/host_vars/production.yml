---
# yaml-language-server: $schema=../../../schemas/host_vars.json

# The current context of kubectl is never assumed.
groundwork_kubeconfig: ~/.kube/config
groundwork_kube_context: production

# The whole list: a release that leaves it is removed.
helm_releases:
  - name: cert-manager
    namespace: cert-manager
    chart: oci://quay.io/jetstack/charts/cert-manager
    version: "v1.19.1"
    values:
      - crds: {enabled: true}
    # In place of a sleep: its webhook answers a dry run.
    ready:
      - webhook:
          apiVersion: cert-manager.io/v1
          kind: Issuer
          metadata: {name: probe}
          spec: {selfSigned: {}}

  # A chart of your own, from a repository with a login. Edit it or take it out.
  - name: shop
    namespace: shop
    chart: shop
    repository: https://charts.example.com
    username: deploy
    password: "{{ lookup('ansible.builtin.env', 'CHARTS_PASSWORD') }}"
    version: "2.4.0"
    needs: [cert-manager]
    rollback_on_failure: true
    values:
      - replicas: 3

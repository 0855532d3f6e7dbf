---
helm_releases:
  hosts:
    addons:
      groundwork_kubeconfig: "{{ lab_kubeconfig }}"
      helm_releases:
        - name: web
          namespace: web
          chart: "{{ project }}/lab/charts/app"
          values: {inventCertificate: true}
        - name: settings
          namespace: web
          chart: "{{ project }}/lab/charts/tiny"
          needs: [web]
        - name: spare
          namespace: web
          enabled: false

---
groundwork_kubeconfig: "{{ lab_kubeconfig }}"

helm_releases:
  - name: database
    namespace: shop
    chart: store
    <<: &from_the_lab
      repository: "{{ lab_charts.url }}"
      username: "{{ lab_charts.username }}"
      password: "{{ lab_charts.password }}"
      version: "1.0.0"

  - name: operator
    namespace: operators
    chart: operator
    <<: *from_the_lab
    ready:
      - crd: widgets.lab.example.org

  - name: widget
    namespace: shop
    chart: widget
    <<: *from_the_lab
    needs: [operator]

  - name: web
    namespace: shop
    chart: app
    <<: *from_the_lab
    needs: [database]
    values:
      - replicas: 2
        service: {type: LoadBalancer}
    ready:
      - load_balancer: web

---
groundwork_kubeconfig: "{{ lab_kubeconfig }}"

helm_releases:
  - &from_the_lab
    repository: "{{ lab_charts.url }}"
    username: "{{ lab_charts.username }}"
    password: "{{ lab_charts.password }}"
    version: "1.0.0"
    name: database
    namespace: shop
    chart: store

  - <<: *from_the_lab
    name: operator
    namespace: operators
    chart: operator
    ready:
      - crd: widgets.lab.example.org

  - <<: *from_the_lab
    name: widget
    chart: widget
    needs: [operator]

  - <<: *from_the_lab
    name: web
    chart: app
    needs: [database]
    values:
      - replicas: 2
        service: {type: LoadBalancer}
    ready:
      - load_balancer: web

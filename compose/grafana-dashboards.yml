apiVersion: 1
providers:
  - name: Tandem
    type: file
    options: { path: /etc/grafana/dashboards }

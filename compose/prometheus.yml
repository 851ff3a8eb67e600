global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [../monitoring/alerts.yml]

scrape_configs:
  # The rules read every job whose name begins with tandem.
  - job_name: tandem
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: ["tandem:8080"]

# The Prometheus of compose.yaml.
global:
  scrape_interval: 15s
  evaluation_interval: 30s

rule_files: [rules.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  - job_name: shadoweval
    static_configs:
      - targets: ["shadoweval:8470"]
        labels:
          # Where a browser finds the console, with no slash at the end. Alerts and dashboards link to it.
          console: http://localhost:8470

# A job to add to the cluster's Prometheus. It finds either kind of monitor by the name of its port.
scrape_configs:
  - job_name: shadoweval
    kubernetes_sd_configs:
      - role: pod
    relabel_configs:
      - { source_labels: [__meta_kubernetes_pod_container_port_name], regex: shadoweval, action: keep }
      - { source_labels: [__meta_kubernetes_pod_phase], regex: Failed|Succeeded, action: drop }
      - { source_labels: [__meta_kubernetes_namespace], target_label: namespace }
      # Where a browser finds the console, with no slash at the end. Alerts and dashboards link to it.
      - { target_label: console, replacement: "http://localhost:8470" }

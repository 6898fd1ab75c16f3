apiVersion: 1
providers:
  - name: shadoweval
    type: file
    folder: shadoweval
    options:
      path: /etc/grafana/shadoweval

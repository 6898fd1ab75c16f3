# One regression fires for several graders and slices at once. This sends them as one notification for each agent.
route:
  receiver: working-hours
  group_by: [namespace, service]
  group_wait: 1m
  # Slices that join an open incident are sent together, at most this often.
  group_interval: 5m
  repeat_interval: 24h
  routes:
    - matchers: [severity="critical"]
      receiver: pager
      repeat_interval: 4h

inhibit_rules:
  # Warnings on the neighbouring slices are part of the incident that has paged.
  - source_matchers: [alertname=~"ShadowevalDrift|ShadowevalBelowFloor"]
    target_matchers: [alertname="ShadowevalDriftWarning"]
    equal: [namespace, service]
  - source_matchers: [alertname=~"ShadowevalDown|ShadowevalWatchStalled"]
    target_matchers: [alertname=~"ShadowevalNoTraffic|ShadowevalLagging"]
    equal: [namespace, service]

# NOBODY IS TOLD until each receiver has an integration, such as:
#   webhook_configs: [{ url: "https://hooks.example.com/shadoweval" }]
receivers:
  - name: pager
  - name: working-hours

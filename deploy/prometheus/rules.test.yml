# Each alert has a test in which it fires and one in which it is silent. Samples are a minute apart.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: drift pages for the drifting series only, and resolves once the monitor clears it
    interval: 1m
    input_series:
      - series: shadoweval_drift_alert{service="bank", grader="amounts", slice="intent=refund"}
        values: 0 0 1 1 0x10
      - series: shadoweval_drift_alert{service="bank", grader="amounts", slice="all"}
        values: 0x14
    alert_rule_test:
      - { eval_time: 1m, alertname: ShadowevalDrift, exp_alerts: [] }
      - eval_time: 2m
        alertname: ShadowevalDrift
        exp_alerts: &refund_drift
          - exp_labels: { severity: critical, service: bank, grader: amounts, slice: intent=refund }
            exp_annotations:
              summary: The agent is worse than its approved baseline.
              description: >-
                bank does worse on amounts than its approved baseline, in the slice intent=refund.
                `shadoweval status` has the rates and the onset, and `shadoweval cases list` has the failures.
      - { eval_time: 2m, alertname: ShadowevalBelowFloor, exp_alerts: [] }
      - { eval_time: 10m, alertname: ShadowevalDrift, exp_alerts: [] }

  - name: drift stays one alert while the monitor restarts at another address
    interval: 1m
    input_series:
      - series: shadoweval_drift_alert{instance="old", service="bank", grader="amounts", slice="intent=refund"}
        values: 1 1 stale
      - series: shadoweval_drift_alert{instance="new", service="bank", grader="amounts", slice="intent=refund"}
        values: _ _ _ _ 1 1
    alert_rule_test:
      - { eval_time: 3m, alertname: ShadowevalDrift, exp_alerts: *refund_drift }
      - { eval_time: 5m, alertname: ShadowevalDrift, exp_alerts: *refund_drift }

  - name: drift in a number names its percentile
    interval: 1m
    input_series:
      - series: shadoweval_drift_alert{service="bank", grader="latency", slice="all", percentile="p95"}
        values: 1 1
    alert_rule_test:
      - eval_time: 1m
        alertname: ShadowevalDrift
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: latency, slice: all, percentile: p95 }
            exp_annotations:
              summary: The agent is worse than its approved baseline.
              description: >-
                bank does worse on latency (p95) than its approved baseline, in the slice all.
                `shadoweval status` has the rates and the onset, and `shadoweval cases list` has the failures.

  - name: a broken floor pages, and resolves once the monitor clears it
    interval: 1m
    input_series:
      - series: shadoweval_floor_alert{service="bank", grader="amounts", slice="all"}
        values: 0 0 1 1 0x10
    alert_rule_test:
      - { eval_time: 1m, alertname: ShadowevalBelowFloor, exp_alerts: [] }
      - eval_time: 2m
        alertname: ShadowevalBelowFloor
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: amounts, slice: all }
            exp_annotations:
              summary: A grader's pass rate is under its floor.
              description: >-
                bank passes amounts less often than its configured floor allows.
                `shadoweval status` has the rate and the onset, and `shadoweval cases list` has the failures.
      - { eval_time: 10m, alertname: ShadowevalBelowFloor, exp_alerts: [] }

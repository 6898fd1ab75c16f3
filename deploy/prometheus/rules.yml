# Alert rules for shadoweval. Name this file under `rule_files` in prometheus.yml.
# Test them with `promtool test rules rules.test.yml`.
groups:
  # The monitor runs the statistics and latches each alert, so these rules only read its states and need no `for`.
  # `keep_firing_for` (Prometheus 2.42+) bridges a restart of the monitor, which would otherwise resolve the alert and
  # page again. `max by` leaves out the target's labels for the same reason: a new pod is not a new incident.
  - name: shadoweval-quality
    rules:
      - alert: ShadowevalDrift
        expr: max by (namespace, job, service, grader, slice, percentile) (shadoweval_drift_alert) == 1
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: The agent is worse than its approved baseline.
          description: >-
            {{ $labels.service }} does worse on {{ $labels.grader }}{{ with $labels.percentile }} ({{ . }}){{ end }}
            than its approved baseline, in the slice {{ $labels.slice }}.
            `shadoweval status` has the rates and the onset, and `shadoweval cases list` has the failures.

      - alert: ShadowevalBelowFloor
        expr: max by (namespace, job, service, grader, slice, percentile) (shadoweval_floor_alert) == 1
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: A grader's pass rate is under its floor.
          description: >-
            {{ $labels.service }} passes {{ $labels.grader }} less often than its configured floor allows.
            `shadoweval status` has the rate and the onset, and `shadoweval cases list` has the failures.

# Alert rules for shadoweval, for Prometheus 2.42 or later. Name this file under `rule_files` in prometheus.yml.
# Test them with `promtool test rules rules.test.yml`.
#
# Links start at the target's label `console`, which you set in the scrape config, or else at http://localhost:8470.
# `keep_firing_for` bridges a restart of the monitor, which would otherwise resolve an alert and send it again.
# `by` leaves out the pod and the instance for the same reason: a new pod is not a new incident.
groups:
  # The monitor runs the statistics and latches each page, so the paging rules only read its states and need no `for`.
  - name: shadoweval-quality
    rules:
      - alert: ShadowevalDrift
        expr: max by (namespace, job, service, console, grader, slice, percentile) (shadoweval_drift_alert) == 1
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: The agent is worse than its approved baseline.
          description: >-
            {{ $labels.service }} does worse on {{ $labels.grader }}{{ with $labels.percentile }} ({{ . }}){{ end }}
            than its approved baseline, in the slice {{ $labels.slice }}.
          runbook: docs/runbook.md#shadowevaldrift
          console_url: &series >-
            {{ or $labels.console "http://localhost:8470" }}/#/alerts?grader={{ urlquery $labels.grader }}&slice=
            {{- urlquery $labels.slice }}{{ with $labels.percentile }}&percentile={{ urlquery . }}{{ end }}

      - alert: ShadowevalBelowFloor
        expr: max by (namespace, job, service, console, grader, slice, percentile) (shadoweval_floor_alert) == 1
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: A grader's pass rate is under its floor.
          description: >-
            {{ $labels.service }} passes {{ $labels.grader }} less often than its configured floor allows.
          runbook: docs/runbook.md#shadowevalbelowfloor
          console_url: *series

      - alert: ShadowevalErrorsRising
        expr: max by (namespace, job, service, console, grader) (shadoweval_errors_alert) == 1
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: More records cannot be graded, which may hide failures.
          description: >-
            {{ $labels.grader }} on {{ $labels.service }} gives more lasting errors than its baseline or floor allows.
          runbook: docs/runbook.md#shadowevalerrorsrising
          console_url: >-
            {{ or $labels.console "http://localhost:8470" }}/#/alerts?grader={{ urlquery $labels.grader
            }}&slice=all&test=errors

      # `increase` misses a failure that comes before the first scrape of a new monitor or pod. The total is stored, so
      # it is compared with the one last seen, or with 0. `increase` covers a database that was replaced.
      - alert: ShadowevalCriticalFailure
        expr: |
          max by (namespace, job, service, console, grader) (last_over_time(shadoweval_critical_failures_total[15m]))
          > (
            max by (namespace, job, service, console, grader)
              (last_over_time(shadoweval_critical_failures_total[1d] offset 15m))
            or 0 * max by (namespace, job, service, console, grader) (shadoweval_critical_failures_total)
          )
          or max by (namespace, job, service, console, grader) (increase(shadoweval_critical_failures_total[15m])) > 0
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: A reply failed a critical check.
          description: >-
            {{ $labels.service }} failed {{ $labels.grader }} in the last 15 minutes.
          runbook: docs/runbook.md#shadowevalcriticalfailure
          console_url: &triage >-
            {{ or $labels.console "http://localhost:8470" }}/#/triage

      - alert: ShadowevalDriftWarning
        expr: max by (namespace, job, service, console, grader, slice, percentile) (shadoweval_drift_warning) == 1
        for: 30m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: The agent may be worse than its approved baseline.
          description: >-
            {{ $labels.service }} looks worse on {{ $labels.grader }}{{ with $labels.percentile }} ({{ . }}){{ end }}
            in the slice {{ $labels.slice }}, short of a page.
          runbook: docs/runbook.md#shadowevaldriftwarning
          console_url: *series

  # A check that is broken must not look like one that passes.
  - name: shadoweval-checks
    rules:
      - alert: ShadowevalCannotTell
        expr: max by (namespace, job, service, console) (shadoweval_verdict{verdict="cannot_tell"}) == 1
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: The monitor cannot tell whether the agent is worse.
          description: >-
            A regression of {{ $labels.service }} could go unseen. The console and `status` give the reasons.
          runbook: docs/runbook.md#shadowevalcannottell
          console_url: &home >-
            {{ or $labels.console "http://localhost:8470" }}/#/

      - alert: ShadowevalNoBaseline
        expr: |
          max by (namespace, job, service, console)
            (shadoweval_received_total unless shadoweval_baseline_approved_timestamp_seconds)
        for: 1h
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: No baseline is approved.
          description: >-
            {{ $labels.service }} cannot be paged for drift until a baseline is approved.
          runbook: docs/runbook.md#shadowevalnobaseline
          console_url: &baselines >-
            {{ or $labels.console "http://localhost:8470" }}/#/baselines

      - alert: ShadowevalStaleBaseline
        expr: |
          max by (namespace, job, service, console, grader) (shadoweval_notices{kind=~"stale_baseline|uncovered"})
        for: 30m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: The baseline no longer fits a grader or the traffic.
          description: >-
            The baseline of {{ $labels.service }} lacks {{ $labels.grader }} as it is now, or slices that it votes in.
          runbook: docs/runbook.md#shadowevalstalebaseline
          console_url: *baselines

      - alert: ShadowevalJudgeMoved
        expr: max by (namespace, job, service, console, grader, how) (shadoweval_judge_moved) == 1
        for: 5m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: The judge is not the one that measured the baseline.
          description: The judge of {{ $labels.grader }} on {{ $labels.service }} has moved ({{ $labels.how }}).
          runbook: docs/runbook.md#shadowevaljudgemoved
          console_url: *baselines

      - alert: ShadowevalGraderErrors
        expr: max by (namespace, job, service, console, grader) (shadoweval_notices{kind="erroring"})
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: A grader cannot grade.
          description: >-
            At least a fifth of the latest tries of {{ $labels.grader }} on {{ $labels.service }} were errors.
          runbook: docs/runbook.md#shadowevalgradererrors
          console_url: &errors >-
            {{ or $labels.console "http://localhost:8470" }}/#/slices?grader={{ urlquery $labels.grader }}&outcome=error

      - record: grader:shadoweval_verdicts:increase1h
        expr: sum by (namespace, job, service, console, grader) (increase(shadoweval_verdicts_total[1h]))

      - record: grader:shadoweval_applied:increase1h
        expr: |
          sum by (namespace, job, service, console, grader) (increase(shadoweval_verdicts_total{outcome!="skip"}[1h]))

      - record: grader:shadoweval_applied:expected1h
        expr: |
          grader:shadoweval_verdicts:increase1h
          * sum_over_time(grader:shadoweval_applied:increase1h[7d] offset 1h)
          / sum_over_time(grader:shadoweval_verdicts:increase1h[7d] offset 1h)

      # A grader's `when` makes any share of skips normal, so each grader is compared with its own last week. A rarely
      # called tool makes long runs of them normal too, so the notice counts only after six hours of nothing else.
      - alert: ShadowevalSkipsRising
        expr: |
          grader:shadoweval_applied:increase1h < (grader:shadoweval_applied:expected1h >= 30) / 2
          or max by (namespace, job, service, console, grader) (shadoweval_notices{kind=~"skipping|never_applies"})
            unless max_over_time(grader:shadoweval_applied:increase1h[5h]) > 0
        for: 30m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: A grader skips records that it should grade.
          description: >-
            {{ $labels.grader }} on {{ $labels.service }} applies to far fewer records than usual, or to none.
          runbook: docs/runbook.md#shadowevalskipsrising
          console_url: &skips >-
            {{ or $labels.console "http://localhost:8470" }}/#/slices?grader={{ urlquery $labels.grader }}&outcome=skip

      # The budget is meant to run out as the UTC day ends. It stops short of 1 when the rest cannot pay for a record.
      - alert: ShadowevalJudgeBudgetSpent
        expr: |
          max by (namespace, job, service, console) (shadoweval_judge_budget_spent_ratio) >= 0.99 and on () hour() < 22
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: The judge's daily budget ran out early.
          description: >-
            {{ $labels.service }} has next to nothing judged until midnight UTC.
          runbook: docs/runbook.md#shadowevaljudgebudgetspent
          console_url: *home

  # Whether the monitor runs, and whether records reach it.
  - name: shadoweval-pipeline
    rules:
      # A monitor that has gone, even with its target; else a target that does not answer; else no monitor at all. It
      # fires before `keep_firing_for` lets the other alerts resolve.
      - alert: ShadowevalDown
        expr: |
          max by (namespace, job, service, console) (last_over_time(shadoweval_received_total[1d]))
            unless on (namespace, service) shadoweval_received_total
          or on (namespace, job, console) max by (namespace, job, console) (up{job="shadoweval"} == 0)
          or on () absent(shadoweval_received_total)
        for: 4m
        labels:
          severity: critical
        annotations:
          summary: The monitor is down, so no regression can page.
          description: >-
            Prometheus gets no metrics from {{ with $labels.service }}the monitor of {{ . }}{{ else }}a monitor{{ end
            }}.
          runbook: docs/runbook.md#shadowevaldown
          console_url: *home

      - alert: ShadowevalWatchStalled
        expr: |
          time() - max by (namespace, job, service, console) (shadoweval_last_watched_timestamp_seconds) > 15 * 60
          or max by (namespace, job, service, console)
            (shadoweval_received_total unless shadoweval_last_watched_timestamp_seconds)
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: The drift tests have stopped, so no regression can page.
          description: The monitor of {{ $labels.service }} answers, but does not finish a pass of its watch.
          runbook: docs/runbook.md#shadowevalwatchstalled
          console_url: *home

      - alert: ShadowevalNoTraffic
        expr: |
          time() - max by (namespace, job, service, console) (shadoweval_last_received_timestamp_seconds) > 30 * 60
          or max by (namespace, job, service, console) (shadoweval_received_total) == 0
        for: 30m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: No records arrive.
          description: The monitor of {{ $labels.service }} has received nothing for an hour, or nothing ever.
          runbook: docs/runbook.md#shadowevalnotraffic
          console_url: *home

      - alert: ShadowevalLagging
        expr: max by (namespace, job, service, console) (shadoweval_watermark_lag_seconds) > 15 * 60
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Records wait to be read or graded.
          description: >-
            {{ $labels.service }} has a record waiting for {{ humanizeDuration $value }}, which delays its pages as
            much.
          runbook: docs/runbook.md#shadowevallagging
          console_url: *home

      - record: service:shadoweval_invalid:increase1h
        expr: |
          sum by (namespace, job, service, console) (
            increase(shadoweval_invalid_total[1h]) or increase(shadoweval_forward_records_total{fate="invalid"}[1h])
          )

      - alert: ShadowevalInvalidRecords
        expr: |
          (service:shadoweval_invalid:increase1h >= 5)
          / sum by (namespace, job, service, console)
            (increase(shadoweval_received_total[1h]) or increase(shadoweval_forward_records_total[1h]))
          > 0.01
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Records are refused as invalid.
          description: >-
            {{ humanizePercentage $value }} of the last hour's records of {{ $labels.service }} were invalid.
          runbook: docs/runbook.md#shadowevalinvalidrecords
          console_url: *home

      # A status has no series until its first refusal, which `increase` misses. The monitor's total is stored, and is
      # read as for ShadowevalCriticalFailure. A forwarder's starts at 0 with each process, so there a series that was
      # absent an hour ago is a refusal, unless it was the scrape that failed.
      - alert: ShadowevalRequestsRefused
        expr: |
          max by (namespace, job, service, console, status) (last_over_time(shadoweval_refused_requests_total[1h]))
          > (
            max by (namespace, job, service, console, status)
              (last_over_time(shadoweval_refused_requests_total[1d] offset 1h))
            or 0 * max by (namespace, job, service, console, status) (shadoweval_refused_requests_total)
          )
          or max by (namespace, job, service, console, status) (
            increase(shadoweval_refused_requests_total[1h]) > 0
            or increase(shadoweval_forward_refused_requests_total[1h]) > 0
            or shadoweval_forward_refused_requests_total
              unless shadoweval_forward_refused_requests_total offset 1h
              unless on (namespace, job, instance) up offset 1h == 0
          )
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Whole requests are refused, and their records may be lost.
          description: >-
            A request with records of {{ $labels.service }} got the status {{ $labels.status }} in the last hour.
          runbook: docs/runbook.md#shadowevalrequestsrefused
          console_url: *home

      # `for` outlasts the window, so the one burst that follows a restart or a rebalance is silent.
      - alert: ShadowevalDuplicatesRising
        expr: |
          (sum by (namespace, job, service, console) (increase(shadoweval_duplicate_total[15m])) >= 5)
          / sum by (namespace, job, service, console)
            (increase(shadoweval_duplicate_total[15m]) + increase(shadoweval_graded_total[15m]))
          > 0.2
        for: 30m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Request ids keep repeating.
          description: >-
            {{ humanizePercentage $value }} of the sampled records of {{ $labels.service }} are dropped as repeats.
          runbook: docs/runbook.md#shadowevalduplicatesrising
          console_url: *home

      - alert: ShadowevalForwarderSamplesTooLittle
        expr: max by (namespace, job, service, console) (shadoweval_notices{kind="forwarder_rate"})
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: A forwarder samples less than the monitor.
          description: Part of the sample of {{ $labels.service }} never reaches its monitor.
          runbook: docs/runbook.md#shadowevalforwardersamplestoolittle
          console_url: *home

      - alert: ShadowevalDiskFilling
        expr: |
          min by (namespace, job, service, console) (
            shadoweval_disk_free_bytes / shadoweval_disk_size_bytes < 0.1
            or shadoweval_disk_free_bytes / shadoweval_disk_size_bytes < 0.3
              and predict_linear(shadoweval_disk_free_bytes[6h], 24 * 3600) < 0
          )
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: The database's disk is nearly full, or will be within a day.
          description: The disk of the monitor of {{ $labels.service }} is {{ humanizePercentage $value }} free.
          runbook: docs/runbook.md#shadowevaldiskfilling
          console_url: *home

      - alert: ShadowevalDatabaseNearLimit
        expr: |
          max by (namespace, job, service, console) (shadoweval_database_used_bytes / shadoweval_database_limit_bytes)
          > 0.85
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Trimming does not keep the database under its limit.
          description: >-
            The database of {{ $labels.service }} is at {{ humanizePercentage $value }} of retention.max_size. At 90%
            it refuses records.
          runbook: docs/runbook.md#shadowevaldatabasenearlimit
          console_url: *home

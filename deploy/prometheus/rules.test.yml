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
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: amounts, slice: intent=refund }
            exp_annotations:
              summary: The agent is worse than its approved baseline.
              description: bank does worse on amounts than its approved baseline, in the slice intent=refund.
              runbook: docs/runbook.md#shadowevaldrift
              console_url: http://localhost:8470/#/alerts?grader=amounts&slice=intent%3Drefund
      - { eval_time: 2m, alertname: ShadowevalBelowFloor, exp_alerts: [] }
      - { eval_time: 10m, alertname: ShadowevalDrift, exp_alerts: [] }

  - name: drift stays one alert while the monitor restarts at another address
    interval: 1m
    input_series:
      - series: shadoweval_drift_alert{service="bank", instance="old", grader="amounts", slice="intent=refund"}
        values: 1 1 stale
      - series: shadoweval_drift_alert{service="bank", instance="new", grader="amounts", slice="intent=refund"}
        values: _ _ _ _ 1 1
    alert_rule_test:
      - eval_time: 3m
        alertname: ShadowevalDrift
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: amounts, slice: intent=refund }
            exp_annotations:
              summary: The agent is worse than its approved baseline.
              description: bank does worse on amounts than its approved baseline, in the slice intent=refund.
              runbook: docs/runbook.md#shadowevaldrift
              console_url: http://localhost:8470/#/alerts?grader=amounts&slice=intent%3Drefund
      - eval_time: 5m
        alertname: ShadowevalDrift
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: amounts, slice: intent=refund }
            exp_annotations:
              summary: The agent is worse than its approved baseline.
              description: bank does worse on amounts than its approved baseline, in the slice intent=refund.
              runbook: docs/runbook.md#shadowevaldrift
              console_url: http://localhost:8470/#/alerts?grader=amounts&slice=intent%3Drefund

  - name: a link starts at the target's console, names the percentile and escapes the slice
    interval: 1m
    input_series:
      - series: >-
          shadoweval_drift_alert{service="bank", console="https://eval.example", grader="latency", slice="q=я & #1", percentile="p95"}
        values: 1 1
    alert_rule_test:
      - eval_time: 1m
        alertname: ShadowevalDrift
        exp_alerts:
          - exp_labels:
              {
                severity: critical,
                service: bank,
                console: "https://eval.example",
                grader: latency,
                slice: "q=я & #1",
                percentile: p95,
              }
            exp_annotations:
              summary: The agent is worse than its approved baseline.
              description: >-
                bank does worse on latency (p95) than its approved baseline, in the slice q=я & #1.
              runbook: docs/runbook.md#shadowevaldrift
              console_url: https://eval.example/#/alerts?grader=latency&slice=q%3D%D1%8F+%26+%231&percentile=p95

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
              description: bank passes amounts less often than its configured floor allows.
              runbook: docs/runbook.md#shadowevalbelowfloor
              console_url: http://localhost:8470/#/alerts?grader=amounts&slice=all
      - { eval_time: 10m, alertname: ShadowevalBelowFloor, exp_alerts: [] }

  - name: rising errors page for their grader only, and are no drift
    interval: 1m
    input_series:
      - series: shadoweval_errors_alert{service="bank", grader="honest", slice="all"}
        values: 0 0 1 1 0x10
      - series: shadoweval_errors_alert{service="bank", grader="amounts", slice="all"}
        values: 0x14
    alert_rule_test:
      - { eval_time: 1m, alertname: ShadowevalErrorsRising, exp_alerts: [] }
      - eval_time: 2m
        alertname: ShadowevalErrorsRising
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: honest }
            exp_annotations:
              summary: More records cannot be graded, which may hide failures.
              description: honest on bank gives more lasting errors than its baseline or floor allows.
              runbook: docs/runbook.md#shadowevalerrorsrising
              console_url: http://localhost:8470/#/alerts?grader=honest&slice=all&test=errors
      - { eval_time: 2m, alertname: ShadowevalDrift, exp_alerts: [] }
      - { eval_time: 10m, alertname: ShadowevalErrorsRising, exp_alerts: [] }

  - name: one critical failure pages, and the page ends by itself
    interval: 1m
    input_series:
      - series: shadoweval_critical_failures_total{service="bank", grader="amounts"}
        values: 0x19 1x40
    alert_rule_test:
      - { eval_time: 19m, alertname: ShadowevalCriticalFailure, exp_alerts: [] }
      - eval_time: 20m
        alertname: ShadowevalCriticalFailure
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: amounts }
            exp_annotations:
              summary: A reply failed a critical check.
              description: bank failed amounts in the last 15 minutes.
              runbook: docs/runbook.md#shadowevalcriticalfailure
              console_url: http://localhost:8470/#/triage
      - { eval_time: 45m, alertname: ShadowevalCriticalFailure, exp_alerts: [] }

  - name: a counter that is born at 1 pages
    interval: 1m
    input_series:
      - series: shadoweval_critical_failures_total{service="bank", grader="amounts"}
        values: _x5 1x40
    alert_rule_test:
      - eval_time: 5m
        alertname: ShadowevalCriticalFailure
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: amounts }
            exp_annotations:
              summary: A reply failed a critical check.
              description: bank failed amounts in the last 15 minutes.
              runbook: docs/runbook.md#shadowevalcriticalfailure
              console_url: http://localhost:8470/#/triage
      - { eval_time: 30m, alertname: ShadowevalCriticalFailure, exp_alerts: [] }

  - name: a new pod with the old total is silent
    interval: 1m
    input_series:
      - series: shadoweval_critical_failures_total{service="bank", instance="old", grader="amounts"}
        values: 3x30 stale
      - series: shadoweval_critical_failures_total{service="bank", instance="new", grader="amounts"}
        values: _x90 3x10
    alert_rule_test:
      - { eval_time: 91m, alertname: ShadowevalCriticalFailure, exp_alerts: [] }

  - name: a failure before a new pod's first scrape pages
    interval: 1m
    input_series:
      - series: shadoweval_critical_failures_total{service="bank", instance="old", grader="amounts"}
        values: 3x30 stale
      - series: shadoweval_critical_failures_total{service="bank", instance="new", grader="amounts"}
        values: _x90 4x10
    alert_rule_test:
      - eval_time: 91m
        alertname: ShadowevalCriticalFailure
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: amounts }
            exp_annotations:
              summary: A reply failed a critical check.
              description: bank failed amounts in the last 15 minutes.
              runbook: docs/runbook.md#shadowevalcriticalfailure
              console_url: http://localhost:8470/#/triage

  - name: a failure in a replaced database pages, though the total is lower
    interval: 1m
    input_series:
      - series: shadoweval_critical_failures_total{service="bank", instance="old", grader="amounts"}
        values: 3x30 stale
      - series: shadoweval_critical_failures_total{service="bank", instance="new", grader="amounts"}
        values: _x35 0x4 1x5
    alert_rule_test:
      - { eval_time: 38m, alertname: ShadowevalCriticalFailure, exp_alerts: [] }
      - eval_time: 41m
        alertname: ShadowevalCriticalFailure
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, grader: amounts }
            exp_annotations:
              summary: A reply failed a critical check.
              description: bank failed amounts in the last 15 minutes.
              runbook: docs/runbook.md#shadowevalcriticalfailure
              console_url: http://localhost:8470/#/triage

  - name: only a warning that lasts is sent
    interval: 1m
    input_series:
      - series: shadoweval_drift_warning{service="bank", grader="amounts", slice="intent=refund"}
        values: 1x40
      - series: shadoweval_drift_warning{service="bank", grader="amounts", slice="all"}
        values: 1x10 stale
    alert_rule_test:
      - { eval_time: 10m, alertname: ShadowevalDriftWarning, exp_alerts: [] }
      - eval_time: 31m
        alertname: ShadowevalDriftWarning
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, grader: amounts, slice: intent=refund }
            exp_annotations:
              summary: The agent may be worse than its approved baseline.
              description: bank looks worse on amounts in the slice intent=refund, short of a page.
              runbook: docs/runbook.md#shadowevaldriftwarning
              console_url: http://localhost:8470/#/alerts?grader=amounts&slice=intent%3Drefund

  - name: only a doubt that lasts is sent, and the other verdicts are none
    interval: 1m
    input_series:
      - series: shadoweval_verdict{service="bank", verdict="cannot_tell"}
        values: 0x4 1x24 0x10
      - series: shadoweval_verdict{service="shop", verdict="cannot_tell"}
        values: 1x10 0x30
      - series: shadoweval_verdict{service="shop", verdict="ok"}
        values: 0x10 1x30
      - series: shadoweval_verdict{service="travel", verdict="cannot_tell"}
        values: 0x40
      - series: shadoweval_verdict{service="travel", verdict="worse"}
        values: 1x40
    alert_rule_test:
      - { eval_time: 19m, alertname: ShadowevalCannotTell, exp_alerts: [] }
      - eval_time: 29m
        alertname: ShadowevalCannotTell
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: The monitor cannot tell whether the agent is worse.
              description: A regression of bank could go unseen. The console and `status` give the reasons.
              runbook: docs/runbook.md#shadowevalcannottell
              console_url: http://localhost:8470/#/
      - { eval_time: 38m, alertname: ShadowevalCannotTell, exp_alerts: [] }

  - name: a monitor has an hour to get its baseline
    interval: 1m
    input_series:
      - series: shadoweval_received_total{service="bank"}
        values: 0+1x70
      - series: shadoweval_received_total{service="shop"}
        values: 0+1x70
      - series: shadoweval_baseline_approved_timestamp_seconds{service="shop"}
        values: 1x70
    alert_rule_test:
      - { eval_time: 59m, alertname: ShadowevalNoBaseline, exp_alerts: [] }
      - eval_time: 61m
        alertname: ShadowevalNoBaseline
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: No baseline is approved.
              description: bank cannot be paged for drift until a baseline is approved.
              runbook: docs/runbook.md#shadowevalnobaseline
              console_url: http://localhost:8470/#/baselines

  - name: each notice raises its own alert, once it has lasted
    interval: 1m
    input_series:
      - series: shadoweval_notices{service="bank", kind="stale_baseline", grader="amounts"}
        values: 1x40
      - series: shadoweval_notices{service="bank", kind="uncovered", grader="tone"}
        values: 1x40
      - series: shadoweval_notices{service="bank", kind="erroring", grader="honest"}
        values: 1x40
      - series: shadoweval_notices{service="bank", kind="forwarder_rate"}
        values: 1x40
      - series: shadoweval_notices{service="bank", kind="skipping", grader="cites"}
        values: 1x40
      - series: shadoweval_notices{service="bank", kind="judge_unproven", grader="polite"}
        values: 1x40
    alert_rule_test:
      - { eval_time: 5m, alertname: ShadowevalStaleBaseline, exp_alerts: [] }
      - { eval_time: 5m, alertname: ShadowevalGraderErrors, exp_alerts: [] }
      - { eval_time: 5m, alertname: ShadowevalForwarderSamplesTooLittle, exp_alerts: [] }
      - { eval_time: 5m, alertname: ShadowevalSkipsRising, exp_alerts: [] }
      - eval_time: 31m
        alertname: ShadowevalStaleBaseline
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, grader: amounts }
            exp_annotations:
              summary: The baseline no longer fits a grader or the traffic.
              description: The baseline of bank lacks amounts as it is now, or slices that it votes in.
              runbook: docs/runbook.md#shadowevalstalebaseline
              console_url: http://localhost:8470/#/baselines
          - exp_labels: { severity: warning, service: bank, grader: tone }
            exp_annotations:
              summary: The baseline no longer fits a grader or the traffic.
              description: The baseline of bank lacks tone as it is now, or slices that it votes in.
              runbook: docs/runbook.md#shadowevalstalebaseline
              console_url: http://localhost:8470/#/baselines
      - eval_time: 31m
        alertname: ShadowevalGraderErrors
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, grader: honest }
            exp_annotations:
              summary: A grader cannot grade.
              description: At least a fifth of the latest tries of honest on bank were errors.
              runbook: docs/runbook.md#shadowevalgradererrors
              console_url: http://localhost:8470/#/slices?grader=honest&outcome=error
      - eval_time: 31m
        alertname: ShadowevalForwarderSamplesTooLittle
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: A forwarder samples less than the monitor.
              description: Part of the sample of bank never reaches its monitor.
              runbook: docs/runbook.md#shadowevalforwardersamplestoolittle
              console_url: http://localhost:8470/#/
      - eval_time: 31m
        alertname: ShadowevalSkipsRising
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, grader: cites }
            exp_annotations:
              summary: A grader skips records that it should grade.
              description: cites on bank applies to far fewer records than usual, or to none.
              runbook: docs/runbook.md#shadowevalskipsrising
              console_url: http://localhost:8470/#/slices?grader=cites&outcome=skip

  - name: a lenient judge is reported
    interval: 1m
    input_series:
      - series: shadoweval_judge_moved{service="bank", grader="amounts", how="more_lenient"}
        values: 0x9 1x10
      - series: shadoweval_judge_moved{service="bank", grader="amounts", how="stricter"}
        values: 0x20
    alert_rule_test:
      - { eval_time: 9m, alertname: ShadowevalJudgeMoved, exp_alerts: [] }
      - eval_time: 16m
        alertname: ShadowevalJudgeMoved
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, grader: amounts, how: more_lenient }
            exp_annotations:
              summary: The judge is not the one that measured the baseline.
              description: The judge of amounts on bank has moved (more_lenient).
              runbook: docs/runbook.md#shadowevaljudgemoved
              console_url: http://localhost:8470/#/baselines

  - name: 95% of skips can be normal, and a rise to 100% is not; less traffic and a rare grader are silent
    interval: 1m
    input_series:
      - series: shadoweval_verdicts_total{service="bank", grader="amounts", outcome="pass"}
        values: 0+5x300 1500x100
      - series: shadoweval_verdicts_total{service="bank", grader="amounts", outcome="skip"}
        values: 0+95x300 28600+100x100
      - series: shadoweval_verdicts_total{service="bank", grader="steady", outcome="pass"}
        values: 0+5x300 1501+1x100
      - series: shadoweval_verdicts_total{service="bank", grader="steady", outcome="skip"}
        values: 0+95x300 28519+19x100
      - series: shadoweval_verdicts_total{service="bank", grader="rare", outcome="pass"}
        values: 0+0.1x300 30x100
      - series: shadoweval_verdicts_total{service="bank", grader="rare", outcome="skip"}
        values: 0+100x401
      - series: shadoweval_notices{service="bank", kind="skipping", grader="rare"}
        values: 1x400
    alert_rule_test:
      - { eval_time: 5h, alertname: ShadowevalSkipsRising, exp_alerts: [] }
      - eval_time: 6h30m
        alertname: ShadowevalSkipsRising
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, grader: amounts }
            exp_annotations:
              summary: A grader skips records that it should grade.
              description: amounts on bank applies to far fewer records than usual, or to none.
              runbook: docs/runbook.md#shadowevalskipsrising
              console_url: http://localhost:8470/#/slices?grader=amounts&outcome=skip

  - name: a budget that is spent at noon is reported, and one that lasts the day is not
    interval: 1m
    input_series:
      - series: shadoweval_judge_budget_spent_ratio{service="bank"}
        values: 0.5x719 0.995x720
      - series: shadoweval_judge_budget_spent_ratio{service="shop"}
        values: 0.5x1349 1x90
    alert_rule_test:
      - { eval_time: 11h, alertname: ShadowevalJudgeBudgetSpent, exp_alerts: [] }
      - eval_time: 12h15m
        alertname: ShadowevalJudgeBudgetSpent
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: The judge's daily budget ran out early.
              description: bank has next to nothing judged until midnight UTC.
              runbook: docs/runbook.md#shadowevaljudgebudgetspent
              console_url: http://localhost:8470/#/
      - { eval_time: 23h30m, alertname: ShadowevalJudgeBudgetSpent, exp_alerts: [] }

  - name: a dead monitor is one page
    interval: 1m
    input_series:
      - series: shadoweval_received_total{service="bank", job="shadoweval"}
        values: 1x9 stale
      - series: up{job="shadoweval"}
        values: 1x9 0x10
    alert_rule_test:
      - { eval_time: 12m, alertname: ShadowevalDown, exp_alerts: [] }
      - eval_time: 14m
        alertname: ShadowevalDown
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, job: shadoweval }
            exp_annotations:
              summary: The monitor is down, so no regression can page.
              description: Prometheus gets no metrics from the monitor of bank.
              runbook: docs/runbook.md#shadowevaldown
              console_url: http://localhost:8470/#/

  - name: a target pages though it has not been heard for a day, or ever
    interval: 1m
    input_series:
      - series: shadoweval_received_total{service="shop", job="shadoweval"}
        values: 1x9
      - series: up{namespace="bank", job="shadoweval"}
        values: 0x9
    alert_rule_test:
      - eval_time: 5m
        alertname: ShadowevalDown
        exp_alerts:
          - exp_labels: { severity: critical, namespace: bank, job: shadoweval }
            exp_annotations:
              summary: The monitor is down, so no regression can page.
              description: Prometheus gets no metrics from a monitor.
              runbook: docs/runbook.md#shadowevaldown
              console_url: http://localhost:8470/#/

  - name: one of two monitors goes with its target, under any job name
    interval: 1m
    input_series:
      - series: shadoweval_received_total{service="bank", job="pods"}
        values: 1x9 stale
      - series: shadoweval_received_total{service="shop", job="pods"}
        values: 1x20
    alert_rule_test:
      - eval_time: 15m
        alertname: ShadowevalDown
        exp_alerts:
          - exp_labels: { severity: critical, service: bank, job: pods }
            exp_annotations:
              summary: The monitor is down, so no regression can page.
              description: Prometheus gets no metrics from the monitor of bank.
              runbook: docs/runbook.md#shadowevaldown
              console_url: http://localhost:8470/#/

  - name: a restart at another address is not an outage
    interval: 1m
    input_series:
      - series: shadoweval_received_total{service="bank", instance="old"}
        values: 1x9 stale
      - series: shadoweval_received_total{service="bank", instance="new"}
        values: _x12 1x20
    alert_rule_test:
      - { eval_time: 15m, alertname: ShadowevalDown, exp_alerts: [] }
      - { eval_time: 30m, alertname: ShadowevalDown, exp_alerts: [] }

  - name: no monitor is scraped at all
    interval: 1m
    input_series: []
    alert_rule_test:
      - eval_time: 5m
        alertname: ShadowevalDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: The monitor is down, so no regression can page.
              description: Prometheus gets no metrics from a monitor.
              runbook: docs/runbook.md#shadowevaldown
              console_url: http://localhost:8470/#/

  - name: a watch that stops, or never finishes a pass, pages
    interval: 1m
    input_series:
      - series: shadoweval_last_watched_timestamp_seconds{service="bank"}
        values: 0+60x10 600x40
      - series: shadoweval_received_total{service="new"}
        values: 1x50
      - series: shadoweval_received_total{service="shop"}
        values: 1x50
      - series: shadoweval_last_watched_timestamp_seconds{service="shop"}
        values: 0+60x50
    alert_rule_test:
      - { eval_time: 14m, alertname: ShadowevalWatchStalled, exp_alerts: [] }
      - eval_time: 42m
        alertname: ShadowevalWatchStalled
        exp_alerts:
          - exp_labels: { severity: critical, service: bank }
            exp_annotations:
              summary: The drift tests have stopped, so no regression can page.
              description: The monitor of bank answers, but does not finish a pass of its watch.
              runbook: docs/runbook.md#shadowevalwatchstalled
              console_url: http://localhost:8470/#/
          - exp_labels: { severity: critical, service: new }
            exp_annotations:
              summary: The drift tests have stopped, so no regression can page.
              description: The monitor of new answers, but does not finish a pass of its watch.
              runbook: docs/runbook.md#shadowevalwatchstalled
              console_url: http://localhost:8470/#/

  - name: traffic that stops, or never starts, is reported
    interval: 1m
    input_series:
      - series: shadoweval_last_received_timestamp_seconds{service="bank"}
        values: 0+60x10 600x70
      - series: shadoweval_received_total{service="new"}
        values: 0x80
      - series: shadoweval_received_total{service="shop"}
        values: 0+1x80
      - series: shadoweval_last_received_timestamp_seconds{service="shop"}
        values: 0+60x80
    alert_rule_test:
      - { eval_time: 29m, alertname: ShadowevalNoTraffic, exp_alerts: [] }
      - eval_time: 72m
        alertname: ShadowevalNoTraffic
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: No records arrive.
              description: The monitor of bank has received nothing for an hour, or nothing ever.
              runbook: docs/runbook.md#shadowevalnotraffic
              console_url: http://localhost:8470/#/
          - exp_labels: { severity: warning, service: new }
            exp_annotations:
              summary: No records arrive.
              description: The monitor of new has received nothing for an hour, or nothing ever.
              runbook: docs/runbook.md#shadowevalnotraffic
              console_url: http://localhost:8470/#/

  - name: lag is one alert for all graders
    interval: 1m
    input_series:
      - series: shadoweval_watermark_lag_seconds{service="bank", grader="amounts"}
        values: 0+60x30
      - series: shadoweval_watermark_lag_seconds{service="bank", grader="tone"}
        values: 0+60x30
    alert_rule_test:
      - { eval_time: 15m, alertname: ShadowevalLagging, exp_alerts: [] }
      - eval_time: 30m
        alertname: ShadowevalLagging
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: Records wait to be read or graded.
              description: bank has a record waiting for 30m 0s, which delays its pages as much.
              runbook: docs/runbook.md#shadowevallagging
              console_url: http://localhost:8470/#/

  - name: invalid records are reported by their share, at the monitor or at its forwarders
    interval: 1m
    input_series:
      - series: shadoweval_received_total{service="bank"}
        values: 0+1000x130
      - series: shadoweval_invalid_total{service="bank"}
        values: 0+1x60 160+100x69
      - series: shadoweval_forward_records_total{service="bank", job="forward", fate="invalid"}
        values: 0x60 50+50x69
      - series: shadoweval_forward_records_total{service="bank", job="forward", fate="forwarded"}
        values: 0+200x130
    alert_rule_test:
      - { eval_time: 1h, alertname: ShadowevalInvalidRecords, exp_alerts: [] }
      - eval_time: 125m
        alertname: ShadowevalInvalidRecords
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: Records are refused as invalid.
              description: 10% of the last hour's records of bank were invalid.
              runbook: docs/runbook.md#shadowevalinvalidrecords
              console_url: http://localhost:8470/#/
          - exp_labels: { severity: warning, service: bank, job: forward }
            exp_annotations:
              summary: Records are refused as invalid.
              description: 20% of the last hour's records of bank were invalid.
              runbook: docs/runbook.md#shadowevalinvalidrecords
              console_url: http://localhost:8470/#/

  - name: one refusal is reported for an hour, though its counter is born at 1, and so is the next
    interval: 1m
    input_series:
      - series: shadoweval_refused_requests_total{service="bank", status="413"}
        values: _x5 1x94 2x10
    alert_rule_test:
      - { eval_time: 4m, alertname: ShadowevalRequestsRefused, exp_alerts: [] }
      - eval_time: 5m
        alertname: ShadowevalRequestsRefused
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, status: "413" }
            exp_annotations:
              summary: Whole requests are refused, and their records may be lost.
              description: A request with records of bank got the status 413 in the last hour.
              runbook: docs/runbook.md#shadowevalrequestsrefused
              console_url: http://localhost:8470/#/
      - { eval_time: 99m, alertname: ShadowevalRequestsRefused, exp_alerts: [] }
      - eval_time: 100m
        alertname: ShadowevalRequestsRefused
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, status: "413" }
            exp_annotations:
              summary: Whole requests are refused, and their records may be lost.
              description: A request with records of bank got the status 413 in the last hour.
              runbook: docs/runbook.md#shadowevalrequestsrefused
              console_url: http://localhost:8470/#/

  - name: a new pod with the old total of refusals is silent
    interval: 1m
    input_series:
      - series: shadoweval_refused_requests_total{service="bank", instance="old", status="413"}
        values: 3x90 stale
      - series: shadoweval_refused_requests_total{service="bank", instance="new", status="413"}
        values: _x95 3x70
    alert_rule_test:
      - { eval_time: 96m, alertname: ShadowevalRequestsRefused, exp_alerts: [] }
      - { eval_time: 153m, alertname: ShadowevalRequestsRefused, exp_alerts: [] }

  - name: a forwarder's first refusal is reported, as are its next and the first after a restart
    interval: 1m
    input_series:
      - series: shadoweval_forward_refused_requests_total{service="bank", job="forward", instance="a", status="413"}
        values: _x5 1x94 2x79 stale _x69 1x10
    alert_rule_test:
      - { eval_time: 4m, alertname: ShadowevalRequestsRefused, exp_alerts: [] }
      - eval_time: 5m
        alertname: ShadowevalRequestsRefused
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, job: forward, status: "413" }
            exp_annotations:
              summary: Whole requests are refused, and their records may be lost.
              description: A request with records of bank got the status 413 in the last hour.
              runbook: docs/runbook.md#shadowevalrequestsrefused
              console_url: http://localhost:8470/#/
      - { eval_time: 99m, alertname: ShadowevalRequestsRefused, exp_alerts: [] }
      - eval_time: 100m
        alertname: ShadowevalRequestsRefused
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, job: forward, status: "413" }
            exp_annotations:
              summary: Whole requests are refused, and their records may be lost.
              description: A request with records of bank got the status 413 in the last hour.
              runbook: docs/runbook.md#shadowevalrequestsrefused
              console_url: http://localhost:8470/#/
      - { eval_time: 249m, alertname: ShadowevalRequestsRefused, exp_alerts: [] }
      - eval_time: 250m
        alertname: ShadowevalRequestsRefused
        exp_alerts:
          - exp_labels: { severity: warning, service: bank, job: forward, status: "413" }
            exp_annotations:
              summary: Whole requests are refused, and their records may be lost.
              description: A request with records of bank got the status 413 in the last hour.
              runbook: docs/runbook.md#shadowevalrequestsrefused
              console_url: http://localhost:8470/#/

  - name: a failed scrape does not make a forwarder's old refusal new
    interval: 1m
    input_series:
      - series: shadoweval_forward_refused_requests_total{service="bank", job="forward", instance="a", status="401"}
        values: 1x79 stale _ 1x70
      - series: up{job="forward", instance="a"}
        values: 1x79 0 0 1x70
    alert_rule_test:
      - { eval_time: 83m, alertname: ShadowevalRequestsRefused, exp_alerts: [] }
      - { eval_time: 141m, alertname: ShadowevalRequestsRefused, exp_alerts: [] }

  - name: one burst of redeliveries is silent, and ids that keep repeating are not
    interval: 1m
    input_series:
      - series: shadoweval_graded_total{service="bank"}
        values: 0+10x120
      - series: shadoweval_duplicate_total{service="bank"}
        values: 0x9 500x50 510+10x59
    alert_rule_test:
      - { eval_time: 24m, alertname: ShadowevalDuplicatesRising, exp_alerts: [] }
      - { eval_time: 45m, alertname: ShadowevalDuplicatesRising, exp_alerts: [] }
      - eval_time: 110m
        alertname: ShadowevalDuplicatesRising
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: Request ids keep repeating.
              description: 50% of the sampled records of bank are dropped as repeats.
              runbook: docs/runbook.md#shadowevalduplicatesrising
              console_url: http://localhost:8470/#/

  - name: a disk that is nearly full or filling fast is reported, and one that is steady at 20% is not
    interval: 1m
    input_series:
      - series: shadoweval_disk_free_bytes{service="bank"}
        values: 320-1x70
      - series: shadoweval_disk_size_bytes{service="bank"}
        values: 1000x70
      - series: shadoweval_disk_free_bytes{service="full"}
        values: 500x29 50x40
      - series: shadoweval_disk_size_bytes{service="full"}
        values: 1000x70
      - series: shadoweval_disk_free_bytes{service="shop"}
        values: 200x70
      - series: shadoweval_disk_size_bytes{service="shop"}
        values: 1000x70
    alert_rule_test:
      - { eval_time: 20m, alertname: ShadowevalDiskFilling, exp_alerts: [] }
      - eval_time: 70m
        alertname: ShadowevalDiskFilling
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: The database's disk is nearly full, or will be within a day.
              description: The disk of the monitor of bank is 25% free.
              runbook: docs/runbook.md#shadowevaldiskfilling
              console_url: http://localhost:8470/#/
          - exp_labels: { severity: warning, service: full }
            exp_annotations:
              summary: The database's disk is nearly full, or will be within a day.
              description: The disk of the monitor of full is 5% free.
              runbook: docs/runbook.md#shadowevaldiskfilling
              console_url: http://localhost:8470/#/

  - name: a database that trimming holds at 80% is silent
    interval: 1m
    input_series:
      - series: shadoweval_database_used_bytes{service="bank"}
        values: 80x29 88x15
      - series: shadoweval_database_limit_bytes{service="bank"}
        values: 100x45
    alert_rule_test:
      - { eval_time: 29m, alertname: ShadowevalDatabaseNearLimit, exp_alerts: [] }
      - eval_time: 41m
        alertname: ShadowevalDatabaseNearLimit
        exp_alerts:
          - exp_labels: { severity: warning, service: bank }
            exp_annotations:
              summary: Trimming does not keep the database under its limit.
              description: The database of bank is at 88% of retention.max_size. At 90% it refuses records.
              runbook: docs/runbook.md#shadowevaldatabasenearlimit
              console_url: http://localhost:8470/#/

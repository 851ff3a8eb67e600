# promtool test rules alerts.test.yml
# Time begins at 0. `a` and `b` are two daemons. Every alert needs a case that fires and a quiet one.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: no daemon was ever found
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemMetricsAbsent", alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemMetricsAbsent", alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: one daemon goes, and then the other
    interval: 1m
    input_series:
      - series: 'up{job="tandem", instance="a"}'
        values: 1x19 0x20
      - series: 'up{job="tandem", instance="b"}'
        values: 1 0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemDaemonDown", alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemDaemonDown", alertstate="firing"})
        eval_time: 11m
        exp_samples: [{ labels: '{instance="b"}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemMetricsAbsent", alertstate="firing"})
        eval_time: 19m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemMetricsAbsent", alertstate="firing"})
        eval_time: 25m
        exp_samples: [{ labels: '{}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemDaemonDown", alertstate="firing"})
        eval_time: 35m
        exp_samples: []

  - name: one release is down beside another
    interval: 1m
    input_series:
      - series: 'up{namespace="prod", job="tandem", instance="a"}'
        values: 1x9
      - series: 'up{namespace="test", job="tandem", instance="a"}'
        values: 0x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemMetricsAbsent", alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{namespace="test"}', value: 1 }]

  - name: a replicate job fails, which pages once
    interval: 1m
    input_series:
      - series: 'tandem_paused{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x30
      - series: 'tandem_job_state{job="tandem", instance="a", name="shop", state="running"}'
        values: 1x4 0x20
      - series: 'tandem_job_state{job="tandem", instance="a", name="shop", state="failed"}'
        values: 0x4 1x20
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemJobFailed", alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemJobFailed", alertstate="firing"})
        eval_time: 6m
        exp_samples: [{ labels: '{name="shop"}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemNoActiveWriter", alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemRunFailed", alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: a job fails on one daemon and runs on another
    interval: 1m
    input_series:
      - series: 'tandem_paused{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x30
      - series: 'tandem_job_state{job="tandem", instance="a", name="shop", state="failed"}'
        values: 1x9
      - series: 'tandem_job_state{job="tandem", instance="b", name="shop", state="running"}'
        values: 1x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemJobFailed", alertstate="firing"})
        eval_time: 9m
        exp_samples: []

  - name: a takeover is quiet, and an outage is not
    interval: 1m
    input_series:
      - series: 'tandem_paused{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x30
      - series: 'tandem_job_state{job="tandem", instance="a", name="shop", state="running"}'
        values: 1x4 0x25
      - series: 'tandem_job_state{job="tandem", instance="b", name="shop", state="running"}'
        values: 0x6 1x7 0x15
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemNoActiveWriter", alertstate="firing"})
        eval_time: 6m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemNoActiveWriter", alertstate="firing"})
        eval_time: 19m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemNoActiveWriter", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{name="shop"}', value: 1 }]

  - name: two daemons run one job
    interval: 1m
    input_series:
      - series: 'tandem_paused{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x30
      - series: 'tandem_job_state{job="tandem", instance="a", name="shop", state="running"}'
        values: 1x20
      - series: 'tandem_job_state{job="tandem", instance="b", name="shop", state="running"}'
        values: 0 1 0x3 1x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemSeveralWriters", alertstate="firing"})
        eval_time: 3m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemSeveralWriters", alertstate="firing"})
        eval_time: 8m
        exp_samples: [{ labels: '{name="shop"}', value: 1 }]

  - name: releases with jobs of one name stay apart
    interval: 1m
    input_series:
      - series: 'tandem_paused{namespace="prod", job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x9
      - series: 'tandem_job_state{namespace="prod", job="tandem", instance="a", name="shop", state="running"}'
        values: 0x9
      - series: 'tandem_paused{namespace="stage", job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x9
      - series: 'tandem_job_state{namespace="stage", job="tandem", instance="a", name="shop", state="running"}'
        values: 1x9
      - series: 'tandem_paused{namespace="test", job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x9
      - series: 'tandem_job_state{namespace="test", job="tandem", instance="a", name="shop", state="running"}'
        values: 1x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemSeveralWriters", alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemNoActiveWriter", alertstate="firing"})
        eval_time: 9m
        exp_samples: [{ labels: '{namespace="prod", name="shop"}', value: 1 }]

  - name: a copy job runs in the eyes of both daemons, and then rests
    interval: 1m
    input_series:
      - series: 'tandem_job_state{job="tandem", instance="a", name="nightly", state="running"}'
        values: 1x9 0x9
      - series: 'tandem_job_state{job="tandem", instance="b", name="nightly", state="running"}'
        values: 1x9 0x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemSeveralWriters", alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemNoActiveWriter", alertstate="firing"})
        eval_time: 19m
        exp_samples: []

  - name: heartbeats stop moving the position, beside a standby
    interval: 1m
    input_series:
      - series: 'tandem_position{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 100+60x15 1000x15
      - series: 'tandem_position{job="tandem", instance="b", name="shop", source="east", target="west"}'
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
      - series: 'tandem_paused{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCheckpointFrozen", alertstate="firing"})
        eval_time: 15m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCheckpointFrozen", alertstate="firing"})
        eval_time: 24m
        exp_samples: [{ labels: '{name="shop", source="east", target="west"}', value: 1 }]

  - name: a job that is down has no position to freeze
    interval: 1m
    input_series:
      - series: 'tandem_position{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 100 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
      - series: 'tandem_paused{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCheckpointFrozen", alertstate="firing"})
        eval_time: 15m
        exp_samples: []

  - name: a pause explains lag and a frozen position, until it is forgotten
    interval: 1m
    input_series:
      - series: 'tandem_position{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 100x70
      - series: 'tandem_lag_seconds{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0+60x70
      - series: 'tandem_paused{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 1x70
      - series: 'tandem_paused{job="tandem", instance="b", name="shop", source="east", target="west"}'
        values: 0x70
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCheckpointFrozen", alertstate="firing"})
        eval_time: 59m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLagHigh", alertstate="firing"})
        eval_time: 59m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemPauseForgotten", alertstate="firing"})
        eval_time: 59m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemPauseForgotten", alertstate="firing"})
        eval_time: 60m
        exp_samples: [{ labels: '{name="shop", source="east", target="west"}', value: 1 }]

  - name: so does a copy, until it stalls
    interval: 1m
    input_series:
      - series: 'tandem_position{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 100x70
      - series: 'tandem_lag_seconds{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0+60x70
      - series: 'tandem_tables{job="tandem", instance="a", name="shop", source="east", target="west", state="copying"}'
        values: 2x70
      - series: 'tandem_rows_copied_total{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0+1000x30 30000x39
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCheckpointFrozen", alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLagHigh", alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCopyStalled", alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCopyStalled", alertstate="firing"})
        eval_time: 61m
        exp_samples: [{ labels: '{name="shop", source="east", target="west"}', value: 1 }]

  - name: lag lasts in one direction
    interval: 1m
    input_series:
      - series: 'tandem_lag_seconds{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 1x14 600x15
      - series: 'tandem_lag_seconds{job="tandem", instance="b", name="shop", source="east", target="west"}'
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
      - series: 'tandem_lag_seconds{job="tandem", instance="a", name="shop", source="west", target="east"}'
        values: 1x30
      - series: 'tandem_paused{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x30
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLagHigh", alertstate="firing"})
        eval_time: 24m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLagHigh", alertstate="firing"})
        eval_time: 25m
        exp_samples: [{ labels: '{name="shop", source="east", target="west"}', value: 1 }]
    alert_rule_test:
      - alertname: TandemLagHigh
        eval_time: 25m
        exp_alerts:
          - exp_labels: { job: tandem, name: shop, source: east, target: west, severity: critical }
            exp_annotations:
              summary: In job shop, west is 10m 0s behind east.
              runbook_url: docs/runbook.md#tandemlaghigh

  - name: kept WAL nears its budget
    interval: 1m
    input_series:
      - series: 'tandem_log_kept_bytes{job="tandem", instance="a", name="shop", node="east"}'
        values: 70x9 80x9
      - series: 'tandem_log_kept_budget_bytes{job="tandem", instance="a", name="shop", node="east"}'
        values: 100x19
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLogNearBudget", alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLogNearBudget", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{name="shop", node="east"}', value: 1 }]

  - name: kept WAL grows in a burst, and then for good
    interval: 1m
    input_series:
      - series: 'tandem_log_kept_time_to_full_seconds{job="tandem", instance="a", name="shop", node="east"}'
        values: 600x4 Inf 7200x14 1800x19
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLogFillingFast", alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLogFillingFast", alertstate="firing"})
        eval_time: 36m
        exp_samples: [{ labels: '{name="shop", node="east"}', value: 1 }]

  - name: a job has been down for nearly a day, and its pod is replaced
    interval: 1m
    input_series:
      - series: 'tandem_applied_until_seconds{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: -85800x3 stale
      - series: 'tandem_applied_until_seconds{job="tandem", instance="b", name="shop", source="east", target="west"}'
        values: _x4 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
      - series: 'tandem_paused{job="tandem", instance="b", name="shop", source="east", target="west"}'
        values: 0x16
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLogNearExpiry", alertstate="firing"})
        eval_time: 15m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLogNearExpiry", alertstate="firing"})
        eval_time: 16m
        exp_samples: [{ labels: '{name="shop", source="east", target="west"}', value: 1 }]

  - name: a job that was removed needs no log
    interval: 1m
    input_series:
      - series: 'tandem_applied_until_seconds{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: -85800x3 stale
      - series: 'tandem_paused{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x3 stale
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemLogNearExpiry", alertstate="firing"})
        eval_time: 16m
        exp_samples: []

  - name: one daemon refuses a reload
    interval: 1m
    input_series:
      - series: 'tandem_config_reload_failed{job="tandem", instance="a"}'
        values: 0x19
      - series: 'tandem_config_reload_failed{job="tandem", instance="b"}'
        values: 0x9 1x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemReloadFailed", alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemReloadFailed", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: the backlog nears its budget
    interval: 1m
    input_series:
      - series: 'tandem_scratch_bytes{job="tandem", instance="a", name="shop"}'
        values: 70x9 80x9
      - series: 'tandem_scratch_budget_bytes{job="tandem", instance="a", name="shop"}'
        values: 100x19
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemScratchNearBudget", alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemScratchNearBudget", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{name="shop"}', value: 1 }]

  - name: both daemons meet a few problems, and then one meets many
    interval: 1m
    input_series:
      - series: 'tandem_info_entries_total{job="tandem", instance="a", name="shop", code="103W"}'
        values: 0 4x39 5+1x20
      - series: 'tandem_info_entries_total{job="tandem", instance="b", name="shop", code="103W"}'
        values: 0 4x60
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemRetriesRising", alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemRetriesRising", alertstate="firing"})
        eval_time: 55m
        exp_samples: [{ labels: '{name="shop"}', value: 1 }]

  - name: DDL is decided in time, and then is not
    interval: 1m
    input_series:
      - series: 'tandem_ddl_events{job="tandem", instance="a", name="shop", source="east", target="west", state="held"}'
        values: 1x9 0x19 1x19
      - series: 'tandem_ddl_events{job="tandem", instance="a", name="shop", source="east", target="west", state="failed"}'
        values: 0x29 1x19
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemDdlWaiting", alertstate="firing"})
        eval_time: 29m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemDdlWaiting", alertstate="firing"})
        eval_time: 45m
        exp_samples: [{ labels: '{name="shop", source="east", target="west", state="held"}', value: 1 }, { labels: '{name="shop", source="east", target="west", state="failed"}', value: 1 }]

  - name: a table goes out of sync
    interval: 1m
    input_series:
      - series: 'tandem_tables{job="tandem", instance="a", name="shop", source="east", target="west", state="live"}'
        values: 9x19
      - series: 'tandem_tables{job="tandem", instance="a", name="shop", source="east", target="west", state="out-of-sync"}'
        values: 0x9 1x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemTableOutOfSync", alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemTableOutOfSync", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{name="shop", source="east", target="west"}', value: 1 }]

  - name: a row is parked
    interval: 1m
    input_series:
      - series: 'tandem_rows_parked{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 0x9 1x9
      - series: 'tandem_rows_parked{job="tandem", instance="b", name="shop", source="east", target="west"}'
        values: 0x19
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemRowsParked", alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemRowsParked", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{name="shop", source="east", target="west"}', value: 1 }]

  - name: conflicts are few across a restart, and then many
    interval: 1m
    input_series:
      - series: 'tandem_conflicts_total{job="tandem", instance="a", name="shop", source="east", target="west"}'
        values: 5000+1x9 0+1x19 20+50x19
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemConflictsHigh", alertstate="firing"})
        eval_time: 29m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemConflictsHigh", alertstate="firing"})
        eval_time: 40m
        exp_samples: [{ labels: '{name="shop", source="east", target="west"}', value: 1 }]

  - name: the newest verdict counts, whichever daemon has it
    interval: 1m
    input_series:
      - series: 'tandem_compare_verdict{job="tandem", instance="a", name="audit", verdict="different"}'
        values: 1x19
      - series: 'tandem_compare_ended_seconds{job="tandem", instance="a", name="audit"}'
        values: 1x19
      - series: 'tandem_compare_verdict{job="tandem", instance="b", name="audit", verdict="equal"}'
        values: NaN NaN NaN NaN NaN 1x4 0x9
      - series: 'tandem_compare_verdict{job="tandem", instance="b", name="audit", verdict="inconclusive"}'
        values: NaN NaN NaN NaN NaN 0x4 1x9
      - series: 'tandem_compare_ended_seconds{job="tandem", instance="b", name="audit"}'
        values: NaN NaN NaN NaN NaN 300x4 600x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCompareNotEqual", alertstate="firing"})
        eval_time: 4m
        exp_samples: [{ labels: '{name="audit", verdict="different"}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCompareNotEqual", alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemCompareNotEqual", alertstate="firing"})
        eval_time: 11m
        exp_samples: [{ labels: '{name="audit", verdict="inconclusive"}', value: 1 }]

  - name: a copy fails, and its next run is on another daemon
    interval: 1m
    input_series:
      - series: 'tandem_job_state{job="tandem", instance="a", name="nightly", state="failed"}'
        values: 1x9
      - series: 'tandem_run_started_seconds{job="tandem", instance="a", name="nightly"}'
        values: 1x9
      - series: 'tandem_job_state{job="tandem", instance="b", name="nightly", state="failed"}'
        values: 0x9
      - series: 'tandem_run_started_seconds{job="tandem", instance="b", name="nightly"}'
        values: 0x4 300x4
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemRunFailed", alertstate="firing"})
        eval_time: 4m
        exp_samples: [{ labels: '{name="nightly"}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemJobFailed", alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemRunFailed", alertstate="firing"})
        eval_time: 9m
        exp_samples: []

  - name: a schedule is missed
    interval: 1m
    input_series:
      - series: 'tandem_job_overdue_seconds{job="tandem", instance="a", name="nightly"}'
        values: 0+60x70
      - series: 'tandem_job_overdue_seconds{job="tandem", instance="b", name="nightly"}'
        values: 0x70
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemJobOverdue", alertstate="firing"})
        eval_time: 60m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemJobOverdue", alertstate="firing"})
        eval_time: 66m
        exp_samples: [{ labels: '{name="nightly"}', value: 1 }]

  - name: the first error fires at once, and for an hour
    interval: 1m
    input_series:
      - series: 'tandem_info_last_seconds{job="tandem", instance="a", name="shop", code="131E", level="error"}'
        values: 0x4 290x70
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoError", alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoError", alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{name="shop", code="131E"}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoWarning", alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoError", alertstate="firing"})
        eval_time: 64m
        exp_samples: [{ labels: '{name="shop", code="131E"}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoError", alertstate="firing"})
        eval_time: 65m
        exp_samples: []

  - name: an error comes before the first scrape
    interval: 1m
    input_series:
      - series: 'tandem_info_last_seconds{job="tandem", instance="a", name="shop", code="131E", level="error"}'
        values: _x5 290
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoError", alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{name="shop", code="131E"}', value: 1 }]

  - name: an error outlasts a restart
    interval: 1m
    input_series:
      - series: 'tandem_info_last_seconds{job="tandem", instance="a", name="shop", code="131E", level="error"}'
        values: 0 50 stale _x9 50x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoError", alertstate="firing"})
        eval_time: 10m
        exp_samples: [{ labels: '{name="shop", code="131E"}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoError", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{name="shop", code="131E"}', value: 1 }]

  - name: an error outlasts its pod
    interval: 1m
    input_series:
      - series: 'tandem_info_last_seconds{job="tandem", instance="a", name="shop", code="131E", level="error"}'
        values: 0 50 stale
      - series: 'tandem_info_last_seconds{job="tandem", instance="b", name="shop", code="131E", level="error"}'
        values: 0x40
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoError", alertstate="firing"})
        eval_time: 40m
        exp_samples: [{ labels: '{name="shop", code="131E"}', value: 1 }]

  - name: each warning goes to one alert, and a retry to none
    interval: 1m
    input_series:
      - series: 'tandem_info_last_seconds{job="tandem", instance="a", name="shop", code="103W", level="warning"}'
        values: 0 50x9
      - series: 'tandem_info_last_seconds{job="tandem", instance="a", name="shop", code="112W", level="warning"}'
        values: 0 50x9
      - series: 'tandem_info_last_seconds{job="tandem", instance="a", name="shop", code="121W", level="warning"}'
        values: 0 50x9
    promql_expr_test:
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemSchemaDrift", alertstate="firing"})
        eval_time: 0m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoWarning", alertstate="firing"})
        eval_time: 0m
        exp_samples: []
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemSchemaDrift", alertstate="firing"})
        eval_time: 1m
        exp_samples: [{ labels: '{name="shop", code="112W"}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoWarning", alertstate="firing"})
        eval_time: 1m
        exp_samples: [{ labels: '{name="shop", code="121W"}', value: 1 }]
      - expr: sum without (alertname, alertstate, job, severity) (ALERTS{alertname="TandemInfoError", alertstate="firing"})
        eval_time: 1m
        exp_samples: []

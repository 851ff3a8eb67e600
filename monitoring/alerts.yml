# Made by scripts/alert-rules from helm/tandem/files/alerts.yaml and the chart's values. Edit those.
groups:
  - name: tandem
    rules:
      - alert: TandemMetricsAbsent
        expr: |-
          max by (namespace, job) (up{job=~"tandem.*"}) == 0
          or absent(up{job=~"tandem.*"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No Tandem daemon can be scraped, so no other alert can fire."
          runbook_url: "docs/runbook.md#tandemmetricsabsent"
      - alert: TandemJobFailed
        expr: |-
          max by (namespace, job, name) (tandem_job_state{job=~"tandem.*", state="failed"}) == 1
          and on (namespace, job, name) tandem_paused{job=~"tandem.*"}
          unless on (namespace, job, name) tandem_job_state{job=~"tandem.*", state="running"} == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Job {{ $labels.name }} has failed, and replicates nothing until somebody acts."
          runbook_url: "docs/runbook.md#tandemjobfailed"
      - alert: TandemNoActiveWriter
        expr: |-
          sum by (namespace, job, name) (tandem_job_state{job=~"tandem.*", state="running"}) == 0
          and on (namespace, job, name) tandem_paused{job=~"tandem.*"}
          unless on (namespace, job, name) tandem_job_state{job=~"tandem.*", state="failed"} == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No daemon runs job {{ $labels.name }}."
          runbook_url: "docs/runbook.md#tandemnoactivewriter"
      - alert: TandemSeveralWriters
        expr: |-
          sum by (namespace, job, name) (tandem_job_state{job=~"tandem.*", state="running"}) > 1
          and on (namespace, job, name) tandem_paused{job=~"tandem.*"}
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} daemons say that they run job {{ $labels.name }}."
          runbook_url: "docs/runbook.md#tandemseveralwriters"
      - alert: TandemCheckpointFrozen
        expr: |-
          max by (namespace, job, name, source, target) (changes(tandem_position{job=~"tandem.*"}[3m]) and tandem_position{job=~"tandem.*"} >= 0) == 0
          unless on (namespace, job, name, source, target) tandem_paused{job=~"tandem.*"} == 1
          unless on (namespace, job, name) tandem_tables{job=~"tandem.*", state="copying"} > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Job {{ $labels.name }} applies nothing from {{ $labels.source }} to {{ $labels.target }}, not even heartbeats."
          runbook_url: "docs/runbook.md#tandemcheckpointfrozen"
      - alert: TandemLagHigh
        expr: |-
          max by (namespace, job, name, source, target) (tandem_lag_seconds{job=~"tandem.*"} > 300)
          unless on (namespace, job, name, source, target) tandem_paused{job=~"tandem.*"} == 1
          unless on (namespace, job, name) tandem_tables{job=~"tandem.*", state="copying"} > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "In job {{ $labels.name }}, {{ $labels.target }} is {{ $value | humanizeDuration }} behind {{ $labels.source }}."
          runbook_url: "docs/runbook.md#tandemlaghigh"
      - alert: TandemLogNearBudget
        expr: |-
          max by (namespace, job, name, node) (tandem_log_kept_bytes{job=~"tandem.*"} / tandem_log_kept_budget_bytes{job=~"tandem.*"} > 0.75)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The WAL that {{ $labels.node }} keeps for job {{ $labels.name }} is at {{ $value | humanizePercentage }} of its budget."
          runbook_url: "docs/runbook.md#tandemlognearbudget"
      - alert: TandemLogFillingFast
        expr: |-
          min by (namespace, job, name, node) (tandem_log_kept_time_to_full_seconds{job=~"tandem.*"} < 3600)
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: "The WAL that {{ $labels.node }} keeps for job {{ $labels.name }} reaches its budget in {{ $value | humanizeDuration }}."
          runbook_url: "docs/runbook.md#tandemlogfillingfast"
      - alert: TandemLogNearExpiry
        expr: |-
          time() - max by (namespace, job, name, source, target) (max_over_time(tandem_applied_until_seconds{job=~"tandem.*"}[7d])) > 86400
          and on (namespace, job, name, source, target) tandem_paused{job=~"tandem.*"}
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Job {{ $labels.name }} needs the last {{ $value | humanizeDuration }} of the log of {{ $labels.source }}, which the server may discard."
          runbook_url: "docs/runbook.md#tandemlognearexpiry"
      - alert: TandemDaemonDown
        expr: |-
          up{job=~"tandem.*"} == 0
          and on (namespace, job) up{job=~"tandem.*"} == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The daemon at {{ $labels.instance }} cannot be scraped, and may not be there to take over."
          runbook_url: "docs/runbook.md#tandemdaemondown"
      - alert: TandemReloadFailed
        expr: |-
          max by (namespace, job) (tandem_config_reload_failed{job=~"tandem.*"}) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "A daemon has refused its changed configuration, and runs the one before."
          runbook_url: "docs/runbook.md#tandemreloadfailed"
      - alert: TandemScratchNearBudget
        expr: |-
          max by (namespace, job, name) (tandem_scratch_bytes{job=~"tandem.*"} / tandem_scratch_budget_bytes{job=~"tandem.*"} > 0.75)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The backlog of job {{ $labels.name }} takes {{ $value | humanizePercentage }} of its scratch budget."
          runbook_url: "docs/runbook.md#tandemscratchnearbudget"
      - alert: TandemRetriesRising
        expr: |-
          max by (namespace, job, name) (increase(tandem_info_entries_total{job=~"tandem.*", code="103W"}[30m])) > 5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Job {{ $labels.name }} has met {{ $value | printf \"%.0f\" }} problems in 30 minutes."
          runbook_url: "docs/runbook.md#tandemretriesrising"
      - alert: TandemCopyStalled
        expr: |-
          max by (namespace, job, name, source, target) (tandem_tables{job=~"tandem.*", state="copying"}) > 0
          unless on (namespace, job, name) increase(tandem_rows_copied_total{job=~"tandem.*"}[10m]) > 0
        for: 20m
        labels:
          severity: warning
        annotations:
          summary: "Job {{ $labels.name }} has tables to copy from {{ $labels.source }} to {{ $labels.target }}, and copies no rows."
          runbook_url: "docs/runbook.md#tandemcopystalled"
      - alert: TandemPauseForgotten
        expr: |-
          max by (namespace, job, name, source, target) (tandem_paused{job=~"tandem.*"}) == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Job {{ $labels.name }} is still paused from {{ $labels.source }} to {{ $labels.target }}."
          runbook_url: "docs/runbook.md#tandempauseforgotten"
      - alert: TandemDdlWaiting
        expr: |-
          max by (namespace, job, name, source, target, state) (tandem_ddl_events{job=~"tandem.*"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Job {{ $labels.name }} has {{ $value }} {{ $labels.state }} DDL events from {{ $labels.source }} that need a decision."
          runbook_url: "docs/runbook.md#tandemddlwaiting"
      - alert: TandemTableOutOfSync
        expr: |-
          max by (namespace, job, name, source, target) (tandem_tables{job=~"tandem.*", state="out-of-sync"}) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Job {{ $labels.name }} has {{ $value }} tables out of sync from {{ $labels.source }} to {{ $labels.target }}."
          runbook_url: "docs/runbook.md#tandemtableoutofsync"
      - alert: TandemRowsParked
        expr: |-
          max by (namespace, job, name, source, target) (tandem_rows_parked{job=~"tandem.*"}) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Job {{ $labels.name }} has parked {{ $value }} rows that {{ $labels.target }} cannot take."
          runbook_url: "docs/runbook.md#tandemrowsparked"
      - alert: TandemConflictsHigh
        expr: |-
          sum by (namespace, job, name, source, target) (increase(tandem_conflicts_total{job=~"tandem.*"}[15m])) > 100
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "In job {{ $labels.name }}, {{ $value | printf \"%.0f\" }} writes have lost a conflict in 15 minutes."
          runbook_url: "docs/runbook.md#tandemconflictshigh"
      - alert: TandemCompareNotEqual
        expr: |-
          max by (namespace, job, name, verdict) (
            tandem_compare_verdict{job=~"tandem.*", verdict!="equal"} == 1
            and on (namespace, job, name, instance) topk by (namespace, job, name) (1, tandem_compare_ended_seconds{job=~"tandem.*"} > 0)
          )
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "The verdict of job {{ $labels.name }} is {{ $labels.verdict }}."
          runbook_url: "docs/runbook.md#tandemcomparenotequal"
      - alert: TandemRunFailed
        expr: |-
          max by (namespace, job, name) (
            tandem_job_state{job=~"tandem.*", state="failed"} == 1
            and on (namespace, job, name, instance) topk by (namespace, job, name) (1, tandem_run_started_seconds{job=~"tandem.*"})
          )
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "The last run of job {{ $labels.name }} has failed."
          runbook_url: "docs/runbook.md#tandemrunfailed"
      - alert: TandemJobOverdue
        expr: |-
          max by (namespace, job, name) (tandem_job_overdue_seconds{job=~"tandem.*"} > 3600)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Job {{ $labels.name }} has been due for {{ $value | humanizeDuration }} without a good run."
          runbook_url: "docs/runbook.md#tandemjoboverdue"
      - alert: TandemSchemaDrift
        expr: |-
          time() - max by (namespace, job, name, code) (
            max_over_time(tandem_info_last_seconds{job=~"tandem.*", code=~"111W|112W|116W"}[21600s]) > 0
          ) < 21600
        for: 0m
        labels:
          severity: warning
        annotations:
          summary: "The definitions in job {{ $labels.name }} may differ between its nodes ({{ $labels.code }})."
          runbook_url: "docs/runbook.md#tandemschemadrift"
      - alert: TandemInfoError
        expr: |-
          time() - max by (namespace, job, name, code) (
            max_over_time(tandem_info_last_seconds{job=~"tandem.*", level="error"}[3600s]) > 0
          ) < 3600
        for: 0m
        labels:
          severity: warning
        annotations:
          summary: "Job {{ $labels.name }} has reported error {{ $labels.code }}."
          runbook_url: "docs/runbook.md#tandeminfoerror"
      - alert: TandemInfoWarning
        expr: |-
          time() - max by (namespace, job, name, code) (
            max_over_time(tandem_info_last_seconds{job=~"tandem.*", level="warning", code!~"103W|111W|112W|116W"}[3600s]) > 0
          ) < 3600
        for: 0m
        labels:
          severity: info
        annotations:
          summary: "Job {{ $labels.name }} has reported warning {{ $labels.code }}."
          runbook_url: "docs/runbook.md#tandeminfowarning"

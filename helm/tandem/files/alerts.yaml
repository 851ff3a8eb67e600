# The one source of the alerts. Severities, durations and thresholds are under `alerts` in values.yaml.
# The chart fills in these words, and scripts/alert-rules prints the result for a plain Prometheus:
#
#   RELEASE         the matchers of this release's series
#   THRESHOLD       the alert's own
#   PER_JOB         the labels of a job, whichever daemon has it
#   PER_DIRECTION   the same, and its source and target
#
# Only replicate jobs have tandem_paused, so it also tells them from copy and compare jobs.

- alert: TandemMetricsAbsent
  summary: No Tandem daemon can be scraped, so no other alert can fire.
  expr: |-
    max by (namespace, job) (up{RELEASE}) == 0
    or absent(up{RELEASE})

- alert: TandemJobFailed
  summary: Job {{ $labels.name }} has failed, and replicates nothing until somebody acts.
  expr: |-
    max by (PER_JOB) (tandem_job_state{RELEASE, state="failed"}) == 1
    and on (PER_JOB) tandem_paused{RELEASE}
    unless on (PER_JOB) tandem_job_state{RELEASE, state="running"} == 1

- alert: TandemNoActiveWriter
  summary: No daemon runs job {{ $labels.name }}.
  expr: |-
    sum by (PER_JOB) (tandem_job_state{RELEASE, state="running"}) == 0
    and on (PER_JOB) tandem_paused{RELEASE}
    unless on (PER_JOB) tandem_job_state{RELEASE, state="failed"} == 1

- alert: TandemSeveralWriters
  summary: "{{ $value }} daemons say that they run job {{ $labels.name }}."
  expr: |-
    sum by (PER_JOB) (tandem_job_state{RELEASE, state="running"}) > 1
    and on (PER_JOB) tandem_paused{RELEASE}

# A standby's position is NaN, which never changes either, and is not >= 0.
- alert: TandemCheckpointFrozen
  summary: Job {{ $labels.name }} applies nothing from {{ $labels.source }} to {{ $labels.target }}, not even heartbeats.
  expr: |-
    max by (PER_DIRECTION) (changes(tandem_position{RELEASE}[3m]) and tandem_position{RELEASE} >= 0) == 0
    unless on (PER_DIRECTION) tandem_paused{RELEASE} == 1
    unless on (PER_JOB) tandem_tables{RELEASE, state="copying"} > 0

- alert: TandemLagHigh
  summary: In job {{ $labels.name }}, {{ $labels.target }} is {{ $value | humanizeDuration }} behind {{ $labels.source }}.
  expr: |-
    max by (PER_DIRECTION) (tandem_lag_seconds{RELEASE} > THRESHOLD)
    unless on (PER_DIRECTION) tandem_paused{RELEASE} == 1
    unless on (PER_JOB) tandem_tables{RELEASE, state="copying"} > 0

- alert: TandemLogNearBudget
  summary: The WAL that {{ $labels.node }} keeps for job {{ $labels.name }} is at {{ $value | humanizePercentage }} of its budget.
  expr: |-
    max by (PER_JOB, node) (tandem_log_kept_bytes{RELEASE} / tandem_log_kept_budget_bytes{RELEASE} > THRESHOLD)

- alert: TandemLogFillingFast
  summary: The WAL that {{ $labels.node }} keeps for job {{ $labels.name }} reaches its budget in {{ $value | humanizeDuration }}.
  expr: |-
    min by (PER_JOB, node) (tandem_log_kept_time_to_full_seconds{RELEASE} < THRESHOLD)

# A daemon that starts while the job is down does not know the time, so it is taken from those before it.
- alert: TandemLogNearExpiry
  summary: Job {{ $labels.name }} needs the last {{ $value | humanizeDuration }} of the log of {{ $labels.source }}, which the server may discard.
  expr: |-
    time() - max by (PER_DIRECTION) (max_over_time(tandem_applied_until_seconds{RELEASE}[7d])) > THRESHOLD
    and on (PER_DIRECTION) tandem_paused{RELEASE}

- alert: TandemDaemonDown
  summary: The daemon at {{ $labels.instance }} cannot be scraped, and may not be there to take over.
  expr: |-
    up{RELEASE} == 0
    and on (namespace, job) up{RELEASE} == 1

- alert: TandemReloadFailed
  summary: A daemon has refused its changed configuration, and runs the one before.
  expr: |-
    max by (namespace, job) (tandem_config_reload_failed{RELEASE}) == 1

- alert: TandemScratchNearBudget
  summary: The backlog of job {{ $labels.name }} takes {{ $value | humanizePercentage }} of its scratch budget.
  expr: |-
    max by (PER_JOB) (tandem_scratch_bytes{RELEASE} / tandem_scratch_budget_bytes{RELEASE} > THRESHOLD)

# Every daemon meets the same outage, so their counts are not added up.
- alert: TandemRetriesRising
  summary: Job {{ $labels.name }} has met {{ $value | printf "%.0f" }} problems in 30 minutes.
  expr: |-
    max by (PER_JOB) (increase(tandem_info_entries_total{RELEASE, code="103W"}[30m])) > THRESHOLD

# A copy silences the alerts on lag and position, so it needs one of its own.
- alert: TandemCopyStalled
  summary: Job {{ $labels.name }} has tables to copy from {{ $labels.source }} to {{ $labels.target }}, and copies no rows.
  expr: |-
    max by (PER_DIRECTION) (tandem_tables{RELEASE, state="copying"}) > 0
    unless on (PER_JOB) increase(tandem_rows_copied_total{RELEASE}[10m]) > 0

- alert: TandemPauseForgotten
  summary: Job {{ $labels.name }} is still paused from {{ $labels.source }} to {{ $labels.target }}.
  expr: |-
    max by (PER_DIRECTION) (tandem_paused{RELEASE}) == 1

- alert: TandemDdlWaiting
  summary: Job {{ $labels.name }} has {{ $value }} {{ $labels.state }} DDL events from {{ $labels.source }} that need a decision.
  expr: |-
    max by (PER_DIRECTION, state) (tandem_ddl_events{RELEASE}) > THRESHOLD

- alert: TandemTableOutOfSync
  summary: Job {{ $labels.name }} has {{ $value }} tables out of sync from {{ $labels.source }} to {{ $labels.target }}.
  expr: |-
    max by (PER_DIRECTION) (tandem_tables{RELEASE, state="out-of-sync"}) > THRESHOLD

- alert: TandemRowsParked
  summary: Job {{ $labels.name }} has parked {{ $value }} rows that {{ $labels.target }} cannot take.
  expr: |-
    max by (PER_DIRECTION) (tandem_rows_parked{RELEASE}) > THRESHOLD

- alert: TandemConflictsHigh
  summary: In job {{ $labels.name }}, {{ $value | printf "%.0f" }} writes have lost a conflict in 15 minutes.
  expr: |-
    sum by (PER_DIRECTION) (increase(tandem_conflicts_total{RELEASE}[15m])) > THRESHOLD

# Without a shared repository each daemon shows its own last run. Only the newest of those counts, here and in the next alert.
- alert: TandemCompareNotEqual
  summary: The verdict of job {{ $labels.name }} is {{ $labels.verdict }}.
  expr: |-
    max by (PER_JOB, verdict) (
      tandem_compare_verdict{RELEASE, verdict!="equal"} == 1
      and on (PER_JOB, instance) topk by (PER_JOB) (1, tandem_compare_ended_seconds{RELEASE} > 0)
    )

- alert: TandemRunFailed
  summary: The last run of job {{ $labels.name }} has failed.
  expr: |-
    max by (PER_JOB) (
      tandem_job_state{RELEASE, state="failed"} == 1
      and on (PER_JOB, instance) topk by (PER_JOB) (1, tandem_run_started_seconds{RELEASE})
    )

- alert: TandemJobOverdue
  summary: Job {{ $labels.name }} has been due for {{ $value | humanizeDuration }} without a good run.
  expr: |-
    max by (PER_JOB) (tandem_job_overdue_seconds{RELEASE} > THRESHOLD)

# These three read an entry's time and no counter, so a first entry counts. The range outlasts the pod that wrote it.
- alert: TandemSchemaDrift
  summary: The definitions in job {{ $labels.name }} may differ between its nodes ({{ $labels.code }}).
  expr: |-
    time() - max by (PER_JOB, code) (
      max_over_time(tandem_info_last_seconds{RELEASE, code=~"111W|112W|116W"}[THRESHOLDs]) > 0
    ) < THRESHOLD

- alert: TandemInfoError
  summary: Job {{ $labels.name }} has reported error {{ $labels.code }}.
  expr: |-
    time() - max by (PER_JOB, code) (
      max_over_time(tandem_info_last_seconds{RELEASE, level="error"}[THRESHOLDs]) > 0
    ) < THRESHOLD

- alert: TandemInfoWarning
  summary: Job {{ $labels.name }} has reported warning {{ $labels.code }}.
  expr: |-
    time() - max by (PER_JOB, code) (
      max_over_time(tandem_info_last_seconds{RELEASE, level="warning", code!~"103W|111W|112W|116W"}[THRESHOLDs]) > 0
    ) < THRESHOLD

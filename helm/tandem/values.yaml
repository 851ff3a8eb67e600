## scripts/chart-reference makes README.md from the comments here: one line above each value.

image:
  # Required. Where you have pushed the image; there is no public one.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  # `sha256:…`. Wins over the tag.
  digest: ""
  # Always, IfNotPresent or Never.
  pullPolicy: IfNotPresent
  # Names of Secrets for the registry.
  pullSecrets: []

# Required. The content of tandem.yml, without `data-dir`, `watch-configuration` and the HTTP address, which the chart sets. Passwords and tokens must be `${VARIABLE}`.
config: {}
# `restart` rolls the pods when `config` changes. With `reload` the daemons read it again, and untouched jobs keep running.
onConfigChange: restart
# Names of Secrets whose keys become environment variables, for `${VARIABLE}` in `config`.
existingSecrets: []
# Further variables, in a container's form. Use `valueFrom.secretKeyRef` for a Secret whose keys have other names.
env: []
# Certificates and keys, as `FOLDER: SECRET`. Each Secret appears in `/etc/tandem-tls/FOLDER`.
tlsSecrets: {}

# Daemons. Each job runs on one of them, and the others stand by.
replicas: 2
# Of the API, the probes and the metrics.
port: 8080
# IPv4 or IPv6: that of a pod's first address, at which the other daemons call it.
podIPFamily: IPv4
# The heap follows the memory limit, and leaves room for a verb run with `kubectl exec`.
javaOptions: -XX:MaxRAMPercentage=60 -XX:+ExitOnOutOfMemoryError
# Of a daemon.
resources:
  requests: { cpu: 500m, memory: 1Gi }
  limits: { memory: 1Gi }
# At least 25, since a daemon drains for up to 20 s.
terminationGracePeriodSeconds: 40
# How long a daemon may take to answer its first probe.
startupSeconds: 180

persistence:
  # A volume claim for each daemon's `data-dir`. Without it, `config.repository.url` is required.
  enabled: true
  # Of each claim, or else the limit of the emptyDir. A backlog may take half of it.
  size: 20Gi
  # The cluster's default if empty.
  storageClass: ""

service:
  # ClusterIP, NodePort or LoadBalancer. The API is plain HTTP.
  type: ClusterIP
  # ClientIP or None. Some comparisons can only be followed on the pod that began them.
  sessionAffinity: ClientIP
  # For the Service.
  annotations: {}

ingress:
  # Publishes the API. Needs `host` and `tlsSecret`.
  enabled: false
  # The cluster's default if empty.
  className: ""
  # The name that clients use.
  host: ""
  # The Secret with its certificate.
  tlsSecret: ""
  # For the Ingress, such as your controller's session affinity.
  annotations: {}

podDisruptionBudget:
  # Lets a drain take only one daemon at a time.
  enabled: true

networkPolicy:
  # Admits only the release's own pods, and `from`.
  enabled: false
  # NetworkPolicy peers, such as Prometheus and the ingress controller.
  from: []
  # NetworkPolicy egress rules for the databases and webhooks. With any, all else is closed but DNS and the daemons.
  egress: []

# Comparisons and copies in Indexed Jobs, as `NAME: {action: compare or copy, job, count}`. Optional: `parallelism`, `schedule`, `timeZone`, `retries`, `deadlineSeconds`, `showValues`, `args`, `resources`, `scratchSize`.
shares: {}

# An existing ServiceAccount. Its token is never mounted.
serviceAccountName: ""
# For every pod.
podAnnotations: {}
# For every pod.
podLabels: {}
# For every pod.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
# For every container.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
# For every pod.
nodeSelector: {}
# For every pod.
tolerations: []
# For every pod.
priorityClassName: ""
# For the daemons. If empty, they prefer different machines.
affinity: {}
# For the daemons, whom a constraint without a `labelSelector` counts.
topologySpreadConstraints: []
# For every pod, such as a `plugin-dir` or exit programs.
extraVolumes: []
# Where those are mounted.
extraVolumeMounts: []

serviceMonitor:
  # Needs the Prometheus Operator.
  enabled: false
  # Up to a minute; the alerts need several samples in three.
  interval: 15s
  # Those that your Prometheus selects by.
  labels: {}

dashboard:
  # A ConfigMap for Grafana's sidecar. One release's dashboard shows all releases.
  enabled: false
  # Those that the sidecar selects by.
  labels: { grafana_dashboard: "1" }

prometheusRule:
  # Needs the Prometheus Operator.
  enabled: false
  # Those that your Prometheus selects by.
  labels: {}
  # Added to every alert, for routing.
  alertLabels: {}
  # PromQL matchers for this release's series. If empty, the `namespace` and `job` that the ServiceMonitor gives them.
  selector: ""
  # Where your people can read docs/runbook.md.
  runbookUrl: docs/runbook.md

## Each alert also takes `enabled: false`.
alerts:
  # No daemon can be scraped.
  TandemMetricsAbsent: { severity: critical, for: 5m }
  # A replicate job needs a person.
  TandemJobFailed: { severity: critical, for: 1m }
  # No daemon runs a replicate job.
  TandemNoActiveWriter: { severity: critical, for: 5m }
  # Several daemons say that they run it.
  TandemSeveralWriters: { severity: critical, for: 2m }
  # A direction's position has stood still for three minutes.
  TandemCheckpointFrozen: { severity: critical, for: 5m }
  # Threshold: seconds of lag.
  TandemLagHigh: { severity: critical, for: 10m, threshold: 300 }
  # Threshold: the used part of a node's log budget.
  TandemLogNearBudget: { severity: critical, for: 5m, threshold: 0.75 }
  # Threshold: seconds until that budget is full.
  TandemLogFillingFast: { severity: critical, for: 15m, threshold: 3600 }
  # Threshold: the age in seconds of the oldest change not applied. Keep it well under the binary log's retention.
  TandemLogNearExpiry: { severity: critical, for: 5m, threshold: 86400 }
  # One daemon cannot be scraped.
  TandemDaemonDown: { severity: warning, for: 10m }
  # A daemon has refused its changed configuration.
  TandemReloadFailed: { severity: warning, for: 5m }
  # Threshold: the used part of the scratch budget.
  TandemScratchNearBudget: { severity: warning, for: 5m, threshold: 0.75 }
  # Threshold: new problems in 30 minutes.
  TandemRetriesRising: { severity: warning, for: 5m, threshold: 5 }
  # A table's copy has written no row for ten minutes.
  TandemCopyStalled: { severity: warning, for: 20m }
  # A direction is still paused.
  TandemPauseForgotten: { severity: warning, for: 1h }
  # Threshold: DDL events that are held or have failed.
  TandemDdlWaiting: { severity: warning, for: 15m, threshold: 0 }
  # Threshold: tables.
  TandemTableOutOfSync: { severity: warning, for: 5m, threshold: 0 }
  # Threshold: rows.
  TandemRowsParked: { severity: warning, for: 5m, threshold: 0 }
  # Threshold: writes lost in 15 minutes.
  TandemConflictsHigh: { severity: warning, for: 5m, threshold: 100 }
  # The newest comparison is different or inconclusive.
  TandemCompareNotEqual: { severity: warning, for: 1m }
  # The newest run of a copy or compare job has failed.
  TandemRunFailed: { severity: warning, for: 1m }
  # Threshold: seconds for which a scheduled job has been due.
  TandemJobOverdue: { severity: warning, for: 5m, threshold: 3600 }
  # Threshold: for how many seconds it fires after an entry 111W, 112W or 116W.
  TandemSchemaDrift: { severity: warning, for: 0m, threshold: 21600 }
  # Threshold: the same, after any error entry.
  TandemInfoError: { severity: warning, for: 0m, threshold: 3600 }
  # Threshold: the same, after any other warning entry but 103W.
  TandemInfoWarning: { severity: info, for: 0m, threshold: 3600 }

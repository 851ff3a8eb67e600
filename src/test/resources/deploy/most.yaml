# On top of least.yaml.
image:
  digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
  pullSecrets: [registry]
config:
  log-format: json
  http:
    tokens:
      on-call: { role: operator, token: "${ON_CALL_TOKEN}" }
  jobs:
    audit: { kind: compare, source: east, target: west, tables: [price], schedule: "0 3 1 1 *", compare: { chunk-size: 10 } }
    archive: { kind: copy, source: east, target: west, tables: [old], existing-rows: append }
onConfigChange: reload
env:
  - { name: ON_CALL_TOKEN, valueFrom: { secretKeyRef: { name: api, key: token } } }
tlsSecrets: { east: east-ca }
shares:
  audit: { action: compare, job: audit, count: 3, schedule: "0 4 * * *", timeZone: Europe/Berlin, deadlineSeconds: 1000000 }
  archive: { action: copy, job: archive, count: 8, parallelism: 2, retries: 0, resources: { limits: { memory: 2Gi } } }
persistence: { storageClass: fast }
ingress: { enabled: true, className: internal, host: tandem.example.test, tlsSecret: tandem-tls }
networkPolicy:
  enabled: true
  from:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
  egress:
    - ports: [{ port: 5432 }]
serviceMonitor: { enabled: true, labels: { release: prometheus } }
prometheusRule: { enabled: true, alertLabels: { team: data } }
dashboard: { enabled: true }
podLabels: { team: data }
podAnnotations: { example.test/owner: data }
nodeSelector: { kubernetes.io/os: linux }
tolerations: [{ key: data, operator: Exists }]
priorityClassName: system-cluster-critical
topologySpreadConstraints:
  - { maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway }
extraVolumes: [{ name: plugins, persistentVolumeClaim: { claimName: plugins } }]
extraVolumeMounts: [{ name: plugins, mountPath: /opt/plugins }]

apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "tandem.name" . }}
  labels: {{- include "tandem.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  serviceName: {{ include "tandem.name" . }}-pods
  # Leases on the databases decide who writes, so no daemon has to wait for another.
  podManagementPolicy: Parallel
  # A takeover is over before the next daemon goes.
  minReadySeconds: 15
  selector:
    matchLabels: {{- include "tandem.daemonSelector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tandem.podLabels" (dict "root" . "component" "daemon") | nindent 8 }}
      annotations: {{- merge (dict "checksum/config" (include "tandem.configChecksum" .)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "tandem.pod" (dict "root" . "scratch" (ternary "" .Values.persistence.size .Values.persistence.enabled)) | nindent 6 }}
      terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
      affinity:
        {{- if .Values.affinity }}
        {{- toYaml .Values.affinity | nindent 8 }}
        {{- else }}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "tandem.daemonSelector" . | nindent 20 }}
        {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- $daemons := dict "matchLabels" (include "tandem.daemonSelector" $ | fromYaml) }}
        {{- range . }}
        - {{- set (deepCopy .) "labelSelector" (.labelSelector | default $daemons) | toYaml | nindent 10 }}
        {{- end }}
      {{- end }}
      containers:
        - {{- include "tandem.container" (dict "root" . "resources" .Values.resources) | nindent 10 }}
          args: [run]
          ports:
            - { name: http, containerPort: {{ .Values.port }} }
          # None of these asks a database: a restart would not mend its outage.
          startupProbe:
            httpGet: { path: /actuator/health/liveness, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: {{ div .Values.startupSeconds 2 }}
          readinessProbe:
            httpGet: { path: /actuator/health/readiness, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /actuator/health/liveness, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
  {{- if .Values.persistence.enabled }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.persistence.size }}
  {{- end }}

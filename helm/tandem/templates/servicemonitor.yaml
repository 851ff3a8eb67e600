{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "tandem.name" . }}
  labels: {{- merge (dict) .Values.serviceMonitor.labels (include "tandem.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  # One of the two Services, or each daemon would count twice. Its name becomes the label `job`.
  selector:
    matchLabels:
      {{- include "tandem.releaseSelector" . | nindent 6 }}
      app.kubernetes.io/component: api
  endpoints:
    - port: http
      path: /actuator/prometheus
      interval: {{ .Values.serviceMonitor.interval }}
{{- end }}

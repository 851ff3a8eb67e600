{{- if .Values.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "tandem.name" . }}-dashboard
  labels: {{- merge (dict) .Values.dashboard.labels (include "tandem.labels" . | fromYaml) | toYaml | nindent 4 }}
data:
  tandem.json: | {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}

apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "tandem.name" . }}
  labels: {{- include "tandem.labels" . | nindent 4 }}
data:
  tandem.yml: | {{- include "tandem.config" . | nindent 4 }}

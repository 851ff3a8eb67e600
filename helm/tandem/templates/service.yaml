apiVersion: v1
kind: Service
metadata:
  name: {{ include "tandem.name" . }}
  labels:
    {{- include "tandem.labels" . | nindent 4 }}
    app.kubernetes.io/component: api
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  sessionAffinity: {{ .Values.service.sessionAffinity }}
  selector: {{- include "tandem.daemonSelector" . | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.port }}, targetPort: http }
---
# Gives each daemon a name of its own.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "tandem.name" . }}-pods
  labels: {{- include "tandem.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "tandem.daemonSelector" . | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.port }}, targetPort: http }

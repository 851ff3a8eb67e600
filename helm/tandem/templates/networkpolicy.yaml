{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "tandem.name" $ }}
  labels: {{- include "tandem.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "tandem.releaseSelector" $ | nindent 6 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - ports:
        - port: {{ $.Values.port }}
      from:
        # A standby passes calls on to the daemon that has the job.
        - podSelector:
            matchLabels: {{- include "tandem.releaseSelector" $ | nindent 14 }}
        {{- with .from }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  {{- with .egress }}
  egress:
    - ports:
        - port: {{ $.Values.port }}
      to:
        - podSelector:
            matchLabels: {{- include "tandem.daemonSelector" $ | nindent 14 }}
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}

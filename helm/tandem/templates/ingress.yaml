{{- with .Values.ingress }}
{{- if .enabled }}
{{- $host := required "ingress.host is missing" .host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "tandem.name" $ }}
  labels: {{- include "tandem.labels" $ | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ required "ingress.tlsSecret is missing; without TLS, tokens would travel in the clear" .tlsSecret | quote }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "tandem.name" $ }}
                port: { name: http }
{{- end }}
{{- end }}

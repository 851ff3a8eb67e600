{{- with .Values.prometheusRule }}
{{- if .enabled }}
{{- if not (or .selector $.Values.serviceMonitor.enabled) }}
{{- fail "the alerts would find no series; set serviceMonitor.enabled, or prometheusRule.selector" }}
{{- end }}
{{- $release := .selector | default (printf "namespace=%q, job=%q" $.Release.Namespace (include "tandem.name" $)) }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "tandem.name" $ }}
  labels: {{- merge (dict) .labels (include "tandem.labels" $ | fromYaml) | toYaml | nindent 4 }}
spec:
  groups:
    - name: tandem
      rules:
        {{- range $rule := $.Files.Get "files/alerts.yaml" | fromYamlArray }}
        {{- $settings := get $.Values.alerts $rule.alert | required (printf "alerts.%s is missing; to leave it out, set its enabled to false" $rule.alert) }}
        {{- if dig "enabled" true $settings }}
        - alert: {{ $rule.alert }}
          expr: |-
            {{- $rule.expr
              | replace "PER_DIRECTION" "PER_JOB, source, target"
              | replace "PER_JOB" "namespace, job, name"
              | replace "THRESHOLD" (toJson $settings.threshold)
              | replace "RELEASE" $release
              | nindent 12 }}
          for: {{ $settings.for }}
          labels: {{- merge (dict "severity" $settings.severity) $.Values.prometheusRule.alertLabels | toYaml | nindent 12 }}
          annotations:
            summary: {{ quote $rule.summary }}
            runbook_url: {{ printf "%s#%s" $.Values.prometheusRule.runbookUrl (lower $rule.alert) | quote }}
        {{- end }}
        {{- end }}
{{- end }}
{{- end }}

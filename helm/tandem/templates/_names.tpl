{{/* A StatefulSet adds 11 characters to its name in a label, which may have 63. */}}
{{- define "tandem.name" -}}
{{- $name := ternary .Release.Name (printf "%s-tandem" .Release.Name) (contains "tandem" .Release.Name) -}}
{{- if gt (len $name) 52 -}}
{{- $name = printf "%s-%s" (trunc 43 $name) (sha256sum $name | trunc 8) -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{/* Every pod of the release. */}}
{{- define "tandem.releaseSelector" -}}
app.kubernetes.io/name: tandem
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Not the shares and tests, which serve nothing. */}}
{{- define "tandem.daemonSelector" -}}
{{ include "tandem.releaseSelector" . }}
app.kubernetes.io/component: daemon
{{- end }}

{{- define "tandem.labels" -}}
{{ include "tandem.releaseSelector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "tandem.url" -}}
http://{{ include "tandem.name" . }}.{{ .Release.Namespace }}.svc:{{ .Values.port }}
{{- end }}

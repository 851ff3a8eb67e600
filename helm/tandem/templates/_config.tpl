{{/* tandem.yml. What only a restart can change comes from the pod's variables, so that changing it rolls the pods. */}}
{{- define "tandem.config" -}}
{{- if not .Values.config.nodes -}}
{{- fail "config.nodes is missing; add each database with its url" -}}
{{- end -}}
{{- if not (or .Values.persistence.enabled (dig "repository" "url" "" .Values.config)) -}}
{{- fail "each restart would lose the history; set persistence.enabled, or config.repository.url" -}}
{{- end -}}
{{- $http := dict "address" "${TANDEM_HTTP_ADDRESS}" "port" "${TANDEM_HTTP_PORT}" "advertise" "${TANDEM_HTTP_ADVERTISE}" -}}
{{- $own := dict "data-dir" "${TANDEM_DATA_DIR}" "http" $http "watch-configuration" (eq .Values.onConfigChange "reload") -}}
{{- mergeOverwrite (deepCopy .Values.config) $own | toYaml -}}
{{- end }}

{{/* Of the part that the daemons do not take over by themselves. */}}
{{- define "tandem.configChecksum" -}}
{{- if eq .Values.onConfigChange "reload" -}}
{{- pick .Values.config "repository" "log-format" | toYaml | sha256sum -}}
{{- else -}}
{{- include "tandem.config" . | sha256sum -}}
{{- end -}}
{{- end }}

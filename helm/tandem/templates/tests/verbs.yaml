{{- /* `check` tries the Secrets, the way to the nodes and their grants. `status` tries the Service, and needs a token. */}}
{{- $tests := dict "check" (dict "args" (list "check")) }}
{{- $tokens := dig "http" "tokens" dict .Values.config }}
{{- with keys $tokens | sortAlpha }}
{{- $variable := (get $tokens (first .)).token | trimPrefix "${" | trimSuffix "}" }}
{{- $env := ternary list (list (dict "name" "TANDEM_TOKEN" "value" (printf "$(%s)" $variable))) (eq $variable "TANDEM_TOKEN") }}
{{- $_ := set $tests "status" (dict "args" (list "status" "--server" (include "tandem.url" $)) "env" $env) }}
{{- end }}
{{- range $name, $test := $tests }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "tandem.name" $ }}-{{ $name }}
  labels: {{- include "tandem.podLabels" (dict "root" $ "component" "test") | nindent 4 }}
  annotations: {{- merge (dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation") $.Values.podAnnotations | toYaml | nindent 4 }}
spec:
  {{- include "tandem.pod" (dict "root" $ "scratch" "1Gi") | nindent 2 }}
  restartPolicy: Never
  containers:
    - {{- include "tandem.container" (dict "root" $ "resources" $.Values.resources "env" $test.env) | nindent 6 }}
      args: {{ toJson $test.args }}
{{- end }}

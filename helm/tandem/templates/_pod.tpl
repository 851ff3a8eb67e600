{{/* What daemons, shares and tests have in common. They all read the same tandem.yml, and so need the same variables. */}}

{{/* Takes root and component. */}}
{{- define "tandem.podLabels" -}}
{{- $own := include "tandem.releaseSelector" .root | fromYaml -}}
{{- merge $own (dict "app.kubernetes.io/component" .component) .root.Values.podLabels | toYaml -}}
{{- end }}

{{/* Takes root, and scratch: the size of an emptyDir for data-dir, unless a claim provides that. */}}
{{- define "tandem.pod" -}}
{{- $values := .root.Values -}}
automountServiceAccountToken: false
{{- /* A Service named tandem-server would otherwise set variables that begin as Tandem's own do. */}}
enableServiceLinks: false
{{- range $key := list "serviceAccountName" "priorityClassName" "nodeSelector" "tolerations" }}
{{- with get $values $key }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
{{- with $values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
securityContext: {{- toYaml $values.podSecurityContext | nindent 2 }}
volumes:
  - name: config
    configMap:
      name: {{ include "tandem.name" .root }}
  - name: tmp
    emptyDir: { sizeLimit: 1Gi }
  {{- with .scratch }}
  - name: data
    emptyDir: { sizeLimit: {{ . }} }
  {{- end }}
  {{- range $folder, $secret := $values.tlsSecrets }}
  - name: tls-{{ $folder }}
    secret:
      secretName: {{ quote $secret }}
      defaultMode: 0440
  {{- end }}
  {{- with $values.extraVolumes }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/* Takes root, resources, and perhaps env: variables that may refer to all the others. */}}
{{- define "tandem.container" -}}
{{- $values := .root.Values -}}
{{- $image := $values.image -}}
{{- $repository := required "image.repository is missing; build the image, push it, and name it there" $image.repository -}}
{{- $ipv6 := eq $values.podIPFamily "IPv6" -}}
name: tandem
{{- if $image.digest }}
image: "{{ $repository }}@{{ $image.digest }}"
{{- else }}
image: "{{ $repository }}:{{ $image.tag | default .root.Chart.AppVersion }}"
{{- end }}
imagePullPolicy: {{ $image.pullPolicy }}
securityContext: {{- toYaml $values.securityContext | nindent 2 }}
resources: {{- toYaml .resources | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- with $values.existingSecrets }}
envFrom:
  {{- range . }}
  - secretRef:
      name: {{ quote . }}
  {{- end }}
{{- end }}
env:
  - name: POD_IP
    valueFrom:
      fieldRef: { fieldPath: status.podIP }
  - name: TANDEM_DATA_DIR
    value: /var/lib/tandem
  - name: TANDEM_HTTP_ADDRESS
    value: {{ ternary "::" "0.0.0.0" $ipv6 | quote }}
  - name: TANDEM_HTTP_PORT
    value: {{ quote $values.port }}
  - name: TANDEM_HTTP_ADVERTISE
    value: "http://{{ ternary "[$(POD_IP)]" "$(POD_IP)" $ipv6 }}:{{ $values.port }}"
  - name: JAVA_OPTS
    value: {{ quote $values.javaOptions }}
  {{- with concat $values.env (.env | default list) }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
volumeMounts:
  {{- /* The whole folder, since the kubelet never updates a subPath. */}}
  - { name: config, mountPath: /etc/tandem, readOnly: true }
  - { name: data, mountPath: /var/lib/tandem }
  - { name: tmp, mountPath: /tmp }
  {{- range $folder, $secret := $values.tlsSecrets }}
  - { name: tls-{{ $folder }}, mountPath: /etc/tandem-tls/{{ $folder }}, readOnly: true }
  {{- end }}
  {{- with $values.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

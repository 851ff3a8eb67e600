{{- /* CronJobs, also without a schedule: a plain Job could not be upgraded, or else would copy again at each upgrade. */}}
{{- range $name, $share := .Values.shares }}
{{- $fullName := printf "%s-%s" (include "tandem.name" $) $name }}
{{- if gt (len $fullName) 48 }}
{{- fail (printf "shares.%s: %s has over 48 characters, too many for its pods' host names; shorten it" $name $fullName) }}
{{- end }}
{{- if not (or (hasKey ($.Values.config.jobs | default dict) $share.job) (dig "repository" "url" "" $.Values.config)) }}
{{- fail (printf "shares.%s: config.jobs has no job %s" $name $share.job) }}
{{- end }}
{{- $partition := list $share.job "--partition" (printf "$(SHARE)/%d" (int $share.count)) }}
{{- /* By the Job's UID a copy tells a retry, which resumes, from the next run, which begins anew. */}}
{{- $args := concat (list "job" "move") $partition (list "--run-id" "$(JOB_UID)") }}
{{- if eq $share.action "compare" }}
{{- $args = concat (list "compare" "data") $partition (list "--json") (ternary list (list "--no-values") ($share.showValues | default false)) }}
{{- end }}
{{- $index := dict "fieldRef" (dict "fieldPath" "metadata.annotations['batch.kubernetes.io/job-completion-index']") }}
{{- $uid := dict "fieldRef" (dict "fieldPath" "metadata.labels['batch.kubernetes.io/controller-uid']") }}
{{- $env := list (dict "name" "SHARE" "valueFrom" $index) (dict "name" "JOB_UID" "valueFrom" $uid) }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ $fullName }}
  labels: {{- include "tandem.labels" $ | nindent 4 }}
spec:
  schedule: {{ $share.schedule | default "@yearly" | quote }}
  suspend: {{ not $share.schedule }}
  timeZone: {{ $share.timeZone | default "Etc/UTC" | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata:
      labels: {{- include "tandem.releaseSelector" $ | nindent 8 }}
    spec:
      completionMode: Indexed
      completions: {{ $share.count }}
      parallelism: {{ $share.parallelism | default $share.count }}
      backoffLimitPerIndex: {{ dig "retries" 2 $share }}
      {{- with $share.deadlineSeconds }}
      activeDeadlineSeconds: {{ int . }}
      {{- end }}
      podFailurePolicy:
        rules:
          - action: Ignore
            onPodConditions:
              - { type: DisruptionTarget, status: "True" }
          # Findings are a result: this share is not run again, and the others go on.
          - action: FailIndex
            onExitCodes: { containerName: tandem, operator: In, values: [1] }
      template:
        metadata:
          labels: {{- include "tandem.podLabels" (dict "root" $ "component" "share") | nindent 12 }}
          {{- with $.Values.podAnnotations }}
          annotations: {{- toYaml . | nindent 12 }}
          {{- end }}
        spec:
          {{- include "tandem.pod" (dict "root" $ "scratch" ($share.scratchSize | default "10Gi")) | nindent 10 }}
          restartPolicy: Never
          containers:
            - {{- include "tandem.container" (dict "root" $ "resources" ($share.resources | default $.Values.resources) "env" $env) | nindent 14 }}
              args: {{ concat $args ($share.args | default list) | toJson }}
{{- end }}

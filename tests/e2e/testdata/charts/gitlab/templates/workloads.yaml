{{- define "pod" }}
metadata:
  labels: {{ merge (dict "app" (index . 1)) (index . 0).Values.global.pod.labels | toJson }}
spec:
  restartPolicy: {{ index . 2 }}
  containers: [{name: main, image: stand-in}]
{{- end }}
{{- $toolbox := .Values.gitlab.toolbox }}

{{- range compact (list "toolbox" (ternary "webservice" "" .Values.gitlab.webservice.enabled)) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $.Release.Name }}-{{ . }}}
spec:
  selector: {matchLabels: {app: {{ . }}}}
  template: {{ include "pod" (list $ . "Always") | indent 4 }}
{{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: {{ .Release.Name }}-gitaly}
spec:
  selector: {matchLabels: {app: gitaly}}
  template: {{ include "pod" (list $ "gitaly" "Always") | indent 4 }}
  {{- with .Values.gitlab.gitaly.persistence }}
  volumeClaimTemplates:
    - metadata: {name: repo-data, labels: {{ toJson .labels }}}
      spec: {accessModes: [ReadWriteOnce], storageClassName: {{ .storageClass }}, resources: {requests: {storage: {{ .size }}}}}
  {{- end }}

{{- if .Values.gitlab.migrations.enabled }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: {{ .Release.Name }}-migrations-{{ toJson .Values | sha256sum | trunc 7 }}}
spec:
  template: {{ include "pod" (list $ "migrations" "Never") | indent 4 }}
{{- end }}

{{- if $toolbox.backups.cron.enabled }}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: {{ .Release.Name }}-toolbox-backup}
spec:
  schedule: {{ quote $toolbox.backups.cron.schedule }}
  jobTemplate:
    spec:
      template: {{ include "pod" (list $ "backup" "Never") | indent 8 }}
{{- end }}

{{- if $toolbox.persistence.enabled }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: {{ .Release.Name }}-toolbox-tmp, labels: {{ toJson $toolbox.common.labels }}}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: {{ toJson $toolbox.persistence.storageClass }}
  resources: {requests: {storage: {{ $toolbox.persistence.size }}}}
{{- end }}

{{- /* A test holds an install halfway by leaving this hook unfinished. */}}
{{- if lookup "v1" "ConfigMap" .Release.Namespace "hold" }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: hold, annotations: {helm.sh/hook: post-install}}
spec:
  template: {{ include "pod" (list $ "hold" "Never") | indent 4 }}
{{- end }}

{{- if (.Values.upgradeCheck | default dict).enabled }}
{{- $settings := include "windlass.settings" (list . "worker") | fromJson }}
{{- $secrets := omit (include "windlass.secrets" (list . "worker") | fromJson) "metrics" }}
{{- $flags := list "check" }}
{{- range concat (include "windlass.flags" (list . "worker" "worker" list) | splitList "\n" | compact) $settings.args }}
  {{- if not (regexMatch "^--(metrics|probe)-" .) }}{{ $flags = append $flags . }}{{ end }}
{{- end }}
{{- with .Values.upgradeCheck.failOn }}{{ $flags = append $flags (print "--fail-on=" (join "," .)) }}{{ end }}
# The new image runs as the old worker would, before Helm changes anything. The Job stays, for its log.
apiVersion: batch/v1
kind: Job
metadata:
  name: windlass-upgrade-check
  namespace: {{ .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  backoffLimit: 0
  template:
    metadata:
      labels: {{- include "windlass.selector" "upgrade-check" | nindent 8 }}
      {{- with $settings.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: windlass-worker
      restartPolicy: Never
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
        {{- with $settings.runAsUser }}
        runAsUser: {{ int . }}
        runAsGroup: {{ int . }}
        {{- end }}
      {{- range $key, $value := pick $settings "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: check
          image: {{ $settings.image | default (print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion)) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/usr/local/bin/windlass-worker]
          args: {{- toYaml $flags | nindent 12 }}
          env: {{ toJson $settings.env }}
          resources: {{- toYaml $settings.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            {{- range $folder, $_ := $secrets }}
            - {name: {{ $folder }}, mountPath: /etc/windlass/{{ $folder }}, readOnly: true}
            {{- end }}
            {{- range $settings.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- range $folder, $secret := $secrets }}
        - {name: {{ $folder }}, secret: {secretName: {{ quote $secret }}}}
        {{- end }}
        {{- range $settings.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}

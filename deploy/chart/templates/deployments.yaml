{{- $processes := include "windlass.processes" . | fromJson }}
{{- range $process, $_ := .Values.processes }}
  {{- if not (hasKey $processes $process) }}{{ fail (printf "processes.%s: these values run no such process; they run %s" $process (keys $processes | sortAlpha | join ", ")) }}{{ end }}
{{- end }}

{{- range $process, $domains := $processes }}
{{- $settings := include "windlass.settings" (list $ $process) | fromJson }}
{{- $secrets := include "windlass.secrets" (list $ $process) | fromJson }}
{{- $audit := include "windlass.audit" (list $ $process) | fromJson }}
{{- $program := splitList "-" $process | first | replace "webhook" "operator" }}
{{- $suffix := dig (trimPrefix "worker-" $process) "imageSuffix" "" (include "windlass.domains" $ | fromJson) }}
{{- $holdsEtcd := include "windlass.holdsEtcd" (list $ $process) }}
{{- if and $holdsEtcd (gt (int $settings.replicas) 1) }}{{ fail "processes.apiserver.replicas: more than one needs isolatedStorage.etcd.servers" }}{{ end }}
{{- $probed := ternary "port: api, scheme: HTTPS" "port: probes" (eq $process "apiserver") }}
{{- /* An API server's /healthz fails with its etcd, which a restart would not cure. */}}
{{- $alive := ternary "/livez?exclude=etcd" "/healthz" (eq $process "apiserver") | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: windlass-{{ $process }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
spec:
  replicas: {{ $settings.replicas }}
  {{- if $holdsEtcd }}
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {{- include "windlass.selector" $process | nindent 6 }}
  template:
    metadata:
      labels: {{- include "windlass.selector" $process | nindent 8 }}
      {{- with $settings.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: windlass-{{ $process }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      {{- if $suffix }}
      # This worker runs other programs. The pod's first process reaps what they leave behind.
      shareProcessNamespace: true
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
        {{- with $settings.runAsUser }}
        runAsUser: {{ int . }}
        runAsGroup: {{ int . }}
        {{- if or $holdsEtcd $audit.claim }}
        fsGroup: {{ int . }}
        {{- end }}
        {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "windlass.selector" $process | nindent 14 }}
      {{- range $key, $value := pick $settings "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: {{ $program }}
          image: {{ $settings.image | default (print $.Values.image.repository ":" ($.Values.image.tag | default $.Chart.AppVersion) $suffix) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [/usr/local/bin/windlass-{{ $program }}]
          args: {{- concat (include "windlass.flags" (list $ $process $program $domains) | splitList "\n" | compact) $settings.args | toYaml | nindent 12 }}
          env: {{- prepend (concat ($audit.env | default list) $settings.env | default list) (dict "name" "HOME" "value" "/tmp") | toYaml | nindent 12 }}
          ports:
            {{- if ne $process "apiserver" }}
            - {name: probes, containerPort: 8081}
            - {name: metrics, containerPort: 8443}
            {{- end }}
            {{- if eq $process "apiserver" }}
            - {name: api, containerPort: 9443}
            {{- else if $secrets.webhook }}
            - {name: webhook, containerPort: 9443}
            {{- else if has $process (list "server" "events") }}
            - {name: http, containerPort: 8090}
            {{- end }}
          startupProbe: {httpGet: {path: {{ $alive }}, {{ $probed }}}, periodSeconds: 2, failureThreshold: 60}
          livenessProbe: {httpGet: {path: {{ $alive }}, {{ $probed }}}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, {{ $probed }}}, periodSeconds: 5, timeoutSeconds: 5}
          {{- if or $secrets.webhook (has $process (list "server" "events")) }}
          # Calls keep arriving until every node knows that the pod is going.
          lifecycle: {preStop: {sleep: {seconds: 5}}}
          {{- end }}
          resources: {{- toYaml $settings.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $holdsEtcd }}
            - {name: data, mountPath: /var/lib/windlass}
            {{- end }}
            {{- if $audit.claim }}
            - {name: audit-log, mountPath: {{ $audit.log }}}
            {{- end }}
            {{- range $folder, $_ := $secrets }}
            - {name: {{ $folder }}, mountPath: /etc/windlass/{{ $folder }}, readOnly: true}
            {{- end }}
            {{- range $settings.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- if $holdsEtcd }}
        - {name: data, persistentVolumeClaim: {claimName: windlass-apiserver}}
        {{- end }}
        {{- with $audit.claim }}
        - {name: audit-log, persistentVolumeClaim: {claimName: {{ quote . }}}}
        {{- end }}
        {{- range $folder, $secret := $secrets }}
        - {name: {{ $folder }}, secret: {secretName: {{ quote $secret }}}}
        {{- end }}
        {{- range $settings.volumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: windlass-{{ $process }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  # A worker that cannot reach Temporal must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "windlass.selector" $process | nindent 6 }}
{{- end }}

{{- /* RBAC says which of these accounts may write which record. The policies keep everyone else out, administrators too. */}}
{{- $writers := include "windlass.writers" . | fromJsonArray }}
{{- /* The garbage collector takes its own finalizers off what is being deleted. */}}
{{- $leaving := "oldObject != null && has(oldObject.metadata.deletionTimestamp) && object.spec == oldObject.spec" }}
{{- /* Admission leaves this annotation on a record only in restore mode, or if it is an Approval. */}}
{{- $carried := "oldObject == null && has(object.metadata.annotations) && 'windlass.dev/carried-over' in object.metadata.annotations && authorizer.requestResource.check('restore').allowed()" }}

{{- $policies := dict }}
{{- range $name, $domain := include "windlass.allDomains" . | fromJson }}
  {{- if not $domain.enabled }}
    {{- $_ := set $policies (print $name "-off") (dict "kinds" $domain.kinds "passes" (list $leaving)
      "message" (printf "the domain %s is off in this installation; an administrator can set domains.%s=true in the chart" $name $name)) }}
  {{- else if $domain.records }}
    {{- $_ := set $policies (print $name "-records") (dict "kinds" $domain.records
      "passes" (compact (list (print "request.userInfo.username in " (toJson $writers)) $leaving $carried $domain.recordsExcept))
      "message" ($domain.recordsMessage | default "only Windlass writes this kind")) }}
  {{- end }}
{{- end }}

{{- range $name, $fence := .Files.Get "fences.yaml" | fromYaml }}
  {{- $users := list }}
  {{- range $fence.accounts }}{{ $users = append $users (printf "system:serviceaccount:%s:windlass-%s" $.Release.Namespace .) }}{{ end }}
  {{- $_ := set $policies (print "fence-" $name) (set $fence "users" $users) }}
{{- end }}

{{- range $name, $policy := $policies }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: windlass-{{ $name }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    {{- if $policy.users }}
    resourceRules: {{- toYaml (list $policy.rule) | nindent 6 }}
  matchConditions:
    - name: by-windlass
      expression: {{ print "request.userInfo.username in " (toJson $policy.users) | quote }}
    {{- else }}
    resourceRules: {{- include "windlass.writes" $policy.kinds | nindent 6 }}
    {{- end }}
  validations:
    - expression: {{ printf "(%s)" (join ") || (" $policy.passes) | quote }}
      reason: Forbidden
      message: {{ quote $policy.message }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: windlass-{{ $name }}
  labels: {{- include "windlass.labels" $ | nindent 4 }}
spec:
  policyName: windlass-{{ $name }}
  validationActions: [Deny]
{{- end }}

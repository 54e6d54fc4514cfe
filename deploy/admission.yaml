# Admission fails closed. Only an object that is being deleted, and whose spec stays, passes unseen, so that
# a finalizer can come off while the operator is down.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: windlass
webhooks:
  - name: organization.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /organization/mutate}
    rules:
      - apiGroups: [admin.windlass.dev, organization.windlass.dev]
        resources: [environments, groups, teams]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: &unlessLeaving
      - name: not-merely-leaving
        expression: "oldObject == null || !has(object.metadata.deletionTimestamp) || object.spec != oldObject.spec"
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
  - name: api.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /api/mutate}
    rules:
      - apiGroups: [admin.windlass.dev, rover.windlass.dev]
        resources: [zones, apispecifications, rovers]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: *unlessLeaving
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
  - name: approval.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /approval/mutate}
    rules:
      - apiGroups: [approval.windlass.dev]
        resources: [decisions]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: *unlessLeaving
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
  - name: delivery.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /delivery/mutate}
    rules:
      - apiGroups: [delivery.windlass.dev]
        resources: [components, componentversions, releases, targets, profiles, releasebindings, registrybindings, referencegrants]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: *unlessLeaving
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
  - name: discovery.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /discovery/mutate}
    rules:
      - apiGroups: [delivery.windlass.dev]
        resources: [registries]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: *unlessLeaving
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: windlass
webhooks:
  - name: organization.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /organization/validate}
    rules:
      - apiGroups: [admin.windlass.dev, organization.windlass.dev]
        resources: [environments, groups, teams]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: &unlessLeaving
      - name: not-merely-leaving
        expression: "oldObject == null || !has(object.metadata.deletionTimestamp) || object.spec != oldObject.spec"
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
  - name: api.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /api/validate}
    rules:
      - apiGroups: [admin.windlass.dev, rover.windlass.dev]
        resources: [zones, apispecifications, rovers]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: *unlessLeaving
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
  - name: approval.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /approval/validate}
    rules:
      - apiGroups: [approval.windlass.dev]
        resources: [decisions]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: *unlessLeaving
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
  - name: delivery.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /delivery/validate}
    rules:
      - apiGroups: [delivery.windlass.dev]
        resources: [releases, targets, profiles]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: *unlessLeaving
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
  - name: discovery.windlass.dev
    clientConfig:
      service: {name: windlass-webhook, namespace: windlass-system, path: /discovery/validate}
    rules:
      - apiGroups: [delivery.windlass.dev]
        resources: [registries]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
    matchConditions: *unlessLeaving
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: windlass-records
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [api.windlass.dev, application.windlass.dev, gateway.windlass.dev, identity.windlass.dev]
        resources: ["*"]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
      - apiGroups: [approval.windlass.dev]
        resources: [approvals]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
  validations:
    # The garbage collector takes its own finalizers off what is being deleted.
    - expression: >-
        request.userInfo.username == "system:serviceaccount:windlass-system:windlass-worker" ||
        (oldObject != null && has(oldObject.metadata.deletionTimestamp) && object.spec == oldObject.spec)
      reason: Forbidden
      message: only Windlass writes this kind; edit the Rover, ApiSpecification or Zone behind it, or create a Decision
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: windlass-records
spec:
  policyName: windlass-records
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: windlass-delivery-records
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [delivery.windlass.dev]
        resources: [rendertasks, rollouts, deploymentreports]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
  validations:
    - expression: >-
        request.userInfo.username in ["system:serviceaccount:windlass-system:windlass-worker", "system:serviceaccount:windlass-system:windlass-server"] ||
        (oldObject != null && has(oldObject.metadata.deletionTimestamp) && object.spec == oldObject.spec) ||
        (oldObject != null && request.kind.kind == "Rollout" && object.spec.?progress == oldObject.spec.?progress)
      reason: Forbidden
      message: only Windlass writes this; of a Rollout you may change spec.paused and spec.rejected
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: windlass-delivery-records
spec:
  policyName: windlass-delivery-records
  validationActions: [Deny]

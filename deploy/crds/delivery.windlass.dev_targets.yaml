---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: targets.delivery.windlass.dev
spec:
  group: delivery.windlass.dev
  names:
    categories:
    - windlass
    kind: Target
    listKind: TargetList
    plural: targets
    shortNames:
    - tgt
    singular: target
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.renderRegistryRef.name
      name: Registry
      type: string
    - jsonPath: .status.bootstrapTag
      name: Version
      type: string
    - jsonPath: .status.conditions[?(@.type=="Deployed")].status
      name: Deployed
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Target is a cluster. Windlass publishes one bootstrap chart for
          it, which Flux on the cluster follows.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: TargetSpec says where a cluster's charts go, and how Windlass
              learns what runs there.
            properties:
              feedback:
                description: Feedback says how Windlass learns what runs. Without
                  it the Target is pull-only.
                properties:
                  kubeconfigSecretRef:
                    description: KubeconfigSecretRef is a Secret whose key kubeconfig
                      or value may list Flux's objects on the cluster.
                    properties:
                      name:
                        description: Name of the object.
                        maxLength: 253
                        minLength: 1
                        type: string
                    required:
                    - name
                    type: object
                  notificationSecretRef:
                    description: NotificationSecretRef is a Secret whose key token
                      signs Flux's notifications.
                    properties:
                      name:
                        description: Name of the object.
                        maxLength: 253
                        minLength: 1
                        type: string
                    required:
                    - name
                    type: object
                type: object
                x-kubernetes-validations:
                - message: give exactly one of kubeconfigSecretRef and notificationSecretRef
                  rule: has(self.kubeconfigSecretRef) != has(self.notificationSecretRef)
              frozen:
                description: Frozen stops all publishing for this Target. Rollouts
                  pass it over.
                type: boolean
              pinned:
                description: Pinned lists unique names whose published revision stays.
                  Rollouts of those pass the Target over.
                items:
                  type: string
                maxItems: 100
                type: array
              renderRegistryRef:
                description: RenderRegistryRef is the Registry that receives the charts.
                properties:
                  name:
                    description: Name of the object.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: Namespace of the object. It defaults to the referrer's
                      own.
                    maxLength: 63
                    type: string
                required:
                - name
                type: object
              requireRegistryBindings:
                description: RequireRegistryBindings refuses a chart from a host that
                  no RegistryBinding of this Target covers.
                type: boolean
              userdata:
                description: Userdata is data about this cluster, at most 16 KiB,
                  for a Release's userdataValues.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - renderRegistryRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: TargetStatus says what is published, and what runs. Ready
              means published.
            properties:
              bootstrapTag:
                description: BootstrapTag is the latest version there.
                type: string
              bootstrapURL:
                description: BootstrapURL is the repository that the cluster follows.
                type: string
              bootstrapVersion:
                description: BootstrapVersion is the last number of that version.
                format: int64
                type: integer
              conditions:
                description: Conditions are Ready, Processing and, while the spec
                  is invalid, Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              notes:
                description: Notes say which bindings lost a conflict, wait or are
                  broken, and why.
                items:
                  type: string
                type: array
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the first report.
                format: int64
                type: integer
              outranked:
                description: Outranked lists the bindings, as <namespace>/<name>,
                  that lost a conflict.
                items:
                  type: string
                type: array
              releases:
                description: Releases has one entry for each Release in that version.
                items:
                  description: TargetRelease is one published Release, and what the
                    cluster made of it.
                  properties:
                    health:
                      description: Health is that of this revision. It is absent on
                        a pull-only Target.
                      enum:
                      - Progressing
                      - Healthy
                      - Failed
                      type: string
                    message:
                      description: Message is the cluster's.
                      type: string
                    revision:
                      description: Revision is the published one.
                      type: string
                    uniqueName:
                      description: UniqueName is the slot.
                      type: string
                    version:
                      description: Version is the ComponentVersion's tag.
                      type: string
                  required:
                  - revision
                  - uniqueName
                  - version
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

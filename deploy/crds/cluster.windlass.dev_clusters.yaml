---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusters.cluster.windlass.dev
spec:
  group: cluster.windlass.dev
  names:
    categories:
    - windlass
    kind: Cluster
    listKind: ClusterList
    plural: clusters
    shortNames:
    - wlc
    singular: cluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.step
      name: Step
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
        description: |-
          Cluster is a Kubernetes cluster that Windlass builds from a cluster file. Deleting it destroys the
          machines, once somebody has approved that.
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
            description: ClusterSpec is a cluster file, and what the command line
              would take from the disk.
            properties:
              approval:
                default: Simple
                description: Approval says how many people must agree before machines
                  are destroyed or replaced.
                enum:
                - Auto
                - Simple
                - FourEyes
                type: string
                x-kubernetes-validations:
                - message: somebody must agree; use Simple or FourEyes
                  rule: self != 'Auto'
                - message: FourEyes cannot be taken back
                  rule: oldSelf != 'FourEyes' || self == 'FourEyes'
              config:
                description: Config is the cluster file, at most 128 KiB. Each credential
                  in it is a reference, secret/<name>/<key>.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              keys:
                description: Keys refer to the cluster's keys.
                properties:
                  age:
                    description: Age holds age identities, one a line. The repository's
                      secrets are encrypted to all of them, and Flux gets them all.
                    maxLength: 8192
                    type: string
                  ssh:
                    description: SSH is the private key that reaches the machines,
                      for a provider that has any.
                    maxLength: 8192
                    type: string
                required:
                - age
                type: object
              repositoryCABundle:
                description: RepositoryCABundle holds, as PEM, the authorities of
                  the Git server, if they are not public ones.
                maxLength: 65536
                type: string
              target:
                description: Target makes the deployed cluster a delivery Target of
                  the same name.
                properties:
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are what Profiles select the Target by.
                    maxProperties: 64
                    type: object
                  renderRegistryRef:
                    description: RenderRegistryRef is the Registry that receives the
                      Target's charts.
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
                  userdata:
                    description: Userdata is the Target's.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                required:
                - renderRegistryRef
                type: object
            required:
            - config
            - keys
            type: object
          status:
            default:
              observedGeneration: -1
            description: ClusterStatus shows the progress. Windlass keeps its own
              record elsewhere, and does not read this.
            properties:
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
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the first report.
                format: int64
                type: integer
              step:
                description: Step is the first one that is not done.
                type: string
              steps:
                description: Steps are in the order that they run.
                items:
                  description: StepStatus is how one step stands.
                  properties:
                    message:
                      description: Message says why it failed.
                      type: string
                    name:
                      description: Name of the step.
                      type: string
                    since:
                      description: Since is when the step last started or ended.
                      format: date-time
                      type: string
                    state:
                      description: State of the step.
                      enum:
                      - Pending
                      - Started
                      - Failed
                      - Done
                      - Outdated
                      type: string
                  required:
                  - name
                  - state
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

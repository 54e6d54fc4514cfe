---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: revocations.rover.windlass.dev
spec:
  group: rover.windlass.dev
  names:
    categories:
    - windlass
    kind: Revocation
    listKind: RevocationList
    plural: revocations
    singular: revocation
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.team
      name: Team
      type: string
    - jsonPath: .spec.application
      name: Application
      type: string
    - jsonPath: .spec.by
      name: By
      type: string
    - jsonPath: .spec.lifted.at
      name: Lifted
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .spec.reason
      name: Why
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Revocation blocks an application in every zone, tokens that it already holds included. It lives in the
          environment's namespace, so it outlasts the Rover and its Team. Once lifted it stays as a record.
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
            description: RevocationSpec names the application. The only change that
              it takes is the adding of lifted.
            properties:
              application:
                description: Application is the name of the Rover, which need not
                  exist.
                maxLength: 63
                pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                type: string
              at:
                description: At is when the order was given. Admission sets it.
                format: date-time
                type: string
              by:
                description: By is the authenticated user. Admission sets it.
                maxLength: 512
                type: string
              lifted:
                description: Lifted ends the block. Tokens from before stay void.
                properties:
                  at:
                    description: At is when the order was given. Admission sets it.
                    format: date-time
                    type: string
                  by:
                    description: By is the authenticated user. Admission sets it.
                    maxLength: 512
                    type: string
                  reason:
                    description: Reason says why. Every team of the environment can
                      read it.
                    maxLength: 1024
                    type: string
                type: object
              reason:
                description: Reason says why. Every team of the environment can read
                  it.
                maxLength: 1024
                type: string
              team:
                description: Team is <group>--<team>.
                maxLength: 63
                pattern: ^[a-z0-9]+(-[a-z0-9]+)*--[a-z0-9]+(-[a-z0-9]+)*$
                type: string
            required:
            - application
            - team
            type: object
          status:
            default:
              observedGeneration: -1
            description: RevocationStatus says where the block is confirmed.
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
              zones:
                description: Zones are all those of the environment.
                items:
                  description: ZoneBlock is what one zone's systems have confirmed.
                  properties:
                    gateway:
                      description: Gateway is true once Kong holds no key for the
                        application's tokens.
                      type: boolean
                    identityProvider:
                      description: IdentityProvider is true once Keycloak issues it
                        no token.
                      type: boolean
                    message:
                      description: Message says why one of them is false.
                      type: string
                    name:
                      description: Name is the Zone's.
                      type: string
                  required:
                  - gateway
                  - identityProvider
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: profiles.delivery.windlass.dev
spec:
  group: delivery.windlass.dev
  names:
    categories:
    - windlass
    kind: Profile
    listKind: ProfileList
    plural: profiles
    shortNames:
    - prf
    singular: profile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.releaseRef.name
      name: Release
      type: string
    - jsonPath: .status.matchedTargets
      name: Targets
      type: integer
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
        description: Profile binds a Release to every Target that has certain labels,
          at once or in stages.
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
            description: ProfileSpec says what goes where, and how fast.
            properties:
              maxUnbind:
                default: 10
                description: MaxUnbind is how many Targets may stop matching at once
                  without an Approval.
                format: int32
                minimum: 0
                type: integer
              releaseRef:
                description: ReleaseRef is the Release.
                properties:
                  name:
                    description: Name of the object.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              rollout:
                description: Rollout brings each new revision to the Targets in stages.
                  Without it all change at once.
                properties:
                  stages:
                    description: Stages run in order. A Target is in the first whose
                      selector matches it, or else in the last.
                    items:
                      description: Stage is one step of a rollout.
                      properties:
                        approval:
                          description: Approval, Simple or FourEyes, makes the stage
                            wait for people before it starts.
                          enum:
                          - Auto
                          - Simple
                          - FourEyes
                          type: string
                          x-kubernetes-validations:
                          - message: must be Simple or FourEyes; leave it out for
                              no approval
                            rule: self != 'Auto'
                        maxUnavailable:
                          anyOf:
                          - type: integer
                          - type: string
                          default: 100%
                          description: 'MaxUnavailable is how many of the stage''s
                            Targets change at once: a number or a percentage.'
                          pattern: ^([1-9][0-9]?|100)%$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be at least 1, or a percentage such as 25%
                            rule: type(self) != int || self >= 1
                        name:
                          description: Name of the stage.
                          maxLength: 40
                          pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                          type: string
                        selector:
                          description: Selector picks among the Profile's Targets.
                            Empty picks all that are left.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector
                                requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector
                                      applies to.
                                    type: string
                                  operator:
                                    description: |-
                                      operator represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: |-
                                      values is an array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. This array is replaced during a strategic
                                      merge patch.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: |-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        soak:
                          description: Soak is how long the stage must then stay healthy.
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration such as 10m
                            rule: duration(self) >= duration('0s')
                        timeout:
                          default: 30m
                          description: Timeout is how long each Target has to become
                            healthy.
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration of at least 1s, such as 30m
                            rule: duration(self) >= duration('1s')
                      required:
                      - name
                      type: object
                    maxItems: 20
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  tolerateOffline:
                    description: TolerateOffline is how many Targets may stay silent
                      past their timeout without failing the rollout.
                    format: int32
                    minimum: 0
                    type: integer
                required:
                - stages
                type: object
              targetSelector:
                description: TargetSelector picks Targets in this namespace, and in
                  those that grant it. Empty picks all.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              userdata:
                description: Userdata has no effect. Use a Target's.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - releaseRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: ProfileStatus says how many Targets are bound.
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
              matchedTargets:
                description: MatchedTargets is how many Targets the selector picks.
                format: int32
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the first report.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: apispecifications.rover.windlass.dev
spec:
  group: rover.windlass.dev
  names:
    categories:
    - windlass
    kind: ApiSpecification
    listKind: ApiSpecificationList
    plural: apispecifications
    shortNames:
    - apispec
    - apispecs
    singular: apispecification
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.basePath
      name: Base Path
      type: string
    - jsonPath: .status.version
      name: Version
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
          ApiSpecification registers an API from its OpenAPI document, and claims its base path for the team.
          A Rover of the same team can then expose it.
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
            description: ApiSpecificationSpec holds an API's description.
            properties:
              basepath:
                description: BasePath, if given, must equal the document's.
                type: string
              category:
                description: Category, if given, replaces the document's info.x-api-category.
                maxLength: 63
                type: string
              hash:
                description: Hash is not supported and is refused.
                type: string
              lint:
                description: Lint is not supported and is refused.
                x-kubernetes-preserve-unknown-fields: true
              scopes:
                description: Scopes, if given, replace the scopes of the document's
                  client-credentials flows.
                items:
                  type: string
                type: array
              specification:
                description: |-
                  Specification is the OpenAPI 3 or Swagger 2 document, as YAML or JSON text of at most 1 MiB.
                  The base path comes from its first server URL and must end in /v<major version>.
                type: string
              version:
                description: Version, if given, must equal the document's info.version.
                type: string
              xvendor:
                description: XVendor marks a third party's API, as info.x-vendor does.
                type: boolean
            required:
            - specification
            type: object
          status:
            default:
              observedGeneration: -1
            description: ApiSpecificationStatus says whether the base path is the
              team's.
            properties:
              basePath:
                description: BasePath is the path read from the document.
                type: string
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
              version:
                description: Version is the version read from the document.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: registries.delivery.windlass.dev
spec:
  group: delivery.windlass.dev
  names:
    categories:
    - windlass
    kind: Registry
    listKind: RegistryList
    plural: registries
    shortNames:
    - reg
    singular: registry
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.hostname
      name: Hostname
      type: string
    - jsonPath: .spec.plainHTTP
      name: Plain HTTP
      type: boolean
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
          Registry is a place that charts are pushed to, pulled from or discovered in.
          It cannot go while a Target or a RegistryBinding uses it.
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
            description: RegistrySpec says how to reach a registry.
            properties:
              caBundle:
                description: CABundle holds, as PEM, the authorities to trust instead
                  of the system's.
                maxLength: 65536
                type: string
              discovery:
                description: Discovery says what a scan looks for.
                properties:
                  exclude:
                    description: Exclude drops packages whose name matches one of
                      these patterns.
                    items:
                      maxLength: 255
                      type: string
                    maxItems: 100
                    type: array
                  include:
                    description: |-
                      Include keeps only packages whose name matches one of these patterns, in which * stands for any text.
                      The name is an OCM component's name, an OCI chart's repository, or else the chart's name.
                    items:
                      maxLength: 255
                      type: string
                    maxItems: 100
                    type: array
                  path:
                    description: Path is the folder of a Helm repository's index.yaml,
                      or bucket[/folder] in S3.
                    maxLength: 512
                    type: string
                  region:
                    description: Region is the bucket's region, us-east-1 by default.
                    pattern: ^[A-Za-z0-9-]{1,64}$
                    type: string
                  repositories:
                    description: Repositories replaces the registry's catalog call.
                    items:
                      maxLength: 255
                      type: string
                    maxItems: 1000
                    type: array
                  source:
                    description: Source is OCI, the default, for OCM packages and
                      Helm charts; HelmRepository for an index.yaml; or S3 for a bucket
                      of charts.
                    enum:
                    - OCI
                    - HelmRepository
                    - S3
                    type: string
                  versions:
                    description: Versions keeps only versions in a SemVer range, such
                      as ">=1.2 <2".
                    maxLength: 255
                    type: string
                type: object
              flavor:
                description: Flavor is the form of the webhook's requests.
                enum:
                - zot
                - distribution
                - generic
                type: string
              hostname:
                description: Hostname is host[:port].
                maxLength: 260
                type: string
                x-kubernetes-validations:
                - message: must be host[:port], without a scheme or path
                  rule: self.matches('^([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?|[[][0-9A-Fa-f:]+[]])(:[0-9]{1,5})?$')
              keepRevisions:
                default: 5
                description: KeepRevisions is how many of each Target's bootstrap
                  charts stay, with the release charts they name.
                format: int32
                maximum: 20
                minimum: 2
                type: integer
              maxConcurrency:
                default: 8
                description: MaxConcurrency is how many requests each worker sends
                  at once.
                format: int32
                maximum: 64
                minimum: 1
                type: integer
              plainHTTP:
                description: PlainHTTP turns TLS off.
                type: boolean
              requireBinding:
                description: RequireBinding lets only a Target that has a RegistryBinding
                  to this Registry publish here.
                type: boolean
              scanInterval:
                description: ScanInterval turns discovery on, and says how often it
                  runs.
                type: string
                x-kubernetes-validations:
                - message: must be a duration of at least 1s, such as 5m
                  rule: duration(self) >= duration('1s')
              solarSecretRef:
                description: |-
                  SolarSecretRef is the Secret with Windlass's own credentials: the keys username and password, or
                  .dockerconfigjson. Without it, Windlass is anonymous.
                properties:
                  name:
                    description: Name of the object.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              targetPullSecretName:
                description: TargetPullSecretName names the Secret, on each cluster,
                  with which Flux pulls from here.
                maxLength: 253
                type: string
              webhookPath:
                description: WebhookPath turns the registry's webhook on, at /webhook/<namespace>/<webhookPath>
                  of the server.
                maxLength: 128
                pattern: ^[A-Za-z0-9_-]+(/[A-Za-z0-9_-]+)*$
                type: string
              webhookSecretRef:
                description: WebhookSecretRef is the Secret whose key token the webhook's
                  requests must present.
                properties:
                  name:
                    description: Name of the object.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
            required:
            - hostname
            type: object
          status:
            default:
              observedGeneration: -1
            description: RegistryStatus says what the last scan found.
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
              problems:
                description: Problems are the first 50 packages that could not be
                  read.
                items:
                  description: ScanProblem says why a package was left out.
                  properties:
                    location:
                      description: Location is a repository, a chart in a Helm repository,
                        or a key in a bucket.
                      type: string
                    message:
                      description: Message names the cause.
                      type: string
                    version:
                      description: Version is empty if the whole location is concerned.
                      type: string
                  required:
                  - location
                  - message
                  type: object
                type: array
              versions:
                description: Versions is how many ComponentVersions come from here.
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

---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: rendertasks.delivery.windlass.dev
spec:
  group: delivery.windlass.dev
  names:
    categories:
    - windlass
    kind: RenderTask
    listKind: RenderTaskList
    plural: rendertasks
    shortNames:
    - rt
    singular: rendertask
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
      type: string
    - jsonPath: .spec.repository
      name: Repository
      type: string
    - jsonPath: .spec.tag
      name: Tag
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          RenderTask records a chart that Windlass has pushed: a release chart, which Targets share, or the
          bootstrap chart of one Target. Only Windlass writes it.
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
            description: RenderTaskSpec says what was pushed, and where.
            properties:
              content:
                description: Content is a digest of all that a bootstrap chart is
                  made of.
                type: string
              copy:
                description: Copy is <repository>:<tag> of the application's chart,
                  if that was copied here for a release chart.
                type: string
              earlier:
                description: Earlier lists the bootstrap charts before this one that
                  are still in the registry, oldest first.
                items:
                  description: EarlierBootstrap is a bootstrap chart that has been
                    superseded.
                  properties:
                    releaseTags:
                      description: ReleaseTags are those of the release charts that
                        it names.
                      items:
                        type: string
                      type: array
                    tag:
                      description: Tag of the chart.
                      type: string
                  required:
                  - tag
                  type: object
                type: array
              hostname:
                description: Hostname was that Registry's at the time.
                type: string
              pushing:
                description: Pushing is the next bootstrap chart, which the registry
                  may or may not have.
                properties:
                  content:
                    description: Content is a digest of all that it is made of.
                    type: string
                  hostname:
                    description: Hostname is where it goes.
                    type: string
                  releases:
                    description: Releases are those in it.
                    items:
                      description: PublishedRelease is one Release in a bootstrap
                        chart.
                      properties:
                        binding:
                          description: Binding is the ReleaseBinding, as <namespace>/<name>.
                          type: string
                        overrides:
                          description: Overrides are the values taken from the Target's
                            userdata, as JSON.
                          type: string
                        repository:
                          description: Repository of the release chart, below the
                            host.
                          type: string
                        revision:
                          description: Revision is the Revision's id.
                          type: string
                        tag:
                          description: Tag of the release chart.
                          type: string
                        uniqueName:
                          description: UniqueName is the slot.
                          type: string
                        version:
                          description: Version is the ComponentVersion's tag.
                          type: string
                      required:
                      - binding
                      - repository
                      - revision
                      - tag
                      - uniqueName
                      - version
                      type: object
                    type: array
                  tag:
                    description: Tag of the chart.
                    type: string
                required:
                - content
                - hostname
                - tag
                type: object
              registry:
                description: Registry received the chart.
                properties:
                  name:
                    description: Name of the object.
                    type: string
                  namespace:
                    description: Namespace of the object.
                    type: string
                required:
                - name
                - namespace
                type: object
              releases:
                description: Releases are those in a bootstrap chart.
                items:
                  description: PublishedRelease is one Release in a bootstrap chart.
                  properties:
                    binding:
                      description: Binding is the ReleaseBinding, as <namespace>/<name>.
                      type: string
                    overrides:
                      description: Overrides are the values taken from the Target's
                        userdata, as JSON.
                      type: string
                    repository:
                      description: Repository of the release chart, below the host.
                      type: string
                    revision:
                      description: Revision is the Revision's id.
                      type: string
                    tag:
                      description: Tag of the release chart.
                      type: string
                    uniqueName:
                      description: UniqueName is the slot.
                      type: string
                    version:
                      description: Version is the ComponentVersion's tag.
                      type: string
                  required:
                  - binding
                  - repository
                  - revision
                  - tag
                  - uniqueName
                  - version
                  type: object
                type: array
              repository:
                description: Repository is the path below the host.
                type: string
              retiring:
                description: Retiring marks a release chart that no kept bootstrap
                  chart names, or that is still being pushed. The next sweep deletes
                  it.
                type: boolean
              tag:
                description: Tag is the chart's version. It is empty while a Target's
                  first chart is being pushed.
                type: string
              type:
                description: Type is release or bootstrap.
                enum:
                - release
                - bootstrap
                type: string
              uncollected:
                description: Uncollected says why old charts could not be deleted.
                type: string
            required:
            - hostname
            - registry
            - repository
            - tag
            - type
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

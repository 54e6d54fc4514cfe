---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: rollouts.delivery.windlass.dev
spec:
  group: delivery.windlass.dev
  names:
    categories:
    - windlass
    kind: Rollout
    listKind: RolloutList
    plural: rollouts
    singular: rollout
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.progress.phase
      name: Phase
      type: string
    - jsonPath: .spec.progress.stage
      name: Stage
      type: string
    - jsonPath: .spec.progress.candidate
      name: Candidate
      type: string
    - jsonPath: .spec.progress.message
      name: Message
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Rollout holds which revision each of a Profile's Targets is to run. It has the Profile's name.
          People may write spec.paused and spec.rejected; only Windlass writes spec.progress.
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
            description: RolloutSpec holds all of a Rollout's state, so that a backup
              without statuses loses none.
            properties:
              paused:
                description: Paused keeps further Targets from getting the candidate.
                  A failure still rolls back.
                type: boolean
              progress:
                description: Progress is Windlass's.
                properties:
                  assigned:
                    description: Assigned lists the Targets that are to run another
                      revision than the stable one.
                    items:
                      description: Assignment gives one Target a revision.
                      properties:
                        arrived:
                          description: Arrived is true once the Target has been healthy
                            on it.
                          type: boolean
                        at:
                          description: At is when the Target got it.
                          format: date-time
                          type: string
                        revision:
                          description: Revision is the Revision's id.
                          type: string
                        target:
                          description: Target is <namespace>/<name>.
                          type: string
                      required:
                      - at
                      - revision
                      - target
                      type: object
                    type: array
                  attempt:
                    description: Attempt counts the rollouts that have begun, so that
                      an Approval holds for one only.
                    format: int64
                    type: integer
                  candidate:
                    description: Candidate is the id of the revision that is being
                      rolled out.
                    type: string
                  message:
                    description: Message says what is awaited, or what went wrong.
                    type: string
                  passed:
                    description: Passed names the stages that the candidate has passed.
                    items:
                      type: string
                    type: array
                  phase:
                    description: Phase is where the Rollout stands.
                    enum:
                    - Blocked
                    - AwaitingApproval
                    - Progressing
                    - Soaking
                    - Paused
                    - Complete
                    - RolledBack
                    type: string
                  revisions:
                    description: Revisions are the latest ones, oldest first. The
                      last that is complete and not rejected is the stable one.
                    items:
                      description: RolloutRevision is a Revision and what became of
                        it.
                      properties:
                        chart:
                          description: Chart is the version's entrypoint.
                          properties:
                            archive:
                              description: |-
                                Archive says where a chart is that clusters cannot pull as an OCI artifact.
                                Windlass copies it into each render registry.
                              properties:
                                blobs:
                                  description: Blobs are the digests of the pieces,
                                    in order.
                                  items:
                                    maxLength: 135
                                    type: string
                                  maxItems: 64
                                  type: array
                                digest:
                                  description: Digest is sha256:<hex> of the chart's
                                    .tgz file.
                                  pattern: ^sha256:[0-9a-f]{64}$
                                  type: string
                                packed:
                                  description: Packed means that the pieces make an
                                    OCM artifact set, which has the chart inside.
                                  type: boolean
                                registryRef:
                                  description: RegistryRef is the Registry, in the
                                    ComponentVersion's namespace, whose credentials
                                    fetch it.
                                  properties:
                                    name:
                                      description: Name of the object.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                  required:
                                  - name
                                  type: object
                                repository:
                                  description: Repository is a path below the Registry's
                                    host.
                                  maxLength: 512
                                  type: string
                                url:
                                  description: URL is where to download it. Credentials
                                    are sent only to the Registry's own host.
                                  maxLength: 2048
                                  type: string
                              required:
                              - digest
                              - registryRef
                              type: object
                              x-kubernetes-validations:
                              - message: must have either a url, or a repository and
                                  blobs
                                rule: 'has(self.url) ? !has(self.repository) && !has(self.blobs)
                                  : has(self.repository) && has(self.blobs)'
                            helm:
                              description: Helm describes a chart.
                              properties:
                                appVersion:
                                  description: AppVersion is the version of what the
                                    chart installs.
                                  type: string
                                description:
                                  description: Description of the chart.
                                  type: string
                                name:
                                  description: Name of the chart.
                                  type: string
                                valuesTemplate:
                                  description: ValuesTemplate is YAML that lies between
                                    the chart's defaults and a Release's values.
                                  maxLength: 65536
                                  type: string
                                version:
                                  description: Version of the chart.
                                  type: string
                              required:
                              - name
                              - version
                              type: object
                            insecure:
                              description: Insecure means plain HTTP.
                              type: boolean
                            repository:
                              description: Repository is host[:port]/path in an OCI
                                registry. It is empty for a chart that has an archive.
                              maxLength: 512
                              type: string
                            tag:
                              description: Tag is a tag, or @sha256:<hex>.
                              maxLength: 200
                              type: string
                          type: object
                        complete:
                          description: Complete is true once it has passed every stage.
                          type: boolean
                        component:
                          description: Component is the name of that version's Component.
                          type: string
                        componentVersion:
                          description: ComponentVersion is what it installs.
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
                        id:
                          description: ID is a digest of the other fields.
                          type: string
                        release:
                          description: Release is where the revision comes from.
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
                        startedAt:
                          description: StartedAt is when its rollout last began.
                          format: date-time
                          type: string
                        targetNamespace:
                          description: TargetNamespace is the Release's.
                          type: string
                        uniqueName:
                          description: UniqueName is the slot on a Target.
                          type: string
                        userdataValues:
                          description: UserdataValues are the Release's.
                          items:
                            description: UserdataValue copies one part of a Target's
                              userdata into a chart's values.
                            properties:
                              from:
                                description: From is a dotted path in the userdata,
                                  such as region.
                                maxLength: 256
                                pattern: ^[^.]+(\.[^.]+)*$
                                type: string
                              optional:
                                description: Optional lets a Target lack the path.
                                type: boolean
                              to:
                                description: To is a dotted path in the values, such
                                  as global.region.
                                maxLength: 256
                                pattern: ^[^.]+(\.[^.]+)*$
                                type: string
                            required:
                            - from
                            - to
                            type: object
                          type: array
                        values:
                          description: Values are the Release's, as JSON.
                          type: string
                        version:
                          description: Version is that version's tag.
                          type: string
                      required:
                      - chart
                      - component
                      - componentVersion
                      - id
                      - release
                      - startedAt
                      - uniqueName
                      - version
                      type: object
                    type: array
                  soakingSince:
                    description: SoakingSince is when that stage became healthy.
                    format: date-time
                    type: string
                  stage:
                    description: Stage is the one that it is in.
                    type: string
                type: object
              rejected:
                description: |-
                  Rejected lists revisions that no Target is to run. Adding the candidate aborts, adding the stable
                  revision goes back to the one before, and removing an entry tries that revision again.
                items:
                  description: Rejection takes a revision off every Target.
                  properties:
                    reason:
                      description: Reason says why.
                      maxLength: 1024
                      type: string
                    revision:
                      description: Revision is the Revision's id.
                      maxLength: 64
                      type: string
                  required:
                  - revision
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - revision
                x-kubernetes-list-type: map
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

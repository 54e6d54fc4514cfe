---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: teams.organization.windlass.dev
spec:
  group: organization.windlass.dev
  names:
    categories:
    - windlass
    kind: Team
    listKind: TeamList
    plural: teams
    singular: team
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.namespace
      name: Team Namespace
      type: string
    - jsonPath: .spec.email
      name: Email
      priority: 1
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
          Team is a set of people with a namespace of their own, <environment>--<group>--<team>.
          Its name is <group>--<team>. Deleting it deletes that namespace and everything in it.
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
            description: TeamSpec says who belongs to a team.
            properties:
              approvers:
                description: |-
                  Approvers, if given, are the only ones who may decide on the team's Approvals.
                  Otherwise everyone in the team may.
                properties:
                  members:
                    description: Members are approvers named one by one. They need
                      not belong to the team.
                    items:
                      description: Member is a person.
                      properties:
                        email:
                          description: Email is the person's address and, by default,
                            their Kubernetes user name.
                          maxLength: 254
                          type: string
                        name:
                          description: Name of the person.
                          maxLength: 100
                          minLength: 1
                          type: string
                        userName:
                          description: UserName is the person's Kubernetes user name,
                            if that is not their address.
                          maxLength: 254
                          type: string
                      required:
                      - email
                      - name
                      type: object
                    maxItems: 50
                    type: array
                  oidcGroups:
                    description: OIDCGroups are groups as the Kubernetes API server
                      names them, with any prefix it adds.
                    items:
                      minLength: 1
                      type: string
                    maxItems: 20
                    type: array
                  serviceAccounts:
                    description: ServiceAccounts are for pipelines and GitOps controllers.
                    items:
                      description: ServiceAccount names a Kubernetes service account.
                      properties:
                        name:
                          description: Name of the service account.
                          type: string
                        namespace:
                          description: Namespace of the service account. It defaults
                            to the team's.
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 20
                    type: array
                type: object
              category:
                default: Customer
                description: Category says whether the team builds products or runs
                  infrastructure.
                enum:
                - Customer
                - Infrastructure
                type: string
              description:
                description: Description says what the team does.
                maxLength: 256
                type: string
              displayName:
                description: DisplayName is the name shown to people.
                maxLength: 100
                type: string
              email:
                description: Email reaches the whole team.
                maxLength: 64
                type: string
              group:
                description: Group that the team belongs to.
                pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                type: string
              members:
                description: Members may write Rovers, ApiSpecifications and Secrets
                  in the team's namespace.
                items:
                  description: Member is a person.
                  properties:
                    email:
                      description: Email is the person's address and, by default,
                        their Kubernetes user name.
                      maxLength: 254
                      type: string
                    name:
                      description: Name of the person.
                      maxLength: 100
                      minLength: 1
                      type: string
                    userName:
                      description: UserName is the person's Kubernetes user name,
                        if that is not their address.
                      maxLength: 254
                      type: string
                  required:
                  - email
                  - name
                  type: object
                maxItems: 50
                minItems: 1
                type: array
              name:
                description: Name of the team within its group.
                pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                type: string
              oidcGroups:
                description: OIDCGroups are groups as the Kubernetes API server names
                  them, with any prefix it adds.
                items:
                  minLength: 1
                  type: string
                maxItems: 20
                type: array
              secret:
                description: |-
                  Secret is the secret in the team's token, as secret/<name>/<key>. Without it one is generated.
                  The word rotate replaces the secret with a generated one, once.
                maxLength: 8192
                type: string
              serviceAccounts:
                description: ServiceAccounts are for pipelines and GitOps controllers.
                items:
                  description: ServiceAccount names a Kubernetes service account.
                  properties:
                    name:
                      description: Name of the service account.
                      type: string
                    namespace:
                      description: Namespace of the service account. It defaults to
                        the team's.
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 20
                type: array
              teamToken:
                description: 'TeamToken is refused: Windlass writes the token, into
                  the Secret team-token in the team''s namespace.'
                maxLength: 8192
                type: string
              tokenRevision:
                description: TokenRevision replaces the team's token once each time
                  it rises. The old token stops at once.
                format: int64
                minimum: 0
                type: integer
            required:
            - email
            - group
            - members
            - name
            type: object
          status:
            default:
              observedGeneration: -1
            description: TeamStatus says whether a team can start work, and where.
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
              membersDigest:
                description: MembersDigest identifies the members that the team was
                  last told of.
                type: string
              namespace:
                description: Namespace is where the team applies its Rovers.
                type: string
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

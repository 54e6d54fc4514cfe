---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: approvals.approval.windlass.dev
spec:
  group: approval.windlass.dev
  names:
    categories:
    - windlass
    kind: Approval
    listKind: ApprovalList
    plural: approvals
    singular: approval
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.state
      name: State
      type: string
    - jsonPath: .spec.requested.state
      name: Request
      type: string
    - jsonPath: .spec.requester.teamName
      name: Requester
      type: string
    - jsonPath: .spec.requester.application
      name: Application
      type: string
    - jsonPath: .spec.requested.terms.resource
      name: Resource
      type: string
    - jsonPath: .spec.strategy
      name: Strategy
      type: string
    - jsonPath: .spec.requested.revision
      name: Revision
      priority: 1
      type: integer
    - jsonPath: .spec.requested.terms.scopes
      name: Scopes
      priority: 1
      type: string
    - jsonPath: .spec.expiresAt
      name: Expires
      priority: 1
      type: string
    - jsonPath: .spec.withdrawn
      name: Withdrawn
      priority: 1
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Approval is a request and, once allowed, the standing grant. It lives in the decider's namespace and
          outlives what it is about. Only Windlass writes it: create a Decision to move it.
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
            description: ApprovalSpec holds all of an Approval's state, so that a
              backup without statuses loses none.
            properties:
              action:
                description: Action is what the requester wants to do, such as subscribe.
                type: string
              announced:
                description: Announced is what the parties were last told.
                properties:
                  decisions:
                    description: Decisions counts the accepted Decisions.
                    type: integer
                  remindedAt:
                    description: RemindedAt is the time up to which no reminder of
                      the expiry is due any more.
                    format: date-time
                    type: string
                  requestState:
                    description: RequestState is the state of the request.
                    enum:
                    - Pending
                    - Semigranted
                    - Granted
                    - Rejected
                    - Suspended
                    - Expired
                    type: string
                  revision:
                    description: Revision of the request.
                    format: int64
                    type: integer
                  state:
                    description: State of the Approval.
                    enum:
                    - Pending
                    - Semigranted
                    - Granted
                    - Rejected
                    - Suspended
                    - Expired
                    type: string
                type: object
              answerBy:
                description: AnswerBy is when the waiting request is rejected for
                  lack of an answer.
                format: date-time
                type: string
              decider:
                description: Decider is who decides.
                properties:
                  application:
                    description: Application is the name of the party's Rover.
                    type: string
                  teamEmail:
                    description: TeamEmail reaches the team.
                    type: string
                  teamName:
                    description: TeamName is <group>--<team>.
                    type: string
                required:
                - teamName
                type: object
              decisions:
                description: Decisions lists the accepted Decisions in the order that
                  they took effect.
                items:
                  description: AcceptedDecision is a Decision that took effect.
                  properties:
                    action:
                      description: Action that was taken.
                      enum:
                      - Allow
                      - Deny
                      - Suspend
                      - Resume
                      type: string
                    at:
                      description: At is when the Decision was made.
                      format: date-time
                      type: string
                    by:
                      description: By is who decided.
                      type: string
                    name:
                      description: Name of the Decision.
                      type: string
                    resultingState:
                      description: ResultingState is the Approval's state afterwards.
                      enum:
                      - Pending
                      - Semigranted
                      - Granted
                      - Rejected
                      - Suspended
                      - Expired
                      type: string
                    revision:
                      description: Revision of the terms at the time.
                      format: int64
                      type: integer
                    unverified:
                      description: Unverified is true if nobody authenticated that
                        name.
                      type: boolean
                  required:
                  - action
                  - at
                  - by
                  - name
                  - resultingState
                  - revision
                  type: object
                type: array
              expiresAt:
                description: ExpiresAt is when the grant ends, unless somebody allows
                  it again.
                format: date-time
                type: string
              inForce:
                description: InForce holds the terms last allowed. They stay while
                  newer terms wait.
                properties:
                  revision:
                    description: Number counts from 1 and rises each time the terms
                      change.
                    format: int64
                    type: integer
                  terms:
                    description: Terms of this revision.
                    properties:
                      resource:
                        description: Resource is what the request is about, such as
                          an API's base path.
                        type: string
                      scopes:
                        description: Scopes, sorted. None means the provider's default
                          scopes.
                        items:
                          type: string
                        type: array
                    required:
                    - resource
                    type: object
                required:
                - revision
                - terms
                type: object
              refused:
                description: Refused lists the Decisions that another change overtook.
                  They never take effect.
                items:
                  description: RefusedDecision is a Decision that was legal when made,
                    but no longer when its turn came.
                  properties:
                    name:
                      description: Name of the Decision.
                      type: string
                    reason:
                      description: Reason for the refusal.
                      type: string
                  required:
                  - name
                  - reason
                  type: object
                type: array
              requested:
                description: Requested holds the terms last asked for.
                properties:
                  revision:
                    description: Number counts from 1 and rises each time the terms
                      change.
                    format: int64
                    type: integer
                  state:
                    description: State of this request.
                    enum:
                    - Pending
                    - Semigranted
                    - Granted
                    - Rejected
                    - Suspended
                    - Expired
                    type: string
                  terms:
                    description: Terms of this revision.
                    properties:
                      resource:
                        description: Resource is what the request is about, such as
                          an API's base path.
                        type: string
                      scopes:
                        description: Scopes, sorted. None means the provider's default
                          scopes.
                        items:
                          type: string
                        type: array
                    required:
                    - resource
                    type: object
                required:
                - revision
                - state
                - terms
                type: object
              requester:
                description: Requester is who asks.
                properties:
                  application:
                    description: Application is the name of the party's Rover.
                    type: string
                  teamEmail:
                    description: TeamEmail reaches the team.
                    type: string
                  teamName:
                    description: TeamName is <group>--<team>.
                    type: string
                required:
                - teamName
                type: object
              state:
                description: |-
                  State is the state of the grant or, before the first grant, of the request.
                  Access exists only while it is Granted.
                enum:
                - Pending
                - Semigranted
                - Granted
                - Rejected
                - Suspended
                - Expired
                type: string
              strategy:
                description: Strategy says how many people must agree.
                enum:
                - Auto
                - Simple
                - FourEyes
                type: string
              target:
                description: Target is the object that asks.
                properties:
                  apiVersion:
                    description: APIVersion of the object.
                    type: string
                  kind:
                    description: Kind of the object.
                    type: string
                  name:
                    description: Name of the object.
                    type: string
                  namespace:
                    description: Namespace of the object.
                    type: string
                required:
                - apiVersion
                - kind
                - name
                - namespace
                type: object
              timedOut:
                description: TimedOut is true if that has happened, and nobody has
                  decided or asked since.
                type: boolean
              withdrawn:
                description: Withdrawn is true while the target no longer asks.
                type: boolean
            required:
            - action
            - decider
            - requested
            - requester
            - state
            - strategy
            - target
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

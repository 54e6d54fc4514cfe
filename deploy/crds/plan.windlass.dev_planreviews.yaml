---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: planreviews.plan.windlass.dev
spec:
  group: plan.windlass.dev
  names:
    kind: PlanReview
    listKind: PlanReviewList
    plural: planreviews
    singular: planreview
  scope: Cluster
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: |-
          PlanReview asks what applying or deleting some objects would do. Like a SelfSubjectAccessReview it is
          never stored: create it in a server-side dry run, and the answer comes back as its status.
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
            description: PlanReviewSpec is the change. The asker needs the right to
              make it.
            properties:
              delete:
                description: Delete deletes the objects instead.
                type: boolean
              namespace:
                description: Namespace limits the answer to what the asker may read
                  in that one.
                type: string
              objects:
                description: Objects are applied in this order. Each is whole, with
                  its defaults. A Secret's values are made up.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              secrets:
                description: Secrets says which keys some Secrets have now. Any other
                  that a spec refers to is taken to exist.
                items:
                  description: SecretKeys is a Secret without its values.
                  properties:
                    keys:
                      description: Keys that have a value. A Secret that does not
                        exist has none.
                      items:
                        type: string
                      type: array
                    name:
                      description: Name of the Secret.
                      type: string
                    namespace:
                      description: Namespace of the Secret.
                      type: string
                  required:
                  - name
                  - namespace
                  type: object
                type: array
            type: object
          status:
            description: Plan is what a change would do.
            properties:
              effects:
                description: Effects are those that the asker may see.
                items:
                  description: Effect is one thing that would be added, changed or
                    removed.
                  properties:
                    action:
                      description: Action is add, change or remove.
                      type: string
                    fields:
                      description: Fields name what a change is in.
                      items:
                        type: string
                      type: array
                    from:
                      description: From is a release's version, a grant's scopes or
                        an approval's terms before the change.
                      type: string
                    name:
                      description: Name is a base path, a client id, an event type,
                        an Approval's namespace and name, or a Release's unique name.
                      type: string
                    owner:
                      description: Owner is the object that it is made for, as <kind>/<namespace>/<name>.
                      type: string
                    stage:
                      description: Stage is that of a rollout, if this waits for one.
                      type: string
                    strategy:
                      description: 'Strategy is an approval''s: Simple or FourEyes.'
                      type: string
                    to:
                      description: To is the same afterwards.
                      type: string
                    type:
                      description: Type is route, grant, client, eventStream, eventSubscription,
                        approval or release.
                      type: string
                    zone:
                      description: Zone is where.
                      type: string
                  required:
                  - action
                  - name
                  - owner
                  - type
                  type: object
                type: array
              hidden:
                description: Hidden counts the others.
                type: integer
              losingAccess:
                description: LosingAccess lists who can call or receive something
                  now, and could not afterwards.
                items:
                  description: Loss is access that would end.
                  properties:
                    resource:
                      description: Resource is a base path or an event type.
                      type: string
                    subscriber:
                      description: Subscriber is a Rover, as <kind>/<namespace>/<name>.
                      type: string
                  required:
                  - resource
                  - subscriber
                  type: object
                type: array
              notReady:
                description: NotReady lists the objects that the change would leave
                  waiting or blocked.
                items:
                  description: Verdict says how an object would stand.
                  properties:
                    message:
                      description: Message says why.
                      type: string
                    object:
                      description: Object is <kind>/<namespace>/<name>.
                      type: string
                    reason:
                      description: Reason is that of its Ready condition, or of the
                        refusal.
                      type: string
                  required:
                  - message
                  - object
                  - reason
                  type: object
                type: array
              protected:
                description: |-
                  Protected lists the objects whose change would be refused until somebody confirms or approves the loss.
                  The rest is planned as if they had.
                items:
                  description: Verdict says how an object would stand.
                  properties:
                    message:
                      description: Message says why.
                      type: string
                    object:
                      description: Object is <kind>/<namespace>/<name>.
                      type: string
                    reason:
                      description: Reason is that of its Ready condition, or of the
                        refusal.
                      type: string
                  required:
                  - message
                  - object
                  - reason
                  type: object
                type: array
              refused:
                description: Refused lists the objects that admission would refuse.
                  The rest is planned without them.
                items:
                  description: Verdict says how an object would stand.
                  properties:
                    message:
                      description: Message says why.
                      type: string
                    object:
                      description: Object is <kind>/<namespace>/<name>.
                      type: string
                    reason:
                      description: Reason is that of its Ready condition, or of the
                        refusal.
                      type: string
                  required:
                  - message
                  - object
                  - reason
                  type: object
                type: array
              resumed:
                description: Resumed lists the Zones whose pause would end. The writes
                  that it has held would be made, and are not among the effects.
                items:
                  type: string
                type: array
            type: object
        type: object
    served: true
    storage: true

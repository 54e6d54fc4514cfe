---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: notifications.notification.windlass.dev
spec:
  group: notification.windlass.dev
  names:
    kind: Notification
    listKind: NotificationList
    plural: notifications
    singular: notification
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.purpose
      name: Purpose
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
        description: Notification is one message, sent once through each of its channels.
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
            description: NotificationSpec says what to tell whom.
            properties:
              channels:
                description: |-
                  Channels to send through. None means all in the Notification's namespace. Only a Notification
                  in the environment's own namespace may name channels in the environment's other namespaces.
                items:
                  description: ObjectRef names an object whose kind follows from the
                    field.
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
                maxItems: 50
                type: array
              properties:
                description: Properties are what the template can use, at most 32
                  KiB.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              purpose:
                description: Purpose picks the template.
                maxLength: 63
                minLength: 1
                pattern: ^[A-Za-z0-9]([-A-Za-z0-9.]*[A-Za-z0-9])?$
                type: string
              sender:
                description: Sender is who the message is from.
                properties:
                  name:
                    description: Name is shown as the sender of a mail, and is in
                      the built-in webhook body.
                    maxLength: 100
                    minLength: 1
                    type: string
                  type:
                    description: Type is User or System.
                    enum:
                    - User
                    - System
                    type: string
                required:
                - name
                - type
                type: object
            required:
            - purpose
            - sender
            type: object
          status:
            default:
              observedGeneration: -1
            description: NotificationStatus says which channels have taken the message.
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
              states:
                additionalProperties:
                  description: SendState is how sending through one channel stands.
                  properties:
                    errorMessage:
                      description: ErrorMessage says why the last attempt failed or,
                        once the message is sent, whom it did not reach.
                      type: string
                    sent:
                      description: Sent is true once the channel has taken the message.
                      type: boolean
                    timestamp:
                      description: Timestamp is when this state was reached.
                      format: date-time
                      type: string
                  required:
                  - sent
                  - timestamp
                  type: object
                description: States holds each channel's outcome under <namespace>/<name>.
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

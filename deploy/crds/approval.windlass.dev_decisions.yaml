---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: decisions.approval.windlass.dev
spec:
  group: approval.windlass.dev
  names:
    categories:
    - windlass
    kind: Decision
    listKind: DecisionList
    plural: decisions
    singular: decision
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.approval
      name: Approval
      type: string
    - jsonPath: .spec.action
      name: Action
      type: string
    - jsonPath: .spec.by
      name: By
      type: string
    - jsonPath: .spec.unverified
      name: Unverified
      type: boolean
    - jsonPath: .spec.comment
      name: Comment
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Decision is one answer to an Approval in the same namespace. It cannot be changed.
          Whoever may create Decisions in a namespace may decide there.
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
            description: DecisionSpec says what was decided, and by whom.
            properties:
              action:
                description: Action is Allow, Deny, Suspend or Resume.
                enum:
                - Allow
                - Deny
                - Suspend
                - Resume
                type: string
              approval:
                description: Approval is the name of the Approval.
                maxLength: 253
                minLength: 1
                type: string
              at:
                description: At is when the Decision was made. Admission sets it.
                format: date-time
                type: string
              by:
                description: By is the authenticated user. Admission sets it.
                maxLength: 512
                type: string
              comment:
                description: Comment says why.
                maxLength: 1024
                type: string
              revision:
                description: Revision names the terms being decided on. Allow needs
                  it once the terms have changed.
                format: int64
                minimum: 1
                type: integer
              termsDigest:
                description: TermsDigest identifies the terms that the decider saw.
                  Admission sets it.
                type: string
              unverified:
                description: |-
                  Unverified is true if the Decision came as a Temporal signal, where anyone can give any name.
                  Admission sets it.
                type: boolean
            required:
            - action
            - approval
            type: object
            x-kubernetes-validations:
            - message: a Decision cannot be changed; create another one
              rule: self == oldSelf
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

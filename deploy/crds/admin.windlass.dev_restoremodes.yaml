---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: restoremodes.admin.windlass.dev
spec:
  group: admin.windlass.dev
  names:
    kind: RestoreMode
    listKind: RestoreModeList
    plural: restoremodes
    singular: restoremode
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.digest
      name: Digest
      type: string
    - jsonPath: .status.endedAt
      name: Ended
      type: date
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          RestoreMode stops all workflows while an administrator puts a backup back, until they have accepted what
          Windlass would then do. It is in no category, so that no backup holds it.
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
            default: {}
            description: RestoreModeSpec is what the administrator asks for. Each
              change has the difference worked out anew.
            properties:
              accept:
                description: Accept ends restore mode if it is the digest of the difference.
                maxLength: 64
                type: string
              acceptedBy:
                description: AcceptedBy is who set Accept. Admission sets it.
                type: string
              comparison:
                description: Comparison is raised to ask for the difference.
                format: int64
                minimum: 0
                type: integer
              regrant:
                description: Regrant lets grants come back that ended after the backup,
                  unless the audit log has a Decision against them.
                type: boolean
              withoutAuditLog:
                description: WithoutAuditLog compares without the audit log, for when
                  that is lost too.
                type: boolean
            type: object
          status:
            description: RestoreModeStatus is the worker's answer.
            properties:
              claimedGeneration:
                description: ClaimedGeneration is the generation that a worker has
                  begun to answer, so that no other does.
                format: int64
                type: integer
              difference:
                description: Difference is what ending restore mode would do, or did,
                  with whatever takes something away first.
                items:
                  description: RestoreStep is one line of a difference.
                  properties:
                    action:
                      description: |-
                        Action is revoke or regrant for access that ended after the backup, lose for access that began after it, rewind
                        for whatever else went on, unchecked for a Zone that does not answer, or what would be written: create, change or delete.
                      type: string
                    reason:
                      description: Reason is the owner of a write, and the evidence
                        for the rest.
                      type: string
                    subject:
                      description: Subject is what the action is done to.
                      type: string
                  required:
                  - action
                  - subject
                  type: object
                type: array
              digest:
                description: Digest identifies the difference.
                type: string
              endedAt:
                description: EndedAt is when the difference was accepted. Without
                  it, restore mode is on.
                format: date-time
                type: string
              failure:
                description: Failure says why there is no answer.
                type: string
              notes:
                description: Notes say what the comparison could not see.
                items:
                  type: string
                type: array
              observedGeneration:
                description: ObservedGeneration is the generation that this answers.
                format: int64
                type: integer
              unlisted:
                description: Unlisted counts the further steps that do not fit here.
                  Digest covers them too.
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: a RestoreMode must be named windlass
          rule: self.metadata.name == 'windlass'
    served: true
    storage: true
    subresources:
      status: {}

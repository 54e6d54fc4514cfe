---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: deploymentreports.delivery.windlass.dev
spec:
  group: delivery.windlass.dev
  names:
    categories:
    - windlass
    kind: DeploymentReport
    listKind: DeploymentReportList
    plural: deploymentreports
    singular: deploymentreport
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.releases[*].uniqueName
      name: Releases
      type: string
    - jsonPath: .spec.problem
      name: Problem
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: DeploymentReport is what a cluster last said that it runs. It
          has its Target's name. Only Windlass writes it.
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
            description: DeploymentReportSpec is what a cluster last said.
            properties:
              problem:
                description: Problem says why the cluster cannot be asked now.
                type: string
              releases:
                description: Releases has one entry for each unique name, in their
                  order.
                items:
                  description: Observation is the state of one application on a cluster.
                  properties:
                    at:
                      description: At is the time of the notification that said so.
                        An earlier one is ignored.
                      format: date-time
                      type: string
                    health:
                      description: Health of that revision.
                      enum:
                      - Progressing
                      - Healthy
                      - Failed
                      type: string
                    message:
                      description: Message is Flux's.
                      type: string
                    revision:
                      description: Revision is the one that Health is about.
                      type: string
                    uniqueName:
                      description: UniqueName is the slot.
                      type: string
                  required:
                  - health
                  - revision
                  - uniqueName
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: notificationtemplates.notification.windlass.dev
spec:
  group: notification.windlass.dev
  names:
    categories:
    - windlass
    kind: NotificationTemplate
    listKind: NotificationTemplateList
    plural: notificationtemplates
    singular: notificationtemplate
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.purpose
      name: Purpose
      type: string
    - jsonPath: .spec.channelType
      name: Channel Type
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          NotificationTemplate words one purpose for one type of channel, in place of the built-in wording.
          It lives in the environment's namespace, and is named <purpose>--mail, --chat or --callback.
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
            description: NotificationTemplateSpec holds Go templates over a Notification's
              properties.
            properties:
              attachments:
                description: Attachments go with a mail.
                items:
                  description: Attachment is a file made from a template.
                  properties:
                    contentType:
                      description: ContentType, such as text/calendar, also says how
                        properties are escaped.
                      maxLength: 255
                      type: string
                    filename:
                      description: Filename is the name that the recipient sees.
                      maxLength: 255
                      minLength: 1
                      type: string
                    template:
                      description: Template gives the content.
                      maxLength: 65536
                      type: string
                  required:
                  - contentType
                  - filename
                  - template
                  type: object
                maxItems: 5
                type: array
              channelType:
                description: ChannelType that the template is for.
                enum:
                - Email
                - MsTeams
                - Webhook
                type: string
              purpose:
                description: Purpose that the template is for.
                maxLength: 63
                minLength: 1
                pattern: ^[A-Za-z0-9]([-A-Za-z0-9.]*[A-Za-z0-9])?$
                type: string
              schema:
                description: Schema is a JSON Schema that the properties must meet.
                maxLength: 65536
                type: string
              subjectTemplate:
                description: SubjectTemplate gives a mail's subject.
                maxLength: 1024
                type: string
              template:
                description: 'Template gives the body: JSON for MsTeams and Webhook;
                  for Email, HTML if it holds a tag, and else plain text.'
                maxLength: 65536
                minLength: 1
                type: string
            required:
            - channelType
            - purpose
            - template
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

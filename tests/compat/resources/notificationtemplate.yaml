---
apiVersion: notification.windlass.dev/v1
kind: NotificationTemplate
metadata:
  creationTimestamp: "2026-12-30T06:32:55Z"
  generation: 1
  labels:
    windlass.dev/environment: evzby5xja
  name: outage--mail
  namespace: evzby5xja
  resourceVersion: "5667"
  uid: 6e140b84-967c-43c3-839f-03420d18757e
spec:
  channelType: Email
  purpose: outage
  subjectTemplate: '{{.where}}: {{.what}}'
  template: <p>{{.what}}</p>

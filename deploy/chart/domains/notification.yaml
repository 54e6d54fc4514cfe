reconciled: [notifications.notification]
plain: [notificationchannels.notification, notificationtemplates.notification]
team: [notificationchannels.notification]
mutate: &kinds [notifications.notification, notificationchannels.notification, notificationtemplates.notification]
validate: *kinds
rights:
  operator:
    - {apiGroups: [""], resources: [secrets], verbs: [list, watch]}
  worker:
    - {apiGroups: [notification.windlass.dev], resources: [notifications, notificationchannels], verbs: [create, update, delete]}
    - {apiGroups: [""], resources: [secrets], verbs: [get]}

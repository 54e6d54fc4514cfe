# kubectl patch zone local -n dev --type merge --patch-file rotation-patch.yaml
spec:
  identityProvider:
    secretRotation:
      enabled: true
      gracePeriod: 168h
      expirationPeriod: 2160h
      autoRotateBefore: 336h
      notificationThresholds:
        - {before: 720h}
        - {before: 168h, repeat: 24h}

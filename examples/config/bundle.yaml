apiVersion: config.windlass.dev/v1
kind: ConfigBundle
metadata:
  name: settings
spec:
  data:
    LOG_LEVEL: info
    app.properties: |
      timeout=30s
  namespaceSelector:
    matchLabels:
      example.com/settings: "true"

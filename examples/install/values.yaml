# Values for deploy/chart: a Temporal that wants mTLS, and admission apart from the operator.
image:
  repository: registry.example.com/platform/windlass
temporal:
  address: temporal.example.com:7233
  namespace: windlass
  tls:
    caSecret: temporal-ca
    clientSecret: temporal-client
webhook:
  separate: true
processes:
  worker:
    replicas: 3
networkPolicy:
  metricsFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
monitoring:
  dashboard: true

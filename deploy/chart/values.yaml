image:
  # No image is published: build the Dockerfile, and push it where your cluster can pull it.
  repository: windlass
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Switches by the name of a file in domains/, such as {delivery: false, discovery: false}.
domains: {}

# Whether the chart installs and upgrades the CRDs. It never deletes them.
crds: true

# Whether helm upgrade first runs "windlass upgrade check" from the new image, and stops if that fails.
upgradeCheck:
  enabled: false
  # Outside writes that make it fail too: create, change, delete.
  failOn: []

# Marks this Windlass's objects in Kong and Keycloak. Changing it disowns them.
installation: default
driftInterval: 30s
logLevel: info

temporal:
  address: temporal-frontend.temporal.svc:7233
  namespace: default
  tls:
    # Each setting below, and an API key, turns TLS on too.
    enabled: false
    # A Secret with ca.crt. Default: the public authorities.
    caSecret: ""
    # A Secret with tls.crt and tls.key, for mTLS.
    clientSecret: ""
    # Default: the host of the address.
    serverName: ""
  # A Secret with the key api-key.
  apiKeySecret: ""

webhook:
  # Serve admission from a Deployment of its own, instead of from the operator.
  separate: false

# Keep the delivery group out of the cluster's etcd. See docs/isolated-storage.md.
isolatedStorage:
  enabled: false
  # For the built-in etcd.
  volume: {size: 8Gi, storageClass: ""}
  # Your own instead: its URLs, and a Secret with ca.crt, tls.crt and tls.key.
  etcd: {servers: [], tlsSecret: ""}

# For the Secrets windlass-webhook-tls and windlass-metrics-tls.
certificates:
  # helm: made at the first install, for ten years. cert-manager: made and renewed by it. existing: you make them.
  source: helm
  # With cert-manager, such as {kind: ClusterIssuer, name: internal}. Default: an authority of the chart's own.
  issuerRef: {}
  # With existing: the PEM of the authority behind windlass-webhook-tls.
  caBundle: ""

# For the domain code. What is empty takes the worker's default.
code:
  # A CodeInstance without a host name gets <name>.<namespace>.<this>.
  domain: ""
  # Each chart is a Helm repository, an oci:// reference or a path, with an exact version.
  gitlab: {chart: "", version: ""}
  opensearch: {chart: "", version: ""}

# See docs/portal.md.
portal:
  # Where people reach the Service windlass-server, such as https://windlass.example.com. Empty turns the portal off.
  url: ""
  # The Keycloak realm of your people, such as https://login.example.com/realms/people.
  issuer: ""
  clientId: windlass-portal
  # A Secret with the keys client-secret and session-key.
  secret: windlass-portal
  # These four must name people and groups as the Kubernetes API server does.
  usernameClaim: email
  usernamePrefix: ""
  groupsClaim: groups
  groupsPrefix: ""
  sessionLifetime: 1h

# See docs/audit.md. With neither bucket nor claim, there is no audit log.
audit:
  # Such as s3://audit/windlass?region=eu-central-1. Add &endpoint=https://HOST for other stores than Amazon's.
  bucket: ""
  # Instead: a PersistentVolumeClaim that all workers can mount.
  claim: ""
  # A Secret with the key "key". For a bucket it may have access-key-id and secret-access-key too.
  secret: windlass-audit

# What every process gets.
defaults:
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 1Gi}
  # A whole reference, in place of the one made from image.
  image: ""
  args: []
  env: []
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  serviceAccountAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  # Set to null where the platform assigns users, as OpenShift does.
  runAsUser: 65532

# The same keys by process: operator, webhook, worker, worker-<domain>, server, events and apiserver. Each replaces the default whole.
processes: {}

networkPolicy:
  enabled: true
  # Peers that may call each port. Empty means anyone; a selector cannot name the API server, which calls the webhook.
  webhookFrom: []
  metricsFrom: []
  serverFrom: []
  eventsFrom: []
  # Every process may reach these ports and Temporal's, anywhere. A policy sees the port behind a Service:
  # kubectl get endpointslices -n default -l kubernetes.io/service-name=kubernetes
  apiServerPorts: [443, 6443, 8443]
  # Workers, the server and the event service may also reach this: all but link-local addresses.
  egress:
    - to:
        - namespaceSelector: {}
        - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}
        - ipBlock: {cidr: "::/0", except: ["fe80::/10"]}

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # Put on all three, for their selectors.
  labels: {}

# yaml-language-server: $schema=../../../cluster.schema.json
# Replace each CHANGEME, then run: windlass cluster validate acme/demo
# Any text may hold ${env:NAME}, ${file:path} or ${ref:path.in.this.file}.
schema_version: "2.0"

opencenter:
  meta:
    name: demo
    organization: acme
    env: dev # dev, staging or production
    region: local

  cluster:
    cluster_name: demo
    base_domain: k8s.example.com
    cluster_fqdn: ${ref:opencenter.cluster.cluster_name}.${ref:opencenter.meta.region}.${ref:opencenter.cluster.base_domain}
    admin_email: admin@example.com
    kubernetes:
      version: 1.35.0
      network_plugin: # one of calico, cilium and kube-ovn
        calico:
          enabled: true

  infrastructure:
    provider: kind
    kind:
      control_plane_count: 1
      worker_count: 2
      disable_default_cni: true # false keeps Kind's own network plugin

  gitops:
    repository:
      url: https://git.example.com/acme/clusters.git # https://HOST/OWNER/REPOSITORY.git
      branch: main
    auth:
      token:
        token: redacted

  # windlass cluster service status lists the others, and service options a service's fields.
  services:
    calico:
      enabled: true
    cert-manager:
      enabled: true
    etcd-backup:
      enabled: true
    external-snapshotter:
      enabled: true
    fluxcd:
      enabled: true
    gateway:
      enabled: true
    gateway-api:
      enabled: true
    headlamp:
      enabled: true
    keycloak:
      enabled: true
    kube-prometheus-stack:
      enabled: true
    kyverno:
      enabled: true
    loki:
      enabled: true
    olm:
      enabled: true
    postgres-operator:
      enabled: true
    rbac-manager:
      enabled: true
    sources:
      enabled: true
    tempo:
      enabled: true

secrets:
  keycloak:
    admin_password: redacted
  grafana:
    admin_password: redacted

schema_version: "2.0"
opencenter:
  meta: {name: showcase, organization: acme, env: dev, region: dfw3}
  cluster:
    cluster_name: showcase
    base_domain: example.com
    cluster_fqdn: showcase.example.com
    admin_email: admin@example.com
    kubernetes:
      version: 1.35.4
      api_port: 443
      subnet_pods: 10.42.0.0/16
      subnet_services: 10.43.0.0/16
      kube_vip_enabled: true
      network_plugin:
        calico: {enabled: true}
      security: {pod_security_standards: baseline, audit_logging: true, encryption_at_rest: true}
      oidc:
        enabled: true
        issuer_url: https://auth.showcase.example.com/realms/opencenter
        client_id: opencenter
        client_secret: &secret ${env:EXAMPLE_SECRET}
  infrastructure:
    provider: openstack
    os_version: "24"
    ssh:
      authorized_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample ann@example.com]
    bastion: {enabled: true, flavor: small, image: ubuntu-image-id}
    networking:
      subnet_nodes: 10.2.128.0/22
      allocation_pool_start: 10.2.128.10
      allocation_pool_end: 10.2.131.250
      vrrp_enabled: true
      vrrp_ip: 10.2.128.5
      loadbalancer_provider: ovn
      dns_zone_name: showcase.example.com
      dns_nameservers: [192.0.2.53]
      ntp_servers: [time.example.com]
    compute:
      master_count: 3
      worker_count: 2
      additional_server_pools_worker:
        - name: gpu
          flavor: gpu.large
          count: 1
          additional_volumes: [{size: 200}]
          labels: {accelerator: gpu}
          taints: [{key: accelerator, value: gpu, effect: NoSchedule}]
    storage:
      default_storage_class: csi-cinder-sc-delete
      worker_volume_size: 40
      worker_volume_destination_type: volume
      worker_volume_source_type: image
      worker_volume_type: standard
    cloud:
      openstack:
        auth_url: https://keystone.example.com/v3/
        region: dfw3
        project_id: project-id
        image_id: ubuntu-image-id
        floating_ip_pool: PUBLICNET
        router_external_network_id: public-network-id
        application_credential_id: ${env:EXAMPLE_SECRET}-id
        application_credential_secret: *secret
  gitops:
    repository: {url: "https://git.example.com/acme/clusters.git"}
    auth:
      token: {provider: gitea, token: *secret}
    overlay_units:
      customer_managed:
        enabled: true
        repository_name: shop
        repository_url: ssh://git@git.example.com/acme/shop.git
        flux_name_prefix: shop
        emit_secret: true
        kustomizations:
          - {name: databases, path: databases}
          - {name: apps, path: apps, depends_on: [databases]}
  services:
    calico: &on {enabled: true}
    cert-manager:
      enabled: true
      issuers: [{name: internal, type: selfsigned}]
    etcd-backup: {enabled: true, s3_host: s3.example.com}
    external-snapshotter: *on
    fluxcd: *on
    gateway: *on
    gateway-api: *on
    harbor: {enabled: true, storage_type: s3, s3_bucket: images, s3_region: us-east-1, emit_certificate: true}
    headlamp: *on
    kafka-cluster: *on
    keycloak: {enabled: true, realm_groups: [cluster-admins], resource_requests_cpu: 500m, backup_enabled: true}
    kube-prometheus-stack: {enabled: true, hostname: grafana.showcase.example.com}
    kyverno: *on
    loki: {enabled: true, volume_size: 20}
    longhorn: *on
    metallb:
      enabled: true
      ip_address_pools: [{name: public, addresses: [192.0.2.16/28]}]
    mimir: *on
    olm: *on
    openstack-ccm: *on
    openstack-csi: *on
    opentelemetry-kube-stack:
      enabled: true
      exporters: [{name: vendor, type: otlp, endpoint: "otlp.example.com:4317", headers: {api-key: *secret}}]
    postgres-operator:
      enabled: true
      override_values: |
        configGeneral: {workers: 2}
    rbac-manager: *on
    sealed-secrets: *on
    sources: *on
    tempo: {enabled: true, storage_type: s3, s3_endpoint: "https://s3.example.com"}
    velero: *on
    weave-gitops: *on
  managed_services:
    alert-proxy: *on
deployment: {method: kubespray}
opentofu:
  backend:
    type: s3
    s3: {bucket: acme-state, key: showcase.tfstate, region: us-east-1}
secrets:
  global:
    aws:
      application: {access_key: *secret, secret_access_key: *secret}
  cert_manager:
    cloudflare:
      main_zone: {enabled: true, api_token: *secret, dns_zones: [example.com]}
  keycloak: {admin_password: *secret, client_secret: *secret}
  grafana: {admin_password: *secret}
  loki: {swift_application_credential_secret: *secret}
  tempo: {access_key: *secret, secret_key: *secret}
  weave_gitops: {password_hash: *secret}
  alert_proxy: {core_device_id: *secret, account_service_token: *secret, core_account_number: *secret}
  service_secrets:
    harbor: {admin_password: *secret}
  overlay_units:
    customer_managed: {identity: *secret, known_hosts: git.example.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample}

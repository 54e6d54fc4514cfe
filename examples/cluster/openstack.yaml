# A cluster file for OpenStack that holds no credential, so it can be shared. To check it:
#   export OS_APPLICATION_CREDENTIAL_ID=... OS_APPLICATION_CREDENTIAL_SECRET=... GIT_TOKEN=...
#   windlass cluster validate -f examples/cluster/openstack.yaml
schema_version: "2.0"

# Top-level keys that start with x- are only a place for anchors.
x-pool: &pool
  flavor: gp.5.4.16
  boot_volume: {size: 80}

opencenter:
  meta:
    name: shop
    organization: acme
    env: production
    region: dfw3 # brings flavors, an image, and DNS and time servers

  cluster:
    cluster_name: ${ref:opencenter.meta.name}
    base_domain: k8s.example.com
    cluster_fqdn: ${ref:opencenter.meta.name}.${ref:opencenter.cluster.base_domain}
    admin_email: platform@example.com
    kubernetes:
      version: 1.35.4
      api_port: 443
      subnet_pods: 10.42.0.0/16
      subnet_services: 10.43.0.0/16
      kube_vip_enabled: true
      network_plugin:
        calico:
          enabled: true

  infrastructure:
    provider: openstack
    os_version: "24"
    ssh:
      authorized_keys:
        - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleKey platform@example.com
    bastion:
      enabled: true
    networking:
      subnet_nodes: 10.2.128.0/22
      allocation_pool_start: 10.2.128.10
      allocation_pool_end: 10.2.131.250
      vrrp_enabled: true
      vrrp_ip: 10.2.128.5
      loadbalancer_provider: ovn
      dns_zone_name: ${ref:opencenter.cluster.cluster_fqdn}
    compute:
      master_count: 3
      worker_count: 0 # the pools do the work
      additional_server_pools_worker:
        - <<: *pool
          name: web
          count: 2
        - <<: *pool
          name: batch
          count: 1
          taints:
            - {key: batch, effect: NoSchedule}
    storage:
      worker_volume_size: 40
      worker_volume_type: HA-Standard
      worker_volume_source_type: image
      worker_volume_destination_type: volume
    cloud:
      openstack:
        auth_url: https://keystone.example.com/v3
        region: dfw3
        project_id: 0123456789abcdef
        application_credential_id: ${env:OS_APPLICATION_CREDENTIAL_ID}
        application_credential_secret: ${env:OS_APPLICATION_CREDENTIAL_SECRET}
        floating_ip_pool: PUBLICNET
        router_external_network_id: 5f1c1c0e-0000-4000-8000-000000000001
        networking:
          k8s_api_port_acl: [203.0.113.0/24]

  gitops:
    repository:
      url: https://git.example.com/acme/clusters.git
    auth:
      token:
        token: ${env:GIT_TOKEN}

  services:
    fluxcd: {enabled: true}
    sources: {enabled: true}
    cert-manager: {enabled: true}
    openstack-ccm: {enabled: true}
    openstack-csi: {enabled: true}

deployment:
  method: kubespray

opentofu:
  backend:
    type: s3
    s3: {bucket: acme-state, key: shop/terraform.tfstate, region: us-east-1}

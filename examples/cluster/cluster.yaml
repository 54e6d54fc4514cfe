# An OpenStack cluster that becomes a delivery Target. It needs the Secret edge-1, the Registry local,
# and its auth_url among the clouds of the worker's sources.
apiVersion: cluster.windlass.dev/v1
kind: Cluster
metadata:
  name: edge-1
spec:
  keys:
    age: secret/edge-1/age
    ssh: secret/edge-1/ssh
  target:
    renderRegistryRef: {name: local}
    labels: {ring: canary}
  config:
    schema_version: "2.0"
    opencenter:
      meta: {name: edge-1, organization: acme, env: dev, region: dfw3}
      cluster:
        cluster_name: edge-1
        base_domain: example.com
        cluster_fqdn: edge-1.example.com
        admin_email: platform@example.com
        kubernetes:
          version: 1.35.4
          api_port: 443
          subnet_pods: 10.42.0.0/16
          subnet_services: 10.43.0.0/16
          network_plugin:
            calico: {enabled: true, version: 3.31.6}
      infrastructure:
        provider: openstack
        os_version: "24"
        ssh:
          authorized_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleKey edge-1]
        networking:
          subnet_nodes: 10.2.128.0/22
          allocation_pool_start: 10.2.128.10
          allocation_pool_end: 10.2.131.250
          vrrp_enabled: true
          vrrp_ip: 10.2.128.5
          loadbalancer_provider: ovn
          dns_zone_name: edge-1.example.com
        compute: {master_count: 1, worker_count: 2, flavor_worker: gp.5.4.16}
        storage:
          worker_volume_size: 40
          worker_volume_destination_type: volume
          worker_volume_source_type: image
          worker_volume_type: HA-Standard
        cloud:
          openstack:
            auth_url: https://keystone.example.com/v3
            region: dfw3
            project_id: 0123456789abcdef
            application_credential_id: secret/edge-1/credential-id
            application_credential_secret: secret/edge-1/credential-secret
      gitops:
        repository:
          url: https://git.example.com/acme/clusters.git
        auth:
          token: {provider: gitea, token: secret/edge-1/git-token}
      services:
        openstack-ccm: {enabled: true}
    deployment:
      method: kubespray

---
apiVersion: cluster.windlass.dev/v1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-30T06:36:29Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 1
  labels:
    windlass.dev/environment: d7fzcstnq
  name: edge-1
  namespace: d7fzcstnq
  resourceVersion: "10390"
  uid: 72f3e691-edd6-4aea-8e77-192decb0b0ba
spec:
  approval: Simple
  config:
    deployment:
      method: kubespray
    opencenter:
      cluster:
        admin_email: platform@example.com
        base_domain: example.com
        cluster_fqdn: edge-1.example.com
        cluster_name: edge-1
        kubernetes:
          api_port: 443
          network_plugin:
            calico:
              enabled: true
              version: 3.31.6
          subnet_pods: 10.42.0.0/16
          subnet_services: 10.43.0.0/16
          version: 1.35.4
      gitops:
        auth:
          token:
            provider: gitea
            token: secret/edge-1/git-token
        repository:
          url: https://127.0.0.1:43563/clusters.git
      infrastructure:
        cloud:
          openstack:
            application_credential_id: secret/edge-1/credential-id
            application_credential_secret: secret/edge-1/credential-secret
            auth_url: https://keystone.example.com/v3
            project_id: 0123456789abcdef
            region: dfw3
        compute:
          flavor_worker: gp.5.4.16
          master_count: 1
          worker_count: 2
        networking:
          allocation_pool_end: 10.2.131.250
          allocation_pool_start: 10.2.128.10
          dns_zone_name: edge-1.example.com
          loadbalancer_provider: ovn
          subnet_nodes: 10.2.128.0/22
          vrrp_enabled: true
          vrrp_ip: 10.2.128.5
        os_version: "24"
        provider: openstack
        ssh:
          authorized_keys:
          - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleKey edge-1
        storage:
          worker_volume_destination_type: volume
          worker_volume_size: 40
          worker_volume_source_type: image
          worker_volume_type: HA-Standard
      meta:
        env: dev
        name: edge-1
        organization: acme
        region: dfw3
      services:
        openstack-ccm:
          enabled: true
    schema_version: "2.0"
  keys:
    age: secret/edge-1/age
    ssh: secret/edge-1/ssh
  repositoryCABundle: |
    -----BEGIN CERTIFICATE-----
    MIIDSDCCAjCgAwIBAgIQEP/md970HysdBTpuzDOf0DANBgkqhkiG9w0BAQsFADAS
    MRAwDgYDVQQKEwdBY21lIENvMCAXDTcwMDEwMTAwMDAwMFoYDzIwODQwMTI5MTYw
    MDAwWjASMRAwDgYDVQQKEwdBY21lIENvMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8A
    MIIBCgKCAQEAxcl69ROJdxjN+MJZnbFrYxyQooADCsJ6VDkuMyNQIix/Hk15Nk/u
    FyBX1Me++aEpGmY3RIY4fUvELqT/srvAHsTXwVVSttMcY8pcAFmXSqo3x4MuUTG/
    jCX3Vftj0r3EM5M8ImY1rzA/jqTTLJg00rD+DmuDABcqQvoXw/RV8w1yTRi5BPoH
    DFD/AWTt/YgMvk1l2Yq/xI8VbMUIpjBoGXxWsSevQ5i2s1mk9/yZzu0Ysp1tTlzD
    qOPa4ysFjBitdXiwfxjxtv5nXqOCP5rheKO0sWLk0fetMp1OV5JSJMAJw6c2ZMkl
    U2WMqAEpRjdE/vHfIuNg+yGaRRqI07NZRQIDAQABo4GXMIGUMA4GA1UdDwEB/wQE
    AwICpDATBgNVHSUEDDAKBggrBgEFBQcDATAPBgNVHRMBAf8EBTADAQH/MB0GA1Ud
    DgQWBBQR5QIzmacmw78ZI1C4MXw7Q0wJ1jA9BgNVHREENjA0ggtleGFtcGxlLmNv
    bYINKi5leGFtcGxlLmNvbYcEfwAAAYcQAAAAAAAAAAAAAAAAAAAAATANBgkqhkiG
    9w0BAQsFAAOCAQEACrRNgiioUDzxQftd0fwOa6iRRcPampZRDtuaF68yNHoNWbOu
    LUwc05eOWxRq3iABGSk2xg+FXM3DDeW4HhAhCFptq7jbVZ+4Jj6HeJG9mYRatAxR
    Y/dEpa0D0EHhDxxVg6UzKOXB355n0IetGE/aWvyTV9SiDs6QsaC57Q9qq1/mitx5
    2GFBoapol9L5FxCc77bztzK8CpLujkBi25Vk6GAFbl27opLfpyxkM+rX/T6MXCPO
    6/YBacNZ7ff1/57Etg4i5mNA6ubCpuc4Gi9oYqCNNohftr2lkJr7REdDR6OW0lsL
    rF7r4gUnKeC7mYIH1zypY7laskopiLFAfe96Kg==
    -----END CERTIFICATE-----
  target:
    labels:
      ring: canary
    renderRegistryRef:
      name: local
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:36:30Z"
    message: running the step kubernetes
    observedGeneration: 1
    reason: Provisioning
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:36:31Z"
    message: ""
    observedGeneration: 1
    reason: Provisioning
    status: "True"
    type: Processing
  observedGeneration: 1
  step: kubernetes
  steps:
  - name: machines
    since: "2026-12-30T06:36:32Z"
    state: Done
  - name: kubernetes
    since: "2026-12-30T06:36:34Z"
    state: Started
  - name: network
    state: Pending
  - name: keys
    state: Pending
  - name: repository
    state: Pending
  - name: flux
    state: Pending
  - name: delivery
    state: Pending
---
apiVersion: cluster.windlass.dev/v1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-30T06:36:29Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-12-30T06:38:15Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 3
  labels:
    windlass.dev/environment: d7fzcstnq
  name: edge-1
  namespace: d7fzcstnq
  resourceVersion: "12419"
  uid: 72f3e691-edd6-4aea-8e77-192decb0b0ba
spec:
  approval: Simple
  config:
    deployment:
      method: kubespray
    opencenter:
      cluster:
        admin_email: platform@example.com
        base_domain: example.com
        cluster_fqdn: edge-1.example.com
        cluster_name: edge-1
        kubernetes:
          api_port: 443
          network_plugin:
            calico:
              enabled: true
              version: 3.31.6
          subnet_pods: 10.42.0.0/16
          subnet_services: 10.43.0.0/16
          version: 1.35.4
      gitops:
        auth:
          token:
            provider: gitea
            token: secret/edge-1/git-token
        repository:
          url: https://127.0.0.1:43563/clusters.git
      infrastructure:
        cloud:
          openstack:
            application_credential_id: secret/edge-1/credential-id
            application_credential_secret: secret/edge-1/credential-secret
            auth_url: https://keystone.example.com/v3
            project_id: 0123456789abcdef
            region: dfw3
        compute:
          flavor_worker: gp.5.8.32
          master_count: 1
          worker_count: 2
        networking:
          allocation_pool_end: 10.2.131.250
          allocation_pool_start: 10.2.128.10
          dns_zone_name: edge-1.example.com
          loadbalancer_provider: ovn
          subnet_nodes: 10.2.128.0/22
          vrrp_enabled: true
          vrrp_ip: 10.2.128.5
        os_version: "24"
        provider: openstack
        ssh:
          authorized_keys:
          - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleKey edge-1
        storage:
          worker_volume_destination_type: volume
          worker_volume_size: 40
          worker_volume_source_type: image
          worker_volume_type: HA-Standard
      meta:
        env: dev
        name: edge-1
        organization: acme
        region: dfw3
      services:
        openstack-ccm:
          enabled: true
    schema_version: "2.0"
  keys:
    age: secret/edge-1/age
    ssh: secret/edge-1/ssh
  repositoryCABundle: |
    -----BEGIN CERTIFICATE-----
    MIIDSDCCAjCgAwIBAgIQEP/md970HysdBTpuzDOf0DANBgkqhkiG9w0BAQsFADAS
    MRAwDgYDVQQKEwdBY21lIENvMCAXDTcwMDEwMTAwMDAwMFoYDzIwODQwMTI5MTYw
    MDAwWjASMRAwDgYDVQQKEwdBY21lIENvMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8A
    MIIBCgKCAQEAxcl69ROJdxjN+MJZnbFrYxyQooADCsJ6VDkuMyNQIix/Hk15Nk/u
    FyBX1Me++aEpGmY3RIY4fUvELqT/srvAHsTXwVVSttMcY8pcAFmXSqo3x4MuUTG/
    jCX3Vftj0r3EM5M8ImY1rzA/jqTTLJg00rD+DmuDABcqQvoXw/RV8w1yTRi5BPoH
    DFD/AWTt/YgMvk1l2Yq/xI8VbMUIpjBoGXxWsSevQ5i2s1mk9/yZzu0Ysp1tTlzD
    qOPa4ysFjBitdXiwfxjxtv5nXqOCP5rheKO0sWLk0fetMp1OV5JSJMAJw6c2ZMkl
    U2WMqAEpRjdE/vHfIuNg+yGaRRqI07NZRQIDAQABo4GXMIGUMA4GA1UdDwEB/wQE
    AwICpDATBgNVHSUEDDAKBggrBgEFBQcDATAPBgNVHRMBAf8EBTADAQH/MB0GA1Ud
    DgQWBBQR5QIzmacmw78ZI1C4MXw7Q0wJ1jA9BgNVHREENjA0ggtleGFtcGxlLmNv
    bYINKi5leGFtcGxlLmNvbYcEfwAAAYcQAAAAAAAAAAAAAAAAAAAAATANBgkqhkiG
    9w0BAQsFAAOCAQEACrRNgiioUDzxQftd0fwOa6iRRcPampZRDtuaF68yNHoNWbOu
    LUwc05eOWxRq3iABGSk2xg+FXM3DDeW4HhAhCFptq7jbVZ+4Jj6HeJG9mYRatAxR
    Y/dEpa0D0EHhDxxVg6UzKOXB355n0IetGE/aWvyTV9SiDs6QsaC57Q9qq1/mitx5
    2GFBoapol9L5FxCc77bztzK8CpLujkBi25Vk6GAFbl27opLfpyxkM+rX/T6MXCPO
    6/YBacNZ7ff1/57Etg4i5mNA6ubCpuc4Gi9oYqCNNohftr2lkJr7REdDR6OW0lsL
    rF7r4gUnKeC7mYIH1zypY7laskopiLFAfe96Kg==
    -----END CERTIFICATE-----
  target:
    labels:
      ring: canary
    renderRegistryRef:
      name: local
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:02Z"
    message: 'step destroy failed, and is tried again in 5s: writing Approval/d7fzcstnq/cluster--edge-1:
      approvals.approval.windlass.dev "cluster--edge-1" is forbidden: User "system:serviceaccount:windlass-system:windlass-worker-cluster"
      cannot patch resource "approvals" in API group "approval.windlass.dev" in the
      namespace "d7fzcstnq"'
    observedGeneration: 3
    reason: Error
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:06Z"
    message: ""
    observedGeneration: 3
    reason: Error
    status: "True"
    type: Processing
  observedGeneration: 3
  step: destroy
  steps:
  - message: 'writing Approval/d7fzcstnq/cluster--edge-1: approvals.approval.windlass.dev
      "cluster--edge-1" is forbidden: User "system:serviceaccount:windlass-system:windlass-worker-cluster"
      cannot patch resource "approvals" in API group "approval.windlass.dev" in the
      namespace "d7fzcstnq"'
    name: destroy
    since: "2026-12-30T06:38:19Z"
    state: Failed
---
apiVersion: cluster.windlass.dev/v1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-30T06:36:29Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: d7fzcstnq
  name: edge-1
  namespace: d7fzcstnq
  resourceVersion: "12251"
  uid: 72f3e691-edd6-4aea-8e77-192decb0b0ba
spec:
  approval: Simple
  config:
    deployment:
      method: kubespray
    opencenter:
      cluster:
        admin_email: platform@example.com
        base_domain: example.com
        cluster_fqdn: edge-1.example.com
        cluster_name: edge-1
        kubernetes:
          api_port: 443
          network_plugin:
            calico:
              enabled: true
              version: 3.31.6
          subnet_pods: 10.42.0.0/16
          subnet_services: 10.43.0.0/16
          version: 1.35.4
      gitops:
        auth:
          token:
            provider: gitea
            token: secret/edge-1/git-token
        repository:
          url: https://127.0.0.1:43563/clusters.git
      infrastructure:
        cloud:
          openstack:
            application_credential_id: secret/edge-1/credential-id
            application_credential_secret: secret/edge-1/credential-secret
            auth_url: https://keystone.example.com/v3
            project_id: 0123456789abcdef
            region: dfw3
        compute:
          flavor_worker: gp.5.8.32
          master_count: 1
          worker_count: 2
        networking:
          allocation_pool_end: 10.2.131.250
          allocation_pool_start: 10.2.128.10
          dns_zone_name: edge-1.example.com
          loadbalancer_provider: ovn
          subnet_nodes: 10.2.128.0/22
          vrrp_enabled: true
          vrrp_ip: 10.2.128.5
        os_version: "24"
        provider: openstack
        ssh:
          authorized_keys:
          - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleKey edge-1
        storage:
          worker_volume_destination_type: volume
          worker_volume_size: 40
          worker_volume_source_type: image
          worker_volume_type: HA-Standard
      meta:
        env: dev
        name: edge-1
        organization: acme
        region: dfw3
      services:
        openstack-ccm:
          enabled: true
    schema_version: "2.0"
  keys:
    age: secret/edge-1/age
    ssh: secret/edge-1/ssh
  repositoryCABundle: |
    -----BEGIN CERTIFICATE-----
    MIIDSDCCAjCgAwIBAgIQEP/md970HysdBTpuzDOf0DANBgkqhkiG9w0BAQsFADAS
    MRAwDgYDVQQKEwdBY21lIENvMCAXDTcwMDEwMTAwMDAwMFoYDzIwODQwMTI5MTYw
    MDAwWjASMRAwDgYDVQQKEwdBY21lIENvMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8A
    MIIBCgKCAQEAxcl69ROJdxjN+MJZnbFrYxyQooADCsJ6VDkuMyNQIix/Hk15Nk/u
    FyBX1Me++aEpGmY3RIY4fUvELqT/srvAHsTXwVVSttMcY8pcAFmXSqo3x4MuUTG/
    jCX3Vftj0r3EM5M8ImY1rzA/jqTTLJg00rD+DmuDABcqQvoXw/RV8w1yTRi5BPoH
    DFD/AWTt/YgMvk1l2Yq/xI8VbMUIpjBoGXxWsSevQ5i2s1mk9/yZzu0Ysp1tTlzD
    qOPa4ysFjBitdXiwfxjxtv5nXqOCP5rheKO0sWLk0fetMp1OV5JSJMAJw6c2ZMkl
    U2WMqAEpRjdE/vHfIuNg+yGaRRqI07NZRQIDAQABo4GXMIGUMA4GA1UdDwEB/wQE
    AwICpDATBgNVHSUEDDAKBggrBgEFBQcDATAPBgNVHRMBAf8EBTADAQH/MB0GA1Ud
    DgQWBBQR5QIzmacmw78ZI1C4MXw7Q0wJ1jA9BgNVHREENjA0ggtleGFtcGxlLmNv
    bYINKi5leGFtcGxlLmNvbYcEfwAAAYcQAAAAAAAAAAAAAAAAAAAAATANBgkqhkiG
    9w0BAQsFAAOCAQEACrRNgiioUDzxQftd0fwOa6iRRcPampZRDtuaF68yNHoNWbOu
    LUwc05eOWxRq3iABGSk2xg+FXM3DDeW4HhAhCFptq7jbVZ+4Jj6HeJG9mYRatAxR
    Y/dEpa0D0EHhDxxVg6UzKOXB355n0IetGE/aWvyTV9SiDs6QsaC57Q9qq1/mitx5
    2GFBoapol9L5FxCc77bztzK8CpLujkBi25Vk6GAFbl27opLfpyxkM+rX/T6MXCPO
    6/YBacNZ7ff1/57Etg4i5mNA6ubCpuc4Gi9oYqCNNohftr2lkJr7REdDR6OW0lsL
    rF7r4gUnKeC7mYIH1zypY7laskopiLFAfe96Kg==
    -----END CERTIFICATE-----
  target:
    labels:
      ring: canary
    renderRegistryRef:
      name: local
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:02Z"
    message: running the step kubernetes
    observedGeneration: 2
    reason: Provisioning
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:06Z"
    message: ""
    observedGeneration: 2
    reason: Provisioning
    status: "True"
    type: Processing
  observedGeneration: 2
  step: kubernetes
  steps:
  - name: machines
    since: "2026-12-30T06:38:08Z"
    state: Done
  - name: kubernetes
    since: "2026-12-30T06:38:10Z"
    state: Started
  - name: network
    since: "2026-12-30T06:37:48Z"
    state: Done
  - name: keys
    since: "2026-12-30T06:37:48Z"
    state: Done
  - name: repository
    since: "2026-12-30T06:37:49Z"
    state: Outdated
  - name: flux
    since: "2026-12-30T06:37:51Z"
    state: Done
  - name: delivery
    since: "2026-12-30T06:37:51Z"
    state: Done

---
apiVersion: code.windlass.dev/v1
kind: CodeInstance
metadata:
  creationTimestamp: "2026-12-30T06:36:42Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 9
  labels:
    windlass.dev/environment: bumvsetjl
  name: code
  namespace: bumvsetjl
  resourceVersion: "11974"
  uid: 2d7a1a20-d572-4302-9e8c-497abdd16322
spec:
  backup:
    cronSchedule: 0 4 * * *
    enabled: true
    persistentVolumeClaim:
      enabled: true
      size: 5Gi
      storageClass: bumvsetjl
  deletionPolicy: Retain
  edition: ee
  gitData:
    storageClass: standard
    storagePerReplicaGb: 50
  network:
    web:
      hostname: code.example.com
  scaling:
    targetUserCount: 100
  storages:
    postgres:
      external:
        database: gitlab
        host: 127.0.0.1
        password: secret/stores/postgres
        port: 45199
        praefectDatabase: praefect
        username: gitlab
    redis:
      external:
        auth:
          enabled: true
          password: secret/stores/redis
        host: 127.0.0.1
        port: 39435
    s3:
      external:
        accessKey: secret/stores/s3-id
        endpoint: http://127.0.0.1:28129
        provider: Generic
        secretKey: secret/stores/s3-key
status:
  components:
  - kind: Deployment
    message: of 1 pods, 1 are current and 1 available
    name: code-toolbox
    ready: true
  - kind: StatefulSet
    message: of 1 pods, 1 are current and 1 available
    name: code-gitaly
    ready: true
  - kind: StatefulSet
    message: of 1 pods, 1 are current and 1 available
    name: code-search
    ready: true
  conditions:
  - lastTransitionTime: "2026-12-30T06:37:54Z"
    message: running Helm
    observedGeneration: 9
    reason: Provisioning
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:37:58Z"
    message: ""
    observedGeneration: 9
    reason: Provisioning
    status: "True"
    type: Processing
  observedGeneration: 9
  releases:
  - chart: gitlab-9.9.1
    name: code
    revision: 12
  - chart: opensearch-3.6.0
    name: code-search
    revision: 1
  searchURL: http://code-search.bumvsetjl.svc:9200
  url: https://code.example.com
---
apiVersion: code.windlass.dev/v1
kind: CodeInstance
metadata:
  creationTimestamp: "2026-12-30T06:38:06Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-12-30T06:38:10Z"
  finalizers:
  - windlass.dev/finalizer
  generation: 2
  labels:
    windlass.dev/environment: bumvsetjl
  name: code
  namespace: bumvsetjl
  resourceVersion: "12258"
  uid: 8a026f88-aaba-4b0f-bc33-1aac4677ce1b
spec:
  backup:
    cronSchedule: 0 4 * * *
    enabled: true
    persistentVolumeClaim:
      enabled: true
      size: 5Gi
      storageClass: bumvsetjl
  deletionPolicy: Delete
  edition: ee
  gitData:
    storageClass: standard
    storagePerReplicaGb: 50
  network:
    web:
      hostname: code.example.com
  scaling:
    targetUserCount: 100
  storages:
    postgres:
      external:
        database: gitlab
        host: 127.0.0.1
        password: secret/stores/postgres
        port: 45199
        praefectDatabase: praefect
        username: gitlab
    redis:
      external:
        auth:
          enabled: true
          password: secret/stores/redis
        host: 127.0.0.1
        port: 39435
    s3:
      external:
        accessKey: secret/stores/s3-id
        endpoint: http://127.0.0.1:28129
        provider: Generic
        secretKey: secret/stores/s3-key
status:
  components:
  - kind: Deployment
    message: of 1 pods, 1 are current and 1 available
    name: code-toolbox
    ready: true
  - kind: Deployment
    message: of 1 pods, 1 are current and 1 available
    name: code-webservice
    ready: true
  - kind: StatefulSet
    message: of 1 pods, 1 are current and 1 available
    name: code-gitaly
    ready: true
  - kind: Job
    message: finished
    name: code-migrations-5ead2c1
    ready: true
  conditions:
  - lastTransitionTime: "2026-12-30T06:38:10Z"
    message: all 4 components are ready
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:38:10Z"
    message: ""
    observedGeneration: 1
    reason: Done
    status: "False"
    type: Processing
  observedGeneration: 1
  releases:
  - chart: gitlab-9.9.1
    name: code
    revision: 1
  url: https://code.example.com

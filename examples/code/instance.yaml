apiVersion: v1
kind: Secret
metadata:
  name: stores
stringData:
  postgres: change-me-postgres
  redis: change-me-redis
  s3-id: change-me-id
  s3-key: change-me-key
---
apiVersion: code.windlass.dev/v1
kind: CodeInstance
metadata:
  name: code
spec:
  scaling:
    targetUserCount: 100
  gitData:
    storageClass: standard
    storagePerReplicaGb: 50
  storages:
    postgres:
      external:
        host: postgres
        database: gitlab
        username: gitlab
        password: secret/stores/postgres
        praefectDatabase: praefect
    redis:
      external:
        host: redis
        auth:
          enabled: true
          password: secret/stores/redis
    s3:
      external:
        provider: Generic
        endpoint: http://minio:9000
        accessKey: secret/stores/s3-id
        secretKey: secret/stores/s3-key
  network:
    web:
      hostname: code.example.com
  backup:
    enabled: true
    cronSchedule: "0 2 * * *"
    persistentVolumeClaim:
      enabled: true
      size: 20Gi

{{define "objects"}}
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaNodePool
metadata:
  name: nodes
  labels: {strimzi.io/cluster: kafka-cluster}
spec:
  replicas: 3
  roles: [controller, broker]
  storage: {type: persistent-claim, size: 50Gi, class: {{.Class ""}}, deleteClaim: false}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: kafka-cluster}
spec:
  kafka:
    listeners:
      - {name: plain, port: 9092, type: internal, tls: false}
      - {name: tls, port: 9093, type: internal, tls: true}
    config:
      default.replication.factor: 3
      min.insync.replicas: 2
      offsets.topic.replication.factor: 3
      transaction.state.log.replication.factor: 3
  entityOperator: {topicOperator: {}, userOperator: {}}
{{end}}

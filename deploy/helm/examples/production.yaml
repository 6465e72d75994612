# Payments, forwarding, a Kafka user of its own for the role that faces the internet, an ingress and alerts.
image:
  repository: registry.example/semel
config:
  kafka:
    bootstrap.servers: kafka-1:9093,kafka-2:9093,kafka-3:9093
    security.protocol: SASL_SSL
    sasl.mechanism: SCRAM-SHA-512
    sasl.jaas.config: >-
      org.apache.kafka.common.security.scram.ScramLoginModule required
      username="semel" password="${file:/secrets/kafka/semel}";
  database:
    url: jdbc:postgresql://postgres:5432/semel?sslmode=verify-full&sslrootcert=/secrets/postgres/ca.crt
    user: semel
    password: ${file:/secrets/postgres/password}
  topics:
    partitions: 12
  operators:
    oncall: ${file:/secrets/operators/oncall}
    support: {token: "${file:/secrets/operators/support}", role: support}
  merchants:
    shop:
      api-keys: ["${file:/secrets/shop/api-key}"]
  sources:
    shop-stripe:
      merchant: shop
      provider: stripe
      mode: live
      secrets: ["${file:/secrets/stripe/webhook}"]
      api: {key: "${file:/secrets/stripe/api-key}", backfill-every: 15m, fetch-every: 6h}
      forward: {url: "https://shop.example/stripe", secret: "${file:/secrets/shop/handler}"}
roles:
  ingest:
    replicas: 3
    config:
      kafka:
        sasl.jaas.config: >-
          org.apache.kafka.common.security.scram.ScramLoginModule required
          username="semel-ingest" password="${file:/secrets/kafka/ingest}";
ingress:
  enabled: true
  host: hooks.shop.example
  tlsSecretName: hooks-tls
networkPolicy:
  enabled: true
  privateFrom:
    - namespaceSelector:
        matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [shop, monitoring]}]
monitoring:
  podMonitor: true
  alertRules: true

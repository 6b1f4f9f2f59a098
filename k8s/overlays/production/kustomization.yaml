# For stores that you run yourself. Copy it, and change the image and the addresses.
# docs/kubernetes.md lists the two Secrets that it expects.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: waystone
resources: [../../base]
components:
  - ../../components/node-address
  # With no Prometheus adapter, also:
  # - ../../components/cpu-autoscaling
images:
  - {name: waystone, newName: registry.example.com/waystone, newTag: 0.2.0}
configMapGenerator:
  - name: waystone
    behavior: merge
    literals:
      - WAYSTONE_CONSUL=https://consul-server.consul.svc:8501
      - WAYSTONE_CONSUL_TLS_NAME=server.dc1.consul
      - WAYSTONE_CONSUL_CA=/etc/waystone/secrets/consul-ca.pem
      - WAYSTONE_CONSUL_TOKEN_FILE=/etc/waystone/secrets/consul-token
      - WAYSTONE_REDIS_CA=/etc/waystone/secrets/redis-ca.pem
      - OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=http://otel-collector.monitoring.svc:4317
      - OTEL_EXPORTER_OTLP_PROTOCOL=grpc
      - OTEL_TRACES_SAMPLER=parentbased_traceidratio
      - OTEL_TRACES_SAMPLER_ARG=0.1
patches:
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      - {op: replace, path: /spec/minReplicas, value: 2}
  - target: {kind: Deployment, labelSelector: "app.kubernetes.io/component=zone,land"}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests, value: {cpu: "1", memory: 512Mi}}

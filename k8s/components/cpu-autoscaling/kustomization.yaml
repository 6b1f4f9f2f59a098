# For a cluster with no Prometheus adapter. It needs only the metrics server.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      - op: replace
        path: /spec/metrics
        value:
          # Up to 1,500 players a zone ticks on one core, so this is in cores and not a share of its request.
          - type: Resource
            resource: {name: cpu, target: {type: AverageValue, averageValue: 600m}}

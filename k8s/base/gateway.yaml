apiVersion: apps/v1
kind: Deployment
metadata:
  name: waystone-gateway
  labels: &labels {app.kubernetes.io/name: waystone, app.kubernetes.io/component: gateway}
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      terminationGracePeriodSeconds: 15
      topologySpreadConstraints:
        - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: *labels}}
        - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: *labels}}
      containers:
        - name: waystone
          image: waystone
          # The ConfigMap's ports are the zones'. These belong with the Services and the probes.
          args: [gateway, --port=7700, --metrics-port=7701]
          ports:
            - {name: grpc, containerPort: 7700}
            - {name: metrics, containerPort: 7701}
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
          lifecycle:
            # Time for the Service to stop sending players here.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          volumeMounts:
            - {name: tls, mountPath: /etc/waystone/tls, readOnly: true}
      volumes:
        - name: tls
          secret:
            secretName: waystone-gateway-tls
            items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]
---
apiVersion: v1
kind: Service
metadata:
  name: waystone-gateway
spec:
  type: LoadBalancer
  # Logins are rate-limited by the player's address, so it must reach the gateway unchanged.
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/name: waystone, app.kubernetes.io/component: gateway}
  ports:
    - {name: grpc, port: 7700, targetPort: grpc}
    # The same port, so that a link for browsers needs no number.
    - {name: https, port: 443, targetPort: grpc}
---
# For Prometheus, which scrapes each pod.
apiVersion: v1
kind: Service
metadata:
  name: waystone-gateway-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: waystone, app.kubernetes.io/component: gateway}
  ports:
    - {name: metrics, port: 7701, targetPort: metrics}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: waystone-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: waystone, app.kubernetes.io/component: gateway}

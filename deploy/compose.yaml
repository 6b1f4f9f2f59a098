# A watched cluster on one machine. See docs/deploying.md.
#
#   deploy/make-secrets compose
#   docker compose -f deploy/compose.yaml up --build --detach
#
# Waystone is on the host's network, where each zone takes free ports from a range, so that
# `--scale ashlands=3` just works. So is everything else, and no port is published: before Docker
# 28, the local network can reach a container's port even if it is published only on 127.0.0.1.
# Everything listens on loopback. BIND opens the gateway and the zones, and never a store.
name: waystone

x-waystone: &waystone
  image: ${IMAGE:-waystone}
  pull_policy: never
  network_mode: host
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  secrets: [secret, database-url, redis-url]

x-settings: &settings
  WAYSTONE_SECRET_FILE: /run/secrets/secret
  WAYSTONE_DATABASE_URL_FILE: /run/secrets/database-url
  WAYSTONE_REDIS_URL_FILE: /run/secrets/redis-url
  WAYSTONE_INTERNAL_BIND: 127.0.0.1
  WAYSTONE_CONSUL: http://127.0.0.1:27500
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: http://127.0.0.1:27317
  OTEL_EXPORTER_OTLP_PROTOCOL: grpc

x-server: &server
  <<: *waystone
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}
    consul: {condition: service_started}
  healthcheck:
    test: [CMD, waystone, health, ready]
    interval: 5s

x-zone: &zone
  <<: *server
  environment:
    <<: *settings
    WAYSTONE_BIND: ${BIND:-127.0.0.1}
    WAYSTONE_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}
    WAYSTONE_PORT: 27000-27099
    WAYSTONE_RPC_PORT: 27100-27199
    WAYSTONE_METRICS_PORT: 27200-27299

services:
  meadows:
    <<: *zone
    command: [zone, --world, Ember, --land, Meadows]
  ashlands:
    <<: *zone
    command: [zone, --world, Ember, --land, Ashlands]
  barrow:
    <<: *zone
    command: [zone, --world, Ember, --land, Barrow]
  standby:
    <<: *zone
    command: [zone, --world, Ember, --standby]

  gateway:
    <<: *server
    command: [gateway, --tls-cert, /run/secrets/tls.crt, --tls-key, /run/secrets/tls.key]
    secrets: [secret, database-url, redis-url, tls.crt, tls.key]
    environment:
      <<: *settings
      WAYSTONE_BIND: ${BIND:-127.0.0.1}
      WAYSTONE_METRICS_PORT: "7701"

  migrate:
    <<: *waystone
    build: {context: .., dockerfile: deploy/image/Containerfile}
    command: [migrate, --wait, 2m]
    environment: *settings
    depends_on: [postgres]

  bots:
    <<: *waystone
    profiles: [bots]
    command: [bots, --count, "${BOTS:-100}", --ramp, 10s, --duration, "${DURATION:-5m}"]
    env_file: [{path: secrets/gateway.env, required: false}]
    environment: *settings
    depends_on:
      gateway: {condition: service_healthy}
      meadows: {condition: service_healthy}
      ashlands: {condition: service_healthy}
      barrow: {condition: service_healthy}

  postgres:
    image: docker.io/library/postgres:15
    restart: unless-stopped
    network_mode: host
    command: [postgres, -c, listen_addresses=127.0.0.1, -c, hba_file=/etc/pg_hba.conf]
    environment:
      PGPORT: "27432"
      POSTGRES_USER: waystone
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres-password
    configs: [{source: pg_hba.conf, target: /etc/pg_hba.conf}]
    secrets: [postgres-password]
    volumes: ["postgres:/var/lib/postgresql/data"]

  redis:
    image: docker.io/library/redis:7
    restart: unless-stopped
    network_mode: host
    command: [redis-server, /run/secrets/redis.conf, --bind, 127.0.0.1, --port, "27379"]
    secrets: [redis.conf]

  # It keeps nothing, and need not: zones register again within seconds.
  consul:
    image: docker.io/hashicorp/consul:1.20
    restart: unless-stopped
    network_mode: host
    command:
      - agent
      - -dev
      - -bind=127.0.0.1
      - -client=127.0.0.1
      - -log-level=warn
      - -hcl=ports { http = 27500 server = 27501 serf_lan = 27502 serf_wan = -1 dns = -1 grpc = -1 }

  collector:
    image: docker.io/otel/opentelemetry-collector:0.116.1
    restart: unless-stopped
    network_mode: host
    command:
      - --config=/etc/otelcol/config.yaml
      - --set=receivers.otlp.protocols.grpc.endpoint=127.0.0.1:27317
      - --set=exporters.otlp.endpoint=127.0.0.1:27318
      - --set=service.telemetry.metrics.level=none
    volumes: ["./monitoring/collector.yaml:/etc/otelcol/config.yaml:ro"]

  jaeger:
    image: docker.io/jaegertracing/all-in-one:1.64.0
    restart: unless-stopped
    network_mode: host
    environment:
      MEMORY_MAX_TRACES: "50000"
      # It would trace itself, to the usual port.
      OTEL_TRACES_SAMPLER: always_off
      QUERY_HTTP_SERVER_HOST_PORT: 127.0.0.1:16686
      COLLECTOR_OTLP_GRPC_HOST_PORT: 127.0.0.1:27318
      # Unused, but it would open each on every address.
      COLLECTOR_OTLP_HTTP_HOST_PORT: 127.0.0.1:27319
      COLLECTOR_GRPC_SERVER_HOST_PORT: 127.0.0.1:27320
      COLLECTOR_HTTP_SERVER_HOST_PORT: 127.0.0.1:27321
      QUERY_GRPC_SERVER_HOST_PORT: 127.0.0.1:27322
      ADMIN_HTTP_HOST_PORT: 127.0.0.1:27323

  prometheus:
    image: docker.io/prom/prometheus:v2.55.1
    restart: unless-stopped
    network_mode: host
    command:
      - --config.file=/etc/waystone/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=127.0.0.1:9090
    volumes: ["./monitoring:/etc/waystone:ro", "prometheus:/prometheus"]

  grafana:
    image: docker.io/grafana/grafana:11.4.0
    restart: unless-stopped
    network_mode: host
    environment:
      GF_SERVER_HTTP_ADDR: 127.0.0.1
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana-password
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/waystone/dashboard.json
      PROMETHEUS_URL: http://127.0.0.1:9090
    secrets: [grafana-password]
    volumes:
      - ./monitoring/dashboard.json:/etc/waystone/dashboard.json:ro
      - ./monitoring/grafana/datasource.yaml:/etc/grafana/provisioning/datasources/waystone.yaml:ro
      - ./monitoring/grafana/provider.yaml:/etc/grafana/provisioning/dashboards/waystone.yaml:ro

configs:
  # The image's own rules ask for no password on loopback, which here is the host's.
  pg_hba.conf:
    content: |
      local all all trust
      host all all 127.0.0.1/32 scram-sha-256

volumes:
  postgres:
  prometheus:

secrets:
  secret: {file: secrets/secret}
  database-url: {file: secrets/database-url}
  redis-url: {file: secrets/redis-url}
  tls.crt: {file: secrets/tls.crt}
  tls.key: {file: secrets/tls.key}
  postgres-password: {file: secrets/postgres-password}
  redis.conf: {file: secrets/redis.conf}
  grafana-password: {file: secrets/grafana-password}

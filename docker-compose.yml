# docker compose up                                       the server
# docker compose --profile bots up                        the server, and simulated players
# docker compose --profile cluster up --scale server=0    a process for each zone: docs/how-to/run-a-cluster.md
name: teem

x-teem: &teem
  build: .
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings # each is passed on only if it is set
  TEEM_ADMIN_TOKEN:
  TEEM_GUESTS:
  TEEM_REGISTRATION:
  TEEM_RESERVED_NAMES:
  TEEM_JWT_KEY:
  TEEM_JWT_AUDIENCE:
  TEEM_JWT_ISSUER:
  TEEM_ORIGINS:
  TEEM_MAX_PER_ADDRESS:
  TEEM_EXEMPT:
  TEEM_LOG_FORMAT:

x-zone: &zone
  <<: *teem
  profiles: [cluster]
  environment:
    <<: *settings
    TEEM_DB: postgresql://teem@postgres:5432/teem
    PGPASSWORD: ${TEEM_DB_PASSWORD:-}
    TEEM_BUS: nats://teem:${TEEM_BUS_PASSWORD:-}@nats:4222
    TEEM_TRUSTED_PROXIES: ${TEEM_CLUSTER_NETWORK:-172.31.251.0/24},${TEEM_TRUSTED_PROXIES:-}
  networks: [cluster]
  depends_on:
    postgres: {condition: service_healthy}
    nats: {condition: service_healthy}
  healthcheck: # the image's own check, run more often
    interval: 3s
  stop_grace_period: 40s # 20 s for the last save, and 8 s for a standby to take over
  restart: unless-stopped

x-service: &service
  profiles: [cluster]
  security_opt: ["no-new-privileges:true"]
  networks: [cluster]
  restart: unless-stopped

services:
  server:
    <<: *teem
    command: [serve, "${TEEM_WORLD:-meadow}"]
    ports:
      - "${TEEM_PUBLISH:-127.0.0.1:8765}:8765"
    environment:
      <<: *settings
      TEEM_DB:
      TEEM_TRUSTED_PROXIES:
    volumes: ["data:/home/teem/teem-data", "run:/home/teem/run"]
    stop_grace_period: 30s # the last save is tried for 20 s
    restart: unless-stopped

  bots:
    <<: *teem
    profiles: [bots]
    command:
      - load
      - ws://127.0.0.1:8765/ws
      - --players=${TEEM_PLAYERS:-50}
      - --seconds=${TEEM_SECONDS:-300}
    # The bots share the server's network and its run folder, so that they find its token.
    network_mode: service:server
    volumes: ["run:/home/teem/run:ro"]
    depends_on:
      server:
        condition: service_healthy
    healthcheck:
      disable: true

  meadow:
    <<: *zone
    command: [serve, meadow, --zone=meadow, --public-url=/via/meadow/ws]

  cave:
    <<: *zone
    command: [serve, meadow, --zone=cave, --zone=barrow, --public-url=/via/cave/ws]

  standby: # one standby covers every zone
    <<: *zone
    command: [serve, meadow, --public-url=/via/standby/ws]
    depends_on:
      meadow: {condition: service_healthy}
      cave: {condition: service_healthy}

  # This service and NATS require a password. Having Compose check it would stop `server` too.
  postgres:
    <<: *service
    image: postgres:15.14-bookworm
    environment:
      POSTGRES_USER: teem
      POSTGRES_PASSWORD: ${TEEM_DB_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: # over TCP, which the image's first, temporary server does not listen on
      test: [CMD, pg_isready, --quiet, --dbname=postgresql://teem@postgres:5432/teem]
      interval: 3s
      start_period: 30s

  nats:
    <<: *service
    image: nats:2.10.29-alpine
    command:
      - sh
      - -c
      - exec nats-server --port 4222 --http_port 8222 --user teem --pass "$${TEEM_BUS_PASSWORD:?}"
    environment:
      TEEM_BUS_PASSWORD:
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 3s

  proxy:
    <<: *service
    image: haproxy:2.8.15-alpine
    command: [haproxy, -f, /etc/teem/haproxy.cfg]
    ports:
      - "${TEEM_PROXY_PUBLISH:-127.0.0.1:8080}:8080"
    volumes: ["./deploy:/etc/teem:ro"]
    networks: [default, cluster]
    depends_on:
      standby: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/livez"]
      interval: 3s

  prometheus:
    <<: *service
    image: prom/prometheus:v2.53.4
    command:
      - --config.file=/etc/teem/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=0.0.0.0:9090
    ports:
      - "${TEEM_PROMETHEUS_PUBLISH:-127.0.0.1:9090}:9090"
    volumes: ["./deploy:/etc/teem:ro", "prometheus:/prometheus"]
    secrets: [admin_token]
    networks: [default, cluster]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 10s

  cluster-bots:
    <<: *teem
    profiles: [cluster]
    command:
      - load
      - ws://proxy:8080/ws
      - --reconnect
      - --players=${TEEM_PLAYERS:-50}
      - --seconds=${TEEM_SECONDS:-300}
    environment:
      TEEM_ADMIN_TOKEN:
    depends_on:
      proxy: {condition: service_healthy}
    healthcheck:
      disable: true

secrets:
  admin_token: {environment: TEEM_ADMIN_TOKEN}

networks:
  cluster:
    internal: true
    ipam:
      config: [{subnet: "${TEEM_CLUSTER_NETWORK:-172.31.251.0/24}"}]
  default: # a fixed subnet, so a proxy on the host always connects from the gateway, 172.31.250.1
    ipam:
      config: [{subnet: "${TEEM_NETWORK:-172.31.250.0/24}"}]

volumes:
  data:
  run:
  postgres:
  prometheus:

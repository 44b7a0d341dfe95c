# docker compose up                   the server
# docker compose --profile bots up    the server, and simulated players
name: teem

x-teem: &teem
  build: .
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *teem
    command: [serve, "${TEEM_WORLD:-meadow}"]
    ports:
      - "${TEEM_PUBLISH:-127.0.0.1:8765}:8765"
    environment:
      TEEM_EXEMPT: "127.0.0.0/8,::1,${TEEM_BOTS_NETWORK:-172.31.250.0/24}"
      # These are passed on only if they are set.
      TEEM_ADMIN_TOKEN:
      TEEM_DB:
      TEEM_GUESTS:
      TEEM_REGISTRATION:
      TEEM_TRUSTED_PROXIES:
      TEEM_ORIGINS:
      TEEM_MAX_PER_ADDRESS:
      TEEM_LOG_FORMAT:
    volumes: ["data:/home/teem/teem-data"]
    networks: [default, bots]
    stop_grace_period: 30s # the last save is tried for 20 s
    restart: unless-stopped

  bots:
    <<: *teem
    profiles: [bots]
    command:
      - load
      - ws://server:8765/ws
      - --players=${TEEM_PLAYERS:-50}
      - --seconds=${TEEM_SECONDS:-300}
    networks: [bots]
    depends_on:
      server:
        condition: service_healthy
    healthcheck:
      disable: true

networks:
  bots: # no published port leads into it, so only the bots are exempt from the limits by address
    internal: true
    ipam:
      config: [{subnet: "${TEEM_BOTS_NETWORK:-172.31.250.0/24}"}]

volumes:
  data:

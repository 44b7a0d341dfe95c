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
    restart: unless-stopped

  bots:
    <<: *teem
    profiles: [bots]
    command:
      - load
      - ws://server:8765/ws
      - --players=${TEEM_PLAYERS:-50}
      - --seconds=${TEEM_SECONDS:-300}
    depends_on:
      server:
        condition: service_healthy
    healthcheck:
      disable: true

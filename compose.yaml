# A server and a recorder that share one volume. Their settings are in .env.
x-headway: &headway
  build: .
  env_file: .env
  volumes: [history:/data]
  restart: unless-stopped
  # Each writes what it holds before it ends, which may take 15 seconds.
  stop_grace_period: 20s

services:
  server:
    <<: *headway
    environment:
      DATA_DIR: /data
      KV_PATH: /data/kv.sqlite
      PORT: "8787"
      RECORD_CITIES: ""
    ports: ["127.0.0.1:8787:8787"]
  recorder:
    <<: *headway
    command: record
    environment:
      DATA_DIR: /data
      KV_PATH: /data/kv.sqlite
      RECORD_CITIES: ${RECORD_CITIES:-nyc}

volumes:
  history:

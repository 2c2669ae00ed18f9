# Copy env.example to .env and fill it in, then: docker compose up --detach --build
name: yardwatch

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # which rotates its files

x-image: &image
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true

x-dagster: &dagster
  <<: *image
  env_file: .env
  environment:
    YARDWATCH_DATABASE_URL: postgresql://yardwatch@postgres/yardwatch
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
  volumes:
    - data:/data
    - backups:/backups
    - sockets:/tmp # the UI cancels a run through a socket that the daemon makes here
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    <<: *service
    image: postgres:17
    # A shard takes three connections, and a machine runs up to eight shards.
    command: [postgres, -c, max_connections=200]
    shm_size: 256mb
    environment:
      POSTGRES_USER: yardwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    ports:
      - ${POSTGRES_ADDRESS:-127.0.0.1:5432}:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, yardwatch]
      interval: 5s
      retries: 24

  daemon:
    <<: *dagster
    command: [daemon]

  # Inside a container every address must be open. `ports` decides who can reach it.
  webserver:
    <<: *dagster
    command: [ui, --host, 0.0.0.0, --port, "3000"]
    ports:
      - ${UI_ADDRESS:-127.0.0.1:3000}:3000

  # The one service meant for the public, so it has no secret and can write nothing.
  # `site` is a link into `editions`, so it needs the whole data folder.
  boards:
    <<: *image
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${BOARDS_ADDRESS:-127.0.0.1:8000}:8000
    volumes:
      - data:/data:ro
    depends_on: [daemon]

volumes:
  postgres:
  data:
  backups:
  sockets:

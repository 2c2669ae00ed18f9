# Optional workers. COMPOSE_FILE in .env turns them on; see env.example.
x-broker: &broker
  YARDWATCH_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0

services:
  redis:
    image: redis:7
    restart: unless-stopped
    logging:
      driver: local
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    ports:
      - ${REDIS_ADDRESS:-127.0.0.1:6379}:6379

  daemon:
    environment: *broker

  worker:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [worker]
    init: true
    restart: unless-stopped
    logging:
      driver: local
    env_file: .env
    environment:
      <<: *broker
      YARDWATCH_DATABASE_URL: postgresql://yardwatch@postgres/yardwatch
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    deploy:
      replicas: 2
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

# Set SECRET_KEY and POSTGRES_PASSWORD in the environment, then: docker compose up --build
x-slopewise: &slopewise
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://slopewise@postgres/slopewise
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
    REDIS_URL: redis://redis:6379/0
    SECRET_KEY: ${SECRET_KEY:?}
    SITE_URL: ${SITE_URL:-http://127.0.0.1:8000}
    TRUSTED_PROXIES: ${TRUSTED_PROXIES:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}

services:
  web:
    <<: *slopewise
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 60s
  # These two wait for the web service, because it migrates the database.
  worker:
    <<: *slopewise
    command: [slopewise, worker]
    depends_on:
      web: {condition: service_healthy}
  beat:
    <<: *slopewise
    command: [slopewise, beat]
    depends_on:
      web: {condition: service_healthy}
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: slopewise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, slopewise]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  database:

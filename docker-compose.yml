# Two PostgreSQL servers and Tandem between them: mvn package -DskipTests && DB_PASSWORD=... docker compose up --build
x-postgres: &postgres
  image: postgres:18
  command: [postgres, -c, wal_level=logical]
  environment:
    POSTGRES_DB: shop
    POSTGRES_USER: tandem
    POSTGRES_PASSWORD: &password ${DB_PASSWORD:?choose a password for the two servers}
  healthcheck:
    test: [CMD, pg_isready, --host, 127.0.0.1, --username, tandem, --dbname, shop]
    interval: 2s
    retries: 30

services:
  east:
    <<: *postgres
    ports: ["127.0.0.1:5441:5432"]
  west:
    <<: *postgres
    ports: ["127.0.0.1:5442:5432"]
  tandem:
    build: .
    depends_on:
      east: { condition: service_healthy }
      west: { condition: service_healthy }
    environment:
      EAST_PASSWORD: *password
      WEST_PASSWORD: *password
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - ./config/tandem.yml:/etc/tandem/tandem.yml:ro
      - data:/var/lib/tandem

volumes:
  data:

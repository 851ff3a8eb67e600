# PostgreSQL and MySQL kept in step, with Prometheus and Grafana. docs/monitoring.md says what has been tried.
#
#   mvn package -DskipTests && DB_PASSWORD=... docker compose up --build
x-password: &password ${DB_PASSWORD:?choose a password for the two servers and Grafana}

services:
  east:
    image: postgres:18
    command: [postgres, -c, wal_level=logical, -c, max_slot_wal_keep_size=40GB]
    environment:
      POSTGRES_DB: shop
      POSTGRES_USER: tandem
      POSTGRES_PASSWORD: *password
    # Over TCP, here and for west: the server that sets an image up only listens on a socket.
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tandem, --dbname, shop]
      interval: 2s
      retries: 60
    ports: ["127.0.0.1:5441:5432"]
    volumes:
      - ./compose/east.sql:/docker-entrypoint-initdb.d/east.sql:ro
      - east:/var/lib/postgresql

  west:
    image: mysql:8.4
    command:
      - --gtid-mode=ON
      - --enforce-gtid-consistency=ON
      - --binlog-row-metadata=FULL
      # Leaves every other generated key to east.
      - --auto-increment-increment=2
    environment:
      MYSQL_DATABASE: shop
      MYSQL_USER: tandem
      MYSQL_PASSWORD: *password
      MYSQL_ROOT_PASSWORD: *password
    healthcheck:
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 2s
      retries: 90
    ports: ["127.0.0.1:3341:3306"]
    volumes:
      - ./compose/west.sql:/docker-entrypoint-initdb.d/west.sql:ro
      - west:/var/lib/mysql

  tandem:
    build: .
    depends_on:
      east: { condition: service_healthy }
      west: { condition: service_healthy }
    environment:
      DB_PASSWORD: *password
    read_only: true
    # The SQLite driver loads its library from there.
    tmpfs: ["/tmp:exec,mode=1777"]
    cap_drop: [ALL]
    # A daemon drains for up to 20 s.
    stop_grace_period: 30s
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - ./compose/tandem.yml:/etc/tandem/tandem.yml:ro
      - data:/var/lib/tandem

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/monitoring/alerts.yml:ro

  grafana:
    image: grafana/grafana:12.1.0
    depends_on: [prometheus]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: *password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/tandem.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./compose/grafana-datasources.yml:/etc/grafana/provisioning/datasources/tandem.yml:ro
      - ./compose/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/tandem.yml:ro
      - ./helm/tandem/files/dashboard.json:/etc/grafana/dashboards/tandem.json:ro

volumes:
  east:
  west:
  data:

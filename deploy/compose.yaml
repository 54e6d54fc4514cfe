# Kong, Keycloak and Temporal on PostgreSQL, for the local stack to use. See docs/install.md.
# The passwords are public, so everything listens on loopback only.
name: windlass

x-after-postgres: &after-postgres
  postgres: {condition: service_healthy}

# Kong shares the host's network, to reach upstreams on its loopback.
x-kong: &kong
  image: kong:3.9
  network_mode: host
  environment:
    KONG_DATABASE: postgres
    KONG_PG_HOST: 127.0.0.1
    KONG_PG_PORT: 15432
    KONG_PG_USER: windlass
    KONG_PG_PASSWORD: windlass
    KONG_PROXY_LISTEN: 127.0.0.1:8000
    KONG_ADMIN_LISTEN: 127.0.0.1:8001
    KONG_ADMIN_GUI_LISTEN: "off"

services:
  postgres:
    image: postgres:17
    environment: {POSTGRES_USER: windlass, POSTGRES_PASSWORD: windlass}
    ports: ["127.0.0.1:15432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    configs:
      - {source: databases, target: /docker-entrypoint-initdb.d/databases.sql}
    # Over TCP, since the server that runs the script above listens on a socket only.
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, windlass], interval: 2s, retries: 60}

  kong-schema:
    <<: *kong
    command: [kong, migrations, bootstrap]
    depends_on: *after-postgres

  kong:
    <<: *kong
    depends_on:
      kong-schema: {condition: service_completed_successfully}

  keycloak:
    image: keycloak/keycloak:26.4.7
    command: [start-dev, --features=client-secret-rotation]
    environment:
      KC_DB: postgres
      KC_DB_URL: jdbc:postgresql://postgres/keycloak
      KC_DB_USERNAME: windlass
      KC_DB_PASSWORD: windlass
      KC_BOOTSTRAP_ADMIN_USERNAME: admin
      KC_BOOTSTRAP_ADMIN_PASSWORD: admin
    ports: ["127.0.0.1:8080:8080"]
    depends_on: *after-postgres

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    environment: {SQL_PLUGIN: postgres12, SQL_HOST: postgres, SQL_PORT: 5432, SQL_USER: windlass, SQL_PASSWORD: windlass}
    entrypoint: [sh, -ec]
    command:
      - |
        for schema in temporal visibility; do
          temporal-sql-tool --db $$schema setup-schema -v 0.0
          temporal-sql-tool --db $$schema update-schema -d /etc/temporal/schema/postgresql/v12/$$schema/versioned
        done
    depends_on: *after-postgres

  temporal:
    image: temporalio/server:1.31.0
    environment:
      DB: postgres12
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: windlass
      POSTGRES_PWD: windlass
      VISIBILITY_DBNAME: visibility
      BIND_ON_IP: 0.0.0.0
    ports: ["127.0.0.1:7233:7233"]
    configs:
      - {source: temporal, target: /etc/temporal/config/dynamicconfig/docker.yaml}
    depends_on:
      temporal-schema: {condition: service_completed_successfully}

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    environment: {TEMPORAL_ADDRESS: "temporal:7233"}
    entrypoint: [sh, -c]
    command: [temporal operator namespace describe -n default || temporal operator namespace create -n default]
    restart: on-failure
    depends_on: [temporal]

  temporal-ui:
    image: temporalio/ui:2.49.1
    environment: {TEMPORAL_ADDRESS: "temporal:7233"}
    ports: ["127.0.0.1:8233:8080"]
    depends_on: [temporal]

configs:
  databases:
    content: CREATE DATABASE kong; CREATE DATABASE keycloak; CREATE DATABASE temporal; CREATE DATABASE visibility;
  # The server does not start without this file.
  temporal:
    content: "{}"

volumes:
  postgres:

# A trial of the team server. Its passwords are public, so it is published on loopback only.
#   docker compose -f src/main/docker/compose.yaml up --build --wait
name: lorekeep-trial

services:
  lorekeep:
    build:
      context: ../../..
      dockerfile: src/main/docker/Dockerfile.jvm
    ports:
      - 127.0.0.1:8080:8080
    environment:
      LOREKEEP_PUBLIC_URL: &public-url http://localhost:8080
      LOREKEEP_OIDC_ISSUER: http://localhost:8180/realms/lorekeep
      LOREKEEP_OIDC_URL: http://keycloak:8080/realms/lorekeep
      LOREKEEP_OIDC_CLIENT_ID: lorekeep-pages
      LOREKEEP_TEAM_MEMBERS: staff
      LOREKEEP_TEAM_ADMINS: it
      LOREKEEP_TEAM_WRITERS: global=leads
      LOREKEEP_DATABASE_URL: jdbc:postgresql://postgresql:5432/lorekeep
      LOREKEEP_DATABASE_USER: lorekeep
      LOREKEEP_DATABASE_PASSWORD: &database-password trial
    volumes:
      - notes:/data
    read_only: true
    tmpfs:
      # Libraries unpack native code here.
      - /tmp:exec
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 2g
    stop_grace_period: 30s
    depends_on:
      postgresql:
        condition: service_healthy
      keycloak:
        condition: service_healthy
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:8080/health/ready"]
      interval: 5s
      start_period: 2m

  postgresql:
    image: pgvector/pgvector:0.8.1-pg18
    environment:
      POSTGRES_USER: lorekeep
      POSTGRES_PASSWORD: *database-password
    volumes:
      - vectors:/var/lib/postgresql
    shm_size: 256m
    healthcheck:
      # Over TCP: while the image sets a new database up, it answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lorekeep]
      interval: 5s
      start_period: 1m

  keycloak:
    image: quay.io/keycloak/keycloak:26.7.3
    command: [start-dev, --import-realm]
    ports:
      - 127.0.0.1:8180:8080
    environment:
      # The realm takes its tokens' audience from this, when it is first imported.
      LOREKEEP_PUBLIC_URL: *public-url
      # Tokens name the address that browsers use, while the server gets the keys by the inside one.
      KC_HOSTNAME: http://localhost:8180
      KC_HOSTNAME_BACKCHANNEL_DYNAMIC: "true"
      KC_BOOTSTRAP_ADMIN_USERNAME: admin
      KC_BOOTSTRAP_ADMIN_PASSWORD: trial
    volumes:
      # A user's own space goes by their subject, so the accounts must last as long as the notes.
      - accounts:/opt/keycloak/data
      - ./keycloak/lorekeep-realm.json:/opt/keycloak/data/import/lorekeep-realm.json:ro
    healthcheck:
      # The image has no curl.
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /realms/lorekeep HTTP/1.0\r\nHost:localhost\r\n\r\n' >&3 && read -r _ status _ <&3 && [[ $$status == 200 ]]
      interval: 5s
      start_period: 5m

volumes:
  notes:
  vectors:
  accounts:

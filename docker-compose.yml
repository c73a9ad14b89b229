# TIA with PostgreSQL. See docs/operations.md.
#
# Callers arrive from Docker's gateway address, whoever they are. So the port is published on loopback only, and
# that address must never be in allowedIps. Make the first key with: docker compose exec tia tia keys create NAME
services:
  tia:
    build: .
    restart: unless-stopped
    # Calls and jobs get 60 s to finish.
    stop_grace_period: 75s
    ports:
      - "127.0.0.1:${TIA_PORT:-3100}:3100"
    # Tokens and webhook secrets.
    env_file:
      - path: .env
        required: false
    environment:
      TIA_HOME: /var/lib/tia
      TIA_HOST: 0.0.0.0
      TIA_PORT: "3100"
      TIA_DATABASE_URL: postgresql://tia@postgres/tia
      # Not in the URL, where some characters would need escaping.
      PGPASSWORD: ${TIA_DATABASE_PASSWORD:?Set TIA_DATABASE_PASSWORD in .env}
    volumes:
      - home:/var/lib/tia
      - ./config:/etc/tia/config:ro
      - ./monitors.conf.json:/etc/tia/monitors.conf.json:ro
      - ./impact-rules.conf.json:/etc/tia/impact-rules.conf.json:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tia
      POSTGRES_PASSWORD: ${TIA_DATABASE_PASSWORD:?Set TIA_DATABASE_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image's first-time set-up does not answer.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=tia"]
      interval: 5s
      retries: 12

volumes:
  home:
  database:

networks:
  default:
    ipam:
      config:
        # Fixed, so that trustedProxies can name the gateway, from which a proxy on the host arrives.
        - subnet: 172.31.100.0/24
          gateway: 172.31.100.1

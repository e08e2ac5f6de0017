# Put HOLDFAST_DOMAIN=files.example.com and any other settings in deploy/.env, then: docker compose up -d
name: holdfast

services:
  holdfast:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    restart: unless-stopped
    # A stop lets requests finish for up to 25 seconds.
    stop_grace_period: 40s
    env_file: .env
    environment:
      HOLDFAST_TRUSTED_PROXIES: 172.29.80.2
    volumes:
      - data:/data
    # Converting anything but images needs a sandbox, which Docker's default profiles forbid.
    # See docs/operations/deploy.md before you loosen them.
    # security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      HOLDFAST_DOMAIN: ${HOLDFAST_DOMAIN:?set it in deploy/.env}
      HOLDFAST_UPSTREAM: holdfast:8080
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      default:
        ipv4_address: 172.29.80.2

networks:
  default:
    ipam:
      config:
        # Addresses are handed out from the upper half, so nothing else can take Caddy's.
        - subnet: 172.29.80.0/24
          ip_range: 172.29.80.128/25

volumes:
  data:
  certificates:

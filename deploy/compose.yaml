# Put HOLDFAST_DOMAIN=files.example.com and any other settings in deploy/.env, then: docker compose up -d
name: holdfast

x-logging: &rotated-logs
  driver: json-file
  options: { max-size: 20m, max-file: "5" }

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
      # Caddy, and whatever .env adds, such as a CDN's ranges.
      HOLDFAST_TRUSTED_PROXIES: 172.29.80.2,fd29:80::2,${HOLDFAST_TRUSTED_PROXIES:-}
    logging: *rotated-logs
    volumes:
      - data:/data
      # For HOLDFAST_BACKUP_URL=/backups. It is on this machine, so copy it away, or back up to S3.
      - backups:/backups
    # Converting anything but images needs a sandbox, which Docker's default profiles forbid.
    # See docs/operations/deploy.md before you loosen them.
    # security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      HOLDFAST_DOMAIN: ${HOLDFAST_DOMAIN:?set it in deploy/.env}
      HOLDFAST_UPSTREAM: holdfast:8080
      HOLDFAST_DELIVERY_UPSTREAM: holdfast:8081
    logging: *rotated-logs
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      default:
        ipv4_address: 172.29.80.2
        ipv6_address: fd29:80::2

networks:
  default:
    # Without it, every IPv6 visitor arrives from the gateway's address, and all share one rate limit.
    enable_ipv6: true
    ipam:
      config:
        # Addresses are handed out from the upper half, so nothing else can take Caddy's.
        - subnet: 172.29.80.0/24
          ip_range: 172.29.80.128/25
        - subnet: fd29:80::/64
          ip_range: fd29:80::1:0/112

volumes:
  data:
  backups:
  certificates:

#!/usr/bin/env bash
# Installs the outside programs that optional features, tests and benchmarks use, on Debian or Ubuntu.
# Usage: scripts/install-programs.sh [engines] [scanner] [tests] [bench]     (default: engines scanner tests)
set -euo pipefail

tools="${HOLDFAST_TOOLS_DIR:-$(cd "$(dirname "$0")/.." && pwd)/.tools}"
debian=()
conda=()
[ $# -gt 0 ] || set -- engines scanner tests
for group in "$@"; do
  case "$group" in
    engines)
      debian+=(libreoffice-writer-nogui libreoffice-calc-nogui libreoffice-impress-nogui libreoffice-math-nogui
        fonts-liberation2 fonts-dejavu-core fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji fontconfig chromium
        ffmpeg calibre libarchive-tools p7zip-full poppler-utils qpdf bubblewrap) ;;
    scanner) debian+=(clamav-daemon) ;;
    tests)
      debian+=(postgresql chromium nginx-light varnish curl jq awscli s3cmd restic python3-boto3)
      conda+=(rclone seaweedfs caddy minio-client) ;;
    bench)
      debian+=(nginx-light wrk curl)
      conda+=(seaweedfs minio-server) ;;
    *) echo "Unknown group '$group'. Choose from: engines, scanner, tests, bench." >&2; exit 2 ;;
  esac
done

missing=()
for package in "${debian[@]}"; do
  dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

# Debian lacks these, or has old releases of them.
missing=()
for package in "${conda[@]}"; do
  compgen -G "$tools/conda-meta/$package-[0-9]*.json" >/dev/null || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
  command -v micromamba >/dev/null || { echo "Install micromamba first; it fetches: ${missing[*]}" >&2; exit 1; }
  action=$([ -d "$tools/conda-meta" ] && echo install || echo create)
  micromamba "$action" -q -y -p "$tools" -c conda-forge "${missing[@]}"
fi

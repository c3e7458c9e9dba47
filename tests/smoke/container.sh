#!/usr/bin/env bash
# Takes the Dockerfile's steps without a container engine: the same files, cache and entry point.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR

mkdir "$scratch/app"
(cd "$root" && tar -c --anchored --exclude-from=.dockerignore -- *) | tar -x -C "$scratch/app"
cd "$scratch/app"
export DENO_DIR=$scratch/cache DATA_DIR=$scratch/data KV_PATH=$scratch/kv.sqlite
bash -c "$(sed -n 's/^RUN \(deno .*\)/\1/p' Dockerfile)" 2>/dev/null
read -ra entrypoint <<<"$(sed -n 's/^ENTRYPOINT //p' Dockerfile | tr -d '[]",')"

nowhere=http://127.0.0.1:1
export CATALOG_URL=off NYC_STREETS_URL=off DC_STREETS_URL=off MTA_API_URL=$nowhere MTA_GTFS_URL=$nowhere MTA_STATIONS_URL=$nowhere NYC_ARCHIVE_URL=$nowhere
[[ $("${entrypoint[@]}" call route_otp_summary route=12) == *'"late_trips": 6'* ]]
RECORD_CITIES=nyc timeout --preserve-status 4 "${entrypoint[@]}" record >"$scratch/log" 2>&1
grep -q "Recording nyc" "$scratch/log"
echo "the container's steps work"

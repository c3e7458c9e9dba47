#!/usr/bin/env bash
# Installs the package from a packed tarball and from the last commit, and uses it from elsewhere.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
exec 3< <(exec node "$root/tests/smoke/pretend-archive.js" "$scratch")
archive=$!
trap 'kill "$archive"; rm -rf "$scratch"' EXIT
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
read -r NYC_ARCHIVE_URL <&3

tarball=$scratch/$(cd "$root" && npm pack --silent --pack-destination "$scratch")
if tar -tzf "$tarball" | grep -E '^package/(tests|static/board|static/try)/'; then exit 1; fi

nowhere=http://127.0.0.1:1
export MTA_API_URL=$nowhere MTA_GTFS_URL=$nowhere MTA_STATIONS_URL=$nowhere CATALOG_URL=off NYC_STREETS_URL=off DC_STREETS_URL=off KV_PATH=:memory:
export NYC_ARCHIVE_URL FREEZE_TIME=2026-09-15T12:00:00Z
initialize='{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"smoke","version":"1"}}}'

for source in "$tarball" "git+file://$root"; do
  project=$(mktemp -d -p "$scratch")
  npm install --silent --prefix "$project" "$source"
  headway=$project/node_modules/.bin/headway
  cd "$(mktemp -d -p "$scratch")"
  export DATA_DIR=$PWD/data

  if [[ $source == "$tarball" ]]; then
    board='{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"get_station_predictions","arguments":{"city":"nyc","stationName":"Astor Pl"}}}'
    coproc stdio { DENO_DIR=$scratch/empty "$headway" stdio; }
    input=${stdio[1]} started=$stdio_PID
    printf '%s\n' "$initialize" "$board" >&"$input"
    read -r greeting <&"${stdio[0]}"
    read -r trains <&"${stdio[0]}"
    [[ $greeting$trains ==  *'"name":"headway"'*'Astor Pl'* ]]
    exec {input}>&-
    wait "$started"

    megabytes=$(du -smc "$scratch/empty" "$project/node_modules/headway-mcp" | tail -1 | cut -f1)
    echo "A first start takes $megabytes MB, unpacked, beyond Deno itself"
    ((megabytes < 60))
    [[ $(DENO_DIR=$scratch/empty "$headway" call route_otp_summary route=12) == *'"late_trips": 6'* ]]
  fi

  [[ $("$headway" --version) == $(node -p "require('$root/package.json').version") ]]
  [[ $("$headway" --help) == *"headway call TOOL"* ]]
  [[ $("$headway" call route_otp_summary '{"route":"12"}') == *'"late_trips": 6'* ]]
  [[ $("$headway" call plan_trip '{"city":"nyc","from":"Astor Pl","to":"Bedford Av"}') == *'"line": "L"'* ]]
  [[ $("$headway" stdio <<<"$initialize") == *'"name":"headway"'* ]]

  [[ $("$headway" import nyc --last 1) == *"Imported 1 day"*"161 trips"* ]]
  waits=$("$headway" call get_service_history city=nyc station="Bedford Av" fromTime=07:00 toTime=10:00)
  [[ $(node -p 'JSON.parse(process.argv[1]).overall.meanWaitMinutes' "$waits") == 3 ]]

  port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close(); })')
  ENVIRONMENT=development PORT=$port "$headway" serve >/dev/null 2>&1 &
  server=$!
  served=true
  for path in health "" apps/transit-board.html try assets/try.js assets/try.css; do
    curl -fsS -o /dev/null --retry 20 --retry-delay 1 --retry-connrefused "http://127.0.0.1:$port/$path" 2>/dev/null || served=false
  done
  kill "$server"
  wait "$server"
  $served
  echo "headway works when installed from ${source##*/}"
done

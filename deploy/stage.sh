# shellcheck shell=bash
# A throw-away cluster on this machine, with a raid in the Ashlands and a zone to replace under it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
command -v jq >/dev/null || { echo "this needs jq" >&2; exit 2; }
if [ -z "${WAYSTONE:-}" ]; then
  (cd "$root" && cargo build --locked)
  WAYSTONE=$(cd "$root" && cd "${CARGO_TARGET_DIR:-target}" && pwd)/debug/waystone
fi

work=$(mktemp -d)
export WAYSTONE_DATA=$work/data
strike_the_stage() {
  local pid
  # The newest first, so that players go before their servers.
  for pid in $(jobs -p | sort -rn); do kill -INT "$pid" 2>/dev/null && { wait "$pid" || true; }; done
  rm -rf "$work"
}
trap strike_the_stage EXIT
# Without job control, what starts in the background would ignore Ctrl-C.
set -m

admin() { "$WAYSTONE" admin --json "$@"; }
bots_say() { grep -qs "$1" "$work/bots.log"; }
zone_id() { admin zones | jq --exit-status --raw-output --argjson pid "$1" '.[] | select(.pid == $pid) | .id'; }

# wait_until SECONDS WHAT COMMAND...
wait_until() {
  local deadline=$((SECONDS + $1))
  until "${@:3}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "gave up waiting until $2" >&2; tail -n 5 "$work"/*.log >&2; exit 1; }
    sleep 0.5
  done
}

start_zone() {
  "$WAYSTONE" zone --world Ember --land Ashlands 2>>"$work/zones.log" </dev/null &
  zone=$!
  wait_until 60 "the zone is listed" zone_id $zone
}

start_cluster() {
  "$WAYSTONE" local --port 0 --no-standby --layers Ashlands=0,Barrow=0 &>"$work/local.log" </dev/null &
  wait_until 60 "the cluster is up" test -f "$WAYSTONE_DATA/cluster.env"
  start_zone
}

# start_raid COUNT: returns once the boss has been pulled.
start_raid() {
  "$WAYSTONE" bots --behaviour raid --count "$1" --duration 1h --report "$work/report.json" &>"$work/bots.log" </dev/null &
  # shellcheck disable=SC2034 # for the caller
  bots=$!
  wait_until 120 "the boss is pulled" bots_say boss_fights
}

# As a rollout does: the successor starts, and then the old zone is told to go.
replace_zone() {
  local old=$zone
  start_zone
  echo "replacing $(zone_id "$old") with $(zone_id $zone)"
  kill -TERM "$old"
  wait "$old"
}

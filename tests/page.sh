# shellcheck shell=bash
# Checks of a gateway's front page. Each takes its URL with no slash at the end, and flags for curl.

page_failed() { echo "FAILED: $1" >&2; exit 1; }
fetch() { curl --silent --show-error --fail --noproxy '*' "$@"; }

serves_the_game() {
  local page game headers
  page=$(fetch "${@:2}" "$1/")
  [[ $page == *'>Register</button>'* && $page =~ [A-Za-z0-9._-]+\.wasm ]] || page_failed "$1 has no game"
  game=${BASH_REMATCH[0]}
  headers=$(fetch "${@:2}" --header 'accept-encoding: br' --dump-header - --output /dev/null "$1/assets/$game")
  [[ $headers == *'content-encoding: br'* ]] || page_failed "$game is not compressed: $headers"
  echo "$1 serves $game"
}

says_how_to_get_the_game() {
  [[ $(fetch "${@:2}" "$1/") == *'Get the game'* ]] || page_failed "$1 does not say how to get the game"
}

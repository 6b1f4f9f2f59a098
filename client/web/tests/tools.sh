# shellcheck shell=bash
# Finds or makes what driving a browser takes: Node, the browser, the bundle and the binary.

# shellcheck source=tests/tools.sh
source tests/tools.sh

provide_browser_tools() {
  find_installed_tools
  provide node nodejs nodejs node
  provide npm npm nodejs node
  [ -n "${TESTED_BROWSER:-}" ] || has google-chrome || provide chromium chromium - -
  (cd client/web && { [ node_modules -nt package-lock.json ] || npm ci --no-audit --no-fund --silent; })
}

prepare_browser_run() {
  provide_browser_tools
  TESTED_BROWSER=$(command -v "${TESTED_BROWSER:-chromium}" || command -v google-chrome) ||
    { echo "there is no browser to drive: name one in TESTED_BROWSER" >&2 && return 1; }
  local target
  target=$(mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "${CARGO_TARGET_DIR:-target}" && pwd)
  [ -n "${TESTED_BUNDLE:-}" ] || client/web/build "$target/web"
  [ -n "${TESTED_BINARY:-}" ] || cargo build --locked
  export TESTED_BROWSER TESTED_BUNDLE=${TESTED_BUNDLE:-$target/web}
  export TESTED_BINARY=${TESTED_BINARY:-$target/debug/waystone}
}

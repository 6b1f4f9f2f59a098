# shellcheck shell=bash
# Puts the programs that tests need on PATH, installing them with apt, Homebrew or conda-forge.

# PostgreSQL will not run as root, so root's copy must be where another user can read it.
if [ "$(id -u)" = 0 ]; then
  tools_cache=/var/cache/waystone
else
  tools_cache="${XDG_CACHE_HOME:-$HOME/.cache}/waystone"
fi

has() { command -v "$1" >/dev/null; }

has_software_renderer() { compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json' >/dev/null; }

find_installed_tools() {
  local folder
  for folder in /usr/pgsql-*/bin /usr/lib/postgresql/*/bin /opt/homebrew/opt/postgresql*/bin; do
    if [ -x "$folder/initdb" ]; then PATH="$folder:$PATH"; fi
  done
  for folder in "$tools_cache"/*/bin; do
    if [ -d "$folder" ]; then PATH="$PATH:$folder"; fi
  done
  # Before Debian's, which is built without Consul discovery.
  if [ -d "$tools_cache/prometheus/bin" ]; then PATH="$tools_cache/prometheus/bin:$PATH"; fi
  export PATH
}

apt_install() {
  local as_root=()
  has apt-get || return 1
  if [ "$(id -u)" != 0 ]; then
    has sudo || return 1
    as_root=(sudo)
  fi
  if [ -z "${apt_is_fresh:-}" ]; then
    "${as_root[@]}" apt-get update -qq || true
    apt_is_fresh=1
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

conda_install() {
  local conda
  for conda in micromamba mamba conda; do
    if has "$conda"; then
      "$conda" create -y -q -p "$tools_cache/$1" --override-channels -c conda-forge "$1" >/dev/null
      return
    fi
  done
  return 1
}

# provide PROGRAM APT_PACKAGE CONDA_PACKAGE BREW_FORMULA, with - where there is none.
provide() {
  has "$1" && return
  echo "installing $1" >&2
  { [ "$2" != - ] && apt_install "$2"; } ||
    { [ "$3" != - ] && conda_install "$3"; } ||
    { [ "$4" != - ] && has brew && brew install "$4"; } ||
    echo "cannot install $1: the tests that need it will say that they were skipped" >&2
  find_installed_tools
}

# Unpacked, because installing Debian's package would start a server. conda-forge has none.
provide_pgbouncer() {
  has pgbouncer && return
  local folder="$tools_cache/pgbouncer"
  mkdir -p "$folder/bin"
  { apt_install libc-ares2 libevent-2.1-7 && (cd "$folder" && apt-get download -qq pgbouncer &&
    dpkg --fsys-tarfile pgbouncer_*.deb | tar -x -C bin --strip-components 3 ./usr/sbin/pgbouncer &&
    rm pgbouncer_*.deb); } || provide pgbouncer - - pgbouncer
  find_installed_tools
}

provide_test_tools() {
  find_installed_tools
  provide initdb postgresql postgresql postgresql@17
  provide redis-server redis-server redis-server redis
  provide consul - consul hashicorp/tap/consul
  provide_pgbouncer
  provide pgrep procps procps-ng -
  provide openssl openssl openssl openssl
  [ -d "$tools_cache/prometheus/bin" ] || conda_install prometheus || provide prometheus - - prometheus
  find_installed_tools
  if [ "$(uname)" = Linux ] && ! { has Xvfb && has xdotool && has import && has_software_renderer; }; then
    echo "installing a virtual display and a software renderer" >&2
    apt_install xvfb xdotool imagemagick mesa-vulkan-drivers libvulkan1 \
      libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 ||
      echo "cannot install them: the window's tests will say that they were skipped" >&2
  fi
  if [ "$(uname)" = Linux ]; then
    provide pulseaudio pulseaudio - -
    provide parec pulseaudio-utils - -
  fi
}

# Unpacked, because installing Debian's package would start a server. conda-forge's has no promtool.
provide_promtool() {
  has promtool && return
  local folder="$tools_cache/promtool"
  mkdir -p "$folder/bin"
  (cd "$folder" && apt-get update -qq && apt-get download -qq prometheus &&
    dpkg --fsys-tarfile prometheus_*.deb | tar -x -C bin --strip-components 3 ./usr/bin/promtool &&
    rm prometheus_*.deb) || provide promtool - - prometheus
  find_installed_tools
}

provide_deployment_tools() {
  provide_promtool
  provide docker-compose - docker-compose docker-compose
  provide jq jq jq jq
  provide curl curl curl curl
  provide ss iproute2 - -
  provide buildah buildah - -
  provide busybox busybox-static - -
}

has_rust_targets() {
  local target
  for target; do [ -d "$(rustc --print target-libdir --target "$target" 2>/dev/null)" ] || return; done
}

# Puts a Rust that has these targets on PATH, by rustup or else from conda-forge.
provide_rust_targets() {
  has_rust_targets "$@" && return
  # Two folders down, where find_installed_tools will not take it for the machine's own Rust.
  local conda version=1.96.0
  local prefix="$tools_cache/rust/$version-$1"
  if [ ! -x "$prefix/bin/rustc" ]; then
    echo "installing Rust for $*" >&2
    has rustup && rustup target add "$@" && return
    local packages=(rust "${@/#/rust-std-}" "rust-std-$(rustc --print host-tuple)") libraries=()
    # With its dependencies, conda would also install a C compiler.
    [ "$(uname)" != Linux ] || libraries=(libgcc libstdcxx libzlib)
    for conda in micromamba mamba conda; do
      has $conda || continue
      $conda create -y -q -p "$prefix" --override-channels -c conda-forge --no-deps \
        "${packages[@]/%/=$version}" "${libraries[@]}" >/dev/null
      break
    done
  fi
  PATH="$prefix/bin:$PATH"
  has_rust_targets "$@" && return
  echo "cannot install Rust for $*: that takes rustup, micromamba, mamba or conda" >&2
  return 1
}

# Has the cluster tests run a release build, unless TESTED_BINARY already names one.
build_release_to_test() {
  if [ -z "${TESTED_BINARY:-}" ]; then
    cargo build --release --locked --no-default-features
    TESTED_BINARY="$(cd "${CARGO_TARGET_DIR:-target}" && pwd)/release/waystone"
  fi
  export TESTED_BINARY
}

# Builds 0.1.0 from git, and prints where its binary is.
build_previous_release() {
  local commit=03bc76b folder
  folder=$(mkdir -p "${CARGO_TARGET_DIR:-target}/$commit" && cd "$_" && pwd)
  git archive "$commit" | tar -x -C "$folder" &&
    (cd "$folder" && cargo build --release --locked --no-default-features --target-dir target) &&
    echo "$folder/target/release/waystone"
}

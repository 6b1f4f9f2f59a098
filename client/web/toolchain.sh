# shellcheck shell=bash
# Puts a Rust that can build WebAssembly on PATH, installing its target with rustup or else conda-forge.

# shellcheck source=tests/tools.sh
source tests/tools.sh

wasm_target=wasm32-unknown-unknown
conda_rust_version=1.96.0

has_wasm_target() { [ -d "$(rustc --print target-libdir --target $wasm_target 2>/dev/null)" ]; }

provide_wasm_toolchain() {
  has_wasm_target && return
  # Two folders down, where find_installed_tools will not take it for the machine's own Rust.
  local conda prefix="$tools_cache/wasm/rust-$conda_rust_version"
  if [ ! -x "$prefix/bin/rustc" ]; then
    echo "installing Rust's $wasm_target target" >&2
    has rustup && rustup target add $wasm_target && return
    local packages=(rust "rust-std-$wasm_target" "rust-std-$(rustc --print host-tuple)") libraries=()
    # With its dependencies, conda would also install a C compiler.
    [ "$(uname)" != Linux ] || libraries=(libgcc libstdcxx libzlib)
    for conda in micromamba mamba conda; do
      has $conda || continue
      $conda create -y -q -p "$prefix" --override-channels -c conda-forge --no-deps \
        "${packages[@]/%/=$conda_rust_version}" "${libraries[@]}" >/dev/null
      break
    done
  fi
  PATH="$prefix/bin:$PATH"
  has_wasm_target && return
  echo "cannot install Rust's $wasm_target target: that takes rustup, micromamba, mamba or conda" >&2
  return 1
}

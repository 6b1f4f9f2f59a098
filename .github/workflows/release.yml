# A tag such as v0.2.0 pushes the image, and makes a draft release with an archive for each system.
# Run by hand, it builds the same and publishes nothing.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  web:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: client/web/build web
      - uses: actions/upload-artifact@v4
        with: {name: web, path: web, if-no-files-found: error}

  archive:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        # An archive needs a glibc as new as its builder's, so that is the oldest on offer.
        system: [ubuntu-22.04, macos-15, windows-2022]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      # Windows does not come with the C runtime's DLL.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: web, path: web}
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: deploy/release --web web
      - run: tests/smoke target/release/waystone
      - uses: actions/upload-artifact@v4
        with: {name: "archive-${{ matrix.system }}", path: dist, if-no-files-found: error}

  image:
    needs: archive
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
      - run: docker build -f deploy/image/Containerfile -t waystone .
      - run: docker run --rm waystone --version
      - name: Push it
        if: github.event_name == 'push'
        env:
          TOKEN: ${{ github.token }}
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker tag waystone "$image"
          docker push "$image"

  release:
    if: github.event_name == 'push'
    needs: [archive, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {pattern: "archive-*", path: dist, merge-multiple: true}
      - name: Draft it, with the changelog's top section
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk '/^## / { sections++; next } sections == 1' CHANGELOG.md >notes.md
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes-file notes.md

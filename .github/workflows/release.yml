# A tag such as v1.2.3 builds every system's packages, and gathers them in a draft release.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Match the tag to Cargo.toml
        if: github.ref_type == 'tag'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup update --no-self-update stable
      - run: .ci/run

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The binaries require the build system's glibc or later, so the container pins it at 2.35.
          - system: linux
            runner: ubuntu-24.04
            container: ubuntu:22.04
            packages: dpkg-dev help2man lintian
            targets: x86_64-unknown-linux-gnu
          - system: windows
            runner: ubuntu-24.04
            packages: gcc-mingw-w64-x86-64 nsis zip
            targets: x86_64-pc-windows-gnu
          - system: macos
            runner: macos-latest
            targets: aarch64-apple-darwin x86_64-apple-darwin
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - name: Install the tools that a hosted runner provides
        if: matrix.container
        run: |
          apt-get update
          DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
            build-essential ca-certificates curl git pkg-config sudo tzdata
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          curl --proto '=https' -fsS -o /tmp/rustup-init.sh https://sh.rustup.rs
          sh /tmp/rustup-init.sh -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@v4
      - if: matrix.packages
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends ${{ matrix.packages }}
      - run: rustup update --no-self-update stable && rustup target add ${{ matrix.targets }}
      - run: dist/${{ matrix.system }}.sh
      - if: matrix.system == 'linux'
        run: lintian --fail-on error target/packages/*.deb
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/packages/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [check, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk '/^## / { sections++; next } sections == 1' CHANGELOG.md >notes.md
          (cd packages && sha256sum -- *) >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --title "Sagewright ${GITHUB_REF_NAME#v}" --notes-file notes.md packages/* SHA256SUMS

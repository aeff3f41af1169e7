# Checks each push and pull request on Linux, Windows and macOS.
name: CI
on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: 0

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: .ci/run
      # The rest of .ci/run requires Xvfb and Debian's packages.
      - if: runner.os != 'Linux'
        run: cargo test --locked --no-fail-fast
      - name: Upload the images of failed snapshots
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: snapshots-${{ runner.os }}
          path: tests/snapshots/*.*.png
          if-no-files-found: ignore

  dependencies:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          arguments: --workspace

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  readme:
    name: The README's commands
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: examples/run
      - run: tests/run

  arm:
    name: Arm Linux
    runs-on: ubuntu-24.04-arm
    steps:
      - uses: actions/checkout@v4
      - run: examples/run

  unit:
    name: Unit tests on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: cmake --preset development
      - run: cmake --build --preset development
      - run: ctest --preset development -C Debug --no-tests=error --output-on-failure

  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:12
      # Some tests mount file systems in a namespace of their own.
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

# Builds a project against the newest patch of each CUDA minor. Copy it to .github/workflows/,
# and set CUDAREDIST to what pip should install: a wheel, or git+ and the URL of a CUDARedist repository.
name: CUDA matrix

on: [push, pull_request]

permissions:
  contents: read

env:
  CUDAREDIST: ${{ vars.CUDAREDIST }}

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - run: |
          python3 -m pip wheel --wheel-dir wheel "$CUDAREDIST"
          python3 -m venv tools
          tools/bin/pip install wheel/*.whl
      - id: plan
        run: |
          matrix=$(tools/bin/cudaredist matrix --cuda '12.4...<14' --components nvcc --format github)
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: wheel

  build:
    name: CUDA ${{ matrix.cuda }}
    needs: plan
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: wheel
          path: ${{ runner.temp }}/wheel
      - run: |
          python3 -m venv "$RUNNER_TEMP/tools"
          "$RUNNER_TEMP/tools/bin/pip" install "$RUNNER_TEMP"/wheel/*.whl
          echo "$RUNNER_TEMP/tools/bin" >> "$GITHUB_PATH"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/cudaredist
          key: ${{ matrix.cache_key }}
      - run: cmake -B build ${{ matrix.cmake_args }}
      - run: cmake --build build --parallel

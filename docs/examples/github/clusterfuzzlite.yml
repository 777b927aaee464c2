# Runs the targets of .clusterfuzzlite/ on pull requests. It is for a repository whose root is
# edgewise itself. Copy it to .github/workflows/.
name: edgewise ClusterFuzzLite

on:
  pull_request:

permissions:
  actions: read # the corpus and earlier builds are artifacts
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # Not `memory`, which needs every library to be instrumented.
        sanitizer: [address, undefined]
    steps:
      # The actions clone for themselves, but read project.yaml from here first. Without it they
      # take Ubuntu 20.04, where the targets cannot start.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ github.token }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          language: c
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ github.token }}
          mode: code-change
          fuzz-seconds: 600

# The release gate. Copy it to .github/workflows/, and set what is under `env`.
name: edgewise gate

on:
  pull_request:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # Where the sources of edgewise are in this repository, for example as a submodule.
  EDGEWISE_SOURCE: .
  BACKEND: cpu
  # Write it with `edgewise gate --corpus -b BACKEND --known FILE --update-known`, and commit it.
  KNOWN: edgewise.known
  FUZZ_TIME: 60s

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
          persist-credentials: false
      - name: Install edgewise
        run: |
          "$EDGEWISE_SOURCE/scripts/packages" install build python targets
          make -C "$EDGEWISE_SOURCE" -j"$(nproc)" install PREFIX="$RUNNER_TEMP/edgewise" WITH_ENGINES=no
          echo "$RUNNER_TEMP/edgewise/bin" >>"$GITHUB_PATH"
      # For a compiler of your own, build it here instead, and give the gate --python.
      - name: Install the compiler
        env:
          PIP_NO_CACHE_DIR: 1 # a runner's disk is small, and PyTorch is large
        run: edgewise setup "${BACKEND%%:*}"
      - name: Gate
        run: |
          edgewise gate --corpus -b "$BACKEND" --known "$KNOWN" --fuzz "$FUZZ_TIME" \
            --junit gate.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate
          overwrite: true
          path: |
            gate.xml
            gate-findings

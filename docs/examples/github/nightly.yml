# A nightly campaign in shards. Copy it to .github/workflows/, and set what is under `env`.
name: edgewise nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night starts from the campaign that the last one left.
concurrency: edgewise-nightly

env:
  # Where the sources of edgewise are in this repository, for example as a submodule.
  EDGEWISE_SOURCE: .
  BACKEND: cpu
  # The findings that it lists do not fail the night.
  KNOWN: edgewise.known
  FUZZ_TIME: 1h

defaults:
  run:
    shell: bash

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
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
      # For a compiler of your own, build it here instead, and give the campaign --python.
      - name: Install the compiler
        env:
          PIP_NO_CACHE_DIR: 1 # a runner's disk is small, and PyTorch is large
        run: edgewise setup "${BACKEND%%:*}"
      - uses: actions/cache/restore@v5
        with:
          path: campaign
          key: edgewise-campaign-${{ github.run_id }}-
          restore-keys: edgewise-campaign-
      - name: Fuzz
        env:
          SHARD: ${{ strategy.job-index }}/${{ strategy.job-total }}
        # The seed keeps the cases new, even if the cache has been dropped.
        run: |
          edgewise fuzz -b "$BACKEND" --known "$KNOWN" --time "$FUZZ_TIME" \
            --seed "$GITHUB_RUN_ID" --shard "$SHARD" -o campaign
      # An artifact cannot hold every file name that an engine writes.
      - name: Pack the shard
        if: ${{ always() }}
        run: tar -czf shard.tar.gz campaign
      - uses: actions/upload-artifact@v7
        if: ${{ always() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard.tar.gz
          overwrite: true
          retention-days: 3

  merge:
    needs: fuzz
    # Also when a shard has found a bug, or is lost.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
          persist-credentials: false
      - name: Install edgewise
        run: |
          "$EDGEWISE_SOURCE/scripts/packages" install build
          make -C "$EDGEWISE_SOURCE" -j"$(nproc)" install PREFIX="$RUNNER_TEMP/edgewise" WITH_ENGINES=no
          echo "$RUNNER_TEMP/edgewise/bin" >>"$GITHUB_PATH"
      - uses: actions/cache/restore@v5
        with:
          path: campaign
          key: edgewise-campaign-${{ github.run_id }}-
          restore-keys: edgewise-campaign-
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      # A single artifact lands in `shards` itself, and several each in a folder of their own.
      - name: Merge
        run: |
          mapfile -t archives < <(find shards -name shard.tar.gz)
          folders=()
          for archive in "${archives[@]}"; do
            tar -xzf "$archive" -C "${archive%/*}" || echo "::warning::$archive is damaged"
            folders+=("${archive%/*}/campaign")
          done
          edgewise merge "${folders[@]}" -o campaign 2>&1 | tee merged.txt
      # A shard that cannot be read fails the merge, but the work of the others is kept.
      - name: Report
        if: ${{ !cancelled() }}
        run: |
          sed 's/^/    /' merged.txt >>"$GITHUB_STEP_SUMMARY"
          edgewise report campaign
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && hashFiles('campaign/campaign.state') != '' }}
        with:
          path: campaign
          key: edgewise-campaign-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          overwrite: true
          path: |
            campaign/report.html
            campaign/findings

# Written by `curator install workflow`; run that again to update it.
# Once edited, it is left alone (checksum 23681ba81cb5).
name: curator

on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
  pull_request:
  # A reviewer's push refreshes the summary. The job's own pushes trigger nothing.
  push:
    branches: [curator/memory]

permissions: {}

jobs:
  # Marks new code that repeats a lesson's mistake. Only a check that a person enforced fails it.
  lint:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: "0.13.15"
      - name: Install curator
        run: uv tool install --python 3.12 "$SOURCE"
        env:
          SOURCE: "."
          # No release of any package that is newer than this is installed.
          UV_EXCLUDE_NEWER: "2026-12-31T00:00:00Z"
      - name: Lint
        run: curator lint --diff "$RANGE" --format github
        env:
          RANGE: origin/${{ github.base_ref }}...${{ github.event.pull_request.head.sha }}

  curate:
    if: github.event_name != 'pull_request'
    concurrency:
      group: curator
      cancel-in-progress: false
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: "0.13.15"
      - name: Install curator
        run: uv tool install --python 3.12 "$SOURCE"
        env:
          SOURCE: "."
          # No release of any package that is newer than this is installed.
          UV_EXCLUDE_NEWER: "2026-12-31T00:00:00Z"
      - name: Restore the models
        id: restored
        uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: ~/.cache/huggingface
          key: curator-models-
          restore-keys: curator-models-
      - name: Cache the index
        uses: actions/cache@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: ~/.cache/curator
          key: curator-index-${{ github.run_id }}
          restore-keys: curator-index-
      - name: Curate
        run: curator pr --timeout 300
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }}
      # A saved cache cannot change, so its key is made from the files that it holds.
      - name: List the models
        id: models
        run: |
          mkdir -p ~/.cache/huggingface
          digest=$(find ~/.cache/huggingface -path '*/snapshots/*' | sort | sha256sum | cut -c1-16)
          echo "key=curator-models-$digest" >> "$GITHUB_OUTPUT"
      - name: Save the models
        if: steps.models.outputs.key != steps.restored.outputs.cache-matched-key
        uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: ~/.cache/huggingface
          key: ${{ steps.models.outputs.key }}

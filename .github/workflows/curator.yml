# Written by `curator install workflow`; run that again to update it.
name: curator

on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
  # A reviewer's push refreshes the summary. The job's own pushes trigger nothing.
  push:
    branches: [curator/memory]

permissions: {}

concurrency:
  group: curator
  cancel-in-progress: false

jobs:
  curate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
      - uses: astral-sh/setup-uv@v10.0.1
      - name: Cache the models
        uses: actions/cache@v6
        with:
          path: ~/.cache/huggingface
          key: curator-models-${{ hashFiles('.github/workflows/curator.yml', 'curator.toml') }}
      - name: Cache the index
        uses: actions/cache@v6
        with:
          path: ~/.cache/curator
          key: curator-index-${{ github.run_id }}
          restore-keys: curator-index-
      - name: Curate
        run: uvx --python 3.12 --from "$SOURCE" curator pr --timeout 300
        env:
          SOURCE: "."
          GH_TOKEN: ${{ github.token }}

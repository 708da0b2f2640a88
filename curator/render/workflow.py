"""The GitHub Actions workflow. Its logic lives in `curator pr`."""

import json

PATH = ".github/workflows/curator.yml"
BRANCH = "curator/memory"
FIRST_LINE = "# Written by `curator install workflow`; run that again to update it."

_PUSH = f"""\
  # A reviewer's push refreshes the summary. The job's own pushes trigger nothing.
  push:
    branches: [{BRANCH}]
"""


def render_workflow(source: str, direct: bool) -> str:
    flags = " --direct" if direct else ""
    review = "" if direct else "      pull-requests: write\n"
    return f"""\
{FIRST_LINE}
name: curator

on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
{"" if direct else _PUSH}
permissions: {{}}

concurrency:
  group: curator
  cancel-in-progress: false

jobs:
  curate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
{review}    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{{{ github.event.repository.default_branch }}}}
          fetch-depth: 0
      - uses: astral-sh/setup-uv@v10.0.1
      - name: Cache the models
        uses: actions/cache@v6
        with:
          path: ~/.cache/huggingface
          key: curator-models-${{{{ hashFiles('{PATH}', 'curator.toml') }}}}
      - name: Cache the index
        uses: actions/cache@v6
        with:
          path: ~/.cache/curator
          key: curator-index-${{{{ github.run_id }}}}
          restore-keys: curator-index-
      - name: Curate
        run: uvx --python 3.12 --from "$SOURCE" curator pr --timeout 300{flags}
        env:
          SOURCE: {json.dumps(source)}
          GH_TOKEN: ${{{{ github.token }}}}
"""

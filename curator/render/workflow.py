"""The GitHub Actions workflow. Its logic lives in `curator pr`."""

import json
import re
from datetime import date

from curator.render.checksum import CHECKSUM, is_unedited, with_checksum

PATH = ".github/workflows/curator.yml"
BRANCH = "curator/memory"
FIRST_LINE = "# Written by `curator install workflow`; run that again to update it."

_UV_VERSION = "0.13.15"
_PUSH = f"""\
  # A reviewer's push refreshes the summary. The job's own pushes trigger nothing.
  push:
    branches: [{BRANCH}]
"""
# 0.1.0 and 0.2.0, each with review and with --direct.
_RELEASED = ("813dbf6eaaf2", "1aeceef7a4c9", "7e915c3b1d73", "7a4a5d49d955")


def is_edited(text: str) -> bool:
    template = re.sub(r'(SOURCE|UV_EXCLUDE_NEWER): "[^"\n]*"', r"\1", text)
    return not is_unedited(text, template, _RELEASED)


def render_workflow(source: str, direct: bool, pinned_on: date) -> str:
    """Dependencies are pinned by date, since the runner may need other ones than this machine."""
    flags = " --direct" if direct else ""
    review = "" if direct else "      pull-requests: write\n"
    text = f"""\
{FIRST_LINE}
# Once edited, it is left alone ({CHECKSUM}).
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
        with:
          version: "{_UV_VERSION}"
      - name: Restore the models
        id: restored
        uses: actions/cache/restore@v6
        with:
          path: ~/.cache/huggingface
          key: curator-models-
          restore-keys: curator-models-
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
          # This job can write, so it installs no release of any package that is newer than this.
          UV_EXCLUDE_NEWER: "{pinned_on}T00:00:00Z"
      # A saved cache cannot change, so its key is made from the files that it holds.
      - name: List the models
        id: models
        run: |
          mkdir -p ~/.cache/huggingface
          digest=$(find ~/.cache/huggingface -path '*/snapshots/*' | sort | sha256sum | cut -c1-16)
          echo "key=curator-models-$digest" >> "$GITHUB_OUTPUT"
      - name: Save the models
        if: steps.models.outputs.key != steps.restored.outputs.cache-matched-key
        uses: actions/cache/save@v6
        with:
          path: ~/.cache/huggingface
          key: ${{{{ steps.models.outputs.key }}}}
"""
    return with_checksum(text)

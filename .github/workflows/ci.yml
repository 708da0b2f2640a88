name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # These two files name the models and their revisions.
      - uses: actions/cache@v6
        with:
          path: ~/.cache/huggingface
          key: models-${{ hashFiles('curator/matching/models.py', 'curator/compress/privacy/names.py') }}
          restore-keys: models-
      - uses: mamba-org/setup-micromamba@v2
      # The agents' programs run in namespaces of their own, which Ubuntu denies to plain users.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      PYTHONUTF8: "1" # the tests read their samples in the default encoding
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/cache@v6
        with:
          path: ~/.cache/huggingface
          key: ${{ runner.os }}-models-${{ hashFiles('curator/matching/models.py', 'curator/compress/privacy/names.py') }}
      - uses: astral-sh/setup-uv@v10.0.1
        with:
          python-version: "3.13"
      - run: uv run --extra test python scripts/smoke_test.py
      - run: uv run --extra test pytest -q tests/text tests/journal tests/memory

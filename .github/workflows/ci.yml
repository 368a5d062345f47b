name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.11"
      - run: .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.11"
      - run: uv venv && uv pip install -c constraints.txt -b constraints.txt --editable . --group dev
      - name: Find the runner's own browser, and start it
        run: uv run --no-sync tabbridge doctor
      - name: Run the tests that need no X server, shell script or POSIX signal
        run: >-
          uv run --no-sync pytest -n 2 --dist loadfile
          tests/approvals
          tests/base
          tests/catalog
          tests/forms/test_declared.py
          tests/server/test_protocol.py
          tests/browser/test_flags.py
          tests/cli/test_other_systems.py
          tests/server/test_stdio.py

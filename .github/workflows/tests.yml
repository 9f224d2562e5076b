name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The full check, with all the programs that the tests compare with.
  debian:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory '*' # the checkout is another user's
      - run: .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install -e ".[dev]"
      - name: The README's export has the gallery's bytes
        run: |
          golrec export gosper.txt --gif out.gif
          cmp out.gif outputs/gosper.gif
      - run: golrec build outputs --check --gallery outputs/README.md
      - name: The tests, but for those whose programs are missing
        run: |
          unset CI
          pytest -n auto

name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  check:
    name: Python ${{ matrix.python }}, ${{ matrix.dependencies }} dependencies
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", dependencies: pinned, envs: check }
          - { python: "3.13", dependencies: newest, envs: newest }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Tests, lint, types and the regression gate
        run: .ci/run
        env:
          TOXENV: ${{ matrix.envs }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: leaderboard-${{ matrix.dependencies }}
          path: reports/ci

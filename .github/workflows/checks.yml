name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: rust:1-bookworm
      options: --shm-size=2g
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: Install bzip2, which unpacks micromamba
        run: apt-get update && apt-get install -y bzip2
      - uses: mamba-org/setup-micromamba@v2
      - name: Let git read the checkout, which another user owns
        run: git config --global --add safe.directory '*'
      - run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            chrome: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
          - os: windows-latest
            chrome: C:\Program Files\Google\Chrome\Application\chrome.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      CHROMIUM: ${{ matrix.chrome }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm pack
      - run: cargo test
      - run: node scripts/setup.mjs tests www
      - run: node --test --test-timeout=480000 "tests/browser/*.test.mjs"

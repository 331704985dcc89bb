name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.system }}, Python ${{ matrix.version }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: ubuntu-latest
            version: "3.11"
            python: python3
            browser: /usr/bin/google-chrome
          - system: ubuntu-latest
            version: "3.14"
            python: python3
            browser: /usr/bin/google-chrome
          - system: windows-latest
            version: "3.13"
            python: py
            browser: C:\Program Files\Google\Chrome\Application\chrome.exe
          - system: macos-latest
            version: "3.12"
            python: python3
            browser: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    env:
      BP_BROWSER: ${{ matrix.browser }}
      OPENBLAS_NUM_THREADS: "1"
      PY_PYTHON: ${{ matrix.version }} # which Python `py` starts
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.version }}
          cache: pip
          cache-dependency-path: requirements*.txt
      - name: Install the GBK locale's sources and a Chinese font for the browser
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes locales fonts-wqy-microhei
      - name: Install the course
        run: ${{ matrix.python }} start.py install
      - name: Install nbgrader, whose tests may not be skipped here
        run: ${{ matrix.python }} -m pip --python .venv install -c requirements.txt -e ".[grading]"
      - name: Run the tests and every lesson
        run: ${{ matrix.python }} start.py test

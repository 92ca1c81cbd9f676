# Runs the tests natively on Linux, macOS and Windows.
#
# This workflow has only been checked with actionlint. It has never run on GitHub, so expect to
# adjust it the first time that it does. docs/reference/platforms.md says what has been run.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  MCPW_TEST_NPM: ${{ github.workspace }}/tests/real/node_modules

jobs:
  posix:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the real servers
        run: npm install --prefix tests/real --ignore-scripts --no-package-lock
      - name: Build with the system's libraries, and test
        if: runner.os == 'Linux'
        run: scripts/test
      - name: Build with the wraps, and test
        if: runner.os == 'macOS'
        run: |
          pip install meson ninja
          meson setup build -Dtests=enabled
          meson test -C build --print-errorlogs --timeout-multiplier 2

  windows:
    runs-on: windows-2025
    timeout-minutes: 45
    steps:
      - name: Keep the line ends of the test data
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the real servers
        run: npm install --prefix tests/real --ignore-scripts --no-package-lock
      - name: Install Meson
        run: pip install meson ninja
      # The runner's gcc is mingw-w64's. The library cannot be built with Microsoft's compiler.
      - name: Configure
        run: meson setup build -Dtests=enabled -Dcurl=link --wrap-mode=forcefallback -Dc_link_args=-static
        env:
          CC: gcc
      - name: Build
        run: meson compile -C build
      - name: Run the C tests
        run: meson test -C build --print-errorlogs --timeout-multiplier 2
      - name: Run the command and the Python module
        if: ${{ !cancelled() }}
        working-directory: tests/platforms
        run: python -B -m unittest discover -v -p "test_windows*.py"
        env:
          MCPW_COMMAND: ${{ github.workspace }}\build\cli\mcpw.exe
          MCPW_LIBRARY: ${{ github.workspace }}\build\lib\libmcpw-0.dll
          PYTHONPATH: ${{ github.workspace }}\tests\cli;${{ github.workspace }}\bindings\python

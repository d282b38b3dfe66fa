name: Build
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python packaging/dev.py build
      - name: Try the built program
        run: |
          python="$(ls -d .venv/bin .venv/Scripts 2>/dev/null || true)/python"
          "$python" -m pip install --constraint packaging/constraints.txt psutil
          "$python" -m tests.packaging.try_build dist/rowpick
      # An artifact's own zip would lose the links and the permission to run.
      - run: tar -czf rowpick.tar.gz -C dist rowpick
      - uses: actions/upload-artifact@v4
        with:
          name: rowpick-${{ matrix.system }}
          path: rowpick.tar.gz

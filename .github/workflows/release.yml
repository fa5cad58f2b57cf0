# A tag such as v0.1.0 makes a draft release with the wheels, the binaries and the image.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version of every package
        run: |
          grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" agents/python/pyproject.toml

  build:
    needs: version
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, platform: linux-x86_64 }
          - { os: ubuntu-24.04-arm, platform: linux-arm64 }
          - { os: macos-26, platform: macos-arm64 }
          - { os: windows-2025, platform: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: board-arena-${{ github.ref_name }}-${{ matrix.platform }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/build-wheels
      - run: scripts/try-wheels
      # One archive for each platform, so that a student can install every wheel in it.
      - name: Pack the wheels, and the binaries alone
        run: |
          mkdir "$NAME" dist
          python -m zipfile --create "dist/$NAME-wheels.zip" wheels
          cp LICENSE README.md target/wheels/programs/*/dist/{arena,*-agent}"$SUFFIX" "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: pipx run build --outdir dist agents/python
      - name: Build the image, and try it
        run: |
          docker build --tag "board-arena:$GITHUB_REF_NAME" .
          docker run --rm "board-arena:$GITHUB_REF_NAME" arena match minimax-agent random --games 2
          docker save "board-arena:$GITHUB_REF_NAME" | gzip > "dist/board-arena-$GITHUB_REF_NAME-image.tar.gz"
      - name: Make a draft of the release
        run: |
          (cd dist && sha256sum -- * > ../SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/* SHA256SUMS

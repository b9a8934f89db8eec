# Builds wheels, archives and a source distribution. A tag such as v0.1.0 also drafts a GitHub
# release with them. A manual run only builds and tests them.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Check that the tag names the version in Cargo.toml
        if: github.ref_type == 'tag'
        run: ls "dist/rostf-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v5
        with:
          name: python-sdist
          path: dist
          if-no-files-found: error

  binaries:
    strategy:
      matrix:
        # Each runner builds for its own processor, so that it can run what it built.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          # On Linux, builds in a container with glibc 2.17, so that old distributions can run it.
          manylinux: "2014"
          args: --release --out dist
      - name: Install the wheel and deploy an example
        run: scripts/check-wheel dist/*.whl
      - name: Make an archive from the wheel's executable
        env:
          TARGET: ${{ matrix.target }}
        run: scripts/make-archive dist/*.whl "$TARGET" archives
      - uses: actions/upload-artifact@v5
        with:
          name: python-${{ matrix.target }}
          path: dist
          if-no-files-found: error
      - uses: actions/upload-artifact@v5
        with:
          name: archive-${{ matrix.target }}
          path: archives
          if-no-files-found: error

  github-release:
    if: github.event_name == 'push'
    needs: [sdist, binaries]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: assets
          merge-multiple: true
      - name: Draft the release
        working-directory: assets
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum rostf-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes rostf-* SHA256SUMS

  pypi:
    # Off until the repository is a trusted publisher on PyPI and sets this variable.
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: github-release
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          pattern: python-*
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1

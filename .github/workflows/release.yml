# Builds the program for each system, and publishes the one-file workbench, when a version is tagged.
# It has never been run on GitHub. .ci/run lints it, and runs the two scripts that it calls.
# The repository's Pages source must be "GitHub Actions", and its github-pages environment must
# allow tags.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  program:
    strategy:
      matrix:
        include:
          - { system: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: windows-latest, target: x86_64-pc-windows-msvc }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-latest, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.system }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup update stable
      - run: .ci/release "$TARGET" dist
        shell: bash
        env:
          TARGET: ${{ matrix.target }}
      - uses: actions/upload-artifact@v7
        with:
          name: release-${{ matrix.target }}
          path: dist

  page:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup update stable
      - run: mkdir site && web/build site/index.html && cp site/index.html workbench.html
      - uses: actions/upload-artifact@v7
        with:
          name: release-workbench
          path: workbench.html
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: [program, page]
    runs-on: ubuntu-latest
    environment: github-pages
    permissions:
      contents: write # to make the release
      pages: write # to publish the page
      id-token: write # to show Pages where the page came from
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: release-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/deploy-pages@v5

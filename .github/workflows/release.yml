# For a tag such as v0.1.0, publishes the command for each system, the site and the npm package as a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  # The page that the command's links open. Set the repository's variable if it is not on GitHub Pages.
  FAULTLINE_URL: ${{ vars.FAULTLINE_URL || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}

defaults:
  run:
    shell: bash

jobs:
  command:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          cargo +stable build --release --locked --target "$TARGET"
          scripts/pack-command "target/$TARGET/release/faultline$SUFFIX" "$TARGET" target/pack
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/pack/*

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/pack
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: |
            target/pack/*-site.tar.gz
            target/pack/*.tgz

  publish:
    needs: [command, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # The action finds a release by the version in Cargo.toml.
          test -f "faultline-${GITHUB_REF_NAME#v}-site.tar.gz" || { echo "The tag is not the version in Cargo.toml"; exit 1; }
          sha256sum ./*gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*gz SHA256SUMS

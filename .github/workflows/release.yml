# Builds one file for each system, tries it there, and attaches it to a draft of the tag's release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-22.04 }
          - { system: windows, runner: windows-latest }
          - { system: macos, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && mkdir dist
      - if: matrix.system == 'linux'
        run: |
          cargo rustc --release --locked --bin judge -- -C target-feature=+crt-static
          cp target/release/judge dist
      - if: matrix.system == 'windows'
        env:
          RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo build --release --locked
          cp target/release/judge.exe dist
      - if: matrix.system == 'macos'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --release --locked --target aarch64-apple-darwin --target x86_64-apple-darwin
          lipo -create -output dist/judge target/*-apple-darwin/release/judge
      - name: Check that each known solution gets its verdict
        run: dist/judge verify balloons
      - name: Pack it, as a zip keeps the right to execute
        run: cd dist && 7z a "../judge-${{ matrix.system }}.zip" ./*
      - uses: actions/upload-artifact@v4
        with:
          name: judge-${{ matrix.system }}
          path: judge-${{ matrix.system }}.zip

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes judge-*.zip
        env:
          GH_TOKEN: ${{ github.token }}

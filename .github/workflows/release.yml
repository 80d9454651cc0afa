# Builds the library with each platform's own toolchain, and packs all five into the release archives.
# For a version tag, it also publishes the Unity package for installation by git URL.
name: release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  library:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, os: ubuntu-24.04, targets: x86_64-unknown-linux-gnu }
          - { platform: windows-x86_64, os: windows-2022, targets: x86_64-pc-windows-msvc }
          - { platform: macos, os: macos-14, targets: aarch64-apple-darwin x86_64-apple-darwin }
          - { platform: android-arm64, os: ubuntu-24.04, targets: aarch64-linux-android }
          - { platform: ios-arm64, os: macos-14, targets: aarch64-apple-ios }
    runs-on: ${{ matrix.os }}
    steps:
      # Bash cannot run a script that was checked out with CRLF.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.platform == 'linux-x86_64'
      - run: rustup update stable --no-self-update && rustup default stable && rustup target add ${{ matrix.targets }}
      - run: release/library ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.platform }}
          path: target/libraries
          if-no-files-found: error

  package:
    needs: library
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          path: target/libraries
          merge-multiple: true
      - run: rustup update stable --no-self-update
      - run: release/package
        env:
          SONO_DOCS_URL: ${{ github.server_url }}/${{ github.repository }}/blob/${{ github.sha }}/docs
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  tour:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: |
          cmake -E tar xf sonotrace-sdk-*.zip
          cmake -S sonotrace-sdk-*/examples -B build
          cmake --build build --config Release
          ctest --test-dir build --build-config Release --output-on-failure --no-tests=error

  publish-unity:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: tour
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          release/publish-unity "dist/com.sonotrace.unity-${GITHUB_REF_NAME#v}.tgz" origin

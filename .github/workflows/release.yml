# Pushing a tag such as v0.2.0 publishes the downloads that docs/install.md lists.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag is the crate's version
        run: cargo pkgid | grep -E "[#@]${GITHUB_REF_NAME#v}\$"
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"
      - run: CHROMIUM=$(command -v google-chrome) .ci/run

  page:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup target add wasm32-unknown-unknown
      - run: .ci/page adjutant.html
      - uses: actions/upload-artifact@v6
        with:
          name: page
          path: adjutant.html
          if-no-files-found: error

  program:
    strategy:
      matrix:
        include:
          - { system: windows, runner: windows-latest, targets: x86_64-pc-windows-msvc }
          - { system: macos, runner: macos-latest, targets: aarch64-apple-darwin x86_64-apple-darwin }
          - { system: linux, runner: ubuntu-latest, targets: x86_64-unknown-linux-musl }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGETS: ${{ matrix.targets }}
      # A player need not have Microsoft's runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - if: matrix.system == 'linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq musl-tools
      - name: Build
        run: |
          for target in $TARGETS; do
            rustup target add "$target"
            cargo build --locked --release --target "$target"
          done
          mkdir out
          case $RUNNER_OS in
            Windows) cp target/*/release/adjutant.exe out ;;
            Linux) cp target/*/release/adjutant out ;;
            macOS)
              lipo -create -output out/adjutant target/*/release/adjutant
              codesign --force --sign - out/adjutant
              ;;
          esac
      - name: Verify the stored games, and play one
        run: |
          for game in tests/frozen/*/finished.txt; do
            out/adjutant verify "$game"
          done
          out/adjutant demo
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: out
          if-no-files-found: error

  pack:
    needs: [page, program]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          path: built
      - run: .github/pack built downloads
      - uses: actions/upload-artifact@v6
        with:
          name: downloads
          path: downloads
          if-no-files-found: error

  # The only job that may write, and it runs no code of the project or of its dependencies.
  publish:
    needs: [test, pack]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: downloads
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --title "adjutant ${GITHUB_REF_NAME#v}" \
            --notes "docs/install.md says which file to take, and CHANGELOG.md what is new." ./*

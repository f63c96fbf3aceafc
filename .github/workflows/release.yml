name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, vscode: linux-x64, binary: xpvet }
          - { runner: ubuntu-22.04-arm, vscode: linux-arm64, binary: xpvet }
          - { runner: macos-15, vscode: darwin-arm64, binary: xpvet }
          - { runner: macos-15-intel, vscode: darwin-x64, binary: xpvet }
          - { runner: windows-2025, vscode: win32-x64, binary: xpvet.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: ${{ matrix.binary }}
      VSCODE_TARGET: ${{ matrix.vscode }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Build the binary
        run: |
          rustup update stable
          cargo build --release --locked -p xpvet
          target/release/xpvet check --fail-on never testdata/demo
          mkdir dist
          tar -czf "dist/xpvet-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C target/release "$BINARY"
      - name: Package the extension with it
        working-directory: editors/vscode
        run: |
          mkdir server
          cp "../../target/release/$BINARY" server/
          npm ci
          npm run package -- --target "$VSCODE_TARGET"
          mv xpvet.vsix "../../dist/xpvet-$VSCODE_TARGET.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.vscode }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum xpvet-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes xpvet-* SHA256SUMS

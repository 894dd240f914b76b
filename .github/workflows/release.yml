name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  # Each executable is built on its own platform, so that it can be tried there and macOS can sign it.
  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x64, os: ubuntu-24.04 }
          - { platform: linux-arm64, os: ubuntu-24.04-arm }
          - { platform: darwin-x64, os: macos-15-intel }
          - { platform: darwin-arm64, os: macos-15 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version: 1.5.0
      - run: bun run build
      - name: Sign for macOS
        if: runner.os == 'macOS'
        run: codesign --force --sign - dist/review-tui
      - name: Check that the tag names this version
        run: test "$(dist/review-tui --version)" = "review-tui ${GITHUB_REF_NAME#v}"
      - name: Try the executable
        run: bun test --timeout 60000 test/build.test.ts
      - name: Pack
        run: |
          tar -czf "review-tui-$PLATFORM.tar.gz" LICENSE -C dist review-tui review-tui.notices.txt
          cp dist/review-tui.notices.txt "review-tui-$PLATFORM.notices.txt"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: review-tui-*
          if-no-files-found: error

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Attach the builds and their licence notices to the release
        run: |
          sha256sum review-tui-* > SHA256SUMS
          gh release view "$GITHUB_REF_NAME" > /dev/null || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber review-tui-* SHA256SUMS

# Copy to .github/workflows/maps.yml, and adjust the paths of the maps.
# It expects Tileloom's source in tools/tileloom, as a submodule or a copy.
name: Maps

on: [push, pull_request]

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
          lfs: true # else pictures in Git LFS are only pointers

      - name: Build tl-validate
        run: |
          sudo apt-get update
          sudo apt-get install -y pkg-config libpng-dev zlib1g-dev libcjson-dev libexpat1-dev \
            libpcre2-dev libzstd-dev libjpeg-dev libxxhash-dev libfreetype-dev libfontconfig-dev
          make -C tools/tileloom -j"$(nproc)" build/bin/tl-validate
          echo "$PWD/tools/tileloom/build/bin" >> "$GITHUB_PATH"

      # Findings show as annotations. Add --strict to fail on warnings too.
      # The settings are in tileloom.ini. Add --baseline known.json to accept old findings.
      - name: Check the maps
        run: tl-validate maps/*.tmx --format github

  # For each tag: the maps as the game ships them, with atlases of only the tiles in use.
  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: validate
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
          lfs: true

      - name: Build tl-pack
        run: |
          sudo apt-get update
          sudo apt-get install -y pkg-config libpng-dev zlib1g-dev libcjson-dev libexpat1-dev \
            libpcre2-dev libzstd-dev libjpeg-dev libxxhash-dev libfreetype-dev libfontconfig-dev
          make -C tools/tileloom -j"$(nproc)" build/bin/tl-pack
          echo "$PWD/tools/tileloom/build/bin" >> "$GITHUB_PATH"

      # Add --to tmj for Phaser, or --to lua for LÖVE.
      - name: Pack the maps
        run: tl-pack maps/*.tmx --out-dir release

      - uses: actions/upload-artifact@v4
        with:
          name: maps
          path: release

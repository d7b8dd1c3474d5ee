# Copy into .gitlab-ci.yml, and adjust the paths in the script.
# It expects Tileloom's source in tools/tileloom, as a submodule or a copy.
.tileloom:
  image: debian:stable-slim
  variables:
    GIT_SUBMODULE_STRATEGY: normal
    GIT_LFS_SKIP_SMUDGE: "0" # the runner fetches pictures in Git LFS, even if other jobs skip them
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends gcc libc6-dev make pkg-config libpng-dev
      zlib1g-dev libcjson-dev libexpat1-dev libpcre2-dev libzstd-dev libjpeg-dev libxxhash-dev
      libfreetype-dev libfontconfig-dev
    - make -C tools/tileloom -j"$(nproc)" build/bin/tl-validate build/bin/tl-pack
    - export PATH="$PWD/tools/tileloom/build/bin:$PATH"

validate-maps:
  extends: .tileloom
  script:
    # Findings show as failed tests in the merge request. Add --strict to fail on warnings too.
    # The settings are in tileloom.ini. Add --baseline known.json to accept old findings.
    - tl-validate maps/*.tmx --format junit -o validate.xml
  artifacts:
    when: always
    reports:
      junit: validate.xml

# For each tag: the maps as the game ships them, with atlases of only the tiles in use.
release-maps:
  extends: .tileloom
  needs: [validate-maps]
  rules:
    - if: $CI_COMMIT_TAG
  script:
    # Add --to tmj for Phaser, or --to lua for LÖVE.
    - tl-pack maps/*.tmx --out-dir release
  artifacts:
    paths: [release]

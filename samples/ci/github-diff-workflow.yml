# Copy to .github/workflows/map-changes.yml. It expects Tileloom's source in tools/tileloom, as a
# submodule or a copy.
#
# A comment can only show a picture that is hosted somewhere, so each is pushed under
# refs/map-changes/, which no clone fetches. A pull request from a fork may not write to the
# repository: it gets the job's summary and the artifact, but no comment.
name: Map changes

on: pull_request

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: map-changes-${{ github.event.number }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-24.04
    steps:
      # This is the merge of the pull request, whose first parent is its target.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          submodules: true
          lfs: true # else pictures in Git LFS are only pointers

      - name: Fetch the target's pictures from Git LFS
        run: git lfs fetch origin "$(git rev-parse HEAD^1)"

      - name: Build tl-diff
        run: |
          sudo apt-get update
          sudo apt-get install -y pkg-config libpng-dev zlib1g-dev libcjson-dev libexpat1-dev \
            libpcre2-dev libzstd-dev libjpeg-dev libxxhash-dev libfreetype-dev libfontconfig-dev
          make -C tools/tileloom -j"$(nproc)" BUILD="$RUNNER_TEMP/build" "$RUNNER_TEMP/build/bin/tl-diff"
          echo "$RUNNER_TEMP/build/bin" >> "$GITHUB_PATH"

      - name: Compare the maps
        id: maps
        run: |
          git worktree add -q --detach "$RUNNER_TEMP/old" HEAD^1
          git worktree add -q --detach "$RUNNER_TEMP/new" HEAD
          (
            cd "$RUNNER_TEMP"
            tl-diff old new --format markdown -o review/summary.md \
              --picture review/changes.png --page review/index.html || [ $? = 1 ]
          )
          cat "$RUNNER_TEMP/review/summary.md" >> "$GITHUB_STEP_SUMMARY"
          if [ -e "$RUNNER_TEMP/review/changes.png" ]; then echo changed=true >> "$GITHUB_OUTPUT"; fi

      - name: Keep the picture and the pages
        id: pages
        if: steps.maps.outputs.changed
        uses: actions/upload-artifact@v4
        with:
          name: map-changes
          path: ${{ runner.temp }}/review

      - name: Comment
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
          CHANGED: ${{ steps.maps.outputs.changed }}
          PAGES: ${{ steps.pages.outputs.artifact-url }}
        run: |
          mark='<!-- map changes -->'
          body=$RUNNER_TEMP/review/summary.md
          if [ -n "$CHANGED" ]; then
            # Without filters, for Git LFS would store a pointer in place of the picture.
            blob=$(git hash-object --no-filters -w "$RUNNER_TEMP/review/changes.png")
            tree=$(printf '100644 blob %s\tchanges.png\n' "$blob" | git mktree)
            commit=$(git -c user.name=tl-diff -c user.email=tl-diff@example.invalid \
              commit-tree -m "Map changes" "$tree")
            git push -qf origin "$commit:refs/map-changes/$NUMBER"
            {
              echo "![Before and after]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/raw/$commit/changes.png)"
              echo
              echo "[Zoomable pages]($PAGES)"
            } >> "$body"
          fi
          printf '\n%s\n' "$mark" >> "$body"
          issues=repos/$GITHUB_REPOSITORY/issues
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" \
            --jq ".[] | select(.user.type == \"Bot\" and (.body | contains(\"$mark\"))) | .id" | tail -n 1)
          if [ -n "$earlier" ]; then
            gh api --silent -X PATCH "$issues/comments/$earlier" -F body=@"$body"
          elif [ -n "$CHANGED" ]; then
            gh api --silent "$issues/$NUMBER/comments" -F body=@"$body"
          fi

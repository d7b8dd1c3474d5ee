# shellcheck shell=bash
# The manual says what the tools do.

in_a_new_island() {
    rm -rf island
    cp -R "$ROOT/samples/island" island
    cp -R "$ROOT/samples/dungeon/sheet.png" "$ROOT/samples/ci/maps" island
    cp -R "$ROOT/samples/ci" island/game
    make -s -C island
    cp island/build/island.tl[mc] island
    (cd island && sh -ex)
}

# examples PAGE: the literal blocks of its EXAMPLES section.
examples() {
    awk '/^\.Sh/ { section = $2 } /^\.Ed/ { inside = 0 } inside && section == "EXAMPLES"
        /^\.Bd -literal/ { inside = 1 }' "$1" | sed 's/\\e/\\/g; s/\\&//g; s/\\-/-/g'
}

test_options_and_pages_agree() {
    for page in "$ROOT"/man/*.1; do
        "$(basename "$page" .1)" --help | sed -n 's/^  \(-., \|    \)--\([a-z-]*\).*/\2/p' | sort > offered
        grep -oE '\bFl -[a-z][a-z-]*' "$page" | cut -c5- | sort -u > described
        diff offered described || fail "$page and --help differ"
    done
}

test_every_page_that_is_referred_to_exists() {
    grep -ohE 'Xr (tl|tileloom)[a-z-]* [0-9]' "$ROOT"/man/*.[1-7] | sort -u | while read -r _ name section; do
        [ -e "$ROOT/man/$name.$section" ] || fail "there is no $name($section)"
    done
    for page in "$ROOT"/man/*.*; do has "$ROOT/README.md" "(man/$(basename "$page"))"; done
}

test_the_examples_of_every_tools_page_run() {
    for page in "$ROOT"/man/*.1; do
        examples "$page" > script
        [ -s script ] || fail "$page has no examples"
        in_a_new_island < script
    done
}

test_the_examples_in_the_readme_run() {
    awk '/^```$/ { inside = 0 } inside; /^```sh$/ { inside = 1 }' "$ROOT/README.md" > script
    has script tl-init
    in_a_new_island < script
}

test_the_guide_can_be_followed_and_shows_what_it_gives() {
    "$ROOT/scripts/follow-guide" pictures
    for made in pictures/*; do picture same "$made" "$ROOT/man/guide/${made##*/}"; done
    grep -oE '\]\([^#)]+' "$ROOT/man/guide.md" | cut -c3- | while read -r link; do
        [ -e "$ROOT/man/$link" ] || fail "the guide links to $link, which is not there"
    done
}

test_completions_offer_options_and_their_values() {
    needs zsh
    for page in "$ROOT"/man/*.1; do "$(basename "$page" .1)" --completion zsh | zsh -n; done
    eval "$(tl-render --completion bash)"
    _tl-render tl-render --reg tl-render
    equal "${COMPREPLY[*]}" --region
    _tl-render tl-render s --compress
    equal "${COMPREPLY[*]}" small
}

# shellcheck shell=bash
# Writing the zoomable page. tests/interactive/page.js tests it in a browser.

small_map() {
    small_tileset
    printf '1,2,3\n3,3,1\n' | tl-convert --from csv -o map.tlm
}

test_the_page_is_the_same_with_a_cache_and_any_jobs() {
    small_map
    quietly tl-render map.tlm -j 1 -o a.html
    tl-cache map.tlm -o map.tlc
    quietly tl-render "$PWD/map.tlm" --cache map.tlc -j 7 -o b.html
    cmp a.html b.html
    has a.html "default-src 'none'"
    lacks a.html "://"
}

test_a_stale_cache_or_an_unknown_code_writes_no_page() {
    small_map
    tl-cache map.tlm -o map.tlc
    printf '1,2,3\n3,3,2\n' > edited.csv
    exits 1 tl-render edited.csv --cache map.tlc -o page.html
    says map.tlc
    printf '1,2,99\n' > unknown.csv
    exits 1 tl-render unknown.csv -o page.html
    says 99
    [ ! -e page.html ]
}

test_findings_must_be_a_report() {
    small_map
    local report
    for report in '' '[]' '{}' '{"findings": [3]}' '{"findings": [{"rule": "a", "cells": 1}]}' \
        '{"findings": [{"rule": "a", "cells": [[1, 2]]}]}' \
        '{"findings": [{"rule": "a", "cells": [{"x": 1}]}]}'; do
        echo "$report" > report.json
        exits 1 tl-render map.tlm --findings report.json -o page.html
        says report.json
    done
    exits 2 tl-render map.tlm --findings absent.json -o page.html
    [ ! -e page.html ]
    tl-validate map.tlm --format json > report.json
    quietly tl-render map.tlm --findings report.json -o page.html --depfile page.d
    has page.d report.json
}

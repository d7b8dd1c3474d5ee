# shellcheck shell=bash
# A tileset's [Rule] sections, and Base = middle.

# rule IF PUT [LINE]: adds one to tileset.ini.
rule() {
    printf '[Rule]\nIf = %s\nPut = %s\n%s\n' "$1" "$2" "${3:-}" >> tileset.ini
}

# layer MAP NUMBER: its rows, with / after each.
layer() {
    tl-convert "$1" --to csv --layer "$2" --lossy -q | tr '\n' /
}

# Writes map.tlm with these rows, which / separates.
ground() {
    tr / '\n' <<< "$1" | tl-convert --from csv -o map.tlm
}

test_check_misses_no_object() {
    small_tileset
    ground 1,2
    rule 'here sand' '@item shell'
    exits 1 tl-automap map.tlm --check
    says 'the rules add the object "shell" at 1,0'
    tl-automap map.tlm --in-place
    quietly tl-automap map.tlm --check
}

test_painting_runs_the_rules_unless_it_is_to_stay_bare() {
    small_tileset
    printf '[AutoTerrain]\nR0-255 = grass\n' | tee colours.ini >> tileset.ini
    rule 'here grass' sand
    picture noise painting.png 2x1 808080 1
    quietly tl-terrain painting.png -o map.tlm
    equal "$(layer map.tlm 1)" 2,2/
    tl-terrain painting.png --bare -o map.tlm
    equal "$(layer map.tlm 1)" 3,3/
    printf '[Rule]\nIf = here sand\nPut = water\n' >> colours.ini
    tl-terrain painting.png -r colours.ini -o map.tlm
    equal "$(layer map.tlm 1)" 1,1/
    exits 1 tl-terrain painting.png -r <(cat colours.ini) -o map.tlm
    says "from a pipe"
}

test_a_second_run_changes_nothing_so_check_tells_what_is_stale() {
    small_tileset
    rule 'here grass, side water' sand
    rule 'here grass' 'rock 50% + @spring'
    ground 1,3,3,3,3,3/3,3,3,3,3,3
    exits 1 tl-automap map.tlm --check
    says "is not what the rules give"
    quietly tl-automap map.tlm -o once.tlm
    equal "$(layer once.tlm 1)" 1,2,3,3,3,3/2,3,3,3,3,3/
    quietly tl-automap once.tlm --check
    tl-automap once.tlm -o twice.tlm
    cmp once.tlm twice.tlm
    equal "$(tl-convert twice.tlm --to json | grep -c spring)" 1
    tl-automap map.tlm --seed 7 -o other.tlm
    [ "$(layer other.tlm 2)" != "$(layer once.tlm 2)" ]
}

test_a_file_of_codes_needs_no_tileset() {
    printf '[Rule]\nIf = W 1\nPut = 1\nRepeat = 2\n' > rules.ini
    ground 2,1,2,2,2
    quietly tl-automap map.tlm --rules rules.ini --in-place
    equal "$(layer map.tlm 1)" 2,1,1,1,2/
}

test_large_pictures_are_put_and_replaced_whole() {
    small_tileset
    rule 'here grass' tree
    ground 3,1/3,3/3,1
    tl-automap map.tlm --in-place
    equal "$(layer map.tlm 2)" 2,2/3,3/0,0/
    printf '[Rule]\nIf = here tree, S water\nPut = rock\n' > felling.ini
    tl-automap map.tlm --rules felling.ini --in-place
    equal "$(layer map.tlm 2)" 2,0/3,1/0,0/
}

test_mistakes_name_their_line_and_a_remedy() {
    small_tileset
    ground 1
    cp map.tlm before.tlm
    while IFS=: read -r lines message; do
        printf '[Rule]\n%b\n' "$lines" > rules.ini
        exits 1 tl-automap map.tlm --rules rules.ini --in-place
        says "rules.ini:$message"
    done << 'END'
If = here sand:1: error: this rule has no Put
If = up sand\nPut = rock:2: error: "up" is not a place
If = not near sand\nPut = rock:2: error: "not" is not a place
If = here\nPut = rock:2: error: a condition has a place and no tile
If = here sand|\nPut = rock:2: error: a tile is missing
If = within 17 sand\nPut = rock:2: error: within needs a distance from 1 to 16
If = NNNNNNNNNNNNNNNNN sand\nPut = rock:2: error: NNNNNNNNNNNNNNNNN is too far away
If = S 99\nPut = rock:2: error: tileset.ini has no tile with the code 99 on layer 1
If = S sand\nPut = 99:3: error: tileset.ini has no tile with the code 99 on layer 1
If = here sand\nPut = rok:3: error: tileset.ini has no tile named "rok"; did you mean rock?
If = here sand\nPut = rock\nRepeat = 0:4: error: Repeat
END
    exits 1 tl-automap map.tlm --in-place
    says "add a [Rule] section"
    cmp map.tlm before.tlm
}

# Two pictures of 3x3 cells that overlap, and a rock under the second.
spilling() {
    small_tileset
    picture noise foam.png 24x24 f0f0f0 9
    printf '[Tile foam]\nLayer = 2\nCode = 9\nImage = foam.png\nBase = middle\nWalk = none\n' \
        >> tileset.ini
    printf '{"width": 5, "height": 4, "layers": [{"rows": [%s]}, {"rows": [%s]}]}' \
        '[3,3,3,3,3],[3,3,3,3,3],[3,3,3,3,3],[3,3,3,3,3]' \
        '[0,0,0,0,0],[0,9,0,1,0],[0,0,9,0,0],[0,0,0,0,0]' > map.json
}

test_a_picture_with_its_base_in_the_middle_spills_in_reading_order() {
    spilling
    tl-render map.json --region 1,1,3,3 -o second.png
    picture same second.png foam.png
    tl-render map.json --region 0,0,1,1 -o corner.png
    equal "$(picture pixel corner.png 5 6)" "$(picture pixel foam.png 5 6)"
    sed -i 's/^Image = foam.png/& @0,0 2x3/' tileset.ini
    exits 1 tl-render map.json -o map.png
    says "give it an odd number each way"
}

test_spill_is_exported_as_it_is_drawn_and_read_back_as_one_cell() {
    spilling
    tl-render map.json -o map.png
    tl-convert map.json -o out/map.tmx
    equal "$(layer out/map.tmx 2)" "$(layer map.json 2)"
    rm tileset.ini
    tl-render out/map.tmx -o export.png
    picture same map.png export.png
}

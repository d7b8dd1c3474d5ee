# shellcheck shell=bash
# All tools agree on a map's walls and on its tileset.

# hedges FILE CELLS: a Tiled map of 4x1 cells, with a start in the first and an item in the last.
hedges() {
    picture noise sheet.png 16x8 40a040 1
    cat > "$1" << END
<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="s" tilewidth="8" tileheight="8" tilecount="2" columns="2">
  <image source="sheet.png" width="16" height="8"/>
 </tileset>
 <layer id="1" name="Ground" width="4" height="1"><data encoding="csv">1,1,1,1</data></layer>
 <layer id="2" name="Hedges" width="4" height="1"><data encoding="csv">$2</data></layer>
 <objectgroup id="3" name="things">
  <object id="1" type="start" x="0" y="0" width="8" height="8"/>
  <object id="2" type="item" x="24" y="0" width="8" height="8"/>
 </objectgroup>
</map>
END
}

test_solid_makes_the_same_walls_in_every_tool() {
    needs jq
    hedges open.tmx 0,0,0,0
    hedges map.tmx 0,0,2,0
    mkdir marked
    tl-convert map.tmx --to json | jq '.blocked = [[2, 0]]' > map.json
    tl-convert map.json -o marked/map.tlm
    tl-convert map.tmx -o map.tlm
    tl-render marked/map.tlm --show collision -o expected.png
    tl-render marked/map.tlm -o expected.html

    exits 0 tl-validate map.tmx
    exits 1 tl-diff open.tmx map.tmx
    lacks stdout collision
    tl-convert map.tmx -o map.tscn
    lacks map.tscn Walls
    tl-render map.tlm -o page.html
    exits 1 cmp page.html expected.html

    printf '[Validate]\nSolid = layer Hedges\n' > rules.ini
    for how in named found; do
        local config=(--config rules.ini)
        [ $how = named ] || { cp rules.ini tileloom.ini && config=(); }
        exits 1 tl-validate map.tmx "${config[@]}"
        says unreachable-object
        tl-render map.tmx "${config[@]}" --show collision -o shown.png
        picture same shown.png expected.png
        tl-render map.tlm "${config[@]}" -o page.html
        cmp page.html expected.html
        exits 1 tl-diff open.tmx map.tmx "${config[@]}"
        has stdout 'collision: 1 cell at 2,0: open -> solid'
        tl-convert map.tmx "${config[@]}" -o map.tscn
        equal "$(grep '^polygon ' map.tscn)" 'polygon = PackedVector2Array(16, 0, 24, 0, 24, 8, 16, 8)'
    done
}

# shaped ORIENTATION TILESET SHAPE CELLS [OBJECT]: map.tmx has 4x2 cells of 16x8, and a tile of
# $size with that collision shape.
shaped() {
    local size=${size:-16x8}
    picture noise sheet.png "$size" 40a040 1
    cat > map.tmx << END
<map orientation="$1" width="4" height="2" tilewidth="16" tileheight="8">
 <tileset firstgid="1" name="s" tilewidth="${size%x*}" tileheight="${size#*x}" ${more:-}>$2<image source="sheet.png"/>
  <tile id="0"><objectgroup><object $3/></objectgroup></tile></tileset>
 <layer id="1" name="L" width="4" height="2"><data encoding="csv">$4</data></layer>
 <objectgroup id="2" name="O">${5:-}</objectgroup>
</map>
END
}

# closes CELLS: of map.tmx, just these are solid.
closes() {
    local probes="" x y across=16
    ! grep -q '<map orientation="isometric"' map.tmx || across=8
    for y in 0 1; do
        for x in 0 1 2 3; do
            probes+="<object type='item' x='$((x * across + across / 2))' y='$((y * 8 + 4))'><point/></object>"
        done
    done
    sed "s|name=\"O\">|&$probes|" map.tmx > probed.tmx
    tl-validate probed.tmx --format json > report.json || true
    equal "$(jq -r '[.findings[] | select(.rule == "object-blocked") | .cells[] | "\(.x),\(.y)"] | "at " + join(" ")' report.json)" "at $1"
}

test_collision_shapes_follow_their_picture() {
    needs jq
    local cell='width="16" height="8"' one=0,0,0,0,0,1,0,0 none=0,0,0,0,0,0,0,0
    local diamond='<grid orientation="isometric" width="16" height="8"/>'
    shaped orthogonal '<tileoffset x="16" y="-8"/>' "$cell" $one
    closes 2,0
    shaped orthogonal '<tileoffset x="16" y="-8"/>' "$cell" $none '<object gid="1" x="0" y="16" width="16" height="8"/>'
    closes 1,0
    tl-convert map.tmx -o map.tscn
    has map.tscn 'polygon = PackedVector2Array(16, 0, 32, 0, 32, 8, 16, 8)'
    size=32x16 shaped orthogonal "" "$cell" $one
    closes 1,0
    size=32x16 shaped orthogonal "" "$cell" 0,0,0,0,0,$((1 + (3 << 30))),0,0
    closes 2,1
    size=8x32 shaped orthogonal "" 'y="16" width="8" height="16"' 0,0,0,0,0,$((1 + (1 << 29))),0,0
    closes 2,1
    more='tilerendersize="grid"' size=32x16 shaped orthogonal "" 'width="32" height="16"' $one
    closes 1,1
    size=16x24 shaped isometric "$diamond" 'width="8" height="8"' $one
    closes 1,1
    size=16x24 shaped isometric "$diamond" 'x="8" width="8" height="8"' $one
    closes 2,1
    shaped orthogonal "$diamond" 'width="8" height="8"' $one
    closes 1,1
    tl-convert map.tmx -o map.tscn
    has map.tscn 'points = PackedVector2Array(0, -4, 8, 0, 0, 4, -8, 0)'
}

test_a_fault_in_the_configuration_stops_every_tool_that_needs_it() {
    hedges map.tmx 0,0,2,0
    printf '[Validate]\nSolid = lyer Hedges\n' > tileloom.ini
    exits 1 tl-render map.tmx --show collision -o shown.png
    says tileloom.ini:2
    exits 1 tl-convert map.tmx -o map.tscn
    says tileloom.ini:2
    exits 2 tl-render map.tmx --config absent.ini -o shown.png
    says absent.ini
}

# uses TILESET MAP: every tool reads that tileset for the map, and no other.
uses() {
    local command
    echo 3,3 > "${2%/*}/other.csv"
    for command in "tl-render $2 -o out.png" "tl-render $2 -o out.html" "tl-cache $2 -o out.tlc" \
        "tl-convert $2 -o out.tmx" "tl-convert $2 -o out.tscn" "tl-validate $2 -o out.txt" \
        "tl-diff $2 ${2%/*}/other.csv -o out.txt"; do
        $command --depfile out.d > /dev/null 2> stderr || has out.txt cell
        tr -s ' \\:' '\n' < out.d | grep 'tileset.ini$' | sort -u |
            while read -r file; do [ ! -e "$file" ] || echo "$file"; done > used
        equal "$command: $(cat used)" "$command: $1"
        rm out.d
    done
}

test_every_tool_finds_the_nearest_tileset() {
    mkdir -p game/maps/cave
    echo 2,3 > game/maps/cave/a.csv
    exits 2 tl-render game/maps/cave/a.csv -o out.png
    says 'name one with -t'
    local folder
    for folder in "" game/ game/maps/cave/; do
        (cd "./$folder" && small_tileset)
        uses "${folder}tileset.ini" game/maps/cave/a.csv
    done
}


test_tl_diff_draws_each_side_from_its_own_art() {
    small_tileset
    hedges map.tmx 0,0,0,0
    picture crop sheet.png 0,0,8,8 first.png
    local json='{"width": 4, "height": 1, "tile_width": 8, "tile_height": 8, "layers": [{"rows": [[1,1,1,1]]}],
        "pictures": [{"code": 1, "path": "PATH"}]}'
    echo "${json/PATH/first.png}" > same.json
    echo "${json/PATH/sand.png}" > other.json
    exits 1 tl-diff same.json map.tmx
    lacks stdout 'looks different'
    exits 1 tl-diff other.json map.tmx
    has stdout 'looks different in 4 places'
    echo 1,1,1,1 > water.csv
    exits 1 tl-diff other.json water.csv
    has stdout 'looks different in 4 places'
    has stdout 'open -> solid'
}

test_messages_have_the_tools_words_and_keep_the_users() {
    hedges map.tmx 0,0,0,0
    exits 1 tl-convert map.tmx -o map.map
    says 'give --lossy'
    exits 0 tl-render map.tmx --show-layer tl_render_pyramid -o map.png
    says '"tl_render_pyramid"'
}

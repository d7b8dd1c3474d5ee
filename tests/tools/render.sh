# shellcheck shell=bash
# tl-render and tl-cache.

# Writes map.tlm: 20x40 cells of water with a patch of grass, a rock and a named item.
patch_map() {
    small_tileset
    printf '[AutoTerrain]\nR0 = water\nR1 = grass\nR2 = grass + rock\n' >> tileset.ini
    picture flat painting.png 20x40 000000
    picture fill painting.png 3,3,12,30 010000
    picture fill painting.png 5,5,1,1 020000
    tl-terrain painting.png --to json |
        sed 's/"objects": *\[/&{"kind": "item", "x": 10, "y": 10, "name": "Schlüssel"}/' |
        tl-convert --from json -o map.tlm
}

test_pngcheck_and_zlib_accept_every_path() {
    needs pngcheck
    patch_map
    for options in "" "--compress small" "--scale 0.37" "--scale 3" "--layers 2"; do
        # shellcheck disable=SC2086 # a list of options
        quietly tl-render map.tlm $options -o out.png
        pngcheck -q out.png
    done
    for alpha in ff 80; do
        picture noise wide.png 40x24 808080$alpha 1
        printf '[Tile a]\nCode = 1\nImage = wide.png\n[Tile b]\nCode = 2\nImage = wide.png\n' > wide.ini
        head -c 24000 /dev/zero | tr '\0' '\1' | { printf '\2' && head -c 23999; } |
            tl-render --from raw --size 600x40 -t wide.ini -o out.png
        pngcheck -q out.png
    done
}

test_a_code_without_a_tile_is_named() {
    small_tileset
    printf '1,1\n1,77\n' > map.csv
    for tool in tl-render tl-cache; do
        exits 1 $tool map.csv -o out
        says "map.csv:2: error: layer 1 has code 77, first at 1,1"
        [ ! -e out ]
    done
}

test_the_cache_as_json() {
    needs jq
    small_tileset
    # shellcheck disable=SC2016 # jq's variable
    local frames='. as $cache | [.cells[] | [$cache.looks[.][] | $cache.sprites[.[0]] | [.code, .frame]]]'
    equal "$(echo 1,3,1,3 | tl-cache --from csv --format json | jq -c "$frames")" \
        '[[[1,54],[3,1]],[[3,54]],[[1,54],[3,17]],[[3,54]]]'
    equal "$(echo 3,1,3 | tl-cache --from csv --transitions clockwise --format json | jq -c "$frames | .[1]")" \
        '[[1,54],[3,1],[3,3]]'
}

test_a_stale_cache_is_refused_with_its_cause() {
    patch_map
    tl-cache map.tlm -o map.tlc
    tl-convert map.tlm --to json | sed 's/"x": 10/"x": 11/' > moved.json
    quietly tl-render moved.json --cache map.tlc
    exits 1 tl-render map.tlm --cache map.tlc --transitions clockwise
    says "map.tlc: error: the cache is stale: it was made for merged transitions"
    picture fill painting.png 0,39,1,1 010000
    tl-terrain painting.png -o changed.tlm
    exits 1 tl-render changed.tlm --cache map.tlc --region 0,0,2,2
    says "other ground codes"
    sed 's/^Code = 3/&\nHeight = 0/' tileset.ini > lower.ini
    exits 1 tl-render map.tlm -t lower.ini --cache map.tlc
    says "other layers, tiles or pictures"
}

test_a_region_reads_and_checks_only_its_rows() {
    patch_map
    tl-render map.tlm -o whole.png
    picture crop whole.png 16,16,80,40 crop.png
    printf '\377' | dd of=map.tlm bs=1 seek=$((68 + 20 * 35)) conv=notrunc
    quietly tl-render map.tlm --region 2,2,10,5 -o region.png
    picture same region.png crop.png
    exits 1 tl-render map.tlm --region 2,30,10,5
    says "map.tlm: error: the map is damaged"
    exits 1 tl-render map.tlm --region 15,0,6,1
    says "leaves the map, which is 20x40"
    exits 2 tl-render map.tlm --region 1,2,3
}

test_pixels_far_to_the_right_are_right() {
    small_tileset
    for _ in $(seq 2800); do printf '\1\3\2'; done > row.raw
    tl-render row.raw --size 8400x1 --region 400,0,8000,1 -o wide.png
    tl-render row.raw --size 8400x1 --region 8380,0,9,1 -o far.png
    picture crop wide.png $((7980 * 8)),0,72,8 crop.png
    picture same far.png crop.png
}

test_layers_background_and_plain_tiles() {
    patch_map
    quietly tl-render map.tlm --layers 2 --background '#102030' -o out.png
    equal "$(picture pixel out.png 0 0) $(picture pixel out.png 41 41)" "102030ff $(picture pixel rock.png 0 0)"
    tl-render map.tlm --no-transitions --region 2,4,1,1 -o out.png
    picture same out.png water.png
    tl-render map.tlm --fit 100x100 -o out.png
    equal "$(picture size out.png)" 50x100
    exits 2 tl-render map.tlm --layers 5
    exits 2 tl-render map.tlm --scale 0
    exits 2 tl-render map.tlm --show grd
    says "did you mean grid?"
}

# pattern X,Y,W,H [COLOR LETTER]...: that part of shown.png, with a letter for each colour.
pattern() {
    local width=${1%,*} script=()
    picture crop shown.png "$1" part.png
    shift
    while [ $# -gt 0 ]; do
        script+=(-e "s/$1/$2/g")
        shift 2
    done
    picture rgba part.png | od -An -v -tx1 -w$((4 * ${width##*,})) | sed 's/ \(..\) \(..\) \(..\) ../ \1\2\3/g' |
        sed "${script[@]}" -e 's/ //g' | paste -sd / -
}

test_each_thing_shown_has_its_exact_pixels() {
    picture flat white.png 16x16 ffffff
    printf '[Tile floor]\nCode = 7\nImage = white.png\n[Tile ledge]\nCode = 8\nImage = white.png
Height = 1\nWalk = top, left, right\n[Tile wall]\nCode = 9\nImage = white.png\nWalk = none\n' > tileset.ini
    echo '{"width": 3, "height": 1, "layers": [{"rows": [[7, 8, 9]]}],
        "objects": [{"kind": "item", "x": 0, "y": 0}]}' > map.json
    tl-render map.json --show grid -o shown.png
    equal "$(pattern 15,0,3,2 ffffff . a5a5a5 l 6b6b6b +)" 'l+l/.l.'
    tl-render map.json --show codes -o shown.png
    equal "$(pattern 0,0,6,7 ffffff o 555555 '#')" '#####o/#ooo#o/###o#o/###o#o/##o##o/##o##o/#####o'
    tl-render map.json --show heights -o shown.png
    equal "$(pattern 26,9,6,7 ffffff . 555555 '#' ffe150 y)" '.#####/.##y##/.#yy##/.##y##/.##y##/.#yyy#/.#####'
    tl-render map.json --show collision -o shown.png
    equal "$(pattern 30,13,4,3 ffffff . ed343d R fac1c4 p ec2e37 W)" '..Wp/..Wp/RRWW'
    tl-render map.json --show objects -o shown.png
    equal "$(pattern 6,1,5,4 ffffff . 000000 '#' ffd732 y)" '...../..#../.#y#./#yyy#'
}

test_labels_keep_their_size_and_cross_into_a_region() {
    patch_map
    tl-render map.tlm --show labels -o out.png 2> stderr || { says "no font" && skip "no font"; }
    picture crop out.png 48,56,32,24 crop.png
    tl-render map.tlm --show labels --region 6,7,4,3 -o region.png
    picture same region.png crop.png
    tl-render map.tlm --region 6,7,4,3 -o bare.png
    exits 1 picture same region.png bare.png
    for scale in 1 3; do
        tl-render map.tlm --show labels --layers 2 --label-colors f00,00f --scale $scale -o out.png
        picture crop out.png $((84 * scale - 60)),$((80 * scale - 25)),120,25 label$scale.png
    done
    picture same label1.png label3.png
    exits 2 tl-render map.tlm --show labels --font nothing.ttf
}

test_a_pyramid_is_the_picture_at_each_halving() {
    patch_map
    quietly tl-render map.tlm --tiles zxy --tile-size 16
    equal "$(find zxy/0 -type f) $(find zxy/5 -type f | wc -l)" "zxy/0/0/0.png 200"
    for level in 5:1 4:0.5 3:0.25; do
        tl-render map.tlm --scale "${level#*:}" -o whole.png
        picture crop whole.png 32,16,16,16 crop.png
        picture same "zxy/${level%:*}/2/1.png" crop.png
    done
    equal "$(picture pixel zxy/0/0/0.png 4 9 | cut -c7-) $(picture pixel zxy/0/0/0.png 5 9)" "ff 00000000"
}

test_four_shards_are_the_whole_pyramid() {
    needs parallel
    patch_map
    tl-render map.tlm --tiles whole --tile-size 32
    parallel --will-cite tl-render map.tlm --tiles 'part{}' --tile-size 32 --shard '{}/4' ::: 1 2 3 4
    equal "$(find part? -type f | wc -l)" "$(find whole -type f | wc -l)"
    mkdir joined
    for part in part?; do cp -R "$part"/. joined; done
    diff -r whole joined
    exits 2 tl-render map.tlm --tiles zxy --shard 5/4
}

test_a_pyramid_leaves_no_earlier_tiles_and_tells_make_when_it_is_done() {
    patch_map
    tl-render map.tlm --tiles zxy --tile-size 32
    echo mine | tee zxy/index.html zxy/4/notes.txt > zxy/4/0/007.png
    tl-render map.tlm --region 0,0,8,4 --tiles zxy --tile-size 32
    equal "$(cd zxy && find . -type f | sort | paste -sd ' ' -)" \
        './0/0/0.png ./1/0/0.png ./1/1/0.png ./4/0/007.png ./4/notes.txt ./index.html'
    touch -d '1 hour ago' map.tlm
    touch -d '2 hours ago' zxy
    tl-render map.tlm --region 0,0,8,4 --tiles zxy --tile-size 32
    [ zxy -nt map.tlm ]
    rm zxy/1/1/0.png
    mkdir zxy/1/1/0.png
    exits 2 tl-render map.tlm --region 0,0,8,4 --tiles zxy --tile-size 32
    [ zxy -ot map.tlm ]
}

test_a_picture_of_few_colours_is_indexed() {
    needs pngcheck
    patch_map
    picture flat water.png 8x8 2050c0
    picture flat grass.png 8x8 40a040
    local scale
    for scale in 1 3; do
        tl-render map.tlm --scale $scale -o few.png
        pngcheck few.png | grep -q '8-bit palette,'
        tl-render map.tlm --scale $scale --show objects -o marked.png
        pngcheck marked.png | grep -q '24-bit RGB'
        picture crop marked.png "0,0,$((160 * scale)),$((72 * scale))" a.png
        picture crop few.png "0,0,$((160 * scale)),$((72 * scale))" b.png
        picture same a.png b.png
    done
}

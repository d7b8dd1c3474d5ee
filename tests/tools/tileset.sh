# shellcheck shell=bash
# Reading tilesets.

# refuses TEXT LINE...: a tileset with these lines added fails with that text.
refuses() {
    local text=$1
    shift
    { cat tileset.ini && printf '%s\n' "$@"; } > bad.ini
    exits 1 tl-bake -t bad.ini -o out
    says "$text"
}

test_ini_files_as_people_save_them() {
    small_tileset
    tl-bake -t tileset.ini -o clean
    mkdir 'my tïles'
    mv sand.png 'my tïles/Sand 1.PNG'
    {
        printf '\357\273\277# a comment\r\n'
        sed 's/sand.png/"my tïles\\Sand 1.PNG"/; s/^Code/\tcODE/; s/ = /=/; s/^\[Tile /[ TILE  /' \
            tileset.ini | sed 's/$/  ; why\r/'
    } > saved.ini
    quietly tl-bake -t saved.ini -o saved
    diff -r clean saved
    tr -d '\n' < saved.ini > classic.ini
    quietly tl-bake -t classic.ini -o classic
    diff -r clean classic
}

test_other_encodings_and_picture_formats_are_named() {
    small_tileset
    iconv -f UTF-8 -t UTF-16 tileset.ini > wide.ini
    exits 1 tl-bake -t wide.ini -o out
    says "UTF-16"
    printf 'BM6 and so on' > sand.png
    exits 1 tl-bake -t tileset.ini -o out
    says "BMP"
}

test_faults_name_their_line_and_remedy() {
    small_tileset
    refuses "bad.ini:23: error: code 2 of layer 1 belongs to both x and sand" '[Tile x]' 'Code = 2' 'Image = sand.png'
    refuses "a code for each of its cells" '[Tile x]' 'Layer = 2' 'Code = 3' 'Image = rock.png'
    refuses "codes past 65535" '[Tile x]' 'Layer = 2' 'Code = 65535' 'Image = tree.png'
    refuses "bad.ini:24: error: Code is \"65536\"" '[Tile x]' 'Code = 65536'
    refuses "bad.ini:25: error: rock.png is 6x6, and tiles are 8x8" '[Tile x]' 'Code = 9' 'Image = rock.png'
    refuses "did you mean left?" 'Walk = top, lfet'
    refuses "add up to 110%" 'Variant = tree.png 60%' 'Variant = tree.png 50%'
    refuses "on line 21; keep one" 'Code = 9'
    refuses "has a tile named sand too" '[Tile Sand]' 'Code = 9'
    refuses "did you mean rough?" '[TileMap]' 'Masks = ruogh'
    refuses "write Key = value" 'Image tree.png'
    [ ! -e out ]
}

test_an_unknown_key_or_section_is_an_error_with_the_nearest() {
    small_tileset
    refuses "bad.ini:23: error: unknown key Wlak; did you mean Walk?" 'Wlak = none'
    refuses "unknown key Walkable; did you mean Walk?" 'Walkable = no'
    refuses "write: Property speed = 0.8" 'speed = 0.8'
    refuses "did you mean Property NAME?" 'Property = 1'
    refuses "did you mean TileWidth?" '[TileMap]' 'TileWidht = 8'
    says "put ; before it"
    refuses "unknown section [Tiel]; did you mean Tile?" '[Tiel x]'
    refuses "unknown key Masks" '[Mask]' 'Masks = rough'
    printf '[AutoTerrain]\nR0 = 1\nTolerence = 9\n' > rules.ini
    exits 1 tl-terrain sand.png -r rules.ini
    says "rules.ini:3: error: unknown key Tolerence; did you mean Tolerance?"
    printf '[AutoTerain]\n' > rules.ini
    exits 1 tl-terrain sand.png -r rules.ini
    says "did you mean AutoTerrain?"
    mkdir -p set/layer-1
    cp sand.png set/layer-1/1.png
    printf '[TileMap]\n[Mask]\nR = 255\nG = 0\nB = 255\n' > set/tilemap.ini
    quietly tl-bake -t set -o out
    printf '[Movment]\nTop = 0\n' > set/layer-1/1.ini
    exits 1 tl-bake -t set -o out
    says "did you mean Movement?"
    # The validator reports the key, and still knows the tile.
    sed 's/^Walk = none/Walkable = no/' tileset.ini > typo.ini
    echo 1,2,3 > map.csv
    exits 1 tl-validate map.csv -t typo.ini
    equal "$(grep -c 'error: ' stderr) $(grep -c 'error: unknown key Walkable' stderr)" "2 2"
}

test_a_tile_takes_the_users_own_properties() {
    small_tileset
    printf '%s\n' 'Property speed = 0.8' 'property "tint of" = #ff00ff' 'Property Walk = no' >> tileset.ini
    quietly tl-bake -t tileset.ini -o out
    refuses "on line 23; keep one" 'Property  "speed" = 2'
    mapfile -t many < <(seq -f 'Property p%g = 1' 254)
    refuses "bad.ini:279: error: a section has at most 256" "${many[@]}"
}

test_a_hash_starts_a_comment_but_not_in_a_name_or_colour() {
    small_tileset
    tl-bake -t tileset.ini -o clean
    mv sand.png 'sand #2.png'
    mv grass.png 'grass # 3.png'
    sed 's/sand.png/sand #2.png/; s/grass.png/"grass # 3.png"/; s/$/  # it'"'"'s why/
        s/^\(TileWidth = 8\).*/\1 #px/' tileset.ini > noted.ini
    quietly tl-bake -t noted.ini -o noted
    diff -r clean noted
    printf '%s\n' '[Tile a # b]# c' 'Code = 9' 'Image = water.png' '[AutoTerrain]' \
        'RGB #ff00ff = "a # b" # magenta' >> noted.ini
    picture flat painting.png 1x1 ff00ff
    equal "$(tl-terrain painting.png -t noted.ini --to csv)" 9
}

test_a_folder_is_the_same_model() {
    needs jq
    small_tileset
    mkdir -p set/layer-{1,2}
    printf '[TileMap]\nMaxLayers = 2\nTileWidth = 8\nTileHeight = 8\n[Mask]\nR = 255\n' > set/tilemap.ini
    code=0
    for name in water sand grass; do
        code=$((code + 1))
        cp $name.png set/layer-1/$code.PNG
        printf '[AutoTile]\nHeight = %d\n' $code > set/layer-1/$code.ini
    done
    cp rock.png set/layer-2/1.png
    cp tree.png set/layer-2/2.png
    printf '[Movement]\nTop = 0\nBottom = 0\nLeft = 0\nRight = 0\n' > set/layer-2/default.ini
    printf '[Movement]\nTop = 0\n' > set/layer-2/2.ini
    tl-mask --size 8 -o set/layer-1/masks
    quietly tl-bake -t set -o folder --depfile deps
    has deps "set/layer-2:"
    tl-bake -t tileset.ini -o ini
    for file in ini/*.png; do cmp "$file" "folder/${file#ini/}"; done
    equal "$(jq -c '[.layers[1].tiles[].walk | length]' folder/tileset.json)" "[0,3,3]"
    rm set/layer-1/masks/SW.png
    exits 1 tl-bake -t set -o folder
    says "SW.png is missing"
}

test_every_kind_of_png_is_read_as_stored() {
    needs_corpus
    while read -r hash name; do
        tl-bake "$TILELOOM_CORPUS/pngsuite/$name" -o atlas.png
        picture crop atlas.png 192,96,32,32 plain.png
        equal "$(picture rgba plain.png | sha256sum)" "$hash  -"
    done < "$TILELOOM_CORPUS/pngsuite/rgba8.sha256"
}

test_every_truncation_of_a_png_is_refused() {
    picture flat whole.png 4x4 336699
    for ((size = 1; size < $(wc -c < whole.png); size++)); do
        head -c $size whole.png > cut.png
        exits 1 tl-bake cut.png
        says "cut.png: error:"
    done
}

test_a_header_cannot_claim_more_than_the_file_holds() {
    picture flat huge.png 4x4 336699
    printf '\0\0\175\0\0\0\175\0' | dd of=huge.png bs=1 seek=16 conv=notrunc
    exits 1 tl-terrain --colors huge.png
    says "too short to hold 32000x32000"
}

test_an_unknown_key_of_validate_is_an_error() {
    small_tileset
    printf '[Validate]\nForbit = water, grass\n' >> tileset.ini
    exits 1 tl-validate -t tileset.ini
    says "tileset.ini:24: error: unknown key Forbit; did you mean Forbid?"
}

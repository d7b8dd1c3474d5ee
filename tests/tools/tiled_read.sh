# shellcheck shell=bash
# Reading maps that were made in Tiled.

SHEET='<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"/>'
LAYER='<layer name="L"><data encoding="csv">1,2,3,4</data></layer>'

# tmx CONTENT [ATTRIBUTES]: writes map.tmx, of 2x2 cells, with its content from line 2.
tmx() {
    printf '<map width="2" height="2" tilewidth="8" tileheight="8" %s>\n%s\n</map>\n' \
        "${2:-}" "$1" > map.tmx
}

cells() {
    tl-convert "$@" --to csv | paste -sd ' ' -
}

objects() {
    tl-convert "$@" --to json | jq -c '.objects[] | [.kind, .name, .x, .y, .properties]' | paste -sd ' ' -
}

# loses TEXT: map.tmx is read, and kept in .tlm; the Lyphia format refuses it with the text, which
# is a warning under --lossy.
loses() {
    quietly tl-convert map.tmx -o map.tlm
    exits 1 tl-convert map.tmx --to lyphia -o map.map
    says "$1"
    says '--lossy'
    exits 0 tl-convert map.tmx --to lyphia --lossy -o map.map
    says "$1"
}

refused() {
    exits 1 tl-convert map.tmx --lossy -o map.tlm
    says "$1"
}

test_every_encoding() {
    local gids='\1\0\0\0\2\0\0\0\0\0\0\0\4\0\0\0' form
    local forms=(":$(printf '%b' "$gids" | base64)" "gzip:$(printf '%b' "$gids" | gzip | base64)"
        'zlib:eJxjZGBgYGKAABYgBgAASAAI' 'zstd:KLUv/SAQgQAAAQAAAAIAAAAAAAAABAAAAA==')
    for form in "${forms[@]}"; do
        tmx "$SHEET<layer><data encoding='base64' compression='${form%:*}'>
            ${form#*:} </data></layer>"
        equal "$(cells map.tmx)" '1,2 0,4'
        echo '{"tilewidth": 8, "tileheight": 8, "width": 2, "height": 2,
            "tilesets": [{"firstgid": 1}], "layers": [{"type": "tilelayer", "encoding": "base64",
            "compression": "'"${form%:*}"'", "data": "'"${form#*:}"'"}]}' > map.json
        equal "$(cells map.json)" '1,2 0,4'
    done
    tmx "$SHEET"'<layer><data><tile gid="1"/><tile gid="2"/><tile/><tile gid="4"/></data></layer>'
    equal "$(cells map.tmx)" '1,2 0,4'
}

test_groups_and_infinite_maps() {
    needs jq
    tmx "$SHEET"'<group offsetx="8"><objectgroup><object type="start" x="-16" y="0"/></objectgroup></group>
        <group><group><layer><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">1,2</chunk>
        <chunk x="0" y="0" width="1" height="1">3</chunk></data></layer></group></group>
        <layer><data encoding="csv"/></layer>' 'infinite="1"'
    equal "$(cells map.tmx)" '1,2,0 0,0,3'
    equal "$(objects map.tmx)" '["start","",1,1,{}]'
}

test_external_tilesets_and_their_pictures() {
    picture flat sets/sheet.png 19x10 ff0000
    picture fill sets/sheet.png 10,1,8,8 0000ff
    echo '<tileset name="a" tilewidth="8" tileheight="8" margin="1" spacing="1"><image source="sheet.png"/>
        <tile id="1"><properties><property name="code" type="int" value="77"/></properties></tile>
        </tileset>' > sets/a.tsx
    echo '{"name": "old", "tileproperties": {"0": {"code": "9"}}}' > sets/b.json
    local sets='<tileset firstgid="1" source="sets\a.tsx"/><tileset firstgid="3" source="sets/b.json"/>'
    tmx "$sets$LAYER"
    equal "$(cells map.tmx)" '1,77 9,2'
    tmx "$sets${LAYER/3,4/1,1}"
    tl-render map.tmx -o map.png
    picture flat expected.png 16x16 ff0000
    picture fill expected.png 8,0,8,8 0000ff
    picture same map.png expected.png
    rm sets/sheet.png
    quietly tl-convert map.tmx -o map.tlm
    rm sets/a.tsx
    refused 'map.tmx:2: error: the tileset sets/a.tsx is missing'
}

test_objects_and_templates() {
    needs jq
    echo '<template><object name="chest" type="item"><properties><property name="gold" type="int" value="1"/>
        <property name="open" type="bool" value="false"/></properties></object></template>' > chest.tx
    tmx "$SHEET$LAYER"'<objectgroup><object class="spawn" x="15.5" y="3"><point/></object>
        <object gid="1" x="8" y="16" width="8" height="8"/><object x="7" y="0" width="17" height="8"/>
        <object template="chest.tx" x="0" y="8"><properties><property name="gold" type="float" value="2.5"/>
        <property name="say">a
b</property></properties></object></objectgroup>'
    equal "$(objects map.tmx)" '["spawn","",1,0,{}] ["object","",1,1,{}] ["object","",1,0,{"height":1,"width":2}] ["item","chest",0,1,{"gold":2.5,"open":false,"say":"a\nb"}]'
}

test_only_writing_loses() {
    picture flat t.png 32x8 ff0000
    local sheet="${SHEET%/>}><image source='t.png' width='32' height='8'/></tileset>"
    tmx "$SHEET${LAYER/3,4/$'\n'3,2147483652}"
    loses 'layer "L", cell 1,1: tile 3 of "t" is flipped'
    says 'map.tmx:3:'
    equal "$(cells map.map)" '1,2 3,4'
    tmx "$sheet$LAYER" 'orientation="isometric"'
    loses 'isometric'
    tmx "$sheet$LAYER<imagelayer name='sky'/>"
    loses '"sky"'
    tmx "$sheet$LAYER<objectgroup><object id='7' name='o'><ellipse/></object></objectgroup>"
    loses 'object 7 "o"'
}

test_the_text_format_names_what_it_loses_of_own_art() {
    picture flat t.png 32x8 ff0000
    local open="${SHEET%/>}><image source='t.png' width='32' height='8'/>" tiles rest message
    while IFS='|' read -r tiles rest message; do
        tmx "$open$tiles</tileset>$LAYER$rest"
        exits 1 tl-convert map.tmx -o map.txt
        says "$message"
        exits 0 tl-convert map.tmx --lossy -o map.txt
    done << 'END'
<tile id="1" type="wall"/>||tile 1 of "t" has a class
<tile id="1"><animation><frame tileid="1" duration="9"/></animation></tile>||is animated
|<objectgroup><object id="7" x="3" y="0" width="8" height="8"/></objectgroup>|a place between cells
END
}

test_cells_in_any_layout_keep_their_lines() {
    local data end
    for end in $'\n' $'\r\n' $'\r'; do
        for data in '1,2,|3,4' '1, 2 ,|3,4' '1,&#50;,|3,4' '1,2,<!-- <data> -->|3,4' '<![CDATA[1,2,|3,4]]>'; do
            data="<layer><data encoding='csv'>$end${data/|/$end}$end</data></layer>$end"
            tmx "$SHEET<!-- <data>5</data> -->$data"
            equal "$(cells map.tmx)" '1,2 3,4'
            tmx "$SHEET$data${data/3,4/3,x}"
            refused 'map.tmx:8: error: cannot read the number'
        done
    done
    tmx "$SHEET${LAYER/3,4/$'\n\n'3,4}<"
    refused 'map.tmx:4: error: not valid XML'
}

test_runs_and_numbers_of_every_length() {
    local row
    row=$(awk 'BEGIN { srand(1); while (n < 3000) { v = int(10 ^ (rand() * 8.4)) - 1
        for (k = int(rand() ^ 3 * 40); k >= 0 && n < 3000; k--) printf "%s%d", n++ ? "," : "", v } }')
    echo "<map width='1000' height='3' tilewidth='8' tileheight='8'>${SHEET%/>}><image source='t.png'/>
        </tileset><layer><data encoding='csv'>$row</data></layer></map>" > map.tmx
    equal "$(tl-convert map.tmx --to tmx | grep '^[0-9]' | tr -d '\n')" "$row"
}

test_tileds_own_tileset_needs_no_file() {
    tmx "${SHEET%/>}><image source='t.png'/></tileset><tileset firstgid='3' source=':/automap-tiles.tsx'/>$LAYER"
    quietly tl-convert map.tmx -o deep/map.tmx
    has deep/map.tmx '<tileset firstgid="3" source=":/automap-tiles.tsx"/>'
}

test_wrong_cells_are_refused() {
    tmx "$SHEET${LAYER/,4/}"
    refused 'fewer cells'
    tmx "$SHEET${LAYER/4/4,5}"
    refused 'more cells'
    tmx "${SHEET/name/tilecount=\"3\" name}$LAYER"
    refused 'cell 1,1: no tileset has the tile 4'
    tmx "$SHEET<layer><data encoding='base64' compression='zlib'>AAAAAAAA</data></layer>"
    refused 'damaged'
    echo '<map width="2"' > map.tmx
    refused 'not valid XML'
}

test_bombs_are_refused() {
    tmx "$SHEET<layer><data encoding='base64' compression='gzip'>
        $(head -c 4000000 /dev/zero | gzip | base64)</data></layer>"
    refused 'more cells'
    echo "<map width='30000' height='30000' tilewidth='8' tileheight='8'>$LAYER</map>" > map.tmx
    refused 'fewer cells'
    tmx "$SHEET"'<layer><data encoding="csv"><chunk x="0" y="0" width="1" height="1">1</chunk>
        <chunk x="30000" y="30000" width="1" height="1">1</chunk></data></layer>' 'infinite="1"'
    refused 'holds hardly any'
    tmx "$(printf '<group>%.0s' $(seq 200))"
    refused 'nested more than'
    echo secret > secret.txt
    echo '<!DOCTYPE map [<!ENTITY x SYSTEM "secret.txt">]><map>&x;</map>' > map.tmx
    refused 'remove the DOCTYPE'
    printf '<template><object name="%0200000d"/></template>' 0 > big.tx
    tmx "<objectgroup>$(printf '<object template="big.tx"/>%.0s' $(seq 1000))</objectgroup>"
    refused 'far more from templates'
    mkfifo pipe.tsx
    tmx '<tileset firstgid="1" source="pipe.tsx"/>'
    refused 'is no file'
}

test_corpus_desert_is_drawn_as_tiled_draws_it() {
    needs_corpus
    needs tmxrasterizer
    cp "$TILELOOM_CORPUS"/tiled/desert.t[ms]x .
    quietly tl-convert desert.tmx -o desert.tlm
    picture noise tmw_desert_spacing.png 265x199 c0a060 1 # the corpus has no picture
    tl-render desert.tmx -o ours.png
    tmxrasterizer desert.tmx theirs.png 2> /dev/null
    picture same ours.png theirs.png
}

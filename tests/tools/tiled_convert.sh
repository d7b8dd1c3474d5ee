# shellcheck shell=bash
# Maps that were made in Tiled, from TMX to TMJ and back.

# Writes maps/map.tmx, as Tiled 1.8 saves it, with all that this version knows.
old_map() {
    picture noise art/sheet.png 16x16 40a040 1
    picture noise art/tree.png 8x16 105010 2
    mkdir -p maps
    cat > art/outside.tsx << 'END'
<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="outside" tilewidth="8" tileheight="8" tilecount="4" columns="2">
 <image source="sheet.png" width="16" height="16"/>
 <tile id="1" type="item">
  <properties>
   <property name="sound" type="file" value="clink.ogg"/>
  </properties>
 </tile>
</tileset>
END
    echo '<template><tileset firstgid="7" source="outside.tsx"/><object name="flask" gid="8" width="8" height="8"
        rotation="90" visible="0"><properties><property name="heals" type="int" value="5"/></properties></object></template>' > art/flask.tx
    cat > maps/map.tmx << 'END'
<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" tiledversion="1.8.2" orientation="orthogonal" renderorder="left-up" width="3" height="2" tilewidth="8" tileheight="8" infinite="0" parallaxoriginx="4" parallaxoriginy="0" backgroundcolor="#80102030" nextlayerid="9" nextobjectid="20">
 <editorsettings>
  <export target="../out/map.lua" format="lua"/>
 </editorsettings>
 <properties>
  <property name="far" type="float" value="2"/>
  <property name="first" type="object" value="7"/>
  <property name="light" type="color" value="#ff102030"/>
  <property name="music" type="file" value="../sound/cave.ogg"/>
  <property name="none" type="file" value=""/>
  <property name="note">a &lt;b&gt; &amp;
 &quot;c&quot; 森</property>
 </properties>
 <tileset firstgid="1" name="inside" tilewidth="8" tileheight="8" tilecount="4" columns="2" objectalignment="top">
  <tileoffset x="0" y="-2"/>
  <grid orientation="isometric" width="8" height="4"/>
  <transformations hflip="1" vflip="0" rotate="0" preferuntransformed="1"/>
  <image source="../art/sheet.png" trans="ff00ff" width="16" height="16"/>
  <tile id="0" type="wall" probability="0.25">
   <properties>
    <property name="collides" type="bool" value="true"/>
   </properties>
   <objectgroup draworder="index" id="2">
    <object id="1" x="1" y="0.5" width="6" height="7"/>
   </objectgroup>
   <animation>
    <frame tileid="0" duration="100"/>
    <frame tileid="3" duration="250"/>
   </animation>
  </tile>
  <wangsets>
   <wangset name="paths" type="corner" tile="-1">
    <wangcolor name="sand" color="#ffcc00" tile="1" probability="0.5">
     <properties>
      <property name="steps" type="file" value="../sound/sand.ogg"/>
     </properties>
    </wangcolor>
    <wangtile tileid="1" wangid="0,1,0,1,0,0,0,0"/>
   </wangset>
  </wangsets>
 </tileset>
 <tileset firstgid="5" source="../art/outside.tsx"/>
 <layer id="1" name="ground" width="3" height="2" locked="1">
  <data encoding="csv">
1,2,2147483651,
5,0,1610612744
</data>
 </layer>
 <group id="2" name="above" opacity="0.5" tintcolor="#ff8000" offsetx="0" offsety="-1.5" parallaxx="0.5">
  <layer id="3" name="roofs" width="3" height="2" visible="0">
   <data encoding="csv">
0,0,4,
0,0,0
</data>
  </layer>
  <imagelayer id="4" name="sky" repeatx="1">
   <image source="../art/tree.png" width="8" height="16"/>
  </imagelayer>
 </group>
 <objectgroup color="#00ff00" draworder="index" id="8" name="things">
  <object id="7" name="door" type="object" x="3" y="1" width="11" height="5" rotation="12.5" visible="0"/>
  <object id="9" x="21" y="2">
   <point/>
  </object>
  <object id="10" x="0" y="0" width="4" height="4">
   <ellipse/>
  </object>
  <object id="11" x="1" y="1">
   <polygon points="0,0 4.5,-1 2,3"/>
  </object>
  <object id="12" x="1" y="1" width="20" height="8">
   <text pixelsize="6" wrap="1" color="#ff0000" halign="center">two
lines</text>
  </object>
  <object id="13" gid="1073741830" x="8" y="16" width="16" height="8"/>
  <object id="14" template="../art/flask.tx" x="8" y="8"/>
  <object id="15" template="../art/flask.tx" name="full" x="16" y="8" rotation="0" visible="1">
   <properties>
    <property name="heals" type="int" value="9"/>
   </properties>
  </object>
 </objectgroup>
</map>
END
}

# small CONTENT [ATTRIBUTES]: writes maps/map.tmx, of 2x1 cells.
small() {
    mkdir -p maps
    printf '%s\n<map version="1.10" orientation="orthogonal" renderorder="right-down" %s>\n%s\n</map>\n' \
        '<?xml version="1.0" encoding="UTF-8"?>' \
        "width=\"2\" height=\"1\" tilewidth=\"8\" tileheight=\"8\" ${2:-infinite=\"0\"}" "$1" > maps/map.tmx
}

SHEET=' <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="2" columns="2">
  <image source="t.png" width="16" height="8"/>
 </tileset>'

# comes_back FORMAT...: maps/map.tmx has the same text after going through each, in another folder.
comes_back() {
    local format
    for format; do
        quietly tl-convert maps/map.tmx -o "far/away/map.$format"
        quietly tl-convert "far/away/map.$format" -o maps/back.tmx
        diff maps/map.tmx maps/back.tmx >&2
    done
}

as_tiled_sees() {
    tiled --export-map json "$1" seen.json 2> /dev/null
    jq -S . seen.json
}

test_a_map_comes_back_with_the_same_text() {
    old_map
    comes_back tmx tmj tlm json
    has far/away/map.tmx 'value="../../sound/cave.ogg"'
    has far/away/map.tmx 'value="../../sound/sand.ogg"'
    has far/away/map.tmx 'target="../../out/map.lua"'
    has far/away/map.tmx 'template="../../art/flask.tx"'
}

test_the_simplest_map_comes_back_with_its_empty_layers_and_without_ids() {
    picture noise maps/sheet.png 8x8 40a040 1
    cat > maps/map.tmx << 'END'
<?xml version="1.0" encoding="UTF-8"?>
<map version="1.0" orientation="orthogonal" renderorder="right-down" width="1" height="1" tilewidth="8" tileheight="8" infinite="0">
 <tileset firstgid="1" name="s" tilewidth="8" tileheight="8">
  <image source="sheet.png" width="8" height="8"/>
 </tileset>
 <layer name="ground" width="1" height="1">
  <data encoding="csv">
1
</data>
 </layer>
 <objectgroup name="collision">
  <object x="0" y="0" width="8" height="8"/>
 </objectgroup>
 <objectgroup name="later"/>
</map>
END
    comes_back tlm json
}

test_tiled_sees_no_difference_and_its_json_is_the_same_map() {
    needs tiled jq
    old_map
    tl-convert maps/map.tmx -o far/map.tmj
    diff <(as_tiled_sees maps/map.tmx) <(as_tiled_sees far/map.tmj) >&2
    tiled --export-map json maps/map.tmx maps/theirs.tmj 2> /dev/null
    tl-convert maps/theirs.tmj -o maps/ours.tmj
    tl-convert maps/map.tmx -o maps/direct.tmj
    # Tiled 1.8 does not export these.
    local known='del(.editorsettings, .tiledversion, .version, .layers[0].locked,
        .layers[1].layers[1]["imagewidth", "imageheight", "repeatx"])'
    diff <(jq -S "$known" maps/ours.tmj) <(jq -S "$known" maps/direct.tmj) >&2
}

test_a_templates_tile_comes_from_its_own_tileset() {
    needs jq
    old_map
    tl-convert maps/map.tmx -o map.json
    equal "$(jq -c '.objects[6] | [.kind, .name, .properties.heals, .properties.sound]' map.json)" \
        '["item","flask",5,"art/clink.ogg"]'
}

test_what_newer_versions_add_comes_back() {
    small ' <properties>
  <property name="kind" propertytype="Biome" value="cave"/>
  <property name="loot" type="list">
   <item value="key"/>
   <item type="list">
    <item type="float" value="2"/>
   </item>
  </property>
  <property name="stats" type="class" propertytype="Stats">
   <properties>
    <property name="data" type="int" value="3"/>
    <property name="drops" type="list">
     <item type="color" value="#ff000000"/>
    </property>
   </properties>
  </property>
 </properties>
 <tileset firstgid="1" name="c" class="Props" tilewidth="8" tileheight="8" tilecount="2" columns="0" tilerendersize="grid" fillmode="preserve-aspect-fit">
  <tile id="9" x="0" y="2" width="4" height="6">
   <image source="a.png" width="8" height="8"/>
  </tile>
  <tile id="3">
   <image source="b.png" width="8" height="8"/>
  </tile>
 </tileset>
 <objectgroup id="1" name="o" class="Zone" parallaxy="2" mode="multiply">
  <object id="1" x="0" y="0" width="4" height="8" opacity="0.5">
   <capsule/>
  </object>
 </objectgroup>' 'infinite="0" skewx="4"'
    comes_back tmx tmj tlm json
}

test_members_of_a_class_lose_their_types_only_in_json() {
    needs jq
    small ' <properties>
  <property name="a" type="class" propertytype="A">
   <properties>
    <property name="f" type="file" value="f.txt"/>
   </properties>
  </property>
 </properties>'
    comes_back tmx
    tl-convert maps/map.tmx -o map.tmj
    equal "$(jq -c .properties map.tmj)" '[{"name":"a","propertytype":"A","type":"class","value":{"f":"maps/f.txt"}}]'
}

test_unknown_things_are_kept_or_refused_by_name() {
    small ' <objectgroup id="1" name="o" depth="2.5" lit="true" zip="007">
  <fog kind="thick">
   <note>a &lt; b</note>
  </fog>
 </objectgroup>'
    comes_back tmx tmj
    sed 's/"lit":true/"lit":{"by":"sun"}/' far/away/map.tmj > odd.tmj
    quietly tl-convert odd.tmj -o copy.tmj
    has copy.tmj '"by":"sun"'
    exits 1 tl-convert odd.tmj -o odd.tmx
    says '<objectgroup> "o" has "lit", which TMJ can hold but TMX not'
    sed 's/"lit":true/"lit":{"data":[1]}/' far/away/map.tmj > odd.tmj
    exits 1 tl-convert odd.tmj -o copy.tmj
    says 'a list called "data"'
    sed 's/"xmltag":"fog"/"xmltag":"a><b"/' far/away/map.tmj > odd.tmj
    exits 1 tl-convert odd.tmj -o odd.tmx
    local odd
    for odd in "${SHEET/source/odd=\"1\" source}" '<properties><property name="p" odd="1"/></properties>' \
        '<objectgroup><object><point odd="1"/></object></objectgroup>'; do
        small "$odd"
        exits 1 tl-convert maps/map.tmx -o map.tmj
        says '"odd" in'
        exits 0 tl-convert maps/map.tmx --lossy -o map.tmj
    done
}

test_old_files_keep_their_types_and_terrains() {
    needs jq
    echo '{"version": 1, "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [],
        "properties": {"c": "#ff000000", "n": 2}, "propertytypes": {"c": "color", "n": "float"}}' > old.tmj
    quietly tl-convert old.tmj -o old.tmx
    has old.tmx '<map version="1.0"'
    has old.tmx '<property name="c" type="color" value="#ff000000"/>'
    has old.tmx '<property name="n" type="float" value="2"/>'
    small "${SHEET/<\/tileset>/<tile id=\"0\" terrain=\"0,,1,\"/><wangsets><wangset><wangtile tileid=\"0\" wangid=\"0x10000203\"/></wangset></wangsets></tileset>}"
    tl-convert maps/map.tmx -o map.tmj
    equal "$(jq -c '.tilesets[0] | [.tiles[0].terrain, .wangsets[0].wangtiles[0].wangid]' map.tmj)" \
        '[[0,-1,1,-1],[3,0,2,0,0,0,0,1]]'
}

test_layers_keep_their_encoding_unless_one_is_given() {
    small "$SHEET"'<layer id="1"><data encoding="csv">2,1</data></layer>'
    local encoding
    for encoding in xml:'<tile gid="2"/>' base64:AgAAAAEAAAA= zlib:'"zlib"' gzip:'"gzip"' zstd:'"zstd"' csv:2,1; do
        quietly tl-convert maps/map.tmx --encoding "${encoding%%:*}" -o maps/map.tmx
        has maps/map.tmx "${encoding#*:}"
        equal "$(tl-convert maps/map.tmx --to csv)" 2,1
        comes_back tmx
        [ "${encoding%%:*}" = xml ] || comes_back tmj
    done
    exits 2 tl-convert maps/map.tmx --encoding zlip -o map.tmx
    says 'did you mean zlib?'
}

test_an_infinite_map_keeps_its_chunks() {
    small ' <editorsettings>
  <chunksize width="4" height="4"/>
 </editorsettings>
'"$SHEET"'
 <layer id="1" name="far" width="2" height="1">
  <data encoding="csv">
   <chunk x="8" y="-4" width="4" height="4">
0,0,0,0,
0,1,0,0,
0,0,0,0,
0,0,0,0
</chunk>
   <chunk x="-4" y="0" width="4" height="4">
2,0,0,0,
0,0,0,0,
0,0,0,0,
0,0,0,1
</chunk>
  </data>
 </layer>
 <layer id="2" name="empty" width="2" height="1">
  <data encoding="csv"/>
 </layer>' 'infinite="1"'
    comes_back tmx tmj
}

test_embedded_tilesets_are_ready_for_phaser() {
    needs jq
    old_map
    sed -i.old 's/ tilecount="4" columns="2"//; s/ width="16"/ width="8"/' art/outside.tsx
    tl-convert maps/map.tmx --encoding zlib -o maps/map.tmx
    quietly tl-convert maps/map.tmx --embed-tilesets --whole-tiles -o web/map.tmj
    equal "$(jq -c '.tilesets[1] | [.firstgid, .source, .image, .margin, .imagewidth, .tilecount, .tiles[0].properties[0].value]' web/map.tmj)" \
        '[5,null,"../art/sheet.png",0,16,4,"../art/clink.ogg"]'
    equal "$(jq -c '.layers[0] | [.data, .opacity, .visible]' web/map.tmj)" '[[1,2,2147483651,5,0,1610612744],1,true]'
    tl-render -q maps/map.tmx -o before.png
    tl-render -q web/map.tmj -o after.png
    picture same before.png after.png
}

test_numbers_move_only_where_they_would_clash() {
    needs jq
    mkdir maps
    echo '<tileset name="a" tilewidth="8" tileheight="8" tilecount="6"><image source="a.png"/></tileset>' > maps/a.tsx
    small '<tileset firstgid="1" source="a.tsx"/>'"${SHEET/1/3}"'<layer id="5"><data encoding="csv">2,4</data></layer>' \
        'nextlayerid="2"'
    local numbers='[.tilesets[].firstgid, .layers[0].data, .nextlayerid]'
    equal "$(tl-convert maps/map.tmx --to tmj | jq -c "$numbers")" '[1,3,[2,4],6]'
    equal "$(tl-convert maps/map.tmx --to tmj --embed-tilesets | jq -c "$numbers")" '[1,7,[2,8],6]'
}

test_tints_and_bare_codes_are_losses() {
    needs jq
    small "$SHEET"'<layer id="1" opacity="0.5"><data encoding="csv">2,1</data></layer>'
    tl-convert maps/map.tmx -o map.json
    jq '.tint = [[16711680, 255]]' map.json > tinted.json
    exits 1 tl-convert tinted.json -o map.tmx
    says 'the cells have a tint'
    jq '.layers[0].palette[0] |= {value, code}' map.json > bare.json
    exits 1 tl-convert bare.json -o map.tmx
    says 'cell 1,0: code 1 is no tile'
}

test_corpus_games_come_back() {
    needs_corpus
    local map
    for map in "$TILELOOM_CORPUS"/games/{tiled,tiled/*,rs-tiled}/*.tmx \
        "$TILELOOM_CORPUS"/games/{tmw/maps/001-1,tuxemon/maps/candy_town}.tmx; do
        [ -f "$map" ] || continue
        tl-convert "$map" --encoding csv -o direct.tmx
        tl-convert "$map" -o far/map.tmj
        tl-convert far/map.tmj --encoding csv -o back.tmx
        # The members of a class lose their own classes in JSON.
        [[ $map = *nested_list* ]] || diff direct.tmx back.tmx >&2
    done
}

test_classes_and_properties_survive_godot_and_an_overlay() {
    picture noise t.png 8x8 808080 1
    cat > m.tmx << 'END'
<map class="Cellar" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
 <properties><property name="song" value="drip"/><property name="dark" value="very"/></properties>
 <tileset firstgid="1" name="t" class="Stone" tilewidth="8" tileheight="8"><image source="t.png"/>
  <tile id="0"><objectgroup><object x="0" y="0" width="8" height="2"><properties><property name="feel" value="slick"/></properties></object></objectgroup></tile>
 </tileset>
 <layer id="1" name="L" class="Floor" width="1" height="1"><data encoding="csv">1</data></layer>
</map>
END
    quietly tl-convert m.tmx -o m.tscn
    for word in Cellar Stone Floor slick; do has m.tscn "\"$word\""; done
    cat > edits.tmx << 'END'
<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
 <properties><property name="song" value="howl"/></properties>
 <layer id="1" name="L" width="1" height="1"><properties><property name="a" value="damp"/></properties><data encoding="csv">0</data></layer>
 <objectgroup id="2" name="O"><properties><property name="b" value="rats"/></properties></objectgroup>
</map>
END
    quietly tl-convert m.tmx --overlay edits.tmx -o both.tmx
    for word in howl very damp rats; do has both.tmx "\"$word\""; done
    lacks both.tmx drip
}

# shellcheck shell=bash
# What no run writes over, and the files that change together.

project() {
    small_tileset
    tl-mask --size 8 -o masks
    printf '[TileMap]\nMasks = masks\n[AutoTerrain]\nTolerance = 255\nR0 = 1\n' >> tileset.ini
    picture flat painting.png 3x2 000
    printf '1,1,2\n1,2,3\n' > m.csv
    tl-convert m.csv -o m.tlm
    tl-convert m.csv -o m.json
}

state() {
    find . ! -name stdout ! -name stderr \( -type f -exec cksum {} + -o -print \) | sort
}

# in_vain STATUS TEXT COMMAND...: fails with that message, and leaves every file and folder as it was.
in_vain() {
    local before
    before=$(state)
    exits "$1" "${@:3}"
    says "$2"
    equal "$(state)" "$before"
}

test_no_run_writes_over_what_it_reads() {
    project
    tl-cache m.tlm -o m.tlc
    cp m.json places.json
    cp m.tlm m.odd
    ln -s grass.png soft.png
    ln grass.png hard.png
    local victim command
    while read -r victim command; do
        in_vain 2 "$victim" bash -c "$command"
    done << 'END'
grass.png tl-bake grass.png -o grass.png
grass.png tl-bake -o grass.png < grass.png
soft.png tl-bake grass.png -o soft.png
hard.png tl-bake soft.png -o hard.png
grass.png tl-bake grass.png -o new/../grass.png
N.png tl-bake grass.png --masks masks -o masks/N.png
rock.png tl-bake --pair water,sand -o rock.png
tree.png tl-bake --contact-sheet tree.png -o atlases
m.json tl-cache m.json -o m.json
SE.png tl-cache m.json -o masks/SE.png
m.tlm tl-validate m.tlm -o m.tlm
m.odd tl-validate m.odd -o m.odd
m.tlc tl-validate m.tlm --cache m.tlc --picture m.tlc
m.csv tl-validate m.csv --picture m.csv
m.tlm tl-convert m.tlm --info -o m.tlm
m.tlm tl-convert m.tlm -o n.tlm --depfile m.tlm
places.json tl-convert m.tlm --overlay places.json -o places.json
tileset.ini tl-convert m.tlm -t tileset.ini -o n.tlm --depfile tileset.ini
tileset.ini tl-render m.tlm -o out/m.png --depfile tileset.ini
tree.png tl-render m.tlm -o tree.png
grass.png tl-terrain painting.png --show-unmatched grass.png -o n.tlm
painting.png tl-terrain painting.png --show-unmatched ./painting.png -o n.tlm
painting.png tl-terrain painting.png --to csv -o painting.png
painting.png tl-terrain painting.png --colors -o painting.png
END
    in_vain 2 "m.json: error: this run reads this file" tl-cache m.json -o m.json
    in_vain 2 "name a .png picture" tl-render m.csv -o m.csv
}

test_a_map_may_be_rewritten_as_a_map() {
    head -c 400000 /dev/zero | tl-convert --from raw --size 800x500 -o large.tlm
    cp large.tlm before.tlm
    quietly tl-convert large.tlm -o ./large.tlm
    # shellcheck disable=SC2094 # that is what is tested
    quietly tl-convert -o large.tlm < large.tlm
    cmp large.tlm before.tlm
    project
    quietly tl-terrain painting.png --onto m.tlm -o m.tlm
    equal "$(tl-convert m.tlm --to csv | xargs)" "1,1,1 1,1,1"
}

test_two_outputs_are_never_one_file() {
    project
    ln -s new.tlc link.d # which Wine hides
    on_windows || in_vain 2 "two outputs" tl-cache m.tlm -o new.tlc --depfile link.d
    in_vain 2 "two outputs" tl-convert m.tlm -o m.tlm --depfile ./m.tlm
    in_vain 2 "two outputs" tl-bake -t tileset.ini -o out --contact-sheet out/2.png
    in_vain 2 "two outputs" tl-bake --pair 1,2 --meta tsx -o b.png --depfile b.tsx
    in_vain 2 "two outputs" tl-validate m.tlm --picture r.png -o ./r.png
    quietly tl-cache m.tlm -o /dev/null --depfile /dev/null
}

test_an_edit_file_is_only_ever_renewed() {
    project
    for edits in edits.tmx edits.tmj; do
        quietly tl-convert m.tlm --edit-file -o $edits
        in_vain 2 "$edits: error: this file holds hand edits" tl-terrain painting.png -o $edits
        in_vain 2 "hand edits" tl-convert m.tlm --overlay $edits -o $edits
        in_vain 2 "hand edits" tl-convert m.tlm --edit-file -o other.tmx --depfile $edits
        in_vain 2 "hand edits" tl-validate m.tlm -o $edits
        in_vain 2 "hand edits" tl-terrain painting.png --show-unmatched $edits -o n.tlm
        quietly tl-convert m.tlm --edit-file -o $edits
    done
    { echo '<<<<<<< ours' && cat edits.tmx; } > damaged.tmx
    in_vain 2 "hand edits" tl-convert m.tlm -o damaged.tmx
    echo '{"width": 1, "height": 1, "layers": [{"name": "edits", "rows": [[1]]}]}' > named.json
    for _ in new again; do quietly tl-convert named.json -o named.tmx; done
}

test_a_runs_files_change_together_or_not_at_all() {
    project
    tl-bake -t tileset.ini -o atlases
    tl-convert m.tlm --flatten -o w.tmj
    picture noise water.png 8x8 ff0000 9
    rm atlases/tileset.json masks/SWD.png
    mkdir atlases/tileset.json masks/SWD.png brush.tsx w.d
    in_vain 2 "SWD.png: error: cannot write" tl-mask --size 8 --style rough -o masks
    sed '/^Masks/d' tileset.ini > plain.ini
    mv plain.ini tileset.ini
    in_vain 2 "tileset.json: error: cannot write" tl-bake -t tileset.ini -o atlases --depfile d/a.d
    in_vain 2 "brush.tsx: error: cannot write" tl-bake --pair 1,2 --meta tsx -o brush.png
    in_vain 2 "w.d: error: cannot write" tl-bake --pair 1,2 --meta tsj -o brush.png --depfile w.d
    in_vain 2 "w.d: error: cannot write" tl-convert m.tlm --flatten -o w.tmj --depfile w.d
    in_vain 2 "w.d: error: cannot write" tl-convert m.tlm -o new/er/w.tmx --depfile w.d
    in_vain 2 "out: error: cannot write" tl-bake -t tileset.ini -o out --depfile out
}

test_a_signal_takes_back_the_files_that_wait() {
    not_on_windows "Windows has no signals, only Ctrl-C"
    needs perl
    project
    mkdir out
    echo old > out/1.png
    mkfifo out/tileset.json # nobody reads it, so the run stops there, after all its pictures
    before=$(state)
    perl -e '$SIG{TERM} = "DEFAULT"; exec @ARGV' tl-bake -t tileset.ini -o out --depfile new/out.d &
    until [ "$(find out -name '*.tmp' -size +0 | wc -l)" -ge 4 ]; do
        kill -0 $!
        sleep 0.01
    done
    while kill $! 2> /dev/null; do sleep 0.01; done
    wait $! || equal "$(kill -l $?)" TERM
    equal "$(state)" "$before"
}

map_with_names() {
    for name in used spare back icon; do picture noise $name.png 8x8 808080 1; done
    cat > named.tmx << 'END'
<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
 <editorsettings><export target="game.tmj" format="json"/></editorsettings>
 <tileset firstgid="1" name="used" tilewidth="8" tileheight="8"><image source="used.png"/></tileset>
 <tileset firstgid="2" name="spare" tilewidth="8" tileheight="8"><image source="spare.png"/></tileset>
 <layer id="1" name="L" width="1" height="1"><data encoding="csv">1</data></layer>
 <imagelayer id="2" name="B" visible="0"><image source="back.png"/></imagelayer>
 <objectgroup id="3" name="O"><object id="1" x="0" y="0"><properties><property name="look" type="class">
  <properties><property name="icon" type="file" value="icon.png"/></properties>
 </property></properties></object></objectgroup>
</map>
END
}

test_no_run_writes_over_a_file_that_its_map_names() {
    map_with_names
    tl-convert named.tmx -o named.tlm
    for name in spare back icon; do
        in_vain 2 "a map that names it" tl-render named.tmx -o $name.png
        in_vain 2 "a map that names it" tl-render named.tlm -o $name.png
        in_vain 2 "a map that names it" tl-convert named.tmx --info -o $name.png
    done
    tl-convert named.tmx -o game.tmj
    quietly tl-convert named.tmx -o game.tmj # the target of an export is there to be replaced
}

test_an_editors_json_keeps_its_dialect() {
    map_with_names
    tl-convert named.tmx --to tmj -o tiled.json
    echo '{"jsonVersion": "1.5.3"}' > ldtk.json
    in_vain 2 "Tiled's own JSON" tl-convert named.tmx -o tiled.json
    in_vain 2 "Tiled's own JSON" tl-convert tiled.json --to json -o tiled.json
    in_vain 2 "Tiled's own JSON" tl-convert named.tmx --info --format json -o tiled.json
    in_vain 2 "LDtk's own JSON" tl-convert named.tmx --to tmj -o ldtk.json
    quietly tl-convert named.tmx --to tmj -o tiled.json
    quietly tl-convert tiled.json --encoding zlib -o tiled.json
    has tiled.json '"compression":"zlib"'
    has tiled.json '"tilesets"'
}

test_the_pictures_of_an_export_give_way_only_to_an_export() {
    project
    tl-convert m.csv -o export.tmx
    tl-convert m.csv --edit-file -o edits.tmx
    in_vain 2 "a map that names it" tl-render export.tmx -o export.tiles/1.png
    in_vain 2 "a map that names it" tl-render edits.tmx -o edits-backdrop.png
    quietly tl-convert export.tmx -o export.tmx
    tl-convert export.tmx -o back.tlm
    quietly tl-convert back.tlm -o export.tmx
    quietly tl-convert m.csv --overlay edits.tmx --edit-file -o edits.tmx
}

test_no_run_writes_over_a_file_that_an_ldtk_project_names() {
    local names=(spare usual back own listed far) name input
    for name in "${names[@]}" free; do echo precious > "$name.png"; done
    local size='"pxWid": 8, "pxHei": 8'
    mkdir p
    echo "{\"identifier\": \"A\", $size, \"layerInstances\": []}" > p/A.ldtkl
    cat > p/C.ldtkl << END
{"identifier": "C", $size, "layerInstances": [{"__type": "Entities", "__gridSize": 8, "__cWid": 1,
 "__cHei": 1, "entityInstances": [{"__identifier": "Sign", "px": [0, 0], "fieldInstances":
 [{"__identifier": "f", "__type": "FilePath", "__value": "far.png"}]}]}]}
END
    cat > p.ldtk << END
{"jsonVersion": "1.5.3", "defs": {"tilesets": [{"uid": 1, "relPath": "spare.png"}], "levelFields":
 [{"__type": "FilePath", "defaultOverride": {"id": "V_String", "params": ["usual.png"]}}]},
 "levels": [{"identifier": "A", $size, "externalRelPath": "p/A.ldtkl"},
 {"identifier": "B", $size, "bgRelPath": "back.png", "layerInstances": [], "fieldInstances": [
  {"__identifier": "f", "__type": "FilePath", "__value": "own.png"},
  {"__identifier": "g", "__type": "Array<FilePath>", "__value": [null, "listed.png"]},
  {"__identifier": "h", "__type": "String", "__value": "free.png"}]},
 {"identifier": "C", $size, "bgRelPath": null, "externalRelPath": "p/C.ldtkl"}]}
END
    for input in p.ldtk "p.ldtk --level A" p/A.ldtkl; do
        for name in "${names[@]}"; do
            in_vain 2 "a map that names it" bash -c "tl-render $input -o $name.png"
        done
    done
    in_vain 2 "a map that names it" tl-convert p.ldtk --level A --info -o p/C.ldtkl
    echo '{"FilePath' > p/C.ldtkl # the damage of another level stops nothing
    quietly tl-render p.ldtk --level A -o free.png
}

test_no_run_writes_over_a_file_that_a_template_or_class_names() {
    map_with_names
    echo precious > usual.png
    echo '<template><object><properties><property name="look" type="class"><properties>
        <property name="icon" type="file" value="usual.png"/></properties></property>
        </properties></object></template>' > sign.tx
    sed -i.old 's/<object id="1"/& template="sign.tx"/' named.tmx
    in_vain 2 "a map that names it" tl-render named.tmx -o usual.png
    echo precious > class.png
    echo '{"folders": ["."], "propertyTypes": [{"name": "Sign", "type": "class", "useAs": ["object"],
        "members": [{"name": "look", "type": "file", "value": "class.png"}]}]}' > p.tiled-project
    sed -i.old 's/<object id="1"/& type="Sign"/' named.tmx
    in_vain 2 "a map that names it" tl-render named.tmx -o class.png
}

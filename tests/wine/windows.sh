# shellcheck shell=bash
# What only the tools for Windows have to do.

small_map() {
    small_tileset
    printf '1,1,2\n1,2,3\n2,3,3\n' > map.csv
}

# windows_path PATH
windows_path() {
    wine winepath --windows "$1"
}

# in_cmd ARGUMENT...: cmd.exe, with the tools on its PATH.
in_cmd() {
    WINEPATH=$(windows_path "$WINDOWS_TOOLS") wine cmd /c "$@"
}

# on_both FUNCTION: it must leave the same files with either system's tools.
on_both() {
    mkdir linux windows
    (cd linux && PATH=$NATIVE_TOOLS:$PATH "$1")
    (cd windows && "$1")
    diff -r linux windows
}

test_the_zip_is_all_that_the_tools_need() {
    unzip -q "$WINDOWS_TOOLS"/../tileloom-*-windows.zip -d 'my tööls'
    cd 'my tööls'/tileloom-* || exit
    for source in "$ROOT"/cmd/tl-*.c; do
        tool=$(basename "$source" .c)
        quietly wine "bin/$tool.exe" --version
        has stdout "$tool (Tileloom)"
        x86_64-w64-mingw32-objdump -p "bin/$tool.exe" | sed -n 's/.*DLL Name: //p' >> needed
    done
    equal "$(sort -u needed | xargs)" "ADVAPI32.dll KERNEL32.dll msvcrt.dll ntdll.dll"
    has manual/index.html 'href="tl-render.1.html"'
    has manual/tl-render.1.html out-dir
    has licences/freetype.txt FreeType
    quietly wine bin/tl-validate.exe 'samples\ci\maps\*.tmx' --config 'samples\ci\tileloom.ini'
}

build_the_samples() {
    for sample in island dungeon hillside; do
        cp -R "$ROOT/samples/$sample" .
        tileset=$sample/tileset.ini
        tl-terrain $sample/painting.png -t $tileset -o $sample/map.tlm
        tl-bake -t $tileset -o $sample/atlases
        for format in tlc json tlc2; do tl-cache $sample/map.tlm --format $format -o $sample/cache.$format; done
        for format in json tmx tmj lua tscn; do tl-convert $sample/map.tlm -o out/$sample.$format; done
        for format in png html; do tl-render $sample/map.tlm --show grid,collision -o out/$sample.$format; done
    done
    tl-init island/water.png island/sand.png -o project
    tl-mask --size 32 --style rough -o masks
    cp -R "$ROOT/samples/ci" .
    tl-pack ci/maps/*.tmx --out-dir packed
    for format in text json sarif junit; do tl-validate ci/maps/*.tmx --format $format -o report.$format; done
    exits 1 tl-diff out/island.tmx out/dungeon.tmx --format json
}

test_the_samples_give_the_same_bytes_as_on_linux() {
    on_both build_the_samples
}

turn_objects() {
    picture noise tile.png 8x8 808080 1
    {
        echo '<map orientation="orthogonal" width="9" height="9" tilewidth="8" tileheight="8">'
        echo '<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="tile.png"/></tileset>'
        echo '<objectgroup name="collision">'
        for n in $(seq 400); do echo "<object id='$n' gid='1' x='30.$n' y='1e-$n' rotation='$n.$n'/>"; done
        echo '</objectgroup></map>'
    } > map.tmx
    for format in tlm json tmj tscn; do tl-convert map.tmx -o "out.$format"; done
    tl-cache map.tmx --format json2 --lossy -o cache.json
    tl-render map.tmx --scale 1.7 -o map.png
}

test_numbers_and_angles_give_the_same_bytes_as_on_linux() {
    on_both turn_objects
}

use_real_games() {
    for game in tuxemon/maps tiled; do
        maps=("$TILELOOM_CORPUS/games/$game"/*.tmx)
        tl-render "${maps[@]}" --out-dir previews 2>> messages || echo "status $?" >> messages
        tl-convert "${maps[@]}" --to tmj --out-dir maps 2>> messages || echo "status $?" >> messages
        tl-validate "${maps[@]}" --format json >> reports || echo "status $?" >> messages
    done
    sort -o messages messages
    [ "$(find previews maps -type f | wc -l)" -gt 100 ]
}

test_real_games_give_the_same_bytes_as_on_linux() {
    needs_corpus
    # Wine shows a symbolic link as a folder, so only on Linux would paths be written past it.
    TILELOOM_CORPUS=$(cd "$TILELOOM_CORPUS" && pwd -P)
    on_both use_real_games
}

test_paths_may_have_drives_backslashes_blanks_and_any_letters() {
    small_map
    tl-convert map.csv -o expected.tlm
    mkdir 'my карты 地図'
    cp map.csv 'my карты 地図/é 😀.csv'
    quietly tl-convert "$(windows_path "$PWD")"'\my карты 地図\é 😀.csv' --output='.\new földer\a.tlm'
    tl-diff expected.tlm 'new földer/a.tlm'
    quietly tl-convert "\\\\?\\$(windows_path map.csv)" -o Z:b.tlm
    cmp b.tlm expected.tlm
    quietly tl-render 'my карты 地図\é 😀.csv' --out-dir 'my previews"'
    [ -f 'my previews/é 😀.png' ]
    exits 2 tl-render 'my карты 地図\нет.csv'
    says "my карты 地図/нет.csv: error: cannot open"
    lacks stderr $'\r'
}

test_a_map_names_art_on_another_drive_by_its_whole_path() {
    cp -R "$ROOT/samples/ci" .
    other=$(mktemp -d "$WINEPREFIX/drive_c/XXXXXX")
    map=$(find ci/maps -name '*.tmx' | sort | head -n 1)
    quietly tl-convert "$map" -o "c:\\${other##*/}\\far.tmx"
    has "$other/far.tmx" "source=\"Z:$PWD/ci/"
    quietly tl-convert "C:\\${other##*/}\\far.tmx" -o "z:${PWD^^}/CI/maps/back.tmx"
    lacks ci/maps/back.tmx 'Z:'
    tl-diff "$map" ci/maps/back.tmx
    quietly tl-render "$map" "C:\\${other##*/}\\far.tmx" --out-dir previews
    equal "$(find previews -name '*.png' -exec md5sum {} + | cut -c 1-32 | uniq -c | awk '{print $1}')" 2
    rm -r "$other"
}

test_paths_may_be_longer_than_260_characters() {
    name=$(printf 'long%.0s' $(seq 25))
    deep=$name/$name/$name/$name
    mkdir -p "$deep"
    (cd "$deep" && small_map)
    cp "$(fc-match -f '%{file}' sans-serif)" "$deep/font.ttf"
    quietly tl-convert "${deep//\//\\}\\*.csv" -o "$deep/$name/map.tmx"
    quietly tl-render "$deep/$name/map.tmx" --font "$deep/font.ttf" --show codes --scale 8 -o "$deep/map.png"
    pngcheck -q "$deep/map.png"
}

test_wildcards_are_expanded_for_cmd() {
    small_map
    mkdir -p maps/north maps/south
    for name in b.csv A.CSV é.csv .hidden.csv c.csv2 north/x.csv south/x.csv; do cp map.csv maps/$name; done
    quietly in_cmd tl-render 'maps\*.csv' --out-dir flat
    equal "$(find flat -type f | sort | xargs)" "flat/A.png flat/b.png flat/é.png"
    quietly tl-render 'maps\*TH\?.csv' 'maps\É*' --out-dir deep
    equal "$(find deep -type f | sort | xargs)" "deep/north/x.png deep/south/x.png deep/é.png"
    exits 2 tl-render 'maps\*.tmx'
    says "maps/*.tmx: error: cannot open: No such file"
}

test_binary_data_goes_through_pipes_unchanged() {
    small_tileset
    printf '10,13,26\n13,10,1\n' > map.csv
    "$NATIVE_TOOLS/tl-convert" map.csv -o expected.tlm
    tl-convert map.csv | tl-convert | cmp - expected.tlm
    in_cmd 'tl-convert map.csv | tl-convert > piped.tlm'
    cmp piped.tlm expected.tlm
}

test_a_console_gets_names_in_any_letters() {
    exits 2 script -qec "tl-render карта.tlm" /dev/null
    has stdout карта.tlm
}

test_labels_are_drawn_in_a_system_font() {
    small_map
    quietly tl-render map.csv --scale 8 --show codes -o system.png
    "$NATIVE_TOOLS/tl-render" map.csv --scale 8 --show codes -o expected.png \
        --font "$(fc-match -f '%{file}' 'DejaVu Sans:bold')"
    cmp system.png expected.png
}

test_git_may_give_nul_for_a_missing_file() {
    small_map
    "$NATIVE_TOOLS/tl-diff" -- maps/new.csv /dev/null . . map.csv 0 100644 > expected
    for nothing in NUL nul /dev/null; do
        quietly tl-diff -- maps/new.csv $nothing . . "$(windows_path map.csv)" 0 100644
        cmp stdout expected
    done
    cp map.csv .merge_file_a
    cp map.csv .merge_file_b
    quietly tl-merge NUL .merge_file_a .merge_file_b -o .merge_file_a --name maps/new.csv
    cmp .merge_file_a map.csv
    quietly tl-render map.csv -o NUL
    none find . -iname 'nul*'
}

test_no_spelling_lets_a_run_write_over_its_input() {
    small_map
    cp sand.png kept
    for name in SAND.PNG 'sand.png.' 'sand.png ' 'x\..\Sand.png' "$(windows_path sand.png)" Z:sand.png; do
        exits 2 tl-render map.csv -o "$name"
        cmp sand.png kept
    done
    says "so it is not overwritten"
    exits 2 tl-cache map.csv -o é.tlc --depfile É.TLC
    says "two outputs of this run are this one file"
    for name in aux.png sand.png:stream 'what?.png'; do
        exits 2 tl-render map.csv -o "$name"
        says "Windows does not allow this name"
    done
}

test_a_large_map_is_rewritten_in_place_and_keeps_its_name() {
    tl-terrain "$ROOT/samples/island/painting.png" -t "$ROOT/samples/island/tileset.ini" --size 500x500 -o Map.tlm
    tl-convert Map.tlm -o expected.tlm
    quietly tl-convert map.TLM -o MAP.tlm
    cmp Map.tlm expected.tlm
    equal "$(find . -iname map.tlm)" ./Map.tlm
}

test_a_path_is_written_in_its_own_case_however_it_was_typed() {
    cp -R "$ROOT/samples/ci" Game
    for map in Game/maps/*.tmx; do
        "$NATIVE_TOOLS/tl-convert" "$map" -o expected.tmx
        tl-convert "${map^^}" -o got.tmx
        cmp got.tmx expected.tmx
    done
}

test_a_level_name_does_not_lead_out_of_the_folder() {
    cat > game.ldtk << 'END'
{"defs": {"layers": []}, "levels": [{"identifier": "..\\..\\a:b", "pxWid": 8, "pxHei": 4,
 "layerInstances": [{"__type": "IntGrid", "__identifier": "Ground", "__cWid": 2, "__cHei": 1,
 "__gridSize": 4, "intGridCsv": [1, 2]}]}]}
END
    tl-convert game.ldtk --to json --out-dir deep/er/out
    equal "$(find . -name '*.json')" ./deep/er/out/.._.._a_b.json
}

test_ctrl_c_keeps_the_old_file() {
    small_map
    echo old > out.png
    # Wine makes Ctrl-C of SIGINT, which a shell has its background commands ignore.
    perl -e '$SIG{INT} = "DEFAULT"; exec @ARGV' tl-render map.csv --scale 2000 --compress small -o out.png &
    until [ -n "$(find . -name '*.tmp' -size +0)" ]; do
        kill -0 $!
        sleep 0.01
    done
    kill -INT $!
    status=0
    wait $! || status=$?
    equal "$status" $((0xC000013A & 255))
    equal "$(cat out.png)" old
    none find . -name '*.tmp'
}

test_a_failed_write_is_reported_and_a_read_only_file_stays() {
    small_map
    exits 2 bash -c 'tl-render map.csv > /dev/full'
    says "<stdout>: error: cannot write: No space left on device"
    echo old > out.png
    chmod a-w out.png
    exits 2 tl-render map.csv -o out.png
    says "out.png: error: cannot write: Permission denied"
    equal "$(cat out.png)" old
}

test_a_target_that_is_held_open_leaves_all_the_old_files() {
    small_map
    echo old | tee map.d > map.tlc
    mkfifo release
    printf '@echo held> ready\r\n@set /p line=\r\n' > hold.cmd
    in_cmd 'hold.cmd 2>> map.tlc' < release &
    exec 3> release
    until [ -e ready ]; do
        kill -0 $!
        sleep 0.05
    done
    exits 2 tl-cache map.csv -o map.tlc
    says "map.tlc: error: cannot write: Another program has it open; close it there and run again"
    exits 2 tl-cache map.csv -o map.tlc --depfile map.d
    echo go >&3
    wait
    equal "$(cat map.d map.tlc | xargs)" "old old"
    none find . -name '*.tmp'
}

test_a_new_project_builds_without_make() {
    small_tileset
    painting='-50%PATH% & (mkdir owned) ^ !é! 😀.png'
    mkdir 'my game'
    picture noise "my game/$painting" 12x12 2050c0 1
    tl-init water.png sand.png --painting "my game\\$painting" -o 'my game'
    quietly in_cmd 'my game\build.cmd' check
    mv 'my game/build' built
    PATH=$NATIVE_TOOLS:$PATH make -s -C 'my game'
    diff -r -x '*.d' built 'my game/build'
    none find . -name owned
    exits $((9009 & 255)) wine cmd /c 'my game\build.cmd' check
    has stdout "Add the bin folder"
    rm sand.png 'my game/build/preview.png'
    exits 1 in_cmd 'my game\build.cmd'
    says "sand.png: cannot open"
    [ ! -e 'my game/build/preview.png' ]
}

test_a_path_in_the_wrong_case_is_found_as_it_would_fail_elsewhere() {
    cp -R "$ROOT/samples/ci" .
    mv ci/maps/tiles.png ci/maps/Tiles.png
    exits 1 tl-validate ci/maps/cave.tmx --strict
    says "the path tiles.png differs in case from ci/maps/Tiles.png"
}

test_a_pack_takes_files_along_from_any_drive_and_under_their_new_case() {
    mkdir maps
    picture noise maps/sky.png 8x8 808080 1
    echo ring > maps/bell.txt
    echo '<map width="1" height="1" tilewidth="8" tileheight="8"><properties>
        <property name="sound" type="file" value="bell.txt"/></properties>
        <imagelayer name="Sky"><image source="sky.png"/></imagelayer></map>' > maps/a.tmx
    quietly tl-pack "$(windows_path maps/a.tmx)" --out-dir "${PWD//\//\\}\\out"
    mv maps/sky.png maps/Sky.png
    sed -i s/sky.png/Sky.png/ maps/a.tmx
    quietly tl-pack maps/a.tmx --out-dir out
    equal "$(find out -type f | sort | xargs)" "out/a.tmx out/bell.txt out/pictures/Sky.png out/remap.json"
}

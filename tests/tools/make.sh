# shellcheck shell=bash
# Builds that must not go stale.

# Dates all sources before all that is built.
age() {
    find . -exec touch -t 200001010000 {} +
    find build -exec touch -t 200101010000 {} +
}

test_the_make_rules_follow_pictures_for_maps_in_subfolders() {
    small_tileset
    printf '[AutoTerrain]\nR0 = sand\n' >> tileset.ini
    picture flat maps/north/deep/cave.png 2x2 000
    echo "include $ROOT/scripts/install/tileloom.mk" > Makefile
    quietly make -s build/north/deep/cave.preview.png
    echo 'not for make' > build/north/other.d
    age
    make -q build/north/deep/cave.preview.png
    touch sand.png
    exits 1 make -q build/north/deep/cave.preview.png
}

test_masks_that_appear_in_place_of_a_style_are_noticed() {
    mkdir 'my art (1), #2'
    (cd my\ * && small_tileset && printf '[TileMap]\nMasks = rough\n' >> tileset.ini)
    echo 1,2 > map.csv
    cat > Makefile << 'END'
build/map.png:
	tl-render map.csv -t my*/tileset.ini -o $@ --depfile $@.d
build/atlas.png:
	tl-bake my*/sand.png -o $@ --depfile $@.d
-include $(wildcard build/*.d)
END
    for case in 'build/map.png:my art (1), #2/rough' build/atlas.png:round; do
        quietly make -s "${case%:*}"
        cp "${case%:*}" before.png
        make -q "${case%:*}"
        tl-mask --size 8 --style square -o "${case#*:}"
        age
        exits 1 make -q "${case%:*}"
        quietly make -s "${case%:*}"
        exits 1 picture same before.png "${case%:*}"
        make -q "${case%:*}"
    done
}

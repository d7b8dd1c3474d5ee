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

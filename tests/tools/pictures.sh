# shellcheck shell=bash
# The picture formats, as the tools meet them.

examples=$ROOT/tests/fuzz/corpus

test_every_kind_of_jpeg_looks_as_in_tiled() {
    needs tmxrasterizer
    for kind in turned progressive grey cmyk; do
        cp "$examples/jpeg/$kind.jpg" a.jpg
        echo '<map version="1.8" orientation="orthogonal" width="2" height="1" tilewidth="8"
            tileheight="8"><imagelayer id="1" name="a"><image source="a.jpg"/></imagelayer></map>' > a.tmx
        tmxrasterizer a.tmx tiled.png
        picture same a.jpg tiled.png
    done
}

test_the_content_decides_and_not_the_name() {
    small_tileset
    cp "$examples/jpeg/progressive.jpg" tree.png
    sed -i.old 's/rock.png/rock.ase/' tileset.ini
    cp "$examples/aseprite/tilemap.ase" rock.ase
    quietly tl-bake -t tileset.ini -o out --depfile deps
    has deps rock.ase
}

test_an_aseprite_file_is_a_painting() {
    small_tileset
    printf '[AutoTerrain]\nRGB 2050c0 = water\nRGB 40a040 = grass\n' >> tileset.ini
    picture flat same.png 4x2 40a040
    picture fill same.png 2,0,2,2 2050c0
    quietly tl-terrain -t tileset.ini same.png -o expected.json
    quietly tl-terrain -t tileset.ini - -o map.json < "$examples/aseprite/layers.aseprite"
    equal "$(jq -c .layers map.json)" "$(jq -c .layers expected.json)"
}

test_what_is_no_picture_is_named() {
    while IFS='|' read -r bytes words; do
        printf '%b' "$bytes" > a.png
        exits 1 tl-terrain --colors a.png
        says "a.png: error: "
        says "$words"
    done << 'END'
|is empty
version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 123\n|git lfs pull
\n\n<!DOCTYPE html>\n<html lang="en"><svg>|an HTML page
<?xml version="1.0"?>\n<svg>|an SVG drawing
BM6 and so on|a BMP picture
GIF89a|a GIF picture
RIFF....WEBPVP8|a WebP picture
RIFF....WAVEfmt|not a PNG, JPEG or Aseprite picture
MM\0*|a TIFF picture
8BPS|(PSD)
ASEF|an Adobe swatch file
../art/a.png|a symbolic link
END
    tr -d '\r' < "$examples/png/rgb.png" > a.png
    exits 1 tl-terrain --colors a.png
    says "line ends"
}

test_a_picture_that_is_cut_short_says_so() {
    for file in "$examples"/{png,jpeg,aseprite}/*; do
        size=$(wc -c < "$file")
        for kept in 20 $((size / 2)) $((size - 3)); do
            head -c $kept "$file" > short
            exits 1 tl-terrain --colors short
            says "is cut short"
        done
    done
}

test_a_jpeg_cannot_claim_more_than_it_holds() {
    printf '\377\330\377\302\0\13\10\175\0\175\0\1\1\21\0\377\332\0\10\1\1\0\0\0\0\377\331' > a.jpg
    exits 1 tl-terrain --colors a.jpg
    says "too short to hold 32000x32000"
}

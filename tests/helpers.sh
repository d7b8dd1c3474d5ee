# shellcheck shell=bash
# What the tests in tests/tools may call.

trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
export QT_QPA_PLATFORM=offscreen

fail() {
    echo "$*" >&2
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

# True if the tools are those for Windows, under Wine.
on_windows() {
    [ -n "${WINDOWS_TOOLS:-}" ]
}

# not_on_windows REASON
not_on_windows() {
    if on_windows; then skip "$1"; fi
}

# absent NAME: skips the test, except in CI, which installs everything.
absent() {
    [ -z "${CI:-}" ] || fail "$1 is not installed"
    skip "$1 is not installed"
}

# needs PROGRAM...: "convert" stands for ImageMagick, which the test may then call by that name.
needs() {
    local program
    for program; do
        if [ "$program" = convert ]; then
            imagemagick=$("$ROOT/scripts/find-imagemagick") || absent ImageMagick
        else
            command -v "$program" > /dev/null || absent "$program"
        fi
    done
}

convert() {
    "${imagemagick:?say \"needs convert\" first}" "$@"
}

needs_corpus() {
    [ -n "${TILELOOM_CORPUS:-}" ] || skip "TILELOOM_CORPUS is not set"
}

# exits STATUS COMMAND...: checks the status, and keeps the output in the files stdout and stderr.
exits() {
    local expected=$1 status=0
    shift
    "$@" > stdout 2> stderr || status=$?
    [ "$status" = "$expected" ] || fail "$* exited $status, not $expected: $(cat stderr)"
}

# quietly COMMAND...: succeeds without a message.
quietly() {
    exits 0 "$@"
    [ ! -s stderr ] || fail "$* said: $(cat stderr)"
}

# has FILE TEXT, lacks FILE TEXT
has() {
    grep -qF -- "$2" "$1" || fail "$1 lacks \"$2\": $(head -c 2000 "$1")"
}

lacks() {
    if grep -qF -- "$2" "$1"; then fail "$1 has \"$2\": $(head -c 2000 "$1")"; fi
}

# says TEXT: the last `exits` printed it on standard error.
says() {
    has stderr "$1"
}

# equal GOT EXPECTED. Two empty texts prove nothing, since a command that fails gives one: see `none`.
equal() {
    [ -n "$1$2" ] || fail "both texts are empty"
    [ "$1" = "$2" ] || fail "got \"$1\", expected \"$2\""
}

# none COMMAND...: succeeds, and prints nothing.
none() {
    exits 0 "$@"
    [ ! -s stdout ] || fail "$* printed: $(head -c 2000 stdout)"
}

# picture COMMAND...: makes and inspects PNG files; see tests/picture.c.
picture() {
    "$(dirname "$(command -v tl-render)")/../tests/picture" "$@"
}

# Writes tileset.ini with 8 px tiles: water (1, blocked), sand (2), grass (3), and on layer 2 a
# rock (1, blocked) and a tree of 1x2 cells (2 and 3).
small_tileset() {
    picture noise water.png 8x8 2050c0 1
    picture noise sand.png 8x8 e0d090 2
    picture noise grass.png 8x8 40a040 3
    picture noise rock.png 6x6 808080 4
    picture noise tree.png 8x16 105010 5
    cat > tileset.ini << 'END'
[TileMap]
TileWidth = 8
TileHeight = 8
[Tile water]
Code = 1
Image = water.png
Walk = none
[Tile sand]
Code = 2
Image = sand.png
[Tile grass]
Code = 3
Image = grass.png
[Tile rock]
Layer = 2
Code = 1
Image = rock.png
Walk = none
[Tile tree]
Layer = 2
Code = 2
Image = tree.png
END
}

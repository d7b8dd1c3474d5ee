# shellcheck shell=bash
# Installed copies work without their source. These tests use the last commit.

JOBS=-j$(getconf _NPROCESSORS_ONLN)

# Installs the folder source under ./prefix with the given settings, deletes it, and uses the copy.
install_and_use() {
    local prefix=$PWD/prefix
    make -s -C source "$JOBS" install PREFIX="$prefix" "$@"
    cp -R source/samples/island island
    rm -rf source
    export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
    cd island || exit
    make -s check
    awk '/^\.Sh/ { section = $2 } /^\.Ed/ && inside { exit } inside
        /^\.Bd -literal/ && section == "EXAMPLES" { inside = 1 }' "$prefix/share/man/man3/tileloom.3" |
        sed 's/\\e/\\/g; s/\\&//g' > client.c
    # shellcheck disable=SC2046 # lists of flags
    cc -Wall -Werror client.c $(pkg-config --cflags --libs tileloom) -o client
    ./client
    [ -s level.png ]
    echo '#include <tileloom/tileloom.h>' | cc -std=c99 -Wall -Werror -I"$prefix/include" -xc -c - -o /dev/null
    nm -D --defined-only "$prefix/lib/libtileloom.so" > symbols
    has symbols ' tl_map_load'
    exits 1 grep -v ' tl_' symbols

    mkdir maps
    cp painting.png maps/isle.png
    # shellcheck disable=SC2016 # for make to expand
    echo 'include $(shell pkg-config --variable=makerules tileloom)' > rules.mk
    make -s "$JOBS" -f rules.mk TL_OUT=out out/isle.{tlc,tmj,html,preview.png} isle.check
    make -q -f rules.mk TL_OUT=out out/isle.{tlc,tmj,html,preview.png}
}

test_from_the_tarball() {
    make -s -C "$ROOT" dist BUILD="$PWD"
    mkdir source
    tar -xf tileloom-*.tar.gz -C source --strip-components 1
    make -s -C source "$JOBS" install DESTDIR="$PWD/staged" PREFIX=/usr
    [ -x staged/usr/bin/tl-render ] && [ -s staged/usr/share/zsh/site-functions/_tl-render ]
    make -s -C source uninstall DESTDIR="$PWD/staged" PREFIX=/usr
    none find staged ! -type d
    make -s -C source deb
    dpkg-deb --contents source/build/tileloom_*.deb > contents
    has contents ./usr/bin/tl-validate
    dpkg-deb --field source/build/tileloom_*.deb Depends > depends
    has depends libpng
    install_and_use
}

test_from_a_clone() {
    git clone -q "$ROOT" source
    install_and_use CFLAGS=-O1
}

# shellcheck shell=bash
# What every tool does.

TOOLS="tl-automap tl-bake tl-cache tl-convert tl-diff tl-init tl-mask tl-merge tl-render tl-terrain tl-validate"

small_map() {
    small_tileset
    printf '1,1,2\n1,2,3\n2,3,3\n' > map.csv
}

test_help_version_and_wrong_calls() {
    for tool in $TOOLS; do
        quietly "$tool" --help
        has stdout "Examples:"
        quietly "$tool" --version
        has stdout "$tool (Tileloom) "
        exits 2 "$tool" --jbos 2
        says "$tool: error: unknown option --jbos; did you mean jobs?"
        exits 2 "$tool" -j 0
        exits 2 "$tool" --depfile
        says "needs a value"
    done
}

test_missing_files_on_the_command_line_exit_2_and_in_an_input_1() {
    small_map
    exits 2 tl-render nothing.tlm
    says "nothing.tlm: error: cannot open"
    exits 2 tl-render map.csv -t nothing.ini
    mkdir folder.tlm
    exits 2 tl-render folder.tlm
    says "this is a folder"
    exits 2 tl-render map.csv -o map.csv/out.png
    says "map.csv/out.png: error: cannot write"
    rm sand.png
    exits 1 tl-render map.csv
    says "tileset.ini:10: error: sand.png: cannot open"
}

test_empty_input_is_an_error() {
    small_map
    printf '[AutoTerrain]\nR0 = 1\n' >> tileset.ini
    for tool in tl-bake tl-cache tl-convert tl-render tl-terrain; do
        exits 1 "$tool"
        says "empty"
    done
}

test_binary_output_to_a_terminal_is_refused() {
    script -V > /dev/null 2>&1 || skip "util-linux's script is not installed"
    small_map
    exits 2 script -qec "tl-render map.csv" /dev/null
    has stdout "garble the terminal"
}

test_folders_are_made_links_followed_and_modes_kept() {
    not_on_windows "Windows has no modes, and Wine hides symbolic links"
    small_map
    (umask 027 && tl-cache map.csv -o a/b/map.tlc)
    equal "$(find a/b/map.tlc -perm 640)" a/b/map.tlc
    ln -s b/target.tlc a/link.tlc
    quietly tl-cache map.csv -o a/link.tlc
    [ -L a/link.tlc ]
    cmp a/b/target.tlc a/b/map.tlc
    mkfifo pipe
    cat pipe > piped.tlc &
    quietly tl-cache map.csv -o pipe
    wait
    cmp piped.tlc a/b/map.tlc
    echo first > log
    tl-cache map.csv --format json -o /dev/stdout >> log
    equal "$(head -n 1 log)" first
}

test_a_failed_write_keeps_the_old_file() {
    not_on_windows "ulimit -f would end Wine itself"
    small_map
    echo old > out.png
    exits 2 bash -c 'ulimit -f 1; tl-render map.csv --scale 40 -o out.png'
    says "out.png: error: cannot write"
    equal "$(cat out.png)" old
    none find . -name '*.tmp'
    [ -c /dev/full ] || return 0
    exits 2 bash -c 'tl-render map.csv > /dev/full'
    says "<stdout>: error: cannot write"
    exits 2 bash -c 'tl-render --help > /dev/full'
}

test_a_closed_pipe_is_quiet() {
    small_map
    { tl-render map.csv --scale 900 2> stderr || true; } | head -c 1 > /dev/null
    [ ! -s stderr ]
    { (trap '' PIPE && tl-render map.csv --scale 900 2> stderr) || true; } | head -c 1 > /dev/null
    [ ! -s stderr ]
}

test_signals_keep_the_old_file() {
    not_on_windows "Windows has no signals, only Ctrl-C"
    small_map
    needs perl
    for signal in INT TERM HUP KILL; do
        echo old > out.png
        # A background command inherits ignored signals, and a shell cannot undo that.
        perl -e '$SIG{INT} = $SIG{HUP} = $SIG{TERM} = "DEFAULT"; exec @ARGV' \
            tl-render map.csv --scale 2000 --compress small -o out.png &
        until [ -n "$(find . -name '*.tmp' -size +0)" ]; do
            kill -0 $!
            sleep 0.01
        done
        kill -"$signal" $!
        status=0
        wait $! || status=$?
        equal "$(kill -l "$status")" "$signal"
        equal "$(cat out.png)" old
        [ "$signal" = KILL ] || none find . -name '*.tmp'
    done
}

test_output_is_the_same_at_any_number_of_jobs() {
    for jobs in 1 2 7; do
        tl-terrain "$ROOT/samples/island/painting.png" -t "$ROOT/samples/island/tileset.ini" \
            --size 200x130 -j $jobs -o $jobs/map.tlm
        for options in "-o $jobs/a.png --show grid,collision" "-o $jobs/b.png --scale 0.7" \
            "-o $jobs/c.png" "-o $jobs/d.html" "--tiles $jobs/zxy --region 0,0,70,50"; do
            # shellcheck disable=SC2086 # a list of options
            tl-render $jobs/map.tlm -t "$ROOT/samples/island/tileset.ini" -j $jobs $options
        done
        tl-bake -t "$ROOT/samples/island/tileset.ini" -j $jobs -o $jobs/atlases
    done
    diff -r 1 2
    diff -r 1 7
}

test_depfiles_keep_odd_names_as_names() {
    not_on_windows "Windows does not allow this name"
    small_map
    # shellcheck disable=SC2016 # make must not expand this
    odd='s a#n$(shell touch owned);d=:%*é.png'
    mv sand.png "$odd"
    sed "s/sand.png/\"$odd\"/" tileset.ini > odd.ini
    printf 'out.png:\n\ttl-render map.csv -t odd.ini -o $@ --depfile out.d\n-include out.d\n' > Makefile
    touch -t 200001010000 ./*
    make -s
    make -q
    touch -t 200101010000 out.png
    touch "$odd"
    exits 1 make -q
    [ ! -e owned ]
    rm grass.png
    exits 2 make -s
    says "grass.png: cannot open"
    exits 2 tl-cache map.csv -t /dev/null --dep-target x
}

test_a_newer_version_is_refused_by_name() {
    small_map
    tl-convert map.csv -o map.tlm
    tl-cache map.tlm -o map.tlc
    printf '\003' | dd of=map.tlc bs=1 seek=4 conv=notrunc
    exits 1 tl-render map.tlm --cache map.tlc
    says "map.tlc: error: this cache has format version 3"
    printf '\003' | dd of=map.tlm bs=1 seek=4 conv=notrunc
    exits 1 tl-render map.tlm
    says "map.tlm: error: this map has format version 3"
}

test_another_program_called_convert_is_not_taken_for_imagemagick() {
    mkdir other real
    printf '#!/bin/sh\necho "this is not ImageMagick"\n' > other/convert
    printf '#!/bin/sh\necho "Version: ImageMagick 6"\n' > real/convert
    chmod +x other/convert real/convert
    ln -s "$(command -v grep)" other/grep
    exits 1 env PATH="$PWD/other" "$ROOT/scripts/find-imagemagick"
    equal "$(PATH=$PWD/other:$PWD/real "$ROOT/scripts/find-imagemagick")" "$PWD/real/convert"
    mv real/convert real/magick
    equal "$(PATH=$PWD/other:$PWD/real "$ROOT/scripts/find-imagemagick")" "$PWD/real/magick"
}

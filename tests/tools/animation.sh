# shellcheck shell=bash
# tl-render --animate. Pillow plays the files.

# moving FIRST SECOND: writes map.tmx, of 4x3 cells, in which two tiles have two frames of these times.
moving() {
    [ -e sheet.png ] || picture noise sheet.png 96x16 406080 1
    picture fill sheet.png 66,3,9,9 transparent
    picture fill sheet.png 82,1,5,5 transparent
    cat > map.tmx << END
<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="sheet.png"/>
<tile id="1"><animation><frame tileid="1" duration="$1"/><frame tileid="2" duration="$1"/></animation></tile>
<tile id="3"><animation><frame tileid="4" duration="$2"/><frame tileid="5" duration="$2"/></animation></tile>
</tileset><layer><data encoding="csv">1,2,1,1, 1,1,1,1, 1,1,0,4</data></layer></map>
END
}

# plays EXPECTED [OPTION]...: the frames have these areas and times, and each is the still of its middle.
plays() {
    PATH=/usr/bin:$PATH python3 -c 'import PIL' 2> /dev/null || needs python3-pil
    local expected=$1 frame time=0 number=0
    shift
    quietly tl-render map.tmx --animate "$@" -o loop.png
    PATH=/usr/bin:$PATH python3 "$ROOT/tests/play_apng.py" loop.png > frames
    equal "$(paste -sd ' ' frames)" "$expected"
    while read -r frame; do
        tl-render map.tmx --time $((time + ${frame##*,} / 2)) "$@" -o still.png
        picture same still.png frame-$((number++)).png
        time=$((time + ${frame##*,}))
    done < frames
}

test_each_frame_is_its_moment_and_holds_only_what_changed() {
    moving 200 300
    plays '0,0,64,48,200 16,0,32,16,100 48,32,64,48,100 16,0,32,16,200 16,0,64,48,200 16,0,32,16,100 48,32,64,48,100 16,0,32,16,200'
    moving 100 200
    plays '0,0,45,34,100 11,0,23,12,100 11,0,45,34,100 11,0,23,12,100' --scale 0.7
    plays '0,0,32,16,100 16,0,32,16,100' --region 0,0,2,1
}

test_a_loop_of_few_colours_is_indexed() {
    needs pngcheck
    picture flat sheet.png 96x16 406080
    picture fill sheet.png 20,4,20,3 ffffff
    moving 100 100
    plays '0,0,128,96,100 32,0,128,96,100' --scale 2
    pngcheck -v loop.png | grep -q palette
}

test_a_long_loop_is_refused_with_its_tiles_and_can_be_cut() {
    moving 997 1009
    exits 1 tl-render map.tmx --animate -o loop.png
    says 'limit of 60000 ms'
    says --duration
    says 'tile 1 of "t" repeats after 1994 ms'
    says 'tile 3 of "t" repeats after 2018 ms'
    [ ! -e loop.png ]
    quietly tl-render map.tmx --animate --duration 1500 -o loop.png
    moving 1 3001
    exits 1 tl-render map.tmx --animate -o loop.png
    says 'limit of 1000 frames'
}

test_a_still_map_gives_one_frame_and_says_so() {
    moving 100 100
    exits 0 tl-render map.tmx --animate --region 0,1,2,1 -o loop.png
    says 'nothing here is animated'
    tl-render map.tmx --region 0,1,2,1 -o still.png
    picture same loop.png still.png
}

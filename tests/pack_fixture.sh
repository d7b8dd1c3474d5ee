# shellcheck shell=bash
# A small game in maps/ and art/ that has what packing must cope with.

# layer NAME GIDS [ATTRIBUTES] [CONTENT]: one of 4x3 cells.
layer() {
    echo "<layer name=\"$1\" width=\"4\" height=\"3\" ${3:-}>${4:-}<data encoding=\"csv\">$2</data></layer>"
}

# tmx CONTENT...
tmx() {
    echo '<map version="1.9" orientation="orthogonal" width="4" height="3" tilewidth="8" tileheight="8">'
    printf '%s\n' "$@" '</map>'
}

# The ground has 16 tiles. 1 and 2 look alike, and so does 3, which is solid; 4 shows 5 and 6 in
# turn; 7 is a coin, and 8 is half clear. The trees' sheet has a colour key, and a margin on one side.
pack_game() {
    picture noise art/ground.png 32x32 808080 1
    picture fill art/ground.png 8,0,24,8 40a040
    picture fill art/ground.png 0,16,4,8 00000000
    picture noise art/trees.png 33x25 105010 2
    picture fill art/trees.png 1,1,5,9 ff00ff
    picture noise art/sign.png 12x10 a06020 3
    picture noise art/sky.png 32x24 6080f0 4
    picture noise art/spare.png 8x8 102030 5
    mkdir -p maps/caves scripts
    echo 'ring()' > scripts/bell.lua
    cat > art/ground.tsx << 'END'
<tileset name="ground" tilewidth="8" tileheight="8" tilecount="16" columns="4">
 <image source="ground.png" width="32" height="32"/>
 <tile id="1" probability="2"/>
 <tile id="3"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="4"><animation><frame tileid="5" duration="100"/><frame tileid="6" duration="100"/></animation></tile>
 <tile id="7" class="item"><properties><property name="worth" type="int" value="5"/></properties></tile>
 <tile id="12"><properties><property name="placeable" type="bool" value="true"/></properties></tile>
 <wangsets><wangset name="paths" type="corner" tile="-1"><wangcolor name="a" color="#ff0000" tile="-1" probability="1"/></wangset></wangsets>
</tileset>
END
    cat > art/trees.tsx << 'END'
<tileset name="trees" tilewidth="16" tileheight="24" margin="1" tilecount="2" columns="2">
 <image source="trees.png" trans="ff00ff" width="33" height="25"/>
 <tile id="0"><objectgroup><object id="1" x="2" y="18" width="4" height="4"/></objectgroup></tile>
</tileset>
END
    cat > art/things.tsx << 'END'
<tileset name="things" tilewidth="12" tileheight="10" tilecount="2" columns="0">
 <tile id="0"><image source="sign.png" width="12" height="10"/></tile>
 <tile id="1"><image source="spare.png" width="8" height="8"/></tile>
</tileset>
END
    cat > maps/coin.tx << 'END'
<template><tileset firstgid="1" source="../art/ground.tsx"/>
 <object name="Coin" gid="8" width="8" height="8"><properties><property name="shiny" type="bool" value="true"/></properties></object>
</template>
END
    tmx '<tileset firstgid="1" source="../art/ground.tsx"/><tileset firstgid="17" source="../art/trees.tsx"/>' \
        '<tileset firstgid="19" source="../art/things.tsx"/>' \
        '<imagelayer name="Sky"><image source="../art/sky.png"/></imagelayer>' \
        "$(layer Ground 1,2,3,5,2,4,2147483649,1,1,1,1610612746,1 'locked="1"')" \
        "$(layer Trees 0,0,0,0,0,2147483666,0,0,17,0,1073741841,0)" \
        "$(layer Secret 0,0,0,11,0,0,0,0,0,0,0,0 'visible="0"')" \
        '<objectgroup name="Things" color="#00ff00"><object id="1" template="coin.tx" x="24" y="16"/>' \
        '<object id="2" gid="19" x="16" y="10" width="12" height="10"/></objectgroup>' \
        '<objectgroup name="Logic" visible="0"><object id="3" class="start" x="0" y="0" width="8" height="8"><properties>' \
        '<property name="next" type="file" value="caves/deep.tmx"/><property name="script" type="file" value="../scripts/bell.lua"/>' \
        '</properties></object></objectgroup>' > maps/town.tmx
    tmx '<tileset firstgid="1" source="../../art/ground.tsx"/>' \
        "$(layer Ground 2,2,2,2,14,14,14,14,2,2,2,2)" > maps/caves/deep.tmx
}

# same_picture MAP MAP: at two moments.
same_picture() {
    for time in 0 150; do
        tl-render -q "$1" --time $time -o first.png
        tl-render -q "$2" --time $time -o second.png
        picture same first.png second.png || fail "$1 and $2 differ at $time ms"
    done
}

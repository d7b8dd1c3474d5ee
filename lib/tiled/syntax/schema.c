/* The tables of Tiled's records. */
#include "tiled/syntax/schema.h"

enum { X = TL_IN_XML, J = TL_IN_JSON, M = TL_MODELLED, ONLY_J = TL_JSON_ONLY, CLOSED = TL_CLOSED };

/* clang-format off */
#define KEY(name, type, ...) {name, TL_KEY_##type, __VA_ARGS__}
#define KEYS(...) (const tl_key[]){__VA_ARGS__, {0}}
#define RECORD(name, flags, ...) KEY(name, RECORD, flags, NULL, name, KEYS(__VA_ARGS__))
#define LIST(name, flags, tag, keys) KEY(name, LIST, flags, NULL, tag, keys)
#define MERGED(tag, ...) KEY("", MERGED, 0, NULL, tag, KEYS(__VA_ARGS__))
#define PROPERTIES(flags) \
    MERGED("properties", LIST("properties", flags, "property", tl_property_keys))
#define OWN_PROPERTIES PROPERTIES(M | CLOSED), KEY("propertytypes", TEXT, M | ONLY_J)
#define CLASS KEY("class", TEXT, 0, "")
#define TYPE(type) KEY("type", TEXT, M | J | ONLY_J, type)
/* clang-format on */

const tl_key tl_property_keys[] = {KEY("name", TEXT),
                                   KEY("type", TEXT),
                                   KEY("propertytype", TEXT),
                                   KEY("value", VALUE),
                                   PROPERTIES(CLOSED),
                                   LIST("items", CLOSED, "item", tl_property_keys),
                                   {0}};

const tl_key tl_unknown_element =
    LIST(TL_XML_ELEMENTS, 0, NULL, KEYS(KEY(TL_XML_TAG, TEXT, ONLY_J), KEY(TL_XML_TEXT, CONTENT)));

static const tl_key image_keys[] = {
    KEY("imageformat", TEXT, 0, NULL, "format"),
    KEY("image", PATH, M, NULL, "source"),
    KEY("transparentcolor", BARE_COLOR, M, NULL, "trans"),
    KEY("imagewidth", NUMBER, M, NULL, "width"),
    KEY("imageheight", NUMBER, M, NULL, "height"),
    KEY("imagedata", RECORD, 0, NULL, "data", KEYS(KEY("encoding", TEXT), KEY("data", CONTENT))),
    {0}};
#define IMAGE KEY("", MERGED, 0, NULL, "image", image_keys)

const tl_key tl_object_keys[] = {
    KEY("id", NUMBER, M | J, "0"),
    KEY("template", PATH, M),
    KEY("name", TEXT, M | J, ""),
    KEY("type", TEXT, M),
    KEY("class", TEXT, M),
    KEY("gid", NUMBER, M),
    KEY("x", NUMBER, M),
    KEY("y", NUMBER, M),
    KEY("width", NUMBER, M | J, "0"),
    KEY("height", NUMBER, M | J, "0"),
    KEY("rotation", NUMBER, M | J, "0"),
    KEY("opacity", NUMBER, M),
    KEY("visible", FLAG, M | J, "1"),
    OWN_PROPERTIES,
    KEY("point", MARK, M, NULL, "point"),
    KEY("ellipse", MARK, M, NULL, "ellipse"),
    KEY("capsule", MARK, M, NULL, "capsule"),
    KEY("polygon", POINTS, M, NULL, "polygon"),
    KEY("polyline", POINTS, M, NULL, "polyline"),
    RECORD("text", 0, KEY("fontfamily", TEXT, 0, "sans-serif"), KEY("pixelsize", NUMBER, 0, "16"),
           KEY("wrap", FLAG, 0, "0"), KEY("color", COLOR, 0, "#000000"), KEY("bold", FLAG, 0, "0"),
           KEY("italic", FLAG, 0, "0"), KEY("underline", FLAG, 0, "0"),
           KEY("strikeout", FLAG, 0, "0"), KEY("kerning", FLAG, 0, "1"),
           KEY("halign", TEXT, 0, "left"), KEY("valign", TEXT, 0, "top"),
           KEY("text", CONTENT, J, "")),
    {0}};

/* `own` is M for a map's layer, and `place` where the model takes in its x and y. */
#define LAYER(type, own, place)                                                                  \
    TYPE(type), KEY("id", NUMBER, own, "0"), KEY("name", TEXT, (own) | J, ""), CLASS,            \
        KEY("x", NUMBER, (place) | J, "0"), KEY("y", NUMBER, (place) | J, "0"),                  \
        KEY("width", NUMBER, M), KEY("height", NUMBER, M), KEY("visible", FLAG, (own) | J, "1"), \
        KEY("locked", FLAG, 0, "0"), KEY("opacity", NUMBER, (own) | J, "1"),                     \
        KEY("tintcolor", COLOR, own), KEY("offsetx", NUMBER, own, "0"),                          \
        KEY("offsety", NUMBER, own, "0"), KEY("parallaxx", NUMBER, 0, "1"),                      \
        KEY("parallaxy", NUMBER, 0, "1"), KEY("mode", TEXT, own, "normal")
#define OBJECT_LAYER(own, properties)                                  \
    KEY("color", COLOR), KEY("draworder", TEXT, (own) | J, "topdown"), \
        LAYER("objectgroup", own, 0), properties, LIST("objects", M | J, "object", tl_object_keys)

static const tl_key chunk_keys[] = {KEY("x", NUMBER),      KEY("y", NUMBER),   KEY("width", NUMBER),
                                    KEY("height", NUMBER), KEY("data", CELLS), {0}};

static const tl_key tile_layer_keys[] = {LAYER("tilelayer", M, M),
                                         KEY("startx", NUMBER, M | ONLY_J),
                                         KEY("starty", NUMBER, M | ONLY_J),
                                         OWN_PROPERTIES,
                                         MERGED("data", KEY("encoding", TEXT, M),
                                                KEY("compression", TEXT, M), KEY("data", CELLS, M),
                                                LIST("chunks", M | CLOSED, "chunk", chunk_keys)),
                                         {0}};
static const tl_key object_layer_keys[] = {OBJECT_LAYER(M, OWN_PROPERTIES), {0}};
const tl_key tl_collision_keys[] = {OBJECT_LAYER(0, PROPERTIES(0)), {0}};
static const tl_key image_layer_keys[] = {LAYER("imagelayer", M, M),
                                          KEY("repeatx", FLAG, M),
                                          KEY("repeaty", FLAG, M),
                                          IMAGE,
                                          OWN_PROPERTIES,
                                          {0}};

#define LAYERS                                                                   \
    KEY("layers", LIST, M | J, "tilelayer", "layer", tile_layer_keys),           \
        KEY("layers", LIST, M, "objectgroup", "objectgroup", object_layer_keys), \
        KEY("layers", LIST, M, "imagelayer", "imagelayer", image_layer_keys),    \
        KEY("layers", LIST, M, "group", "group", group_keys)
static const tl_key group_keys[] = {LAYER("group", M, 0), OWN_PROPERTIES, LAYERS, {0}};

const tl_key *const tl_layer_keys[] = {tile_layer_keys, object_layer_keys, image_layer_keys,
                                       group_keys};

const tl_key tl_tile_keys[] = {
    KEY("id", NUMBER, M | X | J, "0"),
    KEY("x", NUMBER, M),
    KEY("y", NUMBER, M),
    KEY("width", NUMBER, M),
    KEY("height", NUMBER, M),
    KEY("type", TEXT, M),
    KEY("class", TEXT, M),
    KEY("terrain", NUMBERS),
    KEY("probability", NUMBER, 0, "1"),
    OWN_PROPERTIES,
    IMAGE,
    KEY("objectgroup", RECORD, 0, NULL, "objectgroup", tl_collision_keys),
    MERGED("animation",
           LIST("animation", M | CLOSED, "frame",
                KEYS(KEY("tileid", NUMBER, X | J, "0"), KEY("duration", NUMBER, X | J, "0")))),
    {0}};

static const tl_key wang_color_keys[] = {KEY("name", TEXT, X | J, ""),
                                         CLASS,
                                         KEY("color", COLOR),
                                         KEY("tile", NUMBER, X | J, "-1"),
                                         KEY("probability", NUMBER),
                                         PROPERTIES(0),
                                         {0}};

/* Colours for corners and for edges were apart before Tiled 1.5, and tiles could be flipped. */
static const tl_key wang_set_keys[] = {
    KEY("name", TEXT, X | J, ""),
    CLASS,
    KEY("type", TEXT),
    KEY("tile", NUMBER, X | J, "-1"),
    LIST("edgecolors", 0, "wangedgecolor", wang_color_keys),
    LIST("cornercolors", 0, "wangcornercolor", wang_color_keys),
    LIST("colors", J, "wangcolor", wang_color_keys),
    LIST("wangtiles", J, "wangtile",
         KEYS(KEY("tileid", NUMBER), KEY("wangid", NUMBERS), KEY("hflip", FLAG, 0, "0"),
              KEY("vflip", FLAG, 0, "0"), KEY("dflip", FLAG, 0, "0"))),
    PROPERTIES(0),
    {0}};

#define EDITOR_SETTINGS                                              \
    RECORD("editorsettings", 0,                                      \
           RECORD("chunksize", 0, KEY("width", NUMBER, X | J, "16"), \
                  KEY("height", NUMBER, X | J, "16")),               \
           RECORD("export", 0, KEY("target", PATH, 0, ""), KEY("format", TEXT, 0, "")))

const tl_key tl_tileset_keys[] = {
    KEY("type", TEXT, M | ONLY_J),
    KEY("firstgid", NUMBER, M),
    KEY("source", PATH, M),
    KEY("version", TEXT),
    KEY("tiledversion", TEXT),
    KEY("name", TEXT, M | X | J, ""),
    CLASS,
    KEY("tilewidth", NUMBER, M),
    KEY("tileheight", NUMBER, M),
    KEY("spacing", NUMBER, M | J, "0"),
    KEY("margin", NUMBER, M | J, "0"),
    KEY("tilecount", NUMBER, M),
    KEY("columns", NUMBER, M),
    KEY("backgroundcolor", COLOR),
    KEY("objectalignment", TEXT, M),
    KEY("tilerendersize", TEXT, M),
    KEY("fillmode", TEXT, M),
    KEY("tileproperties", TEXT, M | ONLY_J),
    KEY("tilepropertytypes", TEXT, M | ONLY_J),
    EDITOR_SETTINGS,
    RECORD("tileoffset", M | CLOSED, KEY("x", NUMBER), KEY("y", NUMBER)),
    RECORD("grid", 0, KEY("orientation", TEXT, X | J, "orthogonal"), KEY("width", NUMBER),
           KEY("height", NUMBER)),
    RECORD("transformations", 0, KEY("hflip", FLAG, X | J, "0"), KEY("vflip", FLAG, X | J, "0"),
           KEY("rotate", FLAG, X | J, "0"), KEY("preferuntransformed", FLAG, X | J, "0")),
    OWN_PROPERTIES,
    IMAGE,
    MERGED("terraintypes", LIST("terrains", 0, "terrain",
                                KEYS(KEY("name", TEXT, X | J, ""), KEY("tile", NUMBER, X | J, "-1"),
                                     PROPERTIES(0)))),
    LIST("tiles", M, "tile", tl_tile_keys),
    MERGED("wangsets", LIST("wangsets", 0, "wangset", wang_set_keys)),
    {0}};

const tl_key tl_template_keys[] = {KEY("tileset", RECORD, M, NULL, "tileset", tl_tileset_keys),
                                   KEY("object", RECORD, M, NULL, "object", tl_object_keys),
                                   {0}};

const tl_key tl_map_keys[] = {TYPE("map"),
                              KEY("version", TEXT),
                              KEY("tiledversion", TEXT),
                              CLASS,
                              KEY("orientation", TEXT, M | X | J, "orthogonal"),
                              KEY("renderorder", TEXT, M | X | J, "right-down"),
                              KEY("compressionlevel", NUMBER, J, "-1"),
                              KEY("width", NUMBER, M),
                              KEY("height", NUMBER, M),
                              KEY("tilewidth", NUMBER, M),
                              KEY("tileheight", NUMBER, M),
                              KEY("infinite", FLAG, M | X | J, "0"),
                              KEY("hexsidelength", NUMBER, M),
                              KEY("staggeraxis", TEXT, M),
                              KEY("staggerindex", TEXT, M),
                              KEY("skewx", NUMBER, 0, "0"),
                              KEY("skewy", NUMBER, 0, "0"),
                              KEY("parallaxoriginx", NUMBER, 0, "0"),
                              KEY("parallaxoriginy", NUMBER, 0, "0"),
                              KEY("backgroundcolor", COLOR),
                              KEY("nextlayerid", NUMBER),
                              KEY("nextobjectid", NUMBER),
                              EDITOR_SETTINGS,
                              OWN_PROPERTIES,
                              LIST("tilesets", M | J, "tileset", tl_tileset_keys),
                              LAYERS,
                              {0}};

const tl_key *tl_key_find(const tl_key *keys, const char *name)
{
    for (const tl_key *key = keys; key->name; key++) {
        const tl_key *inner = key->type == TL_KEY_MERGED ? tl_key_find(key->keys, name) : NULL;
        if (inner || (*name && *key->name == *name && !strcmp(key->name, name)))
            return inner ? inner : key;
    }
    return NULL;
}

/* The tables of the model's records, in the order in which native files have their keys. */
#include "map/records.h"
#include "map/map.h"

const char *const tl_stratum_kind_names[] = {"tilelayer", "objectgroup", "imagelayer",
                                             "group",     "stamplayer",  NULL};
const char *const tl_form_names[] = {"rectangle", "point",    "ellipse", "capsule",
                                     "polygon",   "polyline", "text",    NULL};

enum { OURS = TL_NATIVE | TL_NO_FACT };

#define FIELD TL_FIELD
#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})
#define EXTRAS FIELD("extras", EXTRAS, extras)
#define PROPERTIES FIELD("properties", PROPERTIES, properties)
/* NOLINTBEGIN(bugprone-macro-parentheses): it is a member's name */
#define PICTURE(picture)                                                  \
    FIELD("image", PATH, picture.path),                                   \
        FIELD("imagewidth", COUNT, picture.width, TL_UNSAID | TL_TIED),   \
        FIELD("imageheight", COUNT, picture.height, TL_UNSAID | TL_TIED), \
        FIELD("transparentcolor", COLOR, picture.key)
/* NOLINTEND(bugprone-macro-parentheses) */

#define RECORD tl_point
static const tl_record point = {
    "point", sizeof(RECORD), 0,
    TL_FIELDS(FIELD("x", REAL, x, TL_NEEDED), FIELD("y", REAL, y, TL_NEEDED))};
#undef RECORD

#define RECORD tl_shape
static const tl_field shape[] = {
    FIELD("id", COUNT, id, TL_NO_FACT),
    FIELD("template", PATH, template_path),
    FIELD("x", REAL, x, TL_ACROSS),
    FIELD("y", REAL, y, TL_DOWN | TL_TIED),
    FIELD("width", REAL, width),
    FIELD("height", REAL, height, TL_TIED),
    FIELD("rotation", REAL, rotation),
    FIELD("opacity", REAL, opacity, .usual = 1),
    FIELD("visible", FLAG, visible, .usual = 1),
    FIELD("form", CHOICE, form, TL_NATIVE, .label = "shape", .words = tl_form_names),
    FIELD("stratum", COUNT, stratum, OURS),
    TL_TILE_FIELDS(TL_TIED),
    FIELD("uid", TEXT, uid, OURS),
    FIELD("inherits", COUNT, inherits, OURS),
    EXTRAS,
    FIELD("points", LIST, points, TL_TIED, .record = &point),
    {0}};
const tl_record tl_shape_record = {"shape", sizeof(RECORD), 0, shape};
#undef RECORD

#define RECORD tl_object
static const tl_field object[] = {FIELD("kind", TEXT, kind),
                                  FIELD("x", SIGNED, x, TL_NEEDED | TL_NO_FACT),
                                  FIELD("y", SIGNED, y, TL_NEEDED | TL_NO_FACT),
                                  FIELD("name", TEXT, name, TL_STATED),
                                  FIELD("properties", PROPERTIES, properties, TL_STATED),
                                  FIELD("shape", OPTIONAL, shape, .record = &tl_shape_record),
                                  {0}};
const tl_record tl_object_record = {"object", sizeof(RECORD), offsetof(RECORD, line), object};
#undef RECORD

#define RECORD tl_stamp
static const tl_record stamp = {
    "stamp", sizeof(RECORD), 0,
    TL_FIELDS(FIELD("x", REAL, x, TL_ACROSS), FIELD("y", REAL, y, TL_DOWN),
              FIELD("width", REAL, width), FIELD("height", REAL, height),
              FIELD("opacity", REAL, opacity, .usual = 1), TL_TILE_FIELDS(0))};
#undef RECORD

#define RECORD tl_stratum
static const tl_field stratum[] = {
    FIELD("id", COUNT, id, TL_NO_FACT),
    FIELD("name", TEXT, name),
    FIELD("draworder", CHOICE, order, WORDS("topdown", "index")),
    FIELD("visible", FLAG, visible, .usual = 1),
    FIELD("opacity", REAL, opacity, .usual = 1),
    FIELD("tintcolor", COLOR, tint, .usual = 1),
    FIELD("offsetx", REAL, offset_x),
    FIELD("offsety", REAL, offset_y, TL_TIED),
    FIELD("mode", TEXT, blend),
    FIELD("repeatx", FLAG, repeat_x),
    FIELD("repeaty", FLAG, repeat_y),
    FIELD("encoding", TEXT, encoding, TL_NO_FACT),
    FIELD("compression", TEXT, compression, TL_NO_FACT),
    PICTURE(picture),
    FIELD("type", CHOICE, kind, OURS | TL_NEEDED, .words = tl_stratum_kind_names),
    FIELD("layer", COUNT, layer, OURS),
    FIELD("depth", COUNT, depth, OURS),
    EXTRAS,
    PROPERTIES,
    FIELD("stamps", LIST, stamps, .label = "tiles", .record = &stamp),
    {0}};
const tl_record tl_stratum_record = {"stratum", sizeof(RECORD), offsetof(RECORD, line), stratum};
#undef RECORD

#define RECORD tl_frame
const tl_record tl_frame_record = {
    "frame", sizeof(RECORD), 0,
    TL_FIELDS(FIELD("tileid", COUNT, id), FIELD("duration", COUNT, milliseconds))};
#undef RECORD

#define RECORD tl_art_tile
static const tl_field art_tile[] = {
    FIELD("id", COUNT, id, TL_NEEDED | TL_NO_FACT),
    FIELD("type", TEXT, kind),
    FIELD("x", COUNT, crop.x),
    FIELD("y", COUNT, crop.y, TL_TIED),
    FIELD("width", COUNT, crop.width),
    FIELD("height", COUNT, crop.height, TL_TIED),
    PICTURE(picture),
    FIELD("color", COLOR, color, TL_NATIVE),
    EXTRAS,
    PROPERTIES,
    FIELD("frames", LIST, frames, .label = "animation", .record = &tl_frame_record),
    FIELD("shapes", LIST, shapes, .label = "collision shapes", .record = &tl_object_record),
    {0}};
const tl_record tl_art_tile_record = {"tile", sizeof(RECORD), offsetof(RECORD, line), art_tile};
#undef RECORD

#define RECORD tl_art
static const tl_field art[] = {
    FIELD("name", TEXT, name),
    FIELD("tilewidth", COUNT, tile_width),
    FIELD("tileheight", COUNT, tile_height),
    FIELD("spacing", COUNT, spacing),
    FIELD("margin", COUNT, margin),
    FIELD("tilecount", COUNT, tile_count, TL_UNSAID),
    FIELD("columns", COUNT, columns, TL_UNSAID),
    FIELD("objectalignment", CHOICE, alignment,
          WORDS("unspecified", "topleft", "top", "topright", "left", "center", "right",
                "bottomleft", "bottom", "bottomright")),
    FIELD("tilerendersize", CHOICE, render_size, WORDS("tile", "grid")),
    FIELD("fillmode", CHOICE, fill_mode, WORDS("stretch", "preserve-aspect-fit")),
    PICTURE(sheet),
    FIELD("source", PATH, path, TL_NATIVE | TL_UNSAID),
    FIELD("firstgid", COUNT, first_gid, OURS),
    FIELD("columns_fixed", FLAG, columns_fixed, OURS),
    FIELD("colors", FLAG, colors, OURS),
    FIELD("offsetx", SIGNED, offset_x, TL_NATIVE),
    FIELD("offsety", SIGNED, offset_y, TL_NATIVE | TL_TIED),
    FIELD("layer", COUNT, layer, OURS),
    EXTRAS,
    PROPERTIES,
    FIELD("tiles", LIST, tiles, TL_NO_FACT, .record = &tl_art_tile_record),
    {0}};
const tl_record tl_art_record = {"art", sizeof(RECORD), 0, art};
#undef RECORD

#define RECORD tl_grid
static const tl_field grid[] = {
    FIELD("orientation", CHOICE, orientation,
          WORDS("orthogonal", "isometric", "staggered", "hexagonal", "oblique")),
    FIELD("renderorder", CHOICE, order, WORDS("right-down", "right-up", "left-down", "left-up")),
    FIELD("infinite", FLAG, infinite),
    FIELD("hexsidelength", COUNT, hex_side),
    FIELD("staggeraxis", CHOICE, stagger_axis, WORDS("y", "x")),
    FIELD("staggerindex", CHOICE, stagger_index, WORDS("odd", "even")),
    FIELD("origin_x", SIGNED, origin_x, OURS),
    FIELD("origin_y", SIGNED, origin_y, OURS),
    FIELD("stated_width", COUNT, stated_width, OURS),
    FIELD("stated_height", COUNT, stated_height, OURS),
    FIELD("cropped", FLAG, cropped, OURS),
    FIELD("pixel_width", COUNT, pixel_width, OURS),
    FIELD("pixel_height", COUNT, pixel_height, OURS),
    {0}};
const tl_record tl_grid_record = {"grid", sizeof(RECORD), 0, grid};
#undef RECORD

#define RECORD tl_map
static const tl_field map[] = {
    FIELD("tile_width", COUNT, tile_width, TL_UNSAID, .label = "tilewidth"),
    FIELD("tile_height", COUNT, tile_height, TL_UNSAID, .label = "tileheight"),
    FIELD("name", TEXT, name, TL_NO_FACT),
    FIELD("uid", TEXT, uid, TL_NO_FACT),
    FIELD("own_art", FLAG, own_art, TL_NO_FACT),
    FIELD("exported", FLAG, exported, TL_NO_FACT),
    FIELD("background", COLOR, background, .label = "backgroundcolor"),
    EXTRAS,
    FIELD("grid", INNER, grid, .record = &tl_grid_record),
    PROPERTIES,
    FIELD("strata", LIST, strata, TL_GROWING | TL_NO_FACT, .record = &tl_stratum_record),
    FIELD("arts", LIST, arts, TL_GROWING | TL_NO_FACT, .record = &tl_art_record),
    {0}};
const tl_record tl_map_record = {"map", sizeof(RECORD), 0, map};

const char *tl_orientation_name(tl_orientation orientation)
{
    return grid[0].words[orientation];
}

const char *tl_form_name(tl_form form)
{
    static const char *const names[] = {"a rectangle", "a point",    "an ellipse", "a capsule",
                                        "a polygon",   "a polyline", "a text"};
    return names[form];
}

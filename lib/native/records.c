/* The records of the tree: what each adds to the fields that Tiled has too. */
#include "native/tree.h"

#define FIELDS(...) ((const tl_field[]){__VA_ARGS__, {0}})
#define FIELD TL_FIELD
#define TILE \
    FIELD("art", COUNT, tile.art), FIELD("tile", WIDE, tile.id), FIELD("flips", COUNT, tile.flips)
#define EXTRAS FIELD("extras", TEXT, extras)
#define BRANCH(key, kind, member, count, record)                             \
    {                                                                        \
        key, kind, offsetof(RECORD, member), offsetof(RECORD, count), record \
    }
#define LIST(member, count, record) BRANCH(#member, TL_RECORD_LIST, member, count, &(record))
#define PROPERTIES BRANCH("properties", TL_PROPERTY_LIST, properties.items, properties.count, NULL)

#define RECORD tl_property
const tl_field tl_property_type_fields[] = {FIELD("type", TEXT, editor_type),
                                            FIELD("class", TEXT, class_name),
                                            FIELD("inherited", FLAG, inherited),
                                            {0}};
#undef RECORD

#define RECORD tl_point
static const tl_record point = {"point",
                                sizeof(RECORD),
                                {FIELDS(FIELD("x", REAL, x), FIELD("y", REAL, y))},
                                .needed = {"x", "y"}};
#undef RECORD

#define RECORD tl_shape
static const tl_record shape = {
    "shape",
    sizeof(RECORD),
    {tl_shape_fields,
     FIELDS(FIELD("form", CHOICE, form, 0, tl_form_names), FIELD("stratum", COUNT, stratum), TILE,
            FIELD("uid", TEXT, uid), FIELD("inherits", COUNT, inherits), EXTRAS)},
    {LIST(points, point_count, point)}};
#undef RECORD

#define RECORD tl_object
const tl_record tl_object_record = {
    "object",
    sizeof(RECORD),
    {FIELDS(FIELD("kind", TEXT, kind), FIELD("x", SIGNED, x), FIELD("y", SIGNED, y),
            FIELD("name", TEXT, name))},
    {BRANCH("properties", TL_PROPERTY_LIST, properties, property_count, NULL),
     {"shape", TL_OPTIONAL_RECORD, offsetof(RECORD, shape), 0, &shape}},
    {"x", "y"},
    offsetof(RECORD, line),
    {"name", "properties"}};
#undef RECORD

#define RECORD tl_stamp
static const tl_record stamp = {
    "stamp",
    sizeof(RECORD),
    {FIELDS(FIELD("x", REAL, x), FIELD("y", REAL, y), FIELD("width", REAL, width),
            FIELD("height", REAL, height), FIELD("opacity", REAL, opacity, 1), TILE)}};
#undef RECORD

#define RECORD tl_stratum
const tl_record tl_stratum_record = {
    "stratum",
    sizeof(RECORD),
    {tl_stratum_fields, FIELDS(FIELD("type", CHOICE, kind, 0, tl_stratum_kind_names),
                               FIELD("layer", COUNT, layer), FIELD("depth", COUNT, depth), EXTRAS)},
    {PROPERTIES, LIST(stamps, stamp_count, stamp)},
    {"type"},
    offsetof(RECORD, line)};
#undef RECORD

static const tl_record frame = {"frame", sizeof(tl_frame), {tl_frame_fields}};

#define RECORD tl_art_tile
static const tl_record art_tile = {
    "tile",
    sizeof(RECORD),
    {tl_art_tile_fields, FIELDS(FIELD("color", COLOR, color), EXTRAS)},
    {PROPERTIES, LIST(frames, frame_count, frame), LIST(shapes, shape_count, tl_object_record)},
    {"id"}};
#undef RECORD

#define RECORD tl_art
const tl_record tl_art_record = {
    "art",
    sizeof(RECORD),
    {tl_art_fields,
     FIELDS(FIELD("source", PATH, path), FIELD("firstgid", COUNT, first_gid),
            FIELD("columns_fixed", FLAG, columns_fixed), FIELD("colors", FLAG, colors),
            FIELD("offsetx", SIGNED, offset_x), FIELD("offsety", SIGNED, offset_y), EXTRAS)},
    {PROPERTIES, LIST(tiles, tile_entry_count, art_tile)}};
#undef RECORD

#define RECORD tl_grid
static const tl_record grid = {
    "grid",
    sizeof(RECORD),
    {tl_grid_fields,
     FIELDS(FIELD("origin_x", SIGNED, origin_x), FIELD("origin_y", SIGNED, origin_y),
            FIELD("stated_width", COUNT, stated_width),
            FIELD("stated_height", COUNT, stated_height), FIELD("cropped", FLAG, cropped),
            FIELD("pixel_width", COUNT, pixel_width), FIELD("pixel_height", COUNT, pixel_height))}};
#undef RECORD

#define RECORD tl_layer
const tl_record tl_layer_record = {"layer", sizeof(RECORD), {FIELDS(FIELD("name", TEXT, name))}};
#undef RECORD

#define RECORD tl_stored_content
const tl_record tl_content_record = {
    "palette entry",
    sizeof(RECORD),
    {FIELDS(FIELD("value", COUNT, value), FIELD("code", WIDE, code), TILE)},
    .needed = {"value"}};
#undef RECORD

#define RECORD tl_map
const tl_record tl_map_record = {
    "map",
    sizeof(RECORD),
    {FIELDS(FIELD("tile_width", COUNT, tile_width), FIELD("tile_height", COUNT, tile_height),
            FIELD("name", TEXT, name), FIELD("uid", TEXT, uid), FIELD("own_art", FLAG, own_art),
            FIELD("exported", FLAG, exported), FIELD("background", COLOR, background), EXTRAS)},
    {{"grid", TL_INNER_RECORD, offsetof(RECORD, grid), 0, &grid},
     PROPERTIES,
     LIST(strata, stratum_count, tl_stratum_record),
     LIST(arts, art_count, tl_art_record)}};

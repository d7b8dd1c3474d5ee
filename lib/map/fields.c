/* The tables of fields, and reading a record by one. */
#include "map/fields.h"
#include "map/map.h"

const char *const tl_stratum_kind_names[] = {"tilelayer", "objectgroup", "imagelayer",
                                             "group",     "stamplayer",  NULL};
const char *const tl_form_names[] = {"rectangle", "point",    "ellipse", "capsule",
                                     "polygon",   "polyline", "text",    NULL};

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FIELD TL_FIELD
/* NOLINTBEGIN(bugprone-macro-parentheses): it is a member's name */
#define PICTURE(picture)                                                           \
    FIELD("image", PATH, picture.path), FIELD("imagewidth", COUNT, picture.width), \
        FIELD("imageheight", COUNT, picture.height), FIELD("transparentcolor", COLOR, picture.key)
/* NOLINTEND(bugprone-macro-parentheses) */

#define RECORD tl_grid
const tl_field tl_grid_fields[] = {
    FIELD("orientation", CHOICE, orientation, 0,
          WORDS("orthogonal", "isometric", "staggered", "hexagonal", "oblique")),
    FIELD("renderorder", CHOICE, order, 0, WORDS("right-down", "right-up", "left-down", "left-up")),
    FIELD("infinite", FLAG, infinite),
    FIELD("hexsidelength", COUNT, hex_side),
    FIELD("staggeraxis", CHOICE, stagger_axis, 0, WORDS("y", "x")),
    FIELD("staggerindex", CHOICE, stagger_index, 0, WORDS("odd", "even")),
    {0}};
#undef RECORD

#define RECORD tl_stratum
const tl_field tl_stratum_fields[] = {
    FIELD("id", COUNT, id),
    FIELD("name", TEXT, name),
    FIELD("draworder", CHOICE, order, 0, WORDS("topdown", "index")),
    FIELD("visible", FLAG, visible, 1),
    FIELD("opacity", REAL, opacity, 1),
    FIELD("tintcolor", COLOR, tint, 1),
    FIELD("offsetx", REAL, offset_x),
    FIELD("offsety", REAL, offset_y),
    FIELD("mode", TEXT, blend),
    FIELD("repeatx", FLAG, repeat_x),
    FIELD("repeaty", FLAG, repeat_y),
    FIELD("encoding", TEXT, encoding),
    FIELD("compression", TEXT, compression),
    PICTURE(picture),
    {0}};
#undef RECORD

#define RECORD tl_shape
const tl_field tl_shape_fields[] = {FIELD("id", COUNT, id),
                                    FIELD("template", PATH, template_path),
                                    FIELD("x", REAL, x),
                                    FIELD("y", REAL, y),
                                    FIELD("width", REAL, width),
                                    FIELD("height", REAL, height),
                                    FIELD("rotation", REAL, rotation),
                                    FIELD("opacity", REAL, opacity, 1),
                                    FIELD("visible", FLAG, visible, 1),
                                    {0}};
#undef RECORD

#define RECORD tl_art
const tl_field tl_art_fields[] = {
    FIELD("name", TEXT, name),
    FIELD("tilewidth", COUNT, tile_width),
    FIELD("tileheight", COUNT, tile_height),
    FIELD("spacing", COUNT, spacing),
    FIELD("margin", COUNT, margin),
    FIELD("tilecount", COUNT, tile_count),
    FIELD("columns", COUNT, columns),
    FIELD("objectalignment", CHOICE, alignment, 0,
          WORDS("unspecified", "topleft", "top", "topright", "left", "center", "right",
                "bottomleft", "bottom", "bottomright")),
    FIELD("tilerendersize", CHOICE, render_size, 0, WORDS("tile", "grid")),
    FIELD("fillmode", CHOICE, fill_mode, 0, WORDS("stretch", "preserve-aspect-fit")),
    PICTURE(sheet),
    {0}};
#undef RECORD

#define RECORD tl_art_tile
const tl_field tl_art_tile_fields[] = {FIELD("id", COUNT, id),
                                       FIELD("type", TEXT, kind),
                                       FIELD("x", COUNT, crop.x),
                                       FIELD("y", COUNT, crop.y),
                                       FIELD("width", COUNT, crop.width),
                                       FIELD("height", COUNT, crop.height),
                                       PICTURE(picture),
                                       {0}};
#undef RECORD

#define RECORD tl_frame
const tl_field tl_frame_fields[] = {
    FIELD("tileid", COUNT, id), FIELD("duration", COUNT, milliseconds), {0}};
#undef RECORD

const char *tl_orientation_name(tl_orientation orientation)
{
    return tl_grid_fields[0].words[orientation];
}

const char *tl_form_name(tl_form form)
{
    static const char *const names[] = {"a rectangle", "a point",    "an ellipse", "a capsule",
                                        "a polygon",   "a polyline", "a text"};
    return names[form];
}

const tl_field *tl_field_find(const tl_field *fields, const char *key)
{
    for (; key && fields->key; fields++)
        if (*fields->key == *key && !strcmp(fields->key, key))
            return fields;
    return NULL;
}

void tl_fields_reset(const tl_field *fields, void *record)
{
    for (const tl_field *field = fields; field->key; field++) {
        void *at = tl_field_at(field, record);
        if (field->type <= TL_PATH_FIELD)
            *(const char **)at = "";
        else if (field->type == TL_REAL_FIELD)
            *(double *)at = field->usual;
        else if (field->type == TL_FLAG_FIELD)
            *(bool *)at = field->usual != 0;
        else
            memset(at, field->usual != 0 ? 255 : 0, sizeof(uint32_t));
    }
}

bool tl_field_is_usual(const tl_field *field, const void *record)
{
    const void *at = tl_field_at(field, record);
    if (field->type <= TL_PATH_FIELD)
        return !*(const char *const *)at || !**(const char *const *)at;
    if (field->type == TL_REAL_FIELD)
        return *(const double *)at == field->usual;
    if (field->type == TL_FLAG_FIELD)
        return *(const bool *)at == (field->usual != 0);
    return !memcmp(at, &(uint32_t){field->usual != 0 ? UINT32_MAX : 0}, sizeof(uint32_t));
}

bool tl_property_is_path(const tl_property *property)
{
    return property->type == TL_TEXT && property->editor_type &&
           !strcmp(property->editor_type, "file") && *property->text &&
           !strchr(property->text, ':');
}

bool tl_editor_color(const char *text, tl_color *color)
{
    if (!tl_color_parse(text, color))
        return false;
    if (strlen(text + (*text == '#')) == 8 && !tl_same_word(text, "transparent"))
        *color = (tl_color){color->g, color->b, color->a, color->r};
    return true;
}

static bool read_word(const tl_json *json, const cJSON *node, const tl_field *field, void *at)
{
    const char *text = tl_json_text(node, field->key, "");
    int found = field->words ? tl_find_word(text, field->words) : -1;
    if (found >= 0)
        memcpy(at, &found, sizeof found);
    return found >= 0 || !*text || (!field->words && tl_editor_color(text, at)) ||
           tl_fail(json->ctx, tl_json_place(json, node), "\"%s\" cannot be \"%s\"; %s", field->key,
                   text, field->words ? tl_suggest(text, field->words).text : "give #RRGGBB");
}

static bool read_field(const tl_json *json, const cJSON *node, const tl_field *field, void *at)
{
    int64_t whole = 0;
    switch (field->type) {
    case TL_TEXT_FIELD:
    case TL_PATH_FIELD:
        *(const char **)at = tl_json_text(node, field->key, "");
        return true;
    case TL_REAL_FIELD:
        return tl_json_number(json, node, field->key, at);
    case TL_FLAG_FIELD:
        *(bool *)at = tl_json_flag(node, field->key);
        return true;
    case TL_WIDE_FIELD:
        if (!tl_json_int(json, node, field->key, 0, UINT32_MAX, &whole))
            return false;
        *(uint32_t *)at = (uint32_t)whole;
        return true;
    case TL_COUNT_FIELD:
    case TL_SIGNED_FIELD:
        /* Tiled writes -1 for a size that it does not know. */
        if (!tl_json_int(json, node, field->key, field->type == TL_SIGNED_FIELD ? INT32_MIN : -1,
                         INT32_MAX, &whole))
            return false;
        *(int32_t *)at = (int32_t)(field->type == TL_SIGNED_FIELD ? whole : TL_MAX(whole, 0));
        return true;
    default:
        return read_word(json, node, field, at);
    }
}

bool tl_fields_read(const tl_json *json, const cJSON *node, const char *beside, tl_pool *pool,
                    const tl_field *fields, void *record)
{
    for (const cJSON *item = node ? node->child : NULL; item; item = item->next) {
        const tl_field *field = tl_field_find(fields, item->string);
        if (!field || cJSON_IsNull(item))
            continue;
        void *at = tl_field_at(field, record);
        if (!read_field(json, node, field, at))
            return false;
        const char **path = field->type == TL_PATH_FIELD ? at : NULL;
        if (path && **path && !(*path = tl_path_beside(json->ctx, pool, beside, *path)))
            return false;
    }
    return true;
}

/* From a map to the tree of its file. */
#include "formats/tiled/emit_parts.h"
#include "formats/tiled/read.h"
#include <math.h>

enum { USUAL_CHUNK = 16, LARGEST_CHUNK = 1024, DEEPEST_GROUP = 40 };

static const char *const encodings[] = {"csv", "xml", "base64", "zlib", "gzip", "zstd", NULL};

typedef struct {
    tl_builder b;
    tl_writing *writing;
    const tl_map *map;
    cJSON *root;
    cJSON *parsed;        /* all extras, which the tree points into */
    const char *kind_key; /* of tiles and objects */
    uint32_t *first_gids; /* for each art */
    double next_layer, next_object;
    bool gave_ids;
} writer;

#define LOSE(w, ...) ((w)->b.failed = (w)->b.failed || !tl_write_loss((w)->writing, __VA_ARGS__))

static void *allocate(writer *w, size_t count, size_t size)
{
    void *memory = w->b.failed ? NULL : tl_pool_alloc(w->b.ctx, w->b.pool, count, size);
    w->b.failed = !memory;
    return memory;
}

/* Adds a field unless it has its usual value, which is `stated` all the same. */
static void add_field(writer *w, cJSON *node, const tl_field *field, const void *record,
                      bool stated)
{
    tl_builder *b = &w->b;
    const void *at = tl_field_at(field, record);
    if (field->type <= TL_PATH_FIELD) {
        const char *text = *(const char *const *)at;
        if (text && *text)
            tl_node_text(b, node, field->key,
                         field->type == TL_PATH_FIELD ? tl_build_path(b, text) : text);
    } else if (field->type == TL_COLOR_FIELD) {
        if (*(const uint32_t *)at != (field->usual != 0 ? UINT32_MAX : 0))
            tl_node_text(b, node, field->key, tl_build_color(b, *(const tl_color *)at));
    } else if (field->type == TL_FLAG_FIELD) {
        if (stated || *(const bool *)at != (field->usual != 0))
            tl_node_add(b, node, field->key, *(const bool *)at ? cJSON_True : cJSON_False);
    } else {
        double number = field->type == TL_REAL_FIELD ? *(const double *)at : *(const uint32_t *)at;
        if ((stated || number != field->usual) && field->words)
            tl_node_text(b, node, field->key, field->words[(size_t)number]);
        else if (stated || number != field->usual)
            tl_node_number(b, node, field->key, number);
    }
}

/* States two fields if `always`, or else if either is there. */
static void state_pair(writer *w, cJSON *node, const char *first, const char *second, bool always)
{
    if (!always && !tl_json_get(node, first) && !tl_json_get(node, second))
        return;
    for (const char *key = first; key; key = key == first ? second : NULL)
        if (!tl_json_get(node, key))
            tl_node_number(&w->b, node, key, 0);
}

/* Adds a record with its extras, and with those of its fields that it has keys for. */
static cJSON *add_record(writer *w, cJSON *list, const tl_key *keys, const tl_field *fields,
                         const void *record, const char *extras)
{
    cJSON *node = tl_node_append(&w->b, list, NULL, cJSON_Object);
    if (node && extras && *extras) {
        cJSON *parsed = tl_json_value(w->b.ctx, extras);
        w->b.failed = !cJSON_AddItemToArray(w->parsed, parsed);
        tl_build_extras(&w->b, node, keys, parsed, false);
        const char *unkept = cJSON_GetStringValue(tl_node_take(node, TL_UNKEPT));
        if (unkept)
            LOSE(w, "%s is not Tiled's, and cannot be kept there", unkept);
    }
    for (const tl_field *field = fields; field->key; field++)
        if (tl_key_find(keys, field->key))
            add_field(w, node, field, record, false);
    return node;
}

static uint32_t gid_of(const writer *w, tl_tile_ref tile)
{
    return w->first_gids && tl_map_art(w->map, tile)
               ? (w->first_gids[tile.art - 1] + tile.id) | tile.flips << TL_GID_BITS
               : 0;
}

static void add_form(writer *w, cJSON *node, const tl_shape *shape)
{
    const char *key = tl_form_names[shape->form];
    if (shape->form == TL_POLYGON || shape->form == TL_POLYLINE) {
        cJSON *list = tl_node_add(&w->b, node, key, cJSON_Array);
        for (size_t i = 0; i < shape->point_count; i++) {
            cJSON *point = tl_node_append(&w->b, list, NULL, cJSON_Object);
            tl_node_number(&w->b, point, "x", shape->points[i].x);
            tl_node_number(&w->b, point, "y", shape->points[i].y);
        }
    } else if (shape->form != TL_RECTANGLE && !tl_json_get(node, key)) {
        tl_node_add(&w->b, node, key, shape->form == TL_TEXT_BOX ? cJSON_Object : cJSON_True);
    }
}

/* The instance of a template states just what it does not inherit, usual or not. */
static cJSON *add_object(writer *w, cJSON *list, const tl_object *object)
{
    static const struct {
        const char *key;
        uint32_t flag;
    } heritable[] = {{"width", TL_INHERITS_SIZE},
                     {"height", TL_INHERITS_SIZE},
                     {"rotation", TL_INHERITS_ROTATION},
                     {"opacity", TL_INHERITS_OPACITY},
                     {"visible", TL_INHERITS_VISIBLE}};
    tl_builder *b = &w->b;
    const tl_shape *shape = object->shape;
    bool instance = shape->template_path && *shape->template_path;
    uint32_t inherits = instance ? shape->inherits : shape->inherits & TL_INHERITS_KIND;
    cJSON *node = add_record(w, list, tl_object_keys, tl_shape_fields, shape, shape->extras);
    for (size_t i = 0; instance && i < TL_COUNT(heritable); i++) {
        add_field(w, node, tl_field_find(tl_shape_fields, heritable[i].key), shape, true);
        if (inherits & heritable[i].flag)
            tl_node_take(node, heritable[i].key);
    }
    state_pair(w, node, "x", "y", true);
    if (instance ? !(inherits & TL_INHERITS_NAME) : object->name && *object->name)
        tl_node_text(b, node, "name", object->name);
    if (!(inherits & TL_INHERITS_KIND) || (!instance && b->form == TL_IN_JSON))
        tl_node_text(b, node, w->kind_key, inherits & TL_INHERITS_KIND ? "" : object->kind);
    if (!(inherits & TL_INHERITS_TILE) && gid_of(w, shape->tile))
        tl_node_number(b, node, "gid", gid_of(w, shape->tile));
    if (!(inherits & TL_INHERITS_FORM))
        add_form(w, node, shape);
    tl_build_properties(b, node, (tl_properties){object->properties, object->property_count});
    if (!instance)
        tl_build_usual(b, node, tl_object_keys);
    return node;
}

static void add_tile(writer *w, cJSON *list, const tl_art_tile *tile)
{
    tl_builder *b = &w->b;
    cJSON *node = add_record(w, list, tl_tile_keys, tl_art_tile_fields, tile, tile->extras);
    if (tl_node_take(node, "type"))
        tl_node_text(b, node, w->kind_key, tile->kind);
    if (tile->crop.width)
        state_pair(w, node, "x", "y", true);
    tl_build_properties(b, node, tile->properties);
    tl_build_usual(b, node, tl_tile_keys);
    cJSON *frames = tile->frame_count ? tl_node_add(b, node, "animation", cJSON_Array) : NULL;
    for (size_t i = 0; i < tile->frame_count; i++) {
        cJSON *frame = tl_node_append(b, frames, NULL, cJSON_Object);
        for (const tl_field *field = tl_frame_fields; field->key; field++)
            add_field(w, frame, field, &tile->frames[i], true);
    }
    if (!tile->shape_count)
        return;
    cJSON *group = tl_json_get(node, "objectgroup");
    if (!cJSON_IsObject(group)) {
        group = tl_node_add(b, node, "objectgroup", cJSON_Object);
        tl_node_text(b, group, "draworder", "index");
        tl_build_usual(b, group, tl_collision_keys);
    }
    cJSON *shapes = tl_node_add(b, group, "objects", cJSON_Array);
    for (size_t i = 0; i < tile->shape_count; i++)
        if (tile->shapes[i].shape)
            add_object(w, shapes, &tile->shapes[i]);
}

static void add_tiles(writer *w, cJSON *node, const tl_art *art)
{
    const cJSON *order = tl_node_take(node, TL_TILE_ORDER);
    bool *done = art->tile_entry_count ? allocate(w, art->tile_entry_count, sizeof *done) : NULL;
    cJSON *list = done ? tl_node_add(&w->b, node, "tiles", cJSON_Array) : NULL;
    for (const cJSON *id = order && done ? order->child : NULL; id; id = id->next) {
        const tl_art_tile *tile = tl_art_find(art, (uint32_t)id->valueint);
        if (tile && !done[tile - art->tiles]) {
            done[tile - art->tiles] = true;
            add_tile(w, list, tile);
        }
    }
    for (size_t i = 0; done && i < art->tile_entry_count; i++)
        if (!done[i])
            add_tile(w, list, &art->tiles[i]);
}

static cJSON *add_art(writer *w, cJSON *list, const tl_art *art)
{
    tl_builder *b = &w->b;
    cJSON *node = add_record(w, list, tl_tileset_keys, tl_art_fields, art, art->extras);
    if (art->tile_count && !art->columns && !(art->sheet.path && *art->sheet.path))
        tl_node_number(b, node, "columns", 0);
    if (art->offset_x || art->offset_y) {
        cJSON *offset = tl_node_add(b, node, "tileoffset", cJSON_Object);
        tl_node_number(b, offset, "x", art->offset_x);
        tl_node_number(b, offset, "y", art->offset_y);
    }
    tl_build_properties(b, node, art->properties);
    tl_build_usual(b, node, tl_tileset_keys);
    add_tiles(w, node, art);
    return node;
}

static void note_tile(const tl_map *map, uint64_t *spans, tl_tile_ref tile)
{
    if (tl_map_art(map, tile))
        spans[tile.art - 1] = TL_MAX(spans[tile.art - 1], (uint64_t)tile.id + 1);
}

/* For each art, one more than the highest id that the map itself names. */
static uint64_t *find_spans(writer *w)
{
    const tl_map *map = w->map;
    uint64_t *spans = allocate(w, map->art_count, sizeof *spans);
    for (const tl_layer *l = map->layers; spans && l < map->layers + map->layer_count; l++)
        for (uint32_t value = 0; l->palette && value < l->palette_size; value++)
            note_tile(map, spans, l->palette[value].tile);
    for (size_t i = 0; spans && i < map->object_count; i++) {
        const tl_shape *shape = map->objects[i].shape;
        if (shape && !(shape->inherits & TL_INHERITS_TILE && *shape->template_path))
            note_tile(map, spans, shape->tile);
    }
    return spans;
}

static void add_tileset(writer *w, cJSON *list, const tl_art *art, uint32_t first_gid)
{
    tl_builder *b = &w->b;
    bool external = art->path && *art->path;
    cJSON *node = NULL;
    if (!external) {
        node = add_art(w, list, art);
    } else if (!w->writing->options->embed_tilesets) {
        node = tl_node_append(b, list, NULL, cJSON_Object);
        tl_node_text(b, node, "source", tl_build_path(b, art->path));
    } else {
        tl_build_from(b, art->path);
        node = add_art(w, list, art);
        tl_build_from(b, w->writing->map->source);
        tl_node_take(node, "version");
        tl_node_take(node, "tiledversion");
        tl_node_take(node, "editorsettings");
    }
    tl_node_number(b, node, "firstgid", first_gid);
}

static void add_tilesets(writer *w)
{
    const tl_map *map = w->map;
    uint64_t *spans = find_spans(w);
    uint32_t *first_gids = allocate(w, map->art_count, sizeof *first_gids);
    cJSON *list = tl_node_add(&w->b, w->root, "tilesets", cJSON_Array);
    uint64_t next = 1;
    uint64_t unused = 1; /* a sheet that has grown moves no other until its new tiles are used */
    for (size_t i = 0; first_gids && i < map->art_count && !w->b.failed; i++) {
        const tl_art *art = &map->arts[i];
        if (!art->first_gid && !spans[i] && map == w->writing->map)
            continue; /* only a template has it */
        uint64_t last = art->tile_entry_count ? art->tiles[art->tile_entry_count - 1].id + 1ULL : 0;
        uint64_t first = art->first_gid >= unused ? art->first_gid : next;
        next = first + TL_MAX(TL_MAX(spans[i], last), art->tile_count);
        unused = art->path && *art->path && !w->writing->options->embed_tilesets
                     ? first + TL_MAX(spans[i], next > first)
                     : next;
        if (first + spans[i] > TL_GID_MASK + 1ULL)
            w->b.failed = !tl_fail(w->b.ctx, tl_in(map->source),
                                   "the tiles of \"%s\" lie past Tiled's limit of %d; use fewer",
                                   art->name, TL_GID_MASK);
        add_tileset(w, list, art, first_gids[i] = (uint32_t)first);
    }
    w->first_gids = first_gids;
}

static const uint32_t *find_gids(writer *w, const tl_stratum *stratum)
{
    const tl_map *map = w->map;
    const tl_layer *layer = &map->layers[stratum->layer];
    uint32_t *gids = layer->palette ? allocate(w, layer->palette_size, sizeof *gids) : NULL;
    bool bare = !gids;
    for (uint32_t value = 0; gids && value < layer->palette_size; value++) {
        gids[value] = gid_of(w, layer->palette[value].tile);
        bare |= !gids[value] && layer->palette[value].code;
    }
    for (size_t cell = 0; bare && cell < tl_map_area(map); cell++) {
        tl_content content = tl_layer_content(layer, tl_layer_value(layer, cell));
        if (content.code && !tl_map_art(map, content.tile)) {
            LOSE(w, "layer \"%s\", cell %zu,%zu: code %u is no tile of the map's own art",
                 stratum->name, cell % map->width, cell / map->width, content.code);
            break;
        }
    }
    return gids;
}

static tl_cell_encoding choose_encoding(const writer *w, const tl_stratum *stratum)
{
    const tl_write_options *options = w->writing->options;
    const char *own =
        stratum->compression && *stratum->compression ? stratum->compression : stratum->encoding;
    int found = tl_find_word(options->encoding ? options->encoding : own ? own : "", encodings);
    /* Tilesets are embedded for Phaser, which passes over compressed layers. */
    bool unfit = w->b.form == TL_IN_JSON &&
                 (found == TL_AS_ELEMENTS ||
                  (found >= TL_AS_ZLIB && options->embed_tilesets && !options->encoding));
    return found < 0 || unfit ? TL_AS_CSV : (tl_cell_encoding)found;
}

static void add_cells(writer *w, cJSON *node, const tl_tiled_cells *cells)
{
    tl_tiled_cells *copy = allocate(w, 1, sizeof *copy);
    cJSON *data = copy ? tl_node_add(&w->b, node, "data", cJSON_Raw) : NULL;
    if (data)
        data->valuestring = memcpy(copy, cells, sizeof *copy);
}

static void add_box(writer *w, cJSON *node, const char *x, const char *y, tl_box box)
{
    tl_node_number(&w->b, node, x, (double)box.left);
    tl_node_number(&w->b, node, y, (double)box.top);
    tl_node_number(&w->b, node, "width", (double)(box.right - box.left));
    tl_node_number(&w->b, node, "height", (double)(box.bottom - box.top));
}

static int64_t chunk_side(const writer *w, const char *key)
{
    const cJSON *size = tl_json_get(tl_json_get(w->root, "editorsettings"), "chunksize");
    double side = cJSON_GetNumberValue(tl_json_get(size, key));
    return side >= 1 && side <= LARGEST_CHUNK ? (int64_t)side : USUAL_CHUNK;
}

static bool has_tiles(const tl_tiled_cells *cells)
{
    uint32_t row[LARGEST_CHUNK];
    size_t size = (size_t)(cells->box.right - cells->box.left) * sizeof *row;
    bool any = false;
    for (int64_t y = cells->box.top; !any && y < cells->box.bottom; y++) {
        tl_tiled_row(cells, y, row);
        any = tl_count_set((const uint8_t *)row, size) > 0;
    }
    return any;
}

/* Like Tiled, writes those that have a tile. */
static void add_chunks(writer *w, cJSON *node, tl_tiled_cells cells)
{
    const tl_grid *grid = &w->map->grid;
    tl_box all = tl_box_moved(cells.box, grid->origin_x, grid->origin_y);
    tl_box used = {0};
    int64_t width = chunk_side(w, "width");
    int64_t height = chunk_side(w, "height");
    cJSON *list = tl_node_add(&w->b, node, "chunks", cJSON_Array);
    for (int64_t y = tl_floor_div(all.top, height) * height; y < all.bottom; y += height) {
        for (int64_t x = tl_floor_div(all.left, width) * width; x < all.right; x += width) {
            tl_box box = {x, y, x + width, y + height};
            cells.box = tl_box_moved(box, -all.left, -all.top);
            if (!has_tiles(&cells))
                continue;
            cJSON *chunk = tl_node_append(&w->b, list, NULL, cJSON_Object);
            add_box(w, chunk, "x", "y", box);
            add_cells(w, chunk, &cells);
            used = tl_box_around(used, box);
        }
    }
    if (w->b.form == TL_IN_JSON)
        add_box(w, node, "startx", "starty", used);
}

static void add_size(writer *w, cJSON *node)
{
    const tl_map *map = w->map;
    bool stated = map->grid.infinite && map->grid.stated_width;
    tl_node_number(&w->b, node, "width", stated ? map->grid.stated_width : map->width);
    tl_node_number(&w->b, node, "height", stated ? map->grid.stated_height : map->height);
}

static void add_tile_layer(writer *w, cJSON *node, const tl_stratum *stratum)
{
    tl_builder *b = &w->b;
    const tl_map *map = w->map;
    const cJSON *level = tl_json_get(w->root, "compressionlevel");
    tl_tiled_cells cells = {
        map,
        stratum->layer,
        find_gids(w, stratum),
        {0, 0, map->width, map->height},
        choose_encoding(w, stratum),
        cJSON_IsNumber(level) && level->valueint >= 0 ? TL_MAX(level->valueint, 1) : -1,
        map == w->writing->map};
    tl_node_take(node, "encoding");
    tl_node_take(node, "compression");
    if (cells.encoding >= TL_AS_BASE64 || (cells.encoding == TL_AS_CSV && b->form == TL_IN_XML))
        tl_node_text(b, node, "encoding", encodings[TL_MIN(cells.encoding, TL_AS_BASE64)]);
    if (cells.encoding >= (b->form == TL_IN_XML ? TL_AS_ZLIB : TL_AS_BASE64))
        tl_node_text(b, node, "compression",
                     cells.encoding == TL_AS_BASE64 ? "" : encodings[cells.encoding]);
    add_size(w, node);
    if (map->grid.infinite)
        add_chunks(w, node, cells);
    else
        add_cells(w, node, &cells);
}

/* What was read from a file without ids stays so. */
static void give_id(writer *w, cJSON *node, uint32_t id, unsigned line, double *next)
{
    if (id || (line && w->map == w->writing->map))
        return;
    tl_node_number(&w->b, node, "id", (*next)++);
    w->gave_ids = true;
}

static cJSON *add_layer(writer *w, cJSON *list, const tl_stratum *stratum)
{
    const tl_key *keys = tl_layer_keys[stratum->kind];
    cJSON *node = add_record(w, list, keys, tl_stratum_fields, stratum, stratum->extras);
    tl_node_text(&w->b, node, "type", tl_stratum_kind_names[stratum->kind]);
    give_id(w, node, stratum->id, stratum->line, &w->next_layer);
    state_pair(w, node, "offsetx", "offsety", false);
    if (stratum->kind == TL_TILE_LAYER)
        add_tile_layer(w, node, stratum);
    else if (stratum->kind != TL_IMAGE_LAYER)
        tl_node_add(&w->b, node, stratum->kind == TL_GROUP ? "layers" : "objects", cJSON_Array);
    else if (w->b.form == TL_IN_JSON && !tl_json_get(node, "image"))
        tl_node_text(&w->b, node, "image", "");
    tl_build_properties(&w->b, node, stratum->properties);
    tl_build_usual(&w->b, node, keys);
    return node;
}

/* An object that is only its cell covers as many as its size says, which reading gives back. */
static void add_bare_object(writer *w, cJSON *list, const tl_object *object)
{
    const tl_map *map = w->map;
    tl_projection p = tl_projection_of(map, map->tile_width, map->tile_height);
    tl_box cell = tl_cell_box(&p, object->x, object->y);
    const tl_property *width = tl_object_property(object, "width");
    const tl_property *height = tl_object_property(object, "height");
    uint32_t across = 0;
    uint32_t down = 0;
    bool large = width && height && width->type == TL_NUMBER && height->type == TL_NUMBER &&
                 tl_property_index(width, &across) && tl_property_index(height, &down) &&
                 (uint64_t)across * down > 1 && TL_MAX(across, down) <= TL_MAX_SIDE;
    bool isometric = map->grid.orientation == TL_ISOMETRIC;
    double unit = isometric ? map->tile_height : map->tile_width;
    tl_shape shape = {0};
    tl_fields_reset(tl_shape_fields, &shape);
    shape.x = isometric ? ((double)object->x + map->grid.origin_x) * unit : (double)cell.left;
    shape.y = isometric ? ((double)object->y + map->grid.origin_y) * unit : (double)cell.top;
    shape.width = (large ? across : 1) * unit;
    shape.height = (large ? down : 1) * (double)map->tile_height;
    tl_property *properties = allocate(w, object->property_count, sizeof *properties);
    tl_object shaped = {object->kind, object->name, .properties = properties, .shape = &shape};
    for (const tl_property *own = object->properties;
         properties && own && own < object->properties + object->property_count; own++)
        if (!large || (own != width && own != height))
            properties[shaped.property_count++] = *own;
    give_id(w, add_object(w, list, &shaped), 0, 0, &w->next_object);
}

static void add_objects(writer *w, cJSON *const *layers, cJSON *top)
{
    const tl_map *map = w->map;
    cJSON *spare = NULL;
    for (const cJSON *layer = top->child; layer; layer = layer->next)
        if (!strcmp(tl_json_text(layer, "name", ""), "objects"))
            spare = tl_json_get(layer, "objects");
    for (const tl_object *o = map->objects; o && o < map->objects + map->object_count; o++) {
        const tl_shape *shape = o->shape;
        cJSON *list = shape && shape->stratum < map->stratum_count
                          ? tl_json_get(layers[shape->stratum], "objects")
                          : NULL;
        if (!cJSON_IsArray(list) && !cJSON_IsArray(spare)) {
            tl_stratum stratum = tl_usual_stratum(TL_OBJECT_LAYER);
            stratum.name = "objects";
            spare = tl_json_get(add_layer(w, top, &stratum), "objects");
        }
        if (shape)
            give_id(w, add_object(w, cJSON_IsArray(list) ? list : spare, o), shape->id, o->line,
                    &w->next_object);
        else
            add_bare_object(w, spare, o);
    }
}

static void add_layers(writer *w)
{
    const tl_map *map = w->map;
    cJSON **nodes = allocate(w, map->stratum_count, sizeof(void *));
    cJSON *lists[DEEPEST_GROUP + 2] = {tl_node_add(&w->b, w->root, "layers", cJSON_Array)};
    bool listed[TL_MAX_MAP_LAYERS] = {0};
    uint32_t depth = 0;
    for (size_t i = 0; nodes && i < map->stratum_count && !w->b.failed; i++) {
        const tl_stratum *stratum = &map->strata[i];
        if ((depth = TL_MIN(depth, stratum->depth)) > DEEPEST_GROUP)
            w->b.failed =
                !tl_fail(w->b.ctx, tl_at(map->source, stratum->line),
                         "groups are nested more than %d deep; ungroup some", DEEPEST_GROUP);
        nodes[i] = add_layer(w, lists[depth], stratum);
        listed[stratum->layer] |= stratum->kind == TL_TILE_LAYER;
        if (stratum->kind == TL_GROUP && !w->b.failed)
            lists[++depth] = tl_json_get(nodes[i], "layers");
    }
    /* A map without tile layers still has a ground, which is empty unless it was edited. */
    for (unsigned i = 0; i < map->layer_count; i++) {
        const tl_layer *layer = &map->layers[i];
        tl_stratum stratum = tl_usual_stratum(TL_TILE_LAYER);
        stratum.layer = i;
        stratum.name = layer->name;
        if (!listed[i] && tl_count_set(layer->cells, tl_map_area(map) * layer->cell_bytes))
            add_layer(w, lists[0], &stratum);
    }
    if (!w->b.failed)
        add_objects(w, nodes, lists[0]);
}

static void find_next_ids(writer *w)
{
    const tl_map *map = w->map;
    w->next_layer = fmax(cJSON_GetNumberValue(tl_json_get(w->root, "nextlayerid")), 1);
    w->next_object = fmax(cJSON_GetNumberValue(tl_json_get(w->root, "nextobjectid")), 1);
    for (size_t i = 0; i < map->stratum_count; i++)
        w->next_layer = fmax(w->next_layer, map->strata[i].id + 1.0);
    for (size_t i = 0; i < map->object_count; i++)
        if (map->objects[i].shape)
            w->next_object = fmax(w->next_object, map->objects[i].shape->id + 1.0);
}

static void add_map(writer *w)
{
    tl_builder *b = &w->b;
    const tl_map *map = w->map;
    cJSON *root = w->root =
        add_record(w, NULL, tl_map_keys, tl_grid_fields, &map->grid, map->extras);
    if (!strcmp(tl_json_text(root, "version", ""), "1.9"))
        w->kind_key = "class";
    bool hexagonal = map->grid.orientation == TL_HEXAGONAL;
    for (const tl_field *field = tl_grid_fields; field->key; field++)
        if (hexagonal || (map->grid.orientation == TL_STAGGERED && field->words))
            add_field(w, root, field, &map->grid, true);
    add_size(w, root);
    tl_node_number(b, root, "tilewidth", map->tile_width);
    tl_node_number(b, root, "tileheight", map->tile_height);
    state_pair(w, root, "parallaxoriginx", "parallaxoriginy", false);
    tl_build_properties(b, root, map->properties);
    find_next_ids(w);
    add_tilesets(w);
    add_layers(w);
    if (tl_json_get(root, "nextlayerid") || w->gave_ids)
        tl_node_number(b, root, "nextlayerid", w->next_layer);
    if (tl_json_get(root, "nextobjectid") || w->gave_ids)
        tl_node_number(b, root, "nextobjectid", w->next_object);
    tl_build_usual(b, root, tl_map_keys);
}

static bool start(writer *w, tl_writing *writing, const tl_map *map, bool xml)
{
    *w = (writer){
        {writing->ctx, &writing->pool, xml ? TL_IN_XML : TL_IN_JSON, tl_output_path(writing->out)},
        writing,
        map,
        .parsed = cJSON_CreateArray(),
        .kind_key = "type"};
    tl_build_from(&w->b, writing->map->source);
    return w->parsed || tl_no_memory(writing->ctx);
}

static bool finish(writer *w, const char *tag, const tl_key *keys)
{
    if (!tl_json_get(w->root, "version"))
        tl_node_text(&w->b, w->root, "version", "1.8");
    tl_node_text(&w->b, w->root, "type", tag);
    bool ok =
        !w->b.failed && (w->b.form == TL_IN_XML ? tl_tiled_print_xml(w->writing, tag, keys, w->root)
                                                : tl_tiled_print_json(w->writing, w->root));
    cJSON_Delete(w->parsed);
    return ok;
}

static bool check_map(tl_writing *writing, const tl_map *map)
{
    const char *asked = writing->options->encoding;
    if (asked && tl_find_word(asked, encodings) < 0)
        return tl_bad_call(writing->ctx, "there is no encoding \"%s\"; %s", asked,
                           tl_suggest(asked, encodings).text);
    if (!map->tile_width || !map->tile_height)
        return tl_bad_call(writing->ctx, "%s has no tile size; give a tileset", map->source);
    size_t blocked = tl_map_count_blocked(map);
    return (!map->tint ||
            tl_write_loss(writing, "the cells have a tint, which Tiled has only for layers")) &&
           (!blocked || tl_write_loss(writing,
                                      "%zu blocked cell%s cannot be kept in a map with "
                                      "its own art",
                                      blocked, TL_PLURAL(blocked)));
}

bool tl_tiled_write_map(tl_writing *writing, const tl_map *map, bool xml)
{
    tl_map *recast = NULL;
    if (!check_map(writing, map) ||
        (tl_tiled_needs_recasting(map) && !(map = recast = tl_tiled_recast(writing, map))))
        return false;
    writer w;
    bool ok = start(&w, writing, map, xml);
    if (ok) {
        add_map(&w);
        ok = finish(&w, "map", tl_map_keys);
    }
    tl_map_free(recast);
    return ok;
}

bool tl_tiled_write_art(tl_context *ctx, const tl_art *art, bool xml, tl_output *out)
{
    const tl_map none = {.source = tl_output_path(out) ? tl_output_path(out) : art->name};
    tl_writing writing = {ctx, &none, &(tl_write_options){0}, out};
    writer w;
    bool ok = start(&w, &writing, &none, xml);
    if (ok) {
        w.root = add_art(&w, NULL, art);
        ok = finish(&w, "tileset", tl_tileset_keys);
    }
    tl_pool_free(&writing.pool);
    return ok;
}

/* Tiled's tilesets, and the way from a gid to its tile. */
#include "map/art_dir.h"
#include "map/copy.h"
#include "map/shelf.h"
#include "tiled/read.h"
#include <stdio.h>

static bool read_frames(const tl_tiled_file *file, const cJSON *list, tl_art_tile *tile)
{
    tile->frame_count = (size_t)cJSON_GetArraySize(list);
    tl_frame *frame = tl_pool_alloc(file->ctx, file->pool, tile->frame_count, sizeof *frame);
    tile->frames = frame;
    for (const cJSON *node = list->child; frame && node; node = node->next)
        if (!tl_fields_read(&file->tree.json, node, NULL, NULL, &tl_frame_record, frame++))
            return false;
    return frame != NULL;
}

static bool numbered_property(const tl_art_tile *tile, const char *stem, size_t number,
                              uint32_t *value)
{
    char name[48];
    snprintf(name, sizeof name, "%s%zu", stem, number);
    return tl_property_index(tl_property_find(tile->properties, name), value);
}

/* Old files have frames as properties, with delays in hundredths of a second. */
static bool read_old_frames(const tl_tiled_file *file, tl_art_tile *tile)
{
    if (!tl_property_find(tile->properties, "animation-frame0"))
        return true;
    tl_frame *frames = tl_pool_alloc(file->ctx, file->pool, tile->properties.count, sizeof *frames);
    tile->frames = frames;
    for (tl_frame frame;
         frames && numbered_property(tile, "animation-frame", tile->frame_count, &frame.id) &&
         numbered_property(tile, "animation-delay", tile->frame_count, &frame.milliseconds);)
        frames[tile->frame_count++] = (tl_frame){frame.id, frame.milliseconds * 10};
    return frames != NULL;
}

/* The other members of the group are extras. */
static bool read_collision(const tl_tiled_file *file, cJSON *node, tl_art_tile *tile)
{
    const cJSON *list = tl_json_get(tl_json_get(node, "objectgroup"), "objects");
    if (!list)
        return true;
    size_t count = (size_t)cJSON_GetArraySize(list);
    tl_object *objects = tl_pool_alloc(file->ctx, file->pool, count, sizeof *objects);
    tl_shape *shapes = tl_pool_alloc(file->ctx, file->pool, count, sizeof *shapes);
    tile->shapes = objects;
    for (const cJSON *item = list->child; objects && shapes && item; item = item->next) {
        size_t i = tile->shape_count++;
        tl_fields_reset(&tl_shape_record, &shapes[i]);
        if (!tl_tiled_read_shape(file, item, &objects[i], &shapes[i]) ||
            !tl_tiled_inherit_kind(file, &objects[i]))
            return false;
    }
    return objects && shapes;
}

/* Before Tiled 1.2, JSON has the ids as keys, and the tiles' properties apart from the tiles. */
static bool read_tile(const tl_tiled_file *file, cJSON *node, const cJSON *properties,
                      const cJSON *types, tl_art_tile *tile)
{
    const cJSON *frames = tl_json_get(node, "animation");
    int64_t id = 0;
    if (!(node->string && tl_parse_int(node->string, 0, TL_GID_MASK, &id)) &&
        !tl_json_need_int(&file->tree.json, node, "id", 0, TL_GID_MASK, &id))
        return false;
    *tile = (tl_art_tile){(uint32_t)id, tl_json_text(node, "class", "")};
    return (node == properties || (read_collision(file, node, tile) &&
                                   tl_tiled_read_record(file, node, &tl_art_tile_record, tile,
                                                        tl_tile_keys, &tile->extras))) &&
           tl_tiled_read_properties(file, properties, tl_json_get(types, node->string),
                                    &tile->properties) &&
           tl_tiled_inherit_class(file, tile->kind, TL_CLASS_OF_TILE, &tile->properties) &&
           (frames && node != properties ? read_frames(file, frames, tile)
                                         : read_old_frames(file, tile));
}

static bool read_tiles(const tl_tiled_file *file, const cJSON *node, tl_art *art)
{
    const cJSON *list = tl_json_get(node, "tiles");
    const cJSON *apart = tl_json_get(node, "tileproperties");
    size_t most = (size_t)cJSON_GetArraySize(list) + (size_t)cJSON_GetArraySize(apart);
    tl_art_tile *tiles = tl_pool_alloc(file->ctx, file->pool, most, sizeof *tiles);
    const cJSON *types = tl_json_get(node, "tilepropertytypes");
    bool ok = (art->tiles = tiles) != NULL;
    for (cJSON *tile = list ? list->child : NULL; ok && tile; tile = tile->next)
        ok = read_tile(
            file, tile,
            tl_json_get(tile->string ? apart : tile, tile->string ? tile->string : "properties"),
            types, &tiles[art->tile_entry_count++]);
    for (cJSON *tile = apart ? apart->child : NULL; ok && tile; tile = tile->next)
        if (!tl_json_get(list, tile->string))
            ok = read_tile(file, tile, tile, types, &tiles[art->tile_entry_count++]);
    return ok;
}

/* The model sorts tiles by id, but Tiled shows them in the order of the file. */
static bool note_order(const tl_tiled_file *file, tl_art *art)
{
    size_t count = art->tile_entry_count;
    size_t ascending = 1;
    while (ascending < count && art->tiles[ascending - 1].id <= art->tiles[ascending].id)
        ascending++;
    if (ascending >= count)
        return true;
    tl_property *ids = tl_pool_alloc(file->ctx, file->pool, count, sizeof *ids);
    for (size_t i = 0; ids && i < count; i++)
        ids[i] = (tl_property){"", TL_NUMBER, NULL, art->tiles[i].id};
    const tl_property order = {TL_TILE_ORDER, TL_LIST, .members = ids, .member_count = count,
                               .editor_type = "bookkeeping"};
    return ids &&
           tl_join_properties(file->ctx, file->pool, &art->extras, (tl_properties){&order, 1});
}

static bool read_whole(const tl_tiled_file *file, const cJSON *node, tl_art *art)
{
    static const tl_field offset[] = {{"x", TL_SIGNED_FIELD, offsetof(tl_art, offset_x)},
                                      {"y", TL_SIGNED_FIELD, offsetof(tl_art, offset_y)},
                                      {0}};
    *art = (tl_art){.line = tl_tiled_place(file, node).line};
    return tl_tiled_read_record(file, node, &tl_art_record, art, tl_tileset_keys, &art->extras) &&
           tl_fields_read(&file->tree.json, tl_json_get(node, "tileoffset"), NULL, NULL,
                          &(tl_record){.fields = offset}, art) &&
           tl_tiled_read_classed(file, node, TL_CLASS_OF_TILESET, &art->properties) &&
           read_tiles(file, node, art) && note_order(file, art);
}

typedef struct {
    tl_art art;
    tl_pool pool;
} shelved_art;

static void discard(void *thing)
{
    tl_pool_free(&((shelved_art *)thing)->pool);
    free(thing);
}

static shelved_art *load(tl_context *ctx, const char *path, const tl_tiled_project *project,
                         tl_place place)
{
    TL_OWNED(tl_pool) scratch = {0};
    tl_tiled_file file = {ctx, &scratch, path, .project = project};
    shelved_art *made = tl_alloc(ctx, 1, sizeof *made);
    bool ok = made && tl_tiled_open(&file, "tileset", place) &&
              read_whole(&file, file.tree.json.root, &made->art);
    if (ok) {
        made->art.path = path;
        ok =
            tl_keep_record(&(tl_keeper){ctx, &made->pool, tl_in(path)}, &tl_art_record, &made->art);
    }
    tl_tiled_close(&file);
    if (made && !ok)
        discard(made);
    return ok ? made : NULL;
}

static bool share(tl_tiled_reader *r, const char *path, tl_place place, uint32_t first_gid)
{
    tl_shelf *shelf = r->map->store->shelf;
    /* Its tiles have other defaults in each project. */
    const tl_tiled_project *project = r->file.project;
    const char *key =
        tl_pool_printf(r->ctx, r->file.pool, "%s\n%s", path, tl_tiled_project_path(project));
    tl_shelf_item *item = key ? tl_shelf_find(r->ctx, shelf, TL_SHELVED_ART, key) : NULL;
    if (!item)
        return false;
    tl_shelf_hold(item, true);
    item->discard = discard;
    const shelved_art *shelved = item->thing =
        item->thing ? item->thing : load(r->ctx, path, project, place);
    tl_shelf_release(shelf, item);
    if (!shelved)
        return false;
    tl_art art = shelved->art;
    art.first_gid = first_gid;
    return tl_map_share_art(r->ctx, r->map, &art);
}

tl_map *tl_tiled_load_art(tl_context *ctx, const char *path, tl_shelf *shelf)
{
    TL_OWNED(tl_pool) pool = {0};
    tl_tiled_reader r = {ctx, .file = {ctx, &pool}, .map = tl_map_new(ctx, path, 1, 1, 1)};
    if (r.map && tl_map_use_shelf(ctx, r.map, shelf) && share(&r, path, tl_in(path), 1) &&
        tl_mend_picture_paths(ctx, r.map) && tl_guard_named_files(ctx, r.map)) {
        r.map->own_art = true;
        return r.map;
    }
    tl_map_free(r.map);
    return NULL;
}

bool tl_tiled_read_art(tl_tiled_reader *r, const tl_tiled_file *file, const cJSON *node,
                       uint32_t *art)
{
    tl_map *map = r->map;
    bool listed = file == &r->file;
    /* An empty tileset shares its firstgid with the next. */
    int64_t gid = listed && map->art_count ? map->arts[map->art_count - 1].first_gid : listed;
    if (listed && !tl_json_need_int(&file->tree.json, node, "firstgid", gid, TL_GID_MASK, &gid))
        return false;
    *art = (uint32_t)map->art_count + 1;
    if (!tl_json_get(node, "source")) {
        tl_art embedded;
        bool ok = read_whole(file, node, &embedded);
        embedded.first_gid = (uint32_t)gid;
        return ok && tl_map_add_art(r->ctx, map, &embedded);
    }
    const char *name = tl_json_text(node, "source", "");
    const char *path =
        tl_is_built_in(name) ? name : tl_path_beside(r->ctx, file->pool, file->path, name);
    for (uint32_t i = 0; path && !listed && i < map->art_count; i++) {
        if (tl_same_file(path, map->arts[i].path)) {
            *art = i + 1;
            return true;
        }
    }
    if (path &&
        (tl_is_built_in(name) || (r->reading->options->tolerant && !tl_path_exists(path)))) {
        tl_art absent = {tl_path_stem(r->ctx, file->pool, path), path, .first_gid = (uint32_t)gid};
        return absent.name && tl_map_add_art(r->ctx, map, &absent);
    }
    return path && share(r, path, tl_tiled_place(file, node), (uint32_t)gid);
}

tl_tile_ref tl_tiled_find_tile(const tl_tiled_reader *r, uint32_t gid)
{
    const tl_art *arts = r->map->arts;
    size_t after = 0;
    for (size_t end = r->listed_arts; after < end;) {
        size_t middle = (after + end) / 2;
        if (arts[middle].first_gid <= (gid & TL_GID_MASK))
            after = middle + 1;
        else
            end = middle;
    }
    if (!after)
        return (tl_tile_ref){0};
    const tl_art *art = &arts[after - 1];
    uint32_t id = (gid & TL_GID_MASK) - art->first_gid;
    /* A sheet may have grown since it was counted, and Tiled counts 0 if it cannot find it. */
    bool possible = r->reading->options->tolerant || *art->sheet.path || !art->tile_count ||
                    id < art->tile_count || tl_art_find(art, id);
    return (tl_tile_ref){possible ? (uint32_t)after : 0, id, gid >> TL_GID_BITS};
}

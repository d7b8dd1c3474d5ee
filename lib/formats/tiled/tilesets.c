/* The files that a Tiled map names, and the way from a gid to its tile. */
#include "formats/tiled/read.h"
#include "image/decoder.h"

typedef struct {
    uintptr_t set; /* its node, which several entries of the map may share */
    uintptr_t id;
} tile_key;

typedef struct {
    const cJSON *node, *properties;
} tile_entry;

static tl_tiled_file *load_file(tl_tiled_reader *r, tl_place place, const char *path,
                                const char *kind)
{
    if (!tl_is_file(path)) {
        tl_set_error(r->ctx, TL_MISSING_FILE, place,
                     "the %s %s is missing or is no file; put it there, or correct the path", kind,
                     path);
        return NULL;
    }
    tl_tiled_file *file = tl_pool_alloc(r->ctx, &r->reading->pool, 1, sizeof *file);
    if (!file)
        return NULL;
    if (!tl_input_open(r->ctx, path, &file->input)) {
        tl_blame(r->ctx, place);
        return NULL;
    }
    file->path = path;
    file->next = r->map_file.next;
    r->map_file.next = file;
    return tl_tiled_parse(r->ctx, &file->input, kind, &file->tree) ? file : NULL;
}

const tl_tiled_file *tl_tiled_open(tl_tiled_reader *r, const cJSON *node, const char *key,
                                   const char *kind)
{
    const char *path =
        tl_path_beside(r->ctx, &r->reading->pool, r->map_file.path, tl_json_text(node, key, ""));
    uint64_t print[2];
    uint32_t number = 0;
    if (!path)
        return NULL;
    tl_fingerprint((const uint8_t *)path, strlen(path), print);
    if (!tl_intern_add(r->ctx, &r->paths, print, &number))
        return NULL;
    if (number < TL_ITEMS(r->files, void *))
        return ((void **)r->files.data)[number];
    void *file = load_file(r, tl_json_place(r->json, node), path, kind);
    return file && tl_buffer_add(r->ctx, &r->files, &file, sizeof file) ? file : NULL;
}

void tl_tiled_close_files(tl_tiled_reader *r)
{
    for (tl_tiled_file *file = r->map_file.next; file; file = file->next) {
        tl_tiled_tree_free(&file->tree);
        tl_input_close(&file->input);
    }
    tl_tiled_tree_free(&r->map_file.tree);
    tl_intern_free(&r->paths);
    tl_intern_free(&r->tile_keys);
    tl_buffer_free(&r->files);
    tl_buffer_free(&r->tiles);
}

/* The tile's entry, which starts empty; valid until the next call. */
static tile_entry *entry_of(tl_tiled_reader *r, const cJSON *set, uint32_t id)
{
    uint32_t number = 0;
    if (!tl_intern_add(r->ctx, &r->tile_keys, &(tile_key){(uintptr_t)set, id}, &number) ||
        (number == TL_ITEMS(r->tiles, tile_entry) &&
         !tl_buffer_add(r->ctx, &r->tiles, &(tile_entry){0}, sizeof(tile_entry))))
        return NULL;
    return (tile_entry *)r->tiles.data + number;
}

/* Before Tiled 1.2, JSON has the ids as keys, and the tiles' properties apart from the tiles. */
static bool index_tiles(tl_tiled_reader *r, const tl_tiled_set *set, const char *list, bool apart)
{
    for (const cJSON *tile = tl_tiled_first(set->node, list); tile; tile = tile->next) {
        int64_t id = 0;
        if (!(tile->string && tl_parse_int(tile->string, 0, TL_GID_MASK, &id)) &&
            !tl_json_need_int(&set->file->tree.json, tile, "id", 0, TL_GID_MASK, &id))
            return false;
        tile_entry *entry = entry_of(r, set->node, (uint32_t)id);
        if (!entry)
            return false;
        entry->node = apart ? entry->node : tile;
        entry->properties = apart ? tile : tl_json_get(tile, "properties");
    }
    return true;
}

bool tl_tiled_read_tilesets(tl_tiled_reader *r)
{
    const cJSON *list = tl_json_get(r->json->root, "tilesets");
    r->paths.key_size = 2 * sizeof(uint64_t);
    r->tile_keys.key_size = sizeof(tile_key);
    if (!(r->sets = tl_pool_alloc(r->ctx, &r->reading->pool, (size_t)cJSON_GetArraySize(list) + 1,
                                  sizeof *r->sets)))
        return false;
    int64_t gid = 0;
    for (const cJSON *node = list ? list->child : NULL; node; node = node->next) {
        /* An empty tileset shares its firstgid with the next. */
        if (!tl_json_need_int(r->json, node, "firstgid", TL_MAX(gid, 1), TL_GID_MASK, &gid))
            return false;
        tl_tiled_set *set = &r->sets[r->set_count++];
        *set = (tl_tiled_set){&r->map_file, node, (uint32_t)gid};
        if (tl_json_get(node, "source")) {
            uint32_t known = r->paths.count;
            if (!(set->file = tl_tiled_open(r, node, "source", "tileset")))
                return false;
            set->node = set->file->tree.json.root;
            if (known == r->paths.count)
                continue;
        }
        if (!index_tiles(r, set, "tiles", false) || !index_tiles(r, set, "tileproperties", true))
            return false;
    }
    return true;
}

bool tl_tiled_find_tile(tl_tiled_reader *r, uint32_t gid, tl_tiled_tile *tile)
{
    size_t after = 0;
    for (size_t end = r->set_count; after < end;) {
        size_t middle = (after + end) / 2;
        if (r->sets[middle].first_gid <= gid)
            after = middle + 1;
        else
            end = middle;
    }
    *tile = (tl_tiled_tile){0};
    if (!after)
        return true;
    const tl_tiled_set *set = &r->sets[after - 1];
    uint32_t id = gid - set->first_gid;
    int64_t count = INT32_MAX;
    const tile_entry *entry = entry_of(r, set->node, id);
    if (!entry || !tl_json_int(&set->file->tree.json, set->node, "tilecount", 0, INT32_MAX, &count))
        return false;
    /* Tiled writes a count of 0 when it cannot find the picture. */
    if (entry->node || id < count || !count)
        *tile = (tl_tiled_tile){set, id, entry->node, entry->properties};
    return true;
}

typedef struct {
    const char *key;
    int64_t *value;
} wanted;

static bool get_sizes(const tl_json *json, const cJSON *node, const wanted *list)
{
    for (; list->key; list++)
        if (!tl_json_int(json, node, list->key, 0, TL_MAX_AREA, list->value))
            return false;
    return true;
}

/* Old files do not say how wide the picture is. Leaves `*width` 0 if it cannot be opened. */
static bool measure(tl_tiled_reader *r, const char *path, int64_t *width)
{
    uint32_t across = 0;
    uint32_t down = 0;
    if (!tl_is_file(path))
        return true;
    if (tl_picture_file_size(r->ctx, path, &across, &down))
        *width = across;
    else if (r->ctx->error.status == TL_NO_MEMORY)
        return false;
    r->ctx->error.status = TL_OK;
    return true;
}

bool tl_tiled_carry_picture(tl_tiled_reader *r, const tl_tiled_tile *tile, unsigned layer,
                            uint8_t code)
{
    const tl_json *json = &tile->set->file->tree.json;
    const cJSON *set = tile->set->node;
    const cJSON *owner = tl_json_get(set, "image") ? set : tile->node;
    const char *image = tl_json_text(owner, "image", "");
    double shift_x = 0;
    double shift_y = 0;
    if (!tl_json_number(json, tl_json_get(set, "tileoffset"), "x", &shift_x) ||
        !tl_json_number(json, tl_json_get(set, "tileoffset"), "y", &shift_y))
        return false;
    if (!*image || shift_x != 0 || shift_y != 0 || tl_json_get(owner, "transparentcolor"))
        return true;
    const char *path = tl_path_beside(r->ctx, &r->reading->pool, tile->set->file->path, image);
    struct {
        int64_t x, y, width, height, margin, spacing, columns, across;
    } n = {.width = r->tile_width, .height = r->tile_height};
    const wanted of_sheet[] = {{"tilewidth", &n.width},
                               {"tileheight", &n.height},
                               {"margin", &n.margin},
                               {"spacing", &n.spacing},
                               {"columns", &n.columns},
                               {"imagewidth", &n.across},
                               {0}};
    const wanted of_tile[] = {{"imagewidth", &n.width},
                              {"imageheight", &n.height},
                              {"width", &n.width},
                              {"height", &n.height},
                              {"x", &n.x},
                              {"y", &n.y},
                              {0}};
    if (!path || !get_sizes(json, owner, owner == set ? of_sheet : of_tile))
        return false;
    if (n.width != r->tile_width || n.height != r->tile_height)
        return true;
    if (owner == set) {
        if (!n.columns && !n.across && !measure(r, path, &n.across))
            return false;
        if (!n.columns)
            n.columns = (n.across - n.margin + n.spacing) / (n.width + n.spacing);
        if (n.columns <= 0)
            return true;
        n.x = n.margin + tile->id % n.columns * (n.width + n.spacing);
        n.y = n.margin + tile->id / n.columns * (n.height + n.spacing);
    }
    unsigned line = json == r->json ? tl_json_place(json, owner).line : 0;
    return n.x >= TL_MAX_SIDE || n.y >= TL_MAX_SIDE ||
           tl_map_add_picture(r->ctx, r->reading->map,
                              &(tl_map_picture){(uint8_t)layer, code, true, (uint32_t)n.x,
                                                (uint32_t)n.y, path, line});
}

/* Reading Wang sets from .tsx and .tsj files. */
#include "tileset/wang.h"
#include "tiled/syntax/tree.h"

typedef struct {
    tl_tileset_builder *builder;
    const tl_json *json;
    tl_place place; /* of the Autotile line */
    tl_wang_color *wang;
    uint32_t columns, count; /* of the sheet's tiles */
} reader;

/* Tiled leaves new colours without a name, so those go by their number in the set. */
static const char *name_of_color(const reader *r, const cJSON *color, unsigned index)
{
    const char *own = tl_json_text(color, "name", "");
    return *own ? own : tl_pool_printf(r->builder->ctx, tl_builder_pool(r->builder), "%u", index);
}

static bool names_color(const char *name, const cJSON *set, const char *own)
{
    const char *rest = tl_after(name, tl_json_text(set, "name", ""));
    return tl_same_word(name, own) || (rest && *rest == '/' && tl_same_word(rest + 1, own));
}

static bool list_colors(const reader *r, const cJSON *set)
{
    enum { MOST_COLORS = 255 };
    tl_context *ctx = r->builder->ctx;
    const char **name =
        tl_pool_alloc(ctx, tl_builder_pool(r->builder), MOST_COLORS + 1, sizeof *name);
    r->wang->color_names = name;
    for (const cJSON *color = tl_tiled_first(set, "colors"); name && color; color = color->next) {
        if (name == r->wang->color_names + MOST_COLORS)
            return tl_fail(ctx, tl_json_place(r->json, set),
                           "this Wang set has more than the limit of %d colours; remove some",
                           MOST_COLORS);
        if (!(*name++ =
                  tl_pool_copy(ctx, tl_builder_pool(r->builder), tl_json_text(color, "name", ""))))
            return false;
    }
    return name != NULL;
}

static bool find_color(const reader *r, const char *name, const cJSON **found)
{
    enum { MOST_OFFERED = 32 };
    tl_context *ctx = r->builder->ctx;
    const char *offered[MOST_OFFERED + 1] = {0};
    size_t count = 0;
    unsigned number = 0;
    bool unnamed = false;
    for (const cJSON *set = tl_tiled_first(r->json->root, "wangsets"); set;
         set = set->next, number++) {
        unsigned index = 1;
        for (const cJSON *color = tl_tiled_first(set, "colors"); color;
             color = color->next, index++) {
            const char *own = name_of_color(r, color, index);
            if (!own)
                return false;
            unnamed |= !*tl_json_text(color, "name", "");
            if (count < MOST_OFFERED)
                offered[count++] = own;
            if (!names_color(name, set, own) || *found == set)
                continue;
            if (*found)
                return tl_fail(ctx, r->place,
                               "several Wang sets of %s have a colour \"%s\"; write %s/%s",
                               r->wang->path, name, tl_json_text(*found, "name", ""), name);
            *found = set;
            r->wang->set = number;
            r->wang->color = (uint8_t)index;
        }
    }
    if (!count)
        return tl_fail(ctx, r->place,
                       "%s has no Wang sets; label its terrains in Tiled 1.5 or later, and save it",
                       r->wang->path);
    return *found
               ? list_colors(r, *found)
               : tl_fail(ctx, r->place, "%s has no Wang colour \"%s\"; %s%s", r->wang->path, name,
                         tl_suggest(name, offered).text,
                         unnamed ? " (a colour without a name goes by its number in its set)" : "");
}

static bool read_sheet(reader *r)
{
    tl_context *ctx = r->builder->ctx;
    tl_tileset *tileset = r->builder->tileset;
    const cJSON *root = r->json->root;
    const char *image = tl_json_text(root, "image", "");
    int64_t width = 0;
    int64_t height = 0;
    int64_t margin = 0;
    int64_t spacing = 0;
    if (!*image)
        return tl_fail(ctx, r->place,
                       "%s is a collection of pictures; use a tileset that is one sheet",
                       r->wang->path);
    if (!tl_json_need_int(r->json, root, "tilewidth", 1, TL_MAX_TILE_SIDE, &width) ||
        !tl_json_need_int(r->json, root, "tileheight", 1, TL_MAX_TILE_SIDE, &height) ||
        !tl_json_int(r->json, root, "margin", 0, TL_MAX_TILE_SIDE, &margin) ||
        !tl_json_int(r->json, root, "spacing", 0, TL_MAX_TILE_SIDE, &spacing))
        return false;
    tileset->tile_width = tileset->tile_width ? tileset->tile_width : (uint32_t)width;
    tileset->tile_height = tileset->tile_height ? tileset->tile_height : (uint32_t)height;
    if (width != tileset->tile_width || height != tileset->tile_height)
        return tl_fail_as(ctx, TL_WRONG_SIZE, r->place,
                          "%s has tiles of %dx%d, and this tileset of %ux%u; correct the tile size",
                          r->wang->path, (int)width, (int)height, tileset->tile_width,
                          tileset->tile_height);
    tl_sheet_grid grid = {(uint32_t)margin, (uint32_t)spacing};
    (void)tl_color_parse(tl_json_text(root, "transparentcolor", ""), &grid.key);
    const char *path = tl_builder_picture_path(r->builder, tl_in(r->wang->path), image);
    const tl_source *sheet = r->wang->sheet =
        path ? tl_builder_source(r->builder, path, &grid, r->place) : NULL;
    if (!sheet)
        return false;
    uint32_t rows = 0;
    tl_block_sheet_size(&(tl_block){&(tl_image){sheet->width, sheet->height}, tileset->tile_width,
                                    tileset->tile_height, grid.margin, grid.spacing},
                        &r->columns, &rows);
    r->count = r->columns * rows;
    return true;
}

static bool read_labels(const reader *r, const cJSON *node, uint8_t colors[8])
{
    const cJSON *item = tl_tiled_first(node, "wangid");
    const char *text = tl_json_text(node, "wangid", NULL);
    unsigned known = 0;
    while (r->wang->color_names[known])
        known++;
    for (unsigned slot = 0; slot < 8; slot++) {
        int64_t color = item && cJSON_IsNumber(item) ? item->valueint : -1;
        bool read =
            !text || (tl_scan_int(&text, 0, known, &color) && *text++ == (slot < 7 ? ',' : '\0'));
        if (!read || color < 0 || color > known)
            return tl_fail(r->builder->ctx, tl_json_place(r->json, node),
                           "this wangid is not eight colours of its set; save the file with Tiled "
                           "1.5 or later");
        colors[slot] = (uint8_t)color;
        item = item ? item->next : NULL;
    }
    return true;
}

/* `chances` has one less than each tile's probability, so that it can start as zeros. */
static bool read_chances(const reader *r, double *chances)
{
    for (const cJSON *node = tl_tiled_first(r->json->root, "tiles"); node; node = node->next) {
        int64_t id = r->count;
        double probability = 1;
        if (!tl_json_int(r->json, node, "id", 0, INT32_MAX, &id) ||
            !tl_json_number(r->json, node, "probability", &probability))
            return false;
        if (id < r->count)
            chances[id] = probability - 1;
    }
    return true;
}

static bool read_tiles(const reader *r, const cJSON *set)
{
    static const char *const types[] = {"mixed", "edge", "corner", NULL};
    tl_context *ctx = r->builder->ctx;
    tl_pool *pool = tl_builder_pool(r->builder);
    size_t count = (size_t)cJSON_GetArraySize(tl_json_get(set, "wangtiles"));
    tl_wang_tile *tile = tl_pool_alloc(ctx, pool, count, sizeof *tile);
    const char *name =
        tl_pool_printf(ctx, pool, "the Wang set \"%s\"", tl_json_text(set, "name", ""));
    int kind = tl_find_word(tl_json_text(set, "type", ""), types);
    r->wang->tiles = (tl_wang_tiles){name, (tl_layout_kind)TL_MAX(kind, 0), tile, count};
    TL_FREED double *chances = tile && name ? tl_alloc(ctx, r->count + 1, sizeof *chances) : NULL;
    bool ok = chances && read_chances(r, chances);
    for (const cJSON *node = tl_tiled_first(set, "wangtiles"); ok && node;
         node = node->next, tile++) {
        int64_t id = 0;
        ok = tl_json_need_int(r->json, node, "tileid", 0, (int64_t)r->count - 1, &id);
        if (ok)
            *tile = (tl_wang_tile){(uint16_t)(id % r->columns), (uint16_t)(id / r->columns),
                                   .probability = chances[id] + 1};
        ok = ok && read_labels(r, node, tile->colors);
    }
    return ok;
}

bool tl_read_wang_color(tl_tileset_builder *builder, const char *path, const char *name,
                        tl_place place, tl_wang_color *wang)
{
    tl_context *ctx = builder->ctx;
    TL_OWNED(tl_input) input = {0};
    TL_OWNED(tl_tiled_tree) tree = {0};
    const cJSON *set = NULL;
    reader r = {builder, &tree.json, place, wang};
    *wang = (tl_wang_color){path};
    return (tl_input_open(ctx, path, &input) || tl_blame(ctx, place)) &&
           tl_buffer_add(ctx, &builder->tileset->store->files, &path, sizeof path) &&
           tl_tiled_parse(ctx, &input, "tileset", &tree) && find_color(&r, name, &set) &&
           read_sheet(&r) && read_tiles(&r, set);
}

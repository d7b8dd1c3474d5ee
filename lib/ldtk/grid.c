/* Giving a level a grid. Its text is changed before it is read, so that all that follows from its
 * size comes out as for any level. */
#include "ldtk/ldtk.h"
#include "ldtk/level.h"

static const char *const pixel_keys[] = {"pxWid", "pxHei"};
static const char *const cell_keys[] = {"__cWid", "__cHei"};
static const char *const offset_keys[] = {"pxOffsetX", "pxOffsetY"};

static const cJSON *find_layer(const tl_ldtk_level *level, const char *name)
{
    const cJSON *first = tl_ldtk_first(level->node, "layerInstances");
    for (const cJSON *layer = first; layer; layer = layer->next)
        if (tl_ldtk_is(layer, "IntGrid") && (!name || !strcmp(name, tl_ldtk_name(layer))))
            return layer;
    tl_set_error(level->ctx, TL_INVALID, tl_in(level->json.name), "there is no IntGrid%s%s%s; %s",
                 name ? " called \"" : "", name ? name : "", name ? "\"" : "",
                 name ? "choose one of these" : "add one in LDtk");
    for (const cJSON *layer = first; layer; layer = layer->next)
        if (tl_ldtk_is(layer, "IntGrid"))
            tl_add_detail(level->ctx, "  %s", tl_ldtk_name(layer));
    return NULL;
}

/* `size` is the layer's, which is at least the grid's. */
static bool put_grid(const tl_ldtk_level *level, const cJSON *layer, const tl_map *grid,
                     const int64_t size[2], tl_patches *patches)
{
    const tl_json *json = &level->json;
    const size_t area = (size_t)(size[0] * size[1]);
    TL_FREED uint32_t *codes = tl_alloc(level->ctx, area, sizeof *codes);
    if (!codes)
        return false;
    for (uint32_t y = 0; y < grid->height; y++)
        tl_map_codes(grid, 0, 0, y, grid->width, codes + y * size[0]);
    tl_ldtk_patch_values(patches, json->text, tl_span_in(json, layer, "intGridCsv"), codes, area);
    return tl_ldtk_check_values(
        json, layer, tl_ldtk_definition(level, "layers", layer, "layerDefUid"), codes, area);
}

/* A layer's new width and height, and where its old top left lies then, in cells. */
typedef struct {
    int64_t size[2], shift[2];
} frame;

static bool resize_values(const tl_ldtk_level *level, const cJSON *layer, const tl_ldtk_grid *g,
                          const frame *f, tl_patches *patches)
{
    const int64_t *size = f->size;
    const tl_json *json = &level->json;
    const size_t area = (size_t)(size[0] * size[1]);
    TL_OWNED(tl_buffer) old = {0};
    TL_FREED uint32_t *values = tl_alloc(level->ctx, area, sizeof *values);
    if (!values || !tl_ldtk_scan_values(json, layer, g, &old))
        return false;
    const int64_t width = TL_MIN(g->width, size[0] - f->shift[0]);
    for (int64_t y = 0; width > 0 && y < TL_MIN(g->height, size[1] - f->shift[1]); y++)
        memcpy(values + (y + f->shift[1]) * size[0] + f->shift[0],
               &TL_ITEM(old, uint32_t, y * g->width), (size_t)width * sizeof *values);
    tl_ldtk_patch_values(patches, json->text, tl_span_in(json, layer, "intGridCsv"), values, area);
    return true;
}

static bool resize_tiles(const tl_ldtk_level *level, const cJSON *layer, const tl_ldtk_grid *g,
                         const frame *f, tl_patches *patches)
{
    const int64_t *size = f->size;
    const tl_json *json = &level->json;
    TL_OWNED(tl_buffer) tiles = {0};
    if (!tl_ldtk_scan_tiles(json, layer, "gridTiles", &tiles))
        return false;
    const size_t count = TL_ITEMS(tiles, tl_ldtk_tile);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        tl_ldtk_tile tile = TL_ITEM(tiles, tl_ldtk_tile, i);
        for (int axis = 0; axis < 2; axis++)
            tile.px[axis] += (double)(f->shift[axis] * g->cell);
        const double x = tile.px[0] / (double)g->cell;
        const double y = tile.px[1] / (double)g->cell;
        if (!(x >= 0 && y >= 0 && x < (double)size[0] && y < (double)size[1]))
            continue;
        tile.made[0] = (int32_t)((int64_t)y * size[0] + (int64_t)x);
        TL_ITEM(tiles, tl_ldtk_tile, kept++) = tile;
    }
    if (kept < count)
        tl_warn(level->ctx, tl_json_place(json, layer),
                "the level shrinks, and layer \"%s\" loses %zu tile%s", tl_ldtk_name(layer),
                count - kept, TL_PLURAL(count - kept));
    tiles.size = kept * sizeof(tl_ldtk_tile);
    if (count)
        tl_ldtk_patch_tiles(patches, json->text, tl_span_in(json, layer, "gridTiles"), &tiles);
    return true;
}

static bool read_offset(const tl_ldtk_level *level, const cJSON *layer, int axis, int64_t *offset)
{
    *offset = 0;
    return tl_json_int(&level->json, layer, offset_keys[axis], INT32_MIN, INT32_MAX, offset);
}

static bool resize_layer(const tl_ldtk_level *level, const cJSON *layer, bool with_values,
                         const int64_t pixels[2], const int64_t shift[2], tl_patches *patches)
{
    const tl_json *json = &level->json;
    tl_ldtk_grid g;
    frame f;
    int64_t *size = f.size;
    if (!tl_ldtk_read_grid(level, layer, &g))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        int64_t offset = 0;
        if (!read_offset(level, layer, axis, &offset))
            return false;
        size[axis] = TL_MAX((pixels[axis] - offset + g.cell - 1) / g.cell, 1);
        f.shift[axis] = shift[axis] / g.cell;
        tl_patch_int(patches, tl_span_in(json, layer, cell_keys[axis]), size[axis]);
    }
    if (size[0] == g.width && size[1] == g.height)
        return true;
    return tl_map_check_size(level->ctx, tl_json_place(json, layer), size[0], size[1], 1) &&
           (!with_values || resize_values(level, layer, &g, &f, patches)) &&
           resize_tiles(level, layer, &g, &f, patches);
}

bool tl_ldtk_resize(const tl_ldtk_level *level, const cJSON *filled, const int64_t pixels[2],
                    const int64_t shift[2], tl_patches *patches)
{
    for (int axis = 0; axis < 2; axis++)
        tl_patch_int(patches, tl_span_in(&level->json, level->node, pixel_keys[axis]),
                     pixels[axis]);
    for (const cJSON *l = tl_ldtk_first(level->node, "layerInstances"); l; l = l->next)
        if (!resize_layer(level, l, l != filled && tl_ldtk_is(l, "IntGrid"), pixels, shift,
                          patches))
            return false;
    return true;
}

/* Whether the layer has no values beyond the grid. */
static bool ends_within(const tl_ldtk_level *level, const cJSON *layer, const tl_ldtk_grid *g,
                        const tl_map *grid, bool *within)
{
    TL_OWNED(tl_buffer) values = {0};
    if (!tl_ldtk_scan_values(&level->json, layer, g, &values))
        return false;
    *within = true;
    for (int64_t i = 0; i < g->width * g->height; i++)
        *within &= !TL_ITEM(values, uint32_t, i) ||
                   (i % g->width < grid->width && i / g->width < grid->height);
    return true;
}

/* Sets the layer's new size. In a GridVania world a new level is filled up to whole cells of the
 * world, and one that looks as if it was made so keeps its size. */
static bool take_size(tl_ldtk_level *level, const cJSON *target, const tl_map *grid,
                      int64_t size[2], tl_patches *patches)
{
    const bool is_new = !level->entry->node;
    tl_ldtk_grid g;
    int64_t pixels[2];
    int64_t whole[2];
    bool stays = false;
    size[0] = grid->width;
    size[1] = grid->height;
    if (!tl_ldtk_read_grid(level, target, &g))
        return false;
    if (!is_new && g.width == grid->width && g.height == grid->height)
        return true;
    for (int axis = 0; axis < 2; axis++) {
        const int64_t step = TL_MAX(tl_ldtk_world_cell(level->entry->world, axis), 1);
        if (!read_offset(level, target, axis, &pixels[axis]))
            return false;
        pixels[axis] += size[axis] * g.cell;
        whole[axis] = (pixels[axis] + step - 1) / step * step;
    }
    if (!is_new && (double)whole[0] == tl_ldtk_uid(level->node, "pxWid") &&
        (double)whole[1] == tl_ldtk_uid(level->node, "pxHei") &&
        !ends_within(level, target, &g, grid, &stays))
        return false;
    for (int axis = 0; (is_new || stays) && axis < 2; axis++) {
        size[axis] += (whole[axis] - pixels[axis] + g.cell - 1) / g.cell;
        pixels[axis] = whole[axis];
    }
    return tl_ldtk_resize(level, target, pixels, (int64_t[]){0, 0}, patches) &&
           tl_ldtk_follow_size(level->ctx, level->project, level->entry, pixels[0], pixels[1]);
}

bool tl_ldtk_give_grid(tl_ldtk_level *level, const char *name, const tl_map *grid)
{
    const cJSON *layer = find_layer(level, name);
    TL_OWNED(tl_patches) patches = {0};
    tl_input text = {0};
    int64_t size[2];
    if (!layer || !tl_patches_open(level->ctx, &patches) ||
        !take_size(level, layer, grid, size, &patches) ||
        !put_grid(level, layer, grid, size, &patches))
        return false;
    return tl_patches_are_empty(&patches) ||
           (tl_patched_input(level->input.bytes ? tl_input_span(&level->input)
                                                : tl_span_of(&level->json, level->node),
                             &patches, level->json.name, &text) &&
            (level->reworded = tl_ldtk_take_text(level, &text)));
}

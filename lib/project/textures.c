/* Terrains from plain textures, which must not be autotile blocks. */
#include "image/pixels.h"
#include "project/terrains.h"

/* A texture with a frame looks like a block of 3x3 or 2x2 tiles, so those prove nothing. */
static bool could_be_framed(const tl_block_layout *layout)
{
    return layout->columns == layout->rows && layout->rows <= 3;
}

/* `whole` is the layout that would fill the picture; if NULL, any large block counts. */
static bool refuse_blocks(tl_terrains *list, tl_block_layout **known, const char *path,
                          const tl_block *grid, const tl_block_layout *whole)
{
    TL_OWNED(tl_buffer) found = {0};
    bool ok = tl_find_blocks(list->ctx, list->pool, known, grid, false, &found);
    for (size_t i = 0; ok && i < TL_ITEMS(found, tl_found_block); i++) {
        const tl_block_layout *layout = TL_ITEM(found, tl_found_block, i).block.layout;
        if (whole ? layout != whole : layout->columns * layout->rows < 16)
            continue;
        if (could_be_framed(layout))
            tl_warn(list->ctx, tl_in(path),
                    "this may be an autotile block (%s) and no texture; if so, start again with "
                    "tl_project_options.sheets tl_sheet_options.tile_width %u",
                    layout->name, grid->tile_width);
        else
            ok = tl_fail(
                list->ctx, tl_in(path),
                "this is no texture, but has an autotile block (%s); add tl_project_options.sheets "
                "tl_sheet_options.tile_width %u",
                layout->name, grid->tile_width);
    }
    return ok;
}

static bool check_for_blocks(tl_terrains *list, tl_block_layout **known, const char *path,
                             const tl_image *image)
{
    for (const char *const *name = tl_built_in_layouts(); *name; name++) {
        const tl_block_layout *layout =
            tl_layout_find(list->ctx, list->pool, known, *name, tl_in(NULL));
        if (!layout)
            return false;
        uint32_t side = image->width / layout->columns;
        if (side >= (could_be_framed(layout) ? 16 : 8) && side * layout->columns == image->width &&
            side * layout->rows == image->height &&
            !refuse_blocks(list, known, path, &(tl_block){image, side, side}, layout))
            return false;
    }
    for (uint32_t side = 16; side <= 48; side += 16)
        if (tl_image_area(image) / side / side <= TL_MAX_SCAN_TILES &&
            !refuse_blocks(list, known, path, &(tl_block){image, side, side}, NULL))
            return false;
    return true;
}

static bool add_texture(tl_terrains *list, const char *path, const tl_image *image)
{
    if (image->width > TL_MAX_TILE_SIDE || image->height > TL_MAX_TILE_SIDE)
        return tl_fail(
            list->ctx, tl_in(path),
            "%ux%u is past the limit of %d for a tile; if this is the painting, name it with "
            "tl_project_options.painting",
            image->width, image->height, TL_MAX_TILE_SIDE);
    const char *stem = tl_path_stem(list->ctx, list->pool, path);
    tl_color color = tl_mean_color(image->pixels, tl_image_area(image));
    tl_terrain *terrain = stem ? tl_add_terrain(list, stem, color) : NULL;
    return terrain && (terrain->image = tl_mention_quoted(list, path));
}

bool tl_terrains_of_textures(tl_terrains *list, const char *const *paths, size_t count,
                             uint32_t *width, uint32_t *height)
{
    tl_block_layout *known = NULL;
    bool ok = (list->terrains = tl_pool_alloc(list->ctx, list->pool, count, sizeof(tl_terrain)));
    for (size_t i = 0; ok && i < count; i++) {
        TL_OWNED(tl_image) image = {0};
        ok = tl_image_load(list->ctx, paths[i], &image) &&
             check_for_blocks(list, &known, paths[i], &image) &&
             add_texture(list, paths[i], &image);
        if (ok && i && (image.width != *width || image.height != *height))
            ok = tl_fail(list->ctx, tl_in(paths[i]),
                         "this is %ux%u, but %s is %ux%u; give all textures one size, and name a "
                         "painting with "
                         "tl_project_options.painting",
                         image.width, image.height, paths[0], *width, *height);
        *width = image.width;
        *height = image.height;
    }
    return ok;
}

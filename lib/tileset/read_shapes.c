/* Shape lines. */
#include "tileset/builder.h"

/* Where a tile's Image lies, in pixels from the top left of its base. */
static tl_tile_shape image_area(const tl_tileset *tileset, const tl_tile *tile)
{
    const tl_picture *image = tile->pictures;
    const int32_t across = (int32_t)tileset->tile_width;
    const int32_t down = (int32_t)tileset->tile_height;
    const int32_t width = (int32_t)tl_picture_columns(tile) * across;
    const int32_t height = (int32_t)tl_picture_rows(tile) * down;
    tl_tile_shape area = {0, 0, width, height};
    if (image->path && !image->cut) {
        area.width = (int32_t)(image->step_x ? image->step_x : image->source->width);
        area.height = (int32_t)image->source->height;
    }
    area.x = width / 2 - area.width / 2 - tile->spill_x * across;
    area.y = height / 2 - area.height / 2 - (tile->spill_y + tile->overhang) * down;
    return area;
}

static bool read_shape(tl_context *ctx, const tl_ini_entry *entry, tl_tile_shape area,
                       tl_tile_shape *shape)
{
    const char *text = entry->value;
    tl_rect r;
    if (!tl_scan_rect(&text, &r) || *text)
        return tl_fail(ctx, entry->place,
                       "Shape is \"%s\"; write its left, top, width and height in pixels of the "
                       "picture, as in 13,24,6,6",
                       entry->value);
    if ((int64_t)r.x + r.width > area.width || (int64_t)r.y + r.height > area.height)
        return tl_fail(ctx, entry->place,
                       "this Shape leaves the picture of %dx%d pixels; count from the picture's "
                       "top left, and not from the sheet's",
                       area.width, area.height);
    *shape = (tl_tile_shape){area.x + (int32_t)r.x, area.y + (int32_t)r.y, (int32_t)r.width,
                             (int32_t)r.height};
    return true;
}

/* Along one axis, cuts a shape to one of `count` cells, and counts from that. The outer cells keep
 * what lies beyond them. False if nothing is left. */
static bool cut_to_cell(int32_t *start, int32_t *length, uint32_t cell, uint32_t count,
                        uint32_t side)
{
    const int32_t from = *start - (int32_t)(cell * side);
    const int32_t to = from + *length;
    *start = cell ? TL_MAX(from, 0) : from;
    *length = (cell + 1 < count ? TL_MIN(to, (int32_t)side) : to) - *start;
    return *length > 0;
}

bool tl_read_shapes(tl_tileset_builder *builder, const tl_ini_entry *first, tl_tile *cells)
{
    const tl_tileset *tileset = builder->tileset;
    tl_tile_shape shapes[TL_MAX_SHAPES];
    size_t count = 0;
    if (!first)
        return true;
    if (!tl_builder_need_tile_size(builder, first->place))
        return false;
    for (const tl_ini_entry *entry = first; entry; entry = tl_ini_next(entry, "Shape")) {
        if (count == TL_MAX_SHAPES)
            return tl_fail(builder->ctx, entry->place,
                           "%s has more than the limit of %d shapes; join some", cells->name,
                           TL_MAX_SHAPES);
        if (!read_shape(builder->ctx, entry, image_area(tileset, cells), &shapes[count++]))
            return false;
    }
    for (uint32_t cell = 0; cell < (uint32_t)cells->columns * cells->rows; cell++) {
        tl_tile *tile = &cells[cell];
        tl_tile_shape parts[TL_MAX_SHAPES];
        for (size_t i = 0; i < count; i++) {
            tl_tile_shape s = shapes[i];
            if (cut_to_cell(&s.x, &s.width, cell % tile->columns, tile->columns,
                            tileset->tile_width) &&
                cut_to_cell(&s.y, &s.height, cell / tile->columns, tile->rows,
                            tileset->tile_height))
                parts[tile->shape_count++] = s;
        }
        if (tile->shape_count &&
            !(tile->shapes =
                  TL_POOL_DUP(builder->ctx, tl_builder_pool(builder), parts, tile->shape_count)))
            return false;
    }
    return true;
}

/* Cutting an autotile block into finished frames. */
#include "tileset/builder.h"

static bool list_shapes(tl_tileset_builder *builder, tl_autotile *a)
{
    const tl_block_layout *layout = a->block.layout;
    a->table = tl_piece_table_make(builder->ctx, tl_builder_pool(builder), layout);
    a->shaped = tl_pool_alloc(builder->ctx, tl_builder_pool(builder), layout->count + 256,
                              sizeof *a->shaped);
    for (unsigned shape = 0; a->table && a->shaped && shape < 256; shape++) {
        const tl_pieces *pieces = &a->table->of[shape];
        if (tl_shape_of(layout->kind, shape) != shape || pieces->lacking || !pieces->quarters[0])
            continue;
        a->of_shape[shape] = (uint16_t)a->frame_count;
        for (unsigned i = 0; i < TL_MAX(pieces->choices, 1U); i++)
            a->shaped[a->frame_count++] =
                (tl_shaped){(uint8_t)shape, pieces->quarters[0][i].weight};
    }
    return a->table && a->shaped;
}

static void cut_moment(const tl_autotile *a, const tl_block *block, tl_color *to)
{
    for (uint32_t frame = 0; frame < a->frame_count; frame++) {
        uint8_t shape = a->shaped[frame].shape;
        for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++)
            tl_block_copy_quarter(
                block, a->table->of[shape].quarters[quarter] + frame - a->of_shape[shape], quarter,
                &(tl_image){block->tile_width, block->tile_height, to});
        to += (size_t)block->tile_width * block->tile_height;
    }
}

static bool cut_frames(tl_tileset_builder *builder, const tl_tile *tile, const tl_picture *picture,
                       tl_autotile *a)
{
    size_t moment_pixels = a->frame_count * tl_tile_area(builder->tileset);
    uint32_t across = a->block.tile_width + a->block.spacing;
    uint32_t down = a->block.tile_height + a->block.spacing;
    a->pixels = tl_pool_alloc(builder->ctx, tl_builder_pool(builder),
                              moment_pixels * tile->moment_count, sizeof *a->pixels);
    for (unsigned moment = 0; a->pixels && moment < tile->moment_count; moment++) {
        tl_block block = a->block;
        TL_OWNED(tl_image) later = {0};
        uint32_t frame = tl_file_frame(picture, moment);
        if (frame && !tl_source_decode(builder->ctx, picture->source, frame, &later))
            return tl_blame(builder->ctx, a->place);
        block.sheet = frame ? &later : block.sheet;
        block.column += moment * (picture->step_x / across);
        block.row += moment * (picture->step_y / down);
        cut_moment(a, &block, a->pixels + moment * moment_pixels);
    }
    if (!a->pixels)
        return false;
    size_t area = tl_tile_area(builder->tileset);
    a->see_through = !tl_all_opaque(a->pixels, moment_pixels * tile->moment_count);
    a->fill_color = tl_mean_color(a->pixels + a->of_shape[a->block.layout->fill] * area, area);
    return true;
}

bool tl_add_block(tl_tileset_builder *builder, tl_tile *tile, const tl_animation *animation,
                  tl_picture picture, tl_autotile a)
{
    tl_context *ctx = builder->ctx;
    tl_drawn_edges *edges = tile->edges;
    tl_source *source = picture.source;
    const tl_block_layout *layout = a.block.layout;
    a.path = source->path;
    a.block = (tl_block){&source->image,
                         builder->tileset->tile_width,
                         builder->tileset->tile_height,
                         source->grid.margin,
                         source->grid.spacing,
                         a.block.column,
                         a.block.row,
                         layout};
    if (edges->count && (layout->kind == TL_BY_CORNERS) != (edges->kind == TL_BY_CORNERS))
        return tl_fail(ctx, a.place,
                       "%s mixes layouts of corners with others, which lie on different grids; "
                       "keep one kind",
                       tile->name);
    if (edges->count == TL_MAX_AUTOTILES)
        return tl_fail(ctx, a.place, "%s has more than the limit of %d blocks; drop this one",
                       tile->name, TL_MAX_AUTOTILES);
    if (!source->image.pixels && !tl_source_decode(ctx, source, 0, &source->image))
        return tl_blame(ctx, a.place);
    if (!tl_block_check(ctx, &a.block, source->path, a.place) ||
        !tl_builder_fit(builder, tile, animation, &picture, layout->columns, layout->rows) ||
        !tl_block_drop_blanks(ctx, tl_builder_pool(builder), &a.block) ||
        !list_shapes(builder, &a) || !cut_frames(builder, tile, &picture, &a))
        return false;
    edges->kind = edges->count ? edges->kind : layout->kind;
    edges->blocks[edges->count++] = a;
    return true;
}

bool tl_fill_from_block(tl_tileset_builder *builder, tl_tile *tile)
{
    const tl_autotile *a = tile->edges->blocks;
    uint32_t width = a->block.tile_width;
    uint32_t height = a->block.tile_height;
    tl_picture *picture = tile->pictures;
    *picture = (tl_picture){a->path, a->place.file, a->place.line};
    if (!tl_image_new(builder->ctx, width, height * tile->moment_count, &picture->image))
        return false;
    /* Corner tiles lie half a tile off the cells, and the plain picture must go on from them. */
    int64_t x = tile->edges->kind == TL_BY_CORNERS ? width / 2 : 0;
    int64_t y = tile->edges->kind == TL_BY_CORNERS ? height / 2 : 0;
    for (unsigned moment = 0; moment < tile->moment_count; moment++) {
        size_t frame = (size_t)moment * a->frame_count + a->of_shape[a->block.layout->fill];
        tl_image fill = {width, height, a->pixels + frame * width * height};
        tl_image cell = {width, height, tl_image_at(&picture->image, 0, moment * height)};
        for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++)
            tl_image_paste(&cell, &fill, (quarter & 1) * width - x, (quarter >> 1) * height - y);
    }
    return true;
}

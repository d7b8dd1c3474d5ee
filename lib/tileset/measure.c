/* Checking the sizes of a tile's pictures, and the frames of its animation. */
#include "tileset/builder.h"

static tl_place place_of(const tl_picture *picture)
{
    return tl_at(picture->origin, picture->line);
}

static bool measure(tl_tileset_builder *builder, tl_picture *picture, uint32_t size[2])
{
    if (!picture->image.pixels && !picture->source &&
        !(picture->source = tl_builder_source(builder, picture->path, NULL, place_of(picture))))
        return false;
    size[0] = picture->source ? picture->source->width : picture->image.width;
    size[1] = picture->source ? picture->source->height : picture->image.height;
    return true;
}

static bool wrong_size(tl_tileset_builder *builder, const tl_picture *picture,
                       const uint32_t size[2], const char *remedy)
{
    return tl_fail_as(builder->ctx, TL_WRONG_SIZE, place_of(picture),
                      "%s%s is %ux%u, and tiles are %ux%u; %s",
                      picture->step_x ? "each frame of " : "", picture->path, size[0], size[1],
                      builder->tileset->tile_width, builder->tileset->tile_height, remedy);
}

bool tl_builder_need_tile_size(const tl_tileset_builder *builder, tl_place place)
{
    return (builder->tileset->tile_width && builder->tileset->tile_height) ||
           tl_fail(builder->ctx, place,
                   "the tile size is not known; set TileWidth and TileHeight in [TileMap]");
}

bool tl_builder_take_frames(tl_tileset_builder *builder, tl_tile *tile,
                            const tl_animation *animation, const tl_source *source, tl_place place)
{
    const tl_frames *own = &source->frames;
    if (animation->entry || own->count == 1)
        return true;
    if (own->count > TL_MAX_MOMENTS)
        return tl_fail(builder->ctx, place, "%s has %u frames; keep them within the limit of %d",
                       source->path, own->count, TL_MAX_MOMENTS);
    if (tile->milliseconds &&
        (own->count != tile->moment_count || memcmp(own->milliseconds, tile->milliseconds,
                                                    own->count * sizeof *own->milliseconds) != 0))
        return tl_fail(builder->ctx, place,
                       "the %u frames of %s differ in number or durations from the %u of another "
                       "picture of %s; make them alike",
                       own->count, source->path, tile->moment_count, tile->name);
    tile->moment_count = own->count;
    tile->milliseconds = own->milliseconds;
    return true;
}

bool tl_builder_fit(tl_tileset_builder *builder, const tl_tile *tile, const tl_animation *animation,
                    tl_picture *picture, uint32_t columns, uint32_t rows)
{
    const tl_tileset *tileset = builder->tileset;
    const tl_source *source = picture->source;
    uint32_t spacing = source->grid.spacing;
    uint32_t across = tileset->tile_width + spacing;
    uint32_t down = tileset->tile_height + spacing;
    if (animation->entry) {
        picture->step_x =
            across * (animation->columns || animation->rows ? animation->columns : columns);
        picture->step_y = down * animation->rows;
    }
    uint64_t right = picture->x + (uint64_t)columns * across - spacing;
    uint64_t bottom = picture->y + (uint64_t)rows * down - spacing;
    uint64_t steps = tile->moment_count - 1;
    bool first_fits = right <= source->width && bottom <= source->height;
    builder->pixels += (uint64_t)columns * rows * tl_tile_area(tileset) * tile->moment_count;
    if (right + steps * picture->step_x <= source->width &&
        bottom + steps * picture->step_y <= source->height)
        return builder->pixels <= TL_MAX_AREA ||
               tl_fail(builder->ctx, place_of(picture),
                       "with this, more than the limit of %d pixels are cut from sheets; use fewer "
                       "or smaller pictures",
                       TL_MAX_AREA);
    return tl_fail_as(
        builder->ctx, TL_WRONG_SIZE, first_fits ? animation->entry->place : place_of(picture),
        "%s%s leaves %s, which has %ux%u tiles of %ux%u pixels; %s",
        first_fits ? "the last frame of " : "", tile->name, source->path,
        (source->width + spacing - TL_MIN(source->grid.margin, source->width)) / across,
        (source->height + spacing - TL_MIN(source->grid.margin, source->height)) / down,
        tileset->tile_width, tileset->tile_height,
        first_fits ? "give fewer frames, or say where they lie, as in step 0,1"
                   : "correct its size or its origin, which counts tiles from 0");
}

/* The first picture decides how many cells a tile has, and its variants must agree. */
static bool check_cells(tl_tileset_builder *builder, tl_tile *tile, unsigned variant,
                        const uint32_t size[2])
{
    const tl_picture *picture = &tile->pictures[variant];
    uint32_t width = builder->tileset->tile_width;
    uint32_t height = builder->tileset->tile_height;
    if (!tile->layer)
        return (size[0] == width && size[1] == height) ||
               wrong_size(builder, picture, size,
                          "resize it, correct the tile size, or name one tile of it, as in @0,0");
    uint32_t columns = tl_ceil_div(size[0], width);
    uint32_t rows = tl_ceil_div(size[1], height);
    if (variant)
        return (columns == tile->columns && rows == tile->rows) ||
               wrong_size(builder, picture, size, "give a variant as many cells as its Image");
    if ((uint64_t)columns * rows > TL_MAX_CODE)
        return wrong_size(builder, picture, size,
                          "its cells would take codes past 65535, so shrink it");
    tile->columns = (uint16_t)columns;
    tile->rows = (uint16_t)rows;
    return true;
}

static bool check_picture(tl_tileset_builder *builder, tl_tile *tile, const tl_animation *animation,
                          unsigned variant)
{
    tl_tileset *tileset = builder->tileset;
    tl_picture *picture = &tile->pictures[variant];
    uint32_t size[2];
    if (!measure(builder, picture, size) ||
        (picture->source &&
         !tl_builder_take_frames(builder, tile, animation, picture->source, place_of(picture))))
        return false;
    if (picture->cut)
        return tl_builder_need_tile_size(builder, place_of(picture)) &&
               tl_builder_fit(builder, tile, animation, picture, tile->columns, tile->rows);
    if (animation->entry && size[0] % tile->moment_count)
        return wrong_size(builder, picture, size,
                          "for an Animation, put equally wide frames side by side");
    if (animation->entry)
        picture->step_x = size[0] /= tile->moment_count;
    if (!tile->layer && (!tileset->tile_width || !tileset->tile_height)) {
        if (size[0] > TL_MAX_TILE_SIDE || size[1] > TL_MAX_TILE_SIDE)
            return tl_fail_as(builder->ctx, TL_WRONG_SIZE, tl_in(picture->path),
                              "the tile is %ux%u; shrink it to the limit of %d a side", size[0],
                              size[1], TL_MAX_TILE_SIDE);
        tileset->tile_width = tileset->tile_width ? tileset->tile_width : size[0];
        tileset->tile_height = tileset->tile_height ? tileset->tile_height : size[1];
    }
    return tl_builder_need_tile_size(builder, tl_at(tile->origin, tile->line)) &&
           check_cells(builder, tile, variant, size);
}

static bool check_atlas(tl_tileset_builder *builder, tl_tile *tile)
{
    const tl_tileset *tileset = builder->tileset;
    uint32_t size[2];
    if (!measure(builder, &tile->atlas, size))
        return false;
    if (tile->milliseconds)
        return tl_fail(builder->ctx, place_of(&tile->atlas),
                       "%s is animated, and an Atlas cannot move with it; remove the Atlas",
                       tile->name);
    bool strip = size[1] == tileset->tile_height;
    bool fits =
        (strip || size[1] == 4 * tileset->tile_height) &&
        (size[0] == 16 * tileset->tile_width || (strip && size[0] == 12 * tileset->tile_width));
    tile->atlas.image.width = size[0];
    return fits || wrong_size(builder, &tile->atlas, size,
                              "an atlas is a strip of 12 or 16 frames, or a sheet of 16 by 4");
}

/* A picture at fault is forgotten, so that the tile itself stays usable. */
static bool survive_picture(tl_tileset_builder *builder, tl_picture *picture, bool ok)
{
    if (!ok)
        picture->path = NULL;
    return tl_builder_survive(builder, ok);
}

bool tl_builder_measure(tl_tileset_builder *builder, tl_tile *tile, const tl_animation *animation)
{
    for (unsigned v = 0; v <= tile->variant_count; v++)
        if (tile->pictures[v].path && !survive_picture(builder, &tile->pictures[v],
                                                       check_picture(builder, tile, animation, v)))
            return false;
    uint64_t cells = (uint64_t)tile->columns * tile->rows * tile->moment_count;
    if (cells * tl_tile_area(builder->tileset) > TL_MAX_AREA && tile->pictures[0].path)
        return tl_fail(
            builder->ctx, tl_at(tile->origin, tile->line),
            "the frames of %s have more than the limit of %d pixels; use fewer or smaller ones",
            tile->name, TL_MAX_AREA);
    return !tile->atlas.path || survive_picture(builder, &tile->atlas, check_atlas(builder, tile));
}

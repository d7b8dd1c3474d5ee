/* Runs the rules over a tileset, and holds those about single tiles. */
#include "autotile/seams.h"
#include "tileset/frames.h"
#include "validate/validator.h"

/* The difference between two lines of pixels as they show on black, summed over 3 channels. */
static size_t line_difference(const tl_color *a, const tl_color *b, size_t step, size_t length)
{
    size_t sum = 0;
    for (size_t i = 0; i < length * step; i += step)
        sum += (size_t)(abs(a[i].r * a[i].a - b[i].r * b[i].a) +
                        abs(a[i].g * a[i].a - b[i].g * b[i].a) +
                        abs(a[i].b * a[i].a - b[i].b * b[i].a));
    return sum / 255;
}

/* A seam is a step from the last line to the first that is well above any inside the tile, so
 * that planks and bricks pass. `across` leads to the next line, and `along` through one. */
static bool has_seam(const tl_color *pixels, size_t lines, size_t across, size_t length,
                     size_t along)
{
    enum { LEAST_VISIBLE = 8 }; /* of 255 */
    size_t inner = 0;
    for (size_t i = 1; i < lines; i++) {
        size_t step =
            line_difference(pixels + (i - 1) * across, pixels + i * across, along, length);
        inner = TL_MAX(inner, step);
    }
    return line_difference(pixels + (lines - 1) * across, pixels, along, length) >
           inner + inner / 2 + 3 * length * LEAST_VISIBLE;
}

static bool check_texture(tl_validator *validator, const tl_tileset *tileset, const tl_tile *tile)
{
    const size_t width = tileset->tile_width;
    const size_t height = tileset->tile_height;
    for (unsigned variant = 0; variant <= tile->variant_count; variant++) {
        const tl_color *pixels = tl_tile_pixels(tileset, tile, variant);
        bool sideways = pixels && has_seam(pixels, width, 1, height, width);
        bool downward = pixels && has_seam(pixels, height, width, width, 1);
        if ((sideways || downward) &&
            !tl_add_finding(validator, TL_RULE_TEXTURE_SEAM, tl_in(tile->pictures[variant].path),
                            "%s shows a seam where its %s%s%s", tl_tile_phrase(tile).text,
                            sideways ? "right edge meets its left" : "",
                            sideways && downward ? ", and its " : "",
                            downward ? "bottom meets its top" : ""))
            return false;
    }
    return true;
}

/* A Wang set says of each tile what it is, so it has no layout or origin to get wrong. */
static bool check_blocks(tl_validator *validator, const tl_tile *tile)
{
    for (size_t i = 0; i < tile->edges->count; i++) {
        const tl_autotile *autotile = &tile->edges->blocks[i];
        bool seams = false;
        if (!autotile->from_wang && !tl_has_seams(validator->ctx, &autotile->block, &seams))
            return false;
        if (seams &&
            !tl_add_finding(validator, TL_RULE_AUTOTILE_SEAM, autotile->place,
                            "the tiles of %s in %.200s do not fit together as this layout has them",
                            tl_tile_phrase(tile).text, tl_path_name(autotile->path)))
            return false;
    }
    return true;
}

/* A block's own fill is judged with the block. */
static bool check_tile(tl_validator *validator, const tl_tileset *tileset, const tl_tile *tile)
{
    if (tile->edges && tl_rule_on(validator, TL_RULE_AUTOTILE_SEAM) &&
        !check_blocks(validator, tile))
        return false;
    return tile->layer || (tile->edges && !tile->edges->has_image) ||
           !tl_rule_on(validator, TL_RULE_TEXTURE_SEAM) || check_texture(validator, tileset, tile);
}

bool tl_check_unused_tiles(tl_validator *validator, const tl_tileset *tileset)
{
    if (!tl_rule_on(validator, TL_RULE_UNUSED_TILE))
        return true;
    for (const tl_tile *tile = NULL; (tile = tl_next_tile(tileset, tile));) {
        const uint32_t key[] = {tile->layer, tile->code};
        uint32_t number = 0;
        if (tile->code && tile->code == tile->first_code &&
            !tl_intern_find(&validator->used, key, &number) &&
            !tl_add_finding(validator, TL_RULE_UNUSED_TILE, tl_at(tile->origin, tile->line),
                            "%s is on none of the maps", tl_tile_phrase(tile).text))
            return false;
    }
    return true;
}

bool tl_validate_usage(tl_validator *validator, const tl_tileset *tileset)
{
    if (!tileset)
        return tl_check_art_usage(validator->root);
    return !validator->map_seen || tl_check_unused_tiles(validator, tileset);
}

bool tl_validate_tileset(tl_validator *validator, tl_tileset *tileset, const char *atlases)
{
    const tl_problem_sink sink = tl_validator_sink(validator);
    if (!tl_read_settings(validator, tileset) || !tl_tileset_decode(validator->ctx, tileset, &sink))
        return false;
    for (size_t i = 0; i < tileset->mask_set_count; i++)
        if (!tl_check_masks(validator, tileset, tileset->mask_sets[i]))
            return false;
    for (const tl_tile *tile = NULL; (tile = tl_next_tile(tileset, tile));)
        if (!check_tile(validator, tileset, tile))
            return false;
    return tl_check_atlases(validator, tileset, atlases) &&
           (!tileset->ini_path || tl_note_checked(validator, tileset->path, 0));
}

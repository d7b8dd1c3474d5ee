/* Marking the cells that a setting's selectors pick, in an array that is laid out like the plane.
 */
#include "map/traits.h"
#include "validate/level.h"
#include <math.h>

static uint8_t *mark_at(const tl_level *level, tl_marking m, int64_t x, int64_t y)
{
    return m.marks + tl_plane_position(level, x, y);
}

bool tl_picks_content(const tl_selectors *selectors, const tl_map *map, const tl_tileset *tileset,
                      unsigned layer, tl_content content)
{
    const tl_art *art = tl_map_art(map, content.tile);
    const tl_art_tile *tile = art ? tl_art_find(art, content.tile.id) : NULL;
    return tl_select_cell(selectors, map, tileset, layer, content) ||
           (art && tl_select_art_tile(selectors, art, content.tile.id)) ||
           (tile && tile->shape_count && tl_select_named(selectors, TL_SELECT_SHAPES, ""));
}

static bool mark_layer(const tl_level *level, const tl_map *map, const tl_tileset *tileset,
                       tl_marking m, unsigned number, bool all)
{
    enum { NOT_ASKED, PICKED, PASSED };
    const tl_layer *layer = &map->layers[number];
    TL_OWNED(tl_buffer) answers = {0}; /* by value */
    for (uint32_t y = 0; y < map->height; y++) {
        uint8_t *row = mark_at(level, m, 0, y);
        for (uint32_t x = 0; x < map->width; x++) {
            const size_t value = tl_layer_value(layer, (size_t)y * map->width + x);
            if (!value)
                continue;
            if (value >= answers.size && !tl_buffer_pad(level->validator.ctx, &answers, value + 1))
                return false;
            uint8_t *answer = &TL_ITEM(answers, uint8_t, value);
            if (*answer == NOT_ASKED)
                *answer = all || tl_picks_content(m.selectors, map, tileset, number,
                                                  tl_layer_content(layer, (uint32_t)value))
                              ? PICKED
                              : PASSED;
            row[x] |= *answer == PICKED ? m.mark : 0;
        }
    }
    return true;
}

void tl_mark_footprint(const tl_level *level, tl_marking m)
{
    for (size_t i = 0; i < TL_ITEMS(level->footprint.runs, tl_cell_run); i++) {
        const tl_cell_run run = TL_ITEM(level->footprint.runs, tl_cell_run, i);
        for (int64_t k = 0; k < run.count; k++)
            *mark_at(level, m, run.x + k * run.step_x, run.y + k * run.step_y) |= m.mark;
    }
}

/* The cells whose middle it covers. */
static bool mark_inside(tl_level *level, tl_marking m, tl_outline outline)
{
    level->footprint.runs.size = 0;
    if (!tl_footprint_inside(level->validator.ctx, &level->projection, outline, &level->footprint))
        return false;
    tl_mark_footprint(level, m);
    return true;
}

bool tl_mark_cells(tl_level *level, const tl_map *map, const tl_tileset *tileset, tl_marking m)
{
    bool ok = true;
    for (size_t i = 0; ok && m.selectors->count && i < map->stratum_count; i++) {
        const tl_stratum *stratum = &map->strata[i];
        if (tl_is_trimming(stratum))
            continue;
        const bool all = tl_select_layer(m.selectors, stratum, tileset);
        ok = stratum->kind != TL_TILE_LAYER ||
             mark_layer(level, map, tileset, m, stratum->layer, all);
        for (size_t k = 0; ok && k < stratum->stamp_count; k++) {
            tl_point corners[4];
            ok = !(all || tl_select_shown_tile(m.selectors, map, stratum->stamps[k].tile)) ||
                 mark_inside(level, m, tl_stamp_outline(stratum, k, corners));
        }
    }
    return ok;
}

static bool lies_in_one_row(const tl_footprint *footprint)
{
    const tl_cell_run *runs = footprint->runs.data;
    for (size_t i = 0; i < TL_ITEMS(footprint->runs, tl_cell_run); i++)
        if (runs[i].y != runs->y || (runs[i].step_y && runs[i].count > 1))
            return false;
    return true;
}

/* Low spikes leave the air over them open, and spoil the floor. */
static void mark_floor(const tl_level *level, tl_marking m)
{
    for (size_t i = 0; i < TL_ITEMS(level->footprint.runs, tl_cell_run); i++) {
        const tl_cell_run run = TL_ITEM(level->footprint.runs, tl_cell_run, i);
        for (int64_t k = 0; k < run.count; k++)
            if (!*tl_plane_at(level, run.x + k * run.step_x, run.y + 1))
                *mark_at(level, m, run.x + k * run.step_x, run.y + 1) |= m.mark;
    }
}

/* Whether a stretch takes half of a cell, or if it is shorter, half of it lies in the cell. */
static bool takes_half(double least, double most, int64_t cell)
{
    return fmin(most, (double)cell + 1) - fmax(least, (double)cell) >= fmin(most - least, 1) / 2;
}

/* What is placed by hand often overlaps a wall by some pixels, and makes no hole in it. */
static void mark_but_grazed_walls(const tl_level *level, const tl_level_object *spot, tl_marking m)
{
    const tl_extent e = tl_spot_extent(level, spot);
    for (size_t i = 0; i < TL_ITEMS(level->footprint.runs, tl_cell_run); i++) {
        const tl_cell_run run = TL_ITEM(level->footprint.runs, tl_cell_run, i);
        for (int64_t k = 0; k < run.count; k++) {
            const int64_t x = run.x + k * run.step_x;
            const int64_t y = run.y + k * run.step_y;
            if (*tl_plane_at(level, x, y) ||
                (takes_half(e.least.x, e.most.x, x) && takes_half(e.least.y, e.most.y, y)))
                *mark_at(level, m, x, y) |= m.mark;
        }
    }
}

bool tl_mark_spot(tl_level *level, const tl_level_object *spot, tl_marking m)
{
    const bool area = m.middles && spot->outline.closed;
    if (area && !mark_inside(level, m, spot->outline))
        return false;
    if (area && level->footprint.runs.size)
        return true;
    if (!tl_find_footprint(level, spot))
        return false;
    if (area && level->validator.settings->jumps && lies_in_one_row(&level->footprint))
        mark_floor(level, m);
    else if (m.opens && spot->outline.closed && !tl_is_staggered(&level->projection.grid))
        mark_but_grazed_walls(level, spot, m);
    else
        tl_mark_footprint(level, m);
    return true;
}

bool tl_mark_picked(tl_level *level, const tl_map *map, const tl_tileset *tileset, tl_marking m)
{
    bool ok = tl_mark_cells(level, map, tileset, m);
    for (size_t i = 0; ok && m.selectors->count && i < map->object_count; i++)
        ok = !tl_select_object(m.selectors, map, &map->objects[i]) ||
             tl_mark_spot(level, &level->spots[i], m);
    return ok;
}

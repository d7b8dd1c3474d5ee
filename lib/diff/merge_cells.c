/* Merging a plane: it starts as a copy of ours, and then takes the cells that only theirs changed.
 */
#include "diff/merge.h"

bool tl_plane_changed(tl_merger *g, unsigned side, uint32_t row, bool *changed)
{
    tl_match *m = &g->match;
    tl_plane base;
    tl_plane own;
    tl_changed_runs runs = {0};
    bool ok = tl_plane_of(m, TL_BASE, row, &base) && tl_plane_of(m, side, row, &own) &&
              tl_changed_runs_between(m, &base, &own, NULL, &runs);
    *changed |= runs.all.cells > 0;
    tl_buffer_free(&runs.runs);
    return ok;
}

static uint32_t layer_at(const tl_match *m, unsigned side, uint32_t row)
{
    return m->sides[side].map->strata[m->strata.rows[row].at[side]].layer;
}

/* Makes room for the plane, which for a layer is as wide as that of `side`, and has its palette. */
static uint8_t *make_plane(tl_merger *g, uint32_t row, unsigned side)
{
    const tl_match *m = &g->match;
    tl_map *map = g->map;
    tl_pool *pool = &map->store->pool;
    if (row == TL_TINT_PLANE && !m->paintings)
        return tl_map_tint(m->ctx, map) ? (uint8_t *)map->tint : NULL;
    if (row == TL_TINT_PLANE)
        return (uint8_t *)(map->tint =
                               tl_pool_alloc(m->ctx, pool, tl_map_area(map), sizeof(tl_color)));
    if (row == TL_BLOCKED_PLANE)
        return map->blocked = tl_pool_alloc(m->ctx, pool, tl_map_area(map), 1);
    const tl_layer *from = &m->sides[side].map->layers[layer_at(m, side, row)];
    uint8_t *cells = tl_pool_alloc(m->ctx, pool, tl_map_area(map), from->cell_bytes);
    tl_content *palette =
        cells ? tl_pool_alloc(m->ctx, pool, from->palette_size, sizeof *palette) : NULL;
    if (!palette || !tl_map_push_layer(m->ctx, map, cells))
        return NULL;
    for (uint32_t value = 0; from->palette && value < from->palette_size; value++)
        palette[value] = (tl_content){from->palette[value].code,
                                      tl_merged_tile(g, side, from->palette[value].tile)};
    map->layers[map->layer_count - 1] =
        (tl_layer){"", cells, .cell_bytes = from->cell_bytes, from->palette ? palette : NULL,
                   from->palette_size};
    return cells;
}

static void copy_plane(uint8_t *cells, tl_box box, const tl_plane *from)
{
    tl_box both = tl_box_shared(box, from->box);
    for (int64_t y = both.top; from->cells && !tl_box_empty(both) && y < both.bottom; y++)
        memcpy(cells +
                   ((y - box.top) * (box.right - box.left) + both.left - box.left) * from->bytes,
               from->cells + ((y - from->box.top) * (from->box.right - from->box.left) + both.left -
                              from->box.left) *
                                 from->bytes,
               (size_t)(both.right - both.left) * from->bytes);
}

static bool take_cell(tl_merger *g, uint32_t row, int64_t x, int64_t y, uint32_t key)
{
    const tl_match *m = &g->match;
    tl_map *map = g->map;
    size_t cell = (size_t)((y - g->box.top) * map->width + x - g->box.left);
    if (row == TL_TINT_PLANE)
        memcpy(&map->tint[cell], &key, sizeof key);
    if (row == TL_BLOCKED_PLANE)
        map->blocked[cell] = (uint8_t)key;
    if (row >= TL_BLOCKED_PLANE)
        return true;
    const tl_side *theirs = &m->sides[TL_THEIRS];
    tl_content content = {key};
    if (key >= TL_FIRST_CONTENT_KEY)
        content = tl_map_get(theirs->map, layer_at(m, TL_THEIRS, row),
                             (uint32_t)(x - theirs->box.left), (uint32_t)(y - theirs->box.top));
    content.tile = tl_merged_tile(g, TL_THEIRS, content.tile);
    return tl_map_set(m->ctx, map, map->layer_count - 1, (uint32_t)(x - g->box.left),
                      (uint32_t)(y - g->box.top), content);
}

/* Leaves the keys of theirs only where they conflict, and makes the rest like ours. */
static bool merge_row(tl_merger *g, uint32_t row, int64_t y, uint32_t usual,
                      uint32_t *const keys[TL_MOST_SIDES])
{
    tl_box frame = g->match.frame;
    size_t width = (size_t)(frame.right - frame.left);
    const tl_side *own = &g->match.sides[TL_THEIRS];
    const uint32_t *base = keys[TL_BASE];
    const uint32_t *ours = keys[TL_OURS];
    uint32_t *theirs = keys[TL_THEIRS];
    for (size_t i = 0; (i = tl_next_change(ours, theirs, i, width)) < width; i++) {
        int64_t x = frame.left + (int64_t)i;
        bool inside = tl_holds_cell(g->box, x, y);
        if (!own->map->grid.infinite && !tl_holds_cell(own->box, x, y)) /* cut off, not erased */
            theirs[i] = base[i];
        bool taken = ours[i] == base[i] && (inside || theirs[i] == usual);
        if (taken && inside && theirs[i] != ours[i] && !take_cell(g, row, x, y, theirs[i]))
            return false;
        if (taken || theirs[i] == base[i])
            theirs[i] = ours[i];
    }
    return true;
}

/* Adds the follower's changes that have no certain place to `strays`, and takes back those of
 * theirs. The last of the keys is spare. */
static bool find_strays(tl_merger *g, int64_t y, uint32_t *const keys[TL_MOST_SIDES + 1],
                        tl_changed_runs *strays)
{
    tl_box frame = g->match.frame;
    size_t width = (size_t)(frame.right - frame.left);
    const uint32_t *base = keys[TL_BASE];
    uint32_t *own = keys[g->follower];
    uint32_t *adrift = memcpy(keys[TL_MOST_SIDES], base, width * sizeof *base);
    for (size_t i = 0; (i = tl_next_change(base, own, i, width)) < width; i++) {
        if (!tl_is_adrift(g, frame.left + (int64_t)i, y))
            continue;
        adrift[i] = own[i];
        own[i] = g->follower == TL_THEIRS ? base[i] : own[i];
    }
    return tl_changed_runs_add(g->match.ctx, strays, frame, y, base, adrift, NULL);
}

static bool any_adrift(const tl_merger *g)
{
    return g->adrift || g->traces[0].any_doubt || g->traces[1].any_doubt;
}

static bool note_patch(tl_merger *g, uint32_t row, const tl_patch *patch, bool stray)
{
    const tl_match *m = &g->match;
    const char *name = row == TL_BLOCKED_PLANE ? "blocked cells"
                       : m->paintings          ? "painting"
                                               : "tint";
    if (row < TL_BLOCKED_PLANE) {
        unsigned side = m->strata.rows[row].at[TL_OURS] != TL_ABSENT ? TL_OURS : TL_THEIRS;
        name = m->sides[side].map->strata[m->strata.rows[row].at[side]].name;
        name = *name ? tl_pool_printf(m->ctx, m->pool, "layer \"%s\"", name)
                     : tl_pool_printf(m->ctx, m->pool, "layer %u", g->map->layer_count);
    }
    if (stray)
        return name && tl_note_conflict(g, patch->box,
                                        "%s: one side has %s the map, and nothing tells where "
                                        "the changes of %s to %zu %s%s now belong",
                                        name, g->shifted ? "shifted" : "resized",
                                        g->follower == TL_OURS ? "ours" : "theirs", patch->cells,
                                        m->paintings ? "pixel" : "cell", TL_PLURAL(patch->cells));
    const tl_changed_run *run = patch->runs;
    const char *ours = run ? tl_key_name(m, TL_OURS, row, NULL, run->from) : "its own";
    const char *theirs = run ? tl_key_name(m, TL_THEIRS, row, NULL, run->to) : "others";
    bool mixed = run && (run->from != run[patch->run_count - 1].from ||
                         run->to != run[patch->run_count - 1].to);
    return name && ours && theirs &&
           tl_note_conflict(
               g, patch->box,
               "%s: both sides have changed %zu %s%s; %sours has %s, and theirs has %s", name,
               patch->cells, m->paintings ? "pixel" : "cell", TL_PLURAL(patch->cells),
               mixed ? "in some " : "", *ours ? ours : "nothing", *theirs ? theirs : "nothing");
}

static bool merge_rows(tl_merger *g, uint32_t row, const tl_plane planes[TL_MOST_SIDES],
                       tl_changed_runs *conflicts, tl_changed_runs *strays)
{
    tl_match *m = &g->match;
    size_t width = (size_t)(m->frame.right - m->frame.left);
    tl_plane_pair pair = tl_pair_planes(&planes[TL_BASE], &planes[TL_THEIRS]);
    TL_FREED uint32_t *room = tl_alloc(m->ctx, (TL_MOST_SIDES + 1) * width, sizeof *room);
    if (!room)
        return false;
    uint32_t *const keys[] = {room, room + width, room + 2 * width, room + 3 * width};
    bool ok = true;
    for (int64_t y = m->frame.top; ok && y < m->frame.bottom; y++) {
        if (!any_adrift(g) && tl_surely_same_row(&pair, y))
            continue;
        for (unsigned side = 0; side < TL_MOST_SIDES; side++)
            tl_plane_row(&planes[side], m->frame, y, keys[side]);
        ok = (!any_adrift(g) || find_strays(g, y, keys, strays)) &&
             merge_row(g, row, y, planes->usual, keys) &&
             tl_changed_runs_add(m->ctx, conflicts, m->frame, y, keys[TL_OURS], keys[TL_THEIRS],
                                 NULL);
    }
    return ok;
}

/* Frees the runs. */
static bool note_patches(tl_merger *g, uint32_t row, tl_changed_runs *runs, bool strays, bool ok)
{
    tl_patch *patches = NULL;
    size_t count = 0;
    ok = ok && tl_changed_runs_group(&g->match, runs, &patches, &count);
    for (size_t i = 0; ok && i < count; i++)
        ok = note_patch(g, row, &patches[i], strays);
    tl_buffer_free(&runs->runs);
    return ok;
}

bool tl_merge_plane(tl_merger *g, uint32_t row)
{
    tl_match *m = &g->match;
    tl_plane planes[TL_MOST_SIDES];
    for (unsigned side = 0; side < TL_MOST_SIDES; side++)
        if (!tl_plane_of(m, side, row, &planes[side]))
            return false;
    if (!planes[TL_OURS].cells && !planes[TL_THEIRS].cells)
        return true;
    if (row < TL_BLOCKED_PLANE && g->strata[row] == TL_RESCUED)
        planes[TL_THEIRS] = planes[TL_BASE];
    uint8_t *cells = make_plane(g, row, planes[TL_OURS].cells ? TL_OURS : TL_THEIRS);
    if (!cells)
        return false;
    bool only_theirs = !planes[TL_OURS].cells && !planes[TL_BASE].cells && !any_adrift(g) &&
                       !memcmp(&g->box, &planes[TL_THEIRS].box, sizeof g->box);
    copy_plane(cells, g->box, &planes[only_theirs ? TL_THEIRS : TL_OURS]);
    tl_changed_runs conflicts = {0};
    tl_changed_runs strays = {0};
    bool ok = only_theirs || merge_rows(g, row, planes, &conflicts, &strays);
    ok = note_patches(g, row, &conflicts, false, ok);
    ok = note_patches(g, row, &strays, true, ok);
    if (row == TL_TINT_PLANE && !m->paintings &&
        tl_run_length(cells, tl_map_area(g->map) * sizeof(tl_color)) ==
            tl_map_area(g->map) * sizeof(tl_color) &&
        *cells == 255)
        g->map->tint = NULL;
    return ok;
}

/* Merging three maps: whether it can be done, the map's own facts, and the order of the steps. */
#include "diff/merge.h"
#include "map/copy.h"
#include <stdio.h>

tl_map *tl_view_side(tl_merger *g, unsigned side)
{
    const tl_match *m = &g->match;
    const tl_map *map = m->sides[side].map;
    if (g->views[side])
        return g->views[side];
    tl_map *view = TL_POOL_DUP(m->ctx, m->pool, map, 1);
    tl_shape *shapes = tl_pool_alloc(m->ctx, m->pool, map->object_count, sizeof *shapes);
    if (!view || !shapes ||
        !(view->layers = TL_POOL_DUP(m->ctx, m->pool, map->layers, map->layer_count)) ||
        (map->arts && !(view->arts = TL_POOL_DUP(m->ctx, m->pool, map->arts, map->art_count))) ||
        !(view->objects = tl_pool_alloc(m->ctx, m->pool, map->object_count, sizeof(tl_object))))
        return NULL;
    for (size_t i = 0; i < map->object_count; i++) {
        view->objects[i] = map->objects[i];
        if (map->objects[i].shape)
            view->objects[i].shape = memcpy(&shapes[i], map->objects[i].shape, sizeof *shapes);
    }
    return g->views[side] = view;
}

/* Matches the sides anew, if a step has made views of any. */
static bool match_views(tl_merger *g)
{
    tl_match *m = &g->match;
    tl_match next = {m->ctx, m->pool, m->paintings, TL_MOST_SIDES, .stretched = m->stretched};
    bool any = false;
    for (unsigned side = 0; side < TL_MOST_SIDES; side++) {
        next.sides[side].map = g->views[side] ? g->views[side] : m->sides[side].map;
        any |= g->views[side] != NULL;
        g->views[side] = NULL;
    }
    if (!any)
        return true;
    tl_match_free(m);
    *m = next;
    return tl_match_open(m);
}

/* Brings the sides onto the same sheets and the same grid. */
static bool line_up(tl_merger *g)
{
    const tl_match *m = &g->match;
    for (unsigned side = TL_OURS; side <= TL_THEIRS; side++)
        if (m->sides[side].traits.arranged != m->sides->traits.arranged ||
            m->sides[side].map->own_art != m->sides->map->own_art)
            g->hopeless = "one version has an editor's layers and art, and another has only codes";
    return g->hopeless || (tl_follow_sheets(g) && match_views(g) && tl_follow_resize(g) &&
                           (g->hopeless || (match_views(g) && tl_merge_size(g))));
}

static bool start_map(tl_merger *g)
{
    const tl_match *m = &g->match;
    const tl_map *ours = m->sides[TL_OURS].map;
    int64_t width = g->box.right - g->box.left;
    int64_t height = g->box.bottom - g->box.top;
    if (!tl_map_check_size(m->ctx, tl_in(ours->source), width, height, 1) ||
        !(g->map = tl_map_frame(m->ctx, ours->source, (uint32_t)width, (uint32_t)height)))
        return false;
    g->map->own_art = ours->own_art;
    g->map->exported = ours->exported;
    uint8_t slots = m->sides[TL_THEIRS].map->start_slots;
    g->map->start_slots =
        ours->start_slots == m->sides->map->start_slots ? slots : TL_MAX(ours->start_slots, slots);
    return tl_map_use_shelf(m->ctx, g->map, NULL);
}

static bool merge_header(tl_merger *g)
{
    tl_match *m = &g->match;
    tl_versions v = {.has = {true, true, true}, "map", ""};
    tl_facts merged;
    for (unsigned side = 0; side < TL_MOST_SIDES; side++)
        tl_map_facts(m, side, &v.of[side]);
    if (!tl_merge_record(g, &v, &merged))
        return false;
    tl_map *map = g->map;
    const tl_map *from = &merged.as.map;
    const tl_grid *lead = &m->sides[m->leader].map->grid;
    map->tile_width = from->tile_width;
    map->tile_height = from->tile_height;
    map->background = from->background;
    map->name = from->name;
    map->uid = from->uid;
    map->properties = merged.properties;
    map->extras = merged.extras;
    map->grid = from->grid;
    map->grid.origin_x = (int32_t)g->box.left;
    map->grid.origin_y = (int32_t)g->box.top;
    map->grid.stated_width = lead->stated_width;
    map->grid.stated_height = lead->stated_height;
    map->grid.pixel_width = lead->pixel_width;
    map->grid.pixel_height = lead->pixel_height;
    return tl_keep_record(&(tl_keeper){m->ctx, &map->store->pool, tl_in(map->source)},
                          &tl_map_record, map);
}

/* `used` gets, for each row of the arts, whether the map uses it. */
static bool build(tl_merger *g, bool *used)
{
    const tl_match *m = &g->match;
    size_t rows = (size_t)m->arts.count + m->strata.count + m->objects.count;
    bool *touched = tl_pool_alloc(m->ctx, m->pool, m->strata.count, sizeof *touched);
    g->arts = tl_pool_alloc(m->ctx, m->pool, rows, sizeof(tl_fate));
    g->art_numbers = tl_pool_alloc(m->ctx, m->pool, rows, sizeof(uint32_t));
    if (!touched || !g->arts || !g->art_numbers)
        return false;
    g->strata = g->arts + m->arts.count;
    g->objects = g->strata + m->strata.count;
    g->stratum_indices = g->art_numbers + m->arts.count;
    g->object_ids = g->stratum_indices + m->strata.count;
    tl_map_free(g->map);
    g->map = NULL;
    return start_map(g) && tl_decide_objects(g, touched) && tl_decide_strata(g, touched) &&
           tl_number_objects(g) && merge_header(g) && tl_merge_arts(g) && tl_merge_strata(g) &&
           (g->hopeless ||
            (tl_merge_plane(g, TL_BLOCKED_PLANE) && tl_merge_plane(g, TL_TINT_PLANE) &&
             tl_merge_objects(g) && tl_settle_arts(g, used)));
}

/* Only the merged map tells whether a tileset that one side has removed is still needed. */
static bool build_without_idle_arts(tl_merger *g)
{
    const tl_match *m = &g->match;
    bool *used = tl_pool_alloc(m->ctx, m->pool, m->arts.count, sizeof *used);
    size_t size = g->conflicts.size;
    size_t count = g->conflict_count;
    if (!used || !build(g, used))
        return false;
    g->needed_arts = used;
    for (uint32_t row = 0; !g->hopeless && row < m->arts.count; row++) {
        if (g->arts[row] != TL_RESCUED || used[row])
            continue;
        g->conflicts.size = size;
        g->conflict_count = count;
        return build(g, used);
    }
    return true;
}

static void report_new_id(const tl_merger *g, const char *kind, const char *name, uint32_t from,
                          uint32_t to)
{
    if (from && to && from != to)
        tl_warn(
            g->match.ctx, tl_in(g->map->source),
            "%s %u \"%s\" of theirs now has the id %u; change it in any other file that names it",
            kind, from, name, to);
}

static void report_new_ids(const tl_merger *g)
{
    const tl_match *m = &g->match;
    const tl_map *theirs = m->sides[TL_THEIRS].map;
    for (uint32_t i = 0; i < m->strata.counts[TL_THEIRS]; i++) {
        const tl_stratum *s = &theirs->strata[i];
        uint32_t row = m->strata.row_of[TL_THEIRS][i];
        if (row >= m->strata.counts[TL_BASE] && g->strata[row] != TL_DROPPED)
            report_new_id(g, "layer", s->name, s->id, g->map->strata[g->stratum_indices[row]].id);
    }
    for (uint32_t i = 0; i < theirs->object_count; i++) {
        const tl_object *o = &theirs->objects[i];
        uint32_t row = m->objects.row_of[TL_THEIRS][i];
        if (row >= m->objects.counts[TL_BASE] && o->shape)
            report_new_id(g, "object", o->name, o->shape->id, g->object_ids[row]);
    }
}

static void report(const tl_merger *g, tl_merge_options *options)
{
    options->conflicts = g->conflict_count;
    report_new_ids(g);
    for (size_t i = 0; options->conflict && i < TL_ITEMS(g->conflicts, tl_conflict); i++) {
        const tl_conflict *c = &TL_ITEM(g->conflicts, tl_conflict, i);
        tl_context scratch = {0};
        char place[64] = "";
        if (!tl_box_empty(c->place))
            snprintf(place, sizeof place, " at %lld,%lld", (long long)c->place.left,
                     (long long)c->place.top);
        tl_set_error(&scratch, TL_INVALID, tl_in(g->map->source), "conflict%s: %s", place, c->text);
        options->conflict(options->user, &scratch.error);
    }
}

/* `reason`, if not NULL, is why the maps are all ours. */
static tl_map *merge(tl_context *ctx, const tl_map *const maps[TL_MOST_SIDES], bool paintings,
                     tl_merge_options *options, const char *reason)
{
    tl_pool pool = {0};
    tl_merger g = {{ctx, &pool, paintings, TL_MOST_SIDES, {{maps[0]}, {maps[1]}, {maps[2]}}}};
    bool ok = tl_match_open(&g.match) && line_up(&g) &&
              (g.hopeless || build_without_idle_arts(&g)) && (g.hopeless || tl_follow_move(&g)) &&
              (!reason ||
               tl_note_conflict(&g, (tl_box){0}, "%s, so nothing of theirs is taken", reason)) &&
              (g.hopeless || options->unmarked || paintings || tl_mark_conflicts(&g));
    if (ok && !g.hopeless)
        report(&g, options);
    else
        tl_map_free(g.map);
    tl_buffer_free(&g.conflicts);
    tl_match_free(&g.match);
    tl_pool_free(&pool);
    if (ok && g.hopeless)
        return merge(ctx, (const tl_map *[]){maps[TL_OURS], maps[TL_OURS], maps[TL_OURS]},
                     paintings, options, g.hopeless);
    return ok ? g.map : NULL;
}

static bool check_map(tl_context *ctx, const tl_map *map)
{
    bool whole = !map->part_count && !map->store->partial;
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        whole &= !map->layers[layer].erased;
    return whole || tl_bad_call(ctx,
                                "%s is a world, a part of a map, or has erased cells; read one "
                                "whole map, as it is drawn",
                                map->source);
}

tl_map *tl_merge(tl_context *ctx, const tl_map *const maps[TL_MOST_SIDES], bool paintings,
                 tl_merge_options *options)
{
    const tl_map *ours = maps[TL_OURS];
    for (unsigned side = 0; side < TL_MOST_SIDES; side++)
        if ((side != TL_BASE || maps[side]) && !check_map(ctx, maps[side]))
            return NULL;
    if (maps[TL_BASE])
        return merge(ctx, maps, paintings, options, NULL);
    /* Nothing tells which side has changed what both state. */
    const tl_map *theirs = maps[TL_THEIRS];
    if (ours->width != theirs->width || ours->height != theirs->height ||
        ours->tile_width != theirs->tile_width || ours->tile_height != theirs->tile_height ||
        memcmp(&ours->grid, &theirs->grid, offsetof(tl_grid, infinite)) != 0)
        return merge(ctx, (const tl_map *[]){ours, ours, ours}, paintings, options,
                     "both sides have added it, on different grids");
    tl_map *blank = (ours->own_art ? tl_map_without_strata
                                   : tl_map_new)(ctx, ours->source, ours->width, ours->height, 1);
    if (!blank)
        return NULL;
    blank->own_art = ours->own_art;
    blank->grid = ours->grid;
    tl_map *merged = merge(ctx, (const tl_map *[]){blank, ours, theirs}, paintings, options, NULL);
    tl_map_free(blank);
    return merged;
}

tl_map *tl_merge_maps(tl_context *ctx, const tl_map *base, const tl_map *ours, const tl_map *theirs,
                      tl_merge_options *options)
{
    return tl_merge(ctx, (const tl_map *[]){base, ours, theirs}, false,
                    options ? options : &(tl_merge_options){0});
}

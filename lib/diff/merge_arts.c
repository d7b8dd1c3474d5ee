/* Merging tilesets: those of ours keep their order and gids, and those that theirs adds follow. */
#include "diff/merge.h"

/* `arts` gets NULL for a side that lacks it. */
static void find_versions(tl_merger *g, uint32_t row, tl_versions *v,
                          const tl_art *arts[TL_MOST_SIDES])
{
    *v = (tl_versions){.kind = "tileset"};
    for (unsigned side = 0; side < TL_MOST_SIDES; side++) {
        uint32_t index = g->match.arts.rows[row].at[side];
        arts[side] = index == TL_ABSENT ? NULL : &g->match.sides[side].map->arts[index];
        if (!(v->has[side] = arts[side]))
            continue;
        tl_art_facts(&g->match, side, index, &v->of[side]);
        v->name = arts[side]->name;
    }
}

static bool art_changed(tl_merger *g, const tl_versions *v, const tl_art *const arts[TL_MOST_SIDES],
                        unsigned side)
{
    bool same = arts[TL_BASE] && tl_same_record(v->of, &v->of[side]);
    tl_art_tile tiles[TL_MOST_SIDES];
    for (size_t next[TL_MOST_SIDES] = {0}; same && arts[TL_BASE]->tiles != arts[side]->tiles &&
                                           tl_next_tiles(arts, TL_MOST_SIDES, next, tiles);) {
        tl_facts r[2];
        tl_tile_facts(&g->match, TL_BASE, &tiles[TL_BASE], &r[0]);
        tl_tile_facts(&g->match, side, &tiles[side], &r[1]);
        same = tl_same_record(&r[0], &r[1]);
    }
    return !same;
}

static bool merge_tiles(tl_merger *g, const tl_art *const arts[TL_MOST_SIDES], tl_art *art)
{
    tl_match *m = &g->match;
    tl_art_tile *kept = tl_pool_alloc(
        m->ctx, m->pool, arts[TL_OURS]->tile_entry_count + arts[TL_THEIRS]->tile_entry_count,
        sizeof *kept);
    tl_art_tile tiles[TL_MOST_SIDES];
    tl_versions v = {.has = {true, true, true}, "tile"};
    art->tiles = kept;
    art->tile_entry_count = 0;
    for (size_t next[TL_MOST_SIDES] = {0};
         kept && tl_next_tiles(arts, TL_MOST_SIDES, next, tiles);) {
        tl_facts merged;
        for (unsigned side = 0; side < TL_MOST_SIDES; side++)
            tl_tile_facts(m, side, &tiles[side], &v.of[side]);
        if (!(v.name = tl_pool_printf(m->ctx, m->pool, "%s %u", art->name, tiles->id)) ||
            !tl_merge_record(g, &v, &merged))
            return false;
        tl_art_tile tile = merged.as.tile;
        tile.properties = merged.properties;
        tile.extras = merged.extras;
        /* A code keeps the picture that one side no longer lists: the other may now use it. */
        if (art->layer && !*tile.picture.path)
            tile = tiles[*tiles[TL_OURS].picture.path ? TL_OURS : TL_THEIRS];
        if (*tile.kind || *tile.picture.path || tile.color.a || tile.frame_count ||
            tile.shape_count || tile.properties.count || tile.extras.count ||
            (tl_art_find(arts[TL_OURS], tile.id) && tl_art_find(arts[TL_THEIRS], tile.id)))
            kept[art->tile_entry_count++] = tile;
    }
    return kept != NULL;
}

/* A tileset in a file of its own is not the map's to change, so it is taken or left whole. */
static bool merge_art(tl_merger *g, const tl_versions *v, const tl_art *const arts[TL_MOST_SIDES],
                      tl_art *art)
{
    *art = v->of[arts[TL_OURS] ? TL_OURS : TL_THEIRS].as.art;
    if (!arts[TL_OURS] || !arts[TL_THEIRS])
        return true;
    uint32_t first_gid = art->first_gid ? art->first_gid : arts[TL_THEIRS]->first_gid;
    bool ok = true;
    if (*arts[TL_OURS]->path || *arts[TL_THEIRS]->path) {
        bool apart = !tl_same_path(&g->match, TL_OURS, art->path, TL_THEIRS, arts[TL_THEIRS]->path);
        bool ours = apart && art_changed(g, v, arts, TL_OURS);
        bool theirs = apart && art_changed(g, v, arts, TL_THEIRS);
        ok = !ours || !theirs ||
             tl_note_conflict(
                 g, (tl_box){0},
                 "tileset \"%s\": both sides have changed it, and keep it in different files",
                 art->name);
        *art = theirs && !ours ? *arts[TL_THEIRS] : *art;
    } else {
        tl_facts merged;
        if (!tl_merge_record(g, v, &merged))
            return false;
        *art = merged.as.art;
        art->properties = merged.properties;
        art->extras = merged.extras;
        ok = merge_tiles(g, arts, art);
    }
    art->first_gid = first_gid;
    return ok;
}

/* A tileset stays for the side that still uses it. But the one that has removed it may really have
 * renamed it, if it has added another that cannot be told from it. */
static bool doubt_removal(tl_merger *g, const tl_versions *v, const tl_art *art, unsigned remover)
{
    const tl_match *m = &g->match;
    for (uint32_t i = 0; i < m->arts.counts[remover]; i++) {
        const tl_art *added = &m->sides[remover].map->arts[i];
        if (m->arts.row_of[remover][i] >= m->arts.counts[TL_BASE] && !art->layer &&
            (!strcmp(art->name, added->name) || tl_art_is_missing(art) || tl_art_is_missing(added)))
            return tl_note_about(
                g, v,
                tl_pool_printf(m->ctx, m->pool,
                               "one side uses it, and the other has either removed "
                               "it or renamed it to \"%s\"",
                               added->name));
    }
    return true;
}

static bool add_art(tl_merger *g, uint32_t row)
{
    tl_versions v;
    const tl_art *arts[TL_MOST_SIDES];
    unsigned keeper = tl_lone_keeper(g->match.arts.rows[row]);
    find_versions(g, row, &v, arts);
    if (keeper && (!g->needed_arts || g->needed_arts[row]))
        g->arts[row] = TL_RESCUED;
    else if (!tl_decide(g, &v, keeper && art_changed(g, &v, arts, keeper), &g->arts[row]))
        return false;
    if (keeper && (!g->needed_arts || g->needed_arts[row]) &&
        !doubt_removal(g, &v, arts[keeper], TL_OURS + TL_THEIRS - keeper))
        return false;
    if (g->arts[row] == TL_DROPPED)
        return true;
    tl_art art;
    g->art_numbers[row] = (uint32_t)g->map->art_count + 1;
    return merge_art(g, &v, arts, &art) && tl_map_add_art(g->match.ctx, g->map, &art);
}

bool tl_merge_arts(tl_merger *g)
{
    const tl_roster *roster = &g->match.arts;
    for (unsigned side = TL_OURS; side <= TL_THEIRS; side++) {
        for (uint32_t i = 0; i < roster->counts[side]; i++) {
            uint32_t row = roster->row_of[side][i];
            if ((side == TL_OURS || roster->rows[row].at[TL_OURS] == TL_ABSENT) && !add_art(g, row))
                return false;
        }
    }
    return true;
}

static void note_use(uint32_t *spans, tl_tile_ref tile)
{
    spans[tile.art] = TL_MAX(spans[tile.art], tile.id + 1);
}

/* For each art's number, one more than the highest id that the map uses. */
static uint32_t *find_spans(const tl_match *m, const tl_map *map)
{
    uint32_t *spans = tl_pool_alloc(m->ctx, m->pool, map->art_count + 1, sizeof *spans);
    TL_OWNED(tl_buffer) used = {0};
    bool ok = spans != NULL;
    for (unsigned layer = 0; ok && layer < map->layer_count; layer++) {
        const tl_content *palette = map->layers[layer].palette;
        ok = !palette || tl_map_find_values(m->ctx, map, layer, tl_map_bounds(map), &used);
        for (uint32_t value = 0; ok && palette && value < used.size; value++)
            if (TL_ITEM(used, bool, value))
                note_use(spans, palette[value].tile);
    }
    for (size_t i = 0; ok && i < map->stratum_count; i++)
        for (size_t k = 0; k < map->strata[i].stamp_count; k++)
            note_use(spans, map->strata[i].stamps[k].tile);
    for (size_t i = 0; ok && i < map->object_count; i++)
        if (map->objects[i].shape)
            note_use(spans, map->objects[i].shape->tile);
    return ok ? spans : NULL;
}

bool tl_settle_arts(tl_merger *g, bool *used)
{
    enum { MOST_GID = (1 << 28) - 1 };
    const tl_match *m = &g->match;
    const uint32_t *spans = find_spans(m, g->map);
    const tl_art **olds =
        spans ? tl_pool_alloc(m->ctx, m->pool, g->map->art_count + 1, sizeof(void *)) : NULL;
    if (!olds)
        return false;
    for (uint32_t row = 0; row < m->arts.count; row++) {
        uint32_t index = m->arts.rows[row].at[TL_OURS];
        uint32_t number = g->art_numbers[row];
        used[row] = number && (spans[number] || g->map->arts[number - 1].layer);
        if (number && spans[number] == TL_LOST_TILE + 1)
            g->hopeless = "one side has cut a tile off its sheet that the other has placed";
        olds[number] = index == TL_ABSENT ? NULL : &m->sides[TL_OURS].map->arts[index];
    }
    /* A sheet may hold more tiles than ours has left it gids for, which is no reason to move any.
     */
    uint64_t after_use = 1;
    uint64_t after_all = 1;
    for (size_t i = 1; !g->hopeless && i <= g->map->art_count; i++) {
        tl_art *art = &g->map->arts[i - 1];
        if (!art->first_gid)
            continue;
        uint64_t gid = olds[i] && olds[i]->first_gid ? TL_MAX(art->first_gid, after_use)
                                                     : TL_MAX(art->first_gid, after_all);
        uint32_t last = art->tile_entry_count ? art->tiles[art->tile_entry_count - 1].id + 1 : 0;
        after_all = gid + TL_MAX(TL_MAX(spans[i], 1), TL_MAX(art->tile_count, last));
        after_use = olds[i] && olds[i]->tile_count == art->tile_count ? gid + spans[i] : after_all;
        art->first_gid = (uint32_t)gid;
        if (after_use > MOST_GID)
            return tl_fail(m->ctx, tl_in(g->map->source),
                           "together the tilesets pass the limit of %d tiles; remove some",
                           MOST_GID);
    }
    return true;
}

/* Merging tilesets: those of ours keep their order and gids, and those that theirs adds follow. */
#include "diff/merge.h"
#include "map/copy.h"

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

/* Whether the map holds it, and its tiles are only those that it lists. */
static bool is_collection(const tl_art *art)
{
    return !*art->path && !*art->sheet.path && !art->layer;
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
        if (!(v.name = tl_pool_printf(m->ctx, m->pool, "%s %u", art->name, tiles->id)))
            return false;
        tl_fate fate = TL_KEPT;
        unsigned keeper = *tiles[TL_OURS].picture.path ? TL_OURS : TL_THEIRS;
        bool removed = is_collection(art) && *tiles->picture.path && *tiles[keeper].picture.path &&
                       !tl_art_find(arts[TL_OURS + TL_THEIRS - keeper], tiles->id);
        v.has[TL_OURS] = !removed || keeper == TL_OURS;
        v.has[TL_THEIRS] = !removed || keeper == TL_THEIRS;
        if (removed && !tl_decide(g, &v, !tl_same_record(v.of, &v.of[keeper]), &fate))
            return false;
        if (fate == TL_DROPPED)
            continue;
        if (!tl_merge_record(g, &v, &merged))
            return false;
        tl_art_tile tile = merged.as.tile;
        tile.properties = merged.properties;
        tile.extras = merged.extras;
        /* A code keeps the picture that one side no longer lists: the other may now use it. */
        if (art->layer && !*tile.picture.path)
            tile = tiles[keeper];
        if (*tile.kind || *tile.picture.path || tile.color.a || tile.frame_count ||
            tile.shape_count || tile.properties.count || tile.extras.count ||
            (tl_art_find(arts[TL_OURS], tile.id) && tl_art_find(arts[TL_THEIRS], tile.id)))
            kept[art->tile_entry_count++] = tile;
    }
    if (is_collection(art) && arts[TL_OURS]->tile_count == arts[TL_OURS]->tile_entry_count &&
        arts[TL_THEIRS]->tile_count == arts[TL_THEIRS]->tile_entry_count)
        art->tile_count = (uint32_t)art->tile_entry_count;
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

static bool note_use(tl_context *ctx, tl_intern *uses, tl_tile_ref tile)
{
    uint32_t number = 0;
    return !tile.art || tl_intern_add(ctx, uses, (uint32_t[]){tile.art, tile.id}, &number);
}

/* Makes `uses` the set of the tiles that a map shows: each an art's number and an id. */
static bool list_shown_tiles(tl_context *ctx, const tl_map *map, tl_intern *uses)
{
    TL_OWNED(tl_buffer) used = {0};
    bool ok = true;
    uses->key_size = 2 * sizeof(uint32_t);
    for (unsigned layer = 0; ok && layer < map->layer_count; layer++) {
        const tl_content *palette = map->layers[layer].palette;
        ok = !palette || tl_map_find_values(ctx, map, layer, tl_map_bounds(map), &used);
        for (uint32_t value = 0; ok && palette && value < used.size; value++)
            ok = !TL_ITEM(used, bool, value) || note_use(ctx, uses, palette[value].tile);
    }
    for (size_t i = 0; i < map->stratum_count; i++)
        for (size_t k = 0; ok && k < map->strata[i].stamp_count; k++)
            ok = note_use(ctx, uses, map->strata[i].stamps[k].tile);
    for (size_t i = 0; ok && i < map->object_count; i++)
        ok = !map->objects[i].shape || note_use(ctx, uses, map->objects[i].shape->tile);
    return ok;
}

static tl_tile_ref use_at(const tl_intern *uses, uint32_t index)
{
    const uint32_t *key = tl_intern_key(uses, index);
    return (tl_tile_ref){key[0], key[1]};
}

static bool note_frames(tl_context *ctx, tl_intern *uses, uint32_t art, const tl_art_tile *tile)
{
    bool ok = true;
    for (size_t i = 0; ok && i < tile->frame_count; i++)
        ok = note_use(ctx, uses, (tl_tile_ref){art, tile->frames[i].id});
    return ok;
}

static bool put_back(tl_merger *g, tl_art *art, const tl_art_tile *tile)
{
    const tl_match *m = &g->match;
    size_t count = art->tile_entry_count;
    tl_art_tile *tiles = tl_pool_alloc(m->ctx, m->pool, count + 1, sizeof *tiles);
    if (!tiles)
        return false;
    size_t place = 0;
    for (size_t i = 0; i < count; i++) {
        place += art->tiles[i].id < tile->id;
        tiles[i + (art->tiles[i].id > tile->id)] = art->tiles[i];
    }
    tiles[place] = *tile;
    art->tiles = tiles;
    art->tile_count = (uint32_t)++art->tile_entry_count;
    return tl_note_conflict(g, (tl_box){0},
                            "tile \"%s %u\": one side has removed it, and the other uses it",
                            art->name, tile->id);
}

/* Puts back the tiles that one side has removed from a collection, if the result shows them. */
static bool rescue_tiles(tl_merger *g, uint32_t row, tl_intern *uses)
{
    const tl_match *m = &g->match;
    const uint32_t *at = m->arts.rows[row].at;
    const uint32_t number = g->art_numbers[row];
    if (!number || at[TL_OURS] == TL_ABSENT || at[TL_THEIRS] == TL_ABSENT ||
        !is_collection(&g->map->arts[number - 1]))
        return true;
    tl_art *art = &g->map->arts[number - 1];
    const size_t count = art->tile_entry_count;
    tl_intern own[TL_MOST_SIDES] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = note_frames(m->ctx, uses, number, &art->tiles[i]);
    for (uint32_t i = 0, found = 0; ok && i < uses->count; i++) {
        const tl_tile_ref use = use_at(uses, i);
        if (use.art != number || tl_art_find(art, use.id))
            continue;
        for (unsigned side = TL_OURS; ok && side <= TL_THEIRS; side++) {
            unsigned other = TL_OURS + TL_THEIRS - side;
            const tl_art_tile *tile = tl_art_find(&m->sides[side].map->arts[at[side]], use.id);
            ok = !tile || own[other].key_size ||
                 list_shown_tiles(m->ctx, m->sides[other].map, &own[other]);
            /* A side that shows a tile which it lacks was broken before the merge. */
            if (ok && tile && !tl_art_find(art, use.id) &&
                !tl_intern_find(&own[other], (uint32_t[]){at[other] + 1, use.id}, &found))
                ok = put_back(g, art, tile) && note_frames(m->ctx, uses, number, tile);
        }
    }
    tl_intern_free(&own[TL_OURS]);
    tl_intern_free(&own[TL_THEIRS]);
    const tl_keeper keeper = {m->ctx, &g->map->store->pool, tl_in(g->map->source)};
    return ok && (art->tile_entry_count == count || tl_keep_record(&keeper, &tl_art_record, art));
}

/* For each art's number, one more than the highest id that the map uses. */
static uint32_t *find_spans(const tl_merger *g, const tl_intern *uses)
{
    const tl_match *m = &g->match;
    uint32_t *spans = tl_pool_alloc(m->ctx, m->pool, g->map->art_count + 1, sizeof *spans);
    for (uint32_t i = 0; spans && i < uses->count; i++) {
        const tl_tile_ref use = use_at(uses, i);
        spans[use.art] = TL_MAX(spans[use.art], use.id + 1);
    }
    return spans;
}

bool tl_settle_arts(tl_merger *g, bool *used)
{
    enum { MOST_GID = (1 << 28) - 1 };
    const tl_match *m = &g->match;
    TL_OWNED(tl_intern) uses = {0};
    const uint32_t *spans = list_shown_tiles(m->ctx, g->map, &uses) ? find_spans(g, &uses) : NULL;
    const tl_art **olds =
        spans ? tl_pool_alloc(m->ctx, m->pool, g->map->art_count + 1, sizeof(void *)) : NULL;
    if (!olds)
        return false;
    for (uint32_t row = 0; row < m->arts.count; row++) {
        uint32_t index = m->arts.rows[row].at[TL_OURS];
        uint32_t number = g->art_numbers[row];
        if (!rescue_tiles(g, row, &uses))
            return false;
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

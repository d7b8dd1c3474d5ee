/* Walking from the starts through the links of a whole game. */
#include "validate/check.h"

typedef struct {
    tl_context *ctx;
    tl_level **levels;
    size_t count;
    tl_buffer waiting; /* levels of which more is reached than when their links were last tried */
    bool from_starts;  /* so far, only the game's own starts have been set out from */
} walk;

static bool wait_for(walk *w, tl_level *level)
{
    level->entered |= w->from_starts;
    if (level->waiting)
        return true;
    level->waiting = true;
    return tl_buffer_add(w->ctx, &w->waiting, &level, sizeof(tl_level *));
}

/* How far a jump over the edge gets depends on where it began, so it is tried whenever a better
 * one may have come along. */
static bool is_open(const tl_link *link)
{
    return link->target && (!link->followed || (!link->spot && link->target->grips));
}

static bool follow(walk *w, tl_level *level, tl_link *link)
{
    if (!link->spot && link->target->grips) {
        bool gained = false;
        if (!tl_jump_across(level, link, &gained))
            return false;
        link->followed |= gained;
        link->target->has_arrival |= gained;
        return !gained || wait_for(w, link->target);
    }
    link->followed = true;
    link->target->has_arrival |= link->arrival != NULL;
    return (!link->arrival || tl_flood(link->target, TL_REACHED, link->arrival)) &&
           wait_for(w, link->target);
}

/* A door may be in a wall. */
static bool find_departure(tl_level *level, const tl_link *link, uint8_t **cell)
{
    *cell = link->from && *link->from & TL_REACHED ? link->from : NULL;
    return !link->spot || !level->plane || tl_find_cell(level, link->spot, TL_REACHED, true, cell);
}

static int compare_gates(const void *a, const void *b)
{
    return TL_ORDER(((const tl_link_gate *)a)->cell, ((const tl_link_gate *)b)->cell);
}

/* Each link of a long chain opens the way to only one more. To try them all each time would take
 * quadratic time, so after a few times they are found by the cells that lead to them. */
static bool make_gates(tl_level *level)
{
    enum { MOST_SEARCHES = 4 };
    if (++level->searches != MOST_SEARCHES || !level->plane)
        return true;
    for (uint32_t i = 0; i < TL_ITEMS(level->links, tl_link); i++) {
        const tl_link *link = &TL_ITEM(level->links, tl_link, i);
        if (is_open(link) && !tl_add_gates(level, i))
            return false;
    }
    if (level->gates.size)
        qsort(level->gates.data, TL_ITEMS(level->gates, tl_link_gate), sizeof(tl_link_gate),
              compare_gates);
    return true;
}

static bool try_all_links(walk *w, tl_level *level)
{
    /* If nobody can be placed on it, nothing is known against any of its links. */
    const bool unknown = !level->first_start && !level->has_arrival;
    bool ok = unknown || make_gates(level);
    for (size_t i = 0; ok && i < TL_ITEMS(level->links, tl_link); i++) {
        tl_link *link = &TL_ITEM(level->links, tl_link, i);
        uint8_t *cell = NULL;
        ok = !is_open(link) ||
             (find_departure(level, link, &cell) &&
              (!(cell || (unknown && link->target != level)) || follow(w, level, link)));
    }
    return ok;
}

static bool try_fresh_gates(walk *w, tl_level *level)
{
    const tl_link_gate *gates = level->gates.data;
    const size_t count = TL_ITEMS(level->gates, tl_link_gate);
    while (level->fresh.size) {
        level->fresh.size -= sizeof(tl_stretch);
        const tl_stretch cells =
            TL_ITEM(level->fresh, tl_stretch, TL_ITEMS(level->fresh, tl_stretch));
        size_t i = 0;
        for (size_t end = count; i < end;) {
            const size_t middle = (i + end) / 2;
            if (gates[middle].cell < cells.first)
                i = middle + 1;
            else
                end = middle;
        }
        for (; i < count && gates[i].cell < cells.end; i++) {
            tl_link *link = &TL_ITEM(level->links, tl_link, gates[i].link);
            if (is_open(link) && !follow(w, level, link))
                return false;
        }
    }
    return true;
}

static bool follow_reached_links(walk *w)
{
    while (w->waiting.size) {
        w->waiting.size -= sizeof(tl_level *);
        tl_level *level = TL_ITEM(w->waiting, tl_level *, TL_ITEMS(w->waiting, tl_level *));
        level->waiting = false;
        if (!(level->gates.size ? try_fresh_gates : try_all_links)(w, level))
            return false;
    }
    return true;
}

/* The game may enter a map by a script, so the links out of a lost one, and into it, count. */
static bool follow_other_links(walk *w, bool all)
{
    w->from_starts = false;
    for (size_t i = 0; i < w->count; i++) {
        tl_level *level = w->levels[i];
        for (size_t k = 0; k < TL_ITEMS(level->links, tl_link); k++) {
            tl_link *link = &TL_ITEM(level->links, tl_link, k);
            if (!link->target || link->followed || !tl_is_way(level, link))
                continue;
            if (level->entered && link->spot && !link->target->missed_door) {
                link->target->missed_door = link->spot;
                link->target->missed_on = level;
            }
            if ((all || !level->entered || !link->target->entered) && !follow(w, level, link))
                return false;
        }
    }
    return follow_reached_links(w);
}

/* Where nothing arrives on a lost map, the player must at least get to its ways out. */
static bool set_out_from_exits(tl_level *level)
{
    if (!level->lost || !level->plane || level->first_start || level->has_arrival)
        return true;
    for (size_t i = 0; i < TL_ITEMS(level->links, tl_link); i++) {
        const tl_link *link = &TL_ITEM(level->links, tl_link, i);
        uint8_t *cell = NULL;
        if (link->spot && tl_is_way(level, link) &&
            !(tl_find_cell(level, link->spot, TL_ALL_SIDES, true, &cell) &&
              tl_flood(level, TL_REACHED, cell)))
            return false;
        level->has_arrival |= cell != NULL;
    }
    return true;
}

static bool walk_forward(walk *w)
{
    bool any_start = false;
    bool any_way = false;
    bool any_unreadable = false;
    bool any_solid = false;
    for (size_t i = 0; i < w->count; i++) {
        tl_level *level = w->levels[i];
        if (!tl_flood_from_starts(level, TL_REACHED) || (level->has_start && !wait_for(w, level)))
            return false;
        any_start |= level->has_start;
        any_way |= tl_has_ways(level);
        any_unreadable |= level->unreadable;
        any_solid |= level->anything_solid;
    }
    if (!follow_reached_links(w))
        return false;
    for (size_t i = 0; i < w->count; i++) {
        w->levels[i]->lost = any_start && any_way && !any_unreadable && !w->levels[i]->entered;
        w->levels[i]->anything_solid = any_solid; /* one map of many may well be all open */
    }
    bool ok = follow_other_links(w, any_unreadable);
    for (size_t i = 0; ok && i < w->count; i++)
        ok = set_out_from_exits(w->levels[i]);
    return ok;
}

/* Walls are often only outlines, and a ladder that overlaps one lets the player into the hollow
 * behind it. So what is walled off from all objects that play, but for such a hole, is no trap. */
static bool excuse_hollows(tl_level *level)
{
    const size_t size = tl_plane_size(level);
    tl_level walled = {level->validator, .projection = level->projection, .stride = level->stride,
                       .plane = tl_alloc(level->validator.ctx, size, 1)};
    bool pierced = false;
    bool ok = walled.plane != NULL;
    for (size_t i = 0; ok && i < size; i++) {
        pierced |= level->grips[i] & TL_PIERCED;
        walled.plane[i] = level->grips[i] & TL_PIERCED ? 0 : level->plane[i] & TL_ALL_SIDES;
    }
    for (size_t i = 0; ok && pierced && i < level->spot_count; i++) {
        uint8_t *cell = NULL;
        ok = level->spots[i].role == TL_OTHER_ROLE ||
             (tl_find_cell(&walled, &level->spots[i], TL_ALL_SIDES, false, &cell) &&
              tl_flood(&walled, TL_REACHED, cell));
    }
    for (size_t i = 0; ok && pierced && i < size; i++)
        if (walled.plane[i] && !(walled.plane[i] & TL_REACHED))
            level->plane[i] |= TL_RETURNS;
    free(walled.plane);
    tl_level_shed(&walled);
    return ok;
}

/* Seen from the side, much goes only one way. So there it is enough to get to a trigger or to any
 * door, which may be the goal, or to die and begin again. */
static bool jump_back(tl_level *level)
{
    bool ok = true;
    for (size_t i = 0; ok && i < level->spot_count; i++) {
        const tl_level_object *spot = &level->spots[i];
        ok = (!tl_same_word(spot->kind, "trigger") && spot->role != TL_LINK) ||
             tl_mark_spot(level, spot, (tl_marking){.marks = level->grips, .mark = TL_EXIT});
    }
    for (size_t i = 0; ok && i < TL_ITEMS(level->links, tl_link); i++) {
        const tl_link *link = &TL_ITEM(level->links, tl_link, i);
        if (link->spot)
            ok = tl_mark_spot(level, link->spot,
                              (tl_marking){.marks = level->grips, .mark = TL_EXIT});
        else
            level->grips[link->from - level->plane] |= TL_EXIT;
    }
    return ok && tl_jump_to_exits(level) && excuse_hollows(level);
}

/* A cell is no trap if it leads to a start, to a link, or to where one arrives. */
static bool walk_back(walk *w)
{
    bool ok = true;
    for (size_t i = 0; ok && i < w->count; i++)
        ok = !w->levels[i]->one_way || (tl_flood_from_starts(w->levels[i], TL_RETURNS) &&
                                        (!w->levels[i]->grips || jump_back(w->levels[i])));
    for (size_t i = 0; ok && i < w->count; i++) {
        tl_level *level = w->levels[i];
        for (size_t k = 0; ok && k < TL_ITEMS(level->links, tl_link); k++) {
            const tl_link *link = &TL_ITEM(level->links, tl_link, k);
            uint8_t *cell = NULL;
            ok = (!level->one_way ||
                  (find_departure(level, link, &cell) && tl_flood(level, TL_RETURNS, cell))) &&
                 (!link->followed || !link->target->one_way ||
                  (!link->spot && link->target->grips) ||
                  tl_flood(link->target, TL_RETURNS, tl_landing(link->target, link->arrival)));
        }
    }
    return ok;
}

bool tl_level_set_check(tl_context *ctx, tl_level_set *game)
{
    walk w = {ctx, game->levels.data, TL_ITEMS(game->levels, tl_level *), .from_starts = true};
    for (size_t i = 0; i < w.count; i++)
        w.levels[i]->validator.ctx = ctx;
    bool ok = tl_level_set_join(ctx, game) && walk_forward(&w) && walk_back(&w);
    for (size_t i = 0; ok && i < w.count; i++)
        ok = w.levels[i]->quiet || w.levels[i]->unreadable || tl_check_walked(w.levels[i]);
    tl_buffer_free(&w.waiting);
    return ok;
}

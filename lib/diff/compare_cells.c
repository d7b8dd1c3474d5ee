/* Comparing the cells of two maps, and what they mean for collision. */
#include "diff/changes.h"
#include "game/collision.h"

size_t tl_first_loose_detail(const tl_comparison *found)
{
    size_t count = TL_ITEMS(found->changes, tl_change);
    const tl_change *last = count ? &TL_ITEM(found->changes, tl_change, count - 1) : NULL;
    return last ? last->first_detail + last->detail_count : 0;
}

bool tl_add_change(tl_comparer *c, tl_change change)
{
    change.first_detail = tl_first_loose_detail(&c->found);
    change.detail_count = TL_ITEMS(c->found.details, tl_detail) - change.first_detail;
    return tl_buffer_add(c->match.ctx, &c->found.changes, &change, sizeof change);
}

tl_change tl_change_of_plane(const tl_comparer *c, tl_topic topic, uint32_t row)
{
    static const char *const others[] = {"blocked cells", "tint", "collision"};
    const tl_match *m = &c->match;
    if (row >= TL_BLOCKED_PLANE)
        return (tl_change){topic, TL_CHANGED,
                           m->paintings ? "pixels" : others[row - TL_BLOCKED_PLANE], ""};
    unsigned side = m->strata.rows[row].at[TL_NEW] != TL_ABSENT;
    const tl_stratum *s = &m->sides[side].map->strata[m->strata.rows[row].at[side]];
    tl_change change = {topic, TL_CHANGED, s->kind == TL_GROUP ? "group" : "layer", s->name,
                        s->kind == TL_TILE_LAYER ? s->layer + 1 : 0};
    if (change.number)
        change.name = tl_layer_name(s->name, s->layer, c->tilesets[side]);
    return change;
}

/* Names are made once for each key, since a layer may have many patches. */
typedef struct {
    tl_intern keys;
    tl_buffer names;
} glossary;

static bool name_key(tl_comparer *c, glossary *g, unsigned side, uint32_t row, uint32_t key,
                     const tl_property **name)
{
    tl_match *m = &c->match;
    uint32_t number = 0;
    if (!tl_intern_add(m->ctx, &g->keys, (uint32_t[]){side, key}, &number))
        return false;
    if (number == TL_ITEMS(g->names, void *)) {
        tl_property *made = tl_pool_alloc(m->ctx, m->pool, 1, sizeof *made);
        if (!made || !(made->text = tl_key_name(m, side, row, c->tilesets[side], key)) ||
            !tl_buffer_add(m->ctx, &g->names, &made, sizeof(void *)))
            return false;
    }
    *name = TL_ITEM(g->names, tl_property *, number);
    *name = *(*name)->text ? *name : NULL;
    return true;
}

static int compare_counts(const void *first, const void *second)
{
    const tl_detail *a = first;
    const tl_detail *b = second;
    return a->cells != b->cells ? (a->cells < b->cells) - (a->cells > b->cells)
                                : TL_ORDER(a->runs, b->runs);
}

static bool add_patch(tl_comparer *c, glossary *g, uint32_t row, const tl_patch *patch)
{
    tl_buffer *details = &c->found.details;
    size_t first = TL_ITEMS(*details, tl_detail);
    for (size_t i = 0; i < patch->run_count;) {
        const tl_changed_run *run = &patch->runs[i];
        tl_detail d = {.runs = run};
        for (; i < patch->run_count && patch->runs[i].from == run->from &&
               patch->runs[i].to == run->to;
             d.run_count++)
            d.cells += patch->runs[i++].length;
        if (!name_key(c, g, TL_OLD, row, run->from, &d.values[TL_OLD]) ||
            !name_key(c, g, TL_NEW, row, run->to, &d.values[TL_NEW]) ||
            !tl_buffer_add(c->match.ctx, details, &d, sizeof d))
            return false;
    }
    if (patch->run_count)
        qsort(&TL_ITEM(*details, tl_detail, first), TL_ITEMS(*details, tl_detail) - first,
              sizeof(tl_detail), compare_counts);
    tl_change change =
        tl_change_of_plane(c, row == TL_COLLISION_PLANE ? TL_ABOUT_COLLISION : TL_ABOUT_CELLS, row);
    change.places[TL_OLD] = change.places[TL_NEW] = patch->box;
    change.cells = patch->cells;
    return tl_add_change(c, change);
}

/* Frees the runs. */
static bool add_patches(tl_comparer *c, uint32_t row, tl_changed_runs *runs, bool ok)
{
    glossary g = {{.key_size = 2 * sizeof(uint32_t)}};
    tl_patch *patches = NULL;
    size_t count = 0;
    ok = ok && tl_changed_runs_group(&c->match, runs, &patches, &count);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_patch(c, &g, row, &patches[i]);
    TL_FREE_BUFFERS(&runs->runs, &g.names);
    tl_intern_free(&g.keys);
    return ok;
}

static bool compare_plane(tl_comparer *c, uint32_t row,
                          bool (*make)(tl_match *, unsigned, uint32_t, tl_plane *))
{
    tl_match *m = &c->match;
    tl_plane from;
    tl_plane to;
    tl_changed_runs runs = {0};
    return add_patches(c, row, &runs,
                       make(m, TL_OLD, row, &from) && make(m, TL_NEW, row, &to) &&
                           tl_changed_runs_between(m, &from, &to, c->found.marks, &runs));
}

static bool same_walk(const tl_tileset *a, const tl_tileset *b)
{
    if (a == b || !a || !b)
        return a == b;
    for (unsigned layer = 0; layer < TL_MAX(a->layer_count, b->layer_count); layer++)
        for (uint32_t code = 0; code < TL_MAX(a->code_counts[layer], b->code_counts[layer]); code++)
            if (tl_tileset_walk(a, layer, code) != tl_tileset_walk(b, layer, code))
                return false;
    return true;
}

/* The closed sides of a row of the frame. `open` has room for it. */
static void closed_row(const tl_match *m, const tl_collision *collision, tl_box box, int64_t y,
                       uint8_t *open, uint32_t *closed)
{
    memset(closed, 0, (size_t)(m->frame.right - m->frame.left) * sizeof *closed);
    if (y < box.top || y >= box.bottom)
        return;
    closed += box.left - m->frame.left;
    tl_collision_row(collision, 0, (uint32_t)(y - box.top), collision->map->width, open);
    for (uint32_t x = 0, width = collision->map->width; x < width; x++)
        closed[x] = TL_ALL_SIDES & ~(uint32_t)open[x];
}

static bool compare_collision(tl_comparer *c)
{
    tl_match *m = &c->match;
    tl_collision collisions[2];
    tl_plane solids[2];
    for (unsigned side = 0; side < 2; side++) {
        collisions[side] = (tl_collision){m->sides[side].map, c->tilesets[side]};
        if (!tl_find_collision(m->ctx, m->pool, &collisions[side]))
            return false;
        solids[side] = (tl_plane){collisions[side].closed, 1, .box = m->sides[side].box};
    }
    /* These may differ where the cells do not. */
    const bool footed = collisions[0].floors || collisions[1].floors || collisions[0].barred ||
                        collisions[1].barred;
    if (!footed && !solids[0].cells && !solids[1].cells && !c->tilesets[0] &&
        !m->sides[0].map->blocked && !m->sides[1].map->blocked)
        return true;
    tl_plane_pair pair = tl_pair_planes(&solids[0], &solids[1]);
    bool by_cells = !footed && same_walk(c->tilesets[0], c->tilesets[1]);
    size_t width = (size_t)(m->frame.right - m->frame.left);
    uint32_t *keys = tl_pool_alloc(m->ctx, m->pool, 3 * width, sizeof *keys);
    tl_changed_runs runs = {0};
    bool ok = keys != NULL;
    for (int64_t y = m->frame.top; ok && y < m->frame.bottom; y++) {
        if (by_cells && !c->found.marks[y - m->frame.top] && tl_surely_same_row(&pair, y))
            continue;
        for (unsigned side = 0; side < 2; side++)
            closed_row(m, &collisions[side], solids[side].box, y, (uint8_t *)(keys + 2 * width),
                       keys + side * width);
        ok = tl_changed_runs_add(m->ctx, &runs, m->frame, y, keys, keys + width, NULL);
    }
    return add_patches(c, TL_COLLISION_PLANE, &runs, ok);
}

bool tl_compare_cells(tl_comparer *c)
{
    tl_match *m = &c->match;
    size_t height = (size_t)(m->frame.bottom - m->frame.top);
    uint8_t **marks = c->found.marks = tl_pool_alloc(m->ctx, m->pool, height, sizeof *marks);
    bool ok = marks != NULL;
    for (uint32_t row = 0; ok && row < m->strata.count; row++)
        ok = compare_plane(c, row, tl_plane_of) && compare_plane(c, row, tl_plane_of_stamps);
    if (!ok || !compare_plane(c, TL_BLOCKED_PLANE, tl_plane_of) ||
        !compare_plane(c, TL_TINT_PLANE, tl_plane_of))
        return false;
    for (size_t y = 0; y < height; y++)
        c->found.changed_cells +=
            marks[y] ? tl_count_set(marks[y], (size_t)(m->frame.right - m->frame.left)) : 0;
    /* A plain map does not have what makes an editor's tiles solid, and so cannot differ in it. */
    return m->paintings || m->sides[0].map->own_art != m->sides[1].map->own_art ||
           compare_collision(c);
}

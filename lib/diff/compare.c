/* Comparing two maps or worlds: their own facts, tilesets, layers and objects. */
#include "diff/changes.h"
#include "map/footprint.h"

tl_diff *tl_diff_new(tl_context *ctx)
{
    tl_diff *diff = tl_alloc(ctx, 1, sizeof *diff);
    if (diff)
        diff->file_pairs.key_size = sizeof(uint64_t);
    return diff;
}

static void free_comparison(tl_comparison *found)
{
    TL_FREE_BUFFERS(&found->changes, &found->details);
    tl_pool_free(&found->pool);
}

void tl_diff_free(tl_diff *diff)
{
    if (!diff)
        return;
    for (size_t i = 0; i < TL_ITEMS(diff->comparisons, tl_comparison); i++)
        free_comparison(&TL_ITEM(diff->comparisons, tl_comparison, i));
    for (size_t i = 0; i < TL_ITEMS(diff->pictures, tl_image); i++)
        tl_image_free(&TL_ITEM(diff->pictures, tl_image, i));
    for (size_t i = 0; i < TL_ITEMS(diff->tilesets, void *); i++)
        tl_tileset_free(TL_ITEM(diff->tilesets, tl_tileset *, i));
    for (size_t i = 0; i < TL_ITEMS(diff->maps, void *); i++)
        tl_map_free(TL_ITEM(diff->maps, tl_map *, i));
    TL_FREE_BUFFERS(&diff->comparisons, &diff->pictures, &diff->tilesets, &diff->maps);
    tl_intern_free(&diff->file_pairs);
    tl_shelf_free(diff->shelf);
    free(diff);
}

bool tl_diff_is_empty(const tl_diff *diff)
{
    return !diff->comparisons.size;
}

static bool add_if_detailed(tl_comparer *c, tl_change change)
{
    return tl_first_loose_detail(&c->found) == TL_ITEMS(c->found.details, tl_detail) ||
           tl_add_change(c, change);
}

static bool add_detail(tl_comparer *c, tl_detail detail)
{
    return tl_buffer_add(c->match.ctx, &c->found.details, &detail, sizeof detail);
}

static bool add_values(tl_comparer *c, const char *key, tl_property from, tl_property to)
{
    const tl_property both[] = {from, to};
    const tl_property *p = TL_POOL_DUP(c->match.ctx, c->match.pool, both, 2);
    return p && add_detail(c, (tl_detail){key, false, {p, p + 1}});
}

static bool add_numbers(tl_comparer *c, const char *key, uint32_t from, uint32_t to)
{
    return add_values(c, key, (tl_property){"", TL_NUMBER, NULL, from},
                      (tl_property){"", TL_NUMBER, NULL, to});
}

/* For a name or uid that not every format has. */
static bool compare_stated(tl_comparer *c, const char *key, const char *from, const char *to)
{
    return !*from || !*to || !strcmp(from, to) ||
           add_values(c, key, (tl_property){"", TL_TEXT, from}, (tl_property){"", TL_TEXT, to});
}

/* A game may know a layer or object by its id, if that lasts. */
static bool compare_ids(tl_comparer *c, uint32_t from, uint32_t to)
{
    const tl_side *sides = c->match.sides;
    return !from || !to || from == to || !sides[0].traits.lasting_ids ||
           !sides[1].traits.lasting_ids || add_numbers(c, "id", from, to);
}

/* Details of two whole numbers, such as a size. */
static bool add_pairs(tl_comparer *c, const char *key, const int64_t from[2], const int64_t to[2])
{
    if (from[0] == to[0] && from[1] == to[1])
        return true;
    tl_property *p = tl_pool_alloc(c->match.ctx, c->match.pool, 6, sizeof *p);
    for (size_t i = 0; p && i < 4; i++) {
        p[i / 2] = (tl_property){key, TL_LIST, .members = &p[2 + i / 2 * 2], 2};
        p[2 + i] = (tl_property){"", TL_NUMBER, NULL, (double)(i < 2 ? from : to)[i % 2]};
    }
    return p && add_detail(c, (tl_detail){key, false, {p, p + 1}});
}

/* What an editor's map has only because of how it is stored, or to repeat a size. */
static bool is_implied(const tl_match *m, const tl_property *const pair[2])
{
    const tl_property *p = pair[pair[0] == NULL];
    bool inherited = p->inherited && (!pair[1] || pair[1]->inherited);
    return tl_is_bookkeeping(p) || (!m->by_tile && !strcmp(p->name, TL_MARK)) ||
           (inherited && !m->plain && (!strcmp(p->name, "width") || !strcmp(p->name, "height")));
}

static bool compare_properties(tl_comparer *c, const tl_facts r[2], const tl_properties lists[2],
                               bool of_user)
{
    const tl_property *pair[2];
    for (size_t next[2] = {0}; tl_next_properties(lists, 2, next, pair);) {
        if (is_implied(&c->match, pair) || tl_same_property(&r[0], pair[0], &r[1], pair[1]))
            continue;
        tl_detail detail = {pair[pair[0] == NULL]->name, of_user};
        for (unsigned side = 0; side < 2; side++)
            if (pair[side] && !(detail.values[side] = tl_shown_property(&r[side], pair[side])))
                return false;
        if (!add_detail(c, detail))
            return false;
    }
    return true;
}

/* Adds a detail for each difference. */
static bool compare_records(tl_comparer *c, const tl_facts r[2])
{
    for (size_t i = 0; i < r->count; i++) {
        if (tl_same_fact(&r[0], &r[1], i))
            continue;
        tl_detail detail = {r->facts[i].value.name};
        for (unsigned side = 0; side < 2 && tl_fact_is_shown(&r->facts[i]); side++)
            if (!(detail.values[side] = tl_shown_fact(&r[side], i)))
                return false;
        if (!add_detail(c, detail))
            return false;
    }
    return compare_properties(c, r, (tl_properties[]){r[0].extras, r[1].extras}, false) &&
           compare_properties(c, r, (tl_properties[]){r[0].properties, r[1].properties}, true);
}

static bool compare_headers(tl_comparer *c)
{
    tl_match *m = &c->match;
    const tl_map *from = m->sides[TL_OLD].map;
    const tl_map *to = m->sides[TL_NEW].map;
    tl_box box = m->sides[TL_OLD].box;
    tl_facts r[2];
    for (unsigned side = 0; side < 2; side++)
        tl_map_facts(m, side, &r[side]);
    return (!m->sides[TL_NEW].resized ||
            (add_pairs(c, "size", (int64_t[]){from->width, from->height},
                       (int64_t[]){to->width, to->height}) &&
             add_pairs(c, "top left", (int64_t[]){from->grid.origin_x, from->grid.origin_y},
                       (int64_t[]){box.left, box.top}))) &&
           (!m->sides[TL_OLD].traits.level || !m->sides[TL_NEW].traits.level ||
            (compare_stated(c, "name", from->name, to->name) &&
             compare_stated(c, "uid", from->uid, to->uid))) &&
           compare_records(c, r) &&
           add_if_detailed(
               c, (tl_change){TL_ABOUT_MAP, TL_CHANGED, m->paintings ? "painting" : "map", ""});
}

static tl_verb verb_of(tl_roster_row row)
{
    return row.at[TL_OLD] == TL_ABSENT   ? TL_ADDED
           : row.at[TL_NEW] == TL_ABSENT ? TL_REMOVED
                                         : TL_CHANGED;
}

static bool compare_tilesets(tl_comparer *c, tl_roster_row row)
{
    tl_match *m = &c->match;
    unsigned last = row.at[TL_NEW] != TL_ABSENT;
    tl_change change = {TL_ABOUT_TILESET, verb_of(row), "tileset",
                        m->sides[last].map->arts[row.at[last]].name};
    if (change.verb != TL_CHANGED)
        return tl_add_change(c, change);
    tl_facts r[2];
    const tl_art *arts[2];
    for (unsigned side = 0; side < 2; side++) {
        arts[side] = &m->sides[side].map->arts[row.at[side]];
        tl_art_facts(m, side, row.at[side], &r[side]);
    }
    bool ok = compare_records(c, r) && add_if_detailed(c, change);
    tl_art_tile tiles[2];
    change.kind = "tile";
    for (size_t next[2] = {0};
         ok && arts[0]->tiles != arts[1]->tiles && tl_next_tiles(arts, 2, next, tiles);) {
        for (unsigned side = 0; side < 2; side++)
            tl_tile_facts(m, side, &tiles[side], &r[side]);
        size_t before = c->found.details.size;
        ok = compare_records(c, r) &&
             (before == c->found.details.size ||
              ((change.name = tl_tile_name(m, m->arts.row_of[0][row.at[0]], tiles->id, 0)) &&
               tl_add_change(c, change)));
    }
    return ok;
}

/* The row of an object's layer, by which objects are in separate orders; or 0. */
static uint32_t list_of(const tl_match *m, const tl_roster *roster, unsigned side, uint32_t index)
{
    const tl_shape *shape =
        roster == &m->objects && !m->plain ? m->sides[side].map->objects[index].shape : NULL;
    return shape ? m->strata.row_of[side][shape->stratum] : 0;
}

/* Where a row of the old side is on the new one, with the lists in their old order; or NOWHERE. */
#define NOWHERE UINT64_MAX
static uint64_t new_place(const tl_match *m, const tl_roster *roster, uint32_t row)
{
    uint32_t index = roster->rows[row].at[TL_NEW];
    uint64_t list = list_of(m, roster, TL_OLD, row);
    return index == TL_ABSENT || list != list_of(m, roster, TL_NEW, index) ? NOWHERE
                                                                           : list << 32 | index;
}

/* For each row: whether it has kept its place in its list, as the most that can have. */
static bool *find_steady(const tl_match *m, const tl_roster *roster)
{
    bool *steady = tl_pool_alloc(m->ctx, m->pool, roster->count, sizeof *steady);
    /* ends[n] ends the best rising sequence of n + 1 rows so far. */
    uint32_t *ends = tl_pool_alloc(m->ctx, m->pool, 2 * (size_t)roster->count, sizeof *ends);
    if (!steady || !ends)
        return NULL;
    uint32_t *before = ends + roster->count;
    uint32_t length = 0;
    for (uint32_t row = 0; row < roster->counts[TL_OLD]; row++) {
        uint64_t place = new_place(m, roster, row);
        if ((steady[row] = place == NOWHERE))
            continue;
        uint32_t low = 0;
        for (uint32_t high = length; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (new_place(m, roster, ends[middle]) < place)
                low = middle + 1;
            else
                high = middle;
        }
        before[row] = low ? ends[low - 1] : TL_ABSENT;
        ends[low] = row;
        length += low == length;
    }
    for (uint32_t row = length ? ends[length - 1] : TL_ABSENT; row != TL_ABSENT; row = before[row])
        steady[row] = true;
    return steady;
}

static bool add_order(tl_comparer *c, tl_roster_row row)
{
    return add_numbers(c, "order", row.at[TL_OLD] + 1, row.at[TL_NEW] + 1);
}

static bool compare_layers(tl_comparer *c, uint32_t number, bool steady)
{
    tl_match *m = &c->match;
    tl_roster_row row = m->strata.rows[number];
    tl_change change = tl_change_of_plane(c, TL_ABOUT_LAYER, number);
    unsigned last = row.at[TL_NEW] != TL_ABSENT;
    const tl_stratum *s = &m->sides[last].map->strata[row.at[last]];
    change.verb = verb_of(row);
    /* A plain map cannot say whether it has an empty layer, or how its objects are grouped. */
    if (change.verb != TL_CHANGED)
        return (m->plain && s->kind != TL_IMAGE_LAYER) || tl_add_change(c, change);
    tl_facts r[2];
    for (unsigned side = 0; side < 2; side++)
        tl_stratum_facts(m, side, row.at[side], &r[side]);
    change.verb = steady ? TL_CHANGED : TL_MOVED;
    return (steady || add_order(c, row)) &&
           compare_ids(c, r[0].as.stratum.id, r[1].as.stratum.id) && compare_records(c, r) &&
           add_if_detailed(c, change);
}

static bool compare_objects(tl_comparer *c, tl_roster_row row, bool steady)
{
    tl_match *m = &c->match;
    tl_facts r[2];
    tl_change change = {TL_ABOUT_OBJECT, verb_of(row)};
    bool shaped = tl_row_is_shaped(m, row);
    for (unsigned side = 0; side < 2; side++) {
        if (row.at[side] == TL_ABSENT)
            continue;
        tl_object_facts(m, side, row.at[side], shaped, &r[side]);
        change.kind = r[side].as.object.kind;
        change.name = r[side].as.object.name;
        change.number = r[side].as.shape.id;
        change.places[side] = tl_plain_object_cells(&r[side].as.object);
    }
    if (change.verb != TL_CHANGED) {
        tl_properties lists[2] = {0};
        unsigned side = change.verb == TL_ADDED;
        lists[side] = r[side].properties;
        r[!side] = r[side];
        return compare_properties(c, r, lists, true) && tl_add_change(c, change);
    }
    /* An export sorts the objects of a plain map into layers. */
    bool reordered =
        !steady && m->sides[TL_OLD].traits.arranged == m->sides[TL_NEW].traits.arranged;
    const tl_shape *from = m->sides[TL_OLD].map->objects[row.at[TL_OLD]].shape;
    const tl_shape *to = m->sides[TL_NEW].map->objects[row.at[TL_NEW]].shape;
    size_t first = TL_ITEMS(c->found.details, tl_detail);
    if ((shaped &&
         !(compare_ids(c, from->id, to->id) && compare_stated(c, "uid", from->uid, to->uid))) ||
        !compare_records(c, r) || (reordered && !add_order(c, row)))
        return false;
    change.verb = TL_MOVED;
    for (size_t i = first; i < TL_ITEMS(c->found.details, tl_detail); i++) {
        const tl_detail *d = &TL_ITEM(c->found.details, tl_detail, i);
        if (d->of_user || (strcmp(d->key, "x") != 0 && strcmp(d->key, "y") != 0))
            change.verb = TL_CHANGED;
    }
    return add_if_detailed(c, change);
}

static bool compare_matched(tl_comparer *c)
{
    tl_match *m = &c->match;
    const bool *layers = find_steady(m, &m->strata);
    const bool *objects = find_steady(m, &m->objects);
    bool ok = layers && objects && compare_headers(c);
    for (uint32_t row = 0; ok && m->by_tile && row < m->arts.count; row++)
        ok = compare_tilesets(c, m->arts.rows[row]);
    for (uint32_t row = 0; ok && row < m->strata.count; row++)
        ok = compare_layers(c, row, layers[row]);
    ok = ok && tl_compare_cells(c);
    for (uint32_t row = 0; ok && row < m->objects.count; row++)
        ok = compare_objects(c, m->objects.rows[row], objects[row]);
    return ok && tl_compare_art(c);
}

/* A side without any art takes the other's, unless either has its own. Pictures that a map carries
 * count as a tileset only against a real one. */
static void choose_tilesets(tl_comparer *c)
{
    tl_page_side *sides = c->found.sides;
    for (unsigned side = 0; side < 2 && !sides[0].map->own_art && !sides[1].map->own_art; side++) {
        for (unsigned from = 0; from < 2; from++)
            if (sides[from].tileset && sides[from].tileset->ini_path &&
                (from == side || !c->tilesets[side]))
                c->tilesets[side] = sides[sides[side].tileset ? side : from].tileset;
        sides[side].tileset = sides[side].tileset ? sides[side].tileset : sides[!side].tileset;
    }
}

/* A painting is drawn from its file alone. */
static bool untint(tl_context *ctx, tl_pool *pool, const tl_map **painting)
{
    tl_map *view = TL_POOL_DUP(ctx, pool, *painting, 1);
    if (view)
        view->tint = NULL;
    return (*painting = view) != NULL;
}

/* `parts` are the maps' places in their worlds; or NULL. */
static bool compare_pair(tl_context *ctx, tl_diff *diff, const char *name,
                         const tl_page_side sides[2], bool paintings, const tl_world_part *parts)
{
    tl_comparer c = {diff,
                     {ctx, &c.found.pool, paintings, 2, {{sides[0].map}, {sides[1].map}}},
                     {NULL, {sides[0], sides[1]}, paintings}};
    bool ok = (c.found.name = tl_pool_copy(ctx, &c.found.pool, name)) != NULL;
    if (ok && sides[0].map && sides[1].map) {
        choose_tilesets(&c);
        ok = tl_match_open(&c.match) &&
             (!parts || add_pairs(&c, "place in the world", (int64_t[]){parts[0].x, parts[0].y},
                                  (int64_t[]){parts[1].x, parts[1].y})) &&
             compare_matched(&c);
        c.found.frame = c.match.frame;
        for (unsigned side = 0; side < 2; side++)
            c.found.boxes[side] = c.match.sides[side].box;
    } else if (ok) {
        unsigned side = sides[TL_NEW].map != NULL;
        c.found.frame = c.found.boxes[side] =
            (tl_box){0, 0, sides[side].map->width, sides[side].map->height};
        ok = tl_add_change(&c, (tl_change){TL_ABOUT_MAP, side ? TL_ADDED : TL_REMOVED,
                                           paintings ? "painting" : "map", ""});
    }
    for (unsigned side = 0; ok && paintings && side < 2; side++)
        ok = !sides[side].map || untint(ctx, &c.found.pool, &c.found.sides[side].map);
    tl_match_free(&c.match);
    bool kept = ok && c.found.changes.size &&
                (ok = tl_buffer_add(ctx, &diff->comparisons, &c.found, sizeof c.found));
    if (!kept)
        free_comparison(&c.found);
    return ok;
}

static bool same_level(const tl_map *a, const tl_map *b)
{
    /* A mere number is given anew on each branch, and goes when LDtk upgrades the project. */
    const bool unique =
        a->uid[strspn(a->uid, "0123456789")] && b->uid[strspn(b->uid, "0123456789")];
    return unique ? !strcmp(a->uid, b->uid) : !strcmp(a->name, b->name);
}

/* The part of `in` that is this map, looking first at its own index; its map is NULL if none is. */
static tl_world_part find_part(const tl_map *in, const tl_map *map, size_t index)
{
    for (size_t i = 0; i < tl_part_count(in); i++)
        if (same_level(tl_part_of(in, (index + i) % tl_part_count(in)).map, map))
            return tl_part_of(in, (index + i) % tl_part_count(in));
    return (tl_world_part){0};
}

bool tl_compare(tl_context *ctx, tl_diff *diff, const char *name, const tl_page_side sides[2],
                tl_manner manner)
{
    if (!(sides[0].map && sides[0].map->part_count) && !(sides[1].map && sides[1].map->part_count))
        return compare_pair(ctx, diff, name, sides, manner == TL_AS_PAINTINGS, NULL);
    TL_OWNED(tl_pool) pool = {0};
    bool ok = true;
    for (unsigned side = 0; side < 2; side++) {
        for (size_t i = 0; ok && i < tl_part_count(sides[side].map); i++) {
            tl_world_part parts[2];
            parts[side] = tl_part_of(sides[side].map, i);
            parts[!side] = find_part(sides[!side].map, parts[side].map, i);
            if (parts[!side].map &&
                (side == TL_OLD ||
                 (manner == TL_BY_PLACES && parts[0].x == parts[1].x && parts[0].y == parts[1].y)))
                continue;
            const char *full = tl_pool_printf(ctx, &pool, "%s: %s", name, parts[side].map->name);
            tl_page_side pair[] = {{parts[0].map, sides[0].tileset},
                                   {parts[1].map, sides[1].tileset}};
            ok = full && compare_pair(ctx, diff, full, pair, false, parts);
        }
    }
    return ok;
}

bool tl_diff_maps(tl_context *ctx, tl_diff *diff, const char *name, tl_page_side before,
                  tl_page_side after)
{
    return (!before.map && !after.map) ||
           tl_compare(ctx, diff, name, (tl_page_side[]){before, after}, TL_AS_MAPS);
}

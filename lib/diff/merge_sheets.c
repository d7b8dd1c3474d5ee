/* Following a sheet that one side has made wider or narrower. A tile is its place on the sheet, so
 * the other versions are replaced by views whose ids count in the new columns. */
#include "diff/merge.h"

/* A cell or object that shows a tile of the art `row`; `was` is TL_ABSENT if the base does not. */
typedef struct {
    uint32_t row, was, is;
} use;

typedef struct {
    uint32_t from, to; /* columns */
    bool unsure;       /* tiles that were moved or repainted would look the same */
} recount;

static uint32_t new_id(recount r, uint32_t id)
{
    uint64_t moved = (uint64_t)(id / r.from) * r.to + id % r.from;
    return id % r.from < r.to && moved < TL_LOST_TILE ? (uint32_t)moved : TL_LOST_TILE;
}

static const tl_art *art_at(const tl_match *m, unsigned side, uint32_t row)
{
    uint32_t index = m->arts.rows[row].at[side];
    return index == TL_ABSENT ? NULL : &m->sides[side].map->arts[index];
}

/* Gives 0 if it is not known, or if the sheet is not cut as in the base. */
static uint32_t columns_at(const tl_match *m, unsigned side, uint32_t row)
{
    const tl_art *base = art_at(m, TL_BASE, row);
    const tl_art *art = art_at(m, side, row);
    if (!art || !*art->sheet.path || !art->tile_width || art->tile_width != base->tile_width)
        return 0;
    return art->columns ? art->columns
                        : (uint32_t)tl_tiles_along(art->sheet.width, art->tile_width, art);
}

static bool add_use(const tl_match *m, unsigned side, tl_tile_ref was, tl_tile_ref is,
                    tl_buffer *uses)
{
    if (!is.art)
        return true;
    uint32_t row = m->arts.row_of[side][is.art - 1];
    const use u = {row, was.art == row + 1 ? was.id : TL_ABSENT, is.id};
    return (uses->size && !memcmp((char *)uses->data + uses->size - sizeof u, &u, sizeof u)) ||
           tl_buffer_add(m->ctx, uses, &u, sizeof u);
}

/* Lists what a side shows, from about so many rows of each layer. */
static bool list_uses(const tl_match *m, unsigned side, uint32_t lines, tl_buffer *uses)
{
    const tl_side *base = m->sides;
    const tl_side *own = &m->sides[side];
    const tl_box both = tl_box_shared(base->box, own->box);
    bool ok = true;
    for (uint32_t i = 0; i < m->strata.counts[side]; i++) {
        const tl_stratum *s = &own->map->strata[i];
        uint32_t old = m->strata.rows[m->strata.row_of[side][i]].at[TL_BASE];
        for (int64_t y = both.top; s->kind == TL_TILE_LAYER && y < both.bottom;
             y += 1 + own->map->height / lines) {
            for (int64_t x = both.left; ok && x < both.right; x++) {
                tl_content is = tl_map_get(own->map, s->layer, (uint32_t)(x - own->box.left),
                                           (uint32_t)(y - own->box.top));
                tl_content was = {0};
                if (is.tile.art && old != TL_ABSENT)
                    was = tl_map_get(base->map, base->map->strata[old].layer,
                                     (uint32_t)(x - base->box.left), (uint32_t)(y - base->box.top));
                ok = add_use(m, side, was.tile, is.tile, uses);
            }
        }
    }
    for (uint32_t i = 0; ok && i < m->objects.counts[side]; i++) {
        uint32_t old = m->objects.rows[m->objects.row_of[side][i]].at[TL_BASE];
        const tl_shape *was = old == TL_ABSENT ? NULL : base->map->objects[old].shape;
        const tl_shape *is = own->map->objects[i].shape;
        ok = !is || add_use(m, side, was ? was->tile : (tl_tile_ref){0}, is->tile, uses);
    }
    return ok;
}

/* Of the uses whose ids the recount changes: how many have followed it, or have stayed. */
typedef struct {
    size_t all, followed, stayed;
    bool varied;       /* not all that followed are one tile */
    bool several_rows; /* nor from one row of the sheet */
} tally;

static tally tally_uses(const tl_buffer *uses, uint32_t row, recount r)
{
    tally t = {0};
    uint32_t latest = 0;
    for (size_t i = 0; i < TL_ITEMS(*uses, use); i++) {
        const use *u = &TL_ITEM(*uses, use, i);
        if (u->row != row || u->was == TL_ABSENT || new_id(r, u->was) == u->was)
            continue;
        t.all++;
        t.stayed += u->is == u->was;
        if (u->is != new_id(r, u->was))
            continue;
        t.several_rows |= t.followed && u->is / r.to != latest / r.to;
        t.varied |= t.followed++ && u->is != latest;
        latest = u->is;
    }
    return t;
}

/* All versions read a tileset's own file as it is now, with either the old columns or the new. So
 * only a side's ids can tell of a change: all of them have moved as that would move them. That is
 * sure only for several rows of the sheet, which move by different amounts. */
static recount infer_recount(const tl_buffer *uses, uint32_t row, uint32_t columns)
{
    enum { MOST_TRIES = 16 };
    for (size_t i = 0, tries = 0; i < TL_ITEMS(*uses, use) && tries < MOST_TRIES; i++) {
        const use *u = &TL_ITEM(*uses, use, i);
        if (u->row != row || u->was == TL_ABSENT || u->was == u->is)
            continue;
        tries++;
        for (unsigned file_is_new = 0; file_is_new < 2; file_is_new++) {
            uint32_t known = file_is_new ? u->is : u->was;
            uint32_t other = file_is_new ? u->was : u->is;
            uint32_t count = known >= columns && other > known % columns
                                 ? (other - known % columns) / (known / columns)
                                 : 0;
            recount r = file_is_new ? (recount){count, columns} : (recount){columns, count};
            tally t = count && new_id(r, u->was) == u->is ? tally_uses(uses, row, r) : (tally){0};
            r.unsure = !t.several_rows || 2 * t.followed <= t.all;
            if (t.varied && t.stayed * 16 <= t.followed)
                return r;
        }
    }
    return (recount){columns, columns};
}

/* A picture that was moved has all its tiles again in other cells. A recount leaves at least the
 * lowest or the highest of the old ids unused. */
static bool were_moved(const tl_match *m, unsigned side, uint32_t row, recount r, bool *moved)
{
    TL_OWNED(tl_buffer) uses = {0};
    TL_OWNED(tl_intern) placed = {.key_size = sizeof(uint32_t)};
    uint32_t number = 0;
    if (!list_uses(m, side, UINT32_MAX, &uses))
        return false;
    for (size_t i = 0; i < TL_ITEMS(uses, use); i++) {
        const use *u = &TL_ITEM(uses, use, i);
        if (u->row == row && u->was != u->is && !tl_intern_add(m->ctx, &placed, &u->is, &number))
            return false;
    }
    *moved = true;
    for (size_t i = 0; i < TL_ITEMS(uses, use); i++) {
        const use *u = &TL_ITEM(uses, use, i);
        if (u->row == row && u->was != TL_ABSENT && u->was != u->is && u->is == new_id(r, u->was))
            *moved &= tl_intern_find(&placed, &u->was, &number);
    }
    return true;
}

/* A copy, in the pool, of all that names tiles. */
static bool recount_art(tl_match *m, tl_art *art, recount r)
{
    tl_art_tile *tiles = tl_pool_alloc(m->ctx, m->pool, art->tile_entry_count, sizeof *tiles);
    size_t count = 0;
    for (size_t i = 0; tiles && i < art->tile_entry_count; i++) {
        tl_art_tile tile = art->tiles[i];
        tl_frame *frames = tl_pool_alloc(m->ctx, m->pool, tile.frame_count, sizeof *frames);
        if (!frames)
            return false;
        for (size_t k = 0; k < tile.frame_count; k++)
            frames[k] = (tl_frame){new_id(r, tile.frames[k].id), tile.frames[k].milliseconds};
        tile.frames = frames;
        if ((tile.id = new_id(r, tile.id)) != TL_LOST_TILE)
            tiles[count++] = tile;
    }
    art->tile_entry_count = count;
    return (art->tiles = tiles) != NULL;
}

static bool recount_side(tl_merger *g, unsigned side, uint32_t row, recount r)
{
    tl_match *m = &g->match;
    uint32_t art = m->arts.rows[row].at[side] + 1;
    tl_map *view = tl_view_side(g, side);
    if (!view || (!*view->arts[art - 1].path && !recount_art(m, &view->arts[art - 1], r)))
        return false;
    for (tl_layer *layer = view->layers; layer < view->layers + view->layer_count; layer++) {
        if (!layer->palette)
            continue;
        tl_content *palette = TL_POOL_DUP(m->ctx, m->pool, layer->palette, layer->palette_size);
        if (!(layer->palette = palette))
            return false;
        for (tl_content *at = palette; at < palette + layer->palette_size; at++)
            at->tile.id = at->tile.art == art ? new_id(r, at->tile.id) : at->tile.id;
    }
    for (size_t i = 0; i < view->object_count; i++) {
        tl_shape *shape = (tl_shape *)view->objects[i].shape;
        if (shape && shape->tile.art == art)
            shape->tile.id = new_id(r, shape->tile.id);
    }
    return true;
}

/* Notes a conflict if a side has placed tiles whose ids `r` would change, or any if that is zeroed,
 * when the other's ids do not follow its new sheet. */
static bool doubt_new_tiles(tl_merger *g, unsigned side, uint32_t row, recount r)
{
    const tl_match *m = &g->match;
    TL_OWNED(tl_buffer) uses = {0};
    if (!list_uses(m, side, UINT32_MAX, &uses))
        return false;
    for (size_t i = 0; i < TL_ITEMS(uses, use); i++) {
        const use *u = &TL_ITEM(uses, use, i);
        if (u->row == row && u->was != u->is && (!r.from || new_id(r, u->is) != u->is))
            return tl_note_conflict(g, (tl_box){0},
                                    "tileset \"%s\": one side %s its sheet in another way, so "
                                    "the other's new tiles may show other pictures",
                                    art_at(m, side, row)->name,
                                    r.unsure ? "has either repainted some tiles, or cuts" : "cuts");
    }
    return true;
}

/* The editor's own data on a tileset may name tiles too, in ways that are not followed. */
static bool doubt_extras(tl_merger *g, unsigned side, uint32_t row)
{
    tl_match *m = &g->match;
    tl_facts r[2];
    tl_art_facts(m, TL_BASE, row, &r[0]);
    tl_art_facts(m, side, m->arts.rows[row].at[side], &r[1]);
    return *r[1].as.art.path || tl_same_properties(&r[0], r[0].extras, &r[1], r[1].extras) ||
           tl_note_conflict(g, (tl_box){0},
                            "tileset \"%s\": one side has changed its columns, and the other its "
                            "terrains or other settings",
                            r[1].as.art.name);
}

/* Whether a side has the sheet in tiles of another size than the other side. */
static bool is_recut(const tl_match *m, unsigned side, unsigned other, uint32_t row)
{
    const tl_art *a = art_at(m, side, row);
    const tl_art *b = art_at(m, other, row);
    return a && b && *a->sheet.path && *b->sheet.path &&
           (a->tile_width != b->tile_width || a->tile_height != b->tile_height);
}

static bool follow_sheet(tl_merger *g, uint32_t row, const tl_buffer uses[TL_MOST_SIDES])
{
    const tl_match *m = &g->match;
    uint32_t columns[TL_MOST_SIDES];
    for (unsigned side = 0; side < TL_MOST_SIDES; side++)
        columns[side] = columns_at(m, side, row);
    if (is_recut(m, TL_OURS, TL_THEIRS, row))
        return doubt_new_tiles(g, is_recut(m, TL_BASE, TL_OURS, row) ? TL_THEIRS : TL_OURS, row,
                               (recount){0});
    const uint32_t stated = columns[TL_BASE];
    if (!stated)
        return true;
    recount changes[TL_MOST_SIDES] = {0};
    for (unsigned side = TL_OURS; side <= TL_THEIRS; side++) {
        changes[side] = columns[side] == stated && *art_at(m, side, row)->path
                            ? infer_recount(&uses[side], row, stated)
                            : (recount){stated, columns[side] ? columns[side] : stated};
        bool moved = false;
        if (changes[side].unsure && !were_moved(m, side, row, changes[side], &moved))
            return false;
        changes[side] = moved ? (recount){stated, stated} : changes[side];
    }
    unsigned changer = changes[TL_OURS].from != changes[TL_OURS].to ? TL_OURS : TL_THEIRS;
    unsigned other = TL_OURS + TL_THEIRS - changer;
    const recount r = changes[changer];
    const recount rest = {changes[other].from == changes[other].to ? r.from : changes[other].to,
                          r.to};
    if (r.from == r.to)
        return true;
    bool behind = columns[other] && rest.from != rest.to;
    if (r.unsure || changes[other].unsure)
        return !behind || doubt_new_tiles(g, other, row, (recount){rest.from, rest.to, true});
    tally t = tally_uses(&uses[changer], row, r);
    if (2 * t.stayed > t.all)
        return !behind || doubt_new_tiles(g, other, row, rest);
    return recount_side(g, TL_BASE, row, r) &&
           (!behind || (doubt_extras(g, other, row) && recount_side(g, other, row, rest)));
}

bool tl_follow_sheets(tl_merger *g)
{
    enum { LINES = 64 };
    const tl_match *m = &g->match;
    tl_buffer uses[TL_MOST_SIDES] = {0};
    if (!m->by_tile || !m->arts.counts[TL_BASE])
        return true;
    bool ok = list_uses(m, TL_OURS, LINES, &uses[TL_OURS]) &&
              list_uses(m, TL_THEIRS, LINES, &uses[TL_THEIRS]);
    for (uint32_t row = 0; ok && row < m->arts.counts[TL_BASE]; row++)
        ok = follow_sheet(g, row, uses);
    TL_FREE_BUFFERS(&uses[TL_OURS], &uses[TL_THEIRS]);
    return ok;
}

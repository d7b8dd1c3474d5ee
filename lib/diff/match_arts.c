/* Which tileset is which. */
#include "diff/pairing.h"

enum {
    BY_FILE,
    BY_FILE_BESIDE, /* the same place beside each side's map */
    BY_NAME_AND_SHEET,
    BY_SHEET,
    BY_WAY_DOWN, /* the same path but for its leading "../", since the map has moved */
    BY_NAME,
    ROUNDS
};

static const tl_art *art_of(const tl_match *m, unsigned side, uint32_t index)
{
    return &m->sides[side].map->arts[index];
}

static const char *file_of(const tl_art *art)
{
    return *art->path ? art->path : art->sheet.path;
}

bool tl_art_is_missing(const tl_art *art)
{
    return *file_of(art) && !tl_is_file(file_of(art));
}

static const char *way_down(const tl_map *map, const tl_art *art)
{
    const char *path = tl_stated_path(map, file_of(art));
    while (tl_after(path, "../"))
        path += 3;
    return path;
}

static bool sign_of(const tl_round *r, unsigned side, uint32_t index, uint64_t *sign)
{
    const tl_match *m = r->match;
    const tl_map *map = m->sides[side].map;
    const tl_art *art = &map->arts[index];
    const char *text = r->round <= BY_FILE_BESIDE ? art->path
                       : r->round == BY_WAY_DOWN  ? way_down(map, art)
                                                  : tl_path_name(art->sheet.path);
    if (r->round == BY_NAME || r->round == BY_NAME_AND_SHEET) {
        *sign = tl_hash_text(art->name, r->round == BY_NAME ? 1 : tl_hash_text(text, 1));
        return true;
    }
    if (*text && r->round <= BY_FILE_BESIDE)
        text = tl_path_from(m->ctx, m->pool, r->round == BY_FILE ? "/" : map->source, text);
    else if (*text && r->round == BY_SHEET)
        text = tl_path_from(m->ctx, m->pool, map->source, art->sheet.path);
    *sign = text && *text ? tl_hash_text(text, 1) : 0;
    return text != NULL;
}

static bool fit(const tl_round *r, uint32_t from, uint32_t to)
{
    const tl_match *m = r->match;
    const tl_art *a = art_of(m, r->from, from);
    const tl_art *b = art_of(m, r->to, to);
    if (r->round <= BY_FILE_BESIDE)
        return tl_same_path(m, r->from, a->path, r->to, b->path);
    if (r->round == BY_WAY_DOWN)
        return tl_art_is_missing(a) && (*a->path || !strcmp(a->name, b->name));
    if (r->round == BY_NAME) /* a comparison then lists how they differ */
        return !tl_is_merging(m) && !strcmp(a->name, b->name);
    if (!tl_same_path(m, r->from, a->sheet.path, r->to, b->sheet.path))
        return false;
    if (r->round == BY_SHEET)
        return a->tile_width == b->tile_width && a->tile_height == b->tile_height;
    /* A missing file is named after itself, and has no sheet. */
    return !strcmp(a->name, b->name) &&
           (*a->sheet.path || !(tl_art_is_missing(a) || tl_art_is_missing(b)));
}

/* Where one tileset's tiles are used. */
typedef struct {
    tl_intern places; /* a layer's row, a tile's id, and a cell or an object's id */
    tl_buffer counts;
    size_t total, shared;
} usage;

static void usage_free(usage *u)
{
    tl_intern_free(&u->places);
    tl_buffer_free(&u->counts);
}

/* The first side counts its uses up, and another counts them down. */
static bool count_use(tl_context *ctx, usage *u, unsigned side, const uint32_t place[3])
{
    uint32_t number = 0;
    if (side) {
        bool found = u->counts.data && tl_intern_find(&u->places, place, &number) &&
                     TL_ITEM(u->counts, uint32_t, number);
        if (found)
            TL_ITEM(u->counts, uint32_t, number)--;
        u->shared += found;
        return true;
    }
    if (!tl_intern_add(ctx, &u->places, place, &number) ||
        !tl_buffer_pad(ctx, &u->counts, u->places.count * sizeof(uint32_t)))
        return false;
    TL_ITEM(u->counts, uint32_t, number)++;
    u->total++;
    return true;
}

static bool count_uses(const tl_match *m, usage *u, unsigned side, uint32_t art, bool by_cell)
{
    enum { LINES = 256 };
    const tl_map *map = m->sides[side].map;
    bool ok = true;
    for (uint32_t i = 0; i < m->strata.counts[side]; i++) {
        const tl_stratum *s = &map->strata[i];
        for (uint32_t y = 0; s->kind == TL_TILE_LAYER && y < map->height;
             y += by_cell ? 1 + map->height / LINES : 1) {
            for (uint32_t x = 0; ok && x < map->width; x++) {
                tl_tile_ref tile = tl_map_get(map, s->layer, x, y).tile;
                uint32_t place[] = {m->strata.row_of[side][i], tile.id,
                                    by_cell ? y * map->width + x : 0};
                ok = tile.art != art + 1 || count_use(m->ctx, u, side, place);
            }
        }
    }
    for (size_t i = 0; ok && i < map->object_count; i++) {
        const tl_shape *s = map->objects[i].shape;
        ok = !s || s->tile.art != art + 1 ||
             count_use(m->ctx, u, side, (uint32_t[]){TL_ABSENT, s->tile.id, s->id});
    }
    return ok;
}

/* A tileset whose file is renamed or moved is known by its tiles, most of which still lie where
 * they did. Two that can both be read, and are not called the same, are different. */
static bool follow_renames(tl_match *m, unsigned side)
{
    const tl_map *base = m->sides->map;
    const tl_map *map = m->sides[side].map;
    bool by_cell = base->width == map->width && base->height == map->height;
    for (uint32_t row = 0; row < base->art_count; row++) {
        for (uint32_t i = 0; m->arts.rows[row].at[side] == TL_ABSENT && i < map->art_count; i++) {
            const tl_art *was = &base->arts[row];
            const tl_art *is = &map->arts[i];
            if (m->arts.row_of[side][i] != TL_ABSENT ||
                !(!strcmp(was->name, is->name) || tl_art_is_missing(was) || tl_art_is_missing(is)))
                continue;
            TL_OWNED(usage) u = {{.key_size = 3 * sizeof(uint32_t)}};
            if (!count_uses(m, &u, 0, row, by_cell) || !count_uses(m, &u, side, i, by_cell))
                return false;
            if (2 * u.shared > u.total)
                tl_pair(&m->arts, row, side, i);
        }
    }
    return true;
}

bool tl_match_arts(tl_match *m)
{
    return tl_fill_roster(
        m, &(tl_sort){&m->arts, sign_of, fit, follow_renames, ROUNDS,
                      .shared = 1 << BY_FILE | 1 << BY_FILE_BESIDE | 1 << BY_NAME_AND_SHEET});
}

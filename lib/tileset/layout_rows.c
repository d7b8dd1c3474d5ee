/* Layouts from rows of shapes: the built-in ones, and [Layout] sections. */
#include "tileset/layout.h"

static const char *const names[] = {"blob47", "blob7x7", "blob11x5", "a2",  "xp", "nine",
                                    "a4",     "sides16", "corner16", "lpc", NULL};

/* In the order of `names`. */
static const struct {
    bool corners;
    const char *rows[8];
} built_in[] = {
    /* clang-format off */
    {false, {"16 20 84 80 213  92 116  87 28 125 124 112",
             "17 21 85 81  29 127 253 113 31 119   - 245",
             " 1  5 69 65  23 223 247 209 95 255 221 241",
             " 0  4 68 64 117  71 197  93  7 199 215 193"}},
    {false, {" 0   4  92 124 116  80   -",
             "16  20  87 223 241  21  64",
             "29 117  85  71 221 125 112",
             "31 253 113  28 127 247 209",
             "23 199 213  95 255 245  81",
             " 5  84  93 119 215 193  17",
             " -   1   7 197  69  68  65"}},
    {false, {"28 124 112 16 20 116  92  80  84 221   -",
             "31 255 241 17 23 247 223 209 215 119   -",
             " 7 199 193  1 29 253 127 113 125  93 117",
             " 4  68  64  0  5 197  71  65  69  87 213",
             " -   -   -  - 21 245  95  81  85   -   -"}},
    {false, {"- 85", "28 112", "7 193"}},
    {false, {"- - 85", "28 124 112", "31 255 241", "7 199 193"}},
    {false, {"28 124 112", "31 255 241", "7 199 193"}},
    {false, {"28 112", "7 193"}},
    {false, {"S ES ESW SW", "NS NES NESW NSW", "N NE NEW NW", "0 E EW W"}},
    {true,  {"4 10 13 12", "9 14 15 7", "2 3 11 5", "0 8 6 1"}},
    {true,  {"- 7 11", "- 13 14", "8 12 4", "10 15*17 5", "2 3 1", "15 15 15"}}
    /* clang-format on */
};

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    tl_place place;
    tl_block_layout layout;
    tl_buffer tiles;
} draft;

const char *const *tl_built_in_layouts(void)
{
    return names;
}

const char *const *tl_built_in_rows(const char *name)
{
    return built_in[tl_find_word(name, names)].rows;
}

static bool read_sides(const char *word, int64_t *shape)
{
    static const char letters[] = "NnEeSsWw";
    for (*shape = 0; *word; word++) {
        const char *letter = strchr(letters, *word);
        int64_t bit = letter ? 1 << ((letter - letters) & ~1) : 0;
        if (!bit || *shape & bit)
            return false;
        *shape |= bit;
    }
    return *shape;
}

static bool read_shape(draft *d, const char *word, uint8_t *shape)
{
    int64_t number = 0;
    bool corners = d->layout.kind == TL_BY_CORNERS;
    if (corners && !tl_parse_int(word, 0, 15, &number))
        return tl_fail(d->ctx, d->place,
                       "\"%.40s\" is no set of corners; add up 1 for top left, 2 top right, 4 "
                       "bottom left and 8 bottom right, or write - for no tile",
                       word);
    if (!corners && !tl_parse_int(word, 0, 255, &number) && !read_sides(word, &number))
        return tl_fail(d->ctx, d->place,
                       "\"%.40s\" is no shape; write the sides that join, out of NESW, or 0 for "
                       "none, - for no tile, or a blob number up to 255",
                       word);
    *shape = tl_shape_of(d->layout.kind, (unsigned)number);
    return *shape == number ||
           tl_fail(d->ctx, d->place,
                   "%s has a diagonal without both sides beside it; write %u, or add Corners = "
                   "yes if these numbers are corners",
                   word, *shape);
}

static bool add_shape(draft *d, char *word, uint32_t column)
{
    int64_t weight = 1;
    char *star = strchr(word, '*');
    if (star && !tl_parse_int(star + 1, 1, TL_MAX_LAYOUT_WEIGHT, &weight))
        return tl_fail(d->ctx, d->place,
                       "\"%.40s\" has no weight from 1 to %d; write it as 255*10, without spaces",
                       word, TL_MAX_LAYOUT_WEIGHT);
    if (star)
        *star = '\0';
    tl_layout_tile tile = {(uint16_t)column, (uint16_t)d->layout.rows, (uint16_t)weight};
    return read_shape(d, word, &tile.shape) && tl_buffer_add(d->ctx, &d->tiles, &tile, sizeof tile);
}

/* A tile may serve several shapes, with / between them. */
static bool read_tile(draft *d, char *shapes, uint32_t column)
{
    for (char *word; (word = tl_next_item(&shapes, "/"));)
        if (!add_shape(d, word, column))
            return false;
    return true;
}

static bool read_row(draft *d, const char *text)
{
    tl_block_layout *layout = &d->layout;
    char *list = tl_pool_copy(d->ctx, d->pool, text);
    if (!list)
        return false;
    uint32_t column = 0;
    for (char *word; (word = tl_next_item(&list, ", \t"));) {
        if (!*word)
            continue;
        if (column == TL_MAX_LAYOUT_SIDE || layout->rows == TL_MAX_LAYOUT_SIDE)
            return tl_fail(d->ctx, d->place,
                           "%s is past the limit of %d tiles each way; leave out what is not used",
                           layout->name, TL_MAX_LAYOUT_SIDE);
        if (strcmp(word, "-") != 0 && !read_tile(d, word, column))
            return false;
        column++;
    }
    if (!column)
        return tl_fail(d->ctx, d->place, "this row is empty; write - for each tile to pass over");
    if (layout->rows++ && column != layout->columns)
        return tl_fail(d->ctx, d->place,
                       "this row has %u tile%s, but the first has %u; write - where there is none",
                       column, TL_PLURAL(column), layout->columns);
    layout->columns = column;
    return true;
}

static bool add_layout(draft *d, tl_block_layout **known)
{
    tl_block_layout *layout = tl_pool_alloc(d->ctx, d->pool, 1, sizeof *layout);
    d->layout.count = TL_ITEMS(d->tiles, tl_layout_tile);
    if (!layout || !(d->layout.tiles = tl_pool_alloc(d->ctx, d->pool, 1, d->tiles.size)))
        return false;
    *layout = d->layout;
    memcpy(layout->tiles, d->tiles.data, d->tiles.size);
    unsigned bits = 0;
    for (size_t i = 0; i < layout->count; i++)
        bits |= layout->tiles[i].shape;
    if (layout->kind == TL_BY_NEIGHBOURS && (bits & TL_JOIN_SIDES) == bits)
        layout->kind = TL_BY_SIDES;
    tl_layout_finish(layout);
    layout->next = *known;
    *known = layout;
    return true;
}

static const tl_block_layout *listed(const tl_block_layout *known, const char *name)
{
    while (known && !tl_same_word(known->name, name))
        known = known->next;
    return known;
}

bool tl_layout_read(tl_context *ctx, tl_pool *pool, const tl_ini_section *section,
                    tl_block_layout **known)
{
    enum { ROW, CORNERS, KEYS };
    static const char *const keys[] = {"Row", "Corners", NULL};
    const tl_ini_entry *found[KEYS] = {0};
    const char *name = section->label;
    bool corners = false;
    if (!*name || strpbrk(name, " \t"))
        return tl_fail(ctx, section->place,
                       "a layout needs a name of one word; write it as [Layout pickets]");
    if (listed(*known, name) || tl_find_word(name, names) >= 0)
        return tl_fail(ctx, section->place, "there is a layout named %s already; rename this one",
                       name);
    if (!tl_ini_collect(ctx, section, keys, "Row", found) ||
        !tl_ini_bool(ctx, found[CORNERS], &corners))
        return false;
    draft d = {ctx, pool, .layout = {name, corners ? TL_BY_CORNERS : TL_BY_NEIGHBOURS}};
    bool ok = true;
    for (const tl_ini_entry *entry = section->entries; ok && entry; entry = entry->next) {
        d.place = entry->place;
        ok = !tl_same_word(entry->key, "Row") || read_row(&d, entry->value);
    }
    if (ok && !d.tiles.size)
        ok = tl_fail(ctx, section->place, "%s has no tiles; add lines such as Row = ES SW", name);
    ok = ok && add_layout(&d, known);
    tl_buffer_free(&d.tiles);
    return ok;
}

static void report_unknown(tl_context *ctx, const tl_block_layout *known, const char *name,
                           tl_place place)
{
    const char *all[64] = {0};
    size_t count = TL_COUNT(built_in);
    memcpy(all, names, count * sizeof *all);
    for (; known && count + 1 < TL_COUNT(all); known = known->next)
        if (tl_find_word(known->name, names) < 0)
            all[count++] = known->name;
    tl_hint hint = tl_suggest(name, all);
    tl_set_error(ctx, TL_INVALID, place, "there is no layout \"%s\"; %s%s", name, hint.text,
                 hint.near ? "" : ", or describe it in a [Layout] section");
}

const tl_block_layout *tl_layout_find(tl_context *ctx, tl_pool *pool, tl_block_layout **known,
                                      const char *name, tl_place place)
{
    const tl_block_layout *layout = listed(*known, name);
    if (layout)
        return layout;
    int index = tl_find_word(name, names);
    if (index < 0) {
        report_unknown(ctx, *known, name, place);
        return NULL;
    }
    tl_layout_kind kind = built_in[index].corners ? TL_BY_CORNERS : TL_BY_NEIGHBOURS;
    draft d = {ctx, pool, place, {names[index], kind}};
    bool ok = true;
    for (const char *const *row = built_in[index].rows; ok && *row; row++)
        ok = read_row(&d, *row);
    ok = ok && d.tiles.size && add_layout(&d, known);
    tl_buffer_free(&d.tiles);
    return ok ? *known : NULL;
}

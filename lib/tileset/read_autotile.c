/* Autotile and Joins lines. */
#include "tileset/wang.h"

typedef struct line {
    tl_picture picture;
    tl_autotile autotile;
    char *against;      /* the names, or NULL */
    tl_wang_color wang; /* its path is NULL for a block */
    struct line *next;
} line;

typedef struct {
    const char *name;
    unsigned defined_at;
    tl_animation animation;
    line *lines;
    const tl_ini_entry *joins;
} autotiled;

/* Ends the text at the first of these words outside quotes, and gives what follows; or NULL. */
static char *cut_at(char *text, const char *const *words, bool keep_word)
{
    char *closing = *text && strchr("\"'", *text) ? strchr(text + 1, *text) : NULL;
    for (char *at = closing ? closing : text; *at; at++) {
        for (const char *const *word = words; *word; word++) {
            char *end = (char *)tl_after(at, *word);
            if (!end || (*end && *end != ' '))
                continue;
            char *rest = end + (*end != '\0');
            *(keep_word ? end : at) = '\0';
            return tl_trim(rest);
        }
    }
    return NULL;
}

/* Gives the colour's name, if the text starts with one of Tiled's files. */
static char *cut_wang_color(char *text)
{
    static const char *const endings[] = {".tsx", ".tsj", ".json", NULL};
    char *closing = *text && strchr("\"'", *text) ? strchr(text + 1, *text) : NULL;
    if (!closing)
        return cut_at(text, endings, true);
    char quote = *closing;
    *closing = '\0';
    if (tl_find_word(tl_path_extension(text), endings) < 0) {
        *closing = quote;
        return NULL;
    }
    memmove(text, text + 1, (size_t)(closing - text));
    return tl_trim(closing + 1);
}

static bool read_line(tl_tileset_builder *builder, const tl_ini_entry *entry, line *l)
{
    static const char *const against[] = {" against", NULL};
    tl_context *ctx = builder->ctx;
    tl_pool *pool = tl_builder_pool(builder);
    char *text = tl_pool_copy(ctx, pool, entry->value);
    if (!text)
        return false;
    for (char *tab = text; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    l->against = cut_at(text, against, false);
    l->autotile.place = entry->place;
    char *color = cut_wang_color(text = tl_trim(text));
    if (color) {
        bool ok = tl_builder_picture(builder, entry->place, text, &l->picture) &&
                  tl_read_wang_color(builder, l->picture.path, tl_ini_unquote(color), entry->place,
                                     &l->wang);
        l->picture.source = l->wang.sheet;
        l->picture.x = l->picture.y = ok ? l->wang.sheet->grid.margin : 0;
        l->autotile.from_wang = true;
        return ok;
    }
    char *layout = strrchr(text, ' ');
    if (!layout || strpbrk(layout, "@,.\"'"))
        return tl_fail(ctx, entry->place,
                       "this Autotile has no layout; write it as sheet.png @0,0 blob47, or let "
                       "tl_survey_sheets find it");
    *layout++ = '\0';
    tl_origin origin;
    if (!tl_read_origin(ctx, entry->place, text, &origin))
        return false;
    origin.cut = true;
    l->autotile.block = (tl_block){.column = origin.column, .row = origin.row};
    return (l->autotile.block.layout =
                tl_layout_find(ctx, pool, &builder->layouts, layout, entry->place)) &&
           tl_builder_locate(builder, origin, entry->place, &l->picture);
}

bool tl_read_autotiles(tl_tileset_builder *builder, tl_tile *tile, const tl_animation *animation,
                       const tl_ini_entry *first, const tl_ini_entry *joins)
{
    autotiled a = {tile->name, tile->line, *animation, .joins = joins};
    line **next = &a.lines;
    if (!first && !joins)
        return true;
    if (!first && !tile->closed_edges)
        return tl_fail(builder->ctx, joins->place,
                       "%s has no Autotile and no closed Edges, so nothing can join it; put Joins "
                       "in the tile that has either",
                       tile->name);
    for (const tl_ini_entry *entry = first; entry; entry = tl_ini_next(entry, "Autotile")) {
        line *l = *next = tl_pool_alloc(builder->ctx, tl_builder_pool(builder), 1, sizeof *l);
        if (!l || !read_line(builder, entry, l) ||
            !tl_builder_take_frames(builder, tile, animation, l->picture.source, entry->place))
            return false;
        next = &l->next;
    }
    return tl_buffer_add(builder->ctx, &builder->autotiled, &a, sizeof a);
}

static bool no_such_tile(const tl_tileset_builder *builder, const char *name, tl_place place)
{
    size_t count = TL_ITEMS(builder->named, tl_tile *);
    const char **names =
        tl_pool_alloc(builder->ctx, tl_builder_pool(builder), count + 1, sizeof *names);
    for (size_t i = 0; names && i < count; i++)
        names[i] = TL_ITEM(builder->named, tl_tile *, i)->name;
    return names && tl_fail(builder->ctx, place, "there is no tile \"%s\"; %s", name,
                            tl_suggest(name, names).text);
}

/* Adds the tiles of a list of names, which may be NULL. */
static bool find_tiles(const tl_tileset_builder *builder, const tl_tile *tile, char *list,
                       tl_place place, tl_buffer *tiles)
{
    for (char *name; list && (name = tl_next_item(&list, ","));) {
        const tl_tile *other = tl_builder_find(builder, name = tl_ini_unquote(name));
        if (!other)
            return no_such_tile(builder, name, place);
        if (other->layer != tile->layer)
            return tl_fail(
                builder->ctx, place,
                "%s is on layer %u, and %s meets only tiles of layer %u; name one of those",
                other->name, other->layer + 1U, tile->name, tile->layer + 1U);
        if (!tl_buffer_add(builder->ctx, tiles, &other, sizeof(tl_tile *)))
            return false;
    }
    return true;
}

/* Moves a list of tiles into the tileset, and leaves it empty. */
static bool keep_tiles(const tl_tileset_builder *builder, tl_buffer *tiles, const tl_tile ***kept,
                       size_t *count)
{
    *count = TL_ITEMS(*tiles, tl_tile *);
    *kept = tl_pool_keep(builder->ctx, tl_builder_pool(builder), tiles);
    tiles->size = 0;
    return *kept != NULL;
}

static tl_tile *tile_of(const tl_tileset_builder *builder, const autotiled *a)
{
    tl_tile *tile = tl_builder_find(builder, a->name);
    return tile && tile->line == a->defined_at ? tile : NULL;
}

/* Adds the tiles of the layer that use a colour of the same set, or else the one of its name. */
static bool tiles_of_color(const tl_tileset_builder *builder, const tl_tile *tile,
                           const tl_wang_color *wang, unsigned color, tl_buffer *tiles)
{
    for (size_t i = 0; i < TL_ITEMS(builder->autotiled, autotiled); i++) {
        const autotiled *a = &TL_ITEM(builder->autotiled, autotiled, i);
        for (const line *l = a->lines; l; l = l->next) {
            bool same =
                l->wang.sheet == wang->sheet && l->wang.set == wang->set && l->wang.color == color;
            const tl_tile *other = same ? tile_of(builder, a) : NULL;
            if (other && other->layer == tile->layer &&
                !tl_buffer_add(builder->ctx, tiles, &other, sizeof(tl_tile *)))
                return false;
        }
    }
    const tl_tile *named = tl_builder_find(builder, wang->color_names[color - 1]);
    return tiles->size || !named || named->layer != tile->layer ||
           tl_buffer_add(builder->ctx, tiles, &named, sizeof(tl_tile *));
}

static bool add_line(tl_tileset_builder *builder, tl_tile *tile, const autotiled *a, const line *l,
                     unsigned outer, tl_buffer *against)
{
    tl_autotile made = l->autotile;
    if (l->wang.path)
        made.block.layout =
            tl_layout_of_wang(builder->ctx, tl_builder_pool(builder), &l->wang.tiles, l->wang.color,
                              (uint8_t)outer, made.place);
    return made.block.layout && keep_tiles(builder, against, &made.against, &made.against_count) &&
           tl_add_block(builder, tile, &a->animation, l->picture, made);
}

/* A block for each other colour that some tile has. The line's own `against`, or else anything,
 * stands for the unset colour, or for the only other one. */
static bool add_wang_line(tl_tileset_builder *builder, tl_tile *tile, const autotiled *a,
                          const line *l, tl_buffer *against)
{
    bool outer[256];
    size_t before = tile->edges->count;
    tl_wang_outer_colors(&l->wang.tiles, l->wang.color, outer);
    bool lone = tl_count_set((const uint8_t *)outer, TL_COUNT(outer)) == 1;
    if (l->against && !lone && !outer[0])
        return tl_fail(builder->ctx, l->autotile.place,
                       "the other colours of this Wang set say what it lies against; drop against");
    for (unsigned color = 0; color < TL_COUNT(outer); color++) {
        bool open = lone || !color;
        if (outer[color] &&
            ((color && !tiles_of_color(builder, tile, &l->wang, color, against)) ||
             (open && !find_tiles(builder, tile, l->against, l->autotile.place, against)) ||
             ((open || against->size) && !add_line(builder, tile, a, l, color, against))))
            return false;
    }
    /* With no edges to draw, it still has its plain tiles. */
    return tile->edges->count > before ||
           (tl_buffer_add(builder->ctx, against, &tile, sizeof(tl_tile *)) &&
            add_line(builder, tile, a, l, l->wang.color, against));
}

static bool settle_blocks(tl_tileset_builder *builder, tl_tile *tile, const autotiled *a,
                          tl_buffer *list)
{
    tl_context *ctx = builder->ctx;
    tl_pool *pool = tl_builder_pool(builder);
    size_t room = 0;
    for (const line *l = a->lines; l; l = l->next)
        room += l->wang.path ? TL_MAX_AUTOTILES : 1;
    if (tile->columns * tile->rows > 1 || tile->overhang || tl_cells_spilt(tile))
        return tl_fail(ctx, tl_at(tile->origin, tile->line),
                       "%s has an Image of several cells, and an Autotile draws one; drop either",
                       tile->name);
    tl_drawn_edges *edges = tile->edges = tl_pool_alloc(ctx, pool, 1, sizeof *edges);
    if (!edges || !(edges->blocks = tl_pool_alloc(ctx, pool, TL_MIN(room, TL_MAX_AUTOTILES),
                                                  sizeof(tl_autotile))))
        return false;
    for (const line *l = a->lines; l; l = l->next)
        if (l->wang.path ? !add_wang_line(builder, tile, a, l, list)
                         : !find_tiles(builder, tile, l->against, l->autotile.place, list) ||
                               !add_line(builder, tile, a, l, 0, list))
            return false;
    edges->has_image = tile->pictures[0].path;
    return edges->has_image || tl_fill_from_block(builder, tile);
}

static bool settle_joins(tl_tileset_builder *builder, tl_tile *tile, const tl_ini_entry *entry,
                         tl_buffer *list)
{
    bool one_name = tl_builder_find(builder, entry->value);
    char *names =
        tl_pool_copy(builder->ctx, tl_builder_pool(builder), one_name ? entry->raw : entry->value);
    return names && find_tiles(builder, tile, names, entry->place, list) &&
           keep_tiles(builder, list, &tile->joins, &tile->join_count);
}

bool tl_settle_autotiles(tl_tileset_builder *builder)
{
    TL_OWNED(tl_buffer) list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < TL_ITEMS(builder->autotiled, autotiled); i++) {
        const autotiled *a = &TL_ITEM(builder->autotiled, autotiled, i);
        tl_tile *tile = tile_of(builder, a);
        list.size = 0;
        if (tile && ((a->lines && !settle_blocks(builder, tile, a, &list)) ||
                     (a->joins && !settle_joins(builder, tile, a->joins, &list)))) {
            tile->edges = NULL;
            ok = tl_builder_survive(builder, false);
        }
    }
    return ok;
}

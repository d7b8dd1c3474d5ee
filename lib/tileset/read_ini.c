/* A tileset in one INI file. */
#include "map/values.h"
#include "tileset/builder.h"

enum {
    CODE,
    LAYER,
    IMAGE,
    HEIGHT,
    WALK,
    VARIANT,
    MASKS,
    ATLAS,
    AUTOTILE,
    JOINS,
    BASE,
    SOLID,
    ANIMATION,
    EDGES,
    BRIDGE,
    FLAT,
    SHAPE,
    PROPERTY,
    KEYS
};

enum { MOST_MILLISECONDS = 65535 };

typedef struct {
    tl_tileset_builder *builder;
    const tl_ini_section *section;
    const tl_ini_entry *found[KEYS];
    tl_tile tile;
    tl_picture pictures[1 + TL_MAX_VARIANTS];
    tl_animation animation;
} draft;

static char *copy_of(const draft *d, const char *text)
{
    return tl_pool_copy(d->builder->ctx, tl_builder_pool(d->builder), text);
}

static bool read_walk(draft *d)
{
    static const char *const words[] = {"top", "bottom", "left", "right", "all", "none", NULL};
    static const uint8_t sides[] = {TL_TOP, TL_BOTTOM, TL_LEFT, TL_RIGHT, TL_ALL_SIDES, 0};
    const tl_ini_entry *entry = d->found[WALK];
    tl_context *ctx = d->builder->ctx;
    if (!entry)
        return true;
    char *list = copy_of(d, entry->value);
    if (!list)
        return false;
    uint8_t walk = 0;
    for (const char *word; (word = tl_next_item(&list, ", \t"));) {
        int found = tl_find_word(word, words);
        if (found < 0 && (*word || !*entry->value))
            return tl_fail(ctx, entry->place, "Walk cannot be \"%s\"; %s", word,
                           tl_suggest(word, words).text);
        walk |= found < 0 ? 0 : sides[found];
    }
    /* A Shape says more exactly what is solid. */
    d->tile.walk = walk || !d->found[SHAPE] ? walk : TL_ALL_SIDES;
    return true;
}

static bool read_footing(draft *d)
{
    static const char *const edges[] = {"open", "closed", NULL};
    tl_context *ctx = d->builder->ctx;
    tl_tile *tile = &d->tile;
    int closed = 0;
    bool ok = tl_ini_choice(ctx, d->found[EDGES], edges, &closed) &&
              tl_ini_bool(ctx, d->found[BRIDGE], &tile->bridge);
    tile->closed_edges = closed;
    tile->flat = tile->bridge;
    return ok && tl_ini_bool(ctx, d->found[FLAT], &tile->flat) &&
           (tile->flat || !tile->bridge ||
            tl_fail(ctx, d->found[FLAT]->place, "a bridge is always flat; drop this line"));
}

static bool read_animation(draft *d)
{
    tl_context *ctx = d->builder->ctx;
    const tl_ini_entry *entry = d->found[ANIMATION];
    if (!entry)
        return true;
    const char *rest = entry->value;
    int64_t count = 0;
    int64_t time = 0;
    int64_t step[2] = {0};
    bool ok = tl_scan_int(&rest, 1, TL_MAX_MOMENTS, &count) &&
              tl_scan_int(&rest, 1, MOST_MILLISECONDS, &time);
    if (ok && *rest)
        ok = (rest = tl_after(rest, "step")) && tl_scan_int(&rest, 0, TL_MAX_SIDE, &step[0]) &&
             *rest == ',' && tl_parse_int(rest + 1, 0, TL_MAX_SIDE, &step[1]) && step[0] + step[1];
    if (!ok)
        return tl_fail(
            ctx, entry->place,
            "Animation is \"%s\"; give up to %d frames and up to %d milliseconds for "
            "each, as in 4 250, and then perhaps the tiles between frames, as in step 9,0",
            entry->value, TL_MAX_MOMENTS, MOST_MILLISECONDS);
    uint32_t *times = tl_pool_alloc(ctx, tl_builder_pool(d->builder), (size_t)count, sizeof *times);
    if (!times)
        return false;
    for (int64_t i = 0; i < count; i++)
        times[i] = (uint32_t)time;
    d->animation = (tl_animation){entry, (uint32_t)step[0], (uint32_t)step[1]};
    d->tile.moment_count = (unsigned)count;
    d->tile.milliseconds = count > 1 ? times : NULL;
    return true;
}

/* Takes a closing "4x3" off the text. */
static bool cut_size(char *text, uint32_t *columns, uint32_t *rows)
{
    char *word = text + strlen(text);
    while (word > text && !strchr(" \t", word[-1]))
        word--;
    if (word == text || !strpbrk(word, "xX") || !tl_parse_size(word, TL_MAX_CODE, columns, rows))
        return false;
    *word = '\0';
    return true;
}

static bool read_picture(draft *d, const tl_ini_entry *entry, char *text, unsigned variant)
{
    tl_context *ctx = d->builder->ctx;
    tl_tile *tile = &d->tile;
    uint32_t columns = tile->columns;
    uint32_t rows = tile->rows;
    tl_origin origin;
    if (!text)
        return false;
    bool sized = cut_size(text, &columns, &rows);
    if (!tl_read_origin(ctx, entry->place, text, &origin))
        return false;
    if (!tile->layer && (columns > 1 || rows > 1))
        return tl_fail(ctx, entry->place,
                       "a ground tile is one cell; drop the size, or add Layer = 2");
    if (variant && d->pictures[0].cut && (columns != tile->columns || rows != tile->rows))
        return tl_fail_as(ctx, TL_WRONG_SIZE, entry->place,
                          "this variant is %ux%u tiles, and its Image %ux%u; give both one size",
                          columns, rows, tile->columns, tile->rows);
    tile->columns = variant ? tile->columns : (uint16_t)columns;
    tile->rows = variant ? tile->rows : (uint16_t)rows;
    origin.cut |= sized || d->animation.columns || d->animation.rows;
    return tl_builder_locate(d->builder, origin, entry->place, &d->pictures[variant]);
}

static bool read_variant(draft *d, const tl_ini_entry *entry)
{
    tl_context *ctx = d->builder->ctx;
    tl_tile *tile = &d->tile;
    char *text = copy_of(d, entry->value);
    if (!text)
        return false;
    int share = tl_cut_percent(text);
    if (share < 0)
        return tl_fail(ctx, entry->place,
                       "this variant has no whole share from 0 to 100; write it as tuft.png 10%%");
    if (tile->variant_count == TL_MAX_VARIANTS)
        return tl_fail(ctx, entry->place,
                       "%s has more than the limit of %d variants; drop this one", tile->name,
                       TL_MAX_VARIANTS);
    if (share > tile->shares[0])
        return tl_fail(ctx, entry->place, "the variants of %s add up to %d%%; keep them within 100",
                       tile->name, 100 - tile->shares[0] + share);
    tile->shares[++tile->variant_count] = (uint8_t)share;
    tile->shares[0] = (uint8_t)(tile->shares[0] - share);
    return read_picture(d, entry, text, tile->variant_count);
}

/* Quotes around the whole value belong to the file's name, unless an origin follows within them. */
static char *image_text(const draft *d, const tl_ini_entry *entry)
{
    const char *at = strrchr(entry->value, '@');
    return copy_of(d, at && strchr(at, ',') && !strchr(at, '.') ? entry->value : entry->raw);
}

static bool read_looks(draft *d)
{
    tl_tileset_builder *builder = d->builder;
    const tl_ini_entry *const *found = d->found;
    if (!found[IMAGE] && !found[AUTOTILE] && (d->tile.code || found[VARIANT]))
        return tl_builder_survive(builder,
                                  tl_fail(builder->ctx, d->section->place,
                                          "%s has no picture; add Image = FILE.png", d->tile.name));
    if (!tl_builder_survive(builder, read_animation(d)) ||
        (found[IMAGE] &&
         !tl_builder_survive(builder,
                             read_picture(d, found[IMAGE], image_text(d, found[IMAGE]), 0))) ||
        !tl_builder_survive(builder, tl_read_autotiles(builder, &d->tile, &d->animation,
                                                       found[AUTOTILE], found[JOINS])))
        return false;
    for (const tl_ini_entry *entry = found[VARIANT]; entry; entry = tl_ini_next(entry, "Variant"))
        if (!tl_builder_survive(builder, read_variant(d, entry)))
            return false;
    for (unsigned key = 0; d->tile.layer && key < KEYS; key++)
        if (found[key] && (key == HEIGHT || key == MASKS || key == ATLAS))
            tl_warn(builder->ctx, found[key]->place,
                    "%s is ignored, because only the ground is masked; remove it", found[key]->key);
    return d->tile.layer || !found[ATLAS] ||
           tl_builder_survive(builder, tl_builder_picture(builder, found[ATLAS]->place,
                                                          found[ATLAS]->value, &d->tile.atlas));
}

/* A whole file is centred on its cells, so it may have any size; a part of a sheet is not. */
static bool read_middle(draft *d)
{
    tl_tile *tile = &d->tile;
    bool even = false;
    for (unsigned v = 0; v <= tile->variant_count; v++)
        even |= d->pictures[v].cut && !(tile->columns % 2 && tile->rows % 2);
    if (even || TL_MAX(tile->columns, tile->rows) / 2 > TL_MAX_SPILL)
        return tl_fail(d->builder->ctx, d->found[BASE]->place,
                       "%s is %ux%u tiles; for Base = middle, give it an odd number each way, up "
                       "to the limit of %d",
                       tile->name, tile->columns, tile->rows, 2 * TL_MAX_SPILL + 1);
    tile->spill_x = tile->columns / 2;
    tile->spill_y = tile->rows / 2;
    tile->columns = tile->rows = 1;
    return true;
}

static bool read_base(draft *d)
{
    tl_tile *tile = &d->tile;
    int32_t base = tile->rows;
    if (!tile->pictures[0].path)
        return true;
    if (d->found[BASE] && tl_same_word(d->found[BASE]->value, "middle"))
        return read_middle(d);
    if (!tl_ini_int(d->builder->ctx, d->found[BASE], TL_MAX(1, tile->rows - TL_MAX_OVERHANG),
                    tile->rows, &base))
        return false;
    tile->overhang = (uint16_t)(tile->rows - base);
    tile->rows = (uint16_t)base;
    return true;
}

static bool read_solid(const draft *d, tl_tile *cells)
{
    const tl_ini_entry *entry = d->found[SOLID];
    if (!entry || !cells->pictures[0].path)
        return true;
    size_t stride = cells->columns + 1U;
    bool fits = strlen(entry->value) + 1 == stride * cells->rows;
    for (size_t i = 0; fits && entry->value[i]; i++)
        fits = strchr(i % stride == cells->columns ? "/" : "Xx.", entry->value[i]);
    if (!fits)
        return tl_fail(
            d->builder->ctx, entry->place,
            "Solid is \"%s\", and the base of %s has %u row%s of %u cell%s; write X for each "
            "solid cell and . for each open one, with / between rows",
            entry->value, cells->name, cells->rows, TL_PLURAL(cells->rows), cells->columns,
            TL_PLURAL(cells->columns));
    uint8_t open = d->tile.walk ? d->tile.walk : TL_ALL_SIDES;
    for (size_t i = 0; i < (size_t)cells->columns * cells->rows; i++)
        cells[i].walk = entry->value[i + i / cells->columns] == '.' ? open : 0;
    return true;
}

static bool read_properties(draft *d)
{
    size_t count = 0;
    for (const tl_ini_entry *e = d->found[PROPERTY]; e; e = tl_ini_next(e, TL_INI_PROPERTY))
        count++;
    if (!count)
        return true;
    tl_property *items =
        tl_pool_alloc(d->builder->ctx, tl_builder_pool(d->builder), count, sizeof *items);
    count = 0;
    for (const tl_ini_entry *e = d->found[PROPERTY]; items && e;
         e = tl_ini_next(e, TL_INI_PROPERTY)) {
        size_t at = 0;
        while (at < count && strcmp(items[at].name, e->label) < 0)
            at++;
        if (at == count || strcmp(items[at].name, e->label) != 0)
            memmove(items + at + 1, items + at, (count++ - at) * sizeof *items);
        items[at] = tl_typed_property(e->label, e->raw, e->value);
    }
    d->tile.properties = (tl_properties){items, count};
    return items != NULL;
}

static bool read_identity(draft *d)
{
    tl_context *ctx = d->builder->ctx;
    tl_place place = d->section->place;
    int32_t code = 0;
    int32_t layer = 1;
    if (!*d->tile.name)
        return tl_fail(ctx, place, "this tile has no name; write it as [Tile grass]");
    if (!d->found[CODE])
        return tl_fail(ctx, place, "%s has no code; add Code = a number from 1 to %d", d->tile.name,
                       TL_MAX_CODE);
    if (!tl_ini_int(ctx, d->found[CODE], 0, TL_MAX_CODE, &code) ||
        !tl_ini_int(ctx, d->found[LAYER], 1, TL_MAX_LAYERS, &layer))
        return false;
    d->tile.code = (uint16_t)code;
    d->tile.layer = (uint8_t)(layer - 1);
    const tl_tile *twin = tl_builder_find(d->builder, d->tile.name);
    if (twin && (twin->code != code || twin->layer != d->tile.layer))
        return tl_fail(ctx, place, "line %u has a tile named %s too; rename one", twin->line,
                       twin->name);
    return true;
}

static bool read_tile(tl_tileset_builder *builder, const tl_ini_section *section,
                      int32_t *ground_count)
{
    static const char *const keys[] = {"Code",    "Layer", "Image",         "Height",   "Walk",
                                       "Variant", "Masks", "Atlas",         "Autotile", "Joins",
                                       "Base",    "Solid", "Animation",     "Edges",    "Bridge",
                                       "Flat",    "Shape", TL_INI_PROPERTY, NULL};
    tl_context *ctx = builder->ctx;
    draft d = {.builder = builder, .section = section};
    d.tile = (tl_tile){.name = section->label,
                       .origin = section->place.file,
                       .line = section->place.line,
                       .walk = TL_ALL_SIDES,
                       .pictures = d.pictures,
                       .columns = 1,
                       .rows = 1,
                       .moment_count = 1,
                       .shares = {100}};
    if (!tl_builder_survive(builder,
                            tl_ini_collect(ctx, section, keys, "Variant Autotile Shape", d.found)))
        return false;
    if (!read_identity(&d))
        return tl_builder_survive(builder, false);
    if (d.tile.layer && !d.tile.code) {
        tl_warn(ctx, section->place,
                "%s is ignored, because code 0 is empty above the ground; "
                "give it another code",
                d.tile.name);
        return true;
    }
    if (!d.tile.layer) {
        ++*ground_count;
        d.tile.height = d.tile.code ? *ground_count : 0;
        if (!tl_builder_survive(
                builder, tl_ini_int(ctx, d.found[HEIGHT], -INT32_MAX, INT32_MAX, &d.tile.height)))
            return false;
    }
    if (!tl_builder_survive(builder, read_walk(&d)) ||
        !tl_builder_survive(builder, read_footing(&d)) || !read_properties(&d) || !read_looks(&d) ||
        !tl_builder_measure(builder, &d.tile, &d.animation) ||
        !tl_builder_survive(builder, read_base(&d)))
        return false;
    tl_tile *added = tl_builder_enter(builder, &d.tile);
    if (!added)
        return tl_builder_survive(builder, false);
    bool masked = !added->layer && d.found[MASKS] && builder->tileset->tile_width &&
                  builder->tileset->tile_height;
    return tl_builder_survive(builder, read_solid(&d, added)) &&
           tl_builder_survive(builder, tl_read_shapes(builder, d.found[SHAPE], added)) &&
           (!masked ||
            tl_builder_survive(builder, tl_builder_masks(builder, d.found[MASKS], &added->masks,
                                                         &added->hard_edges)));
}

static bool read_definition(tl_tileset_builder *builder, const tl_ini_section *section)
{
    if (tl_same_word(section->kind, "Layout"))
        return tl_layout_read(builder->ctx, tl_builder_pool(builder), section, &builder->layouts);
    return !tl_same_word(section->kind, "Sheet") || tl_read_sheet_section(builder, section);
}

bool tl_read_tileset_ini(tl_tileset_builder *builder, TL_UNUSED const void *unused)
{
    tl_tileset *tileset = builder->tileset;
    tl_ini_section *sections = NULL;
    tileset->ini_path = tileset->path;
    if (!tl_ini_read(builder->ctx, &tileset->store->pool, tileset->path, &sections) ||
        !tl_builder_settings(builder, sections))
        return false;
    for (const tl_ini_section *section = sections; section; section = section->next)
        if (!tl_builder_survive(builder, read_definition(builder, section)))
            return false;
    int32_t ground_count = 0;
    for (const tl_ini_section *section = sections; section; section = section->next)
        if (tl_same_word(section->kind, "Tile") && !read_tile(builder, section, &ground_count))
            return false;
    return tl_settle_autotiles(builder);
}

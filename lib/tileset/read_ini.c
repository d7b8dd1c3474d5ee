/* A tileset in one INI file. */
#include "tileset/builder.h"

enum { CODE, LAYER, IMAGE, HEIGHT, WALK, VARIANT, MASKS, ATLAS, PROPERTY, KEYS };

typedef struct {
    tl_builder *builder;
    const tl_ini_section *section;
    const tl_ini_entry *found[KEYS];
    tl_tile tile;
    tl_picture pictures[1 + TL_MAX_VARIANTS];
} draft;

static bool read_walk(draft *d)
{
    static const char *const words[] = {"top", "bottom", "left", "right", "all", "none", NULL};
    static const uint8_t sides[] = {TL_TOP, TL_BOTTOM, TL_LEFT, TL_RIGHT, TL_ALL_SIDES, 0};
    const tl_ini_entry *entry = d->found[WALK];
    tl_context *ctx = d->builder->ctx;
    if (!entry)
        return true;
    char *list = tl_pool_copy(ctx, &d->builder->tileset->store->pool, entry->value);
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
    d->tile.walk = walk;
    return true;
}

static bool read_variant(draft *d, const tl_ini_entry *entry)
{
    tl_context *ctx = d->builder->ctx;
    tl_tile *tile = &d->tile;
    char *text = tl_pool_copy(ctx, &d->builder->tileset->store->pool, entry->value);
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
    if (!tl_builder_picture(d->builder, entry->place, tl_ini_unquote(text),
                            &d->pictures[tile->variant_count + 1]))
        return false;
    tile->shares[++tile->variant_count] = (uint8_t)share;
    tile->shares[0] = (uint8_t)(tile->shares[0] - share);
    return true;
}

static bool read_picture(draft *d, const tl_ini_entry *entry, tl_picture *picture)
{
    return !entry || tl_builder_survive(d->builder, tl_builder_picture(d->builder, entry->place,
                                                                       entry->value, picture));
}

static bool read_looks(draft *d)
{
    tl_builder *builder = d->builder;
    const tl_ini_entry *const *found = d->found;
    if (!found[IMAGE] && (d->tile.code || found[VARIANT]))
        return tl_builder_survive(builder,
                                  tl_fail(builder->ctx, d->section->place,
                                          "%s has no picture; add Image = FILE.png", d->tile.name));
    for (const tl_ini_entry *entry = found[VARIANT]; entry; entry = tl_ini_next(entry, "Variant"))
        if (!tl_builder_survive(builder, read_variant(d, entry)))
            return false;
    for (unsigned key = 0; d->tile.layer && key < KEYS; key++)
        if (found[key] && (key == HEIGHT || key == MASKS || key == ATLAS))
            tl_warn(builder->ctx, found[key]->place,
                    "%s is ignored, because only the ground is autotiled; remove it",
                    found[key]->key);
    return read_picture(d, found[IMAGE], &d->pictures[0]) &&
           (d->tile.layer || read_picture(d, found[ATLAS], &d->tile.atlas));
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
        return tl_fail(ctx, place, "%s has no code; add Code = a number from 1 to 255",
                       d->tile.name);
    if (!tl_ini_int(ctx, d->found[CODE], 0, TL_CODES - 1, &code) ||
        !tl_ini_int(ctx, d->found[LAYER], 1, TL_MAX_LAYERS, &layer))
        return false;
    d->tile.code = (uint8_t)code;
    d->tile.layer = (uint8_t)(layer - 1);
    const tl_tile *twin = tl_tileset_find(d->builder->tileset, d->tile.name);
    if (twin && (twin->code != code || twin->layer != d->tile.layer))
        return tl_fail(ctx, place, "line %u has a tile named %s too; rename one", twin->line,
                       twin->name);
    return true;
}

static bool read_tile(tl_builder *builder, const tl_ini_section *section, int32_t *ground_count)
{
    static const char *const keys[] = {"Code",    "Layer", "Image", "Height",        "Walk",
                                       "Variant", "Masks", "Atlas", TL_INI_PROPERTY, NULL};
    tl_context *ctx = builder->ctx;
    draft d = {.builder = builder, .section = section};
    d.tile = (tl_tile){.name = section->label,
                       .origin = section->place.file,
                       .line = section->place.line,
                       .walk = TL_ALL_SIDES,
                       .pictures = d.pictures,
                       .shares = {100}};
    if (!tl_builder_survive(builder, tl_ini_collect(ctx, section, keys, "Variant", d.found)))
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
    if (!tl_builder_survive(builder, read_walk(&d)) || !read_looks(&d) ||
        !tl_builder_add(builder, &d.tile))
        return false;
    tl_tile *added = builder->tileset->tiles[0][d.tile.code];
    if (d.tile.layer || !d.found[MASKS] || !added || !builder->tileset->tile_width ||
        !builder->tileset->tile_height)
        return true;
    return tl_builder_survive(builder, tl_builder_masks(builder, d.found[MASKS], &added->masks));
}

bool tl_read_tileset_ini(tl_builder *builder, const void *unused)
{
    (void)unused;
    tl_tileset *tileset = builder->tileset;
    tl_ini_section *sections = NULL;
    tileset->ini_path = tileset->path;
    if (!tl_ini_read(builder->ctx, &tileset->store->pool, tileset->path, &sections) ||
        !tl_builder_settings(builder, sections))
        return false;
    int32_t ground_count = 0;
    for (const tl_ini_section *section = sections; section; section = section->next)
        if (tl_same_word(section->kind, "Tile") && !read_tile(builder, section, &ground_count))
            return false;
    return true;
}

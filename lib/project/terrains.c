/* Naming a new tileset's tiles and files, and writing its sections. */
#include "project/terrains.h"
#include "project/own_layouts.h"

static bool is_taken(const tl_terrains *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (tl_same_word(list->terrains[i].name, name))
            return true;
    return false;
}

tl_terrain *tl_add_terrain(tl_terrains *list, const char *wish, tl_color color)
{
    int64_t number = 0;
    bool usable = *wish && !tl_parse_int(wish, INT64_MIN, INT64_MAX, &number);
    char *stem = usable
                     ? tl_pool_copy(list->ctx, list->pool, wish)
                     : tl_pool_printf(list->ctx, list->pool, "tile%zu.%s", list->count + 1, wish);
    if (!stem)
        return NULL;
    tl_make_printable(stem);
    for (char *at = stem; *at; at++)
        if (strchr(" +,;%\"'[]=#?@", *at))
            *at = '_';
    size_t namesakes = 0;
    for (size_t i = 0; i < list->count; i++) {
        const char *rest = tl_after(list->terrains[i].name, stem);
        namesakes += rest && !rest[strspn(rest, "0123456789")];
    }
    const char *name = stem;
    while (name && is_taken(list, name))
        name = tl_pool_printf(list->ctx, list->pool, "%s%zu", stem, ++namesakes);
    if (!name)
        return NULL;
    list->terrains[list->count] = (tl_terrain){name, wish, .color = color};
    return &list->terrains[list->count++];
}

static int unfitness_as_backdrop(const tl_terrains *list, const tl_terrain *t)
{
    int drawn_on = 0;
    for (size_t i = 0; list->sheets && i < TL_ITEMS(list->sheets->blocks, tl_found_block); i++)
        drawn_on += list->uses[i].against == t;
    /* One that has blocks may draw its own edges over those of what is put on it. */
    return (int)t->rank + (t->image ? 0 : 150) - 200 * drawn_on +
           (tl_same_word(t->wish, "grass")   ? 0
            : tl_same_word(t->wish, "water") ? 200
                                             : 100);
}

const tl_terrain *tl_backdrop_terrain(const tl_terrains *list, const tl_terrain *but)
{
    const tl_terrain *best = NULL;
    int least = INT32_MAX;
    for (const tl_terrain *t = list->terrains; t < list->terrains + list->count; t++) {
        int unfitness = t == but || t->above ? INT32_MAX : unfitness_as_backdrop(list, t);
        if (unfitness < least) {
            least = unfitness;
            best = t;
        }
    }
    return best;
}

const char *tl_mention(const tl_terrains *list, const char *path)
{
    const char *relative = tl_path_from(list->ctx, list->pool, list->ini, path);
    char *plain = relative ? tl_pool_copy(list->ctx, list->pool, relative) : NULL;
    if (!plain)
        return NULL;
    tl_make_printable(plain);
    if (!strcmp(plain, relative) && !strchr(plain, '\\') &&
        !(strchr(plain, '"') && strchr(plain, '\'')))
        return relative;
    tl_set_error(list->ctx, TL_INVALID, tl_in(path),
                 "a tileset cannot name this file; rename it without backslashes, control "
                 "characters or mixed quotes");
    return NULL;
}

const char *tl_mention_quoted(const tl_terrains *list, const char *path)
{
    if (!(path = tl_mention(list, path)))
        return NULL;
    const char *quote = strchr(path, '"') ? "'" : strpbrk(path, " ;'#@") ? "\"" : "";
    return tl_pool_printf(list->ctx, list->pool, "%s%s%s", quote, path, quote);
}

static bool put_sheet(const tl_terrains *list, const tl_scanned_sheet *sheet, tl_output *out)
{
    if (!sheet->keyed && !sheet->grid.margin && !sheet->grid.spacing)
        return true;
    const char *path = tl_mention_quoted(list, sheet->path);
    if (path)
        tl_printf(out, "\n[Sheet %s]\nMargin = %u\nSpacing = %u\n%s", path, sheet->grid.margin,
                  sheet->grid.spacing, sheet->keyed ? "Transparent = ff00ff\n" : "");
    return path;
}

static void put_frames_hint(const tl_terrains *list, size_t i, tl_output *out)
{
    const tl_block_use *use = &list->uses[i];
    tl_printf(out, "; If the like blocks %s are its frames, %sadd\n;   Animation = %u 250",
              use->frames_run_down ? "below it" : "to its right",
              use->omits_frames ? "" : "drop them and ", use->frames);
    if (use->frames_run_down)
        tl_printf(out, " step 0,%u", tl_block_at(list, i)->block.layout->rows);
    tl_puts(out, "\n");
}

static bool put_block(const tl_terrains *list, size_t i, tl_output *out)
{
    const tl_found_block *found = tl_block_at(list, i);
    const tl_block_use *use = &list->uses[i];
    const char *path = tl_mention_quoted(list, list->sheets->sheets[found->sheet].path);
    if (!path)
        return false;
    tl_printf(out, "Autotile = %s @%u,%u %s%s%s\n", path, found->block.column, found->block.row,
              found->block.layout->name, use->against ? " against " : "",
              use->against ? use->against->name : "");
    if (use->rim)
        tl_printf(out, "; It is drawn on %s. Make that a tile, and name it after \"against\".\n",
                  use->rim);
    if (use->frames)
        put_frames_hint(list, i, out);
    return true;
}

static size_t height_of(const tl_terrains *list, const tl_terrain *own)
{
    size_t below = 0;
    for (const tl_terrain *t = list->terrains; t < list->terrains + list->count; t++)
        below += !t->above && (t->rank < own->rank || (t->rank == own->rank && t < own));
    return 10 * (below + 1);
}

bool tl_terrains_write(const tl_terrains *list, tl_output *out)
{
    size_t blocks = list->sheets ? TL_ITEMS(list->sheets->blocks, tl_found_block) : 0;
    size_t codes[2] = {0};
    for (size_t i = 0; list->sheets && i < list->sheets->count; i++)
        if (!put_sheet(list, &list->sheets->sheets[i], out))
            return false;
    for (const tl_block_layout *own = blocks ? list->sheets->own_layouts : NULL; own;
         own = own->next)
        tl_put_layout(out, own);
    for (const tl_terrain *t = list->terrains; t < list->terrains + list->count; t++) {
        tl_printf(out, "\n[Tile %s]\n%sCode = %zu\n", t->name, t->above ? "Layer = 2\n" : "",
                  ++codes[t->above]);
        if (t == list->made_ground)
            tl_puts(
                out,
                "; The sheets have no plain ground, so this one was made. Put your own here.\n");
        if (t->image)
            tl_printf(out, "Image = %s\n", t->image);
        for (size_t i = 0; i < blocks; i++)
            if (list->uses[i].terrain == t && !tl_is_omitted(&list->uses[i]) &&
                !put_block(list, i, out))
                return false;
        if (!t->above)
            tl_printf(out, "Height = %zu\n", height_of(list, t));
    }
    return true;
}

/* remap.json: where each tile has gone, and which files are ours. See tl-pack(1). */
#include "base/json_write.h"
#include "pack/atlases.h"

typedef struct {
    const char *file, *name; /* of the old tileset */
    uint32_t first_gid;      /* if it is embedded, for two may have one name; else 0 */
    bool cut;                /* it is only the piece in the tile's own cell */
    uint32_t id;
    tl_atlas_place place;
} row;

static int compare_tilesets(const row *a, const row *b)
{
    int order = a->file == b->file ? 0 : strcmp(a->file, b->file);
    order = order || a->name == b->name ? order : strcmp(a->name, b->name);
    return order ? order : TL_ORDER(a->first_gid, b->first_gid);
}

static int compare_rows(const void *first, const void *second)
{
    const row *a = first;
    const row *b = second;
    const int order = compare_tilesets(a, b);
    const int by_place =
        TL_ORDER_THEN(a->place.atlas, b->place.atlas, TL_ORDER(a->place.id, b->place.id));
    return order ? order : TL_ORDER_THEN(a->cut, b->cut, TL_ORDER_THEN(a->id, b->id, by_place));
}

/* The tile of the source's that one of the draft's stands for; its art is 0 if there is none. */
static tl_tile_ref source_of(const tl_packed *m, tl_tile_ref tile)
{
    const tl_descent *descents = m->draft.descents.data;
    for (size_t i = 0; tile.art > m->own_arts && i < TL_ITEMS(m->draft.descents, tl_descent); i++)
        if (descents[i].made.art == tile.art && descents[i].made.id == tile.id)
            return descents[i].source;
    return tile.art > m->own_arts ? (tl_tile_ref){0} : tile;
}

/* `seen` has the stock's tiles that are listed. */
static bool add_rows(tl_packing *p, const tl_packed *m, tl_intern *seen, tl_buffer *rows)
{
    const char **files = tl_pool_alloc(p->ctx, &p->pool, m->own_arts, sizeof *files);
    for (size_t i = 0; files && i < TL_ITEMS(m->used, tl_tile_ref); i++) {
        const tl_tile_ref own = TL_ITEM(m->used, tl_tile_ref, i);
        const uint32_t known = seen->count;
        uint32_t number = 0;
        if (!tl_intern_add(p->ctx, seen, &m->stocked[i], &number))
            return false;
        const tl_tile_ref old = number == known ? source_of(m, own) : (tl_tile_ref){0};
        if (!old.art)
            continue;
        const tl_art *art = tl_map_art(m->draft.map, old);
        const char **file = &files[old.art - 1];
        if (!*file &&
            !(*file = tl_path_from(p->ctx, &p->pool, p->top, *art->path ? art->path : m->file)))
            return false;
        const row found = {*file,
                           art->name,
                           *art->path ? 0 : art->first_gid,
                           old.art != own.art,
                           old.id,
                           tl_atlas_place_of(m->atlases, m->stocked[i])};
        if (!tl_buffer_add(p->ctx, rows, &found, sizeof found))
            return false;
    }
    return files != NULL;
}

/* Writes the rows that go with the first, and gives the next. */
static const row *put_tiles(tl_json_out *tileset, const tl_atlases *atlases, const row *first,
                            const row *end)
{
    TL_JSON_OBJECT(tiles, tileset, first->cut ? "cut" : "tiles", TL_TIGHT);
    const row *r = first;
    for (; r < end && r->cut == first->cut && !compare_tilesets(first, r); r++) {
        char key[12] = "";
        if (r != first && r->id == r[-1].id)
            continue;
        tl_format_index(key, r->id);
        TL_JSON_LIST(place, &tiles, key, TL_TIGHT);
        tl_json_put_text(&place, NULL, TL_ITEM(atlases->all, tl_atlas, r->place.atlas).art.name);
        tl_json_put_int(&place, NULL, r->place.id);
    }
    return r;
}

static void put_tilesets(tl_json_out *group, const tl_atlases *atlases, const row *rows,
                         size_t count)
{
    TL_JSON_LIST(list, group, "tilesets", TL_TIGHT);
    for (const row *r = rows; count && r < rows + count;) {
        const row *first = r;
        TL_JSON_OBJECT(tileset, &list, NULL, TL_TIGHT);
        TL_JSON_PUT_NAMED(&tileset, {"name", .text = first->name}, {"file", .text = first->file});
        if (first->first_gid)
            tl_json_put_int(&tileset, "firstgid", first->first_gid);
        while (r < rows + count && !compare_tilesets(first, r))
            r = put_tiles(&tileset, atlases, r, rows + count);
    }
}

static void put_maps(tl_json_out *group, const tl_packed *maps, size_t count)
{
    TL_JSON_LIST(list, group, "maps", TL_TIGHT);
    for (size_t i = 0; i < count; i++)
        tl_json_put_text(&list, NULL, maps[i].name);
}

static bool put_group(tl_packing *p, tl_json_out *groups, const tl_packed *maps, size_t count)
{
    TL_OWNED(tl_buffer) rows = {0};
    TL_OWNED(tl_intern) seen = {.key_size = sizeof(uint32_t)};
    for (size_t i = 0; maps->atlases && i < count; i++)
        if (!add_rows(p, &maps[i], &seen, &rows))
            return false;
    if (rows.size)
        qsort(rows.data, TL_ITEMS(rows, row), sizeof(row), compare_rows);
    TL_JSON_OBJECT(group, groups, NULL, TL_TIGHT);
    put_maps(&group, maps, count);
    put_tilesets(&group, maps->atlases, rows.data, TL_ITEMS(rows, row));
    return true;
}

static void put_names(tl_json_out *root, const char *key, const tl_buffer *names)
{
    TL_JSON_LIST(list, root, key, TL_TIGHT);
    for (size_t i = 0; i < TL_ITEMS(*names, char *); i++)
        tl_json_put_text(&list, NULL, TL_ITEM(*names, char *, i));
}

static bool write_remap(tl_packing *p, tl_output *out)
{
    TL_JSON_FILE(root, out, TL_TIGHT);
    TL_JSON_PUT_NAMED(&root, {"tileloom", .text = "remap"}, {"version", 1});
    put_names(&root, "pictures", &p->pictures);
    put_names(&root, "files", &p->others);
    TL_JSON_LIST(groups, &root, "groups", TL_TIGHT);
    const size_t size = p->options->per_map ? 1 : p->map_count;
    for (size_t i = 0; i < p->map_count; i += size)
        if (!put_group(p, &groups, &p->files[i], size))
            return false;
    return true;
}

bool tl_pack_save_remap(tl_packing *p)
{
    const char *path = tl_path_join(p->ctx, &p->pool, p->options->folder, TL_REMAP_FILE);
    tl_output *out = path ? tl_output_open(p->ctx, path) : NULL;
    return out && tl_output_close(out, write_remap(p, out));
}

/* remap.json: where each tile has gone, and which pictures are ours. See tl-pack(1). */
#include "base/json_write.h"
#include "pack/atlases.h"
#include "tiled/syntax/tree.h"

static const char file_name[] = "remap.json";

typedef struct {
    const char *file, *name; /* of the old tileset */
    uint32_t id;
    bool whole; /* it was not cut up */
    tl_atlas_place place;
} row;

static int compare_tilesets(const row *a, const row *b)
{
    const int order = a->file == b->file ? 0 : strcmp(a->file, b->file);
    return order || a->name == b->name ? order : strcmp(a->name, b->name);
}

static int compare_rows(const void *first, const void *second)
{
    const row *a = first;
    const row *b = second;
    const int order = compare_tilesets(a, b);
    const int by_place =
        TL_ORDER_THEN(a->place.atlas, b->place.atlas, TL_ORDER(a->place.id, b->place.id));
    return order ? order : TL_ORDER_THEN(a->id, b->id, TL_ORDER_THEN(b->whole, a->whole, by_place));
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
        const row found = {*file, art->name, old.id, old.art == own.art,
                           tl_atlas_place_of(m->atlases, m->stocked[i])};
        if (!tl_buffer_add(p->ctx, rows, &found, sizeof found))
            return false;
    }
    return files != NULL;
}

static void put_tilesets(tl_json_out *group, const tl_atlases *atlases, const row *rows,
                         size_t count)
{
    TL_JSON_LIST(list, group, "tilesets", TL_TIGHT);
    for (size_t i = 0; i < count;) {
        const row *first = &rows[i];
        TL_JSON_OBJECT(tileset, &list, NULL, TL_TIGHT);
        TL_JSON_PUT_NAMED(&tileset, {"name", .text = first->name}, {"file", .text = first->file});
        TL_JSON_OBJECT(tiles, &tileset, "tiles", TL_TIGHT);
        for (; i < count && !compare_tilesets(first, &rows[i]); i++) {
            char key[12] = "";
            if (&rows[i] != first && rows[i].id == rows[i - 1].id)
                continue;
            tl_format_index(key, rows[i].id);
            TL_JSON_LIST(place, &tiles, key, TL_TIGHT);
            tl_json_put_text(&place, NULL,
                             TL_ITEM(atlases->all, tl_atlas, rows[i].place.atlas).art.name);
            tl_json_put_int(&place, NULL, rows[i].place.id);
        }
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

static bool write_remap(tl_packing *p, tl_output *out)
{
    TL_JSON_FILE(root, out, TL_TIGHT);
    TL_JSON_PUT_NAMED(&root, {"tileloom", .text = "remap"}, {"version", 1});
    tl_json_out pictures = tl_json_open_list(&root, "pictures", TL_TIGHT);
    for (size_t i = 0; i < TL_ITEMS(p->pictures, char *); i++)
        tl_json_put_text(&pictures, NULL, TL_ITEM(p->pictures, char *, i));
    tl_json_close(&pictures);
    TL_JSON_LIST(groups, &root, "groups", TL_TIGHT);
    const size_t size = p->options->per_map ? 1 : p->map_count;
    for (size_t i = 0; i < p->map_count; i += size)
        if (!put_group(p, &groups, &p->files[i], size))
            return false;
    return true;
}

static bool is_packed(const tl_packing *p, const char *name)
{
    for (size_t i = 0; i < p->count; i++)
        if (tl_same_word(p->files[i].name, name))
            return true;
    return false;
}

/* They are not ours to remove, since the game may name them. But their tiles have moved. */
static bool warn_of_stale_maps(tl_packing *p, const cJSON *root)
{
    for (const cJSON *group = tl_tiled_first(root, "groups"); group; group = group->next) {
        for (const cJSON *map = tl_tiled_first(group, "maps"); map; map = map->next) {
            if (!cJSON_IsString(map) || is_packed(p, map->valuestring))
                continue;
            const char *path = tl_path_join(p->ctx, &p->pool, p->options->folder, map->valuestring);
            if (!path)
                return false;
            if (tl_is_file(path))
                tl_warn(p->ctx, tl_in(path),
                        "an earlier run packed this map, and its atlases are now replaced; pack it "
                        "with the others, or remove it");
        }
    }
    return true;
}

/* The result does not depend on the old file, so it is read past the caller's hooks. */
static bool clear_up(tl_packing *p, const char *path)
{
    tl_context unwatched = {0};
    TL_OWNED(tl_input) input = {0};
    TL_OWNED(tl_json) old = {0};
    if (!tl_is_file(path) || !tl_input_open(&unwatched, path, &input))
        return true;
    if (!tl_json_parse(&unwatched, &input, NULL, &old))
        return true;
    if (strcmp(tl_json_text(old.root, "tileloom", ""), "remap") != 0)
        return tl_fail_as(p->ctx, TL_CANNOT_WRITE, tl_in(path),
                          "this is not one that packing has written, so it is not overwritten; "
                          "move it, or choose another tl_pack_options.folder");
    for (const cJSON *item = tl_tiled_first(old.root, "pictures"); item; item = item->next) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        const char *own = tl_after(name, TL_ATLAS_FOLDER "/")
                              ? tl_after(name, TL_ATLAS_FOLDER "/")
                              : tl_after(name, TL_PICTURE_FOLDER "/");
        if (!own || strpbrk(own, "/\\") || tl_pack_has_name(p, name))
            continue;
        const char *outdated = tl_path_join(p->ctx, &p->pool, p->options->folder, name);
        if (!outdated || !tl_output_remove(p->ctx, outdated))
            return false;
    }
    return warn_of_stale_maps(p, old.root);
}

bool tl_pack_save_remap(tl_packing *p)
{
    const char *path = tl_path_join(p->ctx, &p->pool, p->options->folder, file_name);
    tl_output *out = path && clear_up(p, path) ? tl_output_open(p->ctx, path) : NULL;
    return out && tl_output_close(out, write_remap(p, out));
}

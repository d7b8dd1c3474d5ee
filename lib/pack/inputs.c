/* Loading what is to be packed, and naming the results. */
#include "base/parallel.h"
#include "pack/packing.h"
#include "tiled/tiled.h"
#include <tileloom/guard.h>

static const char *const formats[] = {"tmj", "tmx", "lua", "godot", "tlm", NULL};
static const char *const extensions[] = {".tmj", ".tmx", ".lua", ".tscn", ".tlm"};
static const char *const art_extensions[] = {".tsx", ".tsj", NULL};

static bool is_art_file(const char *path)
{
    return tl_find_word(tl_path_extension(path), art_extensions) >= 0;
}

static bool load(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    const tl_packing *p = user;
    const char *path = p->options->paths[number];
    tl_read_options reading = p->options->reading;
    reading.shelf = p->shelf;
    reading.worlds = true;
    reading.drawn_unless_tileset = !p->options->tileset;
    if (tl_is_stdio(path))
        return tl_bad_call(
            ctx,
            "each result is named after its map, so a pipe cannot be packed; name the maps' files");
    if (is_art_file(path) && (!p->options->keep_ids || p->options->format))
        return tl_fail_as(
            ctx, TL_BAD_CALL, tl_in(path),
            "a tileset alone can only be extruded, in its own format; name the maps that use it, "
            "or give tl_pack_options.keep_ids without tl_pack_options.format");
    p->loaded[number] = is_art_file(path) ? tl_tiled_load_art(ctx, path, p->shelf)
                                          : tl_map_load(ctx, path, &reading);
    return p->loaded[number] != NULL;
}

/* A level of a project, unlike one that was saved as a map, has no file of its own. */
static bool is_level(const tl_map *map, const tl_map *loaded)
{
    return tl_traits_of(map).level && *map->name &&
           (map != loaded || tl_after(tl_path_extension(map->source), ".ldtk"));
}

/* As in tl_render_batch, levels go below their project's name if another lies beside it. */
static bool has_rival_project(tl_packing *p, size_t number, bool *has)
{
    const char *const *paths = p->options->paths;
    const char *folder = tl_path_beside(p->ctx, &p->pool, paths[number], ".");
    *has = false;
    for (size_t i = 0; folder && !*has && i < p->options->count; i++) {
        if (!is_level(tl_part_of(p->loaded[i], 0).map, p->loaded[i]))
            continue;
        const char *other = tl_path_beside(p->ctx, &p->pool, paths[i], ".");
        if (!other)
            return false;
        *has = tl_same_file(folder, other) && !tl_same_file(paths[number], paths[i]);
    }
    return folder != NULL;
}

/* Sets the format, and a name that is still without its subfolder. */
static bool name_map(tl_packing *p, size_t number, bool nested, tl_packed *m)
{
    const bool level = is_level(m->source, p->loaded[number]);
    m->file = level ? p->options->paths[number] : m->source->source;
    bool old = false;
    const char *extension = tl_path_extension(m->file);
    const char *json = level ? NULL : tl_editors_json(m->file, &old);
    m->was_tmj = json && !strcmp(json, "tmj");
    if (is_art_file(m->file)) {
        m->format = tl_same_word(extension, ".tsx") ? "tsx" : "tsj";
    } else {
        const bool xml = tl_same_word(extension, ".tmx");
        const int format = p->options->format ? tl_find_word(p->options->format, formats) : xml;
        m->format = formats[format];
        extension = (format ? format == 1 && xml : m->was_tmj) ? extension : extensions[format];
    }
    const char *stem = tl_path_stem(p->ctx, &p->pool, m->file);
    const char *own = level ? tl_name_as_file(p->ctx, &p->pool, m->source->name) : stem;
    return stem && own &&
           (m->name = tl_pool_printf(p->ctx, &p->pool, "%s%s%s%s", level && nested ? stem : "",
                                     level && nested ? "/" : "", own, extension));
}

static tl_box box_of(const tl_world_part *part)
{
    const tl_map *map = part->map;
    return (tl_box){part->x, part->y, part->x + (int64_t)map->width * map->tile_width,
                    part->y + (int64_t)map->height * map->tile_height};
}

static bool list_files(tl_packing *p)
{
    size_t most = 0;
    for (size_t i = 0; i < p->options->count; i++)
        most += tl_part_count(p->loaded[i]) + 1;
    bool ok = (p->files = tl_pool_alloc(p->ctx, &p->pool, most, sizeof *p->files)) != NULL;
    for (size_t i = 0; ok && i < p->options->count; i++) {
        const tl_map *loaded = p->loaded[i];
        bool nested = false;
        tl_box world = {0};
        for (size_t k = 0; k < loaded->part_count; k++)
            world = tl_box_around(world, box_of(&loaded->parts[k]));
        ok = !is_level(tl_part_of(loaded, 0).map, loaded) || has_rival_project(p, i, &nested);
        for (size_t k = 0; ok && k < tl_part_count(loaded); k++) {
            const tl_world_part part = tl_part_of(loaded, k);
            p->files[p->count].source = part.map;
            if (!tl_traits_of(part.map).level) /* which shows nothing beyond its edge */
                p->files[p->count].world = tl_box_moved(world, -(int64_t)part.x, -(int64_t)part.y);
            ok = name_map(p, i, nested, &p->files[p->count++]);
        }
        if (ok && loaded->part_count) {
            const char *stem = tl_path_stem(p->ctx, &p->pool, p->options->paths[i]);
            p->files[p->count] = (tl_packed){loaded, p->options->paths[i], .format = "world"};
            ok = stem &&
                 (p->files[p->count++].name = tl_pool_printf(p->ctx, &p->pool, "%s.world", stem));
        }
    }
    return ok;
}

static bool add_subfolders(tl_packing *p)
{
    const char **files = tl_pool_alloc(p->ctx, &p->pool, p->count, sizeof *files);
    for (size_t i = 0; files && i < p->count; i++)
        files[i] = p->files[i].file;
    const char **folders = files ? tl_folders_below(p->ctx, &p->pool, "", files, p->count) : NULL;
    if (!folders || !(p->top = tl_path_beside(p->ctx, &p->pool, *files, "")))
        return false;
    for (const char *at = *folders; (at = strchr(at, '/')); at++)
        if (!(p->top = tl_pool_printf(p->ctx, &p->pool, "%s../", p->top)))
            return false;
    for (tl_packed *m = p->files; m < p->files + p->count; m++)
        if (!(m->name = tl_path_join(p->ctx, &p->pool, folders[m - p->files], m->name)) ||
            !(m->path = tl_path_join(p->ctx, &p->pool, p->options->folder, m->name)))
            return false;
    return true;
}

static int compare_files(const void *first, const void *second)
{
    const tl_packed *a = first;
    const tl_packed *b = second;
    const int order = TL_ORDER_THEN(a->source->part_count > 0, b->source->part_count > 0,
                                    strcmp(a->name, b->name));
    return order ? order : strcmp(a->file, b->file);
}

/* By name, so that the order of the paths changes nothing. A map may be named twice, as by a
 * world. */
static bool sort_files(tl_packing *p)
{
    qsort(p->files, p->count, sizeof *p->files, compare_files);
    const size_t count = p->count;
    p->count = 0;
    for (const tl_packed *m = p->files; m < p->files + count; m++) {
        const tl_packed *last = p->count ? &p->files[p->count - 1] : NULL;
        if (tl_same_file(m->file, m->path))
            return tl_fail_as(
                p->ctx, TL_CANNOT_WRITE, tl_in(m->file),
                "packing would write over this source; choose another tl_pack_options.folder");
        if (!last || strcmp(last->name, m->name) != 0)
            p->files[p->count++] = *m;
        else if (!tl_same_file(last->file, m->file) ||
                 strcmp(last->source->uid, m->source->uid) != 0)
            return tl_fail(p->ctx, tl_in(m->file),
                           "this and %s would both be packed as %s; rename one", last->file,
                           m->path);
    }
    for (tl_packed *m = p->files; m < p->files + p->count; m++) {
        p->map_count += !m->source->part_count;
        memcpy(m->file_id, tl_sys_entry(m->file).id, sizeof m->file_id);
    }
    return true;
}

bool tl_pack_load(tl_packing *p)
{
    const tl_pack_options *options = p->options;
    if (options->format && tl_find_word(options->format, formats) < 0)
        return tl_bad_call(p->ctx, "maps cannot be packed as \"%s\"; %s", options->format,
                           tl_suggest(options->format, formats).text);
    return (p->loaded = tl_pool_alloc(p->ctx, &p->pool, options->count, sizeof(tl_map *))) &&
           tl_run_tasks(p->ctx, &(tl_tasks){options->count, tl_worker_count(p->ctx, options->count),
                                            p, load}) &&
           list_files(p) && add_subfolders(p) && sort_files(p);
}

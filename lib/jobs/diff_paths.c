/* Comparing files and folders: finding the pairs, and each side's tileset. */
#include "base/parallel.h"
#include "diff/changes.h"
#include "image/decoder.h"
#include "jobs/diff_projects.h"
#include "jobs/tilesets.h"

enum { MOST_DEPTH = 64, MOST_FILES = 1 << 20, CHUNK = 1 << 16 };

typedef struct {
    const char *name;     /* below the folders */
    const char *paths[2]; /* NULL where it is missing */
    bool differs;
    const char *format; /* if it is not the one that the run reads; or NULL */
} file_pair;

typedef struct {
    tl_context *ctx;
    tl_diff *diff;
    tl_diff_source sources[2];
    tl_read_options reading;
    bool folders;
    bool same_art; /* the folders differ only in maps */
    tl_buffer pairs;
    tl_pool pool;
} run;

static bool warn_of(void *ctx, const tl_message *problem)
{
    tl_warn(ctx, tl_at(problem->file, problem->line), "%s", problem->text);
    return true;
}

static bool ignore(TL_UNUSED void *user, TL_UNUSED const tl_message *problem)
{
    return true;
}

static bool load_tileset(run *r, unsigned side, tl_page_side *to)
{
    tl_art_source source = {TL_NO_ART};
    if (to->map && !tl_find_art(r->ctx, to->map, r->sources[side].tileset, true, &source))
        return false;
    const tl_problem_sink sink = {source.origin == TL_TILESET_FILE ? warn_of : ignore, r->ctx};
    return source.origin <= TL_OWN_ART ||
           (to->tileset = tl_loaded_tileset(&r->diff->tilesets, &source)) ||
           (to->tileset = tl_keep_tileset(r->ctx, &r->diff->tilesets,
                                          tl_art_source_load(r->ctx, &source, to->map, &sink)));
}

static tl_map *load(tl_context *ctx, const run *r, const file_pair *pair, unsigned side,
                    bool as_drawn)
{
    tl_read_options options = r->reading;
    options.name = r->folders ? NULL : r->sources[side].name;
    options.format = pair->format ? pair->format : options.format;
    options.edits = !as_drawn;
    options.as_drawn = as_drawn;
    const char *name = options.name ? options.name : pair->paths[side];
    if (!options.format && tl_has_picture_name(name))
        return tl_painting_load(ctx, pair->paths[side], name);
    tl_map *map = tl_map_load(ctx, pair->paths[side], &options);
    if (!map && options.name)
        tl_add_detail(ctx, "  in the %s version", side ? "new" : "old");
    return map;
}

typedef struct {
    const run *r;
    const file_pair *pair;
    tl_map **maps;
    bool as_drawn;
} loading;

static bool load_side(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t side)
{
    const loading *l = user;
    tl_map_free(l->maps[side]);
    return !l->pair->paths[side] ||
           (l->maps[side] = load(ctx, l->r, l->pair, (unsigned)side, l->as_drawn));
}

/* An export that holds more than its map could is compared as it is drawn. */
static bool load_both(run *r, const file_pair *pair, tl_map *maps[2])
{
    loading l = {r, pair, maps};
    tl_tasks tasks = {2, tl_worker_count(r->ctx, 2), &l, load_side};
    return tl_run_tasks(r->ctx, &tasks) ||
           ((l.as_drawn = r->ctx->error.status == TL_LOSSY) && tl_run_tasks(r->ctx, &tasks));
}

static bool has_extension(const char *name, const char *const *extensions)
{
    return tl_find_word(tl_path_extension(name), extensions) >= 0;
}

/* In a folder, a file with an extension that much else has is a map only if it reads as one. */
static bool is_other_file(run *r, const file_pair *pair, tl_map *old)
{
    static const char *const common[] = {".json", ".csv", ".txt", ".map", NULL};
    tl_message error = r->ctx->error;
    if (!r->folders || old || error.status != TL_INVALID || !has_extension(pair->name, common))
        return false;
    tl_map *other =
        pair->paths[TL_OLD] && pair->paths[TL_NEW] ? load(r->ctx, r, pair, TL_NEW, false) : NULL;
    tl_map_free(other);
    r->ctx->error = error;
    return !other;
}

static bool are_projects(const run *r, const file_pair *pair, tl_map *const maps[2])
{
    bool are = !r->reading.level && (pair->differs || !r->folders);
    for (unsigned side = 0; side < 2; side++)
        are = are && maps[side] && tl_is_file(pair->paths[side]) &&
              tl_same_word(tl_path_extension(r->sources[side].name ? r->sources[side].name
                                                                   : pair->paths[side]),
                           ".ldtk");
    return are;
}

static bool compare_files(run *r, const file_pair *pair, bool paintings)
{
    tl_map *maps[2] = {0};
    if (!load_both(r, pair, maps)) {
        /* In a folder nobody can say that a table is Tiled's, with both -1 and 0. */
        bool table = r->folders && !pair->format && r->ctx->error.status == TL_INVALID &&
                     tl_same_word(tl_path_extension(pair->name), ".csv");
        bool other = !table && is_other_file(r, pair, maps[TL_OLD]);
        file_pair again = *pair;
        again.format = "tiled-csv";
        tl_map_free(maps[TL_OLD]);
        tl_map_free(maps[TL_NEW]);
        return table ? compare_files(r, &again, false) : other;
    }
    /* The maps of a world are files of the folder, and so only their places count here. */
    bool places_only = r->folders && tl_same_word(tl_path_extension(pair->name), ".world");
    tl_page_side sides[2] = {{maps[TL_OLD]}, {maps[TL_NEW]}};
    size_t before = r->diff->comparisons.size;
    bool ok = tl_buffer_add(r->ctx, &r->diff->maps, maps, sizeof maps);
    bool owned = ok;
    ok = ok && load_tileset(r, TL_NEW, &sides[TL_NEW]);
    const tl_tileset *own = sides[TL_NEW].tileset;
    if (r->same_art && own && own->ini_path && tl_after(own->path, r->sources[TL_NEW].path) &&
        maps[TL_OLD] && !tl_traits_of(maps[TL_OLD]).carries_pictures)
        sides[TL_OLD].tileset = sides[TL_NEW].tileset;
    else
        ok = ok && load_tileset(r, TL_OLD, &sides[TL_OLD]);
    ok = ok && tl_compare(r->ctx, r->diff, pair->name, sides,
                          paintings     ? TL_AS_PAINTINGS
                          : places_only ? TL_BY_PLACES
                                        : TL_AS_MAPS);
    if (ok && r->diff->comparisons.size == before && are_projects(r, pair, maps))
        ok = tl_add_project_values(r->ctx, pair->paths, maps) &&
             tl_compare(r->ctx, r->diff, pair->name, sides, TL_AS_MAPS);
    if (r->diff->comparisons.size == before) {
        r->diff->maps.size -= owned ? sizeof maps : 0;
        tl_map_free(maps[TL_OLD]);
        tl_map_free(maps[TL_NEW]);
    }
    return ok;
}

static bool walk(run *r, const char *name, const char *const folders[2], unsigned depth);

/* A link to a folder is not followed, so that there are no circles. */
static bool visit(run *r, const char *name, const char *const paths[2], unsigned depth)
{
    const char *folders[2] = {0};
    file_pair pair = {name};
    uint64_t sizes[2] = {UINT64_MAX, UINT64_MAX};
    for (unsigned side = 0; side < 2; side++) {
        tl_entry entry = paths[side] ? tl_sys_own_entry(paths[side]) : (tl_entry){0};
        folders[side] = entry.kind == TL_FOLDER_ENTRY ? paths[side] : NULL;
        entry = entry.kind == TL_LINK_ENTRY ? tl_sys_entry(paths[side]) : entry;
        if (entry.kind == TL_FILE_ENTRY) {
            pair.paths[side] = paths[side];
            sizes[side] = entry.size;
        }
    }
    pair.differs = sizes[0] != sizes[1];
    if (depth > MOST_DEPTH || TL_ITEMS(r->pairs, file_pair) == MOST_FILES)
        return tl_fail(r->ctx, tl_in(paths[!paths[0]]),
                       "this is past the limit of %d files in %d levels of folders; compare a part",
                       MOST_FILES, MOST_DEPTH);
    return ((!pair.paths[0] && !pair.paths[1]) ||
            tl_buffer_add(r->ctx, &r->pairs, &pair, sizeof pair)) &&
           ((!folders[0] && !folders[1]) || walk(r, name, folders, depth + 1));
}

static bool walk(run *r, const char *name, const char *const folders[2], unsigned depth)
{
    tl_listing lists[2] = {0};
    for (unsigned side = 0; side < 2; side++)
        if (folders[side] && !tl_list_folder(r->ctx, &r->pool, folders[side], &lists[side]))
            return false;
    for (size_t next[2] = {0}; next[0] < lists[0].count || next[1] < lists[1].count;) {
        int order = next[0] == lists[0].count ? 1
                    : next[1] == lists[1].count
                        ? -1
                        : strcmp(lists[0].names[next[0]], lists[1].names[next[1]]);
        const char *entry = lists[order > 0].names[next[order > 0]];
        const char *paths[2] = {0};
        for (unsigned side = order > 0; side <= (order >= 0); next[side++]++)
            if (!(paths[side] = tl_path_join(r->ctx, &r->pool, folders[side], entry)))
                return false;
        const char *below = tl_path_join(r->ctx, &r->pool, name, entry);
        if (!below || !visit(r, below, paths, depth))
            return false;
    }
    return true;
}

/* Reading into a small buffer is quicker than mapping. A file that cannot be read differs, so that
 * it is reported if it matters. */
static bool compare_bytes(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    file_pair *pair = &TL_ITEM(((run *)user)->pairs, file_pair, number);
    if (pair->differs)
        return true;
    uint8_t chunks[2][CHUNK];
    tl_handle files[2] = {TL_NO_HANDLE, TL_NO_HANDLE};
    pair->differs =
        tl_sys_open(pair->paths[0], &files[0]) || tl_sys_open(pair->paths[1], &files[1]);
    for (size_t sizes[2] = {1}; *sizes && !pair->differs;)
        pair->differs = tl_sys_read(files[0], chunks[0], CHUNK, &sizes[0]) ||
                        tl_sys_read(files[1], chunks[1], CHUNK, &sizes[1]) ||
                        sizes[0] != sizes[1] || memcmp(chunks[0], chunks[1], *sizes) != 0;
    for (unsigned side = 0; side < 2; side++)
        if (files[side] != TL_NO_HANDLE)
            tl_sys_close(files[side]);
    return tl_depend(ctx, pair->paths[0]) && tl_depend(ctx, pair->paths[1]);
}

/* Maps whose bytes are equal are read only if something differs that they may be drawn from. */
static bool compare_folders(run *r)
{
    static const char *const maps[] = {".tlm", ".json", ".csv",   ".map",  ".txt",
                                       ".tmx", ".tmj",  ".world", ".ldtk", NULL};
    static const char *const art[] = {".ini", ".tsx",  ".tsj",   ".tx", ".tj",
                                      ".xml", ".json", ".ldtkl", NULL};
    if (!walk(r, "", (const char *[]){r->sources[0].path, r->sources[1].path}, 0))
        return false;
    size_t count = TL_ITEMS(r->pairs, file_pair);
    const file_pair *pairs = r->pairs.data;
    if (count &&
        !tl_run_tasks(r->ctx, &(tl_tasks){count, tl_worker_count(r->ctx, count), r, compare_bytes}))
        return false;
    const char *tilesets[] = {r->sources[0].tileset, r->sources[1].tileset};
    r->same_art = tilesets[0] == tilesets[1];
    for (size_t i = 0; i < count; i++)
        r->same_art &= !pairs[i].differs ||
                       !(tl_has_picture_name(pairs[i].name) || has_extension(pairs[i].name, art));
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const char *extension = tl_path_extension(pairs[i].name);
        bool map = has_extension(pairs[i].name, maps) ||
                   (r->reading.width && tl_same_word(extension, ".raw"));
        bool painting = tl_has_picture_name(pairs[i].name);
        if (pairs[i].differs ? map || painting
                             : map && !r->same_art && !tl_same_word(extension, ".world"))
            ok = compare_files(r, &pairs[i], painting);
    }
    return ok;
}

static bool compare_sources(run *r)
{
    const tl_diff_source *s = r->sources;
    const char *names[2];
    for (unsigned side = 0; side < 2; side++) {
        unsigned from = s[side].path ? side : !side;
        names[side] = s[from].name ? s[from].name : tl_input_name(s[from].path);
    }
    r->folders = (!s[0].path || tl_is_folder(s[0].path)) && (!s[1].path || tl_is_folder(s[1].path));
    if (r->folders)
        return (!r->reading.format && !r->reading.level && !s[0].name && !s[1].name)
                   ? compare_folders(r)
                   : tl_bad_call(r->ctx,
                                 "tl_read_options.format, tl_read_options.level and "
                                 "tl_diff_source.name are for files, not folders; leave them out");
    bool paintings = !r->reading.format && tl_has_picture_name(names[TL_NEW]);
    if (!r->reading.format && paintings != tl_has_picture_name(names[TL_OLD]))
        return tl_bad_call(r->ctx, "%s is a painting and %s is not; compare two of a kind",
                           names[paintings], names[!paintings]);
    return compare_files(r, &(file_pair){names[TL_NEW], {s[0].path, s[1].path}}, paintings);
}

bool tl_diff_paths(tl_context *ctx, tl_diff *diff, tl_diff_source before, tl_diff_source after,
                   const tl_read_options *options)
{
    run r = {ctx, diff, {before, after}, options ? *options : (tl_read_options){0}};
    if (!r.reading.shelf && !diff->shelf && !(diff->shelf = tl_shelf_new(ctx)))
        return false;
    r.reading.shelf = r.reading.shelf ? r.reading.shelf : diff->shelf;
    r.reading.worlds = r.reading.tolerant = true;
    bool ok = compare_sources(&r);
    tl_buffer_free(&r.pairs);
    tl_pool_free(&r.pool);
    return ok;
}

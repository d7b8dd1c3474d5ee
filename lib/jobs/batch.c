/* Drawing or converting many maps: each on a thread of its own, the largest first. */
#include "base/intern.h"
#include "base/parallel.h"
#include "formats/format.h"
#include "jobs/tilesets.h"
#include <tileloom/batch.h>

enum { MOST_WORKERS = 16, MAPS_WORTH_SHARING_OUT = 2 /* for each worker */ };

typedef struct {
    const char *path;
    const char *folder; /* its own, from the working directory; later that of its results */
    const char *stem;
    bool holds_maps, nested, repeated;
    const char *rival; /* an earlier map whose result has the same name */
    uint64_t bytes;
    tl_buffer failures; /* of tl_message */
} job;

typedef struct {
    const tl_batch *batch;
    const tl_render_options *drawing; /* or NULL, and then */
    const tl_write_options *writing;
    tl_format_info format;
    tl_read_options reading;
    job *jobs;
    job **order;

    tl_lock lock;
    tl_buffer tilesets;
} run;

static tl_tileset *load_shared(tl_context *ctx, run *r, const tl_art_source *source,
                               const tl_map *map)
{
    tl_sys_lock(&r->lock);
    tl_tileset *tileset = tl_loaded_tileset(&r->tilesets, source);
    if (!tileset && (tileset = tl_art_source_load(ctx, source, map, NULL))) {
        if (r->batch->transitions)
            tileset->transitions = *r->batch->transitions;
        if (!tl_tileset_decode(ctx, tileset, NULL)) { /* now, since threads share it */
            tl_tileset_free(tileset);
            tileset = NULL;
        }
        tileset = tl_keep_tileset(ctx, &r->tilesets, tileset);
    }
    tl_sys_unlock(&r->lock);
    return tileset;
}

static const char *result_path(tl_context *ctx, tl_pool *pool, const run *r, const job *j,
                               const tl_map *map)
{
    const char *stem = *map->name && (r->drawing || j->holds_maps)
                           ? tl_name_as_file(ctx, pool, map->name)
                           : j->stem;
    const char *name =
        stem ? tl_pool_printf(ctx, pool, "%s%s", stem, r->drawing ? ".png" : r->format.extension)
             : NULL;
    const char *folder = j->nested ? tl_path_join(ctx, pool, j->folder, j->stem) : j->folder;
    return name && folder ? tl_path_join(ctx, pool, folder, name) : NULL;
}

static bool save_result(tl_context *ctx, const run *r, const char *path, const tl_map *map,
                        tl_tileset *tileset)
{
    if (r->drawing) {
        tl_output *out = tl_output_open(ctx, path);
        return out && tl_output_close(out, tl_render_png(ctx, map, tileset, r->drawing, out));
    }
    tl_write_options options = *r->writing;
    options.tileset = tileset;
    return tl_map_save(ctx, map, &options, path);
}

static bool do_map(tl_context *ctx, run *r, const job *j, const tl_map *map)
{
    tl_art_source source;
    tl_tileset *carried = NULL;
    tl_tileset *tileset = NULL;
    bool ok = r->drawing ? tl_find_art(ctx, map, r->batch->tileset, r->drawing->keep_art, &source)
                         : tl_find_art_for_writing(ctx, map, r->batch->tileset, r->format, &source);
    if (ok && source.origin == TL_OWN_ART && map->own_art && r->batch->transitions)
        ok = tl_fail(
            ctx, tl_in(map->source),
            "this map has its own art, which has no transitions; leave out tl_tileset.transitions");
    ok = ok && (source.origin == TL_OWN_ART ||
                (tileset = source.origin == TL_CARRIED_PICTURES
                               ? carried = tl_art_source_load(ctx, &source, map, NULL)
                               : load_shared(ctx, r, &source, map)));
    TL_OWNED(tl_pool) pool = {0};
    const char *path = ok ? result_path(ctx, &pool, r, j, map) : NULL;
    ok = path && save_result(ctx, r, path, map, tileset);
    tl_tileset_free(carried);
    return ok;
}

/* The message is to name the map, even if the fault lies in a file that many share. */
static bool note_failure(tl_context *ctx, job *j)
{
    if (ctx->error.status == TL_NO_MEMORY || ctx->error.status == TL_INTERRUPTED)
        return false;
    if (strcmp(ctx->error.file, j->path) != 0)
        tl_add_detail(ctx, "  while working on %s", j->path);
    return tl_buffer_add(ctx, &j->failures, &ctx->error, sizeof ctx->error);
}

static bool do_job(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    run *r = user;
    job *j = r->order[number];
    if (j->repeated)
        return true;
    if (j->rival)
        return tl_fail(ctx, tl_in(j->path),
                       "its result would have the name of that of %s; give it a call of its own",
                       j->rival) ||
               note_failure(ctx, j);
    tl_map *map = tl_map_load(ctx, j->path, &r->reading);
    bool ok = map || note_failure(ctx, j);
    for (size_t i = 0; ok && i < tl_part_count(map); i++)
        ok = do_map(ctx, r, j, tl_part_of(map, i).map) || note_failure(ctx, j);
    tl_map_free(map);
    return ok;
}

static bool describe_jobs(tl_context *ctx, tl_pool *pool, run *r)
{
    static const char *const holders[] = {".world", ".ldtk", NULL};
    const char **folders =
        tl_folders_below(ctx, pool, r->batch->folder, r->batch->paths, r->batch->count);
    for (size_t i = 0; folders && i < r->batch->count; i++) {
        job *j = r->order[i] = &r->jobs[i];
        j->path = r->batch->paths[i];
        j->bytes = tl_sys_entry(j->path).size;
        j->holds_maps = tl_find_word(tl_path_extension(j->path), holders) >= 0;
        j->folder = folders[i];
        if (!(j->stem = tl_path_stem(ctx, pool, j->path)))
            return false;
    }
    return folders != NULL;
}

/* Files that hold several maps count under their folder alone. */
static bool find_rivals(tl_context *ctx, tl_pool *pool, run *r)
{
    TL_OWNED(tl_intern) names = {.key_size = 2 * sizeof(uint64_t)};
    job **firsts = tl_pool_alloc(ctx, pool, r->batch->count, sizeof(job *));
    bool ok = firsts != NULL;
    for (job *j = r->jobs; ok && j < r->jobs + r->batch->count; j++) {
        const char *name =
            tl_pool_printf(ctx, pool, "%s/%s", j->folder, j->holds_maps ? "/" : j->stem);
        uint64_t print[2];
        uint32_t number = 0;
        if (name)
            tl_fingerprint((const uint8_t *)name, strlen(name), print);
        if (!(ok = name && tl_intern_add(ctx, &names, print, &number)))
            break;
        if (!firsts[number])
            firsts[number] = j;
        else if (tl_same_file(firsts[number]->path, j->path))
            j->repeated = true;
        else if (j->holds_maps)
            j->nested = firsts[number]->nested = true;
        else
            j->rival = firsts[number]->path;
    }
    return ok;
}

static int compare_sizes(const void *first, const void *second)
{
    const job *a = *(job *const *)first;
    const job *b = *(job *const *)second;
    return a->bytes != b->bytes ? (a->bytes < b->bytes) - (a->bytes > b->bytes) : TL_ORDER(a, b);
}

static bool do_jobs(tl_context *ctx, run *r)
{
    size_t count = r->batch->count;
    unsigned workers = tl_worker_count(ctx, MOST_WORKERS);
    qsort(r->order, count, sizeof(job *), compare_sizes);
    /* A font is asked on the calling thread only. */
    if (count >= MAPS_WORTH_SHARING_OUT * workers && !(r->drawing && r->drawing->font))
        return tl_run_tasks(ctx, &(tl_tasks){count, workers, r, do_job});
    for (size_t i = 0; i < count; i++)
        if (!do_job(ctx, r, 0, i))
            return false;
    return true;
}

static bool run_batch(tl_context *ctx, run r)
{
    const tl_batch *batch = r.batch;
    TL_OWNED(tl_pool) pool = {0};
    tl_shelf *shelf = batch->reading.shelf ? NULL : tl_shelf_new(ctx);
    r.jobs = tl_pool_alloc(ctx, &pool, batch->count, sizeof(job));
    r.order = tl_pool_alloc(ctx, &pool, batch->count, sizeof(job *));
    r.reading = batch->reading;
    r.reading.shelf = shelf ? shelf : r.reading.shelf;
    r.reading.worlds = true;
    bool ok = r.reading.shelf && r.jobs && r.order && describe_jobs(ctx, &pool, &r) &&
              find_rivals(ctx, &pool, &r) && do_jobs(ctx, &r);
    for (size_t i = 0; r.jobs && i < batch->count; i++) {
        for (size_t k = 0; ok && batch->failed && k < TL_ITEMS(r.jobs[i].failures, tl_message); k++)
            batch->failed(batch->user, &TL_ITEM(r.jobs[i].failures, tl_message, k));
        tl_buffer_free(&r.jobs[i].failures);
    }
    tl_sys_end_lock(&r.lock);
    for (size_t i = 0; i < TL_ITEMS(r.tilesets, void *); i++)
        tl_tileset_free(TL_ITEM(r.tilesets, tl_tileset *, i));
    tl_buffer_free(&r.tilesets);
    tl_shelf_free(shelf);
    return ok;
}

bool tl_render_batch(tl_context *ctx, const tl_batch *batch, const tl_render_options *options)
{
    return run_batch(ctx, (run){batch, options, .lock = TL_FREE_LOCK});
}

bool tl_convert_batch(tl_context *ctx, const tl_batch *batch, const tl_write_options *options)
{
    tl_format_info format;
    if (!options->format || options->edit_file)
        return tl_bad_call(
            ctx, "many maps need one tl_write_options.format, and cannot be made hand edits");
    if (!tl_format_for_writing(ctx, options->format, NULL, &format))
        return false;
    if (!strcmp(format.name, "ldtk"))
        return tl_bad_call(
            ctx, "an LDtk project is written only as a whole; convert each in a call of its own");
    return run_batch(ctx, (run){batch, NULL, options, format, .lock = TL_FREE_LOCK});
}

/* The stages of packing, in their order. */
#include "base/parallel.h"
#include "image/decoder.h"
#include "jobs/tilesets.h"
#include "pack/atlases.h"

/* A larger atlas has all threads to itself. */
enum { MOST_PIXELS_FOR_ONE_THREAD = 1 << 21 };

typedef struct {
    tl_packing p;
    tl_stock stock;
    tl_atlases *atlases;
    size_t atlas_groups;
    tl_buffer small_atlases; /* pointers */
    size_t saved;            /* of those, the copies and the maps, in that order */
} run;

static bool find_tileset(tl_packing *p, tl_packed *m)
{
    tl_art_source source;
    if (!tl_find_art(p->ctx, m->source, tl_is_lone_art(m) ? NULL : p->options->tileset, true,
                     &source))
        return false;
    if (source.origin == TL_OWN_ART)
        return true;
    tl_tileset *tileset = tl_loaded_tileset(&p->tilesets, &source);
    if (!tileset) /* decoded now, since threads share it */
        tileset = tl_keep_tileset(p->ctx, &p->tilesets,
                                  tl_art_source_load(p->ctx, &source, m->source, NULL));
    m->options.tileset = tileset;
    return tileset && tl_tileset_decode(p->ctx, tileset, NULL);
}

static bool check_merged(tl_context *ctx, const tl_map *map)
{
    for (size_t i = 0; i < map->object_count; i++)
        if (!strcmp(map->objects[i].kind, "conflict") &&
            tl_object_property(&map->objects[i], "reason"))
            return tl_fail(ctx, tl_at(map->source, map->objects[i].line),
                           "a merge has left a conflict here; settle it, and delete its mark");
    return true;
}

static bool prepare(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    tl_packing *p = user;
    const tl_pack_options *options = p->options;
    tl_packed *m = &p->files[number];
    m->options.format = m->format;
    m->options.lossy = options->reading.lossy;
    m->options.flatten = options->flatten;
    m->writing = (tl_writing){ctx, m->source, m->source, &m->options, .unsaved = p->shelf};
    if (!check_merged(ctx, m->source) || !tl_draft_start(&m->draft, &m->writing) ||
        !tl_pack_mark_picked(ctx, m))
        return false;
    m->own_arts = m->draft.map->art_count;
    m->draft.world = m->world;
    /* A game that has TMJ already has its own way with tall tiles. */
    const bool sliced =
        !strcmp(m->format, "tmj") && !m->was_tmj && !options->whole_tiles && !options->keep_ids;
    bool ok = (options->keep_ids || tl_pack_list_kept(ctx, p, m)) &&
              (!options->flatten || tl_is_lone_art(m) || tl_draft_flatten(&m->draft, &p->keep)) &&
              (!sliced || tl_draft_slice(&m->draft)) &&
              tl_draft_clear_keys(&m->draft, options->keep_ids);
    for (size_t i = 0; ok && options->keep_ids && i < m->draft.map->art_count; i++)
        ok = !*m->draft.map->arts[i].sheet.path ||
             tl_draft_resheet(&m->draft, i, options->extrude, options->max_size);
    return ok && (options->keep_ids || tl_list_used_tiles(ctx, m->draft.map, &m->used));
}

static bool lay_out(run *r)
{
    tl_packing *p = &r->p;
    const size_t size = p->options->per_map ? 1 : p->map_count;
    bool ok =
        tl_stock_up(p, &r->stock) &&
        (r->atlases = tl_pool_alloc(p->ctx, &p->pool, p->map_count / size, sizeof *r->atlases));
    for (size_t first = 0; ok && first < p->map_count; first += size) {
        tl_atlases *atlases = &r->atlases[r->atlas_groups++];
        atlases->stock = &r->stock;
        ok = tl_lay_out_atlases(p, atlases, &p->files[first], size);
    }
    return ok;
}

static bool save_one(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    run *r = user;
    tl_packing *p = &r->p;
    const size_t atlases = TL_ITEMS(r->small_atlases, tl_atlas *);
    const size_t copies = TL_ITEMS(p->copies, tl_copy);
    number += r->saved;
    if (number < atlases)
        return tl_save_atlas(ctx, p, &r->stock, TL_ITEM(r->small_atlases, tl_atlas *, number));
    return number < atlases + copies
               ? tl_pack_save_copy(ctx, p, &TL_ITEM(p->copies, tl_copy, number - atlases))
               : tl_pack_save_file(ctx, p, &p->files[number - atlases - copies]);
}

static bool save_up_to(run *r, size_t end)
{
    const size_t count = end - r->saved;
    const bool ok =
        tl_run_tasks(r->p.ctx, &(tl_tasks){count, tl_worker_count(r->p.ctx, count), r, save_one});
    r->saved = end;
    return ok;
}

static uint64_t pixels_of(const tl_atlas *atlas)
{
    return (uint64_t)atlas->art.sheet.width * atlas->art.sheet.height;
}

static bool save_all(run *r)
{
    tl_packing *p = &r->p;
    uint64_t total = 0;
    for (size_t i = 0; i < r->atlas_groups; i++)
        for (size_t k = 0; k < TL_ITEMS(r->atlases[i].all, tl_atlas); k++)
            total += pixels_of(&TL_ITEM(r->atlases[i].all, tl_atlas, k));
    const uint64_t most =
        TL_MIN(total / (2ULL * tl_worker_count(p->ctx, TL_MAX_JOBS)), MOST_PIXELS_FOR_ONE_THREAD);
    bool ok = true;
    for (size_t i = 0; i < r->atlas_groups; i++) {
        for (size_t k = 0; ok && k < TL_ITEMS(r->atlases[i].all, tl_atlas); k++) {
            const tl_atlas *atlas = &TL_ITEM(r->atlases[i].all, tl_atlas, k);
            ok = pixels_of(atlas) > most
                     ? tl_save_atlas(p->ctx, p, &r->stock, atlas)
                     : tl_buffer_add(p->ctx, &r->small_atlases, &atlas, sizeof(tl_atlas *));
        }
    }
    const size_t pictures = TL_ITEMS(r->small_atlases, tl_atlas *) + TL_ITEMS(p->copies, tl_copy);
    return ok && (!tl_reads_atlases(p) || save_up_to(r, pictures)) &&
           save_up_to(r, pictures + p->count) && tl_pack_save_remap(p);
}

static bool pack(run *r)
{
    tl_packing *p = &r->p;
    bool ok = tl_pack_read_keep(p) && tl_pack_load(p);
    for (size_t i = 0; ok && i < p->map_count; i++)
        ok = find_tileset(p, &p->files[i]);
    ok = ok &&
         tl_run_tasks(p->ctx, &(tl_tasks){p->map_count, tl_worker_count(p->ctx, p->map_count), p,
                                          prepare}) &&
         tl_pack_check_keep(p) && (p->options->keep_ids || lay_out(r));
    for (size_t i = 0; ok && i < p->map_count; i++)
        ok = tl_pack_finish_map(p, &p->files[i]);
    tl_output *group = ok ? tl_output_group(p->ctx) : NULL;
    return group && tl_output_close(group, tl_pack_claim_folder(p) && save_all(r));
}

static bool count_picture(tl_packing *p, tl_intern *seen, const char *path, tl_picture_total *total)
{
    const tl_entry file = *path ? tl_sys_entry(path) : (tl_entry){0};
    const uint32_t known = seen->count;
    uint32_t number = 0;
    uint32_t width = 0;
    uint32_t height = 0;
    if (file.kind != TL_FILE_ENTRY)
        return true;
    if (!tl_intern_add(p->ctx, seen, file.id, &number))
        return false;
    if (number == known && tl_picture_file_size(&(tl_context){0}, path, &width, &height))
        *total = (tl_picture_total){total->pictures + 1, total->pixels + (uint64_t)width * height,
                                    total->bytes + file.size};
    return true;
}

static bool sum_up(tl_packing *p, tl_pack_summary *summary)
{
    TL_OWNED(tl_intern) seen = {.key_size = 2 * sizeof(uint64_t)};
    *summary = (tl_pack_summary){p->map_count, .after = p->written};
    bool ok = true;
    for (const tl_packed *m = p->files; m < p->files + p->map_count; m++) {
        const tl_map *map = m->source;
        for (const tl_art *art = map->arts; art < map->arts + map->art_count; art++) {
            ok = ok && count_picture(p, &seen, art->sheet.path, &summary->before);
            for (size_t i = 0; i < art->tile_entry_count; i++)
                ok = ok && count_picture(p, &seen, art->tiles[i].picture.path, &summary->before);
        }
        for (size_t i = 0; i < map->stratum_count; i++)
            ok = ok && count_picture(p, &seen, map->strata[i].picture.path, &summary->before);
    }
    return ok;
}

static void free_run(run *r)
{
    tl_packing *p = &r->p;
    for (size_t i = 0; i < r->atlas_groups; i++)
        tl_atlases_free(&r->atlases[i]);
    for (tl_packed *m = p->files; m && m < p->files + p->count; m++) {
        tl_draft_free(&m->draft);
        tl_pool_free(&m->writing.pool);
        TL_FREE_BUFFERS(&m->used, &m->writing.warned);
    }
    for (size_t i = 0; p->loaded && i < p->options->count; i++)
        tl_map_free(p->loaded[i]);
    for (size_t i = 0; i < TL_ITEMS(p->tilesets, void *); i++)
        tl_tileset_free(TL_ITEM(p->tilesets, tl_tileset *, i));
    tl_stock_free(&r->stock);
    TL_FREE_BUFFERS(&r->small_atlases, &p->tilesets, &p->copies, &p->pictures, &p->others);
    tl_intern_free(&p->copied);
    tl_intern_free(&p->names);
    tl_sys_end_lock(&p->lock);
    tl_shelf_free(p->shelf);
    tl_pool_free(&p->pool);
}

static bool check_options(tl_context *ctx, const tl_pack_options *options)
{
    if (!options->count || !options->folder || !*options->folder)
        return tl_bad_call(ctx, "there is nothing to pack, or nowhere to put it; name the maps, "
                                "and give tl_pack_options.folder");
    if (options->max_size > TL_MAX_ATLAS_SIDE || options->extrude > TL_MAX_EXTRUDE)
        return tl_bad_call(
            ctx, "an atlas has at most %d pixels a side, and tiles are extruded by at most %d",
            TL_MAX_ATLAS_SIDE, TL_MAX_EXTRUDE);
    return !options->keep_ids || !options->per_map ||
           tl_bad_call(
               ctx, "whole sheets are the same for every map; leave out tl_pack_options.per_map");
}

bool tl_pack(tl_context *ctx, const tl_pack_options *options, tl_pack_summary *summary)
{
    tl_pack_options own = *options;
    own.max_size = own.max_size ? own.max_size : TL_USUAL_ATLAS_SIDE;
    run r = {{ctx, &own, .copied.key_size = 4 * sizeof(uint64_t),
              .names.key_size = 2 * sizeof(uint64_t), .lock = TL_FREE_LOCK}};
    const bool ok = check_options(ctx, &own) && (r.p.shelf = tl_shelf_new(ctx)) && pack(&r) &&
                    (!summary || sum_up(&r.p, summary));
    free_run(&r);
    return ok;
}

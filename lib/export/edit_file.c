/* Starting an edit file, and renewing one that is somebody's work. */
#include "export/steps.h"
#include "map/copy.h"
#include "map/overlay.h"
#include <stdio.h>

/* Qt loads no picture of more than 256 MB. */
enum { MOST_BACKDROP_PIXELS = 1 << 26 };

typedef struct {
    tl_export *e;
    const char *backdrop;
    bool changed; /* the file has to be written anew */
} renewal;

static bool add_empty_layer(tl_export *e, const char *name, const char *mark)
{
    tl_stratum stratum = tl_usual_stratum(TL_TILE_LAYER);
    stratum.name = name;
    stratum.layer = e->map->layer_count;
    return tl_map_push_layer(e->ctx, e->map, NULL) && tl_export_add_stratum(e, stratum, mark);
}

/* Adds the layers of the map and of the tileset that the file does not have. */
static bool add_layers(tl_export *e)
{
    const tl_map *edited = e->writing->map;
    bool present[TL_MAX_MAP_LAYERS + 1] = {0};
    for (size_t i = 0; i < e->map->stratum_count; i++)
        if (e->map->strata[i].kind == TL_TILE_LAYER)
            present[tl_stated_edit_layer(e->map, &e->map->strata[i])] = true;
    for (unsigned i = 0; i < TL_MAX(edited->layer_count, e->tileset->layer_count); i++) {
        char mark[24];
        snprintf(mark, sizeof mark, "layer %u", i + 1);
        if (!present[i + 1] && !add_empty_layer(e, tl_export_layer_name(e, edited, i), mark))
            return false;
    }
    return true;
}

static bool start_file(tl_export *e)
{
    const tl_map *edited = e->writing->map;
    const tl_map nothing = {tl_output_path(e->writing->out), edited->width, edited->height};
    tl_stratum backdrop = tl_usual_stratum(TL_IMAGE_LAYER);
    backdrop.name = "Backdrop";
    backdrop.extras = tl_locked_extras();
    tl_stratum objects = tl_usual_stratum(TL_OBJECT_LAYER);
    objects.name = "objects";
    objects.order = TL_BY_INDEX;
    e->source = &nothing;
    bool ok = tl_export_start(e, TL_MARKED_EDITS) &&
              tl_export_add_stratum(e, backdrop, TL_MARKED_BACKDROP) && add_layers(e) &&
              add_empty_layer(e, "Blocked", TL_MARKED_BLOCKED) &&
              tl_export_add_stratum(e, objects, NULL);
    e->source = e->map;
    return ok;
}

/* The pictures that the file names are about to be replaced, so they must not count as read. */
static bool read_file(tl_export *e, tl_input *old)
{
    const tl_map *edited = e->writing->map;
    tl_context unwatched = {.jobs = 1};
    e->source = e->map =
        tl_read_with(&unwatched, tl_tiled_read, old, &(tl_read_options){.as_drawn = true});
    if (!e->map) {
        e->ctx->error = unwatched.error;
        return false;
    }
    if (!tl_has_mark(e->map->properties, TL_MARKED_EDITS))
        return tl_fail(e->ctx, tl_in(old->name),
                       "this file exists and is no edit file; remove it, or choose another name");
    return (e->map->width == edited->width && e->map->height == edited->height) ||
           tl_fail(e->ctx, tl_in(old->name),
                   "these edits are %ux%u cells, but %s is %ux%u; resize them in Tiled",
                   e->map->width, e->map->height, edited->source, edited->width, edited->height);
}

static bool note_picture(renewal *r, const tl_art_picture *old, const tl_art_picture *fresh)
{
    tl_writing *w = r->e->writing;
    const char *before = tl_path_from(w->ctx, &w->pool, tl_output_path(w->out), old->path);
    const char *now = tl_path_from(w->ctx, &w->pool, tl_output_path(w->out), fresh->path);
    r->changed |= !before || !now || strcmp(before, now) != 0 || old->width != fresh->width ||
                  old->height != fresh->height;
    return before && now;
}

static bool has_same_tiles(const tl_art *old, const tl_art *fresh)
{
    uint32_t before[2] = {0};
    uint32_t now[2] = {0};
    for (uint32_t id = 0; id < fresh->tile_count; id++)
        if (tl_exported_meaning(old, id, &before[0], &before[1]) !=
                tl_exported_meaning(fresh, id, &now[0], &now[1]) ||
            memcmp(before, now, sizeof now) != 0)
            return false;
    return old->margin == fresh->margin;
}

/* The sheet of which an old art was made; a new and empty one if the tileset no longer gives it. */
static tl_export_sheet *sheet_of(tl_export *e, const tl_art *old)
{
    const tl_art_tile *eraser = tl_art_find(old, TL_ERASER_MARK);
    if (eraser && tl_has_mark(eraser->properties, TL_MARKED_ERASER))
        return &e->sheets[e->marks_art - 1];
    const char *file = tl_path_name(old->sheet.path);
    file = tl_after(file, TL_REARRANGED_PREFIX) ? tl_after(file, TL_REARRANGED_PREFIX) : file;
    tl_export_sheet *sheet = e->sheets;
    while (sheet < e->sheets + e->sheet_count && strcmp(sheet->grid.file, file) != 0)
        sheet++;
    if (sheet == e->sheets + e->sheet_count) {
        e->sheet_count++;
        *sheet = (tl_export_sheet){TL_BAKED_SHEET, {.columns = TL_ATLAS_COLUMNS}};
        snprintf(sheet->grid.file, sizeof sheet->grid.file, "%s", file);
    }
    return sheet;
}

static bool renew_art(renewal *r, tl_export_sheet *sheet, tl_art *old)
{
    tl_export *e = r->e;
    tl_art art;
    if ((sheet->kind == TL_BAKED_SHEET && !tl_export_rearrange(e, sheet, old)) ||
        !tl_export_describe(e, sheet, old, &art) ||
        !tl_keep_record(&(tl_keeper){e->ctx, &e->map->store->pool}, &tl_art_record, &art) ||
        !note_picture(r, &old->sheet, &art.sheet))
        return false;
    r->changed |= !has_same_tiles(old, &art);
    art.first_gid = old->first_gid;
    *old = art;
    return true;
}

static bool renew_arts(renewal *r)
{
    tl_export *e = r->e;
    tl_map *map = e->map;
    bool *listed = tl_pool_alloc(e->ctx, &e->writing->pool, e->sheet_count + map->art_count, 1);
    for (size_t i = 0; listed && i < map->art_count; i++) {
        if (!tl_is_exported_art(&map->arts[i]) || !map->arts[i].tile_count)
            continue;
        tl_export_sheet *sheet = sheet_of(e, &map->arts[i]);
        if (!listed[sheet - e->sheets] && !renew_art(r, sheet, &map->arts[i]))
            return false;
        listed[sheet - e->sheets] = true;
    }
    for (uint32_t i = 0; listed && i < e->sheet_count; i++) {
        tl_art art;
        r->changed |= !listed[i];
        if (!listed[i] && !(tl_export_describe(e, &e->sheets[i], NULL, &art) &&
                            tl_map_add_art(e->ctx, map, &art)))
            return false;
    }
    return listed != NULL;
}

/* Brings the backdrop and the objects to the tileset's tile size. */
static bool renew_sizes(renewal *r)
{
    tl_export *e = r->e;
    tl_map *map = e->map;
    const tl_map before = *map;
    map->tile_width = e->tileset->tile_width;
    map->tile_height = e->tileset->tile_height;
    tl_art_picture backdrop = {r->backdrop, map->width * map->tile_width,
                               map->height * map->tile_height};
    for (tl_stratum *s = map->strata; s && s < map->strata + map->stratum_count; s++) {
        if (!tl_has_mark(s->properties, TL_MARKED_BACKDROP))
            continue;
        tl_art_picture old = s->picture;
        old.width = backdrop.width; /* which Tiled may not have saved */
        old.height = backdrop.height;
        if (!note_picture(r, &old, &backdrop))
            return false;
        s->picture = backdrop;
    }
    for (size_t i = 0; i < map->object_count; i++)
        if (!tl_shape_rescale(e->ctx, &map->store->pool, &before, map,
                              (tl_shape *)map->objects[i].shape))
            return false;
    return true;
}

static bool save_backdrop(const tl_export *e, const char *path)
{
    const tl_map *edited = e->writing->map;
    if ((uint64_t)tl_map_area(edited) * tl_tile_area(e->tileset) > MOST_BACKDROP_PIXELS)
        tl_warn(e->ctx, tl_in(path),
                "Tiled may refuse a picture this large; if so, raise its QT_IMAGEIO_MAXALLOC");
    tl_output *out =
        tl_tileset_spare(e->ctx, e->tileset, path) ? tl_output_open(e->ctx, path) : NULL;
    return out && tl_output_close(
                      out, tl_render_png(e->ctx, edited, e->tileset, &(tl_render_options){0}, out));
}

bool tl_export_edit_file(tl_export *e, tl_writing *writing, bool *unchanged)
{
    *e = (tl_export){writing->ctx, writing};
    if (writing->options->flatten)
        return tl_bad_call(
            e->ctx, "an edit file has no ground to flatten; leave out tl_write_options.flatten");
    if (writing->map->grid.orientation != TL_ORTHOGONAL)
        return tl_fail(e->ctx, tl_in(writing->map->source),
                       "the map is %s, but edit files are orthogonal; edit the map itself",
                       tl_orientation_name(writing->map->grid.orientation));
    const char *path = tl_output_path(writing->out);
    renewal r = {e, tl_side_file(writing, "-backdrop.png")};
    TL_OWNED(tl_input) old = {0};
    if (!r.backdrop || !tl_write_need_tileset(writing) ||
        (tl_is_file(path) && !tl_input_open(e->ctx, path, &old)))
        return false;
    e->tileset = writing->options->tileset;
    bool ok = (old.size ? read_file(e, &old) : start_file(e)) && tl_export_plan_sheets(e) &&
              tl_export_plan_marks(e) && renew_arts(&r) && renew_sizes(&r) &&
              (!r.changed || add_layers(e)) && tl_export_save_sheets(e) &&
              save_backdrop(e, r.backdrop);
    *unchanged = !r.changed;
    if (ok && *unchanged)
        tl_put(writing->out, old.bytes, old.size);
    return ok;
}

/* A packed map: its draft, with the atlases in place of its arts. */
#include "base/json_write.h"
#include "map/resolve.h"
#include "pack/atlases.h"
#include "tiled/emit_map.h"

typedef struct {
    tl_atlas_place place;
    uint32_t tile;
} needed_tile;

typedef struct {
    tl_packing *p;
    tl_context *ctx;
    tl_pool *pool;
    const tl_packed *m;
    tl_map *view;
    tl_intern used; /* as m->used, to find a tile's index */
    uint32_t *arts; /* for each atlas, its art in the view, or 0 */
} finisher;

static int compare_places(const void *first, const void *second)
{
    const tl_atlas_place *a = first;
    const tl_atlas_place *b = second;
    return TL_ORDER_THEN(a->atlas, b->atlas, TL_ORDER(a->id, b->id));
}

/* The tiles that the map places, and their frames in the same atlases, in order. */
static bool list_needed(const finisher *f, tl_intern *needed)
{
    const tl_atlases *atlases = f->m->atlases;
    uint32_t number = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < f->m->placed; i++) {
        const uint32_t tile = tl_stock_tile_at(atlases->stock, f->m->stocked[i])->same;
        ok = tl_intern_add(f->ctx, needed, &(needed_tile){tl_atlas_place_of(atlases, tile), tile},
                           &number);
    }
    for (uint32_t i = 0; ok && i < needed->count; i++) {
        const needed_tile own = *(const needed_tile *)tl_intern_key(needed, i);
        const tl_stock_tile *tile = tl_stock_tile_at(atlases->stock, own.tile);
        for (size_t k = 0; ok && k < tile->entry.frame_count; k++) {
            const uint32_t frame = tl_stock_tile_at(atlases->stock, tile->frames[k])->same;
            const tl_atlas_place place = {own.place.atlas,
                                          tl_atlas_id_in(atlases, own.place.atlas, frame)};
            ok = tl_intern_add(f->ctx, needed, &(needed_tile){place, frame}, &number);
        }
    }
    if (ok && needed->count)
        qsort(needed->keys.data, needed->count, sizeof(needed_tile), compare_places);
    return ok;
}

static bool describe_tile(const finisher *f, const needed_tile *needed, const tl_atlas *atlas,
                          tl_art_tile *entry)
{
    const tl_atlases *atlases = f->m->atlases;
    const tl_stock_tile *tile = tl_stock_tile_at(atlases->stock, needed->tile);
    const tl_rect rect = tl_cutout_of(atlases->stock, needed->tile)->source.rect;
    *entry = tile->entry;
    entry->id = needed->place.id;
    if (atlas->paths)
        entry->picture = (tl_art_picture){atlas->paths[entry->id], rect.width, rect.height};
    if (!entry->frame_count)
        return true;
    tl_frame *frames = TL_POOL_DUP(f->ctx, f->pool, entry->frames, entry->frame_count);
    for (size_t i = 0; frames && i < entry->frame_count; i++)
        frames[i].id = tl_atlas_id_in(atlases, needed->place.atlas, tile->frames[i]);
    return frames && tl_renumber_frames(f->ctx, f->pool, entry, frames);
}

/* A map lists only the atlases that it needs, and describes only its own tiles. */
static bool replace_arts(finisher *f)
{
    const tl_buffer *all = &f->m->atlases->all;
    TL_OWNED(tl_intern) needed = {.key_size = sizeof(needed_tile)};
    tl_map *view = f->view;
    tl_art_tile *entry = NULL;
    if (!list_needed(f, &needed) ||
        !(f->arts = tl_pool_alloc(f->ctx, f->pool, TL_ITEMS(*all, tl_atlas), sizeof *f->arts)) ||
        !(view->arts =
              tl_pool_alloc(f->ctx, f->pool, TL_ITEMS(*all, tl_atlas), sizeof *view->arts)) ||
        !(entry = tl_pool_alloc(f->ctx, f->pool, needed.count, sizeof *entry)))
        return false;
    view->art_count = 0;
    for (uint32_t i = 0, next_gid = 1; i < needed.count; i++) {
        const needed_tile *tile = tl_intern_key(&needed, i);
        const tl_atlas *atlas = &TL_ITEM(*all, tl_atlas, tile->place.atlas);
        if (!f->arts[tile->place.atlas]) {
            tl_art art = atlas->art;
            art.first_gid = next_gid;
            art.tiles = entry;
            next_gid += art.tile_count;
            view->arts[view->art_count++] = art;
            f->arts[tile->place.atlas] = (uint32_t)view->art_count;
        }
        if (!describe_tile(f, tile, atlas, entry))
            return false;
        if (atlas->paths || *entry->kind || entry->properties.count || entry->extras.count ||
            entry->frame_count || entry->shape_count) {
            view->arts[view->art_count - 1].tile_entry_count++;
            entry++;
        }
    }
    return true;
}

/* A palette may have tiles that no cell uses, and these get none. */
static tl_tile_ref new_tile(const finisher *f, tl_tile_ref tile)
{
    uint32_t index = 0;
    if (!tl_intern_find(&f->used, &(tl_tile_ref){tile.art, tile.id}, &index))
        return (tl_tile_ref){0};
    const tl_atlas_place place = tl_atlas_place_of(f->m->atlases, f->m->stocked[index]);
    return (tl_tile_ref){f->arts[place.atlas], place.id, tile.flips};
}

static bool replace_tiles(finisher *f)
{
    tl_map *view = f->view;
    uint32_t number = 0;
    bool ok = (view->layers = TL_POOL_DUP(f->ctx, f->pool, view->layers, view->layer_count)) &&
              (view->objects = TL_POOL_DUP(f->ctx, f->pool, view->objects, view->object_count));
    for (size_t i = 0; ok && i < f->m->placed; i++)
        ok = tl_intern_add(f->ctx, &f->used, &TL_ITEM(f->m->used, tl_tile_ref, i), &number);
    for (tl_layer *l = view->layers; ok && l < view->layers + view->layer_count; l++) {
        if (!l->palette)
            continue;
        tl_content *palette = TL_POOL_DUP(f->ctx, f->pool, l->palette, l->palette_size);
        ok = (l->palette = palette) != NULL;
        for (uint32_t value = 0; ok && value < l->palette_size; value++)
            if (palette[value].tile.art &&
                !(palette[value].tile = new_tile(f, palette[value].tile)).art)
                palette[value].code = 0;
    }
    for (tl_object *o = view->objects; ok && o < view->objects + view->object_count; o++) {
        if (!o->shape || !o->shape->tile.art)
            continue;
        tl_shape *shape = TL_POOL_DUP(f->ctx, f->pool, o->shape, 1);
        if ((ok = (o->shape = shape) != NULL))
            shape->tile = new_tile(f, shape->tile);
    }
    return ok;
}

static bool copy_arts(const finisher *f)
{
    tl_map *view = f->view;
    bool ok = (view->arts = TL_POOL_DUP(f->ctx, f->pool, view->arts, view->art_count)) != NULL;
    for (tl_art *art = view->arts; ok && art < view->arts + view->art_count; art++) {
        const tl_place place = tl_at(*art->path ? art->path : view->source, art->line);
        tl_art_tile *tiles = TL_POOL_DUP(f->ctx, f->pool, art->tiles, art->tile_entry_count);
        art->tiles = tiles;
        art->path = "";
        ok = tiles && tl_pack_copy_picture(f->p, TL_ATLAS_FOLDER, place, &art->sheet);
        for (size_t i = 0; ok && i < art->tile_entry_count; i++)
            ok = tl_pack_copy_picture(f->p, TL_PICTURE_FOLDER, place, &tiles[i].picture);
    }
    return ok;
}

static bool move_path(void *user, const char **path, bool plain)
{
    const finisher *f = user;
    return plain ? tl_pack_rename_map(f->p, f->m, path) : tl_pack_move_path(f->p, f->m, path);
}

static bool check_kept_gids(tl_packed *m)
{
    const tl_map *closed = tl_tiled_embed(&m->writing, m->result, TL_AS_LUA);
    for (size_t i = 0; closed && i < closed->art_count; i++)
        if (m->result->arts[i].first_gid &&
            closed->arts[i].first_gid != m->result->arts[i].first_gid)
            return tl_fail(m->writing.ctx, tl_in(m->source->source),
                           "\"%s\" starts at gid %u, but Lua can have no gaps, so there it would "
                           "start at %u; save the map in Tiled, which closes them, or leave out "
                           "tl_pack_options.keep_ids",
                           closed->arts[i].name, m->result->arts[i].first_gid,
                           closed->arts[i].first_gid);
    return closed != NULL;
}

bool tl_pack_finish_map(tl_packing *p, tl_packed *m)
{
    static const char *const for_editors[] = {"editorsettings", "locked", NULL};
    finisher f = {p, p->ctx, &m->writing.pool, m, .used.key_size = sizeof(tl_tile_ref)};
    bool ok =
        (f.view = TL_POOL_DUP(p->ctx, f.pool, m->draft.map, 1)) &&
        (p->options->keep_ids ? copy_arts(&f) : replace_arts(&f) && replace_tiles(&f)) &&
        (m->result = tl_map_resolved(p->ctx, f.pool, f.view, &(tl_path_mover){move_path, &f})) &&
        tl_drop_properties(p->ctx, f.pool, &m->result->extras, for_editors);
    for (size_t i = 0; ok && i < m->result->stratum_count; i++) {
        tl_stratum *s = &m->result->strata[i];
        ok = tl_drop_properties(p->ctx, f.pool, &s->extras, for_editors) &&
             tl_pack_copy_picture(p, TL_PICTURE_FOLDER,
                                  tl_at(m->source->source, f.view->strata[i].line), &s->picture);
    }
    tl_intern_free(&f.used);
    m->writing.ctx = p->ctx;
    if (ok && p->options->keep_ids && !strcmp(m->format, "lua") && !tl_needs_export(&m->writing))
        return check_kept_gids(m);
    return ok && (strcmp(m->format, "tmj") != 0 ||
                  (m->result = tl_tiled_embed(&m->writing, m->result, TL_AS_TMJ)));
}

/* The packed file of a world's map, which may have been made from another reading of it. */
static const tl_packed *find_part(const tl_packing *p, const tl_packed *world, const tl_map *part)
{
    const tl_entry file = tl_sys_entry(tl_traits_of(part).level ? world->file : part->source);
    for (const tl_packed *m = p->files; m < p->files + p->map_count; m++)
        if (!memcmp(m->file_id, file.id, sizeof file.id) && !strcmp(m->source->uid, part->uid) &&
            (!tl_traits_of(part).level || !strcmp(m->source->name, part->name)))
            return m;
    return NULL;
}

static bool write_world(tl_context *ctx, const tl_packing *p, const tl_packed *world,
                        tl_output *out)
{
    TL_OWNED(tl_pool) pool = {0};
    TL_JSON_FILE(root, out, TL_TIGHT);
    tl_json_put_text(&root, "type", "world");
    TL_JSON_LIST(maps, &root, "maps", TL_TIGHT);
    for (size_t i = 0; i < world->source->part_count; i++) {
        const tl_world_part *part = &world->source->parts[i];
        const tl_packed *m = find_part(p, world, part->map);
        const char *name = m ? tl_path_from(ctx, &pool, world->path, m->path) : NULL;
        if (!name)
            return !m && tl_fail(ctx, tl_in(part->map->source),
                                 "this was replaced while it was being packed; try again");
        TL_JSON_OBJECT(entry, &maps, NULL, TL_TIGHT);
        TL_JSON_PUT_NAMED(&entry, {"fileName", .text = name}, {"x", part->x}, {"y", part->y});
    }
    return true;
}

bool tl_pack_save_file(tl_context *ctx, tl_packing *p, const tl_packed *m)
{
    const tl_write_options options = {m->format, p->options->reading.lossy, .compact = true};
    tl_output *out = tl_output_open(ctx, m->path);
    if (!out)
        return false;
    return tl_output_close(
        out, m->source->part_count ? write_world(ctx, p, m, out)
             : tl_is_lone_art(m)
                 ? tl_tiled_write_art(ctx, m->result->arts, !strcmp(m->format, "tsx"), out)
                 : tl_map_write(ctx, m->result, &options, out));
}

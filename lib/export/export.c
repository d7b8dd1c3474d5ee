/* Putting an export together: its arts, its list of layers and its objects. */
#include "export/steps.h"
#include "map/copy.h"
#include "map/overlay.h"

bool tl_export_start(tl_export *e, const char *mark)
{
    const tl_map *source = e->source;
    tl_map *map = e->map = tl_map_frame(e->ctx, source->source, source->width, source->height);
    if (!map)
        return false;
    map->tile_width = e->tileset->tile_width;
    map->tile_height = e->tileset->tile_height;
    map->own_art = true;
    map->grid = source->grid;
    map->background = source->background;
    map->extras = source->extras;
    tl_property marked = tl_mark_property(mark);
    map->properties = (tl_properties){&marked, 1};
    return tl_export_join(e, &map->properties, source->properties) &&
           tl_keep_properties(&(tl_keeper){e->ctx, &map->store->pool}, &map->properties) &&
           (e->source_arts =
                tl_pool_alloc(e->ctx, &e->writing->pool, source->art_count, sizeof(uint32_t)));
}

const char *tl_export_layer_name(const tl_export *e, const tl_map *map, unsigned layer)
{
    return layer < map->layer_count && *map->layers[layer].name
               ? map->layers[layer].name
               : tl_pool_printf(e->ctx, &e->writing->pool, "Layer %u", layer + 1);
}

static bool has_stratum_id(const tl_map *map, uint32_t id)
{
    for (size_t i = 0; i < map->stratum_count; i++)
        if (map->strata[i].id == id)
            return true;
    return false;
}

bool tl_export_add_stratum(tl_export *e, tl_stratum stratum, const char *mark)
{
    for (uint32_t id = 1; !stratum.id; id++)
        stratum.id = has_stratum_id(e->map, id) || has_stratum_id(e->source, id) ? 0 : id;
    tl_property marked = tl_mark_property(mark);
    tl_properties others = stratum.properties;
    stratum.properties = (tl_properties){&marked, mark != NULL};
    if (stratum.kind == TL_TILE_LAYER)
        e->map->layers[stratum.layer].name = stratum.name;
    return stratum.name && tl_export_join(e, &stratum.properties, others) &&
           tl_map_add_stratum(e->ctx, e->map, &stratum);
}

static const char *name_share(const tl_export *e, const tl_stratum *own, tl_share share,
                              size_t number)
{
    tl_pool *pool = &e->writing->pool;
    if (share == TL_UNDER_CELLS)
        return tl_pool_printf(e->ctx, pool, "Under %s", own->name);
    if (share == TL_OVER_CELLS && !own->layer)
        return tl_pool_printf(e->ctx, pool, "Transitions %zu", number);
    return tl_pool_printf(e->ctx, pool, "%s %s %zu", own->name,
                          share == TL_HANGING ? "overhang" : "edges", number);
}

static bool has_tall_tile(const tl_tileset *tileset, unsigned layer)
{
    for (const tl_tile *tile = NULL; (tile = tl_next_tile(tileset, tile));)
        if (tile->layer == layer && tile->overhang && !tile->flat)
            return true;
    return false;
}

/* The layers that go with one of the source's appear as it does. */
static bool add_share(tl_export *e, tl_stratum own, tl_share share, const tl_buffer *layers)
{
    static const tl_property overhang = {"overhang", TL_BOOLEAN, NULL, 1};
    for (size_t i = 0; i < TL_ITEMS(*layers, unsigned); i++) {
        tl_stratum stratum = own;
        const char *mark = TL_MARKED_TRANSITIONS;
        stratum.layer = TL_ITEM(*layers, unsigned, i);
        if (share != TL_OWN_CELLS) {
            stratum.name = name_share(e, &own, share, i + 1);
            stratum.id = 0;
            stratum.stamp_count = 0;
            stratum.properties = (tl_properties){&overhang, share == TL_HANGING};
            stratum.extras = tl_has_parallax(&own) ? own.extras : tl_locked_extras();
        } else {
            bool named = tl_is_stand_in_name(e->source->layers[own.layer].name, own.layer);
            mark = named ? TL_MARKED_NAMED : NULL;
            e->tall[stratum.layer] = has_tall_tile(e->tileset, own.layer);
        }
        if (!tl_export_add_stratum(e, stratum, mark))
            return false;
    }
    return true;
}

static bool add_tile_layer(tl_export *e, tl_stratum own)
{
    tl_layer_shares shares = {0};
    own.name = *own.name ? own.name : tl_export_layer_name(e, e->source, own.layer);
    bool ok = own.name && tl_export_layer(e, own.layer, &shares);
    for (unsigned share = 0; share < TL_SHARES; share++) {
        ok = ok && add_share(e, own, (tl_share)share, &shares.layers[share]);
        tl_buffer_free(&shares.layers[share]);
    }
    return ok;
}

/* For the next layer, which only collides. */
static tl_stratum unseen_stratum(const tl_map *map, const char *name)
{
    tl_stratum stratum = tl_usual_stratum(TL_TILE_LAYER);
    stratum.name = name;
    stratum.layer = map->layer_count;
    stratum.visible = false;
    stratum.opacity = 0; /* Phaser heeds only this */
    return stratum;
}

/* What closed Edges bar depends on a cell's neighbours, so no tile of the tileset can say it. */
static bool add_rims(tl_export *e)
{
    tl_map *map = e->map;
    const uint8_t *barred = e->footing.barred;
    if (!barred || !tl_count_set(barred, tl_map_area(map)))
        return true;
    const tl_scene empty = {.block_width = map->tile_width, .block_height = map->tile_height};
    tl_stratum stratum = unseen_stratum(map, "Rims");
    stratum.extras = tl_locked_extras();
    uint32_t values[TL_ALL_SIDES + 1] = {0};
    if (!tl_map_push_layer(e->ctx, map, NULL) || !tl_map_need_palette(e->ctx, map, stratum.layer))
        return false;
    for (size_t i = 0; i < tl_map_area(map); i++) {
        const tl_composed rim = {.role = TL_RIM, .walk = TL_ALL_SIDES & ~barred[i]};
        tl_content content = {0};
        if (barred[i] && !values[barred[i]] &&
            !(tl_export_compose(e, &empty, NULL, 0, rim, &content.tile) &&
              tl_map_value_for(e->ctx, map, stratum.layer, content, &values[barred[i]])))
            return false;
        map->layers[stratum.layer].cells[i] = (uint8_t)values[barred[i]];
    }
    return tl_export_add_stratum(e, stratum, TL_MARKED_RIMS);
}

static bool add_blocked(tl_export *e, const uint8_t *blocked)
{
    tl_map *map = e->map;
    const tl_stratum stratum = unseen_stratum(map, "Blocked");
    uint32_t value = 0;
    if (!tl_map_push_layer(e->ctx, map, NULL) ||
        !tl_map_value_for(e->ctx, map, stratum.layer,
                          (tl_content){0, {e->marks_art, TL_BLOCKED_MARK}}, &value))
        return false;
    for (size_t i = 0; i < tl_map_area(map); i++)
        map->layers[stratum.layer].cells[i] = blocked[i] ? (uint8_t)value : 0;
    return tl_export_add_stratum(e, stratum, TL_MARKED_BLOCKED);
}

/* Sets `moved` to where each of the source's strata is in the result. */
static bool add_strata(tl_export *e, const uint8_t *blocked, uint32_t *moved)
{
    const tl_map *source = e->source;
    size_t objects = source->stratum_count; /* from here on there are only object layers */
    while (objects && !source->strata[objects - 1].depth &&
           source->strata[objects - 1].kind == TL_OBJECT_LAYER)
        objects--;
    for (size_t i = 0; i < source->stratum_count; i++) {
        const tl_stratum stratum = source->strata[i];
        moved[i] = (uint32_t)e->map->stratum_count;
        if (!(stratum.kind == TL_TILE_LAYER ? add_tile_layer(e, stratum)
                                            : tl_export_add_stratum(e, stratum, NULL)) ||
            (i + 1 == objects && (!add_rims(e) || (blocked && !add_blocked(e, blocked)))))
            return false;
    }
    /* Hidden, because whatever draws the map would draw the objects' outlines too. */
    tl_stratum own = tl_usual_stratum(TL_OBJECT_LAYER);
    own.name = "objects";
    own.order = TL_BY_INDEX;
    own.visible = !source->object_count;
    return !tl_has_usual_strata(source) || tl_export_add_stratum(e, own, NULL);
}

/* A tile object shows a tile of the user's own, or one of an earlier export's. */
static bool move_tile(tl_export *e, const tl_object *object, tl_tile_ref *tile)
{
    const tl_art *art = tl_map_art(e->source, *tile);
    uint32_t layer = 0;
    uint32_t code = 0;
    if (!art || (tile->art = e->source_arts[tile->art - 1]))
        return true;
    const tl_tile *found = tl_exported_meaning(art, tile->id, &layer, &code)
                               ? tl_tileset_tile(e->tileset, layer, code)
                               : NULL;
    if (found && found->pictures->path) {
        tl_slot_place spot = tl_sheets_find(e->baked, found, TL_PLAIN_FRAME);
        const tl_sheet *sheet = &e->baked->sheets[spot.sheet];
        bool stays =
            tile->id < sheet->columns * sheet->rows && sheet->slots[tile->id].tile == found;
        *tile = (tl_tile_ref){e->baked_arts[spot.sheet], stays ? tile->id : spot.slot, tile->flips};
    }
    return tile->art ||
           tl_write_loss(e->writing,
                         "object %u \"%s\" shows a tile of \"%s\" that this export lacks",
                         object->shape->id, object->name, art->name);
}

static bool add_objects(tl_export *e, const uint32_t *moved)
{
    for (size_t i = 0; i < e->source->object_count; i++) {
        tl_object object = e->source->objects[i];
        tl_shape shape;
        if (object.shape) {
            shape = *object.shape;
            shape.stratum = moved[shape.stratum];
            object.shape = &shape;
            if (!move_tile(e, &object, &shape.tile) ||
                !tl_shape_rescale(e->ctx, &e->writing->pool, e->source, e->map, &shape))
                return false;
        }
        if (!tl_map_add_object(e->ctx, e->map, &object))
            return false;
    }
    return true;
}

/* The source's art that an earlier export made of this sheet; or NULL. */
static const tl_art *earlier_art(const tl_export *e, const tl_export_sheet *sheet)
{
    for (const tl_art *art = e->source->arts; art && art < e->source->arts + e->source->art_count;
         art++)
        if (tl_is_exported_art(art) && !strcmp(tl_path_name(art->sheet.path), sheet->grid.file))
            return art;
    return NULL;
}

/* The user's own art is carried over; any other is what the tileset stands for. */
static bool is_users(const tl_art *art)
{
    return !tl_is_exported_art(art) && !art->layer;
}

static bool add_arts(tl_export *e)
{
    const tl_art *users = e->source->arts;
    for (const tl_export_sheet *sheet = e->sheets; sheet < e->sheets + e->sheet_count; sheet++) {
        tl_art art;
        if (!sheet->path) {
            while (!is_users(users))
                users++;
            art = *users++;
            art.first_gid = 0;
        } else if (!tl_export_describe(e, sheet, earlier_art(e, sheet), &art)) {
            return false;
        }
        if (!tl_map_add_art(e->ctx, e->map, &art))
            return false;
    }
    return true;
}

/* A map that was an export keeps all that Tiled added. Any other art gives way to the tileset. */
static bool choose_source(tl_export *e)
{
    tl_writing *w = e->writing;
    const tl_map *map = w->map;
    bool ok = tl_traits_of(map).by_tile || map->grid.orientation != TL_ORTHOGONAL
                  ? tl_write_plain(w, TL_CARRIES_OBJECTS | TL_CARRIES_ART)
                  : !map->tint || tl_write_loss(w,
                                                "the map has a tint for each cell, which %s "
                                                "cannot show",
                                                w->options->format);
    e->source = w->map;
    e->tileset = w->options->tileset;
    return ok;
}

bool tl_export_map(tl_export *e, tl_writing *writing)
{
    *e = (tl_export){writing->ctx, writing};
    const uint8_t *blocked = tl_map_count_blocked(writing->map) ? writing->map->blocked : NULL;
    if (!choose_source(e) || !tl_export_start(e, TL_MARKED_MAP) || !tl_export_plan_sheets(e) ||
        (blocked && !tl_export_plan_marks(e)))
        return false;
    for (size_t i = 0; i < e->source->art_count; i++)
        e->source_arts[i] = is_users(&e->source->arts[i]) ? ++e->sheet_count : 0;
    e->composed_art = e->sheet_count + 1;
    uint32_t *moved =
        tl_pool_alloc(e->ctx, &writing->pool, e->source->stratum_count, sizeof *moved);
    e->footing = (tl_collision){e->source, e->tileset};
    return moved && tl_find_rims(e->ctx, &writing->pool, &e->footing) &&
           add_strata(e, blocked, moved) && add_objects(e, moved) && tl_export_plan_composed(e) &&
           add_arts(e) && tl_export_save_sheets(e);
}

void tl_export_free(tl_export *e)
{
    tl_map_free(e->map);
    TL_FREE_BUFFERS(&e->composed, &e->composed_pixels, &e->composed_slots);
    tl_intern_free(&e->composed_keys);
}

/* From a map to the tree of its file, and on to its text. */
#include "tiled/emit_parts.h"
#include <math.h>

static void find_next_ids(tl_emitter *w)
{
    const tl_map *map = w->map;
    w->next_layer = fmax(cJSON_GetNumberValue(tl_json_get(w->root, "nextlayerid")), 1);
    w->next_object = fmax(cJSON_GetNumberValue(tl_json_get(w->root, "nextobjectid")), 1);
    for (size_t i = 0; i < map->stratum_count; i++)
        w->next_layer = fmax(w->next_layer, map->strata[i].id + 1.0);
    for (size_t i = 0; i < map->object_count; i++)
        if (map->objects[i].shape)
            w->next_object = fmax(w->next_object, map->objects[i].shape->id + 1.0);
}

static void add_map(tl_emitter *w)
{
    tl_node_builder *b = &w->b;
    const tl_map *map = w->map;
    cJSON *root = w->root =
        tl_emit_record(w, NULL, tl_map_keys, &tl_grid_record, &map->grid, map->extras);
    if (!strcmp(tl_json_text(root, "version", ""), "1.9"))
        w->kind_key = "class";
    bool hexagonal = map->grid.orientation == TL_HEXAGONAL;
    for (const tl_field *field = tl_grid_record.fields; tl_field_is_tileds(field); field++)
        if (hexagonal || (map->grid.orientation == TL_STAGGERED && field->words))
            tl_emit_field(w, root, field, &map->grid, true);
    tl_emit_size(w, root);
    tl_node_number(b, root, "tilewidth", map->tile_width);
    tl_node_number(b, root, "tileheight", map->tile_height);
    tl_emit_pair(w, root, "parallaxoriginx", "parallaxoriginy", false);
    tl_build_properties(b, root, map->properties);
    find_next_ids(w);
    tl_emit_tilesets(w);
    tl_emit_layers(w);
    if (tl_json_get(root, "nextlayerid") || w->gave_ids)
        tl_node_number(b, root, "nextlayerid", w->next_layer);
    if (tl_json_get(root, "nextobjectid") || w->gave_ids)
        tl_node_number(b, root, "nextobjectid", w->next_object);
    tl_build_usual(b, root, tl_map_keys);
}

static void start(tl_emitter *w, tl_writing *writing, const tl_map *map, tl_tiled_form form)
{
    *w = (tl_emitter){{writing->ctx, &writing->pool, form == TL_AS_TMX ? TL_IN_XML : TL_IN_JSON,
                       tl_output_path(writing->out)},
                      writing,
                      map,
                      form,
                      .kind_key = "type"};
    tl_build_from(&w->b, writing->map->source);
}

static bool finish(tl_emitter *w, const char *tag, const tl_key *keys)
{
    if (!tl_json_get(w->root, "version"))
        tl_node_text(&w->b, w->root, "version", "1.8");
    tl_node_text(&w->b, w->root, "type", tag);
    if (w->b.failed)
        return false;
    if (w->form == TL_AS_TMX)
        return tl_tiled_print_xml(w->writing, tag, keys, w->root);
    return (w->form == TL_AS_LUA ? tl_tiled_print_lua : tl_tiled_print_json)(w->writing, w->root);
}

static bool check_map(tl_writing *writing, const tl_map *map)
{
    const char *asked = writing->options->encoding;
    if (asked && tl_find_word(asked, tl_cell_encodings) < 0)
        return tl_bad_call(writing->ctx, "there is no encoding \"%s\"; %s", asked,
                           tl_suggest(asked, tl_cell_encodings).text);
    if (!map->tile_width || !map->tile_height)
        return tl_bad_call(writing->ctx, "%s has no tile size; give a tileset", map->source);
    size_t blocked = tl_map_count_blocked(map);
    return (!map->tint ||
            tl_write_loss(writing, "the cells have a tint, which Tiled has only for layers")) &&
           (!blocked || tl_write_loss(writing,
                                      "%zu blocked cell%s cannot be kept in a map with "
                                      "its own art",
                                      blocked, TL_PLURAL(blocked)));
}

static bool write_tree(tl_writing *writing, const tl_map *map, tl_tiled_form form)
{
    if (writing->options->embed_tilesets || form == TL_AS_LUA) {
        const tl_map *view = tl_tiled_embed(writing, map, form);
        if (!view)
            return false;
        writing->map = map == writing->map ? view : writing->map;
        map = view;
    }
    tl_emitter w;
    start(&w, writing, map, form);
    add_map(&w);
    bool ok = !w.b.failed && tl_tiled_pack_cells(writing->ctx, &writing->pool, &w.large_cells);
    if (ok && writing->options->old_json && form == TL_AS_TMJ)
        tl_emit_old_json(&w, w.root);
    ok = ok && finish(&w, "map", tl_map_keys);
    tl_buffer_free(&w.large_cells);
    return ok;
}

bool tl_tiled_write_map(tl_writing *writing, const tl_map *map, tl_tiled_form form)
{
    tl_map *recast = NULL;
    const bool ok =
        check_map(writing, map) &&
        (!tl_tiled_needs_recasting(map) || (map = recast = tl_tiled_recast(writing, map))) &&
        write_tree(writing, map, form);
    tl_map_free(recast);
    return ok;
}

bool tl_tiled_write_art(tl_context *ctx, const tl_art *art, bool xml, tl_output *out)
{
    const tl_map none = {.source = tl_output_path(out) ? tl_output_path(out) : art->name};
    tl_writing writing = {ctx, &none, &none, &(tl_write_options){0}, out};
    tl_emitter w;
    start(&w, &writing, &none, xml ? TL_AS_TMX : TL_AS_TMJ);
    w.root = tl_emit_art(&w, NULL, art);
    bool ok = finish(&w, "tileset", tl_tileset_keys);
    tl_pool_free(&writing.pool);
    return ok;
}

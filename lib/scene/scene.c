/* Building a scene: which layers are drawn, and in what order. */
#include "scene/overlaps.h"
#include "scene/pass.h"

static bool numbers_chosen(const tl_render_options *options)
{
    return options->hidden_layers || options->only_layers;
}

/* A stratum as it is shown, and under the name that it goes by. */
static tl_stratum stratum_of(const tl_scene_part *part, size_t index)
{
    tl_stratum stratum = tl_stratum_as_shown(part->map, index);
    if (stratum.kind == TL_TILE_LAYER)
        stratum.name = tl_layer_name(stratum.name, stratum.layer, part->tileset);
    return stratum;
}

/* True if the list has the name of a stratum, or that of a group around it. */
static bool is_named(const tl_scene_part *part, size_t index, const char *const *names)
{
    const tl_stratum *strata = part->map->strata;
    bool named = tl_find_word(stratum_of(part, index).name, names) >= 0;
    for (uint32_t depth = strata[index].depth; !named && depth && index--;) {
        named = strata[index].depth < depth && tl_find_word(strata[index].name, names) >= 0;
        depth = TL_MIN(depth, strata[index].depth);
    }
    return named;
}

static bool is_chosen(const tl_render_options *options, const tl_scene_part *part, size_t index,
                      const tl_stratum *s)
{
    bool tiles = s->kind == TL_TILE_LAYER;
    if ((options->hide_layers && is_named(part, index, options->hide_layers)) ||
        (options->show_layers && !is_named(part, index, options->show_layers)) ||
        (tiles && s->layer < TL_MAX_LAYERS && options->hidden_layers >> s->layer & 1))
        return false;
    if (options->only_layers)
        return tiles && options->only_layers[s->layer];
    return s->visible || options->ignore_visibility;
}

static bool find_toggle(tl_stage *stage, tl_toggle toggle, uint32_t *number)
{
    tl_buffer *toggles = &stage->scene->toggles;
    *number = 0;
    if (!(stage->scene->flags & TL_SCENE_WHOLE))
        return true;
    for (*number = 1; *number < TL_ITEMS(*toggles, tl_toggle); ++*number) {
        const tl_toggle *known = &TL_ITEM(*toggles, tl_toggle, *number);
        if (known->layer == toggle.layer && known->transitions == toggle.transitions &&
            known->shown == toggle.shown && known->parent == toggle.parent &&
            !strcmp(known->name, toggle.name))
            return true;
    }
    return tl_buffer_add(stage->ctx, toggles, &toggle, sizeof toggle);
}

static bool add_transitions(tl_stage *stage, tl_appearance appearance, bool shown)
{
    const tl_scene *scene = stage->scene;
    const tl_scene_part *part = appearance.part;
    shown &= !scene->options.no_transitions;
    if (!part->tileset || part->map->grid.orientation != TL_ORTHOGONAL ||
        !(shown || scene->flags & TL_SCENE_WHOLE))
        return true;
    return find_toggle(stage,
                       (tl_toggle){"transitions", 0, true, !scene->options.no_transitions,
                                   appearance.toggle},
                       &appearance.toggle) &&
           tl_stage_transitions(stage, &appearance);
}

static bool add_stratum(tl_stage *stage, const tl_scene_part *part, size_t index)
{
    tl_scene *scene = stage->scene;
    tl_stratum s = stratum_of(part, index);
    bool tiles = s.kind == TL_TILE_LAYER;
    bool shown = is_chosen(&scene->options, part, index, &s);
    if (s.kind == TL_GROUP || !(tiles || part->own_art) ||
        !(shown || scene->flags & TL_SCENE_WHOLE))
        return true;
    tl_appearance appearance = {
        part,       s.name,     tl_at(part->map->source, s.line),
        s.offset_x, s.offset_y, s.tint,
        s.opacity,  0,          scene->options.tolerant || (!shown && part->own_art)};
    if (!part->own_art && part->map->own_art) /* its appearance went with its art */
        appearance = (tl_appearance){part, s.name, appearance.place,   0, 0, {255, 255, 255, 255},
                                     1,    0,      appearance.tolerant};
    if (tiles)
        part->shown[s.layer] = shown;
    size_t toggles = scene->toggles.size;
    size_t passes = scene->passes.size;
    tl_toggle toggle = {s.name, tiles && scene->part_count == 1 ? s.layer + 1 : 0, false, shown};
    if (!find_toggle(stage, toggle, &appearance.toggle) ||
        (tiles && !tl_stage_cells(stage, &appearance, s.layer)) ||
        (tiles && !s.layer && !add_transitions(stage, appearance, shown)) ||
        (part->own_art && !tl_stage_free_art(stage, &appearance, index)))
        return false;
    if (scene->passes.size == passes) {
        scene->toggles.size = toggle.layer ? scene->toggles.size : toggles;
        return true;
    }
    return !*s.blend || !strcmp(s.blend, "normal") || !part->own_art || appearance.tolerant ||
           tl_fail(stage->ctx, appearance.place,
                   "layer \"%s\" has the blend mode %s, which is not drawn; make it normal, or "
                   "leave it out with tl_render_options.hide_layers",
                   s.name, s.blend);
}

static bool add_part(tl_stage *stage, tl_scene_part *part)
{
    const tl_render_options *options = &stage->scene->options;
    part->collision = (tl_collision){part->map, part->tileset};
    if (tl_box_empty(part->clip))
        return true;
    if ((options->show & TL_SHOW_COLLISION || stage->scene->flags & TL_SCENE_WALLS) &&
        !tl_find_collision(stage->ctx, &stage->scene->pool, &part->collision))
        return false;
    if (part->own_art && part->map->background.a && !numbers_chosen(options) &&
        !options->show_layers && !tl_stage_background(stage, part))
        return false;
    for (size_t i = 0; i < part->map->stratum_count; i++)
        if (!add_stratum(stage, part, i))
            return false;
    return true;
}

/* Of several maps some may well lack a layer, so this is no error. */
static void check_names(const tl_stage *stage, const tl_map *map, const char *const *names)
{
    const tl_scene *scene = stage->scene;
    for (; names && *names; names++) {
        bool found = false;
        for (size_t p = 0; p < scene->part_count; p++)
            for (size_t i = 0; i < scene->parts[p].map->stratum_count; i++)
                found |= tl_same_word(stratum_of(&scene->parts[p], i).name, *names);
        if (!found)
            tl_warn(stage->ctx, tl_in(map->source),
                    "there is no layer \"%s\"; tl_map_describe lists them", *names);
    }
}

bool tl_scene_build(tl_context *ctx, tl_scene *scene, const tl_map *map, tl_tileset *tileset,
                    const tl_render_options *options, unsigned flags)
{
    *scene = (tl_scene){*options, flags, tileset};
    tl_shelf *own_shelf = map->store->shelf ? NULL : tl_shelf_new(ctx);
    tl_stage stage = {ctx,
                      scene,
                      tileset,
                      own_shelf ? own_shelf : map->store->shelf,
                      {.key_size = sizeof(tl_recipe)},
                      {.key_size = 2 * sizeof(uint64_t)}};
    uint32_t nothing = 0;
    bool ok =
        stage.shelf && tl_stage_sprite(&stage, &(tl_recipe){0}, &nothing) &&
        tl_buffer_add(ctx, &scene->toggles, &(tl_toggle){"", .shown = true}, sizeof(tl_toggle)) &&
        tl_stage_canvas(&stage, map);
    if (ok) {
        check_names(&stage, map, options->hide_layers);
        check_names(&stage, map, options->show_layers);
    }
    if (ok && (options->show || flags & TL_SCENE_DIVIDED))
        tl_find_overlaps(scene);
    for (size_t i = 0; ok && i < scene->part_count; i++)
        ok = add_part(&stage, &scene->parts[i]);
    ok = ok &&
         (!tileset || flags & TL_SCENE_DRY ||
          tl_tileset_decode_tiles(ctx, tileset, stage.tiles.data,
                                  TL_ITEMS(stage.tiles, tl_tile *))) &&
         tl_stage_cut_out(&stage);
    TL_FREE_BUFFERS(&stage.scratch, &stage.tiles);
    tl_intern_free(&stage.recipes);
    tl_intern_free(&stage.picture_paths);
    tl_shelf_free(own_shelf);
    return ok;
}

void tl_scene_free(tl_scene *scene)
{
    for (size_t i = 0; i < TL_ITEMS(scene->pictures, tl_scene_picture); i++)
        free(TL_ITEM(scene->pictures, tl_scene_picture, i).pixels);
    TL_FREE_BUFFERS(&scene->sprites, &scene->toggles, &scene->pictures, &scene->passes);
    tl_pool_free(&scene->pool);
}

#include "render/view.h"
#include <math.h>

const char *const *tl_show_names(void)
{
    static const char *const names[] = {"grid",    "codes",  "collision", "heights",
                                        "objects", "labels", NULL};
    return names;
}

void tl_axis_cells(const tl_axis *axis, int64_t from, int64_t to, uint32_t *first, uint32_t *end)
{
    uint64_t cell = axis->tile * axis->output;
    uint64_t after = ((uint64_t)TL_MAX(to, 0) * axis->source + cell - 1) / cell;
    uint64_t before = (uint64_t)TL_MAX(from, 0) * axis->source / cell;
    *end = axis->first + (uint32_t)TL_MIN(after, axis->cells);
    *first = axis->first + (uint32_t)TL_MIN(before, axis->cells);
}

static bool choose_region(tl_context *ctx, tl_scene *scene)
{
    const tl_map *map = scene->map;
    tl_rect *region = &scene->options.region;
    if (!region->width)
        *region = tl_map_bounds(map);
    if (region->height && (uint64_t)region->x + region->width <= map->width &&
        (uint64_t)region->y + region->height <= map->height)
        return true;
    return tl_fail(ctx, tl_in(map->source),
                   "the region %u,%u,%u,%u leaves the map, which is %ux%u cells; keep it inside",
                   region->x, region->y, region->width, region->height, map->width, map->height);
}

static bool choose_layers(tl_context *ctx, tl_scene *scene, tl_code_set *codes)
{
    const tl_map *map = scene->map;
    const tl_render_options *options = &scene->options;
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        if (options->hidden_layers >> layer & 1)
            continue;
        if (options->tolerant)
            tl_map_find_codes(map, layer, options->region, codes);
        else if (!tl_tileset_check_codes(ctx, scene->tileset, map, layer, options->region, codes))
            return false;
        bool used = !layer;
        bool varied = false;
        for (unsigned code = 0; code < TL_CODES; code++) {
            const tl_tile *tile = scene->tileset->tiles[layer][code];
            used |= code && codes->used[layer][code];
            varied |= tile && tile->variant_count && codes->used[layer][code];
        }
        if (used) {
            scene->varied[scene->layer_count] = varied;
            scene->layers[scene->layer_count++] = (uint8_t)layer;
        }
    }
    scene->transitions = !options->no_transitions && !(options->hidden_layers & 1);
    return true;
}

static bool ground_is_opaque(const tl_scene *scene, const bool used[TL_CODES])
{
    const tl_tileset *tileset = scene->tileset;
    bool opaque = !(scene->options.hidden_layers & 1);
    for (unsigned code = 0; opaque && code < TL_CODES; code++) {
        const tl_tile *tile = tileset->tiles[0][code];
        opaque = tile || !used[code];
        for (unsigned v = 0; tile && used[code] && v <= tile->variant_count; v++) {
            const tl_color *pixels = tl_tile_pixels(tileset, tile, v);
            opaque &= pixels && tl_all_opaque(pixels, tl_tile_area(tileset));
        }
    }
    return opaque;
}

bool tl_scene_prepare(tl_context *ctx, tl_scene *scene, const tl_map *map, tl_tileset *tileset,
                      const tl_render_options *options)
{
    *scene = (tl_scene){.map = map, .tileset = tileset, .options = *options};
    tl_code_set codes = {0};
    if (options->show & TL_SHOW_LABELS && !options->font)
        return tl_bad_call(ctx, "labels need a font");
    if (!choose_region(ctx, scene) || !choose_layers(ctx, scene, &codes) ||
        (options->cache && !tl_cache_check(ctx, options->cache, map, tileset)))
        return false;
    bool inside[TL_CODES];
    memcpy(inside, codes.used[0], sizeof inside);
    tl_rect region = scene->options.region;
    if (scene->transitions && (region.width < map->width || region.height < map->height))
        tl_map_find_codes(map, 0, tl_map_around(map, region, 1), &codes);
    if (!tl_tileset_decode_codes(ctx, tileset, &codes))
        return false;
    scene->channels = options->background.a == 255 || ground_is_opaque(scene, inside) ? 3 : 4;
    return true;
}

static void natural_view(tl_scene *scene)
{
    tl_rect region = scene->options.region;
    uint32_t width = region.width * scene->tileset->tile_width;
    uint32_t height = region.height * scene->tileset->tile_height;
    scene->view.x =
        (tl_axis){region.x, region.width, scene->tileset->tile_width, width, width, width};
    scene->view.y =
        (tl_axis){region.y, region.height, scene->tileset->tile_height, height, height, height};
}

/* Between the points of a table's grid the picture counts as even, so a finer grid than this adds
 * memory but no accuracy that shows. */
static uint32_t grid_steps(const tl_axis *axis)
{
    enum { STEPS_PER_PIXEL = 8 };
    return TL_MIN(axis->tile,
                  STEPS_PER_PIXEL * tl_ceil_div(axis->tile * axis->output, axis->source));
}

static bool settle_view(tl_context *ctx, tl_scene *scene)
{
    tl_view *view = &scene->view;
    const tl_axis *x = &view->x;
    const tl_axis *y = &view->y;
    bool whole = !(x->tile * x->output % x->source) && !(y->tile * y->output % y->source);
    if (whole && x->output <= x->source && y->output <= y->source) {
        view->sampling = TL_COPY;
        view->cell = (tl_area_grid){(uint32_t)(x->tile * x->output / x->source),
                                    (uint32_t)(y->tile * y->output / y->source)};
    } else if (x->output >= x->source && y->output >= y->source) {
        view->sampling = TL_ENLARGE;
        view->cell = (tl_area_grid){x->tile, y->tile};
    } else {
        view->sampling = TL_AVERAGE;
        view->cell = (tl_area_grid){grid_steps(x), grid_steps(y)};
    }
    tl_labels_free(scene->labels);
    scene->labels = NULL;
    return !(scene->options.show & (TL_SHOW_OBJECTS | TL_SHOW_LABELS)) ||
           tl_labels_prepare(ctx, scene);
}

bool tl_scene_view(tl_context *ctx, tl_scene *scene)
{
    const double largest_side = (double)TL_MAX_SIDE * TL_MAX_TILE_SIDE;
    const tl_render_options *options = &scene->options;
    natural_view(scene);
    tl_axis *axes[] = {&scene->view.x, &scene->view.y};
    double scale = options->scale != 0 ? options->scale : 1;
    if (options->fit_width && options->fit_height)
        scale = fmin((double)options->fit_width / axes[0]->size,
                     (double)options->fit_height / axes[1]->size);
    for (size_t i = 0; i < 2; i++) {
        double size = round(axes[i]->size * scale);
        if (!(scale > 0 && size <= largest_side))
            return tl_fail(ctx, tl_in(scene->map->source),
                           "at this scale a side is %.0f pixels; keep it within the limit of %.0f",
                           size, largest_side);
        axes[i]->output = axes[i]->size = (uint32_t)fmax(size, 1);
    }
    tl_overlays_check(ctx, scene);
    return settle_view(ctx, scene);
}

bool tl_scene_view_halved(tl_context *ctx, tl_scene *scene, unsigned halvings)
{
    natural_view(scene);
    tl_axis *axes[] = {&scene->view.x, &scene->view.y};
    for (size_t i = 0; i < 2; i++) {
        axes[i]->source = (uint64_t)1 << halvings;
        axes[i]->output = 1;
        axes[i]->size = tl_ceil_div(axes[i]->size, axes[i]->source);
    }
    return settle_view(ctx, scene);
}

void tl_scene_free(tl_scene *scene)
{
    tl_labels_free(scene->labels);
    scene->labels = NULL;
}

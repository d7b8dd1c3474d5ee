/* Reading a rule map: what its layers are for, its options, and which cells make a rule. */
#include "map/resize.h"
#include "rules/tiled.h"
#include <math.h>
#include <tileloom/formats.h>

typedef struct {
    tl_context *ctx;
    tl_rule_map *rules;
    tl_rule_options options; /* of the whole map */
    bool order_stated;
    const tl_stratum *regions[3]; /* for both, for the input, and for the output */
    tl_buffer indices[2];         /* the texts of the inputs' and of the outputs' */
    uint8_t *marks;               /* for each cell, the regions that it is in */
} reader;

static tl_place place_of(const reader *r, unsigned line)
{
    return tl_at(r->rules->map->source, line);
}

/* Before Tiled 1.0, all properties were text. */
static double number_of(const tl_property *p)
{
    if (p->type != TL_TEXT)
        return p->number;
    int64_t whole = 0;
    cJSON *parsed =
        tl_parse_int(p->text, INT32_MIN, INT32_MAX, &whole) ? NULL : cJSON_Parse(p->text);
    const double number = cJSON_IsNumber(parsed) ? cJSON_GetNumberValue(parsed) : (double)whole;
    cJSON_Delete(parsed);
    return number;
}

static bool flag_of(const tl_property *p)
{
    return p->type == TL_TEXT
               ? *p->text && !tl_same_word(p->text, "false") && strcmp(p->text, "0") != 0
               : p->number != 0;
}

static int32_t whole_of(const tl_property *p)
{
    return (int32_t)fmin(fmax(number_of(p), -TL_MAX_SIDE), TL_MAX_SIDE);
}

#define RULE_OPTIONS                                                                        \
    "Probability", "ModX", "ModY", "OffsetX", "OffsetY", "Disabled", "NoOverlappingOutput", \
        "IgnoreLock"
enum {
    PROBABILITY,
    MOD_X,
    MOD_Y,
    OFFSET_X,
    OFFSET_Y,
    DISABLED,
    NO_OVERLAP,
    IGNORE_LOCK,
    RULE_OPTION_COUNT
};

static void set_option(tl_rule_options *o, int key, const tl_property *p)
{
    if (key == PROBABILITY)
        o->probability = number_of(p);
    else if (key == MOD_X || key == MOD_Y)
        *(key == MOD_X ? &o->mod_x : &o->mod_y) = (uint32_t)TL_MAX(whole_of(p), 1);
    else if (key == OFFSET_X || key == OFFSET_Y)
        *(key == OFFSET_X ? &o->offset_x : &o->offset_y) = whole_of(p);
    else
        *(key == DISABLED     ? &o->disabled
          : key == NO_OVERLAP ? &o->no_overlap
                              : &o->ignore_lock) = flag_of(p);
}

/* Tiled goes on after a warning too, and real rule maps have such properties. */
static int find_key(const reader *r, const tl_property *p, unsigned line, const char *const *keys)
{
    const int key = p->inherited ? -1 : tl_find_word(p->name, keys);
    if (key < 0 && !p->inherited)
        tl_warn(r->ctx, place_of(r, line),
                "the property \"%s\" means nothing to rules, and is ignored; %s", p->name,
                tl_suggest(p->name, keys).text);
    return key;
}

static void read_map_options(reader *r)
{
    enum {
        DELETE = RULE_OPTION_COUNT,
        OUTSIDE,
        OVERFLOWS,
        WRAPS,
        IN_ORDER,
        OLD_NO_OVERLAP,
        RADIUS,
        KEYS
    };
    static const char *const keys[] = {RULE_OPTIONS,         "DeleteTiles",       "MatchOutsideMap",
                                       "OverflowBorder",     "WrapBorder",        "MatchInOrder",
                                       "NoOverlappingRules", "AutomappingRadius", NULL};
    tl_rule_map *rules = r->rules;
    bool stated[KEYS] = {0};
    bool on[KEYS] = {0};
    r->options = (tl_rule_options){1, 1, 1};
    for (size_t i = 0; i < rules->map->properties.count; i++) {
        const tl_property *p = &rules->map->properties.items[i];
        const int key = find_key(r, p, 0, keys);
        if (key < 0)
            continue;
        stated[key] = true;
        on[key] = flag_of(p);
        if (key < RULE_OPTION_COUNT)
            set_option(&r->options, key, p);
    }
    r->options.no_overlap = on[stated[NO_OVERLAP] ? NO_OVERLAP : OLD_NO_OVERLAP];
    r->order_stated = stated[IN_ORDER];
    rules->in_order = on[IN_ORDER];
    rules->delete_tiles = on[DELETE];
    rules->match_outside = on[OUTSIDE] || on[OVERFLOWS] || on[WRAPS];
    rules->border = on[WRAPS] ? TL_AS_WRAPPED : on[OVERFLOWS] ? TL_AS_NEAREST : TL_AS_STATED;
}

static tl_match_type type_of(const tl_map *map, tl_tile_ref tile)
{
    static const char *const names[] = {"Empty", "NonEmpty", "Other", "Negate", "Ignore"};
    static const tl_match_type built_in[] = {TL_NEGATES, TL_IGNORES, TL_IS_NON_EMPTY, TL_IS_EMPTY,
                                             TL_IS_OTHER};
    const tl_art *art = tl_map_art(map, tile);
    if (!art)
        return TL_NO_TILE;
    if (strstr(art->path, ":/automap-tiles.tsx") && tile.id < TL_COUNT(built_in))
        return built_in[tile.id];
    const tl_art_tile *entry = tl_art_find(art, tile.id);
    for (unsigned i = 0; entry && i < TL_COUNT(names); i++)
        if (!strcmp(tl_property_text(entry->properties, "MatchType"), names[i]))
            return TL_IS_EMPTY + i;
    return TL_IS_TILE;
}

static bool find_types(const reader *r, tl_rule_layer *layer)
{
    const tl_layer *cells = &r->rules->map->layers[layer->stratum->layer];
    const uint32_t count = TL_MAX(cells->palette_size, 1);
    tl_match_type *types = tl_pool_alloc(r->ctx, &r->rules->pool, count, sizeof *types);
    for (uint32_t value = 0; types && value < count; value++)
        types[value] = type_of(r->rules->map, tl_layer_content(cells, value).tile);
    return (layer->types = types) != NULL;
}

static void read_input_options(const reader *r, tl_rule_layer *layer)
{
    static const char *const keys[] = {"IgnoreHexRotate120",
                                       "IgnoreDiagonalFlip",
                                       "IgnoreVerticalFlip",
                                       "IgnoreHorizontalFlip",
                                       "AutoEmpty",
                                       "StrictEmpty",
                                       NULL};
    for (size_t i = 0; i < layer->stratum->properties.count; i++) {
        const tl_property *p = &layer->stratum->properties.items[i];
        const int key = find_key(r, p, layer->stratum->line, keys);
        if (key >= 4)
            layer->strict_empty = flag_of(p);
        else if (key >= 0 && flag_of(p))
            layer->ignored_flips |= 1U << key; /* the keys are in the order of the flips' bits */
    }
}

static bool refuse_layer(const reader *r, const tl_stratum *s, const char *why)
{
    return tl_fail(r->ctx, place_of(r, s->line), "layer \"%s\" %s", s->name, why);
}

static bool add_rule_layer(reader *r, const tl_stratum *s, const char *index, tl_rule_layer layer)
{
    tl_buffer *indices = &r->indices[layer.is_output];
    const char *text =
        tl_pool_text(r->ctx, &r->rules->pool, index, (size_t)(layer.target - 1 - index));
    if (!text)
        return false;
    while (layer.index < TL_ITEMS(*indices, const char *) &&
           strcmp(TL_ITEM(*indices, const char *, layer.index), text) != 0)
        layer.index++;
    layer.has_index = *text;
    if (!layer.is_output && s->kind != TL_TILE_LAYER)
        return refuse_layer(r, s, "is an input, but has no tiles; make it a tile layer");
    if (s->kind == TL_OBJECT_LAYER && r->rules->map->grid.orientation > TL_ISOMETRIC)
        return refuse_layer(
            r, s, "puts objects, which is not run on staggered or hexagonal maps; remove it");
    if (!layer.is_output)
        read_input_options(r, &layer);
    return (layer.index < TL_ITEMS(*indices, const char *) ||
            tl_buffer_add(r->ctx, indices, &text, sizeof text)) &&
           (s->kind != TL_TILE_LAYER || find_types(r, &layer)) &&
           tl_buffer_add(r->ctx, &r->rules->layers, &layer, sizeof layer);
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && tl_same_word(text + strlen(text) - strlen(end), end);
}

static bool read_layer(reader *r, const tl_stratum *s)
{
    const char *name = s->name;
    if (s->kind == TL_GROUP || s->kind == TL_IMAGE_LAYER || tl_after(name, "//"))
        return true;
    if (tl_same_word(name, "rule_options"))
        return s->kind == TL_OBJECT_LAYER ||
               refuse_layer(r, s, "holds no objects; make it an object layer");
    const int region = !tl_after(name, "regions")  ? -1
                       : !name[strlen("regions")]  ? 0
                       : ends_with(name, "input")  ? TL_IN_INPUT
                       : ends_with(name, "output") ? TL_IN_OUTPUT
                                                   : -1;
    if (region >= 0 && (r->regions[region] || s->kind != TL_TILE_LAYER))
        return refuse_layer(r, s, "must be a tile layer, and the only one of its name; correct it");
    if (region >= 0)
        return (r->regions[region] = s) != NULL;
    const char *underscore = strchr(name, '_');
    if (!underscore && !tl_after(name, "regions"))
        return refuse_layer(r, s,
                            "is no layer of a rule map; call it input_NAME or output_NAME, or put "
                            "// before its name");
    tl_rule_layer layer = {s, underscore ? underscore + 1 : "",
                           .is_output = tl_after(name, "output"),
                           .negated = tl_after(name, "inputnot")};
    const char *index = tl_after(name, layer.is_output ? "output"
                                       : layer.negated ? "inputnot"
                                                       : "input");
    if (index)
        return add_rule_layer(r, s, index, layer);
    tl_warn(
        r->ctx, place_of(r, s->line),
        "layer \"%s\" is neither an input nor an output, and is ignored; put // before its name",
        name);
    return true;
}

/* The topmost layer of an index that states one decides. */
static bool read_weights(const reader *r)
{
    tl_rule_map *rules = r->rules;
    double *weights = tl_pool_alloc(r->ctx, &rules->pool, rules->output_count, sizeof *weights);
    for (uint32_t i = 0; weights && i < rules->output_count; i++)
        weights[i] = 1;
    for (size_t i = 0; weights && i < TL_ITEMS(rules->layers, tl_rule_layer); i++) {
        const tl_rule_layer *layer = &TL_ITEM(rules->layers, tl_rule_layer, i);
        const tl_properties own = layer->stratum->properties;
        for (size_t k = 0; layer->is_output && k < own.count; k++)
            if (tl_same_word(own.items[k].name, "Probability"))
                weights[layer->index] = number_of(&own.items[k]);
    }
    return (rules->weights = weights) != NULL;
}

/* Rotation and alignment do not count, and a point on a cell's border is in no cell. */
tl_box tl_object_rule_box(const tl_map *map, const tl_object *object)
{
    if (!object->shape)
        return (tl_box){object->x, object->y, object->x + 1LL, object->y + 1LL};
    tl_shape s = *object->shape;
    const tl_art *art = tl_map_art(map, s.tile);
    tl_art_picture picture;
    tl_rect tile = {0};
    if (art) {
        (void)tl_art_locate(&(tl_context){0}, NULL, art, s.tile.id, &picture, &tile);
        s.width = tile.width ? tile.width : art->tile_width;
        s.height = tile.height ? tile.height : art->tile_height;
        s.y -= s.height;
    }
    const double down = TL_MAX(map->tile_height, 1);
    const double across = map->grid.orientation == TL_ISOMETRIC ? down : TL_MAX(map->tile_width, 1);
    const double edges[] = {floor(s.x / across), floor(s.y / down), ceil((s.x + s.width) / across),
                            ceil((s.y + s.height) / down)};
    int64_t at[4];
    for (size_t i = 0; i < TL_COUNT(at); i++)
        at[i] = (int64_t)fmin(fmax(edges[i], INT32_MIN), INT32_MAX);
    return tl_box_moved((tl_box){at[0], at[1], at[2], at[3]}, -map->grid.origin_x,
                        -map->grid.origin_y);
}

static void mark_stratum(const reader *r, const tl_stratum *s, uint8_t regions)
{
    const tl_map *map = r->rules->map;
    for (size_t i = 0; s->kind == TL_TILE_LAYER && i < tl_map_area(map); i++)
        r->marks[i] |= tl_layer_value(&map->layers[s->layer], i) ? regions : 0;
    for (const tl_object *o = map->objects; o && o < map->objects + map->object_count; o++) {
        if (!o->shape || map->strata + o->shape->stratum != s)
            continue;
        const tl_box box =
            tl_box_shared(tl_object_rule_box(map, o), (tl_box){0, 0, map->width, map->height});
        for (int64_t y = box.top; y < box.bottom; y++)
            for (int64_t x = box.left; x < box.right; x++)
                r->marks[y * map->width + x] |= regions;
    }
}

/* Where no layer draws a region, the inputs or outputs themselves make it. */
static void mark_regions(const reader *r)
{
    const tl_rule_map *rules = r->rules;
    for (unsigned region = 0; region <= TL_IN_OUTPUT; region++)
        if (r->regions[region])
            mark_stratum(r, r->regions[region],
                         region ? (uint8_t)region : TL_IN_INPUT | TL_IN_OUTPUT);
    for (size_t i = 0; !r->regions[0] && i < TL_ITEMS(rules->layers, tl_rule_layer); i++) {
        const tl_rule_layer *layer = &TL_ITEM(rules->layers, tl_rule_layer, i);
        const uint8_t region = layer->is_output ? TL_IN_OUTPUT : TL_IN_INPUT;
        if (!r->regions[region])
            mark_stratum(r, layer->stratum, region);
    }
}

/* A rectangle on the layer rule_options sets them for the rules that lie wholly within it. */
static void read_rule_options(const reader *r, tl_tiled_rule *rule)
{
    static const char *const keys[] = {RULE_OPTIONS, NULL};
    const tl_map *map = r->rules->map;
    for (const tl_object *o = map->objects; o && o < map->objects + map->object_count; o++) {
        const tl_shape *s = o->shape;
        if (!s || !tl_same_word(map->strata[s->stratum].name, "rule_options") ||
            s->form != TL_RECTANGLE || s->tile.art || s->rotation != 0)
            continue;
        const tl_box shared = tl_box_shared(tl_object_rule_box(map, o), rule->box);
        for (size_t i = 0; !memcmp(&shared, &rule->box, sizeof shared) && i < o->property_count;
             i++) {
            const int key = find_key(r, &o->properties[i], o->line, keys);
            if (key >= 0)
                set_option(&rule->options, key, &o->properties[i]);
        }
    }
}

/* Takes all marked cells that touch this one, also at a corner. */
static bool gather_rule(const reader *r, tl_rule_cell first, tl_buffer *cells)
{
    tl_rule_map *rules = r->rules;
    const tl_map *map = rules->map;
    tl_tiled_rule rule = {.options = r->options};
    unsigned regions = 0;
    cells->size = 0;
    r->marks[(size_t)first.y * map->width + first.x] = 0;
    bool ok = tl_buffer_add(r->ctx, cells, &first, sizeof first);
    for (; ok && rule.count < TL_ITEMS(*cells, tl_rule_cell); rule.count++) {
        const tl_rule_cell cell = TL_ITEM(*cells, tl_rule_cell, rule.count);
        const tl_box box = {cell.x, cell.y, cell.x + 1LL, cell.y + 1LL};
        regions |= cell.regions;
        rule.box = tl_box_around(rule.box, box);
        rule.input = cell.regions & TL_IN_INPUT ? tl_box_around(rule.input, box) : rule.input;
        for (uint32_t i = 0; ok && i < 9; i++) {
            tl_rule_cell near = {cell.x + i % 3 - 1, cell.y + i / 3 - 1};
            uint8_t *mark = near.x < map->width && near.y < map->height
                                ? &r->marks[(size_t)near.y * map->width + near.x]
                                : NULL;
            if (!mark || !(near.regions = *mark))
                continue;
            *mark = 0;
            ok = tl_buffer_add(r->ctx, cells, &near, sizeof near);
        }
    }
    if (!ok || regions != (TL_IN_INPUT | TL_IN_OUTPUT))
        return ok;
    if (TL_MAX(rule.box.right - rule.box.left, rule.box.bottom - rule.box.top) > TL_MAX_RULE_SIDE ||
        TL_ITEMS(rules->rules, tl_tiled_rule) == TL_MAX_TILED_RULES)
        return tl_fail(r->ctx, place_of(r, 0),
                       "the rule at %u,%u is past the limit of %d cells a side, or of %d rules; "
                       "leave a gap between rules, or split the map",
                       first.x, first.y, TL_MAX_RULE_SIDE, TL_MAX_TILED_RULES);
    read_rule_options(r, &rule);
    return (rule.cells = tl_pool_keep(r->ctx, &rules->pool, cells)) &&
           tl_buffer_add(r->ctx, &rules->rules, &rule, sizeof rule);
}

static int compare_rules(const void *first, const void *second)
{
    const tl_tiled_rule *a = first;
    const tl_tiled_rule *b = second;
    return TL_ORDER_THEN(
        a->box.top, b->box.top,
        TL_ORDER_THEN(a->box.left, b->box.left, TL_ORDER(a->cells->x, b->cells->x)));
}

/* Objects may lie beyond the tiles of an infinite rule map. */
static bool include_objects(const reader *r)
{
    tl_map *map = r->rules->map;
    tl_box all = {0, 0, map->width, map->height};
    for (size_t i = 0; map->grid.infinite && i < map->object_count; i++)
        all = tl_box_around(all, tl_object_rule_box(map, &map->objects[i]));
    return tl_map_reframe(r->ctx, map, all);
}

static bool find_rules(reader *r)
{
    tl_rule_map *rules = r->rules;
    const tl_map *map = rules->map;
    TL_OWNED(tl_buffer) cells = {0};
    TL_FREED uint8_t *marks = r->marks = tl_alloc(r->ctx, tl_map_area(map), 1);
    if (!marks)
        return false;
    mark_regions(r);
    for (size_t i = 0; i < tl_map_area(map); i++)
        if (marks[i] &&
            !gather_rule(
                r, (tl_rule_cell){(uint32_t)(i % map->width), (uint32_t)(i / map->width), marks[i]},
                &cells))
            return false;
    if (rules->rules.size)
        qsort(rules->rules.data, TL_ITEMS(rules->rules, tl_tiled_rule), sizeof(tl_tiled_rule),
              compare_rules);
    return true;
}

bool tl_rule_map_load(tl_context *ctx, const char *path, tl_shelf *shelf, tl_rule_map *rules)
{
    *rules =
        (tl_rule_map){tl_map_load(ctx, path, &(tl_read_options){.as_drawn = true, .shelf = shelf})};
    if (!rules->map)
        return false;
    reader r = {ctx, rules};
    bool ok = include_objects(&r);
    read_map_options(&r);
    for (size_t i = 0; ok && i < rules->map->stratum_count; i++)
        ok = read_layer(&r, &rules->map->strata[i]);
    rules->input_count = (uint32_t)TL_ITEMS(r.indices[0], const char *);
    rules->output_count = (uint32_t)TL_ITEMS(r.indices[1], const char *);
    TL_FREE_BUFFERS(&r.indices[0], &r.indices[1]);
    rules->legacy = r.regions[0] || r.regions[TL_IN_INPUT];
    rules->in_order |= rules->legacy && !r.order_stated;
    if (ok && (!rules->input_count || !rules->output_count))
        return tl_fail(ctx, tl_in(path),
                       "this is no rule map, since it has no layer %s_NAME; add one, or take it "
                       "out of the rules",
                       rules->input_count ? "output" : "input");
    return ok && read_weights(&r) && find_rules(&r);
}

void tl_rule_map_free(tl_rule_map *rules)
{
    tl_map_free(rules->map);
    TL_FREE_BUFFERS(&rules->layers, &rules->rules);
    tl_pool_free(&rules->pool);
}

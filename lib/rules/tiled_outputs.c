/* Running the rules of one rule map: where each is tried, and what it puts. */
#include "rules/tiled_run.h"

/* A cell or an object of an output, from the top left of the rule's input. */
typedef struct {
    int32_t x, y;
    uint32_t layer; /* of the rule map's */
    uint32_t plane;
    uint16_t value;
    bool puts;               /* else it only counts against overlap */
    const tl_object *object; /* to put instead of the value; or NULL */
} piece;

/* What one output index puts. */
typedef struct {
    size_t first, end; /* of the pieces */
    double bound;      /* it is chosen by the rolls below this that no earlier one took */
    bool used;
} output;

typedef struct {
    tl_tiled_run *run;
    tl_bound_map *bound;
    const tl_tiled_rule *rule;
    uint32_t salt;
    tl_buffer pieces;
    tl_buffer outputs; /* the first always applies, and then one of the others */
    tl_buffer places;  /* that wait while the other rules are matched */
    /* Against overlap: a byte for each plane, and a last for objects, and each cell of `reach`. */
    uint8_t *taken;
    tl_box reach;
} runner;

static bool add_piece(runner *r, piece p, int64_t x, int64_t y)
{
    p.x = (int32_t)(x - r->rule->input.left);
    p.y = (int32_t)(y - r->rule->input.top);
    p.puts &= r->rule->options.ignore_lock || !r->bound->layers[p.layer].locked;
    return tl_buffer_add(r->run->ctx, &r->pieces, &p, sizeof p);
}

static bool add_tiles(runner *r, uint32_t index)
{
    const tl_rule_layer *layer = tl_rule_layer_at(r->bound, index);
    const tl_bound_layer *bound = &r->bound->layers[index];
    const tl_map *map = r->bound->rules->map;
    for (const tl_rule_cell *c = r->rule->cells; c < r->rule->cells + r->rule->count; c++) {
        const uint32_t value =
            tl_layer_value(&map->layers[layer->stratum->layer], (size_t)c->y * map->width + c->x);
        const tl_match_type type = layer->types[value];
        if (c->regions & TL_IN_OUTPUT && type != TL_NO_TILE &&
            !add_piece(r,
                       (piece){0, 0, index, bound->plane, bound->values[value],
                               type == TL_IS_TILE || type == TL_IS_EMPTY},
                       c->x, c->y))
            return false;
    }
    return true;
}

static bool meets_output(const tl_tiled_rule *rule, tl_box box)
{
    for (const tl_rule_cell *c = rule->cells; c < rule->cells + rule->count; c++)
        if (c->regions & TL_IN_OUTPUT && c->x >= box.left && c->x < box.right && c->y >= box.top &&
            c->y < box.bottom)
            return true;
    return false;
}

static bool add_objects(runner *r, uint32_t index)
{
    const tl_map *map = r->bound->rules->map;
    const uint32_t plane = (uint32_t)TL_ITEMS(r->run->work.planes, tl_work_plane);
    bool ok = true;
    for (const tl_object *o = map->objects; ok && o && o < map->objects + map->object_count; o++) {
        if (!o->shape ||
            map->strata + o->shape->stratum != tl_rule_layer_at(r->bound, index)->stratum)
            continue;
        const tl_box box = tl_box_shared(tl_object_rule_box(map, o), r->rule->box);
        if (!meets_output(r->rule, box))
            continue;
        for (int64_t y = box.top; ok && y < box.bottom; y++)
            for (int64_t x = box.left; ok && x < box.right; x++)
                ok = add_piece(r, (piece){0, 0, index, plane, 0, x == box.left && y == box.top, o},
                               x, y);
    }
    return ok;
}

/* In a map with drawn regions, every index is one of the choices, even an empty or unnamed one. */
static bool compile_outputs(runner *r)
{
    const tl_rule_map *rules = r->bound->rules;
    double total = 0;
    bool ok = tl_buffer_pad(r->run->ctx, &r->outputs, sizeof(output));
    for (uint32_t index = 0; ok && index < rules->output_count; index++) {
        output made = {TL_ITEMS(r->pieces, piece)};
        bool chosen = rules->legacy;
        for (uint32_t i = 0; ok && i < tl_rule_layer_count(r->bound); i++) {
            const tl_rule_layer *layer = tl_rule_layer_at(r->bound, i);
            if (!layer->is_output || layer->index != index)
                continue;
            chosen |= layer->has_index;
            ok = (layer->stratum->kind == TL_TILE_LAYER ? add_tiles : add_objects)(r, i);
        }
        made.end = TL_ITEMS(r->pieces, piece);
        if (ok && !chosen)
            TL_ITEM(r->outputs, output, 0) = made;
        if (!chosen || rules->weights[index] <= 0 || (made.first == made.end && !rules->legacy))
            continue;
        made.bound = total += rules->weights[index];
        ok = ok && tl_buffer_add(r->run->ctx, &r->outputs, &made, sizeof made);
    }
    for (size_t i = 1; ok && i < TL_ITEMS(r->outputs, output); i++)
        TL_ITEM(r->outputs, output, i).bound /= total;
    return ok;
}

/* From 0 to below 1, by the editor's own coordinates, which stay when an infinite map grows. */
static double roll(const runner *r, int32_t x, int32_t y, uint32_t purpose)
{
    const tl_grid *grid = &r->run->work.map->grid;
    return tl_rule_roll(x - r->run->where.left + grid->origin_x,
                        y - r->run->where.top + grid->origin_y, r->salt + purpose) /
           0x1p32;
}

/* Unless some of the cells were taken by an earlier output of this rule, takes them all. */
static bool take_room(const runner *r, output *const outputs[2], int32_t x, int32_t y)
{
    const int64_t width = r->reach.right - r->reach.left;
    const int64_t height = r->reach.bottom - r->reach.top;
    for (int taking = 0; taking < 2; taking++) {
        for (int i = 0; i < 2 && outputs[i]; i++) {
            for (size_t k = outputs[i]->first; k < outputs[i]->end; k++) {
                const piece *p = &TL_ITEM(r->pieces, piece, k);
                uint8_t *cell = &r->taken[(p->plane * height + y + p->y - r->reach.top) * width +
                                          x + p->x - r->reach.left];
                if (!taking && *cell)
                    return false;
                *cell = (uint8_t)taking;
            }
        }
    }
    return true;
}

static inline bool put_output(const runner *r, output *out, int32_t x, int32_t y)
{
    tl_tiled_run *run = r->run;
    const tl_board *board = &run->work.board;
    const piece *pieces = r->pieces.data;
    const size_t group = TL_ITEMS(run->objects, tl_put_object);
    out->used = true;
    for (size_t i = out->first; i < out->end; i++) {
        const piece *p = &pieces[i];
        int64_t to_x = x + p->x;
        int64_t to_y = y + p->y;
        if (!p->puts)
            continue;
        if (p->object) {
            const tl_put_object put = {r->bound, p->object,
                                       (int32_t)(x - run->where.left - r->rule->input.left),
                                       (int32_t)(y - run->where.top - r->rule->input.top), group};
            if (!tl_buffer_add(run->ctx, &run->objects, &put, sizeof put))
                return false;
            continue;
        }
        if ((uint64_t)to_x >= board->width || (uint64_t)to_y >= board->height) {
            if (r->bound->rules->border != TL_AS_WRAPPED)
                continue;
            to_x -= tl_floor_div(to_x, board->width) * board->width;
            to_y -= tl_floor_div(to_y, board->height) * board->height;
        }
        tl_board_put(board, p->plane, to_x, to_y, p->value);
    }
    return true;
}

static bool apply(void *user, int32_t x, int32_t y)
{
    const runner *r = user;
    const size_t count = TL_ITEMS(r->outputs, output);
    output *outputs[2] = {r->outputs.data, count > 1 ? &TL_ITEM(r->outputs, output, 1) : NULL};
    if (r->rule->options.probability < 1 && roll(r, x, y, 0) >= r->rule->options.probability)
        return true;
    if (count > 2)
        for (const double chance = roll(r, x, y, 1);
             outputs[1] < outputs[0] + count - 1 && chance >= outputs[1]->bound;)
            outputs[1]++;
    return (r->taken && !take_room(r, outputs, x, y)) ||
           (put_output(r, outputs[0], x, y) && (!outputs[1] || put_output(r, outputs[1], x, y)));
}

static bool keep_place(void *user, int32_t x, int32_t y)
{
    runner *r = user;
    return tl_buffer_add(r->run->ctx, &r->places, (int32_t[]){x, y}, 2 * sizeof x);
}

/* The places from which the rule's input meets the map, or lies within it. */
static tl_box area_of(const runner *r)
{
    const tl_tiled_rule *rule = r->rule;
    const tl_grid *grid = &r->run->work.map->grid;
    const tl_box where = r->run->where;
    const int64_t across = rule->input.right - rule->input.left - 1;
    const int64_t down = rule->input.bottom - rule->input.top - 1;
    tl_box area = r->bound->rules->match_outside || grid->infinite
                      ? (tl_box){where.left - across, where.top - down, where.right, where.bottom}
                      : (tl_box){where.left, where.top, where.right - across, where.bottom - down};
    /* Tiled adds the remainder, and keeps its sign, where one would expect it to be taken off. */
    area.left += (area.left - where.left + grid->origin_x + rule->options.offset_x) %
                 (int64_t)rule->options.mod_x;
    area.top += (area.top - where.top + grid->origin_y + rule->options.offset_y) %
                (int64_t)rule->options.mod_y;
    return area;
}

static bool start_applying(runner *r)
{
    const tl_tiled_rule *rule = r->rule;
    const tl_box area = area_of(r);
    const tl_box own = tl_box_moved(rule->box, -rule->input.left, -rule->input.top);
    r->reach = (tl_box){area.left + own.left, area.top + own.top, area.right + own.right,
                        area.bottom + own.bottom};
    return !rule->options.no_overlap || tl_box_empty(area) ||
           (r->taken = tl_alloc(
                r->run->ctx, TL_ITEMS(r->run->work.planes, tl_work_plane) + 1,
                (size_t)((r->reach.right - r->reach.left) * (r->reach.bottom - r->reach.top))));
}

static void stop_applying(runner *r)
{
    for (size_t i = 0; i < TL_ITEMS(r->outputs, output); i++) {
        const output *out = &TL_ITEM(r->outputs, output, i);
        for (size_t k = out->first; out->used && k < out->end; k++)
            r->bound->layers[TL_ITEM(r->pieces, piece, k).layer].used |=
                TL_ITEM(r->pieces, piece, k).puts;
    }
    free(r->taken);
    r->taken = NULL;
}

static bool match(runner *r)
{
    tl_tiled_run *run = r->run;
    const tl_rule_map *rules = r->bound->rules;
    const tl_rule_options *options = &r->rule->options;
    tl_pattern *patterns = NULL;
    tl_query query = {.border = run->work.map->grid.infinite ? TL_AS_STATED : rules->border,
                      area_of(r),
                      options->mod_x,
                      options->mod_y,
                      rules->in_order ? apply : keep_place,
                      r};
    if (options->disabled || options->probability <= 0)
        return true;
    if (!compile_outputs(r) ||
        !tl_compile_inputs(run, r->bound, r->rule, &patterns, &query.pattern_count))
        return false;
    if (!r->pieces.size || !query.pattern_count)
        return true;
    tl_board_value *puts =
        tl_pool_alloc(run->ctx, &run->pool, TL_ITEMS(r->pieces, piece), sizeof *puts);
    for (size_t i = 0; puts && rules->in_order && i < TL_ITEMS(r->pieces, piece); i++) {
        const piece *p = &TL_ITEM(r->pieces, piece, i);
        if (p->puts && !p->object)
            puts[query.put_count++] = (tl_board_value){p->plane, p->value};
    }
    query.patterns = patterns;
    query.puts = puts;
    const bool ok = puts && (!rules->in_order || start_applying(r)) &&
                    tl_board_search(&run->work.board, &query);
    stop_applying(r);
    return ok;
}

static bool apply_kept(runner *r)
{
    const int32_t *places = r->places.data;
    bool ok = !places || start_applying(r);
    for (size_t i = 0; ok && places && i < TL_ITEMS(r->places, int32_t); i += 2)
        ok = apply(r, places[i], places[i + 1]);
    stop_applying(r);
    return ok;
}

bool tl_run_bound_map(tl_tiled_run *run, tl_bound_map *bound)
{
    const size_t count = TL_ITEMS(bound->rules->rules, tl_tiled_rule);
    TL_FREED runner *all = tl_alloc(run->ctx, count + 1, sizeof *all);
    bool ok = all != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const tl_tiled_rule *rule = &TL_ITEM(bound->rules->rules, tl_tiled_rule, i);
        const tl_grid *grid = &bound->rules->map->grid;
        /* By its place, so that a new rule leaves the others' chances alone. */
        all[i] = (runner){run, bound, rule,
                          tl_rule_roll(rule->box.left + grid->origin_x,
                                       rule->box.top + grid->origin_y, bound->salt)};
        ok = match(&all[i]);
    }
    for (size_t i = 0; all && i < count; i++) {
        ok = ok && apply_kept(&all[i]);
        TL_FREE_BUFFERS(&all[i].pieces, &all[i].outputs, &all[i].places);
    }
    return ok;
}

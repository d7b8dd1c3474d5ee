/* A large picture reaches upwards from its cell, so scattering follows some rows behind the vote.
 */
#include "terrain/place.h"
#include "map/resize.h"
#include "terrain/patches.h"
#include <tileloom/reader.h>

typedef struct {
    uint32_t x, end, y, layer, outcome;
} waiting_run;

/* For a map with art of its own. */
static bool find_art(const tl_placer *p, unsigned layer, tl_content *content)
{
    return tl_find_own_tile(p->map, layer, content) ||
           tl_fail(p->ctx, tl_in(p->map->source),
                   "the art of layer %u has no tile for the code %u; change the rule in %s",
                   layer + 1, content->code, p->rules->path);
}

static bool value_of_art(tl_placer *p, unsigned layer, uint32_t code, uint32_t *value)
{
    uint32_t key = layer << 16 | code;
    uint32_t number = 0;
    tl_content content = {code};
    p->art_codes.key_size = sizeof key;
    if (!tl_intern_add(p->ctx, &p->art_codes, &key, &number))
        return false;
    if (number < TL_ITEMS(p->art_values, uint32_t)) {
        *value = TL_ITEM(p->art_values, uint32_t, number);
        return true;
    }
    return find_art(p, layer, &content) &&
           tl_map_value_for(p->ctx, p->map, layer, content, value) &&
           tl_buffer_add(p->ctx, &p->art_values, value, sizeof *value);
}

static void store_any(tl_placer *p, unsigned layer, uint32_t code, size_t first, uint32_t count)
{
    uint32_t value = 0;
    p->failed =
        p->failed || !(code && p->map->own_art
                           ? value_of_art(p, layer, code, &value)
                           : tl_map_value_for(p->ctx, p->map, layer, (tl_content){code}, &value));
    const tl_layer *l = &p->map->layers[layer];
    for (size_t i = first; !p->failed && i < first + count; i++) {
        if (l->cell_bytes == 1)
            l->cells[i] = (uint8_t)value;
        else if (l->cell_bytes == 2)
            ((uint16_t *)l->cells)[i] = (uint16_t)value;
        else
            ((uint32_t *)l->cells)[i] = value;
    }
}

static inline void store(tl_placer *p, unsigned layer, uint32_t code, uint32_t x, uint32_t y,
                         uint32_t count)
{
    const tl_layer *l = &p->map->layers[layer];
    size_t first = (size_t)y * p->map->width + x;
    if (l->cell_bytes > 1 || l->palette || code > UINT8_MAX || p->map->own_art)
        store_any(p, layer, code, first, count);
    else if (count == 1)
        l->cells[first] = (uint8_t)code;
    else
        memset(l->cells + first, (int)code, count);
}

static bool is_large(tl_choice choice)
{
    return choice.columns > 1 || choice.rows > 1;
}

static bool fits_map(const tl_map *map, tl_choice choice, uint32_t x, uint32_t y)
{
    return y + 1 >= choice.rows && x + choice.columns <= map->width;
}

/* True if the cells that a picture would take from x,y are all empty, or with `own` all its own. */
static inline bool finds(const tl_map *map, unsigned layer, tl_choice choice, uint32_t x,
                         uint32_t y, bool own)
{
    uint32_t code = choice.code;
    for (uint32_t row = y + 1 - choice.rows; row <= y; row++)
        for (uint32_t column = x; column < x + choice.columns; column++, code++)
            if (tl_code_at(map, layer, column, row) != (own ? code : 0))
                return false;
    return true;
}

static void store_picture(tl_placer *p, unsigned layer, tl_choice choice, uint32_t x, uint32_t y)
{
    uint32_t code = choice.code;
    for (uint32_t row = y + 1 - choice.rows; row <= y; row++)
        for (uint32_t column = x; column < x + choice.columns; column++)
            store(p, layer, code++, column, row, 1);
}

/* The rule's ground is what the cell x,y has, and whatever else the rule scatters on the ground. */
static bool stands_on_its_ground(const tl_placer *p, const tl_outcome *outcome, tl_choice choice,
                                 uint32_t x, uint32_t y)
{
    const tl_outcome *ground = tl_outcome_of(p->rules, outcome->ground);
    uint32_t own = tl_code_at(p->map, 0, x, y);
    for (uint32_t row = y + 1 - choice.rows; row <= y; row++) {
        for (uint32_t column = x; column < x + choice.columns; column++) {
            uint32_t code = tl_code_at(p->map, 0, column, row);
            bool fits = code == own;
            for (unsigned i = 0; !fits && i < ground->count; i++)
                fits = code == ground->choices[i].code;
            if (!fits)
                return false;
        }
    }
    return true;
}

static void scatter(tl_placer *p, waiting_run run)
{
    const tl_outcome *outcome = tl_outcome_of(p->rules, run.outcome);
    const bool *in_large = p->rules->sections[run.layer].in_large_picture;
    for (uint32_t x = run.x; x < run.end; x++) {
        uint32_t code = in_large ? tl_code_at(p->map, run.layer, x, run.y) : 0;
        if (code && code <= TL_MAX_CODE && in_large[code])
            continue;
        uint32_t roll = tl_roll(x, run.y, p->rules->seed, run.layer + 1, 0);
        unsigned chosen = 0;
        while (chosen < outcome->count && roll >= outcome->choices[chosen].bound)
            chosen++;
        if (chosen == outcome->count)
            continue;
        tl_choice choice = outcome->choices[chosen];
        if (!is_large(choice))
            store(p, run.layer, choice.code, x, run.y, 1);
        else if (fits_map(p->map, choice, x, run.y) &&
                 finds(p->map, run.layer, choice, x, run.y, false) &&
                 stands_on_its_ground(p, outcome, choice, x, run.y))
            store_picture(p, run.layer, choice, x, run.y);
    }
}

/* A picture that is there already, from an earlier painting, counts as placed. */
static bool place_certain(tl_placer *p, unsigned layer, tl_patch_run run, tl_choice choice)
{
    bool any = false;
    for (uint32_t x = run.x; x < run.end && fits_map(p->map, choice, x, run.y); x++) {
        if (!finds(p->map, layer, choice, x, run.y, false) &&
            !finds(p->map, layer, choice, x, run.y, true))
            continue;
        store_picture(p, layer, choice, x, run.y);
        p->covered_until[layer] = (uint64_t)run.y * p->map->width + x + choice.columns;
        x += choice.columns - 1U;
        any = true;
    }
    if (!tl_add_patch_run(p->ctx, &p->patches[layer], run))
        return false;
    uint32_t index = (uint32_t)TL_ITEMS(p->patches[layer], tl_patch_run) - 1;
    return !any || tl_buffer_add(p->ctx, &p->anchors[layer], &index, sizeof index);
}

void tl_place_outcome(tl_placer *p, unsigned layer, uint32_t number, uint32_t x, uint32_t y,
                      uint32_t cells)
{
    const tl_outcome *outcome = tl_outcome_of(p->rules, number);
    tl_choice first = outcome->choices[0];
    if (!outcome->count || p->failed)
        return;
    if (first.bound < 100) {
        waiting_run run = {x, x + cells, y, layer, number};
        if (!p->rules->sections[layer].in_large_picture)
            scatter(p, run);
        else if (!tl_buffer_add(p->ctx, &p->waiting, &run, sizeof run))
            p->failed = true;
    } else if (is_large(first)) {
        if (!place_certain(p, layer, (tl_patch_run){x, x + cells, y, number}, first))
            p->failed = true;
    } else {
        uint64_t at = (uint64_t)y * p->map->width + x;
        uint32_t covered = (uint32_t)(TL_MAX(p->covered_until[layer], at) - at);
        if (covered < cells)
            store(p, layer, first.code, x + covered, y, cells - covered);
    }
}

bool tl_end_row(tl_placer *p, uint32_t y)
{
    waiting_run *runs = p->waiting.data;
    size_t count = TL_ITEMS(p->waiting, waiting_run);
    while (p->next_waiting < count &&
           (y + 1 == p->map->height || runs[p->next_waiting].y + p->rules->most_rows <= y + 1))
        scatter(p, runs[p->next_waiting++]);
    if (2 * p->next_waiting > count) {
        p->waiting.size = (count - p->next_waiting) * sizeof *runs;
        memmove(runs, runs + p->next_waiting, p->waiting.size);
        p->next_waiting = 0;
    }
    return !p->failed;
}

static bool report_patch(const tl_placer *p, unsigned layer, const tl_patch_run *run,
                         uint32_t count)
{
    tl_choice choice = tl_outcome_of(p->rules, run->key)->choices[0];
    const tl_paint_rule *rule = p->rules->sections[layer].rules.data;
    size_t left = TL_ITEMS(p->rules->sections[layer].rules, tl_paint_rule);
    for (; left && rule->outcomes[layer] != run->key; left--)
        rule++;
    for (rule = left ? rule : p->rules->sections[0].rules.data; rule->outcomes[layer] != run->key;)
        rule++;
    tl_set_error(p->ctx, TL_INVALID, tl_in(p->name),
                 "the patch at cell %u,%u gets no picture from %s = %s (%s:%u), since %s; leave "
                 "%ux%u cells of layer %u free, with the patch at their bottom left",
                 run->x, run->y, rule->key, rule->value, p->rules->path, rule->line,
                 fits_map(p->map, choice, run->x, run->y) ? "other tiles are in its way"
                                                          : "it would leave the map",
                 choice.columns, choice.rows, layer + 1);
    if (count > 1)
        tl_add_detail(p->ctx, "  %u patches of this layer get none", count);
    return false;
}

static bool check_layer(const tl_placer *p, unsigned layer)
{
    const tl_patch_run *runs = p->patches[layer].data;
    uint32_t bare = tl_number_patches(&p->patches[layer]);
    TL_FREED bool *served = bare ? tl_alloc(p->ctx, bare, sizeof *served) : NULL;
    if (!served)
        return !bare;
    for (size_t i = 0; i < TL_ITEMS(p->anchors[layer], uint32_t); i++) {
        bool *own = &served[runs[TL_ITEM(p->anchors[layer], uint32_t, i)].patch];
        bare -= !*own;
        *own = true;
    }
    while (bare && served[runs->patch])
        runs++;
    return !bare || report_patch(p, layer, runs, bare);
}

bool tl_check_patches(tl_placer *p)
{
    for (unsigned layer = 0; layer < p->rules->layer_count; layer++)
        if (!check_layer(p, layer))
            return false;
    return true;
}

void tl_placer_free(tl_placer *p)
{
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        TL_FREE_BUFFERS(&p->patches[layer], &p->anchors[layer]);
    TL_FREE_BUFFERS(&p->waiting, &p->art_values);
    tl_intern_free(&p->art_codes);
}

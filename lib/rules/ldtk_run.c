/* Running the rules of one LDtk layer. The board has a margin, with a value of its own, so that
 * each rule can say what lies off the level and every place is still searched the quick way. */
#include "rules/ldtk.h"

enum {
    MARGIN = TL_LDTK_LARGEST_PATTERN / 2,
    OUTSIDE = 1, /* the margin's value on the board */
    FLIPS = 4,
    MOST_TILES = 1 << 24,
    BLOCK = 10, /* the side of the squares in which LDtk counts the values that are used */
    /* In a pattern: any value but 0; and from 1000, in thousands, a group of values. */
    ANYTHING = 1000001,
    GROUP_STEP = 1000
};

typedef struct {
    int32_t wanted;
    tl_condition condition; /* whose `off_board` says whether it holds in the margin */
} known_condition;

typedef struct {
    const tl_ldtk_run *run;
    tl_board board;
    tl_intern codes; /* of the IntGrid, by the board's value */
    tl_buffer known, truths;
    tl_buffer *tiles;
    size_t opaque_count;

    const tl_ldtk_rule *rule;
    tl_pattern patterns[FLIPS];
    int32_t flips[FLIPS]; /* of each pattern */
    size_t pattern_count;
    tl_condition conditions[FLIPS][TL_LDTK_LARGEST_PATTERN * TL_LDTK_LARGEST_PATTERN];
} runner;

static bool fill_board(runner *r)
{
    const tl_ldtk_run *run = r->run;
    tl_context *ctx = r->board.ctx;
    uint32_t value = 0;
    if (!tl_board_add_plane(&r->board, &value) ||
        !tl_intern_add(ctx, &r->codes, &(int64_t){0}, &value) ||
        !tl_intern_add(ctx, &r->codes, &(int64_t){TL_LDTK_ABSENT}, &value))
        return false;
    tl_board_plane *plane = tl_board_plane_at(&r->board, 0);
    for (size_t i = 0; i < (size_t)r->board.width * r->board.height; i++)
        plane->cells[i] = OUTSIDE;
    int64_t code = TL_LDTK_ABSENT;
    for (int64_t y = 0; y < run->values_height; y++) {
        const uint32_t *row = run->values + y * run->values_width;
        for (int64_t x = 0; x < run->values_width; x++) {
            if (row[x] && row[x] != code &&
                !tl_intern_add(ctx, &r->codes, (code = row[x], &code), &value))
                return false;
            plane->cells[(y + MARGIN) * r->board.width + x + MARGIN] = row[x] ? (uint16_t)value : 0;
        }
    }
    plane->value_count = r->codes.count;
    return plane->value_count <= TL_MAX_BOARD_VALUES ||
           tl_fail(ctx, run->place, "the IntGrid has more than the limit of %d values; use fewer",
                   TL_MAX_BOARD_VALUES - 2);
}

static bool is_in_group(const tl_ldtk_run *run, int64_t code, int32_t group)
{
    for (const cJSON *v = run->value_definitions; v; v = v->next) {
        const cJSON *own = tl_json_get(v, "groupUid");
        if (cJSON_GetNumberValue(tl_json_get(v, "value")) == (double)code)
            return (own ? cJSON_GetNumberValue(own) : 0) == group;
    }
    return false;
}

/* A negative number in a pattern asks for the opposite. */
static bool holds(const tl_ldtk_run *run, int32_t wanted, int64_t code)
{
    const int32_t kind = abs(wanted);
    return code != TL_LDTK_ABSENT &&
           (wanted > 0) == (kind == ANYTHING     ? code != 0
                            : kind >= GROUP_STEP ? is_in_group(run, code, kind / GROUP_STEP - 1)
                                                 : code == kind);
}

static bool find_condition(runner *r, int32_t wanted, tl_condition *condition)
{
    known_condition made = {wanted, {.off_board = holds(r->run, wanted, r->rule->outside)}};
    for (size_t i = 0; i < TL_ITEMS(r->known, known_condition); i++) {
        const known_condition *k = &TL_ITEM(r->known, known_condition, i);
        if (k->wanted == wanted && k->condition.off_board == made.condition.off_board) {
            *condition = k->condition;
            return true;
        }
    }
    if (!tl_buffer_pad(r->board.ctx, &r->truths, r->codes.count))
        return false;
    bool *truths = r->truths.data;
    for (uint32_t value = 0; value < r->codes.count; value++)
        truths[value] = holds(r->run, wanted, *(const int64_t *)tl_intern_key(&r->codes, value));
    truths[OUTSIDE] = made.condition.off_board;
    if (!tl_board_condition(&r->board, 0, truths, &made.condition))
        return false;
    *condition = made.condition;
    return tl_buffer_add(r->board.ctx, &r->known, &made, sizeof made);
}

/* Makes a pattern for the rule as it is, and for each way in which it may be flipped. */
static bool compile(runner *r)
{
    const tl_ldtk_rule *rule = r->rule;
    const int32_t size = (int32_t)rule->size;
    size_t count = 0;
    for (int32_t i = 0; i < size * size; i++) {
        tl_condition *c = &r->conditions[0][count];
        if (!rule->pattern.items[i])
            continue;
        if (!find_condition(r, rule->pattern.items[i], c))
            return false;
        c->x = i % size - size / 2;
        c->y = i / size - size / 2;
        count++;
    }
    r->pattern_count = 0;
    for (int32_t flips = 0; flips < FLIPS; flips++) {
        tl_condition *own = r->conditions[flips];
        if ((flips & 1 && !rule->axes[0].flips) || (flips & 2 && !rule->axes[1].flips))
            continue;
        for (size_t i = 0; flips && i < count; i++) {
            own[i] = r->conditions[0][i];
            own[i].x *= flips & 1 ? -1 : 1;
            own[i].y *= flips & 2 ? -1 : 1;
        }
        r->flips[r->pattern_count] = flips;
        r->patterns[r->pattern_count++] = (tl_pattern){own, count};
    }
    return true;
}

/* LDtk is JavaScript, whose product is rounded to a double before it is cut to 32 bits. */
static int64_t roll(int64_t seed, const int32_t at[2], int64_t sides)
{
    if (sides == 1)
        return 0;
    int32_t h = (int32_t)(uint32_t)(seed + at[0] * 374761393LL + at[1] * 668265263LL);
    h = (int32_t)(uint32_t)(int64_t)((double)(h ^ h >> 13) * 1274126177.0);
    return (h ^ h >> 16) % (int32_t)sides;
}

/* On a checkered axis, every other beat of the other axis is one cell late. */
static bool is_on_beat(const tl_ldtk_axis axes[2], const int32_t at[2])
{
    for (int i = 0; i < 2; i++)
        if (axes[i].modulo > 1 &&
            (at[i] + (axes[i].checkered ? at[!i] / axes[!i].modulo % 2 : -axes[i].offset)) %
                axes[i].modulo)
            return false;
    return true;
}

static int32_t place_on_sheet(const tl_ldtk_run *run, int32_t id, int axis)
{
    return axis ? id / (int32_t)run->columns : id % (int32_t)run->columns;
}

int32_t tl_ldtk_tile_source(const tl_ldtk_run *run, int32_t id, int axis)
{
    return (int32_t)TL_MIN(run->padding + place_on_sheet(run, id, axis) * run->pitch, INT32_MAX);
}

/* Of a tile that is `step` from the first of a stamp, whose last is `span` from that. */
static int64_t offset_in_stamp(const tl_ldtk_run *run, const tl_ldtk_rule *rule, int axis,
                               int32_t step, int32_t span)
{
    return (int64_t)((step - rule->axes[axis].pivot * span + run->pivot[axis]) * (double)run->cell);
}

tl_box tl_ldtk_corners(const tl_ldtk_run *run, const tl_ldtk_rule *rule, const tl_ldtk_numbers *ids)
{
    int64_t ends[2][2];
    for (int axis = 0; axis < 2; axis++) {
        const tl_ldtk_axis *a = &rule->axes[axis];
        int32_t first = INT32_MAX;
        int32_t last = 0;
        for (size_t i = 0; i < ids->count; i++) {
            first = TL_MIN(first, place_on_sheet(run, ids->items[i], axis));
            last = TL_MAX(last, place_on_sheet(run, ids->items[i], axis));
        }
        int64_t least = a->shift + a->least_shift;
        int64_t most = a->shift + a->most_shift;
        if (rule->stamps && ids->count) {
            least += offset_in_stamp(run, rule, axis, 0, last - first);
            most += offset_in_stamp(run, rule, axis, last - first, last - first);
        }
        ends[axis][0] = a->flips ? TL_MIN(least, -most) : least;
        ends[axis][1] = a->flips ? TL_MAX(most, -least) : most;
    }
    return (tl_box){ends[0][0], ends[1][0], ends[0][1] + 1, ends[1][1] + 1};
}

static void place_along(const runner *r, const int32_t at[2], int axis, tl_ldtk_tile *tiles,
                        size_t count)
{
    const tl_ldtk_run *run = r->run;
    const tl_ldtk_axis *a = &r->rule->axes[axis];
    const int64_t salt = axis ? 1 : tiles->flips;
    const int64_t shift =
        a->shift + a->least_shift +
        roll(run->seed + r->rule->uid + salt, at, a->most_shift - a->least_shift + 1);
    int32_t first = INT32_MAX;
    int32_t last = 0;
    for (size_t i = 0; r->rule->stamps && i < count; i++) {
        first = TL_MIN(first, place_on_sheet(run, tiles[i].id, axis));
        last = TL_MAX(last, place_on_sheet(run, tiles[i].id, axis));
    }
    for (tl_ldtk_tile *t = tiles; t < tiles + count; t++) {
        const int32_t place = place_on_sheet(run, t->id, axis);
        int64_t offset = shift;
        if (r->rule->stamps)
            offset += offset_in_stamp(run, r->rule, axis, place - first, last - first);
        t->px[axis] = (double)(at[axis] * run->cell + (t->flips >> axis & 1 ? -offset : offset));
        t->src[axis] = tl_ldtk_tile_source(run, t->id, axis);
    }
}

static bool is_shifted(const tl_ldtk_axis *a)
{
    return a->shift || a->least_shift || a->most_shift;
}

static bool put_tiles(runner *r, const int32_t at[2], int32_t cell, int32_t flips)
{
    const tl_ldtk_rule *rule = r->rule;
    const tl_ldtk_numbers *ids =
        &rule->choices[roll(r->run->seed + rule->uid + flips, at, (int64_t)rule->choice_count)];
    if (!ids->count)
        return true;
    if (TL_ITEMS(*r->tiles, tl_ldtk_tile) + ids->count > MOST_TILES)
        return tl_fail(r->board.ctx, r->run->place,
                       "the rules give this layer more than the limit of %d tiles; split the level",
                       MOST_TILES);
    tl_ldtk_tile *tiles = tl_buffer_grow(r->board.ctx, r->tiles, ids->count * sizeof *tiles);
    if (!tiles)
        return false;
    const bool covers =
        rule->alpha >= 1 && !is_shifted(&rule->axes[0]) && !is_shifted(&rule->axes[1]);
    for (size_t i = 0; i < ids->count; i++) {
        const int32_t id = ids->items[i];
        tiles[i] = (tl_ldtk_tile){
            .alpha = rule->alpha, .id = id, .flips = flips, .made = {(int32_t)rule->uid, cell}};
        r->run->closed[cell] |=
            rule->breaks || (covers && (size_t)id < r->opaque_count && r->run->opaque[id] == '1');
    }
    place_along(r, at, 0, tiles, ids->count);
    place_along(r, at, 1, tiles, ids->count);
    return true;
}

static bool occurs_in(const tl_ldtk_run *run, int32_t wanted, tl_box box)
{
    box = tl_box_shared(tl_box_moved(box, -run->left, -run->top),
                        (tl_box){0, 0, run->values_width, run->values_height});
    for (int64_t y = box.top; y < box.bottom; y++)
        for (int64_t x = box.left; x < box.right; x++)
            if (holds(run, wanted, run->values[y * run->values_width + x]))
                return true;
    return false;
}

/* The middle of a pattern is never outside. */
static bool may_be_only_outside(const tl_ldtk_rule *rule, size_t index)
{
    const int32_t wanted = rule->pattern.items[index];
    return rule->outside > 0 && wanted > 0 && wanted != ANYTHING &&
           wanted != rule->pattern.items[rule->pattern.count / 2];
}

int64_t tl_ldtk_sight(const tl_ldtk_rule *rule)
{
    bool by_blocks = false;
    for (size_t i = 0; i < rule->pattern.count; i++)
        by_blocks |= may_be_only_outside(rule, i);
    return rule->size / 2 + (by_blocks ? BLOCK - 1 : 0);
}

/* LDtk tries a rule only if each value or group that it asks for is in one of the blocks that the
 * pattern touches. So a match does not count if only the outside has supplied such a value. */
static bool is_tried(const tl_ldtk_run *run, const tl_ldtk_rule *rule, const int32_t at[2])
{
    const int64_t reach = rule->size / 2;
    const tl_box own = {at[0] - reach, at[1] - reach, at[0] + reach, at[1] + reach};
    if (rule->outside <= 0 ||
        (own.left >= 0 && own.top >= 0 && own.right < run->left + run->values_width &&
         own.bottom < run->top + run->values_height))
        return true;
    const tl_box blocks = {own.left / BLOCK * BLOCK, own.top / BLOCK * BLOCK,
                           (own.right / BLOCK + 1) * BLOCK, (own.bottom / BLOCK + 1) * BLOCK};
    for (size_t i = 0; i < rule->pattern.count; i++)
        if (may_be_only_outside(rule, i) && !occurs_in(run, rule->pattern.items[i], blocks))
            return false;
    return true;
}

static bool found(void *user, int32_t x, int32_t y)
{
    runner *r = user;
    const tl_ldtk_run *run = r->run;
    const tl_ldtk_rule *rule = r->rule;
    const int32_t at[] = {(int32_t)(run->left + x - MARGIN), (int32_t)(run->top + y - MARGIN)};
    const int32_t cell = (int32_t)((y - MARGIN) * run->width + x - MARGIN);
    if (run->closed[cell] || !is_on_beat(rule->axes, at) ||
        (rule->chance < 1 && (double)roll(run->seed + rule->uid, at, 100) >= rule->chance * 100) ||
        (rule->noisy && tl_ldtk_noise(run->seed + rule->noise_seed, at[0] * rule->noise_scale,
                                      at[1] * rule->noise_scale, rule->octaves) < 0) ||
        !is_tried(run, rule, at))
        return true;
    for (size_t i = 0; i < r->pattern_count && !(rule->breaks && run->closed[cell]); i++)
        if ((r->pattern_count == 1 ||
             tl_pattern_fits(&r->board, r->patterns[i], TL_AS_STATED, x, y)) &&
            !put_tiles(r, at, cell, r->flips[i]))
            return false;
    return true;
}

static void reverse(tl_buffer *tiles, size_t first)
{
    tl_ldtk_tile *all = tiles->data;
    for (size_t end = TL_ITEMS(*tiles, tl_ldtk_tile); first + 1 < end; first++) {
        const tl_ldtk_tile kept = all[first];
        all[first] = all[--end];
        all[end] = kept;
    }
}

bool tl_ldtk_run_rules(tl_context *ctx, const tl_ldtk_run *run, tl_buffer *tiles)
{
    runner r = {run,
                {ctx, (uint32_t)TL_MAX(run->width, run->values_width) + 2 * MARGIN,
                 (uint32_t)TL_MAX(run->height, run->values_height) + 2 * MARGIN},
                {.key_size = sizeof(int64_t)},
                .tiles = tiles,
                .opaque_count = strlen(run->opaque)};
    tl_query query = {r.patterns,
                      .area = {MARGIN + run->idle_columns, MARGIN + run->idle_rows,
                               MARGIN + run->width, MARGIN + run->height},
                      .found = found, .user = &r};
    bool ok = fill_board(&r);
    /* The last rule is drawn first, but each rule's tiles keep their order: so reverse twice. */
    for (size_t i = 0; ok && i < run->rule_count; i++) {
        const size_t first = TL_ITEMS(*tiles, tl_ldtk_tile);
        r.rule = run->rules[i];
        ok = compile(&r);
        query.pattern_count = r.pattern_count;
        ok = ok && tl_board_search(&r.board, &query);
        reverse(tiles, first);
    }
    reverse(tiles, 0);
    tl_board_free(&r.board);
    tl_intern_free(&r.codes);
    TL_FREE_BUFFERS(&r.known, &r.truths);
    return ok;
}

/* Laying cells that are drawn according to their neighbours. Each distinct neighbourhood is
 * planned once. */
#include "autotile/drawn.h"
#include "scene/row.h"

enum { MOST_PLANS = 1 << 15, INLAND_PLANS = 256 };

typedef struct {
    uint32_t pass;
    uint32_t own_sprite;
    uint32_t values[9]; /* row by row */
    uint32_t off_map;
} plan_key;

typedef struct {
    uint32_t first, count; /* of its steps */
    bool fixed;            /* no step has alternatives */
    bool opaque;
} plan;

typedef struct {
    tl_cell_step drawn;
    const uint32_t *sprites; /* of its alternatives */
    uint32_t number;         /* of the first of them, among all steps' */
} step;

/* The plan of a cell among its like that shows this sprite. */
typedef struct {
    uint32_t sprite, number;
} inland_plan;

struct tl_plans {
    inland_plan inland[INLAND_PLANS];
    tl_intern keys;
    tl_buffer plans, steps;
    uint32_t numbered;
};

void tl_plans_free(struct tl_plans *plans)
{
    if (!plans)
        return;
    TL_FREE_BUFFERS(&plans->plans, &plans->steps);
    tl_intern_free(&plans->keys);
    free(plans);
}

static const tl_tile *tile_of(const tl_pass *pass, uint32_t value)
{
    return pass->cells[value].tile;
}

/* A bit for each quarter of the cell that the step surely fills. */
static unsigned quarters_filled(const tl_scene *scene, const step *s)
{
    const tl_cell_step *drawn = &s->drawn;
    for (unsigned i = 0; i < (drawn->choices ? drawn->choices->choices : 1U); i++)
        if (!tl_scene_sprite(scene, s->sprites[i])->opaque)
            return 0;
    if (drawn->from.width == scene->block_width && drawn->from.height == scene->block_height)
        return 15;
    bool halves = scene->block_width % 2 == 0 && scene->block_height % 2 == 0;
    return (unsigned)halves << ((drawn->x != 0) + 2 * (drawn->y != 0));
}

static bool make_plan(tl_block_row *r, const tl_pass *pass, const plan_key *key,
                      const tl_placed *own)
{
    struct tl_plans *plans = r->looks->plans;
    const tl_cell_art *art = &pass->cells[key->values[4]];
    tl_neighbourhood near = {art->tile, .off_map = (uint8_t)key->off_map, .ground = !pass->layer,
                             .varied = own->sprite != art->placed.sprite};
    for (unsigned d = 0; d < 8; d++)
        near.around[d] = tile_of(pass, key->values[4 + 3 * tl_step_y(d) + tl_step_x(d)]);
    tl_cell_plan cell;
    tl_plan_cell(pass->part->tileset, &near, &cell);
    plan made = {(uint32_t)TL_ITEMS(plans->steps, step), .fixed = true};
    unsigned filled = 0;
    for (const tl_cell_step *drawn = cell.steps; drawn < cell.steps + cell.count; drawn++) {
        step s = {*drawn,
                  drawn->tile ? pass->edges[drawn->tile->code] + drawn->frame : &own->sprite,
                  plans->numbered};
        if (!*s.sprites || !drawn->from.width || !drawn->from.height)
            continue;
        plans->numbered += drawn->choices ? drawn->choices->choices : 1;
        made.count++;
        made.fixed &= !drawn->choices;
        filled |= quarters_filled(r->scene, &s);
        if (!tl_buffer_add(r->ctx, &plans->steps, &s, sizeof s))
            return false;
    }
    made.opaque = filled == 15;
    return tl_buffer_add(r->ctx, &plans->plans, &made, sizeof made);
}

static bool lay_step(tl_block_row *r, const step *s, uint32_t choice, uint32_t *look)
{
    tl_rect from = s->drawn.from;
    tl_piece piece = {s->sprites[choice],   from.x,     from.y,
                      s->drawn.x,           s->drawn.y, (uint16_t)from.width,
                      (uint16_t)from.height};
    return !tl_scene_sprite(r->scene, piece.sprite)->ink.height ||
           tl_lay_piece(r, look, piece,
                        from.width == r->scene->block_width &&
                            from.height == r->scene->block_height);
}

static bool lay_steps(tl_block_row *r, const tl_pass *pass, const plan *p, uint32_t x, uint32_t y,
                      uint32_t *look)
{
    const step *s = (const step *)r->looks->plans->steps.data + p->first;
    for (uint32_t left = p->count; left--; s++) {
        uint32_t choice =
            s->drawn.choices ? tl_choose_frame(pass->part->tileset, &s->drawn, x, y) : 0;
        uint32_t number = (s->number + choice) | TL_PART_STEP;
        struct tl_known_step *known = tl_recall_step(r, *look, number);
        if (known->under != *look || known->step != number) {
            *known = (struct tl_known_step){*look, number, *look};
            if (!lay_step(r, s, choice, &known->look))
                return false;
        }
        *look = known->look;
    }
    TL_ITEM(r->looks->opaque, bool, *look) |= p->opaque;
    return true;
}

static bool lay_plan(tl_block_row *r, const tl_pass *pass, uint32_t number, uint32_t x, uint32_t y,
                     uint32_t *look)
{
    const plan *p = &TL_ITEM(r->looks->plans->plans, plan, number);
    uint32_t under = *look;
    struct tl_known_step *known = tl_recall_step(r, under, number | TL_PLAN_STEP);
    if (known->under == under && known->step == (number | TL_PLAN_STEP)) {
        *look = known->look;
        return true;
    }
    if (!lay_steps(r, pass, p, x, y, look))
        return false;
    if (p->fixed)
        *known = (struct tl_known_step){under, number | TL_PLAN_STEP, *look};
    return true;
}

/* For cells that are not blocks. `left` and `top` are the cell's, in the picture. */
static bool put_plan(tl_block_row *r, const tl_pass *pass, uint32_t number, const tl_placed *own,
                     uint32_t x, uint32_t y, int64_t left, int64_t top)
{
    const plan *p = &TL_ITEM(r->looks->plans->plans, plan, number);
    const step *s = (const step *)r->looks->plans->steps.data + p->first;
    for (uint32_t count = p->count; count--; s++) {
        const tl_cell_step *drawn = &s->drawn;
        uint32_t sprite =
            s->sprites[drawn->choices ? tl_choose_frame(pass->part->tileset, drawn, x, y) : 0];
        const tl_sprite *whole = tl_scene_sprite(r->scene, sprite);
        const tl_placed *origin = drawn->tile ? &pass->origin : own;
        if (!tl_put_part(r, sprite,
                         drawn->tile ? drawn->from : (tl_rect){0, 0, whole->width, whole->height},
                         left + origin->x + drawn->x, top + origin->y + drawn->y))
            return false;
    }
    return true;
}

/* Reads the values of `count` cells from x,y and of all around them, as three rows. */
static void read_around(const tl_pass *pass, uint32_t x, uint32_t y, uint32_t count, uint32_t *to)
{
    const tl_map *map = pass->part->map;
    tl_rect rect = tl_map_around(map, (tl_rect){x, y, count, 1}, 1);
    const uint32_t rows[] = {rect.y, y, rect.y + rect.height - 1};
    for (unsigned i = 0; i < 3; i++, to += count + 2) {
        tl_map_values(map, pass->layer, rect.x, rows[i], rect.width, to + (x == 0));
        to[0] = to[x == 0];
        to[count + 1] = to[count + (x + count < map->width)];
    }
}

/* Most cells lie among their like, and this finds the others many at a time. */
TL_VECTORIZED static void find_borders(const uint32_t *restrict above, size_t count,
                                       uint32_t *restrict border)
{
    const uint32_t *row = above + count + 2;
    const uint32_t *below = row + count + 2;
    for (size_t i = 0; i < count; i++) {
        uint32_t own = row[i + 1];
        border[i] = (above[i] ^ own) | (above[i + 1] ^ own) | (above[i + 2] ^ own) |
                    (row[i] ^ own) | (row[i + 2] ^ own) | (below[i] ^ own) | (below[i + 1] ^ own) |
                    (below[i + 2] ^ own);
    }
}

/* `around` is the value above and left of the cell; NULL for a cell among its like. */
static bool find_plan(tl_block_row *r, const tl_pass *pass, const uint32_t *around, size_t stride,
                      uint32_t value, uint32_t off_map, const tl_placed *own, uint32_t *number)
{
    struct tl_plans *plans = r->looks->plans;
    plan_key key = {(uint32_t)(pass - (const tl_pass *)r->scene->passes.data), own->sprite,
                    .off_map = off_map};
    for (unsigned y = 0; y < 3; y++)
        for (unsigned x = 0; x < 3; x++)
            key.values[3 * y + x] = around ? around[y * stride + x] : value;
    return tl_intern_add(r->ctx, &plans->keys, &key, number) &&
           (*number < TL_ITEMS(plans->plans, plan) || make_plan(r, pass, &key, own));
}

/* Gives the first block's look to those after it that lie inland on the same, and counts them. */
static uint32_t repeat_inland(uint32_t *blocks, const uint32_t *border, uint32_t under,
                              uint32_t count)
{
    uint32_t look = *blocks;
    uint32_t i = 1;
    for (; i < count && !border[i] && blocks[i] == under; i++)
        blocks[i] = look;
    return i - 1;
}

static bool lay_across(tl_block_row *r, const tl_pass *pass, tl_cell_run run, uint32_t *values)
{
    const tl_scene_part *part = pass->part;
    const tl_map *map = part->map;
    size_t stride = (size_t)run.count + 2;
    uint32_t *blocks = pass->origin.whole ? tl_run_as_blocks(r, pass, &run) : NULL;
    uint32_t *border = values + 3 * stride;
    bool quiet = pass->layer && !pass->spills; /* cells without edges ignore their neighbours */
    bool outer_row = !run.y || run.y + 1 == map->height;
    read_around(pass, run.x, run.y, run.count, values);
    find_borders(values, run.count, border);
    for (uint32_t i = 0; i < run.count; i++) {
        uint32_t x = run.x + i;
        uint32_t value = values[stride + i + 1];
        const tl_cell_art *art = &pass->cells[value];
        const tl_placed *own = &art->placed;
        if (!own->sprite && (quiet || !border[i]))
            continue;
        if (art->varied)
            own = &art->variants[tl_tile_variant(part->tileset, art->varied, x, run.y)];
        bool inland = (!border[i] && !outer_row && x && x + 1 < map->width) ||
                      (quiet && !(art->tile && art->tile->edges));
        inland_plan *known = &r->looks->plans->inland[own->sprite % INLAND_PLANS];
        uint32_t number = known->number;
        if ((!inland || known->sprite != own->sprite) &&
            !find_plan(r, pass, inland ? NULL : values + i, stride, value,
                       inland ? 0 : tl_off_map(map, x, run.y), own, &number))
            return false;
        if (inland)
            *known = (inland_plan){own->sprite, number};
        if (!blocks || (!own->whole && own->sprite)) {
            if (!put_plan(r, pass, number, own, x, run.y,
                          part->x + run.left + i * part->projection.pitch, part->y + run.top))
                return false;
            continue;
        }
        uint32_t under = blocks[i];
        if (!lay_plan(r, pass, number, x, run.y, &blocks[i]))
            return false;
        if (inland && !art->varied && !outer_row &&
            TL_ITEM(r->looks->plans->plans, plan, number).fixed)
            i += repeat_inland(blocks + i, border + i, under,
                               TL_MIN(run.count - i, map->width - 1 - x));
    }
    return true;
}

bool tl_lay_ruled_run(tl_block_row *r, const tl_pass *pass, tl_cell_run run, uint32_t *values)
{
    tl_looks *looks = r->looks;
    if (looks->plans &&
        (looks->plans->keys.count > MOST_PLANS || looks->plans->numbered > 1 << 24)) {
        tl_plans_free(looks->plans);
        looks->plans = NULL;
        memset(looks->memo, 0, sizeof *looks->memo << TL_STEP_MEMO_BITS);
    }
    if (!looks->plans && !(looks->plans = tl_alloc(r->ctx, 1, sizeof *looks->plans)))
        return false;
    looks->plans->keys.key_size = sizeof(plan_key);
    if (run.step_x == 1 && !run.step_y)
        return lay_across(r, pass, run, values);
    for (tl_cell_run cell = run; run.count--; cell.left += pass->part->projection.pitch) {
        cell.count = 1;
        if (!lay_across(r, pass, cell, values))
            return false;
        cell.x += (uint32_t)run.step_x;
        cell.y += (uint32_t)run.step_y;
    }
    return true;
}

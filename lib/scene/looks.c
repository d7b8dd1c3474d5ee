/* Laying the passes of a scene over one row of its blocks. */
#include "scene/row.h"

bool tl_lay_piece(tl_block_row *r, uint32_t *look, tl_piece piece, bool covers)
{
    tl_looks *looks = r->looks;
    bool hides = covers && tl_scene_sprite(r->scene, piece.sprite)->opaque;
    bool opaque = hides || TL_ITEM(looks->opaque, bool, *look);
    tl_look made = {hides && !(r->scene->flags & TL_SCENE_WHOLE) ? 0 : *look, piece};
    return tl_intern_add(r->ctx, &looks->looks, &made, look) &&
           (*look < looks->opaque.size || tl_buffer_add(r->ctx, &looks->opaque, &opaque, 1));
}

static bool too_deep(const tl_block_row *r)
{
    return tl_fail(r->ctx, tl_in(r->scene->parts->map->source),
                   "near the height of %lld pixels, tiles lie more than the limit of %d deep; "
                   "remove some",
                   (long long)r->blocks.top, TL_MAX_OVERDRAW);
}

bool tl_put_part(tl_block_row *r, uint32_t number, tl_rect part, int64_t x, int64_t y)
{
    const tl_scene *scene = r->scene;
    const tl_sprite *sprite = tl_scene_sprite(scene, number);
    tl_box box = tl_box_shared((tl_box){x, y, x + part.width, y + part.height}, r->area);
    x -= part.x;
    y -= part.y;
    if (tl_box_empty(box) || box.bottom <= y + sprite->ink.y ||
        box.top >= y + sprite->ink.y + sprite->ink.height)
        return true;
    bool tall = box.top == r->blocks.top && box.bottom == TL_MIN(r->blocks.bottom, scene->height);
    uint32_t column = (uint32_t)(box.left - r->blocks.left) / scene->block_width;
    for (int64_t edge = r->blocks.left + (int64_t)column * scene->block_width; edge < box.right;
         edge += scene->block_width, column++) {
        int64_t left = TL_MAX(box.left, edge);
        int64_t end = TL_MIN(edge + scene->block_width, scene->width);
        int64_t right = TL_MIN(box.right, end);
        tl_piece piece = {number,
                          (uint32_t)(left - x),
                          (uint32_t)(box.top - y),
                          (uint16_t)(left - edge),
                          (uint16_t)(box.top - r->blocks.top),
                          (uint16_t)(right - left),
                          (uint16_t)(box.bottom - box.top)};
        if (!tl_lay_piece(r, &r->numbers[column], piece, tall && left == edge && right == end))
            return false;
        r->pieces_left--;
    }
    return r->pieces_left >= 0 || too_deep(r);
}

static bool put(tl_block_row *r, uint32_t number, int64_t x, int64_t y)
{
    const tl_sprite *sprite = tl_scene_sprite(r->scene, number);
    return tl_put_part(r, number, (tl_rect){0, 0, sprite->width, sprite->height}, x, y);
}

static bool lay_whole(tl_block_row *r, uint32_t *look, uint32_t sprite)
{
    const tl_scene *scene = r->scene;
    return !tl_scene_sprite(scene, sprite)->ink.height ||
           tl_lay_piece(r, look,
                        (tl_piece){sprite, .width = (uint16_t)scene->block_width,
                                   .height = (uint16_t)scene->block_height},
                        true);
}

static inline bool step_whole(tl_block_row *r, uint32_t *look, uint32_t sprite)
{
    struct tl_known_step *known = tl_recall_step(r, *look, sprite);
    if (known->under != *look || known->step != sprite) {
        *known = (struct tl_known_step){*look, sprite, *look};
        if (!lay_whole(r, &known->look, sprite))
            return false;
    }
    *look = known->look;
    return true;
}

uint32_t *tl_run_as_blocks(const tl_block_row *r, const tl_pass *pass, const tl_cell_run *run)
{
    int64_t left = run->left + pass->part->x;
    bool whole = pass->aligned && run->top + pass->part->y == r->blocks.top &&
                 r->area.top == r->blocks.top && r->area.bottom == r->blocks.bottom &&
                 left >= r->area.left &&
                 left + (int64_t)run->count * r->scene->block_width <= r->area.right;
    return whole ? r->numbers + (left - r->blocks.left) / r->scene->block_width : NULL;
}

/* Most cells repeat the one before, on a block that does too. */
static inline bool lay_plain_run(tl_block_row *r, const tl_pass *pass, const void *cells,
                                 size_t size, uint32_t *blocks, size_t count)
{
    for (size_t i = 0; i < count;) {
        const uint8_t *cell = (const uint8_t *)cells + i * size;
        const uint32_t sprite =
            pass->cells[size == 1 ? *cell : *(const uint32_t *)cell].placed.sprite;
        const size_t end = i + tl_equal_items(cell, size, count - i);
        while (sprite && i < end) {
            uint32_t look = blocks[i];
            const size_t stop =
                r->bare ? end : i + tl_equal_items(blocks + i, sizeof look, end - i);
            if (!step_whole(r, &look, sprite))
                return false;
            for (; i < stop; i++)
                blocks[i] = look;
        }
        i = end;
    }
    return true;
}

static bool lay_run(tl_block_row *r, const tl_pass *pass, tl_cell_run run, uint32_t *values)
{
    const tl_scene_part *part = pass->part;
    const tl_map *map = part->map;
    const bool along = run.step_x == 1 && !run.step_y;
    uint32_t *blocks = tl_run_as_blocks(r, pass, &run);
    if (blocks && pass->plain && along && map->layers[pass->layer].cell_bytes == 1)
        return lay_plain_run(r, pass, tl_map_row(map, pass->layer, run.y) + run.x, 1, blocks,
                             run.count);
    if (along)
        tl_map_values(map, pass->layer, run.x, run.y, run.count, values);
    else
        for (int64_t i = 0; i < run.count; i++)
            tl_map_values(map, pass->layer, (uint32_t)(run.x + i * run.step_x),
                          (uint32_t)(run.y + i * run.step_y), 1, &values[i]);
    if (blocks && pass->plain)
        return lay_plain_run(r, pass, values, sizeof *values, blocks, run.count);
    bool leftward = map->grid.orientation == TL_ORTHOGONAL && map->grid.order >= TL_LEFT_DOWN;
    for (uint32_t k = 0; k < run.count; k++) {
        int64_t i = leftward ? run.count - 1 - k : k;
        const tl_cell_art *art = &pass->cells[values[i]];
        const tl_placed *placed = &art->placed;
        if (!placed->sprite)
            continue;
        if (art->varied)
            placed = &art->variants[tl_tile_variant(part->tileset, art->varied,
                                                    (uint32_t)(run.x + i * run.step_x),
                                                    (uint32_t)(run.y + i * run.step_y))];
        if (!(blocks && placed->whole
                  ? step_whole(r, &blocks[i], placed->sprite)
                  : put(r, placed->sprite,
                        part->x + run.left + i * part->projection.pitch + placed->x,
                        part->y + run.top + placed->y)))
            return false;
    }
    return true;
}

static bool find_stacks(tl_block_row *r, const tl_scene_part *part, tl_cell_run run,
                        uint32_t *numbers)
{
    tl_stacker *stacker = &r->looks->stacker;
    if (!stacker->memo) {
        tl_autotile_rules rules = tl_autotile_rules_of(part->tileset);
        if (!tl_stacker_start(r->ctx, stacker, &rules))
            return false;
    }
    return tl_stacker_row(r->ctx, stacker, part->ground, run.x, run.y, run.count, numbers);
}

/* Lays a stack on `*look` or, for NULL, at x,y. */
static bool lay_stack(tl_block_row *r, const tl_pass *pass, uint32_t number, uint32_t *look,
                      int64_t x, int64_t y)
{
    tl_stack stack = *(const tl_stack *)tl_intern_key(&r->looks->stacker.stacks, number);
    for (unsigned i = 0; i < stack.count; i++) {
        const uint32_t *frames = pass->edges[stack.overlays[i].terrain];
        uint32_t sprite = frames ? frames[stack.overlays[i].frame] : 0;
        if (!(look ? lay_whole(r, look, sprite) : put(r, sprite, x, y)))
            return false;
    }
    return true;
}

static bool lay_transitions(tl_block_row *r, const tl_pass *pass, tl_cell_run run, uint32_t *stacks)
{
    const tl_scene_part *part = pass->part;
    /* Stacks' numbers are remembered with their sprites, which differ from map to map. */
    uint32_t *blocks = r->scene->part_count == 1 ? tl_run_as_blocks(r, pass, &run) : NULL;
    if (!find_stacks(r, part, run, stacks))
        return false;
    for (uint32_t i = 0; i < run.count; i++) {
        if (!stacks[i]) {
            i += (uint32_t)tl_equal_items(stacks + i, sizeof *stacks, run.count - i) - 1;
            continue;
        }
        if (!blocks) {
            if (!lay_stack(r, pass, stacks[i], NULL,
                           part->x + run.left + i * part->projection.pitch + pass->reach.left,
                           part->y + run.top + pass->reach.top))
                return false;
            continue;
        }
        struct tl_known_step *known = tl_recall_step(r, blocks[i], stacks[i] | TL_STACK_STEP);
        if (known->under != blocks[i] || known->step != (stacks[i] | TL_STACK_STEP)) {
            *known = (struct tl_known_step){blocks[i], stacks[i] | TL_STACK_STEP, blocks[i]};
            if (!lay_stack(r, pass, stacks[i], &known->look, 0, 0))
                return false;
        }
        blocks[i] = known->look;
    }
    return true;
}

static bool lay_cells(tl_block_row *r, const tl_pass *pass)
{
    const tl_projection *p = &pass->part->projection;
    tl_box own = tl_box_moved(r->area, -pass->part->x, -pass->part->y);
    /* The cells whose sprites may meet the row are those whose boxes meet this. */
    tl_box near = {own.left - pass->reach.right + p->cell_width,
                   own.top - pass->reach.bottom + p->cell_height, own.right - pass->reach.left,
                   own.bottom - pass->reach.top};
    bool upward = p->grid.orientation == TL_ORTHOGONAL &&
                  (p->grid.order == TL_RIGHT_UP || p->grid.order == TL_LEFT_UP);
    int64_t first = 0;
    int64_t end = 0;
    tl_lines_within(p, near, &first, &end);
    for (int64_t line = first; line < end; line++) {
        tl_cell_run run = tl_run_within(p, upward ? first + end - 1 - line : line, near);
        if (!run.count)
            continue;
        tl_nudge nudge = pass->nudges[(line + p->grid.origin_x + p->grid.origin_y) & 1];
        run.left += nudge.right;
        run.top += nudge.down;
        r->looks->values.size = 0;
        bool ruled = pass->kind == TL_RULED_PASS;
        size_t count = ruled ? 4 * ((size_t)run.count + 2) : run.count;
        uint32_t *values = tl_buffer_grow(r->ctx, &r->looks->values, count * sizeof *values);
        if (!values || !(ruled                        ? tl_lay_ruled_run
                         : pass->kind == TL_CELL_PASS ? lay_run
                                                      : lay_transitions)(r, pass, run, values))
            return false;
        r->bare = false;
    }
    return true;
}

static bool lay_repeated(tl_block_row *r, const tl_pass *pass)
{
    const tl_sprite *sprite = tl_scene_sprite(r->scene, pass->free->sprite);
    int64_t left = pass->free->x + pass->part->x;
    int64_t top = pass->free->y + pass->part->y;
    left += pass->repeat_x ? tl_floor_div(r->area.left - left, sprite->width) * sprite->width : 0;
    top += pass->repeat_y ? tl_floor_div(r->area.top - top, sprite->height) * sprite->height : 0;
    for (int64_t y = top; y < (pass->repeat_y ? r->area.bottom : top + 1); y += sprite->height)
        for (int64_t x = left; x < (pass->repeat_x ? r->area.right : left + 1); x += sprite->width)
            if (!put(r, pass->free->sprite, x, y))
                return false;
    return true;
}

static bool lay_free(tl_block_row *r, const tl_pass *pass)
{
    const tl_scene_part *part = pass->part;
    tl_box own = tl_box_moved(r->area, -part->x, -part->y);
    if (pass->repeat_x || pass->repeat_y)
        return lay_repeated(r, pass);
    for (size_t first = 0; first < pass->free_count; first += TL_FREE_GROUP) {
        if (tl_box_empty(tl_box_shared(pass->groups[first / TL_FREE_GROUP], own)))
            continue;
        for (size_t i = first; i < TL_MIN(first + TL_FREE_GROUP, pass->free_count); i++)
            if (!put(r, pass->free[i].sprite, part->x + pass->free[i].x, part->y + pass->free[i].y))
                return false;
    }
    return true;
}

static bool lay_divider(tl_block_row *r, const tl_scene_part *part)
{
    const tl_scene *scene = r->scene;
    tl_box box = tl_box_moved(tl_box_shared(r->blocks, part->shared), -r->blocks.left, 0);
    tl_piece divider = {.from_x = (uint32_t)(part - scene->parts) + 1};
    if (tl_box_empty(box))
        return true;
    r->bare = false;
    for (int64_t i = box.left / scene->block_width; i * scene->block_width < box.right; i++)
        if (!tl_lay_piece(r, &r->numbers[i], divider, false))
            return false;
    return true;
}

static bool start(tl_context *ctx, tl_looks *looks)
{
    uint32_t empty = 0;
    looks->looks.key_size = sizeof(tl_look);
    return (looks->memo ||
            (looks->memo = tl_alloc(ctx, 1 << TL_STEP_MEMO_BITS, sizeof *looks->memo))) &&
           (!looks->stacker.memo || tl_stacker_forget(ctx, &looks->stacker)) &&
           tl_buffer_pad(ctx, &looks->opaque, 1) &&
           tl_intern_add(ctx, &looks->looks, &(tl_look){0}, &empty);
}

const uint32_t *tl_looks_row(tl_context *ctx, tl_looks *looks, uint32_t x, uint32_t y,
                             uint32_t count)
{
    const tl_scene *scene = looks->scene;
    looks->row.size = 0;
    if ((!looks->looks.count && !start(ctx, looks)) ||
        !tl_buffer_pad(ctx, &looks->row, count * sizeof(uint32_t)))
        return NULL;
    int64_t width = scene->block_width;
    int64_t height = scene->block_height;
    tl_block_row r = {
        ctx,
        looks,
        scene,
        looks->row.data,
        {x * width, y * height, ((int64_t)x + count) * width, ((int64_t)y + 1) * height},
        .pieces_left = tl_pieces_allowed(count),
        .bare = true};
    for (size_t i = 0; i < TL_ITEMS(scene->passes, tl_pass); i++) {
        const tl_pass *pass = &TL_ITEM(scene->passes, tl_pass, i);
        if (scene->flags & TL_SCENE_DIVIDED && (!i || pass->part != pass[-1].part) &&
            !lay_divider(&r, pass->part))
            return NULL;
        r.area = tl_box_shared(r.blocks, pass->part->clip);
        if (!tl_box_empty(r.area) && !(pass->kind == TL_FREE_PASS ? lay_free : lay_cells)(&r, pass))
            return NULL;
        r.bare = false;
    }
    return r.numbers;
}

const tl_piece *tl_look_pieces(tl_context *ctx, tl_looks *looks, uint32_t look, size_t *count)
{
    *count = 0;
    for (uint32_t at = look; at; at = tl_look_at(looks, at)->under)
        ++*count;
    looks->pieces.size = 0;
    tl_piece *pieces = tl_buffer_grow(ctx, &looks->pieces, *count * sizeof *pieces);
    for (size_t i = *count; pieces && i--; look = tl_look_at(looks, look)->under)
        pieces[i] = tl_look_at(looks, look)->piece;
    return pieces;
}

void tl_looks_forget(tl_looks *looks)
{
    tl_intern_clear(&looks->looks);
    looks->opaque.size = 0;
    if (looks->memo)
        memset(looks->memo, 0, sizeof *looks->memo << TL_STEP_MEMO_BITS);
}

void tl_looks_free(tl_looks *looks)
{
    tl_stacker_free(&looks->stacker);
    TL_FREE_BUFFERS(&looks->opaque, &looks->row, &looks->values, &looks->pieces);
    tl_intern_free(&looks->looks);
    tl_plans_free(looks->plans);
    looks->plans = NULL;
    free(looks->memo);
    looks->memo = NULL;
}

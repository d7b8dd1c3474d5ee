/* From a neighbourhood to the steps of frames that are drawn in its middle cell. */
#include "autotile/drawn.h"
#include "autotile/stack.h"

typedef struct {
    const tl_tileset *tileset;
    const tl_neighbourhood *near;
    tl_cell_plan *plan;
    bool covered[TL_QUARTERS]; /* something lies under whatever comes next there */
} planner;

/* The three neighbours at each quarter: above or below it, beside it, and diagonal. */
enum { UPRIGHT, LEVEL, DIAGONAL };
static const uint8_t directions_at[TL_QUARTERS][3] = {{0, 6, 7}, {0, 2, 1}, {4, 6, 5}, {4, 2, 3}};

static const tl_tile *neighbour(const planner *p, unsigned quarter, unsigned which)
{
    return p->near->around[directions_at[quarter][which]];
}

static bool by_corners(const tl_tile *tile)
{
    return tile && tile->edges && tile->edges->kind == TL_BY_CORNERS;
}

static bool is_higher(const tl_tile *a, const tl_tile *b)
{
    return a && (!b || (a->height != b->height ? a->height > b->height : a->code > b->code));
}

static bool is_among(const tl_tile *tile, const tl_tile *const *list, size_t count)
{
    for (size_t i = 0; tile && i < count; i++)
        if (list[i]->code == tile->first_code)
            return true;
    return false;
}

static bool joins(const tl_tile *tile, const tl_tile *other)
{
    return is_among(other, tile->joins, tile->join_count);
}

/* The block that `tile` states for its border with `other`: one that names it, else one for any. */
static const tl_autotile *stated_block(const tl_tile *tile, const tl_tile *other)
{
    const tl_drawn_edges *edges = tile ? tile->edges : NULL;
    const tl_autotile *any = NULL;
    if (!edges || tile == other || joins(tile, other))
        return NULL;
    for (const tl_autotile *block = edges->blocks; block < edges->blocks + edges->count; block++) {
        if (is_among(other, block->against, block->against_count))
            return block;
        any = any || block->against_count ? any : block;
    }
    return any;
}

/* A shore is the edge of ground that one cannot step onto, and must not break off where a path
 * comes up to it. So its first block against open ground serves beside all open ground, unless that
 * names the tile itself, or reaches over the border with a layout of corners. */
static const tl_autotile *shore_block(const tl_tile *tile, const tl_tile *other)
{
    if (tile->layer || (tile->walk && !tile->closed_edges) || !other->code || !other->walk ||
        other->bridge || tile == other || joins(tile, other) || joins(other, tile))
        return NULL;
    const tl_autotile *theirs = stated_block(other, tile);
    if (theirs && (theirs->against_count || by_corners(other)))
        return NULL;
    for (size_t i = 0; i < tile->edges->count; i++)
        if (tile->edges->blocks[i].against[0]->walk)
            return &tile->edges->blocks[i];
    return NULL;
}

static const tl_autotile *block_for(const tl_tile *tile, const tl_tile *other)
{
    const tl_autotile *block = stated_block(tile, other);
    return block || !tile || !tile->edges || !other ? block : shore_block(tile, other);
}

/* How strongly a ground tile claims its border with another: by name, by default, or not at all. */
static int claim(const tl_tile *tile, const tl_tile *other)
{
    const tl_autotile *block = block_for(tile, other);
    if (block && block->against_count)
        return 2;
    return block && (!by_corners(tile) || is_higher(tile, other));
}

/* The block with which `tile` draws its border with `other`; NULL if it counts that as its own.
 * Where both have art, corners go first and then the higher one. The lower one draws as well only
 * if its edge is opaque, and so brings its own background; but not within its cell against the
 * other by name, which would make stripes. */
static const tl_autotile *edge_toward(const planner *p, const tl_tile *tile, const tl_tile *other)
{
    const tl_autotile *block = block_for(tile, other);
    if (!block || !p->near->ground)
        return block;
    int lead = claim(tile, other) - claim(other, tile);
    if (lead || !claim(tile, other))
        return lead > 0 ? block : NULL;
    if (by_corners(tile) != by_corners(other))
        return by_corners(tile) ? block : NULL;
    bool as_well = !block->see_through && (by_corners(tile) ? !block_for(other, tile)->see_through
                                                            : !block->against_count);
    return is_higher(tile, other) || as_well ? block : NULL;
}

static void add(const planner *p, tl_cell_step step)
{
    p->plan->steps[p->plan->count++] = step;
}

static tl_cell_step quarter_of(const planner *p, const tl_tile *tile, uint32_t frame,
                               unsigned quarter)
{
    tl_rect rect = tl_quarter_rect(p->tileset->tile_width, p->tileset->tile_height, quarter);
    return (tl_cell_step){tile, frame, .x = (uint16_t)rect.x, .y = (uint16_t)rect.y, .from = rect};
}

/* A quarter of the cell is the opposite quarter of the tile that lies on its corner. So with an odd
 * size, it is the first half that has the extra pixel here. */
static tl_cell_step quarter_at_corner(const planner *p, const tl_tile *tile, unsigned quarter)
{
    uint32_t width = p->tileset->tile_width;
    uint32_t height = p->tileset->tile_height;
    tl_cell_step step = {tile, .roll_x = quarter & 1, .roll_y = (uint8_t)(quarter >> 1)};
    step.x = (uint16_t)(step.roll_x ? width - width / 2 : 0);
    step.y = (uint16_t)(step.roll_y ? height - height / 2 : 0);
    step.from = tl_quarter_rect(width, height, 3 - quarter);
    return step;
}

/* Adds what the plain picture of the step's tile shows in the step's place. */
static void add_plain(const planner *p, tl_cell_step step)
{
    step.frame = TL_PLAIN_FRAME;
    step.from.x = step.x;
    step.from.y = step.y;
    if (step.tile && tl_tile_has_picture(step.tile))
        add(p, step);
}

static void add_own(planner *p)
{
    add(p, quarter_of(p, NULL, 0, TL_WHOLE_TILE));
    memset(p->covered, true, sizeof p->covered);
}

/* Adds `step`, whose tile is set, with the block's frames for a shape. */
static void add_shape(const planner *p, tl_cell_step step, const tl_autotile *block,
                      unsigned joined, bool may_vary)
{
    uint8_t shape = tl_shape_of(block->block.layout->kind, joined);
    const tl_pieces *pieces = &block->table->of[shape];
    if (pieces->lacking) {
        p->plan->lacking = block;
        p->plan->lacking_tile = step.tile;
        p->plan->shape = shape;
        return;
    }
    step.frame = block->first_frame + block->of_shape[shape];
    step.choices = may_vary && pieces->choices > 1 ? pieces : NULL;
    add(p, step);
}

/* What lies beyond an edge: the block that draws it, and the tile that shows through. */
typedef struct {
    const tl_autotile *block;
    const tl_tile *tile;
} beyond;

/* Of the cells at a quarter, the sides go before the diagonal, and of two sides the higher. */
static beyond beyond_quarter(const planner *p, const tl_tile *tile, unsigned quarter)
{
    beyond found = {0};
    for (unsigned which = UPRIGHT; which <= DIAGONAL; which++) {
        const tl_tile *other = neighbour(p, quarter, which);
        const tl_autotile *block = edge_toward(p, tile, other);
        if (block && (!found.block || (which == LEVEL && is_higher(other, found.tile))))
            found = (beyond){block, other};
    }
    return found;
}

/* True if a pixel of a block's shape looks like the inside of its terrain. */
static bool is_inside(const tl_autotile *block, unsigned joined, size_t area, size_t pixel)
{
    enum { NEAR = 100 };
    size_t frame = block->of_shape[tl_shape_of(block->block.layout->kind, joined)];
    return tl_colors_apart(block->pixels[frame * area + pixel], block->fill_color) < NEAR;
}

/* False if two blocks draw a shape so differently that its outline would break between quarters. */
static bool outlines_meet(const planner *p, const tl_autotile *a, const tl_autotile *b,
                          unsigned joined)
{
    size_t area = tl_tile_area(p->tileset);
    size_t apart = 0;
    for (size_t i = 0; a != b && i < area; i++)
        apart += is_inside(a, joined, area, i) != is_inside(b, joined, area, i);
    return 32 * apart <= area;
}

/* Where an outer corner has a block on each side, and their outlines do not meet: the one to draw
 * the whole cell. Else NULL. */
static const tl_autotile *block_for_corner(const planner *p, unsigned joined)
{
    const tl_tile *own = p->near->own;
    for (unsigned q = 0; q < TL_QUARTERS; q++) {
        const tl_autotile *upright = edge_toward(p, own, neighbour(p, q, UPRIGHT));
        const tl_autotile *level = edge_toward(p, own, neighbour(p, q, LEVEL));
        if (upright && level && !outlines_meet(p, upright, level, joined))
            return beyond_quarter(p, own, q).block;
    }
    return NULL;
}

/* A tile whose layout looks at its neighbours draws its edge inside its own cell. */
static void add_edges_within(planner *p)
{
    const tl_tile *own = p->near->own;
    bool kit = own->edges->kind == TL_BY_SIDES;
    unsigned joined = 0;
    for (unsigned direction = 0; direction < 8; direction++)
        joined |= (unsigned)!edge_toward(p, own, p->near->around[direction]) << direction;
    /* A kit that leaves its border to the other terrain is a background, and goes on off the map.
     */
    const tl_autotile *first = own->edges->blocks;
    if (kit && (!first->against_count || edge_toward(p, own, first->against[0])))
        joined &= ~(unsigned)p->near->off_map;
    if (!kit && joined == 255 && (p->near->varied || own->edges->has_image)) {
        add_own(p);
        return;
    }
    beyond at[TL_QUARTERS];
    beyond usual = {0};
    for (unsigned q = 0; q < TL_QUARTERS; q++) {
        at[q] = beyond_quarter(p, own, q);
        usual = usual.block ? usual : at[q];
    }
    usual.block = usual.block ? usual.block : own->edges->blocks;
    bool one_block = true;
    bool see_through = false;
    for (unsigned q = 0; q < TL_QUARTERS; q++) {
        at[q] = at[q].block ? at[q] : usual;
        one_block &= at[q].block == usual.block;
        see_through |= at[q].block->see_through;
    }
    const tl_autotile *whole = one_block ? usual.block : block_for_corner(p, joined);
    if (see_through && p->near->ground) {
        add_plain(p, quarter_of(p, usual.tile, 0, TL_WHOLE_TILE));
        for (unsigned q = 0; q < TL_QUARTERS; q++)
            if (at[q].tile != usual.tile)
                add_plain(p, quarter_of(p, at[q].tile, 0, q));
    }
    if (whole)
        add_shape(p, quarter_of(p, own, 0, TL_WHOLE_TILE), whole, joined, true);
    for (unsigned q = 0; !whole && q < TL_QUARTERS; q++)
        add_shape(p, quarter_of(p, own, 0, q), at[q].block, joined, true);
    memset(p->covered, true, sizeof p->covered);
}

/* True if the corner tile of `tile` is drawn in this quarter of the cell. */
static bool reaches(const planner *p, const tl_tile *tile, unsigned quarter)
{
    const tl_tile *own = p->near->own;
    const tl_tile *sides[] = {neighbour(p, quarter, UPRIGHT), neighbour(p, quarter, LEVEL)};
    bool at_side = tile == sides[0] || tile == sides[1];
    if (tile == own || (!at_side && tile != neighbour(p, quarter, DIAGONAL)))
        return tile == own;
    const tl_autotile *block = edge_toward(p, tile, own);
    if (!p->near->ground)
        return block || (!by_corners(own) && joins(tile, own));
    if (by_corners(own) && edge_toward(p, own, tile)) /* where both draw, each keeps to its cells */
        return !block;
    /* An opaque edge from the diagonal would wipe out that of a side which it only stands in for.
     */
    for (unsigned i = 0; block && !block->see_through && !at_side && i < 2; i++)
        if (by_corners(sides[i]) && !edge_toward(p, tile, sides[i]) &&
            !edge_toward(p, sides[i], tile) && edge_toward(p, sides[i], own))
            return false;
    return block;
}

/* Which of the four cells around a quarter's corner `tile` treats as its own, as a bit for each:
 * 1 top left, 2 top right, 4 bottom left, 8 bottom right. `block` is the art that will draw it.
 *
 * It counts a cell if it draws no edge toward it. So too if that edge needs another block and the
 * cell draws its own side of their border, since one corner can show only one block.
 *
 * But with opaque art that goes wrong where a straight edge runs into a third terrain:
 *
 *     sand  sand      Sand has art against water and none against rock, so it would count the
 *     water rock      rock, and bend its shore round it.
 *
 * So if the cells that it truly joins make one side of the square, the edge runs straight on. */
static unsigned corner_shape(const planner *p, const tl_tile *tile, unsigned quarter,
                             const tl_autotile *block)
{
    const tl_tile *cells[TL_QUARTERS] = {p->near->own, neighbour(p, quarter, LEVEL),
                                         neighbour(p, quarter, UPRIGHT),
                                         neighbour(p, quarter, DIAGONAL)};
    unsigned counted = 0;
    unsigned joined = 0;
    for (unsigned i = 0; i < TL_QUARTERS; i++) {
        /* The middle cell lies across the corner from its quarter; i mirrors that place. */
        const unsigned bit = 1U << ((3 - quarter) ^ i);
        const tl_autotile *edge = edge_toward(p, tile, cells[i]);
        const bool draws_back = edge_toward(p, cells[i], tile);
        counted |= !edge || (edge != block && draws_back) ? bit : 0;
        const bool has_art = counted & bit && (block_for(tile, cells[i]) || draws_back);
        joined |= cells[i] == tile || joins(tile, cells[i]) || has_art ? bit : 0;
    }
    bool straight = joined == 3 || joined == 5 || joined == 10 || joined == 12;
    return block && !block->see_through && straight ? joined : counted;
}

static void add_corner(planner *p, const tl_tile *tile, unsigned quarter)
{
    const tl_tile *own = p->near->own;
    beyond outside = {edge_toward(p, tile, own), own};
    outside = outside.block ? outside : beyond_quarter(p, tile, quarter);
    if (p->near->ground && !p->covered[quarter] && outside.block && outside.block->see_through)
        add_plain(p, quarter_at_corner(p, outside.tile, quarter));
    p->covered[quarter] = true;
    unsigned shape = corner_shape(p, tile, quarter, outside.block);
    bool alone = own == tile;
    for (unsigned which = UPRIGHT; which <= DIAGONAL; which++)
        alone &= neighbour(p, quarter, which) == tile;
    /* A fill that another terrain partly covers is the usual one. */
    add_shape(p, quarter_at_corner(p, tile, quarter),
              outside.block ? outside.block : tile->edges->blocks, shape, alone || shape != 15);
}

/* A plain terrain at the side of a corner tile's cell shows through that tile's edge. */
static void add_backdrop(planner *p, const tl_tile *tile, unsigned quarter)
{
    beyond outside = beyond_quarter(p, p->near->own, quarter);
    bool at_side = tile == neighbour(p, quarter, UPRIGHT) || tile == neighbour(p, quarter, LEVEL);
    if (at_side && outside.block && outside.tile == tile && outside.block->see_through) {
        add_plain(p, quarter_at_corner(p, tile, quarter));
        p->covered[quarter] = true;
    }
}

static bool is_masked_in(const planner *p, const tl_tile *tile)
{
    const tl_tile *own = p->near->own;
    return p->near->ground && tile && tile->code && !tile->hard_edges &&
           tile->height > (own ? own->height : 0) && !edge_toward(p, tile, own) &&
           !edge_toward(p, own, tile);
}

/* Lists the distinct tiles from the bottom up: by height, except that each comes after all that
 * it reaches into. */
static unsigned order_tiles(const planner *p, const tl_tile *order[9])
{
    unsigned count = 0;
    for (unsigned i = 0; i < 9; i++) {
        const tl_tile *tile = i ? p->near->around[i - 1] : p->near->own;
        unsigned at = 0;
        while (at < count && is_higher(tile, order[at]))
            at++;
        if (!tile || (at < count && order[at] == tile))
            continue;
        memmove(order + at + 1, order + at, (count++ - at) * sizeof(tl_tile *));
        order[at] = tile;
    }
    for (unsigned done = 0; p->near->ground && done < count; done++) {
        for (unsigned i = done; i < count; i++) {
            const tl_tile *tile = order[i];
            bool waits = false;
            for (unsigned k = done; k < count; k++)
                waits |= (by_corners(tile) && edge_toward(p, tile, order[k]) &&
                          !edge_toward(p, order[k], tile)) ||
                         (order[k] == p->near->own && is_masked_in(p, tile));
            if (waits)
                continue;
            memmove(order + done + 1, order + done, (i - done) * sizeof(tl_tile *));
            order[done] = tile;
            break;
        }
    }
    return count;
}

/* The stack of masks, in which a terrain is one more than its place in `order`. */
static tl_stack masks_of(const planner *p, const tl_tile *const *order, unsigned count)
{
    tl_autotile_rules rules = {p->tileset->transitions, p->tileset->diagonals};
    uint64_t higher = 0;
    for (unsigned i = 0; i < count; i++) {
        rules.height[i + 1] = order[i]->height;
        for (unsigned direction = 0; direction < 8; direction++)
            if (p->near->around[direction] == order[i] && !(p->near->off_map >> direction & 1) &&
                is_masked_in(p, order[i]))
                higher |= (uint64_t)(i + 1) << 8 * direction;
    }
    return tl_stack_of(&rules, higher);
}

static void add_own_cell(planner *p)
{
    const tl_tile *own = p->near->own;
    if (!own || !own->edges)
        add_own(p);
    else if (!by_corners(own))
        add_edges_within(p);
}

void tl_plan_cell(const tl_tileset *tileset, const tl_neighbourhood *near, tl_cell_plan *plan)
{
    planner p = {tileset, near, plan};
    const tl_tile *own = near->own;
    const tl_tile *order[9];
    plan->count = 0;
    plan->lacking = NULL;
    unsigned count = order_tiles(&p, order);
    tl_stack masks = masks_of(&p, order, count);
    bool alone = by_corners(own);
    for (unsigned direction = 0; direction < 8; direction++)
        alone &= near->around[direction] == own;
    if (alone && (near->varied || own->edges->has_image)) {
        add_own(&p);
        return;
    }
    if (near->ground)
        add_own_cell(&p);
    for (unsigned i = 0; i < count; i++) {
        for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++) {
            if (by_corners(order[i]) && reaches(&p, order[i], quarter))
                add_corner(&p, order[i], quarter);
            else if (near->ground && by_corners(own) && !by_corners(order[i]))
                add_backdrop(&p, order[i], quarter);
        }
        for (unsigned k = 0; k < masks.count; k++)
            if (masks.overlays[k].terrain == i + 1)
                add(&p, quarter_of(&p, order[i], masks.overlays[k].frame, TL_WHOLE_TILE));
    }
    if (!near->ground)
        add_own_cell(&p);
}

static bool may_lack_shapes(const tl_tile *tile)
{
    for (size_t i = 0; tile && tile->edges && i < tile->edges->count; i++)
        for (unsigned shape = 0; shape < 256; shape++)
            if (tile->edges->blocks[i].table->of[shape].lacking)
                return true;
    return false;
}

static const tl_tile *nearest_tile(const tl_tileset *tileset, const tl_map *map, unsigned layer,
                                   int64_t x, int64_t y)
{
    x = TL_MIN(TL_MAX(x, 0), map->width - 1);
    y = TL_MIN(TL_MAX(y, 0), map->height - 1);
    return tl_tileset_tile(tileset, layer, tl_map_get(map, layer, (uint32_t)x, (uint32_t)y).code);
}

bool tl_check_shapes(tl_context *ctx, const tl_tileset *tileset, const tl_map *map, unsigned layer,
                     tl_rect rect)
{
    uint32_t code_count = layer < tileset->layer_count ? tileset->code_counts[layer] : 0;
    TL_FREED bool *doubtful = tl_alloc(ctx, code_count + 1, sizeof *doubtful);
    bool any = false;
    bool ok = doubtful != NULL;
    for (uint32_t code = 0; ok && code < code_count; code++)
        any |= doubtful[code] = may_lack_shapes(tileset->tiles[layer][code]);
    for (uint32_t y = rect.y; any && ok && y < rect.y + rect.height; y++) {
        for (uint32_t x = rect.x; ok && x < rect.x + rect.width; x++) {
            uint32_t code = tl_map_get(map, layer, x, y).code;
            if (!doubtful[TL_MIN(code, code_count)])
                continue;
            tl_neighbourhood near = {tileset->tiles[layer][code], .off_map = tl_off_map(map, x, y),
                                     .ground = !layer};
            tl_cell_plan plan;
            for (unsigned d = 0; d < 8; d++)
                near.around[d] = nearest_tile(tileset, map, layer, (int64_t)x + tl_step_x(d),
                                              (int64_t)y + tl_step_y(d));
            tl_plan_cell(tileset, &near, &plan);
            ok = !plan.lacking || tl_fail_lacking(ctx, plan.lacking->place, plan.lacking_tile->name,
                                                  plan.lacking->block.layout, plan.shape, x, y);
        }
    }
    return ok;
}

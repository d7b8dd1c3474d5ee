/* The two rules by which higher terrains reach into a cell, as tileloom(7) states them. */
#include "autotile/stack.h"

/* Every union of masks that the rule can give, ascending: frames 16 to 53. */
static const uint16_t unions[TL_OVERLAY_FRAMES - TL_MASKS] = {
    0x0005, 0x000A, 0x0014, 0x0018, 0x0022, 0x0024, 0x0030, 0x0034, 0x0041, 0x0048,
    0x0050, 0x0058, 0x0060, 0x0070, 0x0081, 0x0082, 0x0090, 0x00A0, 0x00A2, 0x00B0,
    0x00C0, 0x00C1, 0x00D0, 0x00E0, 0x00F0, 0x0180, 0x0240, 0x0300, 0x0420, 0x0500,
    0x0810, 0x0A00, 0x0C00, 0x0F00, 0x1080, 0x2040, 0x4020, 0x8010};

/* Directions count clockwise from N, so sides are even. A corner's masks are TL_NE, TL_NEI or
 * TL_NED plus this, by direction / 2. */
static const unsigned corner_offset[4] = {0, 2, 3, 1};

uint16_t tl_frame_masks(unsigned frame)
{
    if (frame < TL_MASKS)
        return (uint16_t)(1U << frame);
    return frame < TL_OVERLAY_FRAMES ? unions[frame - TL_MASKS] : 0;
}

static unsigned frame_of(unsigned masks)
{
    if (!(masks & (masks - 1)))
        return (unsigned)__builtin_ctz(masks);
    unsigned below = 0;
    for (size_t i = 0; i < TL_COUNT(unions); i++)
        below += unions[i] < masks;
    return TL_MASKS + below;
}

static inline uint8_t toward(uint64_t higher, unsigned direction)
{
    return (uint8_t)(higher >> direction % 8 * 8);
}

static unsigned inner_mask(const tl_autotile_rules *rules, uint64_t higher, unsigned corner)
{
    uint8_t terrain = toward(higher, corner + 1);
    bool open_behind = !toward(higher, corner + 3) && !toward(higher, corner + 5);
    bool flanked = toward(higher, corner + 2) == terrain && toward(higher, corner + 6) == terrain;
    bool diagonal = rules->diagonals && open_behind && !flanked;
    return (diagonal ? TL_NED : TL_NEI) + corner_offset[corner / 2];
}

static bool drawn_before(const tl_autotile_rules *rules, tl_overlay a, tl_overlay b)
{
    if (rules->height[a.terrain] != rules->height[b.terrain])
        return rules->height[a.terrain] < rules->height[b.terrain];
    return a.terrain != b.terrain ? a.terrain < b.terrain : a.frame < b.frame;
}

static void insert(const tl_autotile_rules *rules, tl_stack *stack, uint8_t terrain, unsigned frame)
{
    tl_overlay overlay = {terrain, (uint8_t)frame};
    unsigned at = stack->count++;
    for (; at && drawn_before(rules, overlay, stack->overlays[at - 1]); at--)
        stack->overlays[at] = stack->overlays[at - 1];
    stack->overlays[at] = overlay;
}

/* Sets of four have a bit for each of the sides N, E, S and W, or for the corner that follows it:
 * NE, SE, SW and NW. These take every other neighbour, from the direction `first`. */
static inline unsigned four_with(uint64_t higher, unsigned first, uint8_t terrain)
{
    /* All eight at once: adding 127 carries into the top bit of each byte that is not zero… */
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7FU;
    uint64_t others = higher ^ terrain * 0x0101010101010101U;
    uint64_t equal = ~(((others & low_bits) + low_bits) | others | low_bits) >> 7;
    /* …and the product moves bits 0, 16, 32 and 48 next to each other. */
    return (unsigned)((equal >> 8 * first & 0x0001000100010001U) * 0x0001000200040008U >> 48) & 15;
}

/* The one overlay of a terrain that lies on these sides and diagonals. */
static unsigned merged_masks(const tl_autotile_rules *rules, uint64_t higher, unsigned sides,
                             unsigned diagonals)
{
    unsigned next = (sides >> 1 | sides << 3) & 15;      /* it lies on the side after this one */
    unsigned previous = (sides << 1 | sides >> 3) & 15;  /* on the side before */
    unsigned inner_corners = sides & next;               /* two adjoining sides */
    unsigned edges = sides & ~next & ~previous;          /* each other side */
    unsigned outer_corners = diagonals & ~sides & ~next; /* on neither side next to the diagonal */

    unsigned masks = edges << TL_N;
    for (unsigned i = 0; i < 4; i++)
        masks |= (outer_corners >> i & 1) << (TL_NE + corner_offset[i]);
    for (; inner_corners; inner_corners &= inner_corners - 1)
        masks |= 1U << inner_mask(rules, higher, 2 * (unsigned)__builtin_ctz(inner_corners) + 1);
    return masks;
}

static void merge(const tl_autotile_rules *rules, uint64_t higher, tl_stack *stack)
{
    unsigned sides_left = ~four_with(higher, 0, 0) & 15;
    unsigned diagonals_left = ~four_with(higher, 1, 0) & 15;
    while (sides_left | diagonals_left) {
        uint8_t terrain =
            toward(higher, sides_left ? 2 * (unsigned)__builtin_ctz(sides_left)
                                      : 2 * (unsigned)__builtin_ctz(diagonals_left) + 1);
        unsigned sides = four_with(higher, 0, terrain);
        unsigned diagonals = four_with(higher, 1, terrain);
        insert(rules, stack, terrain, frame_of(merged_masks(rules, higher, sides, diagonals)));
        sides_left &= ~sides;
        diagonals_left &= ~diagonals;
    }
}

static bool hides_corner(const tl_autotile_rules *rules, uint8_t side, uint8_t corner)
{
    return side && (side == corner || rules->height[side] > rules->height[corner]);
}

static void go_clockwise(const tl_autotile_rules *rules, uint64_t higher, tl_stack *stack)
{
    for (unsigned i = 0; i < 4; i++) {
        uint8_t side = toward(higher, 2 * i);
        uint8_t corner = toward(higher, 2 * i + 1);
        uint8_t next = toward(higher, 2 * i + 2);
        if (side)
            insert(rules, stack, side, next == side ? inner_mask(rules, higher, 2 * i + 1) : i);
        if (corner && !hides_corner(rules, side, corner) && !hides_corner(rules, next, corner))
            insert(rules, stack, corner, TL_NE + corner_offset[i]);
    }
}

tl_stack tl_stack_of(const tl_autotile_rules *rules, uint64_t higher)
{
    tl_stack stack = {0};
    if (rules->transitions == TL_CLOCKWISE)
        go_clockwise(rules, higher, &stack);
    else
        merge(rules, higher, &stack);
    return stack;
}

tl_autotile_rules tl_autotile_rules_of(const tl_tileset *tileset)
{
    tl_autotile_rules rules = {tileset->transitions, tileset->diagonals};
    for (unsigned code = 0; code < TL_CODES; code++) {
        rules.present[code] = tileset->tiles[0][code];
        rules.height[code] = rules.present[code] ? tileset->tiles[0][code]->height : 0;
    }
    return rules;
}

tl_stack tl_stack_at(const tl_autotile_rules *rules, const uint8_t *ground, uint32_t width,
                     uint32_t height, uint32_t x, uint32_t y)
{
    static const uint32_t step[8] = {1, 2, 2, 2, 1, 0, 0, 0};
    uint64_t higher = 0;
    for (unsigned direction = 0; x < width && y < height && direction < 8; direction++) {
        uint32_t near_x = x + step[direction] - 1;
        uint32_t near_y = y + step[(direction + 6) % 8] - 1;
        uint8_t code =
            near_x < width && near_y < height ? ground[(size_t)near_y * width + near_x] : 0;
        if (rules->present[code] &&
            rules->height[code] > rules->height[ground[(size_t)y * width + x]])
            higher |= (uint64_t)code << 8 * direction;
    }
    return tl_stack_of(rules, higher);
}

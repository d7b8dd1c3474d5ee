/* Plain, slow versions of the rules, to compare with. */
#include "oracle.h"
#include <stdlib.h>

enum { N, E, S, W, NE, NW, SE, SW };

static const int step_x[8] = {0, 1, 0, -1, 1, -1, 1, -1};
static const int step_y[8] = {-1, 0, 1, 0, -1, -1, 1, 1};
static const int sides_of[8][2] = {[NE] = {N, E}, [NW] = {W, N}, [SE] = {E, S}, [SW] = {S, W}};
static const int flanks_of[8][2] = {
    [NE] = {NW, SE}, [NW] = {NE, SW}, [SE] = {NE, SW}, [SW] = {NW, SE}};

typedef struct {
    int height, terrain, frame;
} entry;

static int compare_entries(const void *a, const void *b)
{
    const entry *p = a;
    const entry *q = b;
    if (p->height != q->height)
        return p->height < q->height ? -1 : 1;
    return p->terrain != q->terrain ? p->terrain - q->terrain : p->frame - q->frame;
}

static int inner_frame(const tl_autotile_rules *rules, const int *higher, int corner, int terrain)
{
    bool behind = higher[(sides_of[corner][0] + 2) % 4] || higher[(sides_of[corner][1] + 2) % 4];
    bool flanked =
        higher[flanks_of[corner][0]] == terrain && higher[flanks_of[corner][1]] == terrain;
    return corner + (rules->diagonals && !behind && !flanked ? 8 : 4);
}

static int merged_frame(const tl_autotile_rules *rules, const int *higher, int terrain)
{
    bool covered[4] = {false};
    unsigned masks = 0;
    for (int corner = NE; corner <= SW; corner++) {
        int a = sides_of[corner][0];
        int b = sides_of[corner][1];
        if (higher[a] == terrain && higher[b] == terrain) {
            masks |= 1U << inner_frame(rules, higher, corner, terrain);
            covered[a] = covered[b] = true;
        } else if (higher[corner] == terrain && higher[a] != terrain && higher[b] != terrain) {
            masks |= 1U << corner;
        }
    }
    for (int side = N; side <= W; side++)
        if (higher[side] == terrain && !covered[side])
            masks |= 1U << side;
    int frame = 0;
    while (frame < TL_OVERLAY_FRAMES && tl_frame_masks((unsigned)frame) != masks)
        frame++;
    return frame;
}

/* The frame that the neighbour in one direction gives, or -1. */
static int clockwise_frame(const tl_autotile_rules *rules, const int *higher, int direction)
{
    static const int corner_after[4] = {NE, SE, SW, NW};
    int terrain = higher[direction];
    if (direction <= W)
        return higher[(direction + 1) % 4] == terrain
                   ? inner_frame(rules, higher, corner_after[direction], terrain)
                   : direction;
    for (int i = 0; i < 2; i++) {
        int side = higher[sides_of[direction][i]];
        if (side && (side == terrain || rules->height[side] > rules->height[terrain]))
            return -1;
    }
    return direction;
}

tl_stack oracle_stack(const tl_autotile_rules *rules, const uint8_t *ground, int width, int height,
                      int x, int y)
{
    int higher[8] = {0};
    for (int d = 0; d < 8; d++) {
        int near_x = x + step_x[d];
        int near_y = y + step_y[d];
        if (near_x < 0 || near_y < 0 || near_x >= width || near_y >= height)
            continue;
        int code = ground[near_y * width + near_x];
        if (code && rules->present[code] &&
            rules->height[code] > rules->height[ground[y * width + x]])
            higher[d] = code;
    }
    entry list[8];
    size_t count = 0;
    for (int d = 0; d < 8; d++) {
        bool seen = false;
        for (size_t i = 0; i < count; i++)
            seen |= list[i].terrain == higher[d];
        if (!higher[d] || (seen && rules->transitions == TL_MERGED))
            continue;
        int frame = rules->transitions == TL_MERGED ? merged_frame(rules, higher, higher[d])
                                                    : clockwise_frame(rules, higher, d);
        if (frame >= 0)
            list[count++] = (entry){rules->height[higher[d]], higher[d], frame};
    }
    qsort(list, count, sizeof *list, compare_entries);
    tl_stack stack = {.count = (uint8_t)count};
    for (size_t i = 0; i < count; i++)
        stack.overlays[i] = (tl_overlay){(uint8_t)list[i].terrain, (uint8_t)list[i].frame};
    return stack;
}

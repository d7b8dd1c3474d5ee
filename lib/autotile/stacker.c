/* Finding the stacks of whole rows of cells. */
#include "autotile/stack.h"
#include "map/map.h"

enum { MEMO_BITS = 13, BLOCK = 32 };

struct tl_known_stack {
    uint64_t higher;
    uint32_t number;
};

bool tl_stacker_forget(tl_context *ctx, tl_stacker *stacker)
{
    uint32_t number = 0;
    if (stacker->stacks.count)
        memset(stacker->memo, 0, sizeof *stacker->memo << MEMO_BITS);
    tl_intern_clear(&stacker->stacks);
    return tl_intern_add(ctx, &stacker->stacks, &(tl_stack){0}, &number);
}

bool tl_stacker_start(tl_context *ctx, tl_stacker *stacker, const tl_autotile_rules *rules)
{
    *stacker = (tl_stacker){.rules = *rules, .stacks = {.key_size = sizeof(tl_stack)}};
    for (unsigned code = 0; code < TL_CODES; code++) {
        unsigned lower = 0;
        for (unsigned other = 0; other < TL_CODES; other++)
            lower += rules->height[other] < rules->height[code];
        stacker->rank[code] = (uint8_t)lower;
        stacker->reach[code] = code && rules->present[code] ? (uint8_t)lower : 0;
    }
    stacker->memo = tl_alloc(ctx, 1 << MEMO_BITS, sizeof *stacker->memo);
    return stacker->memo && tl_stacker_forget(ctx, stacker);
}

void tl_stacker_free(tl_stacker *stacker)
{
    tl_intern_free(&stacker->stacks);
    tl_buffer_free(&stacker->rows);
    free(stacker->memo);
    stacker->memo = NULL;
}

/* Copies the cells from x - 1 to x + count, with 0 for those off the map. */
static void pad_row(const tl_map *map, uint32_t x, uint32_t y, uint32_t count, uint8_t *to,
                    size_t size)
{
    memset(to, 0, size);
    uint32_t first = x - (x > 0);
    if (y < map->height)
        memcpy(to + (x == 0), tl_map_row(map, 0, y) + first,
               TL_MIN(x + count + 1, map->width) - first);
}

/* Most cells lie within one terrain, and this finds the others many at a time. */
TL_VECTORIZED static void find_borders(const uint8_t *restrict above, const uint8_t *restrict row,
                                       const uint8_t *restrict below, size_t count,
                                       uint8_t *restrict border)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t own = row[i + 1];
        uint8_t differs = (above[i] ^ own) | (above[i + 1] ^ own) | (above[i + 2] ^ own) |
                          (row[i] ^ own) | (row[i + 2] ^ own) | (below[i] ^ own) |
                          (below[i + 1] ^ own) | (below[i + 2] ^ own);
        border[i] = differs != 0;
    }
}

static inline uint64_t higher_neighbours(const tl_stacker *stacker, const uint8_t *above,
                                         size_t stride)
{
    const uint8_t *row = above + stride;
    const uint8_t *below = row + stride;
    const uint8_t around[8] = {above[1], above[2], row[2], below[2],
                               below[1], below[0], row[0], above[0]};
    uint8_t own = stacker->rank[row[1]];
    uint64_t higher = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++)
        higher |= (uint64_t)(around[i] & -(stacker->reach[around[i]] > own)) << 8 * i;
    return higher;
}

bool tl_stacker_row(tl_context *ctx, tl_stacker *stacker, const tl_map *map, uint32_t x, uint32_t y,
                    uint32_t count, uint32_t *numbers)
{
    size_t stride = (size_t)count + BLOCK;
    stacker->rows.size = 0;
    uint8_t *rows = tl_buffer_grow(ctx, &stacker->rows, 4 * stride);
    if (!rows)
        return false;
    for (uint32_t i = 0; i < 3; i++)
        pad_row(map, x, y + i - 1, count, rows + i * stride, stride);
    uint8_t *border = rows + 3 * stride;
    find_borders(rows, rows + stride, rows + 2 * stride, count, border);
    memset(border + count, 0, BLOCK);
    memset(numbers, 0, count * sizeof *numbers);
    for (size_t start = 0; start < count; start += 8) {
        for (uint64_t flags = tl_load64(border + start); flags; flags &= flags - 1) {
            size_t i = start + (size_t)__builtin_ctzll(flags) / 8;
            uint64_t higher = higher_neighbours(stacker, rows + i, stride);
            struct tl_known_stack *known =
                &stacker->memo[higher * 0x9E3779B97F4A7C15U >> (64 - MEMO_BITS)];
            if (known->higher != higher) {
                tl_stack stack = tl_stack_of(&stacker->rules, higher);
                if (!tl_intern_add(ctx, &stacker->stacks, &stack, &known->number))
                    return false;
                known->higher = higher;
            }
            numbers[i] = known->number;
        }
    }
    return true;
}

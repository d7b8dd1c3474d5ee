/* A board's planes, and its sets of values with their bitmaps. */
#include "map/map.h"
#include "rules/sets.h"

enum { WORD = 64, FEW_VALUES = 6 };

static size_t area_of(const tl_board *board)
{
    return (size_t)board->width * board->height;
}

bool tl_board_add_plane(tl_board *board, uint32_t *plane)
{
    /* With room for a last whole word of cells. */
    tl_board_plane made = {
        tl_pool_alloc(board->ctx, &board->pool, area_of(board) + WORD, sizeof *made.cells), 1};
    *plane = (uint32_t)TL_ITEMS(board->planes, tl_board_plane);
    return made.cells && tl_buffer_add(board->ctx, &board->planes, &made, sizeof made);
}

void tl_board_free(tl_board *board)
{
    TL_FREE_BUFFERS(&board->planes, &board->sets, &board->found, &board->order);
    tl_intern_free(&board->set_prints);
    tl_pool_free(&board->pool);
}

bool tl_board_condition(tl_board *board, uint32_t plane, const bool *values,
                        tl_condition *condition)
{
    const uint32_t count = tl_board_plane_at(board, plane)->value_count;
    board->found.size = 0;
    bool *own = tl_buffer_grow(board->ctx, &board->found, count);
    if (!own)
        return false;
    condition->negated = values[0];
    for (uint32_t value = 0; value < count; value++)
        own[value] = values[value] != values[0];
    uint64_t print[3] = {[2] = plane};
    tl_fingerprint((const uint8_t *)own, count, print);
    board->set_prints.key_size = sizeof print;
    if (!tl_intern_add(board->ctx, &board->set_prints, print, &condition->set))
        return false;
    if (condition->set < TL_ITEMS(board->sets, tl_value_set))
        return true;
    const tl_value_set set = {plane, TL_POOL_DUP(board->ctx, &board->pool, own, count)};
    return set.values && tl_buffer_add(board->ctx, &board->sets, &set, sizeof set);
}

static bool count_values(tl_board *board, tl_board_plane *p)
{
    const size_t area = area_of(board);
    p->changes =
        tl_pool_alloc(board->ctx, &board->pool, tl_board_most_changes(board), sizeof *p->changes);
    p->counts = p->changes
                    ? tl_pool_alloc(board->ctx, &board->pool, p->value_count, sizeof *p->counts)
                    : NULL;
    for (size_t i = 0, run; p->counts && i < area; i += run) {
        run = p->cells[i + 1] == p->cells[i]
                  ? tl_equal_items(p->cells + i, sizeof *p->cells, area - i)
                  : 1;
        p->counts[p->cells[i]] += run;
    }
    return p->counts != NULL;
}

bool tl_condition_count(tl_board *board, const tl_condition *condition, size_t *count)
{
    const tl_value_set *set = tl_set_of(board, condition);
    tl_board_plane *p = tl_board_plane_at(board, set->plane);
    if (!p->counts && !count_values(board, p))
        return false;
    *count = 0;
    for (uint32_t value = 0; value < p->value_count; value++)
        *count += set->values[value] != condition->negated ? p->counts[value] : 0;
    return true;
}

/* The product gathers the lowest bit of each of eight bytes in its top byte. */
static inline uint64_t pack(const uint8_t flags[WORD])
{
    uint64_t word = 0;
    for (size_t i = 0; i < WORD; i += 8)
        word |= (tl_load64(flags + i) * 0x0102040810204080U >> 56) << i;
    return word;
}

/* A few values are compared with many cells at once; more are looked up. */
TL_VECTORIZED static void fill_bitmap(const uint16_t *restrict cells, size_t words,
                                      const bool *values, const uint16_t *few, size_t count,
                                      uint64_t *restrict bits)
{
    for (size_t w = 0; w < words; w++, cells += WORD) {
        uint8_t flags[WORD] = {0};
        for (size_t k = 0; count <= FEW_VALUES && k < count; k++)
            for (size_t i = 0; i < WORD; i++)
                flags[i] |= cells[i] == few[k];
        for (size_t i = 0; count > FEW_VALUES && i < WORD; i++)
            flags[i] = values[cells[i]];
        bits[w] = pack(flags);
    }
}

bool tl_set_update(tl_board *board, tl_value_set *set)
{
    const tl_board_plane *p = tl_board_plane_at(board, set->plane);
    const size_t words = (area_of(board) + WORD - 1) / WORD;
    if (set->bits && set->era == p->era) {
        for (; set->change_count < p->change_count; set->change_count++) {
            const uint32_t cell = p->changes[set->change_count];
            uint64_t *word = &set->bits[cell / WORD];
            *word = (*word & ~(1ULL << cell % WORD)) | (uint64_t)set->values[p->cells[cell]]
                                                           << cell % WORD;
        }
        return true;
    }
    if (!set->bits) {
        uint64_t *room = tl_pool_alloc(board->ctx, &board->pool,
                                       words + 2 * (size_t)TL_BITMAP_PADDING, sizeof *room);
        if (!room)
            return false;
        set->bits = room + TL_BITMAP_PADDING;
    }
    uint16_t few[FEW_VALUES + 1];
    size_t count = 0;
    for (uint32_t value = 0; value < p->value_count && count <= FEW_VALUES; value++)
        if (set->values[value] && p->counts[value])
            few[count++] = (uint16_t)value;
    fill_bitmap(p->cells, words, set->values, few, count, set->bits);
    set->era = p->era;
    set->change_count = p->change_count;
    return true;
}

#include "project/joins.h"
#include <math.h>

static uint32_t step_between(const tl_tile_strips *a, unsigned line_of_a, const tl_tile_strips *b,
                             unsigned line_of_b, unsigned axis)
{
    return tl_strip_step(&a->strips[axis][0][line_of_a], &b->strips[axis][0][line_of_b]) +
           tl_strip_step(&a->strips[axis][1][line_of_a], &b->strips[axis][1][line_of_b]);
}

uint32_t tl_step_across(const tl_sheet_search *sheet, uint32_t first, uint32_t second,
                        unsigned axis)
{
    return step_between(&sheet->strips[first], TL_LAST_LINE, &sheet->strips[second], TL_FIRST_LINE,
                        axis);
}

/* Two sides of the three tiles in a row or a column of a frame. */
typedef struct {
    uint8_t tile, line, other_tile, other_line;
    bool alike;
} side_pair;

static double worse_axis(const tl_sheet_search *sheet, const uint32_t *frame,
                         const side_pair *pairs, size_t count)
{
    double worst = 0;
    for (unsigned axis = 0; axis < 2; axis++) {
        tl_step_tally tally = {0};
        size_t along = axis ? 3 : 1;
        for (size_t i = 0; i < 3 * count; i++) {
            const uint32_t *three = frame + i % 3 * (4 - along);
            const side_pair *p = &pairs[i / 3];
            tl_count_step(&tally, p->alike,
                          step_between(&sheet->strips[three[p->tile * along]], p->line,
                                       &sheet->strips[three[p->other_tile * along]], p->other_line,
                                       axis));
        }
        worst = fmax(worst, tl_step_ratio(&tally));
    }
    return worst;
}

enum { START = TL_FIRST_LINE, END = TL_LAST_LINE };

double tl_frame_joins(const tl_sheet_search *sheet, const uint32_t *frame)
{
    static const side_pair pairs[] = {{0, END, 1, START, true},  {1, END, 1, START, true},
                                      {1, END, 2, START, true},  {0, END, 2, START, true},
                                      {1, END, 0, START, false}, {2, END, 1, START, false}};
    return worse_axis(sheet, frame, pairs, TL_COUNT(pairs));
}

double tl_frame_repeats(const tl_sheet_search *sheet, const uint32_t *frame)
{
    static const side_pair pairs[] = {{0, END, 1, END, true},
                                      {2, START, 1, START, true},
                                      {2, END, 1, END, false},
                                      {0, START, 1, START, false}};
    return worse_axis(sheet, frame, pairs, TL_COUNT(pairs));
}

uint32_t tl_step_around(const tl_sheet_search *sheet, const uint32_t *frame, uint32_t tile,
                        unsigned shape)
{
    /* Each neighbour has a rim towards the diagonal that is missing beside it. */
    unsigned left = !(shape & TL_JOIN_NW) ? TL_N : !(shape & TL_JOIN_SW) ? TL_S : TL_W;
    unsigned right = !(shape & TL_JOIN_NE) ? TL_N : !(shape & TL_JOIN_SE) ? TL_S : TL_E;
    unsigned above = !(shape & TL_JOIN_NW) ? TL_W : !(shape & TL_JOIN_NE) ? TL_E : TL_N;
    unsigned below = !(shape & TL_JOIN_SW) ? TL_W : !(shape & TL_JOIN_SE) ? TL_E : TL_S;
    return tl_step_across(sheet, frame[left], tile, 0) +
           tl_step_across(sheet, tile, frame[right], 0) +
           tl_step_across(sheet, frame[above], tile, 1) +
           tl_step_across(sheet, tile, frame[below], 1);
}

unsigned tl_least_opacity(const tl_sheet_search *sheet, const uint32_t tiles[4])
{
    unsigned least = 255;
    for (unsigned side = 0; side < 4; side++) {
        unsigned axis = side == 0 || side == 3;
        unsigned sum = 0;
        for (unsigned i = 0; i < 8; i++)
            sum += sheet->strips[tiles[side]]
                       .strips[axis][i / 4][side < 2 ? START : END]
                       .colors[i % 4]
                       .a;
        least = TL_MIN(least, sum / 8);
    }
    return least;
}

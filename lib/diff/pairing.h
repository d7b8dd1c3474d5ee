/* Pairing the things of several sides. It goes in rounds, from the surest sign to the weakest: in
 * each, things that are still single and have the same sign are paired, in their order. */
#pragma once
#include "diff/facts.h"

/* Two sides whose things are being paired. */
typedef struct {
    tl_match *match;
    unsigned from, to, round;
} tl_round;

typedef struct {
    tl_roster *roster;
    /* Gives a thing's sign, or leaves it 0 to sit the round out. */
    bool (*sign)(const tl_round *r, unsigned side, uint32_t index, uint64_t *sign);
    /* A sign only finds candidates, and this says whether two of them belong together. */
    bool (*fit)(const tl_round *r, uint32_t from, uint32_t to);
    /* Pairs more things of the first side, after the rounds; or NULL. */
    bool (*finish)(tl_match *m, unsigned side);
    unsigned rounds;
    /* Sets of rounds, a bit each. */
    unsigned shared;  /* for things that two sides have both added */
    unsigned weak;    /* leave a doubt if they have a choice, or contradict each other */
    unsigned guesses; /* always leave one */
} tl_sort;

bool tl_fill_roster(tl_match *m, const tl_sort *sort);

static inline void tl_pair(tl_roster *roster, uint32_t row, unsigned side, uint32_t index)
{
    roster->rows[row].at[side] = index;
    roster->row_of[side][index] = row;
}

/* In this order, with the sides placed before the last. */
bool tl_match_strata(tl_match *m);
bool tl_match_arts(tl_match *m);
bool tl_match_objects(tl_match *m);

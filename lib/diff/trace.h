/* Where each column and row of the base lies on a side that has resized the map, which may have put
 * some into the middle, or taken some out there. */
#pragma once
#include "diff/planes.h"

enum { TL_GONE = -1 };

/* The columns, or the rows. */
typedef struct {
    int32_t *to;    /* by the base's: the side's, or TL_GONE */
    bool *doubtful; /* by the side's: what lies there in the base might as well lie elsewhere */
    bool bent;      /* they do not all lie where the side's box says */
    bool any_doubt;
} tl_trace;

/* Columns, then rows. Both maps must be finite. */
bool tl_trace_lines(tl_match *m, unsigned side, tl_trace found[2]);

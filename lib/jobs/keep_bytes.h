/* Writing a merged map so that what neither side changed keeps its bytes. */
#pragma once
#include "diff/merge.h"
#include "formats/format.h"

/* One version of a map. */
typedef struct {
    const char *name; /* gives its format, and the place that its paths start from */
    tl_input input;   /* empty if there is no such version */
    tl_map *map;
} tl_merged_file;

/* Writes `merged` in ours' `format`, which is text. The files were read with `reading`. */
bool tl_write_keeping_bytes(tl_context *ctx, const tl_map *merged, const char *format,
                            const tl_merged_file files[TL_MOST_SIDES],
                            const tl_read_options *reading, tl_output *out);

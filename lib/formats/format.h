/* What a map format provides, and what it may rely on. Each is listed in table.c. */
#ifndef TL_FORMAT_H
#define TL_FORMAT_H

#include "map/map.h"
#include <tileloom/formats.h>

typedef struct {
    tl_context *ctx;
    tl_input *input; /* not empty; tl_path_beside(…, input->path, …) finds what it names */
    const tl_read_options *options;
    tl_pool pool; /* scratch, freed afterwards */
    tl_map *map;  /* set by the reader as soon as it exists, and freed for it on failure */
    tl_buffer warned;
} tl_reading;

typedef struct {
    tl_context *ctx;
    const tl_map *map;
    const tl_write_options *options; /* `tileset` is set if the format needs one */
    tl_output *out;
    tl_pool pool; /* scratch, freed afterwards */
    tl_buffer warned;
} tl_writing;

typedef struct {
    tl_format_info info;
    const char *extensions[3];
    bool (*read)(tl_reading *reading);  /* or NULL */
    bool (*write)(tl_writing *writing); /* or NULL */
} tl_format;

/* Report something that cannot be kept, as in "3 blocked cells cannot be stored in a Lyphia map".
 * Without `lossy` they fail and suggest --lossy. With it they warn, once for each `format` string,
 * and the caller goes on without the thing. */
bool tl_read_loss(tl_reading *reading, tl_place place, const char *format, ...) TL_PRINTF(3, 4);
bool tl_write_loss(tl_writing *writing, const char *format, ...) TL_PRINTF(2, 3);

/* For csv, raw and c: the cells of the chosen layer. Warns of used layers that are passed over. */
const uint8_t *tl_chosen_layer(tl_writing *writing);

#endif

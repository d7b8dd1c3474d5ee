/* What a map format provides, and what it may rely on. Each is listed in table.c. */
#pragma once
#include "formats/plain.h"
#include <tileloom/formats.h>

#define TL_WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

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
    const tl_map *original; /* of which `map` may have become a view */
    /* `tileset` is set if the format needs one; for a map with own art, only by tl_write_plain. */
    tl_write_options *options;
    tl_output *out;
    tl_pool pool; /* scratch, freed afterwards */
    tl_buffer warned;
    bool needs_tileset;
    tl_tileset *carried; /* made from the map's pictures */
    /* NULL, or where the pictures that go with the map are put instead of being saved. There need
     * then be no `out`. */
    tl_shelf *unsaved;
} tl_writing;

/* The write options that only some formats understand. */
enum { TL_TAKES_LAYER = 1, TL_TAKES_PICTURES = 2, TL_TAKES_TILED = 4 };

typedef struct {
    tl_format_info info;
    const char *extensions[3];
    bool (*read)(tl_reading *reading);  /* or NULL */
    bool (*write)(tl_writing *writing); /* or NULL */
    unsigned takes;
    /* The TL_CARRIES_ flags, if `write` is to be given a plain map; or table.c's WHOLE. */
    unsigned carries;
} tl_format;

/* Report something that cannot be kept, as in "3 blocked cells cannot be stored in a Lyphia map".
 * Without `lossy` they fail and suggest --lossy. With it they warn, once for each `format` string,
 * and the caller goes on without the thing. */
bool tl_read_loss(tl_reading *reading, tl_place place, const char *format, ...) TL_PRINTF(3, 4);
bool tl_write_loss(tl_writing *writing, const char *format, ...) TL_PRINTF(2, 3);

/* True if the map has its own art, if only tilesets without pictures, and none was given to replace
 * it. */
bool tl_writes_own_art(const tl_writing *writing);

/* Sets options->tileset from the map's pictures, if the format needs one and has none. */
bool tl_write_need_tileset(tl_writing *writing);

/* Puts a plain view in place of writing->map, and reports what that loses. */
bool tl_write_plain(tl_writing *writing, unsigned carries);

/* Puts a view without its own art in place of writing->map, if a tileset replaces that. */
bool tl_drop_replaced_art(tl_writing *writing);

/* Has reading->map use the caller's shelf, if it has art. */
bool tl_share_shelf(const tl_reading *reading);

/* A row with commas between its numbers, which `read` gives as tl_map_values does. */
typedef void tl_value_reader(const tl_map *map, unsigned layer, uint32_t x, uint32_t y,
                             size_t count, uint32_t *values);
void tl_put_values(tl_output *out, const tl_map *map, unsigned layer, uint32_t y,
                   tl_value_reader *read);

/* For the formats of one layer: gives its index and its highest code, and reports what they lose of
 * it. Codes past `limit` become 0. Warns of used layers that are passed over. */
bool tl_choose_layer(tl_writing *writing, bool flips, uint32_t limit, unsigned *layer,
                     uint32_t *most);

/* Refuses a size past the limits, or one whose cells cannot fit into `room` bytes of the file at
 * `cell_bytes` each. Otherwise sets reading->map to an empty map. */
bool tl_start_map(tl_reading *reading, tl_place place, int64_t width, int64_t height,
                  int64_t layers, size_t cell_bytes, size_t room);

/* One of the maps that a file lists. */
typedef struct {
    const char *name;
    const char *path; /* of its own file; or NULL */
    tl_place place;
    int64_t x, y;
    const void *user;
    const char *uid; /* that its map will have; or NULL */
} tl_world_entry;

/* May be called from several threads at once. */
typedef tl_map *tl_entry_loader(tl_context *ctx, const tl_world_entry *entry,
                                const tl_read_options *options);

/* Sets reading->map to the one that the options choose, or to the world of all, at least one. */
bool tl_read_world(tl_reading *reading, const tl_world_entry *entries, size_t count,
                   tl_entry_loader *load);

/* Reads an input with one format's reader. */
tl_map *tl_read_with(tl_context *ctx, bool (*read)(tl_reading *), tl_input *input,
                     const tl_read_options *options);
/* side_files.c. Where a file that goes with the output is saved: under its name with `suffix` in
 * place of the extension, or after it if another export has the first. Fails for a pipe. */
const char *tl_side_file(tl_writing *writing, const char *suffix);

/* Saves such a picture, or puts it on writing->unsaved. The image is empty afterwards. */
bool tl_save_side_picture(tl_writing *writing, const char *path, tl_image *image);

bool tl_c_write(tl_writing *writing);
bool tl_csv_read(tl_reading *reading);
bool tl_csv_write(tl_writing *writing);
bool tl_json_map_read(tl_reading *reading);
bool tl_json_map_write(tl_writing *writing);
bool tl_ldtk_read(tl_reading *reading);
bool tl_ldtk_write(tl_writing *writing);
bool tl_lyphia_read(tl_reading *reading);
bool tl_lyphia_write(tl_writing *writing);
bool tl_raw_read(tl_reading *reading);
bool tl_raw_write(tl_writing *writing);
bool tl_text_read(tl_reading *reading);
bool tl_text_write(tl_writing *writing);
bool tl_tiled_csv_read(tl_reading *reading);
bool tl_tiled_csv_write(tl_writing *writing);

/* Which format a JSON file is in, going by its first telling key: "json", "tmj" or "ldtk". */
const char *tl_json_dialect(const tl_input *input);
/* True for Tiled's JSON from before 1.2. */
bool tl_is_old_tiled_json(const tl_input *input);

/* named_files.c. Tells the guard of every file that a map names, whether it is opened or not. */
bool tl_guard_named_files(tl_context *ctx, const tl_map *map);
/* The same for values that may not end up in the map, since others can override them. */
bool tl_guard_values(tl_context *ctx, const tl_property *values, size_t count);

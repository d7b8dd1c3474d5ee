/* Comparing and merging maps by what they mean: see tl-diff(1) and tl-merge(1). */
#ifndef TILELOOM_DIFF_H
#define TILELOOM_DIFF_H

#include <tileloom/formats.h>
#include <tileloom/page.h>

TL_BEGIN_API

/* The differences of any number of pairs. */
typedef struct tl_diff tl_diff;

/* For tl_diff_free, which accepts NULL. */
tl_diff *tl_diff_new(tl_context *ctx);
void tl_diff_free(tl_diff *diff);

/* Adds the differences of two maps or worlds, which like their tilesets must outlive `diff`. One
 * map may be NULL, if it is added or removed. A tileset, which may be NULL, gives names, collision
 * and pictures to a map without art of its own. */
bool tl_diff_maps(tl_context *ctx, tl_diff *diff, const char *name, tl_page_side before,
                  tl_page_side after);

typedef struct {
    const char *path;    /* of a map, a painting or a folder; NULL if there is none on this side */
    const char *name;    /* as in tl_read_options; or NULL */
    const char *tileset; /* for maps without art of their own; NULL to have tl_find_art search */
} tl_diff_source;

/* Likewise from files, or from all the maps and paintings below two folders. */
bool tl_diff_paths(tl_context *ctx, tl_diff *diff, tl_diff_source before, tl_diff_source after,
                   const tl_read_options *options);

bool tl_diff_is_empty(const tl_diff *diff);

typedef enum { TL_DIFF_TEXT, TL_DIFF_JSON, TL_DIFF_MARKDOWN } tl_diff_format;
void tl_diff_write(const tl_diff *diff, tl_diff_format format, tl_output *out);

/* Writes a PNG with a row for each place that has changed: before on the left, after on the right.
 * The diff must not be empty, here and below. */
bool tl_diff_picture(tl_context *ctx, const tl_diff *diff, tl_output *out);

/* Writes the zoomable page; for several maps, a list of pages that are saved beside it. */
bool tl_diff_page(tl_context *ctx, const tl_diff *diff, tl_output *out);

typedef struct {
    bool unmarked; /* add no objects of the kind "conflict" */
    /* Told of each conflict, once the merge is done; or NULL. */
    void (*conflict)(void *user, const tl_message *message);
    void *user;
    size_t conflicts; /* set by the call */
} tl_merge_options;

/* Makes a map, for tl_map_free, with the changes that `ours` and `theirs` have made to `base`.
 * Where they conflict, ours stays. `base` is NULL if both sides have added the map. */
tl_map *tl_merge_maps(tl_context *ctx, const tl_map *base, const tl_map *ours, const tl_map *theirs,
                      tl_merge_options *options);

/* Likewise from the files of three maps or PNG paintings, in the order above, and into `out` in
 * the format of ours. Its paths start from reading->name, if that is set. An empty base is none. */
bool tl_merge_paths(tl_context *ctx, const char *const paths[3], const tl_read_options *reading,
                    tl_merge_options *options, tl_output *out);

TL_END_API

#endif

/* File names. Results that need memory live in the pool, and are NULL if there is none. */
#ifndef TL_PATH_H
#define TL_PATH_H

#include "base/base.h"

const char *tl_path_name(const char *path);                           /* after the last slash */
const char *tl_path_extension(const char *path);                      /* with its dot, or "" */
char *tl_path_stem(tl_context *ctx, tl_pool *pool, const char *path); /* name without extension */
char *tl_path_join(tl_context *ctx, tl_pool *pool, const char *folder, const char *name);

/* Where `name` is when `file` mentions it. Backslashes count as slashes. A NULL `file` stands
 * for one in the working directory, here and below. */
char *tl_path_beside(tl_context *ctx, tl_pool *pool, const char *file, const char *name);
/* The reverse: how `file` should mention `target`. Neither need exist. */
char *tl_path_from(tl_context *ctx, tl_pool *pool, const char *file, const char *target);

bool tl_path_exists(const char *path);
/* True for a regular file: a device or a FIFO might never end. */
bool tl_is_file(const char *path);
bool tl_is_folder(const char *path);
bool tl_same_file(const char *a, const char *b);

#endif

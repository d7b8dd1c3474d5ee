/* Keeping a tool from writing over what it reads. tileloom.h leaves this header out. */
#ifndef TILELOOM_GUARD_H
#define TILELOOM_GUARD_H

#include <tileloom/context.h>

TL_BEGIN_API

/* Until tl_guard_end, an output of this context or its workers fails with TL_CANNOT_WRITE if it is
 * a file that they read, under any name, or one that another output has. Reading counts until the
 * output is put in place, which tl_output_group delays. `may_replace`, if not NULL, is asked from
 * any thread about each regular file that would be replaced, and refuses by setting the error of
 * the context that it is given, which may be a worker's. */
bool tl_guard_start(tl_context *ctx, bool (*may_replace)(tl_context *ctx, const char *path));
void tl_guard_end(tl_context *ctx);

/* Counts a file as read, although it may never be opened. NULL and "-" are standard input. */
bool tl_guard_input(tl_context *ctx, const char *path);

/* Lets one output replace this file, although it is read. */
bool tl_guard_release(tl_context *ctx, const char *path);

/* True for a file of hand edits for Tiled, even a damaged one. Does not count as reading it. */
bool tl_is_edit_file(const char *path);

/* The format of an editor's JSON file, "tmj" or "ldtk"; NULL for any other file. Sets `*old` if it
 * is as Tiled wrote it before 1.2. Does not count as reading it. */
const char *tl_editors_json(const char *path, bool *old);

TL_END_API
#endif

/* What outputs ask of the guard. Without tl_guard_start, everything is allowed. */
#pragma once
#include "base/base.h"
#include <tileloom/guard.h>

/* Counts a file that an input names as read. One that an export of ours has `made` may be replaced
 * after tl_guard_exporting, so that an export can be renewed from itself. */
bool tl_guard_name(tl_context *ctx, const char *path, bool made);
void tl_guard_exporting(tl_context *ctx);

/* Fails if the run has read the file at `path` so far. */
bool tl_guard_unread(tl_context *ctx, const char *path);

/* Fails if `path` must not be written. Else takes `target`, which is `path` with its links
 * followed and whose folder exists, for one output; `*claim` is for tl_guard_unclaim. */
bool tl_guard_claim(tl_context *ctx, const char *path, const char *target, uint32_t *claim);
/* Notes that a file is to be copied to `target`. Sets `*again` if the run has done that before. */
bool tl_guard_copy(tl_context *ctx, const char *path, const char *target, bool *again);
/* For an output that was not kept. Accepts 0, which is no claim. */
void tl_guard_unclaim(tl_context *ctx, uint32_t claim);

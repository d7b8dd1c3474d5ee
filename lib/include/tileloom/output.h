/* Files that are written whole or not at all. */
#ifndef TILELOOM_OUTPUT_H
#define TILELOOM_OUTPUT_H

#include <tileloom/context.h>

TL_BEGIN_API

typedef struct tl_output tl_output;

/* Starts writing `path`, or standard output if it is NULL or "-". Missing folders are created and
 * symbolic links followed. A regular file keeps its old content until tl_output_close; devices
 * and FIFOs are written in place. `ctx` must outlive the output. */
tl_output *tl_output_open(tl_context *ctx, const char *path);

/* Starts writing to memory, for tl_output_bytes. */
tl_output *tl_output_memory(tl_context *ctx);

/* Starts a group of files that change together or not at all. Until the group is closed, each file
 * that `ctx` or its workers close and keep stays a temporary, and cannot be read back. Keeping the
 * group puts them in place, in the order in which they were closed; only the file system failing
 * in those renames can part them. Groups nest, and the outermost has the last word. Close a group
 * after all that was opened within it: `group && tl_output_close(group, save_them(ctx))`. */
tl_output *tl_output_group(tl_context *ctx);

/* All that was written to a memory output, valid until the next write; NULL if a write failed. */
const uint8_t *tl_output_bytes(tl_output *out, size_t *size);

/* The path given to tl_output_open; NULL for standard output and memory. */
const char *tl_output_path(const tl_output *out);

/* Has tl_output_path give `name`, which must outlive the output: for a file that will be moved
 * there. */
void tl_output_stand_for(tl_output *out, const char *name);

/* These remember a failure, and tl_output_close reports it. */
void tl_put(tl_output *out, const void *bytes, size_t size);
void tl_puts(tl_output *out, const char *text);
void tl_printf(tl_output *out, const char *format, ...) TL_PRINTF(2, 3);

/* False once a write has failed, so that a long job can stop early. */
bool tl_output_ok(const tl_output *out);

/* Frees `out`. If `keep` and no write failed, puts the file in place and returns true; otherwise
 * leaves the old file as it was, and no new folder.
 * Meant as `out && tl_output_close(out, write_it(out))`. */
bool tl_output_close(tl_output *out, bool keep);

TL_END_API
#endif

/* Whole input files, and the names in a folder. */
#pragma once
#include "base/text.h"

typedef struct {
    const char *name; /* for messages; borrowed */
    const char *path; /* NULL for standard input and memory; borrowed */
    uint8_t *bytes;   /* a private copy, with no NUL after it */
    size_t size;
    bool mapped;
} tl_input;

/* Large files are mapped, so only the pages that are touched get read. */
bool tl_input_open(tl_context *ctx, const char *path, tl_input *input);
bool tl_input_copy(tl_context *ctx, const char *name, const void *bytes, size_t size,
                   tl_input *input);
void tl_input_free(tl_input *input);

/* Checks that the input is UTF-8, and starts `lines` after any byte order mark. */
bool tl_input_text(tl_context *ctx, const tl_input *input, tl_lines *lines);

typedef struct {
    const char **names; /* sorted, without hidden ones, NULL-ended */
    size_t count;
} tl_listing;
bool tl_list_folder(tl_context *ctx, tl_pool *pool, const char *path, tl_listing *listing);
/* The same for a result that is not to depend on the folder, which much else changes. */
bool tl_peek_into_folder(tl_context *ctx, tl_pool *pool, const char *path, tl_listing *listing);
/* The listed spelling of `name`, ignoring case; NULL if absent. */
const char *tl_listed(const tl_listing *listing, const char *name);

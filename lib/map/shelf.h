/* What lies on a shelf: things made from files, once for all who need them. */
#pragma once
#include "base/base.h"
#include <tileloom/art.h>

typedef enum {
    TL_SHELVED_ART,
    TL_SHELVED_SIZE,
    TL_SHELVED_PIXELS,
    TL_SHELVED_SOUNDNESS,
    TL_SHELVED_PROJECT,
    TL_SHELVED_ART_FOLDER
} tl_shelved_kind;

/* Whoever holds an item may fill or change the first three members. */
typedef struct {
    void *thing; /* NULL until it is made */
    void (*discard)(void *thing);
    size_t spare_bytes; /* if not 0, it may be discarded to free so many */

    tl_lock lock;
    size_t counted_bytes;
    uint64_t last_used;
} tl_shelf_item;

/* Finds or adds the item for a file. It lasts as long as the shelf. */
tl_shelf_item *tl_shelf_find(tl_context *ctx, tl_shelf *shelf, tl_shelved_kind kind,
                             const char *path);

/* Holds an item for this thread alone. Unless `wait`, gives false if another has it. */
bool tl_shelf_hold(tl_shelf_item *item, bool wait);

/* Lets it go, and discards the longest unused items that are past the shelf's budget. */
void tl_shelf_release(tl_shelf *shelf, tl_shelf_item *item);

/* The size of the picture at `path`, read once. */
bool tl_shelf_picture_size(tl_context *ctx, tl_shelf *shelf, const char *path, uint32_t *width,
                           uint32_t *height);

/* States it instead, for a picture that is not saved yet. */
bool tl_shelf_put_size(tl_context *ctx, tl_shelf *shelf, const char *path, uint32_t width,
                       uint32_t height);

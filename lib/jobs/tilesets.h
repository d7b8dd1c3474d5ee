/* The tilesets of a job with many maps, each loaded once. */
#pragma once
#include "base/base.h"
#include <tileloom/search.h>

/* The one that was loaded from the source's file, among a buffer of pointers; or NULL. */
static inline tl_tileset *tl_loaded_tileset(const tl_buffer *loaded, const tl_art_source *source)
{
    for (size_t i = 0; source->origin == TL_TILESET_FILE && i < TL_ITEMS(*loaded, void *); i++) {
        tl_tileset *tileset = TL_ITEM(*loaded, tl_tileset *, i);
        if (tileset->ini_path && tl_same_file(tileset->path, source->path))
            return tileset;
    }
    return NULL;
}

/* Adds one that was just loaded, or frees it if that fails. Gives it, or NULL. */
static inline tl_tileset *tl_keep_tileset(tl_context *ctx, tl_buffer *loaded, tl_tileset *tileset)
{
    if (tileset && tl_buffer_add(ctx, loaded, &tileset, sizeof(void *)))
        return tileset;
    tl_tileset_free(tileset);
    return NULL;
}

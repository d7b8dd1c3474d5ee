/* A game's release step: its maps, with atlases that hold only what they use. See tl-pack(1). */
#ifndef TILELOOM_PACK_H
#define TILELOOM_PACK_H

#include <tileloom/formats.h>

TL_BEGIN_API

enum { TL_USUAL_ATLAS_SIDE = 4096, TL_MAX_ATLAS_SIDE = 32768 };

typedef struct {
    /* Maps, worlds and LDtk projects; with `keep_ids` also Tiled's tileset files. */
    const char *const *paths;
    size_t count;
    const char *folder;
    /* "tmj", "tmx", "lua", "godot" or "tlm". NULL keeps a Tiled map's, and is "tmj" for others. */
    const char *format;
    tl_read_options reading; /* its `lossy` holds for the writing too */
    const char *tileset;     /* as in tl_batch */

    uint32_t max_size; /* of an atlas's side, in pixels; 0 for TL_USUAL_ATLAS_SIDE */
    uint32_t extrude;  /* pixels by which each tile's border is repeated, up to TL_MAX_EXTRUDE */
    bool per_map;      /* each map has atlases of its own */
    bool flatten, whole_tiles; /* as in tl_write_options */
    bool keep_ids;             /* every sheet stays whole, and is only extruded */
    const char *const *keep;   /* selectors of further tiles, and of layers not to flatten */
    size_t keep_count;
} tl_pack_options;

typedef struct {
    size_t pictures;
    uint64_t pixels, bytes; /* the latter of their files */
} tl_picture_total;

typedef struct {
    size_t maps;
    tl_picture_total before; /* the files that the maps named */
    tl_picture_total after;
} tl_pack_summary;

/* Writes the maps, their pictures and remap.json into the folder, all or none, and then removes the
 * pictures that only an earlier call needed. Equal inputs give equal bytes. `summary` may be NULL.
 */
bool tl_pack(tl_context *ctx, const tl_pack_options *options, tl_pack_summary *summary);

TL_END_API

#endif

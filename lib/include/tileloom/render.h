/* Pictures of maps. */
#ifndef TILELOOM_RENDER_H
#define TILELOOM_RENDER_H

#include <tileloom/autotile.h>

TL_BEGIN_API

/* Overlays, in the order of tl_show_names. */
enum {
    TL_SHOW_GRID = 1,
    TL_SHOW_CODES = 2,
    TL_SHOW_COLLISION = 4,
    TL_SHOW_HEIGHTS = 8,
    TL_SHOW_OBJECTS = 16,
    TL_SHOW_LABELS = 32
};

/* "grid", "codes" and so on, NULL-ended. */
const char *const *tl_show_names(void);

typedef enum { TL_UNMARKED, TL_MARK_WARNING, TL_MARK_ERROR } tl_mark;

typedef struct {
    uint32_t width, height;
    int32_t left, top; /* from the pen to the bitmap: rightward and upward */
    int32_t advance;
    const uint8_t *coverage; /* row by row; valid until the font is asked again */
} tl_glyph;

/* Lettering for labels; font.h makes one. It is asked on the calling thread only. */
typedef struct tl_font {
    uint32_t size; /* pixels to the em */
    bool (*glyph)(tl_context *ctx, struct tl_font *font, uint32_t character, tl_glyph *glyph);
} tl_font;

enum { TL_MAX_LOOP_MILLISECONDS = 60000, TL_MAX_LOOP_FRAMES = 1000 };

/* Zeroed options give the whole map at its natural size. */
typedef struct {
    tl_rect region;                 /* in cells; all of the map if its width is 0 */
    double scale;                   /* 0 means 1 */
    uint32_t fit_width, fit_height; /* instead of `scale`: the largest picture that fits */
    uint32_t hidden_layers;         /* bit 0 is the ground */
    bool no_transitions;
    tl_color background;
    unsigned show;
    tl_font *font;            /* needed for TL_SHOW_LABELS */
    tl_color label_colors[2]; /* top and bottom; white if transparent */
    const uint8_t *marks;     /* a tl_mark for each cell of the map, or a world's maps; or NULL */
    bool tolerant;            /* draw a code without a picture in magenta, instead of failing */
    const tl_cache *cache;    /* fail unless it belongs to the map; or NULL */
    bool small;               /* slower, smaller, and the same bytes on every processor */
    bool ignore_visibility;   /* draw the layers that the map hides too */
    bool keep_art;            /* the tileset is only for maps without art of their own */
    bool animate;             /* for tl_render_png: an APNG of one loop, from `time` on */
    uint32_t duration;        /* of that loop at most, in milliseconds; or 0 */
    uint64_t time;            /* the moment of animations, in milliseconds */

    /* Layers by name, ignoring case, in NULL-ended lists; or NULL. As in tmxrasterizer, a layer
     * that the map hides stays hidden unless visibility is ignored. */
    const char *const *hide_layers, *const *show_layers;
    /* Only the tile layers whose index has true here, among TL_MAX_MAP_LAYERS; or NULL. */
    const bool *only_layers;
} tl_render_options;

/* Streams a PNG of a map or a world without ever holding the picture. Here and below, `tileset`
 * may be NULL for a map that has `own_art`, which a tileset from a file replaces. */
bool tl_render_png(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                   const tl_render_options *options, tl_output *out);

/* Draws the same picture into memory, for tl_image_free. */
bool tl_render_image(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                     const tl_render_options *options, tl_image *image);

typedef struct {
    const char *folder;
    uint32_t tile_size;     /* 0 means 256 */
    uint32_t shard, shards; /* write only part `shard`, from 1, of `shards`; 0 and 0 for all */
} tl_pyramid_options;

/* Writes folder/z/x/y.png: one tile at z = 0, doubling up to the natural size. The options'
 * scale and fit do not apply. Tiles that an earlier pyramid has beyond these are removed. The
 * folder's time is set far back at the start, and to now once all the shards' tiles are written by
 * this one call. */
bool tl_render_pyramid(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                       const tl_render_options *options, const tl_pyramid_options *layout);

/* Writes one self-contained, zoomable HTML page. `findings` is the path of a JSON report of the
 * validator, or NULL. The options' layers, transitions, background and overlays set the switches
 * that the page starts with, and region, scale and fit its first view. */
bool tl_render_page(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                    const tl_render_options *options, const char *findings, tl_output *out);

/* Writes a PNG of every terrain over the one below it, on a pattern of the hard cases. */
bool tl_render_contact_sheet(tl_context *ctx, tl_tileset *tileset, tl_output *out);

TL_END_API
#endif

/* What the parts of the writer of Godot scenes share. */
#pragma once
#include "export/export.h"
#include "game/collision.h"
#include "godot/godot.h"

enum { TL_GODOT_LONGEST_TEXTURE = 16384 };

/* A tile of the map's art, and its place in the TileSet. */
typedef struct {
    uint32_t art, id; /* as in tl_tile_ref */
    uint32_t flips;   /* that are drawn into its picture, and not left to the cell */
    bool used;        /* by some cell */
    bool placed;
    uint32_t source, column, row;
} tl_godot_tile;

/* An atlas source: tiles of one size in one texture. */
typedef struct {
    tl_godot_atlas atlas;
    size_t first, end; /* its tiles are among these */
    /* 1 where a clear pixel is added, at the right or the top, to centre them on whole pixels. */
    uint32_t pad_x, pad_y;
} tl_godot_source;

typedef struct {
    tl_context *ctx;
    tl_writing *writing;
    tl_output *out;
    const tl_map *map;
    const tl_export *export; /* that made the map; or NULL */
    const tl_solid_rules *solids;
    tl_shelf *shelf;

    tl_buffer textures; /* their paths; the first has the id 1 */
    tl_intern pictures;
    tl_buffer picture_textures; /* by a picture's number */
    tl_buffer sources, tiles;   /* the latter by art and id */
} tl_godot_scene;

/* sources.c. Places the tiles, and saves pictures for those that Godot cannot take as they are. */
bool tl_godot_plan_sources(tl_godot_scene *g);
/* NULL if the tile has no place. */
const tl_godot_tile *tl_godot_find_tile(const tl_godot_scene *g, tl_tile_ref tile);
/* Where a tile's pixels are. The rectangle is empty if it has none. */
bool tl_godot_locate(const tl_godot_scene *g, tl_tile_ref tile, tl_art_picture *picture,
                     tl_rect *rect);
/* The id of the texture that shows a picture. */
bool tl_godot_texture(tl_godot_scene *g, const tl_art_picture *picture, uint32_t *id);
/* Godot centres a tile on its cell, and then moves it back by this. */
tl_point tl_godot_origin(const tl_godot_scene *g, const tl_godot_tile *tile);

/* tile_set.c. Writes the sources and the TileSet "tiles". */
bool tl_godot_put_tile_set(tl_godot_scene *g);

/* walls.c. Writes a body for all that is solid beside what the TileSet's own polygons are. */
bool tl_godot_put_walls(tl_godot_scene *g);
/* nodes.c. The second writes what lies freely on a stratum, as children of the node `parent`. */
bool tl_godot_put_objects(tl_godot_scene *g);
bool tl_godot_put_sprites(tl_godot_scene *g, size_t stratum, const char *parent);
void tl_godot_put_numbers(tl_output *out, const char *key, const char *type, const double *numbers,
                          size_t count);
void tl_godot_put_color(tl_output *out, const char *key, tl_color color, double opacity);
void tl_godot_put_text(tl_output *out, const char *key, const char *text);
/* Writes those that are the user's, if there are any. */
void tl_godot_put_properties(tl_output *out, tl_properties properties);

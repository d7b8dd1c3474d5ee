/* What the parts of the writer of Godot scenes share. */
#pragma once
#include "base/base64.h"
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

/* A line Scene that some object needs. */
typedef struct {
    const char *kind, *path;
} tl_godot_instancing;

enum { TL_GODOT_TILE_BYTES = 8 };

typedef struct {
    tl_context *ctx;
    tl_writing *writing;
    tl_output *out;
    const tl_map *map;
    const tl_export *export; /* that made the map; or NULL */
    const tl_solid_rules *solids;
    tl_shelf *shelf;
    const char *project; /* the project.godot that the scene lies under; or NULL */
    tl_buffer scenes;    /* of tl_godot_instancing; the first has the id scene_1 */
    bool sorts_objects;  /* the root is y-sorted, so that instances stand among the trees */

    tl_buffer textures; /* their paths; the first has the id 1 */
    tl_intern pictures;
    tl_buffer picture_textures; /* by a picture's number */
    tl_buffer sources, tiles;   /* the latter by art and id */
} tl_godot_scene;

/* project.c. Fails if the output is a scene that is not as we left it. The second ends a scene with
 * the checksum by which the first can tell. */
bool tl_godot_spare_changes(tl_writing *writing);
void tl_godot_put_checksum(tl_output *out);
/* Sets `project` and `scenes`. */
bool tl_godot_read_project(tl_godot_scene *g);
/* The number, from 1, of the scene that an object is an instance of; or 0. */
size_t tl_godot_scene_of(const tl_godot_scene *g, const tl_object *object);
/* A file as Godot's scripts can open it: by res:// within the project, or else from the scene. */
const char *tl_godot_path(const tl_godot_scene *g, const char *path);
/* Has those textures removed that an earlier export of the scene brought along, and this has not.
 */
bool tl_godot_remove_old_textures(const tl_godot_scene *g);
/* Fails if the scene lies in a project, and that picture does not. */
bool tl_godot_check_texture(const tl_godot_scene *g, const char *path);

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
/* Sets how a cell with that tile is stored, after its position. False if the tile has no place. */
bool tl_godot_store_tile(const tl_godot_scene *g, tl_tile_ref tile,
                         uint8_t bytes[TL_GODOT_TILE_BYTES]);
/* A TileMapLayer's stored cells go between these two. */
tl_base64 tl_godot_open_cells(tl_output *out);
void tl_godot_close_cells(tl_base64 *data);

/* stamps.c. The first is true for one that can be a cell. The second writes those of a stratum. */
bool tl_godot_is_on_grid(const tl_map *map, const tl_stamp *stamp);
bool tl_godot_put_stamps(tl_godot_scene *g, const tl_stratum *stratum, const char *parent);

/* subsoil.c. Makes a layer of what digging in the ground lays bare. Without `cells` if none. */
bool tl_godot_find_subsoil(const tl_godot_scene *g, tl_layer *subsoil);

/* navigation.c. Writes the NavigationPolygon "navigation". */
bool tl_godot_put_navigation(const tl_godot_scene *g);

/* tile_set.c. Writes the sources and the TileSet "tiles". */
bool tl_godot_put_tile_set(tl_godot_scene *g);

/* What a tile does in the TileSet. One under a bridge does nothing, and Shape lines always count.
 */
bool tl_godot_tile_collision(const tl_godot_scene *g, tl_tile_ref tile, tl_tile_collision *found);

/* walls.c. Writes a body for all that is solid beside what the TileSet's own polygons are. */
bool tl_godot_put_walls(tl_godot_scene *g);
/* nodes.c. The second writes what lies freely on a stratum, as children of the node `parent`. */
bool tl_godot_put_objects(tl_godot_scene *g);
bool tl_godot_put_sprites(tl_godot_scene *g, size_t stratum, const char *parent);
bool tl_godot_put_stamp_sprite(tl_godot_scene *g, const char *parent, size_t number,
                               const tl_stamp *stamp);
/* Cells count from the map's top left, and so must all else. */
tl_point tl_godot_in_scene(const tl_map *map, tl_point point);

/* values.c. Each of these writes a line. */
void tl_godot_put_numbers(tl_output *out, const char *key, const char *type, const double *numbers,
                          size_t count);
void tl_godot_put_color(tl_output *out, const char *key, tl_color color, double opacity);
void tl_godot_put_text(tl_output *out, const char *key, const char *text);
/* Writes those that are the user's, if there are any. */
bool tl_godot_put_properties(const tl_godot_scene *g, tl_properties properties);
/* Ends a line with a value of its own type. */
bool tl_godot_put_value(const tl_godot_scene *g, const tl_property *value);

/* Godot's numbers for the types of values. */
typedef enum {
    TL_GODOT_ANY,
    TL_GODOT_BOOL,
    TL_GODOT_INT,
    TL_GODOT_FLOAT,
    TL_GODOT_STRING,
    TL_GODOT_COLOR = 20
} tl_godot_type;
tl_godot_type tl_godot_type_of(const tl_property *value);

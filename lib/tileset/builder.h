/* Putting a tileset together, whatever it is read from. */
#pragma once
#include "base/ini.h"
#include "tileset/frames.h"
#include "tileset/source.h"

typedef struct {
    tl_context *ctx;
    tl_tileset *tileset;
    const tl_problem_sink *problems;
    bool stopped; /* the sink said so */
    const tl_ini_entry *masks_entry;
    const tl_masks *masks; /* for tiles that name none */
    bool masks_tried, diagonals_given, hard_edges;
    int32_t max_layers; /* or 0 */

    tl_intern source_keys, names;
    tl_buffer sheets; /* a tl_source for each [Sheet] */
    tl_buffer named;  /* for each name, its first tile */
    tl_block_layout *layouts;
    tl_buffer autotiled; /* tiles whose blocks wait until all names are known */
    uint64_t pixels;     /* that are to be cut from sheets */
} tl_tileset_builder;

/* An Animation line. */
typedef struct {
    const tl_ini_entry *entry; /* NULL if there is none */
    uint32_t columns, rows;    /* its step; both 0 if each frame lies right of the last */
} tl_animation;

static inline tl_pool *tl_builder_pool(const tl_tileset_builder *builder)
{
    return &builder->tileset->store->pool;
}

/* Starts an empty tileset, calls `fill`, and settles the defaults. */
tl_tileset *tl_tileset_build(tl_context *ctx, const char *path, const tl_problem_sink *problems,
                             bool (*fill)(tl_tileset_builder *builder, const void *source),
                             const void *source);

/* Passes `ok` on, except that a fault in the input goes to the problem sink, if there is one, and
 * then counts as true. */
bool tl_builder_survive(tl_tileset_builder *builder, bool ok);

/* Reads the [TileMap] sections. */
bool tl_builder_settings(tl_tileset_builder *builder, const tl_ini_section *sections);

/* A picture that `entry` names, with `name` in place of its value. */
bool tl_builder_picture(tl_tileset_builder *builder, tl_place place, const char *name,
                        tl_picture *picture);

/* The masks that a Masks entry names, loaded once however often they are named. */
bool tl_builder_masks(tl_tileset_builder *builder, const tl_ini_entry *entry,
                      const tl_masks **masks, bool *none);
bool tl_builder_load_masks(tl_tileset_builder *builder, const char *source, const tl_masks **masks);

/* Enters a tile once for each cell of its base. `pictures` is copied. Gives the first cell. */
tl_tile *tl_builder_enter(tl_tileset_builder *builder, const tl_tile *tile);
/* Measures a tile without an Animation line, and enters it. */
bool tl_builder_add(tl_tileset_builder *builder, tl_tile *tile);
/* The first tile of that name, ignoring ASCII case; or NULL. */
tl_tile *tl_builder_find(const tl_tileset_builder *builder, const char *name);

/* measure.c. Checks the sizes of a tile's pictures, and sets its columns and rows, unless the
 * first is cut from a sheet. A ground picture sets the tile size if nothing has yet. */
bool tl_builder_measure(tl_tileset_builder *builder, tl_tile *tile, const tl_animation *animation);
bool tl_builder_need_tile_size(const tl_tileset_builder *builder, tl_place place);
/* Lets a file's own frames animate the tile, unless an Animation line does. */
bool tl_builder_take_frames(tl_tileset_builder *builder, tl_tile *tile,
                            const tl_animation *animation, const tl_source *source, tl_place place);
/* Sets the step of a picture that is cut from a sheet, and checks that every moment is on it. */
bool tl_builder_fit(tl_tileset_builder *builder, const tl_tile *tile, const tl_animation *animation,
                    tl_picture *picture, uint32_t columns, uint32_t rows);

/* source.c. The one source for this file and grid, measured; for a NULL grid, that of its [Sheet].
 */
tl_source *tl_builder_source(tl_tileset_builder *builder, const char *path,
                             const tl_sheet_grid *grid, tl_place place);
bool tl_read_sheet_section(tl_tileset_builder *builder, const tl_ini_section *section);

/* "FILE @COLUMN,ROW" and whatever follows. */
typedef struct {
    const char *file;
    bool cut;
    uint32_t column, row;
} tl_origin;
/* Takes the file and any origin from the whole of `text`, in place. */
bool tl_read_origin(tl_context *ctx, tl_place place, char *text, tl_origin *origin);
/* Finds the picture's source, and in it the origin's pixel. */
bool tl_builder_locate(tl_tileset_builder *builder, tl_origin origin, tl_place place,
                       tl_picture *picture);

/* read_autotile.c. The first reads the lines of a tile that is about to be entered; the second,
 * once all are, resolves their names and makes the blocks. */
bool tl_read_autotiles(tl_tileset_builder *builder, tl_tile *tile, const tl_animation *animation,
                       const tl_ini_entry *first, const tl_ini_entry *joins);
bool tl_settle_autotiles(tl_tileset_builder *builder);

/* read_shapes.c. Deals the Shape lines, from `first` or none, to an entered tile's cells. */
bool tl_read_shapes(tl_tileset_builder *builder, const tl_ini_entry *first, tl_tile *cells);

/* edges.c. Adds a block, which lies at `picture`, to tile->edges, and cuts out its frames. */
bool tl_add_block(tl_tileset_builder *builder, tl_tile *tile, const tl_animation *animation,
                  tl_picture picture, tl_autotile autotile);
/* Gives a tile without an Image the fill of its first block. */
bool tl_fill_from_block(tl_tileset_builder *builder, tl_tile *tile);

bool tl_read_tileset_ini(tl_tileset_builder *builder, const void *unused);
bool tl_read_tileset_folder(tl_tileset_builder *builder, const void *unused);

/* Where the picture is that the file of `place` names. */
const char *tl_builder_picture_path(tl_tileset_builder *builder, tl_place place, const char *name);

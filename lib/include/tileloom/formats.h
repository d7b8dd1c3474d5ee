/* Reading and writing maps in every format. */
#ifndef TILELOOM_FORMATS_H
#define TILELOOM_FORMATS_H

#include <tileloom/bake.h>
#include <tileloom/search.h>

TL_BEGIN_API

typedef struct {
    const char *format;     /* NULL: by the extension, and "tlm" for a pipe */
    bool lossy;             /* drop, with a warning, what a map cannot hold */
    bool edits;             /* these are hand edits, which may erase cells */
    uint32_t width, height; /* for "raw" */
    /* Of an LDtk project or a Tiled world: the one to read, by its name. */
    const char *level;
    /* For "tlm": read and check only these rows, and the one above and below. No other cell may
     * then be used. Other formats read everything. */
    const tl_rect *rows;
    bool skip_objects; /* the caller needs none but those that are drawn */
    /* Without `level`, read a Tiled world or an LDtk project of several levels as a map that has
     * `parts`, instead of asking for a choice. */
    bool worlds;
    /* Read a map that Tileloom wrote for Tiled like any other: with its pictures, and with its
     * transitions as layers. Otherwise it is the map that it was made from, and needs a tileset. */
    bool as_drawn;
    bool drawn_unless_tileset; /* the same, but only if tl_find_tileset finds none for it */
    tl_shelf *shelf;           /* to share tilesets and pictures with other maps; or NULL */
    /* Take a Tiled map whose tileset or template files are missing, as during a merge. */
    bool tolerant;
    /* Stands for the path in all but the opening: gives the format, the place that relative paths
     * start from, and the name in messages. Or NULL. */
    const char *name;
    /* Read a Tiled map without its classes if its project is no JSON, for a caller that reports
     * that itself, as the checks do. */
    bool skip_broken_project;
    /* With `worlds`, put an empty map in place of each that is missing or damaged, for the checks
     * to report. */
    bool skip_broken_parts;
} tl_read_options;

/* Reads a map from a path, or from standard input for NULL or "-", for tl_map_free. `options`
 * may be NULL, here and below. */
tl_map *tl_map_load(tl_context *ctx, const char *path, const tl_read_options *options);

/* The same from bytes, which are copied. `name` stands for the path. */
tl_map *tl_map_parse(tl_context *ctx, const char *name, const void *bytes, size_t size,
                     const tl_read_options *options);

typedef struct {
    const char *format; /* NULL: by the extension, and "tlm" for a pipe */
    bool lossy;         /* drop, with a warning, what the format cannot hold */
    unsigned layer;     /* for the one-layer formats: from 1, or 0 if the user chose none */

    /* For the formats that show pictures. One that was loaded from a file replaces a map's own
     * art, in every format. */
    tl_tileset *tileset;
    bool flatten; /* one finished ground layer; or with own art, as few layers as draw the same */
    const char *use_tileset; /* refer to this baked folder instead of writing pictures */
    const char *encoding;    /* of Tiled's layers; NULL for the format's default */
    bool edit_file;          /* write empty hand edits, with the map as a locked backdrop */
    bool embed_tilesets; /* put Tiled's external tilesets into the map, and suit "tmj" to Phaser */
    bool old_json;       /* for "tmj": properties and tiles as before Tiled 1.2 */
    bool whole_tiles;    /* with `embed_tilesets`: do not cut up tiles that overhang their cell */
    bool compact;        /* for "tmj" and "lua": no blanks and no line breaks */
} tl_write_options;

/* Writes a map. Pictures that go with it are saved beside tl_output_path(out). */
bool tl_map_write(tl_context *ctx, const tl_map *map, const tl_write_options *options,
                  tl_output *out);

/* The same, for a map that was loaded from the file `path` with `reading`, and then changed. In a
 * text format, what has not changed keeps that file's bytes, unless the options ask for more than
 * a format. */
bool tl_map_rewrite(tl_context *ctx, const tl_map *map, const tl_write_options *options,
                    const char *path, const tl_read_options *reading, tl_output *out);

/* As tl_map_write, whole or not at all, to a path as for tl_output_open. */
bool tl_map_save(tl_context *ctx, const tl_map *map, const tl_write_options *options,
                 const char *path);

typedef struct {
    const char *name;
    bool binary;           /* unfit for a terminal */
    bool needs_tileset;    /* to be written, unless the map carries pictures or its own art */
    const char *extension; /* the usual one, with its dot */
} tl_format_info;

/* The format in which `path` would be written, given tl_write_options.format. */
bool tl_format_for_writing(tl_context *ctx, const char *format, const char *path,
                           tl_format_info *info);

/* tl_find_art for a map that is to be written in a format. It gives TL_OWN_ART whenever no tileset
 * is needed. */
bool tl_find_art_for_writing(tl_context *ctx, const tl_map *map, const char *named,
                             tl_format_info format, tl_art_source *source);

/* Writes the size, art, layers, tile counts and objects of a map, or of each in a world, as text or
 * JSON. `tileset`, which may be NULL, supplies the names of tiles. False if memory runs out. */
bool tl_map_describe(const tl_map *map, const tl_tileset *tileset, bool json, tl_output *out);

typedef struct {
    const char *format;  /* "tsx", "tsj", "godot3" or "godot4" */
    const char *picture; /* the path of the picture from tl_bake_brush */
    uint16_t low, high;
    tl_bake_options options;
} tl_brush_meta;

/* Saves an editor's terrain metadata beside a brush, under the picture's name with the format's
 * extension. */
bool tl_brush_meta_save(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta);

TL_END_API
#endif

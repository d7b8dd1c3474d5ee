/* What the stages of tl_pack share. Each map becomes a draft; the tiles that those use go into one
 * stock, where equal ones meet; atlases are laid out from that; and the maps are written anew. */
#pragma once
#include "map/art_dir.h"
#include "pack/draft.h"
#include <tileloom/pack.h>

#define TL_ATLAS_FOLDER "atlases"
#define TL_PICTURE_FOLDER "pictures"

/* A file that is packed: a map, a world, or a lone tileset in a map of its own. */
typedef struct {
    const tl_map *source;
    const char *file; /* that it is named after, and takes its subfolder from */
    uint64_t file_id[2];
    const char *name;   /* of the result, from the folder */
    const char *path;   /* the same with the folder */
    const char *format; /* "world", "tsx" and "tsj" too */
    bool was_tmj;
    tl_box world; /* the one that it is part of, in its own pixels; or empty */

    tl_write_options options;
    tl_writing writing;
    tl_draft draft;
    size_t own_arts; /* those after them were made by the draft's steps */

    /* Of tl_tile_ref: each tile that it uses, and after `placed` those that are only frames. */
    tl_buffer used;
    size_t placed;
    tl_picks picked;   /* the selectors of `keep` that have added any */
    uint32_t *stocked; /* for each of those, its number in the stock */
    struct tl_atlases *atlases;
    tl_map *result;
} tl_packed;

/* A picture or other file that is written as it is. */
typedef struct {
    const char *source; /* or NULL */
    const tl_image *made;
    const char *name, *path; /* as in tl_packed */
    bool is_picture;         /* that a map shows */
} tl_copy;

typedef struct {
    tl_context *ctx;
    const tl_pack_options *options;
    tl_pool pool;
    tl_shelf *shelf;
    tl_selectors keep;
    tl_map **loaded;    /* for each of the paths */
    tl_buffer tilesets; /* see jobs/tilesets.h */
    tl_packed *files;   /* the maps by name, and then the worlds */
    size_t map_count, count;
    const char *top; /* stands for a file in the sources' common parent */

    tl_buffer copies;
    tl_intern copied;   /* what tells each of those from the others */
    tl_intern names;    /* that are taken in the folder, in any case */
    tl_buffer pictures; /* the names of all that are written */
    tl_buffer others;   /* and of the other files that this run or an earlier one has written */

    tl_lock lock;
    tl_picture_total written;
} tl_packing;

/* The writer of scenes draws animations into pictures of its own, from the atlases. */
static inline bool tl_reads_atlases(const tl_packing *p)
{
    return p->options->format && tl_same_word(p->options->format, "godot");
}

static inline bool tl_is_lone_art(const tl_packed *m)
{
    return tl_after(m->format, "ts") != NULL;
}

/* inputs.c. Loads the paths, and lists `files` with their names. */
bool tl_pack_load(tl_packing *p);

/* keep.c. Reads the selectors; adds the tiles that they pick to m->used; and then fails if one has
 * picked nothing at all. */
bool tl_pack_read_keep(tl_packing *p);
bool tl_pack_list_kept(tl_context *ctx, const tl_packing *p, tl_packed *m);
bool tl_pack_check_keep(const tl_packing *p);

/* A tile of the draft, also by what it was exported from. */
tl_picks tl_pack_pick(const tl_selectors *list, const tl_packed *m, const tl_art *art, uint32_t id);

/* picked.c. The first step on a draft. */
bool tl_pack_mark_picked(tl_context *ctx, tl_packed *m);

/* copies.c. Takes a name in the folder: FOLDER/STEM.EXTENSION, with a number if that is taken. */
const char *tl_pack_claim_name(tl_packing *p, const char *folder, const char *stem,
                               const char *extension);
/* Takes one for a picture that a later run is to remove, and gives its path as well. */
bool tl_pack_claim_picture(tl_packing *p, const char *folder, const char *stem,
                           const char *extension, const char **name, const char **path);
/* Has a whole picture written into that subfolder, and sets its new path. `place` names it. */
bool tl_pack_copy_picture(tl_packing *p, const char *folder, tl_place place,
                          tl_art_picture *picture);
/* Has a text that names a packed map's file name its result. */
bool tl_pack_rename_map(tl_packing *p, const tl_packed *from, const char **text);
/* Sets where a file that a property of the map names is in the result. */
bool tl_pack_move_path(tl_packing *p, const tl_packed *m, const char **path);
bool tl_pack_save_copy(tl_context *ctx, tl_packing *p, const tl_copy *copy);
bool tl_pack_save_picture(tl_context *ctx, tl_packing *p, const tl_image *image, const char *path);

/* result.c. Makes m->result, from `atlases` unless the ids are kept. */
bool tl_pack_finish_map(tl_packing *p, tl_packed *m);
bool tl_pack_save_file(tl_context *ctx, tl_packing *p, const tl_packed *m);

/* ownership.c. Within the group of outputs, and before any: fails if one would replace a file that
 * is not ours, has the outdated pictures removed, and sets `others`. */
bool tl_pack_claim_folder(tl_packing *p);

/* remap.c. */
bool tl_pack_save_remap(tl_packing *p);

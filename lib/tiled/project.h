/* Tiled's project file, whose classes give properties their defaults, and members their types. */
#pragma once
#include "map/values.h"
#include <tileloom/formats.h>

typedef struct tl_tiled_project tl_tiled_project;

/* What a class may be given to. */
typedef enum {
    TL_CLASS_OF_PROPERTY,
    TL_CLASS_OF_MAP,
    TL_CLASS_OF_LAYER,
    TL_CLASS_OF_OBJECT,
    TL_CLASS_OF_TILE,
    TL_CLASS_OF_TILESET
} tl_class_use;

/* A class or an enum. */
typedef struct {
    const char *name;
    unsigned uses; /* of a class: a bit for each tl_class_use */
    tl_properties members;
    const char **values; /* of an enum, NULL-ended; else NULL */
    bool flags;          /* several of them may be set */
    bool numbered;       /* they are stored as numbers */
} tl_tiled_type;

/* Sets the project of the map at `path`, or NULL. It lasts as long as the shelf. One that cannot be
 * read is an error only once a class is asked of it, and only if the options do not pass it over.
 */
bool tl_tiled_find_project(tl_context *ctx, tl_shelf *shelf, const char *path,
                           const tl_read_options *options, const tl_tiled_project **project);

/* Empty for NULL. */
const char *tl_tiled_project_path(const tl_tiled_project *project);

/* Sets the path of its "automappingRulesFile", or NULL. */
bool tl_tiled_project_rules(tl_context *ctx, const tl_tiled_project *project, const char **path);

/* Sets the type with that index, or NULL past the last. Of several with one name and use, the first
 * counts. */
bool tl_tiled_type_at(tl_context *ctx, const tl_tiled_project *project, size_t index,
                      const tl_tiled_type **type);

/* Gives the members of a class with their defaults; none if there is no project, or no class of
 * that name and use. */
bool tl_tiled_class(tl_context *ctx, const tl_tiled_project *project, const char *name,
                    tl_class_use use, tl_properties *members);

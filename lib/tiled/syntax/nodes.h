/* Building trees in the shape of Tiled's JSON, whose nodes lie in a pool. */
#pragma once
#include "map/records.h"
#include "tiled/syntax/schema.h"

enum { TL_MOST_MEMBERS = 64 };

/* Text is not copied. After a failure, which sets `failed`, nodes may be NULL, and all these
 * functions take that. */
typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    unsigned form;      /* TL_IN_XML or TL_IN_JSON; or 0 for extras */
    const char *target; /* the file that is written */
    const char *origin; /* the one that was read: see tl_build_from */
    const char *folder; /* the origin's, if it is the target's too */
    const char *unkept; /* something that was met in extras, and has no place there */
    const struct tl_tiled_project *project; /* of the origin, while that is read; or NULL */
    bool paths_as_written; /* those of properties already start beside the target */
    bool failed;
} tl_node_builder;

/* Appends a node. It is made alone if there is no parent. */
cJSON *tl_node_append(tl_node_builder *b, cJSON *parent, const char *key, int type);
/* Like that, but keeps an object's members sorted, and replaces one of the same key. */
cJSON *tl_node_add(tl_node_builder *b, cJSON *parent, const char *key, int type);
void tl_node_text(tl_node_builder *b, cJSON *parent, const char *key, const char *text);
void tl_node_number(tl_node_builder *b, cJSON *parent, const char *key, double number);
/* Takes a member away, and gives it. */
cJSON *tl_node_take(cJSON *parent, const char *key);

/* True for a file within Tiled itself, such as the tileset of its automapping rules. */
static inline bool tl_is_built_in(const char *path)
{
    return tl_after(path, ":/") || tl_after(path, "qrc:/");
}

/* Names the file that was read, whose way of spelling paths is kept if it lies beside the target.
 */
void tl_build_from(tl_node_builder *b, const char *origin);
/* How the target should mention a path of the model. */
const char *tl_build_path(tl_node_builder *b, const char *path);
const char *tl_build_color(tl_node_builder *b, tl_color color);

/* Adds "properties", but no inherited ones. Unless the form is JSON, which loses the types of its
 * members, a class has "properties" and a list "items". */
void tl_build_properties(tl_node_builder *b, cJSON *node, tl_properties properties);

/* Adds a value as plain JSON, with its paths as the target should mention them. */
cJSON *tl_build_value(tl_node_builder *b, cJSON *parent, const char *key, const tl_property *value);

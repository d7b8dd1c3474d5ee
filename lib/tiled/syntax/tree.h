/* Any of Tiled's files as a tree in the shape of its JSON, so that one reader serves both. */
#pragma once
#include "base/json.h"

/* From XML, every value is a string, the nodes lie in the pool, and cells are kept apart. */
typedef struct {
    tl_json json;
    bool xml;
    tl_buffer cell_text;
    tl_pool pool;
} tl_tiled_tree;

/* Parses XML or JSON that holds a "map", "tileset" or "template". The input must outlive the
 * tree. Call tl_tiled_tree_free even if this fails. */
bool tl_tiled_parse(tl_context *ctx, const tl_input *input, const char *kind, tl_tiled_tree *tree);
void tl_tiled_tree_free(tl_tiled_tree *tree);

/* The text of a layer's or chunk's cells in XML, which may be changed if it is base64; NULL if it
 * has none. */
char *tl_tiled_cell_text(const tl_tiled_tree *tree, const cJSON *node, size_t *size,
                         unsigned *line);

/* The first member of the list under `key`; NULL if there is none. */
static inline const cJSON *tl_tiled_first(const cJSON *node, const char *key)
{
    const cJSON *list = tl_json_get(node, key);
    return list ? list->child : NULL;
}

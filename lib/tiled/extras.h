/* What the model has no place for, in one form whether it came from XML or from JSON. */
#pragma once
#include "tiled/syntax/nodes.h"

/* Adds those members of `from`, which is XML if `xml`, that the model has no place for: typed,
 * sorted, and without usual values. Paths stay as they are. */
void tl_build_extras(tl_node_builder *b, cJSON *node, const tl_key *keys, const cJSON *from,
                     bool xml);

/* Adds the usual values that this form states. */
void tl_build_usual(tl_node_builder *b, cJSON *node, const tl_key *keys);

/* The type that an unknown attribute with this text is read as. */
int tl_type_by_looks(const char *text);

/* Giving references to objects other ids. */
#pragma once
#include "map/values.h"

/* Is given a copy of a reference that is set, and may change its number. */
typedef bool tl_renumberer(void *user, tl_property *reference);

/* Visits the references of a list, also those within classes and lists. The list itself stays as
 * it is: if any changes, a copy in the pool takes its place. */
bool tl_renumber_references(tl_context *ctx, tl_pool *pool, tl_properties *list,
                            tl_renumberer *renumber, void *user);

/* Deep copies of the model's records, which also check them. */
#pragma once
#include "map/records.h"

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    tl_place place; /* for messages */
} tl_keeper;

/* Each moves all that its argument points to into the pool. NULL text becomes empty. */
bool tl_keep_text(const tl_keeper *keeper, const char **text);
bool tl_keep_properties(const tl_keeper *keeper, tl_properties *properties);
bool tl_keep_record(const tl_keeper *keeper, const tl_record *record, void *item);

/* Puts a list in its place, in the pool, that has only those which are not inherited. */
bool tl_keep_stated(tl_context *ctx, tl_pool *pool, tl_properties *properties);

/* Deep copies of the model's records, which also check them. */
#ifndef TL_COPY_H
#define TL_COPY_H

#include "map/fields.h"

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    tl_place place; /* for messages */
} tl_keeper;

/* Each moves all that its argument points to into the pool. NULL text becomes empty. */
bool tl_keep_text(const tl_keeper *keeper, const char **text);
bool tl_keep_fields(const tl_keeper *keeper, const tl_field *fields, void *record);
bool tl_keep_properties(const tl_keeper *keeper, tl_properties *properties);
bool tl_keep_object(const tl_keeper *keeper, tl_object *object);
bool tl_keep_stratum(const tl_keeper *keeper, tl_stratum *stratum);
bool tl_keep_art(const tl_keeper *keeper, tl_art *art);

#endif

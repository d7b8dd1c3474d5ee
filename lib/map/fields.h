/* The plain members of the model's records, described once, under the keys of Tiled's JSON. Files
 * are read and written, and maps copied and compared, by going through these tables. */
#ifndef TL_FIELDS_H
#define TL_FIELDS_H

#include "base/json.h"
#include <tileloom/map.h>

typedef enum {
    TL_TEXT_FIELD,   /* const char * */
    TL_PATH_FIELD,   /* likewise */
    TL_REAL_FIELD,   /* double */
    TL_COUNT_FIELD,  /* uint32_t */
    TL_WIDE_FIELD,   /* likewise, and past INT32_MAX too */
    TL_SIGNED_FIELD, /* int32_t */
    TL_FLAG_FIELD,   /* bool */
    TL_COLOR_FIELD,  /* tl_color, as #RRGGBB or #AARRGGBB */
    TL_CHOICE_FIELD  /* an enum, as one of `words` */
} tl_field_type;

/* A table ends with a NULL key. */
typedef struct {
    const char *key;
    tl_field_type type;
    size_t offset;
    double usual; /* when it is not stated. Text is then empty; a colour 1 is white, 0 is none */
    const char *const *words;
} tl_field;

/* An entry for a member of the type RECORD. */
#define TL_FIELD(key, type, member, ...)                              \
    {                                                                 \
        key, TL_##type##_FIELD, offsetof(RECORD, member), __VA_ARGS__ \
    }

extern const tl_field tl_grid_fields[], tl_stratum_fields[], tl_shape_fields[], tl_art_fields[],
    tl_art_tile_fields[], tl_frame_fields[];

/* The members `type` of a layer, by tl_stratum_kind, and the keys that mark an object's form. */
extern const char *const tl_stratum_kind_names[], *const tl_form_names[];

static inline void *tl_field_at(const tl_field *field, const void *record)
{
    return (char *)record + field->offset;
}

const tl_field *tl_field_find(const tl_field *fields, const char *key);
void tl_fields_reset(const tl_field *fields, void *record);
bool tl_field_is_usual(const tl_field *field, const void *record);

/* Sets the fields that `node` states. Text points into the tree, and paths, which start beside
 * the file `beside`, into the pool. */
bool tl_fields_read(const tl_json *json, const cJSON *node, const char *beside, tl_pool *pool,
                    const tl_field *fields, void *record);

/* True for a property that names a file. Like all paths in a map, it then starts from the working
 * directory. */
bool tl_property_is_path(const tl_property *property);

/* Reads #RRGGBB or #AARRGGBB, with or without the '#'. */
bool tl_editor_color(const char *text, tl_color *color);

#endif

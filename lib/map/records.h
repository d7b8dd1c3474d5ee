/* The members of the model's records, described once. Records are copied, stored and compared, and
 * read from and written for Tiled, by going through these tables. */
#pragma once
#include "base/json.h"
#include <tileloom/map.h>

typedef enum {
    TL_TEXT_FIELD,   /* const char * */
    TL_PATH_FIELD,   /* likewise */
    TL_REAL_FIELD,   /* double */
    TL_COUNT_FIELD,  /* uint32_t */
    TL_ART_FIELD,    /* likewise: the first member of a tl_tile_ref */
    TL_WIDE_FIELD,   /* likewise, and past INT32_MAX too */
    TL_SIGNED_FIELD, /* int32_t */
    TL_FLAG_FIELD,   /* bool */
    TL_COLOR_FIELD,  /* tl_color, as #RRGGBB or #AARRGGBB */
    TL_CHOICE_FIELD, /* an enum, as one of `words` */

    /* From here on they branch, and are never Tiled's. */
    TL_EXTRAS_FIELD,     /* tl_properties */
    TL_PROPERTIES_FIELD, /* likewise */
    TL_INNER_FIELD,      /* a `record` */
    TL_OPTIONAL_FIELD,   /* a pointer to one, which may be NULL */
    TL_LIST_FIELD        /* a tl_list of them */
} tl_field_type;

/* In every record, a list's count follows its pointer. */
typedef struct {
    const void *items;
    size_t count;
} tl_list;

enum {
    TL_NATIVE = 1,   /* Tiled's JSON does not have it under this key */
    TL_STATED = 2,   /* it is stored even with its usual value */
    TL_NEEDED = 6,   /* and a file must have it */
    TL_GROWING = 8,  /* a list in the map's store, which its items are added to one by one */
    TL_NO_FACT = 16, /* it is not compared, or only in some way of its own */
    TL_UNSAID = 32,  /* 0 or no text may only mean that the file does not say */
    TL_TIED = 64,    /* it is merged as one with the fact before it */
    TL_ACROSS = 128, /* a place, which moves when the map is resized */
    TL_DOWN = 256
};

typedef struct tl_record tl_record;

typedef struct {
    const char *key;
    tl_field_type type;
    uint16_t offset, flags;
    double usual; /* when it is not stated. Text is then empty; a colour 1 is white, 0 is none */
    const char *label; /* in a report, instead of the key; or NULL */
    const char *const *words;
    const tl_record *record;
} tl_field;

struct tl_record {
    const char *name; /* for messages */
    size_t size;
    size_t line;            /* the offset of that member, or 0 */
    const tl_field *fields; /* up to a NULL key */
};

/* For a table of the type RECORD. */
#define TL_FIELD(key, type, member, ...)                              \
    {                                                                 \
        key, TL_##type##_FIELD, offsetof(RECORD, member), __VA_ARGS__ \
    }
#define TL_FIELDS(...) ((const tl_field[]){__VA_ARGS__, {0}})
#define TL_TILE_FIELDS(flags)                                             \
    TL_FIELD("art", ART, tile.art, TL_NATIVE | (flags), .label = "tile"), \
        TL_FIELD("tile", WIDE, tile.id, TL_NATIVE | TL_NO_FACT),          \
        TL_FIELD("flips", COUNT, tile.flips, TL_NATIVE | TL_NO_FACT)

enum { TL_MAX_KEYS = 32 }; /* of one record */

extern const tl_record tl_map_record, tl_grid_record, tl_stratum_record, tl_object_record,
    tl_shape_record, tl_art_record, tl_art_tile_record, tl_frame_record;
/* The members `type` of a layer, by tl_stratum_kind, and the keys that mark an object's form. */
extern const char *const tl_stratum_kind_names[], *const tl_form_names[];

static inline void *tl_field_at(const tl_field *field, const void *item)
{
    return (char *)item + field->offset;
}

static inline bool tl_field_is_tileds(const tl_field *field)
{
    return field->type < TL_EXTRAS_FIELD && !(field->flags & TL_NATIVE);
}

/* What a field that branches leads to: a list, or none or one record. */
tl_list tl_field_items(const tl_field *field, const void *item);
const tl_field *tl_field_find(const tl_record *record, const char *key);
bool tl_field_is_usual(const tl_field *field, const void *item);
/* The value of a field that does not branch, named by its key. A colour is spelt in `text`. */
tl_property tl_field_value(const tl_field *field, const void *item, char text[10]);
/* Gives the fields that do not branch their usual values. */
void tl_fields_reset(const tl_record *record, void *item);
/* Sets one of those from `node`. Text points into the tree, and a path, which starts beside the
 * file `beside`, into the pool. */
bool tl_field_read(const tl_json *json, const cJSON *node, const char *beside, tl_pool *pool,
                   const tl_field *field, void *item);
/* The same for all that an editor's `node` states, but for the native ones. */
bool tl_fields_read(const tl_json *json, const cJSON *node, const char *beside, tl_pool *pool,
                    const tl_record *record, void *item);

/* Reads #RRGGBB or #AARRGGBB, with or without the '#'. */
bool tl_editor_color(const char *text, tl_color *color);

/* Tiled's records, described once: their keys in JSON, and how XML spells them. */
#pragma once
#include "base/base.h"

typedef enum {
    /* Attributes in XML. */
    TL_KEY_TEXT,
    TL_KEY_PATH,
    TL_KEY_COLOR,
    TL_KEY_BARE_COLOR, /* without the '#' in XML */
    TL_KEY_NUMBER,
    TL_KEY_FLAG,
    TL_KEY_NUMBERS, /* with commas between them, and nothing for -1 */
    TL_KEY_VALUE,   /* of a property; several lines are content instead */
    /* An element's content. */
    TL_KEY_CONTENT,
    TL_KEY_CELLS,
    /* Elements. */
    TL_KEY_MARK,   /* true in JSON */
    TL_KEY_POINTS, /* a list of x and y in JSON */
    TL_KEY_RECORD,
    TL_KEY_LIST,
    TL_KEY_MERGED /* its keys are its parent's in JSON */
} tl_key_type;

enum {
    TL_IN_XML = 1, /* written there even with its usual value */
    TL_IN_JSON = 2,
    TL_MODELLED = 4, /* the model has a place for it, so it is none of the extras */
    TL_JSON_ONLY = 8,
    TL_CLOSED = 16 /* the model has no extras for what it holds */
};

/* A record is a list of keys in the order of Tiled's XML, which ends with a NULL name. */
typedef struct tl_key {
    const char *name;
    tl_key_type type;
    unsigned flags;
    const char *usual; /* as XML spells it. Of a layer, its "type" */
    const char *tag;   /* of its element; or its attribute's name, if that differs */
    const struct tl_key *keys;
} tl_key;

/* What Tiled's files do not have. An unknown element is kept as a member of a list. Where nothing
 * can keep an unknown key, the record around it names that, for the writer to report. */
#define TL_XML_ELEMENTS "xmlelements"
#define TL_XML_TAG "xmltag"
#define TL_XML_TEXT "xmltext"
#define TL_UNKEPT "unkept"
#define TL_TILE_ORDER "tileorder" /* the ids of a tileset's tiles, unless they ascend */

extern const tl_key tl_map_keys[], tl_tileset_keys[], tl_template_keys[], tl_tile_keys[],
    tl_object_keys[], tl_collision_keys[], tl_property_keys[], tl_unknown_element;
/* By tl_stratum_kind. */
extern const tl_key *const tl_layer_keys[];

/* The key of that name, also within merged elements; or NULL. */
const tl_key *tl_key_find(const tl_key *keys, const char *name);

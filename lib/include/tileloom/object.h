/* Properties, and the objects that lie on a map. */
#ifndef TILELOOM_OBJECT_H
#define TILELOOM_OBJECT_H

#include <tileloom/context.h>

TL_BEGIN_API

typedef enum { TL_TEXT, TL_NUMBER, TL_BOOLEAN, TL_RECORD, TL_LIST } tl_property_type;

/* In a map, no text is NULL, and properties are sorted by name, each name once. */
typedef struct tl_property {
    const char *name; /* empty in a list */
    tl_property_type type;
    const char *text;                  /* for TL_TEXT */
    double number;                     /* finite; 0 or 1 for TL_BOOLEAN */
    const struct tl_property *members; /* for TL_RECORD and TL_LIST */
    size_t member_count;
    /* What an editor calls the type, where the value does not tell: Tiled's "color", "file",
     * "object", and "float" for a whole number; LDtk's "Point", "EntityRef" and "Tile". In
     * extras also "null"; "bookkeeping" for how the file was saved; and "counter" for a next id. */
    const char *editor_type;
    const char *class_name; /* of the user's own enum or class */
    bool inherited;         /* from a template, a tile or the geometry, and not stated itself */
} tl_property;

typedef struct {
    const tl_property *items;
    size_t count;
} tl_properties;

/* As in Tiled, x and y are swapped first. On a hexagonal map TL_SWAP_XY turns by 60 degrees. */
enum { TL_TURN_120 = 1, TL_SWAP_XY = 2, TL_FLIP_Y = 4, TL_FLIP_X = 8 };

/* A tile of a map's own art. */
typedef struct {
    uint32_t art; /* one more than its index into tl_map.arts; 0 for none */
    uint32_t id;
    uint32_t flips;
} tl_tile_ref;

typedef struct {
    double x, y;
} tl_point;

typedef enum {
    TL_RECTANGLE, /* also that of a tile */
    TL_POINT,
    TL_ELLIPSE,
    TL_CAPSULE,
    TL_POLYGON,
    TL_POLYLINE,
    TL_TEXT_BOX
} tl_form;

/* What an object may take from its template or its tile. */
enum {
    TL_INHERITS_NAME = 1,
    TL_INHERITS_KIND = 2,
    TL_INHERITS_SIZE = 4,
    TL_INHERITS_ROTATION = 8,
    TL_INHERITS_OPACITY = 16,
    TL_INHERITS_VISIBLE = 32,
    TL_INHERITS_TILE = 64,
    TL_INHERITS_FORM = 128
};

/* An object as an editor has it. */
typedef struct {
    uint32_t id;      /* or 0 */
    const char *uid;  /* LDtk's, or empty */
    uint32_t stratum; /* index into tl_map.strata */
    tl_form form;
    /* In the editor's pixels. x,y is the top left, or where a tile's alignment holds it. */
    double x, y, width, height;
    double rotation; /* clockwise degrees about x,y */
    double opacity;
    bool visible;
    const tl_point *points; /* from x,y */
    size_t point_count;
    tl_tile_ref tile;
    const char *template_path; /* or empty */
    uint32_t inherits;
    /* Here and in art.h and map.h: what is kept for the editor but means nothing to Tileloom,
     * under the keys of Tiled's JSON. */
    tl_properties extras;
} tl_shape;

typedef struct {
    const char *kind; /* "start", "trigger", "spawn", "item", "label" or the user's own */
    const char *name; /* may be empty */
    int32_t x, y;     /* a cell, which may lie outside the map */
    const tl_property *properties;
    size_t property_count;
    unsigned line;         /* where a text file has it, or 0 */
    const tl_shape *shape; /* NULL if the object is only its cell */
} tl_object;

/* The property of that name, or NULL. */
const tl_property *tl_property_find(tl_properties properties, const char *name);
const tl_property *tl_object_property(const tl_object *object, const char *name);

TL_END_API

#endif

/* What the properties of objects must be: from [Object] sections, or a Tiled project's types. */
#pragma once
#include "base/ini.h"
#include <tileloom/object.h>

typedef enum {
    TL_WANTS_TEXT,
    TL_WANTS_INT,
    TL_WANTS_NUMBER,
    TL_WANTS_BOOL,
    TL_WANTS_FILE,
    TL_WANTS_OBJECT,
    TL_WANTS_WORD,
    TL_WANTS_ANYTHING
} tl_wanted;

typedef struct {
    const char *name;
    tl_wanted wanted;
    bool required;
    const char **words; /* NULL-ended */
    bool flags;         /* any of the words may be given, with commas or as bits */
    bool numbered;      /* a word may be given by its position */
    const char *type;   /* the name of the schema that judges it instead; or NULL */
    tl_property usual;  /* its value where it is not set; without a name if there is none */
} tl_demand;

typedef struct tl_schema {
    const char *name;
    bool for_objects; /* it holds for the objects of that kind */
    bool is_enum;     /* its only demand is about the value itself, and not about a member */
    tl_demand *demands;
    size_t count;
    const struct tl_schema *next;
} tl_schema;

/* Puts an empty schema for an [Object] section in front of a list, and adds one of its lines. */
tl_schema *tl_schema_start(tl_context *ctx, tl_pool *pool, const tl_ini_section *section,
                           const tl_schema **list);
bool tl_schema_add(tl_context *ctx, tl_pool *pool, tl_schema *schema, const tl_ini_entry *entry);

/* Fills an empty list with the classes and enums of the Tiled project of the map at that path. */
bool tl_read_project_types(tl_context *ctx, tl_pool *pool, const char *map, const tl_schema **list);

/* The first of a list that holds for objects of the kind; or NULL. */
const tl_schema *tl_schema_for(const tl_schema *list, const char *kind);

/* The property of that name, or else of that name in another case; or NULL. */
const tl_property *tl_property_called(tl_properties properties, const char *name);

/* A number, also from text. False for anything else, and for NULL. */
bool tl_property_number(const tl_property *property, double *number);

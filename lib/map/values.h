/* Trees of values. Users' properties and editors' extras are both such trees, in which paths and
 * references are marked as that wherever they lie. */
#pragma once
#include "base/json.h"
#include "base/json_write.h"
#include <tileloom/object.h>

/* True for a number that an editor's 32-bit integer can hold. */
static inline bool tl_is_whole(double number)
{
    return number >= INT32_MIN && number <= INT32_MAX && number == (int32_t)number;
}

static inline tl_properties tl_members(const tl_property *value)
{
    return value ? (tl_properties){value->members, value->member_count} : (tl_properties){0};
}

static inline tl_property tl_record_value(tl_properties members)
{
    return (tl_property){"", TL_RECORD, .members = members.items, .member_count = members.count};
}

static inline bool tl_has_type(const tl_property *value, const char *editor_type)
{
    return value->editor_type && !strcmp(value->editor_type, editor_type);
}

/* True if it names a file. Like all paths in a map, it then starts from the working directory. */
bool tl_property_is_path(const tl_property *property);
/* True if it is the id of an object. */
bool tl_is_reference(const tl_property *property);
/* True for one of the extras that only says how, and by what, the file was saved. */
bool tl_is_bookkeeping(const tl_property *extra);
/* Takes a whole number from 0 up, also from text. False for anything else, and for NULL. */
bool tl_property_index(const tl_property *property, uint32_t *value);
/* The text of the member of that name; empty if there is none. */
const char *tl_property_text(tl_properties properties, const char *name);
/* Joins two lists in the pool. Where both have a name, the first wins. */
bool tl_join_properties(tl_context *ctx, tl_pool *pool, tl_properties *first, tl_properties second);

/* Puts a list in its place, in the pool, that has none of the NULL-ended names. */
bool tl_drop_properties(tl_context *ctx, tl_pool *pool, tl_properties *properties,
                        const char *const *names);

/* From an INI file's value, with its quotes and without. Numbers and booleans are as in JSON, and
 * anything else is text. */
tl_property tl_typed_property(const char *name, const char *raw, const char *text);

/* Writes a value as plain JSON: as a member, or on one line of other text. */
void tl_json_put_value(tl_json_out *in, const char *key, const tl_property *value);
void tl_put_json_value(tl_output *out, const tl_property *value);
/* The reverse. Text points into `value`; null is empty text. */
bool tl_json_property(tl_context *ctx, tl_pool *pool, const char *name, const cJSON *value,
                      tl_property *property);

/* Makes extras of a JSON object whose paths start beside the file `beside`. Text points into the
 * tree or the pool. */
bool tl_extras_from_json(tl_context *ctx, tl_pool *pool, const cJSON *object, const char *beside,
                         tl_properties *extras);
/* The same from the text that native files hold, and back. All of these lie in the pool. */
bool tl_extras_parse(tl_context *ctx, tl_pool *pool, tl_place place, const char *text,
                     const char *beside, tl_properties *extras);
const char *tl_extras_print(tl_context *ctx, tl_pool *pool, tl_properties extras,
                            const char *beside);

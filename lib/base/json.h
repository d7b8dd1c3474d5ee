/* Reading JSON: cJSON for the structure, and a direct scan for the long arrays of numbers. */
#pragma once
#include "base/input.h"
#include "base/scanner.h"
#include <cJSON.h>

enum { TL_MAX_NESTING = 100 };

typedef struct {
    tl_context *ctx;
    const char *name;
    cJSON *root;
    const char *text, *end;
} tl_json;

/* Parses an input, which must outlive the result and hold an object. An array under one of the
 * NULL-ended `bulk_keys` is left in the text, for tl_json_scan, unless it lies within
 * "properties", where the keys are the user's. It holds only numbers, or, if "{}" follows the key
 * in that list, only objects with no others in them. */
bool tl_json_parse(tl_context *ctx, const tl_input *input, const char *const *bulk_keys,
                   tl_json *json);
void tl_json_free(tl_json *json);

/* Parses any one value, for cJSON_Delete. It knows no lines. */
cJSON *tl_json_value(tl_context *ctx, const char *text);

/* Where an object, or NULL, starts. Its line is kept in `valueint`, and its offset in the text
 * in `valuedouble`, which cJSON leaves unused. */
tl_place tl_json_place(const tl_json *json, const cJSON *object);
static inline cJSON *tl_json_get(const cJSON *object, const char *key)
{
    /* Most keys differ in their first letter, which spares cJSON's call for each. */
    for (cJSON *item = object && key ? object->child : NULL; item && item->string;
         item = item->next)
        if (*item->string == *key && !strcmp(item->string, key))
            return item;
    return NULL;
}
/* The string under `key`, or `fallback` if there is none. */
const char *tl_json_text(const cJSON *object, const char *key, const char *fallback);
/* True for true, 1, "true" and "1". */
bool tl_json_flag(const cJSON *object, const char *key);
/* These also take a number in a string, and leave `*value` alone if the key is absent. */
bool tl_json_number(const tl_json *json, const cJSON *object, const char *key, double *value);
bool tl_json_int(const tl_json *json, const cJSON *object, const char *key, int64_t least,
                 int64_t most, int64_t *value);
/* Like tl_json_int, but the key must be there. */
bool tl_json_need_int(const tl_json *json, const cJSON *object, const char *key, int64_t least,
                      int64_t most, int64_t *value);

/* Starts a scanner at the bracket of the bulk array under `key`. */
bool tl_json_scan(const tl_json *json, const cJSON *object, const char *key, tl_scanner *scanner);

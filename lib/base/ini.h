/* The INI reader. */
#pragma once
#include "base/text.h"

typedef struct tl_ini_entry {
    const char *key, *value;
    const char *label; /* the key after its first word, unquoted: "speed" in "Property speed" */
    const char *raw;   /* the value with its quotes */
    tl_place place;
    struct tl_ini_entry *next;
} tl_ini_entry;

/* "[Tile tall grass]" has the kind "Tile" and the label "tall grass". */
typedef struct tl_ini_section {
    const char *kind, *label;
    tl_place place;
    tl_ini_entry *entries;
    struct tl_ini_section *next;
} tl_ini_section;

/* Reads the file into the pool. `*sections` is NULL if it has none. */
bool tl_ini_read(tl_context *ctx, tl_pool *pool, const char *path, tl_ini_section **sections);

/* Position of the section's kind in a NULL-ended list; fails with -1 if it is unknown. */
int tl_ini_kind(tl_context *ctx, const tl_ini_section *section, const char *const *kinds);

/* A key with a blank stands for all with its first word and a label. This one is for users' data.
 */
#define TL_INI_PROPERTY "Property NAME"

/* Sets found[i] to the first entry for keys[i], where there is one, even if it fails: at an unknown
 * key, or at one that has two different values and is not among the words of `repeatable`. */
bool tl_ini_collect(tl_context *ctx, const tl_ini_section *section, const char *const *keys,
                    const char *repeatable, const tl_ini_entry **found);

/* The next entry for `key` in the same section, or NULL. */
const tl_ini_entry *tl_ini_next(const tl_ini_entry *entry, const char *key);

/* Fails with the nearest of `keys`; if none is near, with `otherwise`, or with all for NULL. */
bool tl_ini_unknown_key(tl_context *ctx, const tl_ini_entry *entry, const char *const *keys,
                        const char *otherwise);

/* These leave `*value` alone if `entry` is NULL. */
bool tl_ini_wide_int(tl_context *ctx, const tl_ini_entry *entry, int64_t least, int64_t most,
                     int64_t *value);
bool tl_ini_int(tl_context *ctx, const tl_ini_entry *entry, int32_t least, int32_t most,
                int32_t *value);
bool tl_ini_bool(tl_context *ctx, const tl_ini_entry *entry, bool *value);
bool tl_ini_choice(tl_context *ctx, const tl_ini_entry *entry, const char *const *words,
                   int *value);

/* Cuts the next item off a list with commas, which quotes may hold; NULL after the last. */
char *tl_ini_next_name(char **list);
/* Strips one pair of surrounding quotes in place. */
char *tl_ini_unquote(char *text);

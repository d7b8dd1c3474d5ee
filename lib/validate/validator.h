/* The validator's settings and findings, as the rules use them. */
#ifndef TL_VALIDATOR_H
#define TL_VALIDATOR_H

#include "tileset/tileset.h"
#include <tileloom/validate.h>

typedef enum {
    TL_RULE_UNREADABLE,
    TL_RULE_MISSING_FILE,
    TL_RULE_WRONG_SIZE,
    TL_RULE_DUPLICATE_CODE,
    TL_RULE_EMPTY_MASK,
    TL_RULE_UNKNOWN_CODE,
    TL_RULE_OBJECT_OUTSIDE,
    TL_RULE_STALE_CACHE,
    TL_RULE_OBJECT_BLOCKED,
    TL_RULE_UNREACHABLE_OBJECT,
    TL_RULE_FORBIDDEN_NEIGHBOURS,
    TL_RULE_MASK_SEAM,
    TL_RULE_STALE_ATLAS,
    TL_RULE_ORPHAN_ATLAS,
    TL_RULE_EQUAL_HEIGHT,
    TL_RULE_GROUND_HOLE,
    TL_RULE_BROKEN_OBJECT,
    TL_RULE_UNREACHABLE_AREA,
    TL_RULE_ONE_WAY_TRAP,
    TL_RULE_STARTS_DISCONNECTED,
    TL_RULE_DUPLICATE_OBJECT,
    TL_RULE_NO_START,
    TL_RULE_UNUSED_TILE,
    TL_RULE_TEXTURE_SEAM,
    TL_RULE_SPECK,
    TL_RULES
} tl_rule_id;

typedef struct tl_waiver {
    tl_rule_id rule;
    const char *object; /* a name; or NULL, for the cells of `rect` */
    tl_rect rect;
    const char *map; /* the one map that it holds for; or NULL */
    struct tl_waiver *next;
} tl_waiver;

typedef struct {
    const char *names[2];
    tl_place place; /* without a file if the caller gave it */
} tl_forbidden;

struct tl_validator {
    tl_context *ctx;
    bool strict;
    tl_severity severities[TL_RULES];
    bool set_by_caller[TL_RULES];
    tl_waiver *waivers;
    tl_buffer forbidden; /* of tl_forbidden */

    tl_buffer findings; /* of tl_finding */
    tl_buffer passed;   /* the names of the inputs that gave no finding */
    bool map_seen;      /* `used` counts at least one map */
    tl_code_set used;
    tl_pool pool;
};

/* The rule with that id; fails at `place` with a suggestion if there is none. */
bool tl_find_rule(tl_context *ctx, tl_place place, const char *id, tl_rule_id *rule);
/* Fills a NULL-ended list. */
void tl_list_rule_ids(const char *ids[TL_RULES + 1]);
const char *tl_severity_name(tl_severity severity);

/* Reads the tileset's [Validate] sections, and checks the forbidden pairs against it. */
bool tl_read_settings(tl_validator *validator, const tl_tileset *tileset);
/* The tile that a Forbid names, by name or by ground code; or NULL. */
const tl_tile *tl_forbidden_tile(const tl_tileset *tileset, const char *name);

static inline bool tl_rule_on(const tl_validator *validator, tl_rule_id rule)
{
    return validator->severities[rule] != TL_IGNORED;
}

/* Records a finding about a file, unless its rule is off. The rule's remedy is appended. */
bool tl_add_finding(tl_validator *validator, tl_rule_id rule, tl_place place, const char *format,
                    ...) TL_PRINTF(4, 5);
/* Records a finding with a complete message, copying it and the cells. */
bool tl_store_finding(tl_validator *validator, tl_rule_id rule, const tl_message *message,
                      size_t count, const tl_cell *cells, size_t cell_count);
/* Applies changed severities to the findings so far. */
void tl_regrade_findings(tl_validator *validator);
/* Notes that `file` was checked, given the size that `findings` had before. */
bool tl_note_checked(tl_validator *validator, const char *file, size_t size_before);
bool tl_finding_fails(const tl_validator *validator, const tl_finding *finding);

/* Parts of messages. */
tl_hint tl_phrase(const char *format, ...) TL_PRINTF(1, 2);
tl_hint tl_tile_phrase(const tl_tile *tile);

/* The rules about a tileset. */
bool tl_check_masks(tl_validator *validator, const tl_tileset *tileset, const tl_masks *masks);
bool tl_check_atlases(tl_validator *validator, const tl_tileset *tileset, const char *folder);
bool tl_check_unused_tiles(tl_validator *validator, const tl_tileset *tileset,
                           const tl_code_set *used);

#endif

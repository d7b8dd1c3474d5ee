/* The validator's settings and findings, as the rules use them. */
#pragma once
#include "game/collision.h"
#include "tileset/tileset.h"
#include "validate/schema.h"
#include <stdatomic.h>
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
    TL_RULE_BROKEN_LINK,
    TL_RULE_LINK_BLOCKED,
    TL_RULE_MISSING_LAYER,
    TL_RULE_BAD_PROPERTY,
    TL_RULE_DUPLICATE_ID,
    TL_RULE_DANGLING_REFERENCE,
    TL_RULE_MERGE_CONFLICT,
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
    TL_RULE_UNREACHABLE_MAP,
    TL_RULE_UNKNOWN_KIND,
    TL_RULE_UNPORTABLE_PATH,
    TL_RULE_AUTOTILE_SEAM,
    TL_RULE_UNCHECKED,
    TL_RULE_UNDRAWABLE,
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
    tl_picks picks;  /* or its selector, among those for TL_FOR_WAIVE */
    bool whole;      /* it holds for all of the map */
    const char *map; /* the one map that it holds for; or NULL */
    struct tl_waiver *next;
} tl_waiver;

typedef struct {
    const char *names[2];
    tl_selector selectors[2]; /* the same, where they read as such; else without a name */
    tl_place place;           /* without a file if the caller gave it */
    atomic_bool *known;       /* some tileset or art has had both names */
} tl_forbidden;

/* The settings that take selectors, but for Solid. Those from Open to Deadly change the plane. */
typedef enum {
    TL_FOR_START,
    TL_FOR_ITEM,
    TL_FOR_OPEN,
    TL_FOR_CLIMB,
    TL_FOR_LIFT,
    TL_FOR_PLATFORM,
    TL_FOR_DEADLY,
    TL_FOR_LINK,
    TL_FOR_WAIVE,
    TL_PURPOSES
} tl_purpose;

/* A name in the settings that some map should have. */
typedef struct tl_mention {
    enum {
        TL_START_KIND,
        TL_LINK_KIND,
        TL_SECTION_KIND,
        TL_PICKED_NAME,
        TL_PROPERTY_NAME,
        TL_MAP_NAME,
        TL_NEEDS_JUMP
    } sort;
    const char *name;
    tl_place place;
    tl_selector_sort source; /* of the first two, and of a TL_PICKED_NAME */
    const char *setting;     /* of a TL_PICKED_NAME */
    const tl_schema *schema; /* of a TL_PROPERTY_NAME */
    atomic_bool met;
    atomic_bool resembled; /* by a name that it may have been meant for */
    atomic_bool unset;     /* a Link has picked an object that has none of its properties */
    struct tl_mention *next;
} tl_mention;

/* The properties that hold a link's map, and then nothing, an object, or x and y. */
typedef struct {
    const char *properties[3];
    unsigned count;
    bool pixels; /* x and y count these, and not cells */
    tl_mention *mention;
} tl_link_rule;

/* Who set a severity. The later wins. */
typedef enum { TL_BY_DEFAULT, TL_BY_TILESET, TL_BY_CONFIG, TL_BY_CALLER } tl_author;

enum { TL_MAX_SETTINGS = TL_MAX_SELECTORS }; /* of each kind */

typedef struct {
    tl_severity severities[TL_RULES];
    tl_author authors[TL_RULES];
    tl_waiver *waivers;
    tl_mention *mentions;
    tl_buffer forbidden; /* of tl_forbidden */
    tl_solid_rules solids;
    tl_selectors picked[TL_PURPOSES];
    tl_link_rule links[TL_MAX_SETTINGS];     /* one for each selector for TL_FOR_LINK */
    const char *layers[TL_MAX_SETTINGS + 1]; /* NULL-ended */
    const char *map_name;                    /* the property by which links call a map; or NULL */
    bool diagonal, jumps, wall_jumps, hatches;
    int32_t jump_height, jump_gap;
    unsigned configured; /* a bit for each of these keys that a tileset cannot override */
    const tl_schema *schemas;
} tl_settings;

/* A finding of the baseline. */
typedef struct {
    uint64_t key;        /* of its rule, file and level */
    const char *message; /* without the level */
    size_t count, cell_count;
    const tl_cell *cells; /* sorted */
} tl_known;

typedef struct {
    const tl_known *first, *end;
} tl_known_range;

/* What a summary counts. */
typedef struct {
    size_t maps, starts, links, known;
    bool walk, blocked; /* a tileset's Walk, or a map's blocked cells, counted as solid */
    tl_buffer solids;   /* of tl_selector: so did these */
} tl_totals;

typedef struct tl_art_usage tl_art_usage;

/* Each map gets one of its own, so that threads need not share; see tl_validator_for_map. */
struct tl_validator {
    tl_context *ctx;
    tl_validator *root; /* the caller's, which may be this */
    tl_settings *settings;
    tl_buffer findings; /* of tl_finding */
    tl_totals totals;
    tl_intern used; /* layers and codes of a tileset that are on a map */
    bool map_seen;  /* `used` counts at least one map */
    tl_pool pool;

    /* Only in the root. */
    bool strict;
    tl_buffer passed;   /* the names of the inputs that gave no finding */
    tl_intern once;     /* fingerprints of what many maps may find */
    tl_buffer baseline; /* of tl_known, by key */
    tl_lock lock;       /* for `pool`, `folders` and `arts` while threads run */
    struct tl_folder *folders;
    tl_art_usage *arts;
};

/* The rule with that id; fails at `place` with a suggestion if there is none. */
bool tl_find_rule(tl_context *ctx, tl_place place, const char *id, tl_rule_id *rule);
/* Fills a NULL-ended list. */
void tl_list_rule_ids(const char *ids[TL_RULES + 1]);
const char *tl_severity_name(tl_severity severity);

/* Reads the tileset's settings, and checks the forbidden pairs against it. */
bool tl_read_settings(tl_validator *validator, const tl_tileset *tileset);
/* The tile that a Forbid names, by name or by ground code; or NULL. */
const tl_tile *tl_forbidden_tile(const tl_tileset *tileset, const char *name);
/* After the last map: complains of each Forbid that no map's art could tell. */
bool tl_check_forbidden_known(tl_validator *validator);

bool tl_add_mention(tl_validator *validator, tl_mention mention);
/* After the last map: complains of each mention that none of them had. */
bool tl_check_mentions(tl_validator *validator);

static inline bool tl_rule_on(const tl_validator *validator, tl_rule_id rule)
{
    return validator->settings->severities[rule] != TL_IGNORED;
}

static inline bool tl_rule_asked_for(const tl_validator *validator, tl_rule_id rule)
{
    return validator->settings->authors[rule] != TL_BY_DEFAULT;
}

/* An empty validator that borrows the settings, for tl_validator_clear. */
tl_validator tl_validator_for_map(tl_context *ctx, tl_validator *root, tl_settings *settings);
void tl_validator_clear(tl_validator *validator);
/* Copies its findings to the root, by rule, and adds up its totals. `file` is what it checked. */
bool tl_validator_merge(tl_validator *root, const tl_validator *own, const char *file,
                        const char *level);

/* Moves the findings of a validator that has checked a tileset to the root, in their order. */
bool tl_validator_take_findings(tl_validator *root, tl_validator *own);
/* Adds the tiles that one has seen in use to those of another. */
bool tl_validator_merge_usage(tl_validator *all, const tl_validator *own);

/* Records a finding about a file, unless its rule is off. The rule's remedy is appended. */
bool tl_add_finding(tl_validator *validator, tl_rule_id rule, tl_place place, const char *format,
                    ...) TL_PRINTF(4, 5);
/* The same with a complete message. */
bool tl_store_message(tl_validator *validator, tl_rule_id rule, const tl_message *message);
/* The same for a finding, which is copied. Its file and level are as reports give them. */
bool tl_store_finding(tl_validator *validator, tl_rule_id rule, tl_finding finding);
/* For a fault that keeps checks from being made: as tl_store_message, but if it is known or its
 * rule is off, says so as `unchecked`. */
bool tl_store_obstacle(tl_validator *validator, tl_rule_id rule, const tl_message *message);
/* The same for the context's error, as tl_validator_take_error. */
bool tl_take_obstacle(tl_validator *validator);
/* Whether it has a finding of that rule. */
bool tl_has_found(const tl_validator *validator, tl_rule_id rule);
/* Applies changed severities to the findings so far. */
void tl_regrade_findings(tl_validator *validator);
/* Notes that `file` was checked, given the size that `findings` had before. */
bool tl_note_checked(tl_validator *validator, const char *file, size_t size_before);
bool tl_finding_fails(const tl_validator *validator, const tl_finding *finding);

/* A path, and any other text, as reports give it; in the pool. */
const char *tl_report_path(tl_context *ctx, tl_pool *pool, const char *path);
const char *tl_report_text(tl_context *ctx, tl_pool *pool, const char *text);

/* What the baseline has for a rule in a file, and a level of it, as reports give those. */
tl_known_range tl_find_known(const tl_validator *validator, tl_rule_id rule, const char *file,
                             const char *level);
/* Whether it has a finding about the whole file with that message. */
bool tl_known_message(tl_known_range known, const char *message);
/* Whether it lists the cell or object; if `what` is not NULL, in a finding that says so.
 * Objects can share an id or a cell, so each entry stands for only one: `taken` has a flag for
 * each cell of the range, and is NULL if `cell` is no object. */
bool tl_known_cell(tl_known_range known, tl_cell cell, const char *what, bool *taken);
/* Whether it has a finding that says `what`, of more cells than it lists and at least `count`. */
bool tl_known_many(tl_known_range known, const char *what, size_t count);

/* What lies in and above a map's folder. */
typedef struct tl_folder {
    const char *path;
    const tl_schema *types;  /* of the nearest Tiled project */
    const tl_message *fault; /* why that cannot be read; or NULL */
    int depth;               /* below the top of a Git repository; or -1 */
    struct tl_folder *next;
} tl_folder;

/* Looks once for each folder, from any thread. `file` is as from tl_report_path. */
const tl_folder *tl_folder_of(tl_validator *validator, const char *file);

/* A file as from tl_report_path, but from the top of the Git repository, if there is one. */
const char *tl_path_in_repository(tl_context *ctx, tl_pool *pool, const char *file);

/* Parts of messages. */
#define TL_MORE_OF_THE_LIKE ", and more of the like"
tl_hint tl_tile_phrase(const tl_tile *tile);

/* Whether the maps of a world or project fit into one picture. */
bool tl_check_world_drawing(tl_validator *validator, const tl_map *world);

/* The rules about a tileset. */
bool tl_check_masks(tl_validator *validator, const tl_tileset *tileset, const tl_masks *masks);
bool tl_check_atlases(tl_validator *validator, const tl_tileset *tileset, const char *folder);
bool tl_check_unused_tiles(tl_validator *validator, const tl_tileset *tileset);

/* art_usage.c. The same for maps' own art: notes a map's, from any thread; reports on all so far;
 * and forgets them. */
bool tl_count_art_usage(tl_validator *validator, const tl_map *map);
bool tl_check_art_usage(tl_validator *root);
void tl_forget_art_usage(tl_validator *root);

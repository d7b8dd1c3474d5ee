/* One map being checked. A rule notes cells or objects under causes of its own numbering, and
 * then has each cause reported as one finding. */
#ifndef TL_CHECK_H
#define TL_CHECK_H

#include "validate/validator.h"

enum {
    TL_CAUSES = TL_CODES * TL_CODES,
    TL_MAX_TALLIES = 20, /* further causes share one finding, so that a report stays short */
    TL_NAMED_PLACES = 5  /* in a message */
};

typedef struct {
    unsigned cause;
    size_t count;
    tl_cell cells[TL_MAX_LISTED_CELLS], last;
    const tl_object *objects[TL_NAMED_PLACES]; /* all NULL if cells are counted */
} tl_tally;

/* Where one can walk: a byte per cell, with a blocked border. The low bits are the sides through
 * which the cell can be entered. */
enum { TL_REACHED = 16, TL_RETURNS = 32 };
typedef struct {
    uint8_t *plane; /* NULL if the map has no start to set out from */
    size_t stride;
    bool one_way; /* if false, TL_RETURNS is not set, for it would equal TL_REACHED */
    const tl_object *first_start;
    uint8_t *apart; /* for each object: 1 if it is a start that the first is not joined with */
} tl_reach;

typedef struct {
    tl_validator *validator;
    const tl_map *map;
    const tl_tileset *tileset; /* NULL only for the rules that need none */
    tl_code_set codes;
    tl_reach reach;
    uint8_t *hits;             /* a spare row, for tl_note_row */
    uint8_t *marks;            /* for the picture; or NULL */
    bool part_shows[TL_CODES]; /* of the layer that is searched for broken objects */
    tl_pool pool;

    tl_rule_id rule;
    tl_waiver *waivers; /* those for this rule and map */
    tl_tally tallies[TL_MAX_TALLIES + 1];
    unsigned tally_count;
    uint8_t tally_of[TL_CAUSES]; /* from 1 */
} tl_check;

/* Makes `rule` the one that notes and waivers are about. */
bool tl_begin_rule(tl_check *check, tl_rule_id rule);
bool tl_object_waived(const tl_check *check, const tl_object *object);

/* `layer` counts from 0. */
void tl_note_cell(tl_check *check, unsigned cause, unsigned layer, uint32_t x, uint32_t y);
/* Notes each cell of a row for which `hits` is 1 rather than 0. */
void tl_note_row(tl_check *check, unsigned cause, unsigned layer, uint32_t y);
void tl_note_object(tl_check *check, unsigned cause, const tl_object *object);

/* Says what is wrong; the places and the remedy are appended. */
typedef tl_hint tl_cause_phrase(const tl_check *check, unsigned cause);
bool tl_report_causes(tl_check *check, tl_cause_phrase *phrase);

typedef enum { TL_START, TL_ITEM, TL_SPAWN, TL_TRIGGER, TL_OTHER_KIND } tl_kind;
tl_kind tl_kind_of(const tl_object *object);
const char *tl_kind_name(unsigned kind);

static inline bool tl_on_map(const tl_map *map, int64_t x, int64_t y)
{
    return x >= 0 && y >= 0 && x < map->width && y < map->height;
}

/* Fills `reach`. */
bool tl_find_reach(tl_check *check);

static inline uint8_t *tl_reach_at(const tl_reach *reach, int64_t x, int64_t y)
{
    return reach->plane + (size_t)(y + 1) * reach->stride + (size_t)(x + 1);
}

/* The rules about cells. */
bool tl_check_unknown_codes(tl_check *check);
bool tl_check_forbidden_neighbours(tl_check *check);
bool tl_check_equal_heights(tl_check *check);
bool tl_check_ground_holes(tl_check *check);
bool tl_check_broken_objects(tl_check *check);
bool tl_check_specks(tl_check *check);

/* The rules about objects. */
bool tl_check_objects_outside(tl_check *check);
bool tl_check_objects_blocked(tl_check *check);
bool tl_check_duplicate_objects(tl_check *check);
bool tl_check_no_start(tl_check *check);

/* The rules that need `reach`. */
bool tl_check_unreachable_objects(tl_check *check);
bool tl_check_unreachable_areas(tl_check *check);
bool tl_check_one_way_traps(tl_check *check);
bool tl_check_starts_disconnected(tl_check *check);

#endif

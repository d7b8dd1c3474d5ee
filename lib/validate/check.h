/* One map being checked. A rule notes cells or objects under causes of its own numbering, and
 * then has each cause reported as one finding. */
#pragma once
#include "validate/level.h"

enum {
    TL_MAX_TALLIES = 20, /* further causes share one finding, so that a report stays short */
    TL_NAMED_PLACES = 5  /* in a message */
};

typedef struct {
    uint64_t cause;
    tl_hint what; /* empty unless it was noted with the cause */
    size_t count;
    tl_cell cells[TL_MAX_LISTED_CELLS], last;
    const tl_level_object *spots[TL_NAMED_PLACES]; /* all NULL if cells are counted */
} tl_tally;

typedef struct {
    tl_validator *validator;
    tl_level *level;
    uint8_t *hits; /* a spare row, for tl_note_row */
    tl_pool pool;

    /* Only while the map itself is at hand. */
    const tl_map *map;
    const tl_tileset *tileset; /* NULL only for the rules that need none */
    const tl_folder *folder;
    tl_buffer *used; /* for each layer, as from tl_map_find_values */
    bool *kits;      /* by first code, of the layer that is searched for broken objects */

    tl_rule_id rule;
    tl_buffer waivers; /* pointers to those for this rule and map */
    tl_known_range known;
    bool *taken; /* for tl_known_cell */
    tl_tally tallies[TL_MAX_TALLIES + 1];
    unsigned tally_count;
} tl_check;

/* Makes `rule` the one that notes and waivers are about. */
bool tl_begin_rule(tl_check *check, tl_rule_id rule);
bool tl_map_waived(const tl_check *check);
bool tl_spot_waived(const tl_level *level, tl_rule_id rule, const tl_level_object *spot);

/* `layer` counts from 0. */
void tl_note_cell(tl_check *check, uint64_t cause, unsigned layer, uint32_t x, uint32_t y);
/* Notes each cell of a row for which `hits` is 1 rather than 0. */
void tl_note_row(tl_check *check, uint64_t cause, unsigned layer, uint32_t y);
void tl_note_spot(tl_check *check, uint64_t cause, const tl_level_object *spot);
/* Notes a fault of an object that is a cause of its own. */
void tl_note_fault(tl_check *check, const tl_level_object *spot, tl_hint what);

/* Says what is wrong; the places and the remedy are appended. It may be NULL for faults. */
typedef tl_hint tl_cause_phrase(const tl_check *check, const tl_tally *tally);
bool tl_report_causes(tl_check *check, tl_cause_phrase *phrase);
/* Reports what is wrong with the map as a whole, at a line or else at its first layer. */
bool tl_report_map(tl_check *check, unsigned line, tl_hint what);

/* Whether the rule in hand would report what the level's `guess` is about; and the one finding that
 * stands for all such. */
bool tl_rests_on_guess(const tl_check *check);
bool tl_report_guess(const tl_level *level, tl_validator *validator);

const char *tl_role_name(uint64_t role);

/* False for a reference between the entities of one LDtk level, which is mostly wiring. */
static inline bool tl_is_way(const tl_level *level, const tl_link *link)
{
    return link->to != TL_TO_UID || link->spot->role == TL_LINK || link->target != level;
}

bool tl_has_ways(const tl_level *level);

/* Runs the rules that need the whole game. */
bool tl_check_walked(tl_level *level);

/* The rules about cells. */
bool tl_check_unknown_codes(tl_check *check);
bool tl_check_free_tiles(tl_check *check);
bool tl_check_forbidden_neighbours(tl_check *check);
bool tl_check_equal_heights(tl_check *check);
bool tl_check_ground_holes(tl_check *check);
bool tl_check_broken_objects(tl_check *check);
bool tl_check_specks(tl_check *check);

/* The rules about objects. */
bool tl_check_objects_outside(tl_check *check);
bool tl_check_objects_blocked(tl_check *check);
bool tl_check_duplicate_objects(tl_check *check);
bool tl_check_duplicate_ids(tl_check *check);
bool tl_check_conflicts(tl_check *check);
bool tl_check_unknown_kinds(tl_check *check);
bool tl_check_properties(tl_check *check);
bool tl_check_references(tl_check *check);

/* The rules about what a map needs beside its cells. */
bool tl_check_layers(tl_check *check);
bool tl_check_pictures(tl_check *check);
bool tl_check_missing_files(tl_check *check);
bool tl_check_unknown_parts(tl_check *check);
bool tl_check_paths(tl_check *check);

/* The rule about drawing, and what it knows of pictures. */
bool tl_check_drawing(tl_check *check);
/* Fails if a picture is damaged behind its header. A sound one is read once. */
bool tl_picture_is_sound(tl_context *ctx, tl_shelf *shelf, const char *path);

/* The rules that need the whole game. */
bool tl_check_links(tl_check *check);
bool tl_check_link_cases(tl_check *check);
bool tl_check_unreachable_objects(tl_check *check);
bool tl_check_unreachable_areas(tl_check *check);
bool tl_check_one_way_traps(tl_check *check);
bool tl_check_starts_disconnected(tl_check *check);
bool tl_check_unreachable_map(tl_check *check);
bool tl_check_unchecked(tl_check *check);
bool tl_check_no_start(tl_check *check);

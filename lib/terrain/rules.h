/* The rules that turn colours into tiles. */
#pragma once
#include "base/ini.h"
#include "base/intern.h"
#include "tileset/tileset.h"
#include <tileloom/terrain.h>

enum { TL_MAX_CHOICES = 16, TL_MAX_RULES = 4096, TL_KEEP = 0 };

typedef struct {
    uint16_t code;
    uint16_t bound;         /* it is chosen by the rolls below this that no earlier choice took */
    uint16_t columns, rows; /* the cells that it takes */
} tl_choice;

/* What a rule does to one layer. Number TL_KEEP has no choices, and leaves the cell alone. */
typedef struct {
    uint16_t vote; /* the code that its pixels vote for */
    uint16_t count;
    uint32_t ground; /* the rule's outcome for the ground, if both scatter; or TL_KEEP */
    tl_choice choices[TL_MAX_CHOICES];
} tl_outcome;

/* What is written after @. */
typedef struct {
    const char *kind, *name;
} tl_label;

/* What is written after that. */
typedef struct {
    bool each; /* cell gets an object, and not only each patch */
    tl_properties properties;
} tl_object_details;

/* The objects of a rule. List 0 is empty. */
typedef struct {
    uint32_t count;
    uint32_t labels[TL_MAX_CHOICES], details[TL_MAX_CHOICES];
} tl_object_list;

typedef struct {
    bool whole; /* a whole colour, or else a range of red */
    tl_color color;
    uint8_t low, high;
    const char *key, *value;
    unsigned line;
    uint32_t objects; /* the number of its list */
    uint32_t outcomes[TL_MAX_LAYERS];
} tl_paint_rule;

typedef struct {
    tl_buffer rules;
    int32_t tolerance;
    /* Each NULL, or for every code: */
    uint16_t *priority;     /* greater wins; 0 for none */
    bool *in_large_picture; /* whether it is a cell of one that the rules place */
} tl_rule_section;

struct tl_paint_rules {
    const char *path;
    uint32_t seed;
    unsigned layer_count;
    tl_rule_section sections[TL_MAX_LAYERS];
    unsigned most_rows; /* that a picture takes */
    tl_intern outcomes, object_lists;
    tl_buffer labels, details;
    tl_intern label_prints, detail_prints; /* a fingerprint of each */
    tl_pool pool;
};

static inline const tl_outcome *tl_outcome_of(const tl_paint_rules *rules, uint32_t number)
{
    return (const tl_outcome *)rules->outcomes.keys.data + number;
}

/* For [Rule] sections, which write tiles as a painting's ground rules do. These start rules without
 * any section, read what follows an = into their outcomes, and read one name or code. */
tl_paint_rules *tl_paint_rules_new(tl_context *ctx, const char *path, const tl_tileset *tileset);
bool tl_read_right_side(tl_context *ctx, tl_paint_rules *rules, const tl_tileset *tileset,
                        const tl_ini_entry *entry, tl_paint_rule *rule);
bool tl_read_tile_name(tl_context *ctx, const tl_tileset *tileset, const tl_ini_entry *entry,
                       char *text, unsigned *layer, tl_choice *tile);
/* Like tl_next_item, but a separator within quotes is part of a name. */
char *tl_next_term(char **list, char separator);

/* read_object.c. Adds to a list what follows an @: a kind, perhaps a name, and details. */
bool tl_read_rule_object(tl_context *ctx, tl_paint_rules *rules, tl_place place, char *text,
                         tl_object_list *list);
/* Gives the index of a label that some rule has, and else false. */
bool tl_find_label(const tl_paint_rules *rules, tl_label label, uint32_t *index);

/* The greatest difference in red, green or blue. */
static inline int tl_color_distance(tl_color a, tl_color b)
{
    int red_green = TL_MAX(abs(a.r - b.r), abs(a.g - b.g));
    return TL_MAX(red_green, abs(a.b - b.b));
}

/* Counts colours in order of arrival. Start from {.colors.key_size = sizeof(tl_color)}. */
typedef struct {
    tl_intern colors;
    tl_buffer counts; /* tl_color_count */
} tl_color_tally;
bool tl_tally_color(tl_context *ctx, tl_color_tally *tally, tl_color_count seen);
/* Sorts the counts, the commonest first. Nothing may be added afterwards. */
tl_color_count *tl_tally_sorted(tl_color_tally *tally, size_t *count);

/* A map, layer, tileset, tile or object as a list of facts, which mean the same on every side of a
 * match. The lists of two records of one sort run in step. */
#pragma once
#include "diff/match.h"
#include "map/records.h"

typedef struct {
    const tl_field *field; /* what it stands for, which lies at `offset` in tl_facts.as */
    size_t offset, size;
    tl_property value; /* named as reports name it */
    uint64_t identity; /* decides instead of the value, unless it is 0 or hashes a list */
    tl_point shift;    /* for the places in a list */
    bool unsaid;       /* the file does not say */
} tl_fact;

typedef struct {
    tl_match *match;
    unsigned side;
    union {
        tl_map map;
        struct {
            tl_stratum stratum;
            uint32_t parent; /* a row, or TL_ABSENT */
        };
        tl_art art;
        tl_art_tile tile;
        struct {
            tl_object object; /* in the match's cells and pixels */
            tl_shape shape;   /* whose stratum is a row */
        };
    } as;
    tl_fact facts[TL_MAX_KEYS];
    size_t count;
    tl_properties properties, extras;
} tl_facts;

/* `shaped` is whether all of the object's row have a shape. */
void tl_map_facts(tl_match *m, unsigned side, tl_facts *r);
void tl_stratum_facts(tl_match *m, unsigned side, uint32_t index, tl_facts *r);
void tl_art_facts(tl_match *m, unsigned side, uint32_t index, tl_facts *r);
void tl_tile_facts(tl_match *m, unsigned side, const tl_art_tile *tile, tl_facts *r);
void tl_object_facts(tl_match *m, unsigned side, uint32_t index, bool shaped, tl_facts *r);
bool tl_row_is_shaped(const tl_match *m, tl_roster_row object);

/* Steps through the tiles that any of the arts has an entry for. An art may be NULL. Start with
 * `next` zeroed. A tile without an entry is given as a blank one. */
bool tl_next_tiles(const tl_art *const arts[], unsigned count, size_t next[], tl_art_tile tiles[]);

/* Likewise through the properties of any of the lists, with NULL where one lacks it. */
bool tl_next_properties(const tl_properties lists[], unsigned count, size_t next[],
                        const tl_property *found[]);

bool tl_same_fact(const tl_facts *a, const tl_facts *b, size_t index);
/* Either property may be NULL. */
bool tl_same_property(const tl_facts *a, const tl_property *of_a, const tl_facts *b,
                      const tl_property *of_b);
/* Bookkeeping does not count. */
bool tl_same_properties(const tl_facts *a, tl_properties of_a, const tl_facts *b,
                        tl_properties of_b);
bool tl_same_path(const tl_match *m, unsigned a, const char *of_a, unsigned b, const char *of_b);
uint64_t tl_hash_properties(tl_properties properties, uint64_t seed);

/* Goes on from an earlier hash. As the seed of tl_hash, a small number and a short text can cancel
 * each other out: "bg1" with 1 gives the same as "bg3" with 3. */
static inline uint64_t tl_hash_on(const void *bytes, size_t size, uint64_t seed)
{
    return tl_hash((uint64_t[]){tl_hash(bytes, size, 0), seed}, 2 * sizeof(uint64_t), 0);
}

static inline uint64_t tl_hash_text(const char *text, uint64_t seed)
{
    return tl_hash_on(text ? text : "", text ? strlen(text) : 0, seed);
}

/* A property's or a fact's value as a reader wants it, in the pool; NULL on failure. */
const tl_property *tl_shown_property(const tl_facts *r, const tl_property *property);
const tl_property *tl_shown_fact(const tl_facts *r, size_t index);
/* False for a list that is too long to show. */
bool tl_fact_is_shown(const tl_fact *fact);

/* As in "desert 12 (wall), flipped left to right". `art` is a row of the match's arts. */
const char *tl_tile_name(const tl_match *m, uint32_t art, uint32_t id, uint32_t flips);
const char *tl_flips_name(uint32_t flips);

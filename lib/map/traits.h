/* How a map behaves, by where it comes from. Other code asks for these facts, and never which
 * editor has made the map. */
#pragma once
#include "map/values.h"
#include <tileloom/map.h>

/* The property that marks what Tileloom has written for Tiled, and its values on maps, layers and
 * tiles: see tileloom-exports(5). */
#define TL_MARK "tileloom"
#define TL_MARKED_MAP "map"
#define TL_MARKED_EDITS "edits"
#define TL_MARKED_TRANSITIONS "transitions"
#define TL_MARKED_BACKDROP "backdrop"
#define TL_MARKED_BLOCKED "blocked"
#define TL_MARKED_ERASER "eraser"
#define TL_MARKED_RIMS "rims"
#define TL_MARKED_FLAT "flat"
#define TL_MARKED_BRIDGE "bridge"
#define TL_MARKED_BRIDGED "bridged" /* a tile that lies under a bridge */
#define TL_MARKED_NAMED "named"     /* a layer that is really called "Layer N" */

/* True if they have the mark: with this value, or with any for NULL. */
bool tl_has_mark(tl_properties properties, const char *mark);
/* True if `name` is what an unnamed layer with this index is exported as. */
bool tl_is_stand_in_name(const char *name, unsigned layer);

typedef struct {
    /* Its strata say more than its layers in their order, as those of any editor's map do. */
    bool arranged;
    /* Its cells name tiles of its arts, with or without pictures, and their codes are incidental.
     */
    bool by_tile;
    /* It has an art that gives its codes their pictures. */
    bool carries_pictures;
    /* It is a level of a project, and known by its name there. The project itself declares its
     * classes, and the ids of its layers and objects are only their positions. */
    bool level;
    /* A layer or object that has an id keeps it when others come and go. */
    bool lasting_ids;
} tl_traits;

tl_traits tl_traits_of(const tl_map *map);
/* True if there is a usual stratum for each layer in turn, and no other. */
bool tl_has_usual_strata(const tl_map *map);
/* True if it has an art whose tiles cells or objects can name. */
bool tl_has_named_tiles(const tl_map *map);
/* The art that gives the codes of a layer their pictures; or NULL. */
const tl_art *tl_art_of_codes(const tl_map *map, unsigned layer);

static inline bool tl_has_parallax(const tl_stratum *stratum)
{
    return tl_property_find(stratum->extras, "parallaxx") ||
           tl_property_find(stratum->extras, "parallaxy");
}

/* True if the object's file states its cell by rules of its own, and its id is only a position. */
static inline bool tl_is_placed_by_level(const tl_shape *shape)
{
    return *shape->uid;
}

/* In an export, some layers only complete another's picture. They mean nothing to the game. */
static inline bool tl_is_trimming(const tl_stratum *stratum)
{
    return tl_has_mark(stratum->properties, TL_MARKED_TRANSITIONS);
}

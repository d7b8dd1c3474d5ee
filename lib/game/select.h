/* Selectors: how settings pick things of a map, as in "layer Walls". See SELECTORS in
 * tileloom-ini(5). */
#pragma once
#include "tileset/tileset.h"

typedef enum {
    TL_SELECT_LAYER,    /* all that lies on it */
    TL_SELECT_PROPERTY, /* tiles, objects and layers for which it is true, or as in NAME=VALUE */
    TL_SELECT_KIND,     /* objects, and tiles of that class */
    TL_SELECT_VALUE,    /* cells, by the name or number of their value, or as LAYER:VALUE */
    TL_SELECT_NAME,     /* objects */
    TL_SELECT_TILE,     /* by name or class, or as TILESET:ID or TILESET:FIRST-LAST */
    TL_SELECT_SHAPES    /* tiles' collision shapes; it has no name, and only Solid takes it */
} tl_selector_sort;

/* "layer" and so on, NULL-ended. */
extern const char *const tl_selector_words[];

typedef struct {
    tl_selector_sort sort;
    const char *name; /* matches in any case; a closing * stands for any rest */
} tl_selector;

enum { TL_MAX_SELECTORS = 64 };

typedef struct {
    tl_selector items[TL_MAX_SELECTORS];
    size_t count;
} tl_selectors;

/* Reads "SORT NAME", or a kind that is one word or in quotes. The name lies in `text`, which is
 * changed. False, and no error, if it is neither. */
bool tl_scan_selector(char *text, tl_selector *selector);
/* The same with a copy in the pool, and an error at `place`. */
bool tl_parse_selector(tl_context *ctx, tl_pool *pool, tl_place place, const char *text,
                       tl_selector *selector);
/* Fails at `place` if the list is full; `setting` names the list. */
bool tl_add_selector(tl_context *ctx, tl_place place, const char *setting, tl_selectors *list,
                     tl_selector selector);

/* A tile's property that lists the selectors which picked it before it was packed. */
#define TL_PICKED_BY "picked_by"
#define TL_BETWEEN_PICKERS "; "
/* A packed layer's property: the name by which selectors know it, instead of its own. */
#define TL_PICKED_AS "picked_as"
/* A packed map has this property if the settings pick cells by a value. */
#define TL_RENUMBERED "tiles_renumbered"

/* A bit for each selector of a list that picks a thing; so 0 if none does. */
typedef uint64_t tl_picks;

/* Those of one sort that match a name. */
tl_picks tl_select_named(const tl_selectors *list, tl_selector_sort sort, const char *name);
/* A tile of a map's own art. */
tl_picks tl_select_art_tile(const tl_selectors *list, const tl_art *art, uint32_t id);
/* A tile that an object or a stamp shows. Only `tile` picks it, for those have their own kinds and
 * properties. */
tl_picks tl_select_shown_tile(const tl_selectors *list, const tl_map *map, tl_tile_ref tile);

/* In these, `tileset` is the one that the map is drawn from, or NULL. */

/* All that lies on a layer. */
tl_picks tl_select_layer(const tl_selectors *list, const tl_stratum *stratum,
                         const tl_tileset *tileset);
/* A code on the layer with that index: by its number, or its tile in the tileset. */
tl_picks tl_select_code(const tl_selectors *list, const tl_tileset *tileset, unsigned layer,
                        uint32_t code);
/* What a cell holds, as tl_select_code. Once a map is packed, its codes mean nothing. */
tl_picks tl_select_cell(const tl_selectors *list, const tl_map *map, const tl_tileset *tileset,
                        unsigned layer, tl_content content);
/* An object, also by its layer or the tile that it shows. */
tl_picks tl_select_object(const tl_selectors *list, const tl_map *map, const tl_object *object);
/* True if the map or its art has what the selector names, even unused or set to false. */
bool tl_selector_is_known(tl_selector selector, const tl_map *map, const tl_tileset *tileset);

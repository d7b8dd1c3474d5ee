/* What is kept of a map once it is read: enough to follow links through a whole game. */
#pragma once
#include "validate/validator.h"

typedef enum { TL_START, TL_ITEM, TL_SPAWN, TL_TRIGGER, TL_LINK, TL_OTHER_ROLE } tl_role;

/* An object. */
typedef struct {
    const char *kind, *name, *uid, *waive;
    uint32_t id; /* or 0 */
    int32_t x, y;
    unsigned line;
    tl_role role;
    bool solid;   /* so it is touched from beside it */
    bool crowded; /* and so is one that stands clear of the solid object which blocks its cell */
    bool beyond;  /* it lies past the map's edge, so a wall on its cells shuts it off */
    bool leads_nowhere; /* it is a link with none of its properties set: a place to arrive */
    tl_picks waived;    /* among the selectors for TL_FOR_WAIVE */
    bool apart;         /* it is a start that the first is not joined with */
    tl_outline outline; /* without points, `cells` counts */
    tl_box cells;
    const char *address; /* its own value of a property by which links name an object; or NULL */
} tl_level_object;

typedef struct tl_level tl_level;
typedef struct tl_jumps tl_jumps;

typedef struct {
    const tl_level_object *spot; /* NULL for a step over the edge to a neighbouring level */
    enum { TL_TO_STARTS, TL_TO_CELL, TL_TO_NAME, TL_TO_ID, TL_TO_UID } to;
    const char *map;  /* a name; with TL_TO_UID, a level's uid; NULL for its own */
    const char *name; /* or uid, of the object */
    int32_t x, y;
    bool pixels; /* x and y count these, until the target is known */
    uint32_t id;
    tl_rule_id rule; /* that `fault` breaks */
    const char *fault;

    /* Once the game is complete. */
    tl_level *target;        /* or NULL */
    uint8_t *from, *arrival; /* cells of the planes; `from` only without a spot */
    uint8_t side;            /* without a spot: by which `arrival` is entered */
    bool miscased;           /* `map` differs in case from the name of its target */
    bool unread;             /* it has no target, but there is such a file */
    bool followed;
} tl_link;

/* A cell from which a link can be taken, as its position in the plane. */
typedef struct {
    uint32_t cell, link;
} tl_link_gate;

typedef struct {
    uint32_t first, end; /* positions in the plane */
} tl_stretch;

/* A plane's low bits are the sides through which a cell can be entered. */
enum { TL_REACHED = 16, TL_RETURNS = 32, TL_RESTED = 64 /* with Jump: stood in, or held on to */ };

/* What else a cell is to a player that jumps. */
enum {
    TL_CLIMBABLE = 1,
    TL_FOOTHOLD = 2, /* it can be stood on, even if it can be entered from above */
    TL_FATAL = 4,    /* so is the border under the map */
    TL_EXIT = 8,     /* a link or a trigger takes it */
    TL_PIERCED = 16  /* it is solid, but can be climbed */
};

struct tl_level {
    tl_validator validator;
    const char *source;      /* as it was opened */
    const char *file, *name; /* as reports give them; only a level of a project has a name */
    const char *uid;
    const char *world; /* the file of the world or project that gives its place; or NULL */
    const char *alias; /* what MapName calls it; or NULL */
    const char *guess; /* a message, if its walls are guessed; or NULL */
    bool quiet;        /* it is only there for the sake of others */
    bool unreadable;   /* and nothing below is set */
    bool own_art;
    bool lacks_files; /* it was read without a tileset or template that it names */
    bool anything_solid;
    tl_projection projection;
    int32_t x, y; /* in its world */
    unsigned line;
    uint32_t *lines;        /* of the ground's rows; or NULL */
    tl_level_object *spots; /* one for each object, then for each cell that is a start or an item */
    size_t spot_count;
    tl_buffer links;         /* of tl_link */
    const char **neighbours; /* the uids of the levels at its edges, NULL-ended; or NULL */
    uint8_t *marks;          /* for the picture; or NULL */

    uint8_t *plane; /* a byte for each cell, and a blocked border; NULL if nobody walks */
    size_t stride;
    uint8_t *grips;   /* laid out like the plane; NULL unless the player jumps */
    tl_jumps *jumps;  /* the search for those; or NULL */
    uint8_t **waived; /* likewise, what each selector for TL_FOR_WAIVE picks; NULL without any */
    bool one_way;     /* if false, TL_RETURNS is not set, for it would equal TL_REACHED */
    const tl_level_object *first_start;
    bool has_start, has_arrival;
    bool entered; /* from a start of the game */
    bool lost;    /* the game has starts, and none leads here */
    bool waiting; /* to have its links followed */
    /* If it is lost: a link to it that is out of reach on a map that is not, and that map. */
    const tl_level_object *missed_door;
    const tl_level *missed_on;

    tl_intern index; /* of the spots' names and ids, once one is searched for */
    tl_buffer indexed;

    unsigned searches; /* so often all its links were tried */
    tl_buffer gates;   /* of tl_link_gate, by cell; empty until that has become too often */
    tl_buffer fresh;   /* of tl_stretch: if there are gates, what has been reached of late */

    tl_footprint footprint;
    tl_buffer seeds;
    tl_pool pool;
};

/* For tl_level_free. `name` is that of an LDtk level, or empty. */
tl_level *tl_level_new(tl_validator validator, const char *source, const char *name);
/* Frees all but its names, its findings and its totals. */
void tl_level_shed(tl_level *level);
void tl_level_free(tl_level *level);

/* Sets the spots, the links and, if `walkable`, the plane. `tileset` may be NULL. */
bool tl_level_survey(tl_level *level, const tl_map *map, const tl_tileset *tileset, bool walkable,
                     const tl_folder *folder);
/* Its parts that apply Open, Climb, Lift, Platform and Deadly to the plane, and that set `guess`.
 */
bool tl_find_grips(tl_level *level, const tl_collision *solid);
bool tl_find_guess(tl_level *level, const tl_collision *solid);
/* Its part that finds the links, and the Links that pick an object. */
tl_picks tl_pick_links(const tl_settings *settings, const tl_map *map, const tl_object *object);
bool tl_find_links(tl_level *level, const tl_map *map, const tl_folder *folder);

/* Its part that notes which of the settings' names the map has. */
void tl_meet_mentions(const tl_level *level, const tl_map *map, const tl_tileset *tileset,
                      const tl_folder *folder);

/* Surveys a map, and runs the rules that need no other. `cache` is a path, or NULL. Without a
 * tileset, `own_art` says whether the map can do without one. */
bool tl_inspect_map(tl_level *level, const tl_map *map, const tl_tileset *tileset,
                    const char *cache);

static inline bool tl_on_level(const tl_level *level, int64_t x, int64_t y)
{
    return x >= 0 && y >= 0 && x < level->projection.width && y < level->projection.height;
}

static inline size_t tl_plane_size(const tl_level *level)
{
    return (level->projection.height + (size_t)2) * level->stride;
}

static inline size_t tl_plane_position(const tl_level *level, int64_t x, int64_t y)
{
    return (size_t)(y + 1) * level->stride + (size_t)(x + 1);
}

static inline uint8_t *tl_plane_at(const tl_level *level, int64_t x, int64_t y)
{
    return level->plane + tl_plane_position(level, x, y);
}

static inline bool tl_is_side_view(const tl_level *level)
{
    return level->validator.settings->jumps && level->projection.grid.orientation == TL_ORTHOGONAL;
}

/* The box around a spot, in cells. On a staggered map, those are only their size in pixels. */
typedef struct {
    tl_point least, most;
} tl_extent;

tl_extent tl_spot_extent(const tl_level *level, const tl_level_object *spot);
/* In the map's picture. */
tl_point tl_spot_middle(const tl_level *level, const tl_level_object *spot);
/* In an editor, a way out may lie just beyond the edge, and a start in the sky above the map. Such
 * a spot is given the nearest cells. */
void tl_pull_onto_map(const tl_level *level, tl_level_object *spot);

typedef struct {
    const tl_selectors *selectors;
    uint8_t *marks; /* laid out like the plane */
    uint8_t mark;   /* the bits to set there */
    bool middles;   /* an area marks only the cells whose middle it covers, if there are any */
    bool opens;     /* an object leaves out the blocked cells that it only grazes */
} tl_marking;

/* Marks the tiles that are picked; one spot, whatever the selectors; and both tiles and objects. */
bool tl_mark_cells(tl_level *level, const tl_map *map, const tl_tileset *tileset, tl_marking m);
bool tl_mark_spot(tl_level *level, const tl_level_object *spot, tl_marking m);
bool tl_mark_picked(tl_level *level, const tl_map *map, const tl_tileset *tileset, tl_marking m);
void tl_mark_footprint(const tl_level *level, tl_marking m);
/* Makes the open cells climbable to which a Lift or a Platform carries the player. */
bool tl_mark_lifts(tl_level *level, const tl_collision *solid, uint8_t *grips);
/* Whether they pick what a cell holds, its layer's name aside. */
bool tl_picks_content(const tl_selectors *selectors, const tl_map *map, const tl_tileset *tileset,
                      unsigned layer, tl_content content);

/* Sets the level's footprint to the cells that a spot touches. */
bool tl_find_footprint(tl_level *level, const tl_level_object *spot);

/* Finds a cell of the plane that a spot takes and that has one of the bits `wanted`, or any for 0;
 * else NULL. With `beside`, the neighbours of its blocked cells count too. */
bool tl_find_cell(tl_level *level, const tl_level_object *spot, uint8_t wanted, bool beside,
                  uint8_t **cell);

/* Adds the gates of the link with this number. */
bool tl_add_gates(tl_level *level, uint32_t number);

typedef enum { TL_SPOT_NAME, TL_SPOT_UID, TL_SPOT_ID } tl_spot_key;

/* Finds the first spot with that name or else address in any case, with that uid, or with that id;
 * else NULL. It gives `shunned` only if there is no other. */
bool tl_find_spot(tl_level *level, tl_spot_key by, const char *text, uint32_t id,
                  const tl_level_object *shunned, const tl_level_object **spot);

/* Spreads TL_REACHED or TL_RETURNS from a cell of the plane, which may be NULL. */
bool tl_flood(tl_level *level, uint8_t flag, uint8_t *cell);
/* The same from all starts. TL_REACHED comes first. */
bool tl_flood_from_starts(tl_level *level, uint8_t flag);

/* These need `grips`. The first two spread TL_REACHED: from a player that is set down in a cell,
 * and over the edge to a neighbouring level, where `gained` tells if that has got it any further.
 */
bool tl_jump_from(tl_level *level, const uint8_t *cell);
bool tl_jump_across(tl_level *level, const tl_link *link, bool *gained);
/* These spread TL_RETURNS: from a cell, and from all where the player leaves the map or dies. */
bool tl_jump_to(tl_level *level, const uint8_t *cell);
bool tl_jump_to_exits(tl_level *level);
/* Whether the player can stand in an open cell, or hold on there. */
bool tl_gives_rest(const tl_level *level, const uint8_t *cell);

/* Where a player that is set down in a cell comes to rest. Without `grips`, or for NULL, there.
 */
uint8_t *tl_landing(const tl_level *level, uint8_t *cell);
void tl_forget_jumps(tl_level *level);

/* Maps that links may join. Start from TL_NO_LEVELS. */
typedef struct {
    tl_buffer levels; /* pointers, which it borrows */
    tl_intern keys;   /* of their names */
    tl_buffer named;  /* for each key, its level or NULL */
    size_t searched;  /* levels */
    tl_pool pool;
} tl_level_set;

#define TL_NO_LEVELS ((tl_level_set){.keys.key_size = 2 * sizeof(uint64_t)})

/* Adds a level, unless the game has it already: then it is made quiet. Only the maps that the
 * caller `named` can be found by their bare names. */
bool tl_level_set_add(tl_context *ctx, tl_level_set *game, tl_level *level, bool named);
/* Adds to `paths` the files that links lead to, and that it neither has nor has asked for. */
bool tl_level_set_wants(tl_context *ctx, tl_level_set *game, tl_buffer *paths);
/* Finds where each link arrives, or its fault. */
bool tl_level_set_join(tl_context *ctx, tl_level_set *game);
/* Joins the levels, walks through them, and runs the rules that need that. */
bool tl_level_set_check(tl_context *ctx, tl_level_set *game);
void tl_level_set_free(tl_level_set *game);

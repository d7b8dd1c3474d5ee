/* Finding the map and the cell that each link leads to. */
#include "validate/level.h"
#include <stdio.h>

/* A key says what sort of name it is, so that the sorts do not meet. */
typedef enum {
    PATH,
    LEVEL,
    BARE_NAME,
    UID,
    ALIAS,
    FOLDER,
    ANY_CASE = 8 /* is added to one */
} sort;

static void make_key(sort s, const char *scope, const char *name, size_t length, uint64_t key[2])
{
    uint8_t folded[256];
    if (s & ANY_CASE && length <= sizeof folded) {
        for (size_t i = 0; i < length; i++)
            folded[i] = (uint8_t)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
        name = (const char *)folded;
    }
    tl_fingerprint((const uint8_t *)name, length, key);
    key[0] ^= tl_hash(scope, strlen(scope), s);
}

/* The first level to get a name keeps it. A NULL level only holds its place. */
static bool give_name(tl_context *ctx, tl_level_set *game, sort s, const char *scope,
                      const char *name, size_t length, tl_level *level)
{
    uint64_t key[2];
    uint32_t number = 0;
    make_key(s, scope, name, length, key);
    if (!tl_intern_add(ctx, &game->keys, key, &number) ||
        !tl_buffer_pad(ctx, &game->named, game->keys.count * sizeof(tl_level *)))
        return false;
    if (!TL_ITEM(game->named, tl_level *, number))
        TL_ITEM(game->named, tl_level *, number) = level;
    return true;
}

static tl_level **find_name(const tl_level_set *game, sort s, const char *scope, const char *name)
{
    uint64_t key[2];
    uint32_t number = 0;
    make_key(s, scope, name, strlen(name), key);
    return tl_intern_find(&game->keys, key, &number) ? &TL_ITEM(game->named, tl_level *, number)
                                                     : NULL;
}

static tl_level *named(const tl_level_set *game, sort s, const char *scope, const char *name)
{
    tl_level **found = find_name(game, s, scope, name);
    return found ? *found : NULL;
}

/* A name by which links may call a level. */
static bool call(tl_context *ctx, tl_level_set *game, sort s, const char *scope, const char *name,
                 size_t length, tl_level *level)
{
    return give_name(ctx, game, s, scope, name, length, level) &&
           give_name(ctx, game, s | ANY_CASE, scope, name, length, level);
}

static bool name_file(tl_context *ctx, tl_level_set *game, sort s, const char *path,
                      tl_level *level)
{
    return call(ctx, game, s, "", path, strlen(path), level) &&
           call(ctx, game, s, "", path, (size_t)(tl_path_extension(path) - path), level);
}

/* Uids are unique only within it. */
static const char *home_of(const tl_level *level)
{
    return level->world ? level->world : level->file;
}

bool tl_level_set_add(tl_context *ctx, tl_level_set *game, tl_level *level, bool by_bare_name)
{
    const size_t length = strlen(level->name);
    tl_level *same = named(game, LEVEL, level->file, level->name);
    if (same) {
        same->quiet &= level->quiet;
        level->quiet = true;
        return true;
    }
    return tl_buffer_add(ctx, &game->levels, &level, sizeof(tl_level *)) &&
           call(ctx, game, LEVEL, level->file, level->name, length, level) &&
           (!level->alias ||
            call(ctx, game, ALIAS, "", level->alias, strlen(level->alias), level)) &&
           name_file(ctx, game, PATH, level->file, level) &&
           (!*level->uid || give_name(ctx, game, UID, "", level->uid, strlen(level->uid), level)) &&
           (!*level->uid ||
            give_name(ctx, game, UID, home_of(level), level->uid, strlen(level->uid), level)) &&
           (!by_bare_name || (name_file(ctx, game, BARE_NAME, tl_path_name(level->file), level) &&
                              call(ctx, game, BARE_NAME, "", level->name, length, level)));
}

/* The level that a link's map, or the path `beside` its own that it makes, stands for. */
static tl_level *called(const tl_level_set *game, sort how, const tl_level *from, const char *map,
                        const char *beside)
{
    tl_level *found = named(game, ALIAS | how, "", map);
    found = found ? found : named(game, LEVEL | how, from->file, map);
    found = found ? found : named(game, UID, home_of(from), map);
    found = found ? found : named(game, PATH | how, "", beside);
    found = found ? found : named(game, PATH | how, "", map);
    return found ? found : named(game, BARE_NAME | how, "", map);
}

/* Lists the folder in which `path` would lie. One that cannot be listed is empty. */
static tl_listing list_beside(tl_pool *pool, const char *path)
{
    tl_context quiet = {0};
    tl_listing listing = {0};
    const char *folder = tl_path_beside(&quiet, pool, path, ".");
    return folder && tl_list_folder(&quiet, pool, *folder ? folder : ".", &listing)
               ? listing
               : (tl_listing){0};
}

/* Corrects the case of a path in place, part by part. False if there is no such file in any. */
static bool respell(char *path)
{
    TL_OWNED(tl_pool) pool = {0};
    tl_sys_respell(path);
    for (char *part = path; *part;) {
        char *end = part + strcspn(part, "/");
        const char after = *end;
        *end = '\0';
        if (*part && !tl_path_exists(path)) {
            const tl_listing listing = list_beside(&pool, path);
            const char *real = listing.count ? tl_listed(&listing, part) : NULL;
            if (real)
                memcpy(part, real, (size_t)(end - part));
        }
        *end = after;
        part = after ? end + 1 : end;
    }
    return tl_is_file(path);
}

/* Where the system ignores case, the link would still fail on others. */
static bool is_file_in_this_case(const char *path)
{
    char real[TL_LONGEST_PATH];
    return !tl_is_miscased(path, real) && tl_is_file(path);
}

/* A game mostly has one folder for its maps, from which links name them. That may be any on the
 * path to the linking map. Sets the map, or else `*path` if there is such a file. */
static bool look_above(tl_context *ctx, tl_level_set *game, const tl_level *from, tl_link *link,
                       const char **path)
{
    const char *file = from->file;
    for (size_t length = (size_t)(tl_path_name(file) - file); length && !link->target && !*path;) {
        while (--length && file[length - 1] != '/')
            ;
        for (unsigned extended = 0; extended < 2 && !link->target && !*path; extended++) {
            const char *tried = tl_pool_printf(ctx, &game->pool, "%.*s%s%s", (int)length, file,
                                               link->map, extended ? tl_path_extension(file) : "");
            if (!tried || !(tried = tl_report_path(ctx, &game->pool, tried)))
                return false;
            link->target = named(game, PATH, "", tried);
            *path = !link->target && is_file_in_this_case(tried) ? tried : NULL;
        }
    }
    return true;
}

/* Sets the map that a link names, or else `*path` if there is such a file. */
static bool find_map(tl_context *ctx, tl_level_set *game, tl_level *from, tl_link *link,
                     const char **path)
{
    *path = NULL;
    if (!link->map)
        link->target = from;
    else if (link->to == TL_TO_UID && !(link->target = named(game, UID, home_of(from), link->map)))
        link->target = named(game, UID, "", link->map);
    if (link->target || link->to == TL_TO_UID)
        return true;
    const char *beside = tl_path_beside(ctx, &game->pool, from->file, link->map);
    if (!beside ||
        (strpbrk(link->map, "/\\") && !(beside = tl_report_path(ctx, &game->pool, beside))))
        return false;
    if ((link->target = called(game, 0, from, link->map, beside)))
        return true;
    char *bare = tl_pool_copy(ctx, &game->pool, beside);
    char *extended =
        tl_pool_printf(ctx, &game->pool, "%s%s", beside, tl_path_extension(from->file));
    if (!bare || !extended)
        return false;
    if ((*path = is_file_in_this_case(bare)       ? bare
                 : is_file_in_this_case(extended) ? extended
                                                  : NULL))
        return true;
    if (!look_above(ctx, game, from, link, path))
        return false;
    if (link->target || *path)
        return true;
    link->target = called(game, ANY_CASE, from, link->map, beside);
    link->miscased = link->target != NULL;
    *path = link->target ? NULL : respell(bare) ? bare : respell(extended) ? extended : NULL;
    return true;
}

static bool want(tl_context *ctx, tl_level_set *game, const char *path, tl_buffer *paths)
{
    return find_name(game, PATH, "", path) ||
           (give_name(ctx, game, PATH, "", path, strlen(path), NULL) &&
            tl_buffer_add(ctx, paths, &path, sizeof path));
}

/* Only a map itself tells what MapName calls it, so any in the folder may be the one. */
static bool want_siblings(tl_context *ctx, tl_level_set *game, const char *file, tl_buffer *paths)
{
    const char *extension = tl_path_extension(file);
    const uint32_t known = game->keys.count;
    if (!give_name(ctx, game, FOLDER, extension, file, (size_t)(tl_path_name(file) - file), NULL))
        return false;
    const tl_listing listing =
        game->keys.count > known ? list_beside(&game->pool, file) : (tl_listing){0};
    for (size_t i = 0; i < listing.count; i++) {
        const char *path = tl_path_beside(ctx, &game->pool, file, listing.names[i]);
        if (!path || (!strcmp(tl_path_extension(path), extension) && tl_is_file(path) &&
                      !want(ctx, game, path, paths)))
            return false;
    }
    return true;
}

bool tl_level_set_wants(tl_context *ctx, tl_level_set *game, tl_buffer *paths)
{
    for (; game->searched < TL_ITEMS(game->levels, tl_level *); game->searched++) {
        tl_level *level = TL_ITEM(game->levels, tl_level *, game->searched);
        const bool aliases = level->validator.settings->map_name && !*level->name;
        for (size_t i = 0; i < TL_ITEMS(level->links, tl_link); i++) {
            tl_link *link = &TL_ITEM(level->links, tl_link, i);
            const char *path = NULL;
            if (!link->fault && !(find_map(ctx, game, level, link, &path) &&
                                  (path ? want(ctx, game, path, paths)
                                        : link->target || !aliases ||
                                              want_siblings(ctx, game, level->file, paths))))
                return false;
        }
    }
    return true;
}

static bool blame(tl_level *level, tl_link *link, tl_rule_id rule, tl_hint fault)
{
    link->rule = rule;
    link->fault = tl_pool_copy(level->validator.ctx, &level->pool, fault.text);
    return link->fault != NULL;
}

static bool find_spot(const tl_link *link, const tl_level_object **spot)
{
    *spot = NULL;
    if (link->to == TL_TO_UID)
        return tl_find_spot(link->target, TL_SPOT_UID, link->name, 0, NULL, spot);
    /* Two doors to each other may share a name. */
    return (link->to != TL_TO_ID ||
            tl_find_spot(link->target, TL_SPOT_ID, "", link->id, NULL, spot)) &&
           (*spot || tl_find_spot(link->target, TL_SPOT_NAME, link->name, 0, link->spot, spot)) &&
           (*spot || tl_find_spot(link->target, TL_SPOT_UID, link->name, 0, NULL, spot));
}

/* The door that leads back. Two that name an object know each other by the word that both have. */
static const tl_level_object *find_twin(const tl_level *from, const tl_link *link)
{
    const tl_link *other = link->target->links.data;
    for (size_t left = TL_ITEMS(link->target->links, tl_link); left--; other++)
        if (other != link && other->target == from && other->spot &&
            (!link->name || (other->name && tl_same_word(other->name, link->name))))
            return other->spot;
    return NULL;
}

static bool arrive_without_start(tl_level *from, tl_link *link)
{
    tl_level *target = link->target;
    const tl_level_object *door =
        target->plane && target != from && !target->validator.totals.starts ? find_twin(from, link)
                                                                            : NULL;
    return !door || tl_find_cell(target, door, TL_ALL_SIDES, true, &link->arrival);
}

/* A door may itself be solid, and yet the player is set down on it. */
static bool has_solid_door(const tl_level *level, int64_t x, int64_t y)
{
    for (const tl_level_object *s = level->spots; s < level->spots + level->spot_count; s++)
        if (s->solid && s->role == TL_LINK && s->x == x && s->y == y)
            return true;
    return false;
}

static bool find_arrival(tl_level *level, tl_link *link)
{
    tl_level *target = link->target;
    const tl_grid *grid = &target->projection.grid;
    const char *map = *target->name ? target->name : tl_path_name(target->file);
    if (link->pixels) {
        link->x = (int32_t)tl_floor_div(link->x, target->projection.cell_width);
        link->y = (int32_t)tl_floor_div(link->y, target->projection.cell_height);
        link->pixels = false;
    }
    const int64_t x = (int64_t)link->x - grid->origin_x;
    const int64_t y = (int64_t)link->y - grid->origin_y;
    const tl_level_object cell = {"", .x = (int32_t)x, .y = (int32_t)y,
                                  .cells = {x, y, x + 1, y + 1}};
    const tl_level_object *spot = &cell;
    if (link->to != TL_TO_CELL && !find_spot(link, &spot))
        return false;
    spot = spot || link->to == TL_TO_UID ? spot : find_twin(level, link);
    const tl_hint place =
        link->to == TL_TO_CELL ? tl_phrase("%d,%d of %.100s", link->x, link->y, map)
        : spot && link->to == TL_TO_UID
            ? tl_phrase("the %.60s at %d,%d of %.100s", spot->kind, spot->x, spot->y, map)
            : tl_phrase("\"%.60s\" in %.100s", link->name, map);
    if (!spot && link->to == TL_TO_UID)
        return blame(level, link, TL_RULE_DANGLING_REFERENCE,
                     tl_phrase("reference to the entity %s, which is not there", place.text));
    if (!spot)
        return blame(level, link, TL_RULE_BROKEN_LINK,
                     tl_phrase("link to %s, which has no such object", place.text));
    if (link->to == TL_TO_CELL && !tl_on_level(target, x, y))
        return grid->infinite ||
               blame(level, link, TL_RULE_BROKEN_LINK,
                     tl_phrase("link to %s, which is outside that map", place.text));
    if (!target->plane)
        return true;
    /* A reference between entities of two kinds is wiring, which may well lie in a wall. And
     * without a Solid, all that is on a layer counts, also water in which a door may lie. */
    const bool walked = link->to != TL_TO_UID || link->spot->role == TL_LINK ||
                        (target != level && !strcmp(spot->kind, link->spot->kind) &&
                         target->validator.settings->solids.count);
    /* A door that is used from beside its wall also sets the player down there. */
    const bool beside =
        spot->solid || spot->crowded || (spot->role == TL_LINK && !spot->leads_nowhere);
    if (!tl_find_cell(target, spot, TL_ALL_SIDES, beside, &link->arrival))
        return false;
    /* So that one fault causes no others, a blocked arrival goes on from beside it. */
    return link->arrival ||
           (tl_find_cell(target, spot, TL_ALL_SIDES, true, &link->arrival) &&
            (!walked || (link->arrival && has_solid_door(target, spot->x, spot->y)) ||
             blame(level, link, TL_RULE_LINK_BLOCKED,
                   tl_phrase("link to %s, which is blocked", place.text))));
}

static bool find_targets(tl_context *ctx, tl_level_set *game)
{
    for (size_t i = 0; i < TL_ITEMS(game->levels, tl_level *); i++) {
        tl_level *level = TL_ITEM(game->levels, tl_level *, i);
        for (size_t k = 0; k < TL_ITEMS(level->links, tl_link); k++) {
            tl_link *link = &TL_ITEM(level->links, tl_link, k);
            const char *path = NULL;
            if (!link->fault && !link->target && !find_map(ctx, game, level, link, &path))
                return false;
            link->unread = path != NULL;
        }
    }
    return true;
}

static bool join_link(tl_level *level, tl_link *link)
{
    if (link->fault)
        return true;
    if (link->target && link->target->unreadable)
        return !link->target->quiet ||
               blame(
                   level, link, TL_RULE_BROKEN_LINK,
                   tl_phrase("link to %.100s, which cannot be read as a map", link->target->file));
    if (link->target)
        return (link->to == TL_TO_STARTS ? arrive_without_start : find_arrival)(level, link);
    if (link->to == TL_TO_UID) /* a level that is read apart from its project knows no others */
        return !tl_same_word(tl_path_extension(level->file), ".ldtk") ||
               blame(level, link, TL_RULE_DANGLING_REFERENCE,
                     tl_phrase("reference into the level %.60s, which is not there", link->map));
    return link->unread ||
           blame(level, link, TL_RULE_BROKEN_LINK,
                 tl_phrase("link to the map \"%.100s\", which is not there", link->map));
}

/* Adds a link from a cell at the edge, if a step out of it leads onto the neighbour. */
static bool add_step(tl_level *level, tl_level *neighbour, int64_t x, int64_t y, uint8_t side)
{
    const tl_box box = tl_cell_box(&level->projection, x, y);
    tl_point to = {(double)(box.left + box.right) / 2, (double)(box.top + box.bottom) / 2};
    const tl_grid *grid = &level->projection.grid;
    if (side == TL_LEFT || side == TL_RIGHT)
        to.x = side == TL_RIGHT ? -0.5
                                : (grid->pixel_width ? grid->pixel_width : (double)box.right) + 0.5;
    else
        to.y = side == TL_BOTTOM
                   ? -0.5
                   : (grid->pixel_height ? grid->pixel_height : (double)box.bottom) + 0.5;
    to = tl_cell_under(&neighbour->projection,
                       (tl_point){to.x + level->x - neighbour->x, to.y + level->y - neighbour->y});
    if (!tl_on_level(neighbour, (int64_t)to.x, (int64_t)to.y))
        return true;
    tl_link link = {.to = TL_TO_CELL,
                    .target = neighbour,
                    .from = tl_plane_at(level, x, y),
                    .arrival = tl_plane_at(neighbour, (int64_t)to.x, (int64_t)to.y),
                    .side = side};
    return !*link.from || !(*link.arrival & side) ||
           tl_buffer_add(level->validator.ctx, &level->links, &link, sizeof link);
}

static bool join_neighbour(tl_level *level, tl_level *neighbour)
{
    const int64_t width = level->projection.width;
    const int64_t height = level->projection.height;
    bool ok = true;
    for (int64_t x = 0; ok && x < width; x++)
        ok = add_step(level, neighbour, x, 0, TL_BOTTOM) &&
             add_step(level, neighbour, x, height - 1, TL_TOP);
    for (int64_t y = 0; ok && y < height; y++)
        ok = add_step(level, neighbour, 0, y, TL_RIGHT) &&
             add_step(level, neighbour, width - 1, y, TL_LEFT);
    return ok;
}

bool tl_level_set_join(tl_context *ctx, tl_level_set *game)
{
    if (!find_targets(ctx, game))
        return false;
    for (size_t i = 0; i < TL_ITEMS(game->levels, tl_level *); i++) {
        tl_level *level = TL_ITEM(game->levels, tl_level *, i);
        for (size_t k = 0; k < TL_ITEMS(level->links, tl_link); k++)
            if (!join_link(level, &TL_ITEM(level->links, tl_link, k)))
                return false;
        for (const char **uid = level->neighbours; level->plane && uid && *uid; uid++) {
            tl_level *neighbour = named(game, UID, home_of(level), *uid);
            if (neighbour && neighbour->plane && !join_neighbour(level, neighbour))
                return false;
        }
    }
    return true;
}

void tl_level_set_free(tl_level_set *game)
{
    TL_FREE_BUFFERS(&game->levels, &game->named);
    tl_intern_free(&game->keys);
    tl_pool_free(&game->pool);
}

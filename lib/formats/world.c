/* Files that hold several maps: choosing one of them, or reading all as a world. */
#include "base/guard.h"
#include "base/parallel.h"
#include "formats/format.h"
#include "map/art_dir.h"
#include "map/copy.h"

static const tl_world_entry *choose(const tl_reading *reading, const tl_world_entry *entries,
                                    size_t count)
{
    const char *wanted = reading->options->level;
    const tl_world_entry *chosen = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        if (wanted && !strcmp(wanted, entries[i].name))
            return &entries[i];
        if (!wanted || tl_same_word(wanted, entries[i].name) ||
            tl_same_word(wanted, tl_path_name(entries[i].name))) {
            chosen = &entries[i];
            matches++;
        }
    }
    if (matches == 1)
        return chosen;
    tl_place place = tl_in(reading->input->name);
    if (matches)
        tl_set_error(reading->ctx, TL_BAD_CALL, place,
                     "there are %zu levels%s; choose one of these with tl_read_options.level",
                     matches, wanted ? " of that name" : "");
    else
        tl_set_error(reading->ctx, TL_BAD_CALL, place,
                     "there is no level \"%s\"; choose one of these with tl_read_options.level",
                     wanted);
    for (size_t i = 0; i < count; i++)
        tl_add_detail(reading->ctx, "  %s", entries[i].name);
    return NULL;
}

typedef struct {
    const tl_world_entry *entries;
    tl_entry_loader *load;
    tl_read_options options;
    tl_world_part *parts;
    const char *source; /* of the world, once all its maps are to be read */
} loading;

/* A map that lacks only a tileset or template is not given up before it was read tolerantly. */
static bool is_broken(const tl_context *ctx, const loading *l, const tl_world_entry *entry)
{
    if (ctx->error.status == TL_MISSING_FILE)
        return l->options.tolerant || !entry->path || !tl_is_file(entry->path);
    return ctx->error.status == TL_INVALID || ctx->error.status == TL_LOSSY;
}

/* An empty map that takes over the context's error. */
static tl_map *stand_in(tl_context *ctx, const loading *l, const tl_world_entry *entry)
{
    const tl_message fault = ctx->error;
    ctx->error.status = TL_OK;
    tl_map *map = tl_map_new(ctx, entry->path ? entry->path : l->source, 1, 1, 1);
    if (!map)
        return NULL;
    map->own_art = true;
    map->tile_width = map->tile_height = 1;
    if (tl_map_use_shelf(ctx, map, l->options.shelf) &&
        (map->store->fault = TL_POOL_DUP(ctx, &map->store->pool, &fault, 1)) &&
        (map->uid = tl_pool_copy(ctx, &map->store->pool, entry->uid ? entry->uid : "")))
        return map;
    tl_map_free(map);
    return NULL;
}

static tl_map *load_named(tl_context *ctx, const loading *l, const tl_world_entry *entry)
{
    tl_map *map = l->load(ctx, entry, &l->options);
    if (!map && l->source && l->options.skip_broken_parts && is_broken(ctx, l, entry))
        map = stand_in(ctx, l, entry);
    if (!map)
        return NULL;
    map->name = entry->name;
    /* A map that is a file of its own has been through tl_read_with. */
    if (tl_keep_text(&(tl_keeper){ctx, &map->store->pool, entry->place}, &map->name) &&
        (entry->path || (tl_mend_picture_paths(ctx, map) && tl_guard_named_files(ctx, map))))
        return map;
    tl_map_free(map);
    return NULL;
}

static bool load_part(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    const loading *l = user;
    return (l->parts[number].map = load_named(ctx, l, &l->entries[number])) != NULL;
}

static bool load_all(tl_reading *reading, loading *l, size_t count)
{
    tl_context *ctx = reading->ctx;
    if (count > TL_MAX_PARTS)
        return tl_fail(ctx, tl_in(reading->input->name),
                       "the world has %zu maps; keep it within the limit of %d", count,
                       TL_MAX_PARTS);
    tl_map *world = reading->map = tl_map_new(ctx, reading->input->name, 1, 1, 1);
    if (!world || !tl_map_use_shelf(ctx, world, l->options.shelf))
        return false;
    l->options.shelf = world->store->shelf;
    for (const tl_world_entry *entry = l->entries; entry < l->entries + count; entry++) {
        if (entry->x != (int32_t)entry->x || entry->y != (int32_t)entry->y)
            return tl_fail(ctx, entry->place, "%s lies too far away; move it nearer", entry->name);
        if (!tl_map_add_part(ctx, world,
                             (tl_world_part){NULL, (int32_t)entry->x, (int32_t)entry->y}))
            return false;
    }
    l->parts = world->parts;
    l->source = world->source;
    if (!tl_run_tasks(ctx, &(tl_tasks){count, tl_worker_count(ctx, count), l, load_part}))
        return false;
    world->own_art = true;
    for (size_t i = 0; i < count; i++)
        world->own_art &= world->parts[i].map->own_art;
    return true;
}

bool tl_read_world(tl_reading *reading, const tl_world_entry *entries, size_t count,
                   tl_entry_loader *load)
{
    loading l = {entries, load, *reading->options};
    l.options.level = NULL;
    l.options.worlds = false;
    for (size_t i = 0; i < count; i++)
        if (entries[i].path && !tl_guard_name(reading->ctx, entries[i].path, false))
            return false;
    if (reading->options->worlds && !reading->options->level && (count > 1 || entries->path))
        return load_all(reading, &l, count);
    const tl_world_entry *chosen = choose(reading, entries, count);
    return chosen && (reading->map = load_named(reading->ctx, &l, chosen));
}

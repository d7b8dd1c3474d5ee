/* Following a map into another folder. git gives all versions the new name, so the paths of the
 * side that has not moved it start from the wrong place. */
#include "diff/merge.h"

static bool list_in_properties(tl_context *ctx, tl_properties list, tl_buffer *paths)
{
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++) {
        const char *const *path = &list.items[i].text;
        ok = tl_property_is_path(&list.items[i])
                 ? tl_buffer_add(ctx, paths, &path, sizeof path)
                 : list_in_properties(ctx, tl_members(&list.items[i]), paths);
    }
    return ok;
}

/* Adds pointers to all the paths that the map's own file states. */
static bool list_paths(tl_context *ctx, const tl_record *record, const void *item, tl_buffer *paths)
{
    bool apart = record == &tl_art_record && *((const tl_art *)item)->path;
    bool ok = true;
    for (const tl_field *field = record->fields; ok && field->key; field++) {
        const char *const *path = tl_field_at(field, item);
        if (apart && field->offset != offsetof(tl_art, path))
            continue;
        if (field->type == TL_PATH_FIELD && *path && **path)
            ok = tl_buffer_add(ctx, paths, &path, sizeof path);
        if (field->type < TL_EXTRAS_FIELD)
            continue;
        const tl_list list = tl_field_items(field, item);
        if (!field->record)
            ok = list_in_properties(ctx, (tl_properties){list.items, list.count}, paths);
        for (size_t i = 0; ok && field->record && i < list.count; i++)
            ok = list_paths(ctx, field->record, (const char *)list.items + i * field->record->size,
                            paths);
    }
    return ok;
}

/* The paths of a map, and the set of them. */
typedef struct {
    tl_buffer all;
    tl_intern known;
} listing;

static const char **path_at(const listing *l, size_t i)
{
    return TL_ITEM(l->all, const char **, i);
}

static bool has_path(const listing *l, const char *path)
{
    uint32_t number = 0;
    return tl_intern_find(&l->known, &(uint64_t){tl_hash_text(path, 0)}, &number);
}

static bool list_map(tl_context *ctx, const tl_map *map, listing *l)
{
    uint32_t number = 0;
    l->known.key_size = sizeof(uint64_t);
    bool ok = list_paths(ctx, &tl_map_record, map, &l->all);
    for (size_t i = 0; ok && i < map->object_count; i++)
        ok = list_paths(ctx, &tl_object_record, &map->objects[i], &l->all);
    for (size_t i = 0; ok && i < TL_ITEMS(l->all, void *); i++)
        ok = tl_intern_add(ctx, &l->known, &(uint64_t){tl_hash_text(*path_at(l, i), 0)}, &number);
    return ok;
}

static void listing_free(listing *l)
{
    tl_buffer_free(&l->all);
    tl_intern_free(&l->known);
}

/* A file as if in the folder from which the stated path `was` leads to `is`. Each "../" of `was`
 * hides the name of a folder, for which "?" stands. */
static const char *old_place(const tl_match *m, const char *was, const char *is)
{
    const char *up = "";
    const char *down = "";
    for (const char *slash; up && down && (slash = strchr(was, '/')); was = slash + 1) {
        if (tl_after(was, "../"))
            down = tl_pool_printf(m->ctx, m->pool, "%s?/", down);
        else if (!tl_after(was, "./"))
            up = tl_pool_printf(m->ctx, m->pool, "%s../", up);
    }
    return up && down ? tl_pool_printf(m->ctx, m->pool, "%.*s%s%smap", (int)(tl_path_name(is) - is),
                                       is, up, down)
                      : NULL;
}

/* Looks for a path of the base that leads nowhere, and that the side has replaced by another way
 * to a file of that name. */
static bool find_move(const tl_match *m, const listing *base, const listing *own, const char **from)
{
    for (size_t i = 0; i < TL_ITEMS(base->all, void *); i++) {
        const char *was = *path_at(base, i);
        if (has_path(own, was) || tl_path_exists(was))
            continue;
        for (size_t k = 0; k < TL_ITEMS(own->all, void *); k++) {
            const char *is = *path_at(own, k);
            if (!strcmp(tl_path_name(was), tl_path_name(is)) && !has_path(base, is))
                return (*from = old_place(m, tl_stated_path(m->sides->map, was), is)) != NULL;
        }
    }
    return true;
}

static bool shares_a_path(const listing *a, const listing *b)
{
    for (size_t i = 0; i < TL_ITEMS(a->all, void *); i++)
        if (has_path(b, *path_at(a, i)))
            return true;
    return false;
}

/* The mover may as well have moved the files and left the map. So a path of the other side is
 * taken to start from the folder in which it finds a file. `stayed` says that some paths have not
 * changed, which speaks against a move where there is no file to find. */
static bool move_path(tl_merger *g, const char *from, bool stayed, const char **path)
{
    const tl_match *m = &g->match;
    const char *stated = tl_stated_path(m->sides->map, *path);
    const char *moved = tl_path_beside(m->ctx, m->pool, from, stated);
    moved = moved ? tl_path_from(m->ctx, m->pool, NULL, moved) : NULL;
    if (!moved || tl_path_is_absolute(stated))
        return moved != NULL;
    bool here = tl_path_exists(*path);
    bool there = tl_path_exists(moved);
    if (here ? !there || tl_same_file(*path, moved) : !there && stayed)
        return true;
    if (!here && !strstr(moved, "?/") &&
        !(*path = tl_pool_copy(m->ctx, &g->map->store->pool, moved)))
        return false;
    return here != there ||
           tl_note_conflict(g, (tl_box){0},
                            "one side has moved the map or its files, and nothing tells where the "
                            "other's \"%s\" now is",
                            stated);
}

static bool in_one_folder(const tl_match *m)
{
    const char *first = m->sides->map->source;
    bool same = true;
    for (unsigned side = TL_OURS; side <= TL_THEIRS; side++) {
        const char *own = m->sides[side].map->source;
        same &= tl_path_name(own) - own == tl_path_name(first) - first &&
                tl_stated_path(m->sides->map, own) == tl_path_name(own);
    }
    return same;
}

bool tl_follow_move(tl_merger *g)
{
    const tl_match *m = &g->match;
    TL_OWNED(listing) base = {0};
    TL_OWNED(listing) merged = {0};
    bool ok = !in_one_folder(m) || list_map(m->ctx, m->sides->map, &base);
    for (unsigned side = TL_OURS; ok && base.all.size && side <= TL_THEIRS; side++) {
        TL_OWNED(listing) own = {0};
        TL_OWNED(listing) other = {0};
        const char *from = NULL;
        const char *also = NULL;
        if (!list_map(m->ctx, m->sides[side].map, &own) || !find_move(m, &base, &own, &from))
            return false;
        if (!from)
            continue;
        ok = list_map(m->ctx, m->sides[TL_OURS + TL_THEIRS - side].map, &other) &&
             find_move(m, &base, &other, &also) && list_map(m->ctx, g->map, &merged);
        bool stayed = shares_a_path(&base, &own);
        for (size_t i = 0; ok && !also && i < TL_ITEMS(merged.all, void *); i++)
            ok = has_path(&own, *path_at(&merged, i)) ||
                 move_path(g, from, stayed, path_at(&merged, i));
        break;
    }
    return ok;
}

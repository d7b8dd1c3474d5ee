/* The uids, iids and names of levels that stand twice in a project. */
#include "ldtk/level.h"

typedef struct {
    tl_place place;
    const void *level; /* of an entity, whose map's own check finds those that it has twice */
} first_use;

typedef struct {
    tl_context *ctx;
    tl_repeat_sink *sink;
    void *user;
    tl_intern seen;
    tl_buffer firsts;
} finder;

static bool note(finder *f, tl_hint what, first_use use)
{
    uint64_t print[2];
    uint32_t number = 0;
    tl_fingerprint((const uint8_t *)what.text, strlen(what.text), print);
    if (!tl_intern_add(f->ctx, &f->seen, print, &number))
        return false;
    if (number == TL_ITEMS(f->firsts, first_use))
        return tl_buffer_add(f->ctx, &f->firsts, &use, sizeof use);
    const first_use first = TL_ITEM(f->firsts, first_use, number);
    return (use.level && use.level == first.level) ||
           f->sink(f->user, what.text, use.place, first.place);
}

/* Levels are left to the caller. The groups of an IntGrid's values count their uids apart, and the
 * keys in the table of contents are the user's. */
static bool walk(finder *f, const tl_json *json, const cJSON *node, const void *level)
{
    static const char *const apart[] = {"levels", "intGridValuesGroups", "toc", "fieldInstances",
                                        NULL};
    const first_use use = {tl_json_place(json, node), tl_json_get(node, "defUid") ? level : NULL};
    const char *iid = tl_json_text(node, "iid", "");
    if ((*iid && !note(f, tl_phrase("the iid %.200s", iid), use)) ||
        (cJSON_IsNumber(tl_json_get(node, "uid")) &&
         !note(f, tl_phrase("the uid %.15g", tl_ldtk_uid(node, "uid")), use)))
        return false;
    for (const cJSON *child = node->child; child; child = child->next)
        if (child->child && (!child->string || tl_find_word(child->string, apart) < 0) &&
            !walk(f, json, child, level))
            return false;
    return true;
}

static bool walk_project(finder *f, const tl_ldtk_project *p)
{
    if (!tl_ldtk_is_level_file(p) && !walk(f, &p->json, p->json.root, NULL))
        return false;
    for (size_t i = 0; i < TL_ITEMS(p->entries, tl_world_entry); i++) {
        const tl_world_entry *listed = &TL_ITEM(p->entries, tl_world_entry, i);
        const tl_ldtk_entry *entry = tl_ldtk_entry_at(p, i);
        const tl_ldtk_level *level = entry->level;
        /* LDtk goes by a level's own file, where it has one. */
        if ((*tl_path_name(listed->name) &&
             !note(f, tl_phrase("the level name \"%.250s\"", listed->name),
                   (first_use){listed->place})) ||
            !walk(f, level ? &level->json : &p->json, level ? level->node : entry->node, entry))
            return false;
    }
    return true;
}

bool tl_ldtk_find_repeats(tl_context *ctx, const tl_map *map, tl_repeat_sink *sink, void *user)
{
    const tl_ldtk_level *level = (const tl_ldtk_level *)map->store->origin;
    if (!level->owns_project && level->entry != tl_ldtk_entry_at(level->project, 0))
        return true;
    finder f = {ctx, sink, user, {.key_size = 2 * sizeof(uint64_t)}};
    const bool ok = walk_project(&f, level->project);
    tl_intern_free(&f.seen);
    tl_buffer_free(&f.firsts);
    return ok;
}

/* Writing a project by patching the text that it was read from. */
#include "ldtk/ldtk.h"
#include "ldtk/level.h"
#include <tileloom/guard.h>

uint64_t tl_ldtk_rest_print(const tl_map *map)
{
    const uint64_t sizes[] = {map->layer_count, map->stratum_count, tl_map_count_blocked(map),
                              map->tint != NULL};
    uint64_t print = tl_hash(sizes, sizeof sizes, 0);
    print = tl_hash(&map->properties, sizeof map->properties, print);
    for (const tl_object *o = map->objects; o < map->objects + map->object_count; o++) {
        print = tl_hash(o, sizeof *o, print);
        print = o->shape ? tl_hash(o->shape, sizeof *o->shape, print) : print;
    }
    return print;
}

/* LDtk would erase any other value when it opens the project. */
bool tl_ldtk_check_values(const tl_json *json, const cJSON *layer, const cJSON *definition,
                          const uint32_t *values, size_t count)
{
    uint32_t known = 0;
    for (size_t i = 0; definition && i < count; i++) {
        if (!values[i] || values[i] == known)
            continue;
        const cJSON *v = tl_ldtk_first(definition, "intGridValues");
        while (v && tl_ldtk_uid(v, "value") != values[i])
            v = v->next;
        if (!v)
            return tl_fail(json->ctx, tl_in(json->name),
                           "layer \"%s\" has no value %u; add it in LDtk, or change the cells",
                           tl_ldtk_name(layer), values[i]);
        known = values[i];
    }
    return true;
}

static bool patch_layer(const tl_ldtk_level *level, const tl_ldtk_layer *layer, tl_patches *patches)
{
    const tl_json *json = &level->json;
    const tl_ldtk_layer *source = tl_ldtk_source(level, layer);
    const bool gridded = tl_ldtk_is(layer->node, "IntGrid");
    TL_OWNED(tl_buffer) values = {0};
    TL_OWNED(tl_buffer) tiles = {0};
    bool changed = false;
    if ((source || gridded) &&
        !tl_ldtk_present_values(level, gridded ? layer : source, &values, &changed))
        return false;
    if (gridded && changed) {
        const size_t count = TL_ITEMS(values, uint32_t);
        if (!tl_ldtk_check_values(json, layer->node, layer->definition, values.data, count))
            return false;
        tl_ldtk_patch_values(patches, json->text, tl_span_in(json, layer->node, "intGridCsv"),
                             values.data, count);
    }
    if (layer->seeded)
        tl_patch_int(patches, tl_span_in(json, layer->node, "seed"), layer->seed);
    if (!source || !(changed || layer->due || layer->shown != layer->saved))
        return true;
    const tl_span old = tl_span_in(json, layer->node, "autoLayerTiles");
    if (!tl_ldtk_make_tiles(level, layer, &values, &tiles))
        return false;
    if (tl_ldtk_print(&tiles) == layer->saved)
        return true;
    if (!old.start) {
        const char *first = tl_span_of(json, layer->node).start + 1;
        tl_puts(tl_patch(patches, (tl_span){first, first}), "\"autoLayerTiles\":");
        tl_ldtk_patch_tiles(patches, json->text, (tl_span){first, first}, &tiles);
        tl_puts(patches->texts, ",");
    } else {
        tl_ldtk_patch_tiles(patches, json->text, old, &tiles);
    }
    return true;
}

/* The patches are for the text that holds the level. */
static bool patch_level(tl_writing *writing, const tl_ldtk_level *level, tl_patches *patches)
{
    if (tl_ldtk_rest_print(level->map) != level->rest &&
        !tl_write_loss(writing,
                       "of the changes to an LDtk level, only those to its IntGrids can "
                       "be written, not objects, layers, properties, tints or blocked cells"))
        return false;
    for (size_t i = 0; i < level->layer_count; i++)
        if (!patch_layer(level, &level->layers[i], patches))
            return false;
    return tl_ldtk_check_without_rules(level);
}

/* A merge can renumber a level in the project, but cannot reach the level's own file. */
static void follow_uid(const tl_ldtk_level *level, tl_patches *patches)
{
    const double uid = tl_ldtk_uid(level->entry->node, "uid");
    if (!(uid >= 0 && uid <= INT32_MAX) || uid == tl_ldtk_uid(level->node, "uid"))
        return;
    tl_patch_int(patches, tl_span_in(&level->json, level->node, "uid"), (int64_t)uid);
    for (size_t i = 0; i < level->layer_count; i++)
        tl_patch_int(patches, tl_span_in(&level->json, level->layers[i].node, "levelId"),
                     (int64_t)uid);
}

static void patch_neighbours(const tl_ldtk_entry *entry, const tl_json *json, const cJSON *node,
                             tl_patches *patches)
{
    if (entry->neighbours)
        tl_puts(tl_patch(patches, tl_span_in(json, node, "__neighbours")), entry->neighbours);
}

/* Sets where a level's file is to be saved, or NULL if it can stay as it is. `name` is its path
 * from the project. A copy of the project never shares a file with the old one, since an edit
 * of either would then change both. */
static bool place_level_file(tl_writing *writing, const tl_ldtk_entry *entry, bool changed,
                             const char **name, const char **path)
{
    tl_context *ctx = writing->ctx;
    const char *source = entry->project->path;
    const char *target = tl_output_path(writing->out);
    *path = NULL;
    if (!target)
        return !changed ||
               tl_bad_call(ctx, "the levels of this project have files of their own, so "
                                "it cannot go to a pipe; write it to a file");
    const char *old = tl_path_beside(ctx, &writing->pool, source, *name);
    if (!old || !(*path = tl_path_beside(ctx, &writing->pool, target, *name)))
        return false;
    const bool in_place = source && tl_same_file(target, source);
    const bool shared = !strcmp(*path, old) || tl_same_file(*path, old);
    if (in_place && !changed) {
        *path = NULL;
        return true;
    }
    if (in_place && entry->node)
        return tl_guard_release(ctx, *path);
    if (in_place)
        return !tl_path_exists(*path) ||
               tl_fail(ctx, tl_in(*path), "the new level would replace this file; move it away");
    const char *folder = shared ? tl_path_stem(ctx, &writing->pool, target) : NULL;
    return !shared ||
           (folder && (*name = tl_path_join(ctx, &writing->pool, folder, tl_path_name(old))) &&
            (*path = tl_path_beside(ctx, &writing->pool, target, *name)));
}

/* The definitions may give it new layers, so its rules run once more. */
static bool put_caught_up(tl_ldtk_move *move, const tl_ldtk_level *level, tl_patches *patches,
                          tl_output *out)
{
    tl_input text = {0};
    if (!tl_patched_input(tl_input_span(&level->input), patches, level->json.name, &text) ||
        !tl_ldtk_catch_up(level, &text)) {
        tl_input_free(&text);
        return false;
    }
    tl_map *map = tl_ldtk_read_again(level, &text);
    const tl_ldtk_level *again = map ? tl_ldtk_level_of(level->ctx, map) : NULL;
    TL_OWNED(tl_patches) tiles = {0};
    const bool ok =
        again && tl_patches_open(level->ctx, &tiles) && patch_level(move->writing, again, &tiles) &&
        tl_ldtk_put_moved(move, &again->json, tl_input_span(&again->input), &tiles, out);
    tl_map_free(map);
    return ok;
}

static bool save_level_file(tl_ldtk_move *move, const tl_ldtk_entry *entry, const char **name)
{
    tl_writing *writing = move->writing;
    tl_context *ctx = writing->ctx;
    const tl_ldtk_level *level = entry->level;
    const char *path = NULL;
    TL_OWNED(tl_patches) patches = {0};
    TL_OWNED(tl_input) unread = {0};
    TL_OWNED(tl_json) json = {0};
    if (!tl_patches_open(ctx, &patches) || (level && !patch_level(writing, level, &patches)))
        return false;
    if (level)
        follow_uid(level, &patches);
    const bool changed = !tl_patches_are_empty(&patches) || entry->neighbours ||
                         (level && (level->reworded || level->outdated));
    if (!place_level_file(writing, entry, changed, name, &path))
        return false;
    if (!path)
        return true;
    const char *old = tl_path_beside(ctx, &writing->pool, entry->project->path, entry->file);
    if (!level && !(old && tl_input_open(ctx, old, &unread) && tl_ldtk_parse(ctx, &unread, &json)))
        return false;
    const tl_json *own = level ? &level->json : &json;
    patch_neighbours(entry, own, own->root, &patches);
    const tl_span text = tl_input_span(level ? &level->input : &unread);
    tl_output *out = tl_output_open(ctx, path);
    return out && tl_output_close(out, level && level->outdated
                                           ? put_caught_up(move, level, &patches, out)
                                           : tl_ldtk_put_moved(move, own, text, &patches, out));
}

/* Starts the patch for a level that the project does not have yet. */
static tl_output *append_level(const tl_ldtk_project *p, const tl_ldtk_entry *entry,
                               tl_patches *patches)
{
    const tl_span list = tl_span_in(&p->json, entry->world, "levels");
    const char *end = list.end - 1;
    while ((uint8_t)end[-1] <= ' ')
        end--;
    tl_patch_int(patches, tl_span_in(&p->json, p->json.root, "nextUid"),
                 (int64_t)tl_ldtk_uid(entry->level->node, "uid") + 1);
    tl_output *out = tl_patch(patches, (tl_span){end, end});
    tl_puts(out, end - 1 == list.start ? "" : ",");
    tl_put_lead(out, tl_span_lead(p->json.text, list.start), 1);
    return out;
}

/* The project's own record of a level that has a file. */
static bool patch_separate(tl_ldtk_move *move, const tl_ldtk_project *p, const tl_ldtk_entry *entry,
                           tl_patches *patches)
{
    const tl_ldtk_level *level = entry->level;
    const char *name = entry->file;
    if (!save_level_file(move, entry, &name))
        return false;
    if (!entry->node && level) {
        tl_ldtk_put_record(append_level(p, entry, patches), level, name);
        return true;
    }
    if (name != entry->file)
        tl_put_quoted(tl_patch(patches, tl_span_in(&p->json, entry->node, "externalRelPath")),
                      name);
    if (level && level->reworded) {
        tl_patch_int(patches, tl_span_in(&p->json, entry->node, "pxWid"), level->width);
        tl_patch_int(patches, tl_span_in(&p->json, entry->node, "pxHei"), level->height);
    }
    return true;
}

static bool put_level(tl_writing *writing, const tl_ldtk_level *level, tl_output *out)
{
    TL_OWNED(tl_patches) patches = {0};
    if (!tl_patches_open(writing->ctx, &patches) || !patch_level(writing, level, &patches))
        return false;
    patch_neighbours(level->entry, &level->json, level->node, &patches);
    return tl_put_patched(out,
                          level->input.bytes ? tl_input_span(&level->input)
                                             : tl_span_of(&level->json, level->node),
                          &patches);
}

static bool patch_entry(tl_ldtk_move *move, const tl_ldtk_project *p, const tl_ldtk_entry *entry,
                        tl_patches *patches)
{
    tl_writing *writing = move->writing;
    const tl_ldtk_level *level =
        entry->level ? tl_ldtk_level_of(writing->ctx, entry->level->map) : NULL;
    if (level && level->reworded && !entry->file)
        return put_level(writing, level,
                         entry->node ? tl_patch(patches, tl_span_of(&p->json, entry->node))
                                     : append_level(p, entry, patches));
    patch_neighbours(entry, &p->json, entry->node, patches);
    return entry->file ? patch_separate(move, p, entry, patches)
                       : !level || patch_level(writing, level, patches);
}

bool tl_ldtk_write(tl_writing *writing)
{
    tl_context *ctx = writing->ctx;
    const tl_map *map = writing->map;
    if (!tl_is_ldtk(map))
        return tl_bad_call(ctx,
                           "only what was read from LDtk can be written as ldtk; give %s to a "
                           "level of a project as its grid, with tl-automap",
                           map->source);
    const tl_ldtk_level *own = tl_ldtk_level_of(ctx, map);
    const tl_ldtk_project *p = own->project;
    const char *target = tl_output_path(writing->out);
    const char *extension = tl_path_extension(target ? target : "");
    if (tl_same_word(extension, ".ldtkl") && !tl_ldtk_is_level_file(p))
        return map->part_count
                   ? tl_bad_call(ctx,
                                 "a .ldtkl holds one level; choose it with tl_read_options.level")
                   : put_level(writing, own, writing->out);
    if (tl_same_word(extension, ".ldtk") && tl_ldtk_is_level_file(p))
        return tl_bad_call(ctx, "%s is only a level; write it as .ldtkl, or read its project",
                           map->source);
    if (tl_ldtk_is_level_file(p) && own->defs && own->reworded && target &&
        tl_same_file(target, map->source) &&
        (tl_ldtk_uid(p->json.root, "pxWid") != (double)own->width ||
         tl_ldtk_uid(p->json.root, "pxHei") != (double)own->height))
        return tl_bad_call(ctx,
                           "the size of %s also stands in its project; name %s instead, and give "
                           "tl_read_options.level",
                           map->source, p->path);
    TL_OWNED(tl_patches) patches = {0};
    TL_OWNED(tl_ldtk_move) move = {writing, p, {.key_size = sizeof(uint64_t)}};
    bool ok = tl_patches_open(ctx, &patches);
    for (size_t i = 0; ok && i < TL_ITEMS(p->entries, tl_world_entry); i++)
        ok = patch_entry(&move, p, tl_ldtk_entry_at(p, i), &patches);
    return ok &&
           tl_ldtk_put_moved(&move, &p->json, tl_input_span(&p->input), &patches, writing->out);
}

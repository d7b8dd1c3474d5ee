/* Merging projects and level files: first their text, and then the rules give the tiles. */
#include "ldtk/merge.h"
#include "ldtk/ldtk.h"

void tl_ldtk_conflict(tl_ldtk_merger *g, const char *format, ...)
{
    tl_message message;
    va_list args;
    va_start(args, format);
    tl_format_message(g->ctx, &message, TL_INVALID, tl_in(g->name), format, args);
    va_end(args);
    g->options->conflicts++;
    if (g->options->conflict)
        g->options->conflict(g->options->user, &message);
}

static bool load_side(tl_ldtk_merger *g, const char *path, int side)
{
    static const char *const sides[] = {"the base", "ours", "theirs"};
    tl_input *input = &g->inputs[side];
    tl_json *json = &g->sides[side];
    if (!tl_input_open(g->ctx, path, input))
        return false;
    input->name = g->name;
    if (tl_ldtk_parse(g->ctx, input, json) &&
        (tl_json_get(json->root, "levels") || tl_json_get(json->root, "worlds") ||
         tl_json_get(json->root, "layerInstances") ||
         tl_fail(g->ctx, tl_in(g->name),
                 "there are no levels; check that this is an LDtk project")))
        return true;
    tl_add_detail(g->ctx, "  in %s", sides[side]);
    return false;
}

bool tl_ldtk_patch_text(tl_input *input, tl_json *json, tl_patches *patches)
{
    tl_input text = {0};
    if (tl_patches_are_empty(patches))
        return true;
    if (!tl_patched_input(tl_input_span(input), patches, input->name, &text))
        return false;
    tl_json_free(json);
    tl_input_free(input);
    *input = text;
    return tl_ldtk_parse(patches->ctx, input, json);
}

static tl_span definition_in(const tl_json *json, const char *list, double uid)
{
    const cJSON *d = tl_ldtk_first(tl_json_get(json->root, "defs"), list);
    while (d && tl_ldtk_uid(d, "uid") != uid)
        d = d->next;
    return tl_span_of(json, d);
}

static bool sides_differ(const tl_ldtk_merger *g, const char *list, double uid)
{
    return !tl_span_same(definition_in(&g->sides[TL_OURS], list, uid),
                         definition_in(&g->sides[TL_THEIRS], list, uid));
}

static bool any_rules_differ(const tl_ldtk_merger *g)
{
    for (int side = TL_OURS; side <= TL_THEIRS; side++)
        for (const cJSON *d = tl_ldtk_first(tl_json_get(g->sides[side].root, "defs"), "layers"); d;
             d = d->next)
            if (tl_ldtk_first(d, "autoRuleGroups") &&
                (sides_differ(g, "layers", tl_ldtk_uid(d, "uid")) ||
                 sides_differ(g, "layers", tl_ldtk_uid(d, "autoSourceLayerDefUid")) ||
                 sides_differ(g, "tilesets", tl_ldtk_uid(d, "tilesetDefUid"))))
                return true;
    return false;
}

static bool is_shared(const tl_ldtk_merger *g, const tl_ldtk_level *level)
{
    const tl_span iid = tl_span_in(&level->json, level->node, "iid");
    for (size_t i = 0; i < TL_ITEMS(g->shared_levels, tl_span); i++)
        if (tl_span_same(TL_ITEM(g->shared_levels, tl_span, i), iid))
            return true;
    return false;
}

/* Only where the tiles of neither side need be right, so that the others keep their bytes. */
static void mark_due(tl_ldtk_merger *g, tl_ldtk_level *level)
{
    const bool shared = is_shared(g, level);
    bool has_tiles = false;
    for (tl_ldtk_layer *layer = level->layers; layer < level->layers + level->layer_count;
         layer++) {
        const tl_ldtk_layer *source = tl_ldtk_source(level, layer);
        has_tiles |= tl_ldtk_first(layer->node, "autoLayerTiles") != NULL;
        layer->due =
            source &&
            (shared || sides_differ(g, "layers", tl_ldtk_uid(layer->node, "layerDefUid")) ||
             sides_differ(g, "layers", tl_ldtk_uid(source->node, "layerDefUid")) ||
             sides_differ(g, "tilesets", tl_ldtk_uid(layer->node, "__tilesetDefUid")));
    }
    if (shared && has_tiles && !level->defs)
        tl_ldtk_conflict(
            g, "both sides have changed this level, and its rules are in %s, which is not there",
            level->project->path);
}

static tl_map *read_text(const tl_ldtk_merger *g, tl_span text)
{
    TL_OWNED(tl_input) input = {0};
    if (!tl_input_copy(g->ctx, g->name, text.start, tl_span_size(text), &input))
        return NULL;
    input.path = g->name;
    return tl_read_with(g->ctx, tl_ldtk_read, &input, &(tl_read_options){.worlds = true});
}

void tl_ldtk_put_off(tl_ldtk_merger *g, const char *project, const char *why)
{
    tl_ldtk_conflict(g,
                     "%s; once all files are merged, run \"tl-automap %s --in-place\", and add "
                     "the project and its levels",
                     why, project);
}

/* If our rules give the tiles of the base, but not the new ones of theirs, then theirs has other
 * rules. */
static bool check_their_rules(tl_ldtk_merger *g, const char *project)
{
    tl_map *base = read_text(g, tl_ldtk_side(g, TL_BASE));
    tl_map *theirs = base ? read_text(g, tl_ldtk_side(g, TL_THEIRS)) : NULL;
    const bool ok =
        theirs && tl_ldtk_automap(g->ctx, base, NULL) && tl_ldtk_automap(g->ctx, theirs, NULL);
    const tl_ldtk_level *old = ok ? tl_ldtk_level_of(g->ctx, base) : NULL;
    const tl_ldtk_level *own = ok ? tl_ldtk_level_of(g->ctx, theirs) : NULL;
    for (size_t i = 0; ok && i < own->layer_count; i++) {
        const tl_ldtk_layer *layer = &own->layers[i];
        for (const tl_ldtk_layer *was = old->layers; was < old->layers + old->layer_count; was++)
            if (tl_ldtk_uid(was->node, "layerDefUid") == tl_ldtk_uid(layer->node, "layerDefUid") &&
                was->saved == was->shown && layer->saved != was->saved &&
                layer->saved != layer->shown)
                tl_ldtk_put_off(
                    g, project,
                    tl_phrase("\"%.60s\": the tiles of theirs come from other rules than ours",
                              tl_ldtk_name(layer->node))
                        .text);
    }
    tl_map_free(base);
    tl_map_free(theirs);
    return ok;
}

/* While git merges a level's file, the project on the disk is ours. Where the result does not fit
 * it, nothing tells which side has changed the definitions, and so which instances are right. */
static bool check_level_file(tl_ldtk_merger *g, const tl_ldtk_level *merged)
{
    const char *project = tl_path_from(g->ctx, &merged->project->pool, NULL, merged->project->path);
    bool outdated = false;
    if (!project || !tl_ldtk_is_outdated(merged, &g->sides[TL_OURS], &outdated))
        return false;
    if (outdated)
        tl_ldtk_put_off(g, project, "the sides have made this level with different definitions");
    return outdated || !g->sides[TL_BASE].root || check_their_rules(g, project);
}

static bool put_with_tiles(tl_ldtk_merger *g, tl_span merged, tl_output *out)
{
    tl_map *map = read_text(g, merged);
    if (!map)
        return false;
    for (size_t i = 0; i < tl_part_count(map); i++)
        mark_due(g, tl_ldtk_level_of(g->ctx, tl_part_of(map, i).map));
    const tl_ldtk_level *top = tl_ldtk_level_of(g->ctx, map);
    tl_writing writing = {g->ctx, map, map, &(tl_write_options){"ldtk"}, out};
    top->project->keeps_paths = true;
    const bool ok =
        (!tl_ldtk_is_level_file(top->project) || !top->defs || check_level_file(g, top)) &&
        tl_ldtk_write(&writing);
    tl_pool_free(&writing.pool);
    tl_buffer_free(&writing.warned);
    tl_map_free(map);
    return ok;
}

static bool finish(tl_ldtk_merger *g, tl_output *out)
{
    size_t size = 0;
    const char *text = (const char *)tl_output_bytes(g->out, &size);
    if (!text)
        return tl_no_memory(g->ctx);
    TL_OWNED(tl_input) followed = {0};
    const bool defs_differ = !tl_span_same(tl_span_get(tl_ldtk_side(g, TL_OURS), "defs"),
                                           tl_span_get(tl_ldtk_side(g, TL_THEIRS), "defs"));
    if (defs_differ && !(tl_input_copy(g->ctx, g->name, text, size, &followed) &&
                         tl_ldtk_follow_definitions(g, &followed)))
        return false;
    const tl_span merged = defs_differ ? tl_input_span(&followed) : (tl_span){text, text + size};
    const tl_span root = {memchr(merged.start, '{', tl_span_size(merged)), merged.end};
    const bool separate = tl_span_is(tl_span_get(root, "externalLevels"), "true");
    if (tl_json_flag(g->sides[TL_OURS].root, "externalLevels") !=
            tl_json_flag(g->sides[TL_THEIRS].root, "externalLevels") &&
        !tl_span_same(tl_ldtk_side(g, TL_BASE), tl_ldtk_side(g, TL_OURS)) &&
        !tl_span_same(tl_ldtk_side(g, TL_BASE), tl_ldtk_side(g, TL_THEIRS)))
        tl_ldtk_conflict(g, "only one side keeps its levels in separate files");
    if (!tl_ldtk_check_merged(g, root))
        return false;
    if (separate && defs_differ && tl_ldtk_outdates_levels(g))
        tl_ldtk_put_off(
            g, g->name,
            "one side has changed definitions, which the other's level files do not follow yet");
    if (!separate && (any_rules_differ(g) || g->shared_levels.size))
        return put_with_tiles(g, merged, out);
    tl_put_span(out, merged);
    return true;
}

bool tl_ldtk_merge(tl_context *ctx, const char *const paths[3], const char *name,
                   tl_merge_options *options, tl_output *out)
{
    tl_merge_options usual = {0};
    tl_ldtk_merger g = {ctx, name, options ? options : &usual, .out = tl_output_memory(ctx)};
    g.options->conflicts = 0;
    bool ok = g.out != NULL;
    for (int side = 0; ok && side < TL_MOST_SIDES; side++)
        ok = !paths[side] || load_side(&g, paths[side], side);
    ok = ok && tl_ldtk_renumber(&g) && tl_ldtk_follow_sizes(&g) && tl_ldtk_merge_text(&g) &&
         finish(&g, out);
    for (int side = 0; side < TL_MOST_SIDES; side++) {
        tl_json_free(&g.sides[side]);
        tl_input_free(&g.inputs[side]);
    }
    tl_buffer_free(&g.shared_levels);
    return g.out && tl_output_close(g.out, ok);
}

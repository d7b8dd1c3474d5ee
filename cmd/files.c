/* Turning options into inputs and outputs. */
#include "options.h"
#include <tileloom/guard.h>

const char *cli_input(cli *tool, size_t index)
{
    if (index < tool->operand_count)
        return tool->operands[index];
    if (!tl_sys_is_terminal(TL_STDIN))
        return "-";
    (void)tl_bad_call(tool->ctx, "there is no input; name a file, pipe one in, or see --help");
    return NULL;
}

static bool reads_only_tiled_maps(const cli *tool)
{
    static const char *const extensions[] = {".tmx", ".tmj", NULL};
    bool only = tool->operand_count && !cli_text(tool, "from");
    for (size_t i = 0; only && i < tool->operand_count; i++)
        only = tl_find_word(tl_path_extension(tool->operands[i]), extensions) >= 0;
    return only;
}

bool cli_map_options(cli *tool, tl_read_options *options)
{
    options->format = cli_text(tool, "from");
    options->level = cli_text(tool, "level");
    options->lossy = cli_text(tool, "lossy");
    if ((options->level || cli_text(tool, "size")) && reads_only_tiled_maps(tool))
        return tl_bad_call(tool->ctx,
                           "a map of Tiled's has no levels, and knows its size; leave out --%s",
                           options->level ? "level" : "size");
    return cli_size(tool, "size", TL_MAX_SIDE, &options->width, &options->height);
}

tl_map *cli_load_map(cli *tool, tl_read_options *options)
{
    const char *path = cli_map_options(tool, options) ? cli_input(tool, 0) : NULL;
    return path ? tl_map_load(tool->ctx, path, options) : NULL;
}

tl_tileset *cli_load_art(cli *tool, const tl_art_source *source, const tl_map *map)
{
    int transitions = -1;
    tl_tileset *tileset = cli_choice(tool, "transitions", tl_transition_names(), &transitions)
                              ? tl_art_source_load(tool->ctx, source, map, NULL)
                              : NULL;
    if (tileset && transitions >= 0)
        tileset->transitions = (tl_transitions)transitions;
    return tileset;
}

tl_tileset *cli_load_tileset(cli *tool, const char *path)
{
    tl_art_source source;
    return tl_find_tileset(tool->ctx, path, cli_text(tool, "tileset"), &source)
               ? cli_load_art(tool, &source, NULL)
               : NULL;
}

/* Sets NULL if the search has found that none is needed. */
static bool load_found_art(cli *tool, const tl_art_source *source, const tl_map *map,
                           tl_tileset **tileset)
{
    *tileset = NULL;
    if (source->origin != TL_OWN_ART)
        return (*tileset = cli_load_art(tool, source, map)) != NULL;
    return !map->own_art || !cli_text(tool, "transitions") ||
           tl_fail_as(
               tool->ctx, TL_BAD_CALL, tl_in(map->source),
               "this map has its own art, which has no transitions; leave out --transitions");
}

bool cli_load_art_of(cli *tool, const tl_map *map, tl_tileset **tileset)
{
    tl_art_source source;
    *tileset = NULL;
    return tl_find_art(tool->ctx, map, cli_text(tool, "tileset"), false, &source) &&
           load_found_art(tool, &source, map, tileset);
}

bool cli_ground_code(cli *tool, const tl_tileset *tileset, const char *text, uint16_t *code)
{
    int64_t number = 0;
    if (!tl_parse_int(text, 0, TL_MAX_CODE, &number)) {
        const tl_tile *tile = tileset ? tl_tileset_find(tileset, text) : NULL;
        if (!tile || tile->layer)
            return tl_bad_call(tool->ctx,
                               "\"%s\" is no ground tile; give a code from 0 to 65535, or a name "
                               "from the tileset",
                               text);
        number = tile->code;
    }
    *code = (uint16_t)number;
    return true;
}

int cli_compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* A file name in a make rule. Characters that make has no escape for become the wildcard '?', which
 * matches them. */
static void put_make_name(tl_output *out, const char *path)
{
    for (const char *at = path; *at; at++) {
        bool special_at_edge = (*at == '~' && at == path) || (strchr(" &)", *at) && !at[1]);
        if ((uint8_t)*at < ' ' || strchr(";=|\\*?[%", *at) || special_at_edge)
            tl_puts(out, "?");
        else if (strchr(" #:$", *at))
            tl_printf(out, "%c%c", *at == '$' ? '$' : '\\', *at);
        else
            tl_put(out, at, 1);
    }
}

/* Rules by which GNU make takes `target` for stale once anything is at `path`, however old. */
static void put_make_absence(tl_output *out, const char *target, const char *path)
{
    put_make_name(out, target);
    tl_puts(out, ": $(if $(wildcard ");
    for (const char *at = path; *at; at++)
        tl_put(out, (uint8_t)*at <= ' ' || strchr("#$%()*,:;=[\\~", *at) ? "?" : at, 1);
    tl_puts(out, "),.tl-stale)\n.tl-stale:\n");
}

static void put_dependencies(tl_output *out, const tl_buffer *list, const char *before,
                             const char *after)
{
    const char *const *paths = list->data;
    for (size_t i = 0; i < list->size / sizeof *paths; i++) {
        if (i && !strcmp(paths[i], paths[i - 1]))
            continue;
        tl_puts(out, before);
        put_make_name(out, paths[i]);
        tl_puts(out, after);
    }
}

bool cli_write_depfile(cli *tool, const char *target)
{
    const char *path = cli_text(tool, "depfile");
    if (!path)
        return true;
    if (cli_text(tool, "dep-target"))
        target = cli_text(tool, "dep-target");
    if (tl_is_stdio(target))
        return tl_bad_call(tool->ctx, "--depfile needs a target; give -o or --dep-target");
    tl_output *out = tl_output_open(tool->ctx, path);
    if (!out)
        return false;
    tl_buffer *list = &tool->dependencies;
    if (list->size)
        qsort(list->data, list->size / sizeof(char *), sizeof(char *), cli_compare_paths);
    put_make_name(out, target);
    tl_puts(out, ":");
    put_dependencies(out, list, " \\\n  ", "");
    tl_puts(out, "\n");
    put_dependencies(out, list, "", ":\n"); /* so that make survives a deleted input */
    for (size_t i = 0; i < TL_ITEMS(tool->absences, char *); i++)
        put_make_absence(out, target, TL_ITEM(tool->absences, char *, i));
    return tl_output_close(out, true);
}

bool cli_fit_for_binary(cli *tool, const char *path)
{
    return !tl_is_stdio(path) || !tl_sys_is_terminal(TL_STDOUT) ||
           tl_bad_call(tool->ctx,
                       "binary output would garble the terminal; give -o FILE, or pipe it");
}

tl_output *cli_open_output(cli *tool, bool binary)
{
    const char *path = cli_text(tool, "output");
    if (binary && !cli_fit_for_binary(tool, path))
        return NULL;
    if (tl_is_stdio(path) && cli_text(tool, "depfile") && !cli_text(tool, "dep-target") &&
        !cli_write_depfile(tool, path))
        return NULL;
    return tl_output_open(tool->ctx, path);
}

bool cli_close_output(cli *tool, tl_output *out, bool ok)
{
    return tl_output_close(out, ok && tl_output_ok(out) &&
                                    cli_write_depfile(tool, cli_text(tool, "output")));
}

/* The map that was read may be rewritten as a map, and an edit file renewed. */
static bool release_old_map(cli *tool, const char *source)
{
    const char *output = cli_text(tool, "output");
    if (source && tl_is_stdio(source))
        source = "/dev/stdin";
    bool own = !tl_is_stdio(output) &&
               (cli_text(tool, "edit-file") || (source && tl_same_file(source, output)));
    return !own || tl_guard_release(tool->ctx, output);
}

bool cli_writing_options(cli *tool, tl_write_options *options)
{
    int64_t layer = 0;
    if (!cli_int(tool, "layer", 1, TL_MAX_MAP_LAYERS, &layer))
        return false;
    *options = (tl_write_options){.format = cli_text(tool, "to"),
                                  .lossy = cli_text(tool, "lossy"),
                                  .layer = (unsigned)layer,
                                  .flatten = cli_text(tool, "flatten"),
                                  .use_tileset = cli_text(tool, "use-tileset"),
                                  .encoding = cli_text(tool, "encoding"),
                                  .edit_file = cli_text(tool, "edit-file"),
                                  .embed_tilesets = cli_text(tool, "embed-tilesets"),
                                  .whole_tiles = cli_text(tool, "whole-tiles")};
    return true;
}

bool cli_batch(cli *tool, tl_batch *batch)
{
    static const tl_transitions rules[] = {TL_MERGED, TL_CLOCKWISE};
    int rule = -1;
    if (!tool->operand_count)
        return tl_bad_call(tool->ctx, "--out-dir names each result after its map; name the maps");
    if (!cli_map_options(tool, &batch->reading) ||
        !cli_choice(tool, "transitions", tl_transition_names(), &rule))
        return false;
    *batch = (tl_batch){(const char *const *)tool->operands,
                        tool->operand_count,
                        cli_text(tool, "out-dir"),
                        batch->reading,
                        cli_text(tool, "tileset"),
                        rule < 0 ? NULL : &rules[rule],
                        cli_input_failed,
                        tool};
    return true;
}

bool cli_save_map(cli *tool, const tl_map *map, tl_tileset *tileset, const char *source)
{
    const char *output = cli_text(tool, "output");
    tl_write_options options;
    if (!cli_writing_options(tool, &options))
        return false;
    const char *replaced = tl_editors_json(output, &options.old_json);
    /* Tiled's .json, rewritten in its place, stays Tiled's. */
    if (!options.format && replaced && !strcmp(replaced, "tmj") && source &&
        tl_same_file(source, output))
        options.format = replaced;
    tl_format_info format;
    if (!tl_format_for_writing(tool->ctx, options.format, output, &format))
        return false;
    tool->map_format = options.format = format.name;
    tl_art_source art;
    tl_tileset *loaded = NULL;
    if (!tileset &&
        !(tl_find_art_for_writing(tool->ctx, map, cli_text(tool, "tileset"), format, &art) &&
          load_found_art(tool, &art, map, &loaded)))
        return false;
    options.tileset = tileset ? tileset : loaded;
    tl_output *group = release_old_map(tool, source) ? tl_output_group(tool->ctx) : NULL;
    tl_output *out = group ? cli_open_output(tool, format.binary) : NULL;
    bool ok =
        out && cli_close_output(tool, out,
                                tool->rewriting ? tl_map_rewrite(tool->ctx, map, &options, source,
                                                                 tool->rewriting, out)
                                                : tl_map_write(tool->ctx, map, &options, out));
    tl_tileset_free(loaded);
    return group && tl_output_close(group, ok);
}

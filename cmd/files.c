/* Turning options into inputs and outputs. */
#include "options.h"
#include <tileloom/guard.h>

static const char default_tileset[] = "tileset.ini";

const char *cli_input(cli *tool, size_t index)
{
    if (index < tool->operand_count)
        return tool->operands[index];
    if (!tl_sys_is_terminal(TL_STDIN))
        return "-";
    (void)tl_bad_call(tool->ctx, "there is no input; name a file, pipe one in, or see --help");
    return NULL;
}

bool cli_map_options(cli *tool, tl_read_options *options)
{
    options->format = cli_text(tool, "from");
    options->level = cli_text(tool, "level");
    options->lossy = cli_text(tool, "lossy");
    return cli_size(tool, "size", TL_MAX_SIDE, &options->width, &options->height);
}

tl_map *cli_load_map(cli *tool, tl_read_options *options)
{
    const char *path = cli_map_options(tool, options) ? cli_input(tool, 0) : NULL;
    return path ? tl_map_load(tool->ctx, path, options) : NULL;
}

const char *cli_tileset_path(const cli *tool)
{
    const char *path = cli_text(tool, "tileset");
    return path ? path : tl_path_exists(default_tileset) ? default_tileset : NULL;
}

bool cli_has_tileset(const cli *tool, const tl_map *map)
{
    if (map && map->own_art)
        return cli_text(tool, "tileset") || map->picture_count;
    return cli_tileset_path(tool) || (map && map->picture_count);
}

tl_tileset *cli_load_tileset(cli *tool, const tl_map *map, const tl_problem_sink *problems)
{
    int transitions = -1;
    const char *path = cli_text(tool, "tileset");
    if (!cli_choice(tool, "transitions", tl_transition_names(), &transitions))
        return NULL;
    if (!cli_has_tileset(tool, map)) {
        if (map && map->own_art)
            tl_set_error(tool->ctx, TL_BAD_CALL, tl_in(map->source),
                         "the map's own art cannot serve as a tileset; name one with -t");
        else
            tl_set_error(tool->ctx, TL_CANNOT_OPEN, tl_in(default_tileset),
                         "there is no tileset here; name one with -t, or start one with tl-init");
        return NULL;
    }
    tl_tileset *tileset = !path && map && map->picture_count
                              ? tl_tileset_from_map(tool->ctx, map, problems)
                              : tl_tileset_load(tool->ctx, path ? path : default_tileset, problems);
    if (tileset && transitions >= 0)
        tileset->transitions = (tl_transitions)transitions;
    return tileset;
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

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void put_dependencies(tl_output *out, const tl_buffer *list, const char *before,
                             const char *after)
{
    const char *const *paths = list->data;
    for (size_t i = 0; i < list->size / sizeof *paths; i++) {
        if (i && !strcmp(paths[i], paths[i - 1]))
            continue;
        tl_puts(out, before);
        tl_put_make_name(out, paths[i]);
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
        qsort(list->data, list->size / sizeof(char *), sizeof(char *), compare_paths);
    tl_put_make_name(out, target);
    tl_puts(out, ":");
    put_dependencies(out, list, " \\\n  ", "");
    tl_puts(out, "\n");
    put_dependencies(out, list, "", ":\n"); /* so that make survives a deleted input */
    for (size_t i = 0; i < TL_ITEMS(tool->absences, char *); i++)
        tl_put_make_absence(out, target, TL_ITEM(tool->absences, char *, i));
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

bool cli_save_map(cli *tool, const tl_map *map, tl_tileset *tileset, const char *source)
{
    int64_t layer = 0;
    tl_format_info format;
    if (!cli_int(tool, "layer", 1, TL_MAX_MAP_LAYERS, &layer) ||
        !tl_format_for_writing(tool->ctx, cli_text(tool, "to"), cli_text(tool, "output"), &format))
        return false;
    tl_tileset *loaded = NULL;
    bool optional = map->art_count && !map->exported && !cli_tileset_path(tool);
    bool wanted =
        map->own_art ? cli_text(tool, "tileset") != NULL : format.needs_tileset && !optional;
    if (!tileset && wanted && !(tileset = loaded = cli_load_tileset(tool, map, NULL)))
        return false;
    tl_write_options options = {.format = format.name,
                                .lossy = cli_text(tool, "lossy"),
                                .layer = (unsigned)layer,
                                .tileset = tileset,
                                .flatten = cli_text(tool, "flatten"),
                                .use_tileset = cli_text(tool, "use-tileset"),
                                .encoding = cli_text(tool, "encoding"),
                                .edit_file = cli_text(tool, "edit-file"),
                                .embed_tilesets = cli_text(tool, "embed-tilesets")};
    tl_output *group = release_old_map(tool, source) ? tl_output_group(tool->ctx) : NULL;
    tl_output *out = group ? cli_open_output(tool, format.binary) : NULL;
    bool ok = out && cli_close_output(tool, out, tl_map_write(tool->ctx, map, &options, out));
    tl_tileset_free(loaded);
    return group && tl_output_close(group, ok);
}

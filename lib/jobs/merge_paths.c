/* Merging the files of three maps or paintings. */
#include "base/parallel.h"
#include "diff/merge.h"
#include "jobs/versions.h"
#include "ldtk/ldtk.h"

/* git gives an empty base for a file that both sides have added. */
static bool is_empty(const char *path)
{
    tl_entry entry = tl_sys_entry(path);
    return !strcmp(path, "/dev/null") || (entry.kind == TL_FILE_ENTRY && !entry.size);
}

static bool check_png(tl_context *ctx, const char *path, const char *name)
{
    TL_OWNED(tl_input) input = {0};
    if (!tl_input_open(ctx, path, &input))
        return false;
    bool png = input.size > 4 && !memcmp(input.bytes, "\x89PNG", 4);
    return png ||
           tl_fail(ctx, tl_in(name),
                   "only PNG paintings are merged, since an Aseprite file would lose its layers "
                   "and a JPEG its colours; merge it in its editor, or keep the painting as a PNG");
}

/* Sets the format in which ours is written back. */
static bool find_format(tl_context *ctx, const char *path, const char *name, const char *given,
                        const char **format)
{
    tl_format_info info;
    TL_OWNED(tl_input) input = {0};
    if (!given && tl_same_word(tl_path_extension(name), ".world"))
        return tl_fail(ctx, tl_in(name),
                       "this format is read but not written, so it is not merged; merge it as "
                       "text, or in its editor");
    if (!given && !*tl_path_extension(name))
        return tl_fail(ctx, tl_in(name),
                       "nothing tells this file's format; give tl_read_options.name or "
                       "tl_read_options.format");
    if (!tl_format_for_writing(ctx, given, name, &info))
        return false;
    *format = info.name;
    if (strcmp(info.name, "json") != 0)
        return true;
    if (!tl_input_open(ctx, path, &input))
        return false;
    *format = tl_json_dialect(&input);
    return tl_format_for_writing(ctx, *format, name, &info);
}

typedef struct {
    const char *const *paths;
    bool paintings;
    const tl_read_options *options;
    tl_map **maps;
} loading;

static bool load_side(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t side)
{
    static const char *const sides[] = {"the base", "ours", "theirs"};
    const loading *l = user;
    const char *path = l->paths[side];
    const char *name = l->options->name ? l->options->name : path;
    if (side == TL_BASE && is_empty(path))
        return true;
    if (!l->paintings)
        l->maps[side] = tl_map_load(ctx, path, l->options);
    else if (check_png(ctx, path, name))
        l->maps[side] = tl_painting_load(ctx, path, name);
    if (!l->maps[side] && l->options->name)
        tl_add_detail(ctx, "  in %s", sides[side]);
    return l->maps[side] != NULL;
}

bool tl_merge_paths(tl_context *ctx, const char *const paths[3], const tl_read_options *reading,
                    tl_merge_options *options, tl_output *out)
{
    static const char *const markable[] = {"tlm", "json", "tmx", "tmj", NULL};
    tl_read_options own = reading ? *reading : (tl_read_options){0};
    tl_merge_options merging = options ? *options : (tl_merge_options){0};
    tl_write_options writing = {0};
    const char *name = own.name ? own.name : paths[TL_OURS];
    bool paintings = !own.format && tl_is_painting(name);
    if (!paintings && !find_format(ctx, paths[TL_OURS], name, own.format, &writing.format))
        return false;
    if (own.name)
        tl_output_stand_for(out, own.name);
    if (!paintings && !strcmp(writing.format, "ldtk"))
        return tl_ldtk_merge(ctx,
                             (const char *[]){is_empty(paths[TL_BASE]) ? NULL : paths[TL_BASE],
                                              paths[TL_OURS], paths[TL_THEIRS]},
                             name, options, out);
    merging.unmarked |= paintings || tl_find_word(writing.format, markable) < 0;
    own.as_drawn = own.tolerant = true;
    tl_map *maps[TL_MOST_SIDES] = {0};
    loading l = {paths, paintings, &own, maps};
    tl_tasks tasks = {TL_MOST_SIDES, tl_worker_count(ctx, TL_MOST_SIDES), &l, load_side};
    tl_map *merged = (own.shelf = tl_shelf_new(ctx)) && tl_run_tasks(ctx, &tasks)
                         ? tl_merge(ctx, (const tl_map *const *)maps, paintings, &merging)
                         : NULL;
    bool ok =
        merged &&
        (paintings
             ? tl_image_write(ctx, &(tl_image){merged->width, merged->height, merged->tint}, out)
             : tl_map_write(ctx, merged, &writing, out));
    if (options)
        options->conflicts = merging.conflicts;
    tl_map_free(merged);
    for (unsigned side = 0; side < TL_MOST_SIDES; side++)
        tl_map_free(maps[side]);
    tl_shelf_free(own.shelf);
    return ok;
}

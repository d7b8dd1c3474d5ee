/* Merging the files of three maps or paintings. */
#include "base/parallel.h"
#include "image/decoder.h"
#include "jobs/keep_bytes.h"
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
                        tl_format_info *format)
{
    TL_OWNED(tl_input) input = {0};
    if (!given && tl_same_word(tl_path_extension(name), ".world"))
        return tl_fail(ctx, tl_in(name),
                       "this format is read but not written, so it is not merged; merge it as "
                       "text, or in its editor");
    if (!given && !*tl_path_extension(name))
        return tl_fail(ctx, tl_in(name),
                       "nothing tells this file's format; give tl_read_options.name or "
                       "tl_read_options.format");
    if (!tl_format_for_writing(ctx, given, name, format))
        return false;
    if (strcmp(format->name, "json") != 0)
        return true;
    if (!tl_input_open(ctx, path, &input))
        return false;
    return tl_format_for_writing(ctx, tl_json_dialect(&input), name, format);
}

typedef struct {
    const char *const *paths;
    bool paintings, text;
    const tl_read_options *options;
    tl_merged_file *files;
} loading;

static bool load_side(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t side)
{
    static const char *const sides[] = {"the base", "ours", "theirs"};
    const loading *l = user;
    const char *path = l->paths[side];
    tl_merged_file *file = &l->files[side];
    const char *name = file->name = l->options->name ? l->options->name : path;
    if (side == TL_BASE && is_empty(path))
        return true;
    if (l->paintings)
        file->map = check_png(ctx, path, name) ? tl_painting_load(ctx, path, name) : NULL;
    else if (!l->text)
        file->map = tl_map_load(ctx, path, l->options);
    else if (tl_input_open(ctx, path, &file->input))
        file->map = tl_map_parse(ctx, name, file->input.bytes, file->input.size, l->options);
    if (!file->map && l->options->name)
        tl_add_detail(ctx, "  in %s", sides[side]);
    return file->map != NULL;
}

static bool write_merged(tl_context *ctx, const loading *l, const tl_map *merged,
                         const char *format, tl_output *out)
{
    if (l->paintings)
        return tl_image_write(ctx, &(tl_image){merged->width, merged->height, merged->tint}, out);
    return l->text ? tl_write_keeping_bytes(ctx, merged, format, l->files, l->options, out)
                   : tl_map_write(ctx, merged, &(tl_write_options){format}, out);
}

bool tl_merge_paths(tl_context *ctx, const char *const paths[3], const tl_read_options *reading,
                    tl_merge_options *options, tl_output *out)
{
    static const char *const markable[] = {"tlm", "json", "tmx", "tmj", NULL};
    tl_read_options own = reading ? *reading : (tl_read_options){0};
    tl_merge_options merging = options ? *options : (tl_merge_options){0};
    tl_format_info format = {.binary = true};
    const char *name = own.name ? own.name : paths[TL_OURS];
    bool paintings = !own.format && tl_has_picture_name(name);
    if (!paintings && !find_format(ctx, paths[TL_OURS], name, own.format, &format))
        return false;
    if (own.name)
        tl_output_stand_for(out, own.name);
    if (!paintings && !strcmp(format.name, "ldtk"))
        return tl_ldtk_merge(ctx,
                             (const char *[]){is_empty(paths[TL_BASE]) ? NULL : paths[TL_BASE],
                                              paths[TL_OURS], paths[TL_THEIRS]},
                             name, options, out);
    merging.unmarked |= paintings || tl_find_word(format.name, markable) < 0;
    own.as_drawn = own.tolerant = true;
    tl_merged_file files[TL_MOST_SIDES] = {0};
    loading l = {paths, paintings, !format.binary, &own, files};
    tl_tasks tasks = {TL_MOST_SIDES, tl_worker_count(ctx, TL_MOST_SIDES), &l, load_side};
    tl_map *merged = (own.shelf = tl_shelf_new(ctx)) && tl_run_tasks(ctx, &tasks)
                         ? tl_merge(ctx,
                                    (const tl_map *[]){files[TL_BASE].map, files[TL_OURS].map,
                                                       files[TL_THEIRS].map},
                                    paintings, &merging)
                         : NULL;
    bool ok = merged && write_merged(ctx, &l, merged, format.name, out);
    if (options)
        options->conflicts = merging.conflicts;
    tl_map_free(merged);
    for (unsigned side = 0; side < TL_MOST_SIDES; side++) {
        tl_map_free(files[side].map);
        tl_input_free(&files[side].input);
    }
    tl_shelf_free(own.shelf);
    return ok;
}

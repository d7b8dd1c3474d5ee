/* The list of formats, and the way from a name or a path to one of them. */
#include "godot/godot.h"
#include "native/tlm.h"
#include "pack/rework.h"
#include "tiled/tiled.h"

static bool read_tlm(tl_reading *reading)
{
    const tl_read_options *options = reading->options;
    reading->map = tl_tlm_read(reading->ctx, reading->input,
                               &(tl_tlm_options){options->rows, options->skip_objects});
    return reading->map && tl_share_shelf(reading);
}

static bool write_tlm(tl_writing *writing)
{
    return tl_drop_replaced_art(writing) && tl_tlm_write(writing->ctx, writing->map, writing->out);
}

enum { PICTURED = TL_CARRIES_OBJECTS | TL_CARRIES_ART, TILED = TL_TAKES_PICTURES | TL_TAKES_TILED };
enum { WHOLE = TL_CARRIES_FLIPS << 1 };

/* The first is the one for pipes. */
static const tl_format formats[] = {
    {{"tlm", .binary = true}, {".tlm"}, read_tlm, write_tlm, 0, WHOLE},
    {{"json"}, {".json"}, tl_json_map_read, tl_json_map_write, 0, WHOLE},
    {{"csv"}, {".csv"}, tl_csv_read, tl_csv_write, TL_TAKES_LAYER, WHOLE},
    {{"tiled-csv"}, {NULL}, tl_tiled_csv_read, tl_tiled_csv_write, TL_TAKES_LAYER, WHOLE},
    {{"raw", .binary = true}, {".raw"}, tl_raw_read, tl_raw_write, TL_TAKES_LAYER, WHOLE},
    {{"c"}, {".h", ".c"}, NULL, tl_c_write, TL_TAKES_LAYER, WHOLE},
    {{"lyphia", .binary = true}, {".map"}, tl_lyphia_read, tl_lyphia_write, 0, TL_CARRIES_OBJECTS},
    {{"text", .needs_tileset = true}, {".txt"}, tl_text_read, tl_text_write, 0, PICTURED},
    {{"tmx", .needs_tileset = true}, {".tmx"}, tl_tiled_read, tl_tmx_write, TILED, WHOLE},
    {{"tmj", .needs_tileset = true}, {".tmj"}, tl_tiled_read, tl_tmj_write, TILED, WHOLE},
    {{"lua", .needs_tileset = true}, {".lua"}, NULL, tl_lua_write, TILED, WHOLE},
    {{"world"}, {".world"}, tl_tiled_world_read, NULL},
    {{"ldtk"}, {".ldtk", ".ldtkl"}, tl_ldtk_read, tl_ldtk_write, 0, WHOLE},
    {{"godot", .needs_tileset = true}, {".tscn"}, NULL, tl_godot_write, TL_TAKES_PICTURES, WHOLE},
};

static const tl_format *find_by_name(tl_context *ctx, const char *name)
{
    const char *names[TL_COUNT(formats) + 1] = {0};
    for (size_t i = 0; i < TL_COUNT(formats); i++)
        names[i] = formats[i].info.name;
    int found = tl_find_word(name, names);
    if (found >= 0)
        return &formats[found];
    (void)tl_bad_call(ctx, "there is no map format \"%s\"; %s", name, tl_suggest(name, names).text);
    return NULL;
}

static const tl_format *find_by_path(tl_context *ctx, const char *path, bool writing)
{
    const char *extension = tl_path_extension(path);
    if (tl_is_stdio(path) || (!*extension && tl_after(path, "/dev/")))
        return formats;
    const char *usual[TL_COUNT(formats) + 1] = {0};
    for (size_t i = 0, count = 0; i < TL_COUNT(formats); i++) {
        if (tl_find_word(extension, formats[i].extensions) >= 0)
            return &formats[i];
        if (*formats[i].extensions &&
            (writing ? formats[i].write != NULL : formats[i].read != NULL))
            usual[count++] = formats[i].extensions[0];
    }
    tl_set_error(ctx, TL_BAD_CALL, tl_in(path),
                 "the extension names no map format; give %s FORMAT, or rename the file (%s)",
                 writing ? "tl_write_options.format" : "tl_read_options.format",
                 tl_suggest(extension, usual).text);
    return NULL;
}

static const tl_format *find_reader(tl_context *ctx, const char *name, const char *path)
{
    const tl_format *format = name ? find_by_name(ctx, name) : find_by_path(ctx, path, false);
    if (!format || format->read)
        return format;
    (void)tl_bad_call(ctx, "the format %s can only be written; read the map that it was made from",
                      format->info.name);
    return NULL;
}

static const tl_format *find_writer(tl_context *ctx, const char *name, const char *path)
{
    const tl_format *format = name ? find_by_name(ctx, name) : find_by_path(ctx, path, true);
    if (!format || format->write)
        return format;
    (void)tl_bad_call(ctx, "the format %s can only be read; write another, such as tmx or json",
                      format->info.name);
    return NULL;
}

static tl_map *read_input(tl_context *ctx, const tl_format *format, tl_input *input,
                          const tl_read_options *options)
{
    if (format->read == tl_json_map_read)
        format = find_by_name(ctx, tl_json_dialect(input));
    return format ? tl_read_with(ctx, format->read, input, options) : NULL;
}

static const tl_read_options default_reading;
static const tl_write_options default_writing;

tl_map *tl_map_load(tl_context *ctx, const char *path, const tl_read_options *options)
{
    options = options ? options : &default_reading;
    const char *name = options->name ? options->name : path ? path : "-";
    const tl_format *format = find_reader(ctx, options->format, name);
    TL_OWNED(tl_input) input = {0};
    if (!format || !tl_input_open(ctx, path, &input))
        return NULL;
    if (options->name)
        input.name = input.path = name;
    tl_map *map = read_input(ctx, format, &input, options);
    return map;
}

tl_map *tl_map_parse(tl_context *ctx, const char *name, const void *bytes, size_t size,
                     const tl_read_options *options)
{
    options = options ? options : &default_reading;
    const tl_format *format = find_reader(ctx, options->format, name ? name : "-");
    TL_OWNED(tl_input) input = {0};
    if (!format || !tl_input_copy(ctx, tl_input_name(name), bytes, size, &input))
        return NULL;
    input.path = tl_is_stdio(name) ? NULL : name;
    tl_map *map = read_input(ctx, format, &input, options);
    return map;
}

bool tl_format_for_writing(tl_context *ctx, const char *format, const char *path,
                           tl_format_info *info)
{
    const tl_format *found = find_writer(ctx, format, path ? path : "-");
    if (!found)
        return false;
    *info = found->info;
    info->extension = *found->extensions ? *found->extensions : ".csv"; /* Tiled's kind */
    return true;
}

/* A format that shows pictures needs one, unless the map names tiles of its own. Any format needs
 * the one that replaces the map's art. */
bool tl_find_art_for_writing(tl_context *ctx, const tl_map *map, const char *named,
                             tl_format_info format, tl_art_source *source)
{
    const bool sought = format.needs_tileset || map->own_art;
    if (sought && !tl_find_art(ctx, map, named, false, source))
        return false;
    if (!sought || (!source->origin && map->art_count && !map->exported))
        source->origin = TL_OWN_ART;
    return true;
}

static bool check_options(const tl_writing *writing, const tl_format *format)
{
    const tl_write_options *options = writing->options;
    const struct {
        bool given;
        unsigned needs;
        const char *name, *takers;
    } special[] = {
        {options->layer != 0, TL_TAKES_LAYER, "tl_write_options.layer", "csv, tiled-csv, raw or c"},
        {options->flatten, TL_TAKES_PICTURES, "tl_write_options.flatten", "tmx, tmj or godot"},
        {options->use_tileset != NULL, TL_TAKES_PICTURES, "tl_write_options.use_tileset",
         "tmx, tmj or godot"},
        {options->encoding != NULL, TL_TAKES_TILED, "tl_write_options.encoding", "tmx, tmj or lua"},
        {options->edit_file, TL_TAKES_TILED, "tl_write_options.edit_file", "tmx or tmj"},
        {options->embed_tilesets, TL_TAKES_TILED, "tl_write_options.embed_tilesets", "tmx or tmj"},
    };
    for (size_t i = 0; i < TL_COUNT(special); i++)
        if (special[i].given && !(format->takes & special[i].needs))
            return tl_bad_call(writing->ctx, "%s does not apply to %s; leave it out, or write %s",
                               special[i].name, format->info.name, special[i].takers);
    if (options->edit_file && format->write == tl_lua_write)
        return tl_bad_call(writing->ctx,
                           "Tiled cannot open Lua; write the hand edits as tmx or tmj");
    if (options->layer > writing->map->layer_count)
        return tl_fail(writing->ctx, tl_in(writing->map->source),
                       "there is no layer %u; choose one from 1 to %u", options->layer,
                       writing->map->layer_count);
    return true;
}

static bool check_map(tl_writing *writing, const tl_format *format)
{
    const tl_map *map = writing->map;
    if (map->store->partial)
        return tl_bad_call(writing->ctx, "a map that was read only in part cannot be written");
    if (map->part_count && format->write != tl_ldtk_write)
        return tl_bad_call(writing->ctx, "a world is no map; write its maps one by one");
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        if (map->layers[layer].erased &&
            !tl_write_loss(writing, "erased cells cannot be written, only laid over a map"))
            return false;
    return true;
}

bool tl_map_write(tl_context *ctx, const tl_map *map, const tl_write_options *options,
                  tl_output *out)
{
    tl_write_options own = options ? *options : default_writing;
    const char *path = tl_output_path(out);
    const tl_format *format = find_writer(ctx, own.format, path ? path : "-");
    tl_writing writing = {.ctx = ctx, .map = map, .original = map, .options = &own, .out = out};
    bool ok = format && check_options(&writing, format) && check_map(&writing, format);
    if (ok) {
        own.format = format->info.name;
        if (map->store->stale_art && format->takes & TL_TAKES_TILED &&
            format->write != tl_lua_write && !own.embed_tilesets)
            tl_warn(ctx, tl_in(map->store->stale_art),
                    "the result refers to this tileset, whose picture is not where it says; "
                    "correct it, or give tl_write_options.embed_tilesets");
        writing.needs_tileset = format->info.needs_tileset;
        ok = (format->carries == WHOLE
                  ? tl_writes_own_art(&writing) || tl_write_need_tileset(&writing)
                  : tl_write_plain(&writing, format->carries)) &&
             tl_write_reworked(&writing, format->write);
    }
    tl_tileset_free(writing.carried);
    tl_pool_free(&writing.pool);
    tl_buffer_free(&writing.warned);
    return ok;
}

bool tl_map_save(tl_context *ctx, const tl_map *map, const tl_write_options *options,
                 const char *path)
{
    tl_format_info info;
    if (!tl_format_for_writing(ctx, options ? options->format : NULL, path, &info))
        return false;
    tl_output *group = tl_output_group(ctx);
    tl_output *out = group ? tl_output_open(ctx, path) : NULL;
    bool ok = out && tl_output_close(out, tl_map_write(ctx, map, options, out));
    return group && tl_output_close(group, ok);
}

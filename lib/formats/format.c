/* What the formats share. */
#include "formats/format.h"
#include "map/art_dir.h"
#include "tileset/tileset.h"
#include <stdio.h>

/* Fails, or with `lossy` warns unless `format` is in the list of those already `warned` of. */
static bool report_loss(tl_context *ctx, const char *options, bool lossy, tl_buffer *warned,
                        const char *format, const tl_message *loss)
{
    tl_place place = tl_at(loss->file, loss->line);
    if (!lossy)
        return tl_fail_as(ctx, TL_LOSSY, place, "%s; give %s.lossy to accept the loss", loss->text,
                          options);
    const char *const *formats = warned->data;
    for (size_t i = 0; i < warned->size / sizeof *formats; i++)
        if (formats[i] == format)
            return true;
    tl_warn(ctx, place, "%s", loss->text);
    return tl_buffer_add(ctx, warned, &format, sizeof format);
}

bool tl_read_loss(tl_reading *reading, tl_place place, const char *format, ...)
{
    tl_message loss;
    va_list args;
    va_start(args, format);
    tl_format_message(reading->ctx, &loss, TL_LOSSY, place, format, args);
    va_end(args);
    return report_loss(reading->ctx, "tl_read_options", reading->options->lossy, &reading->warned,
                       format, &loss);
}

bool tl_write_loss(tl_writing *writing, const char *format, ...)
{
    tl_message loss;
    va_list args;
    va_start(args, format);
    tl_format_message(writing->ctx, &loss, TL_LOSSY, tl_in(writing->map->source), format, args);
    va_end(args);
    return report_loss(writing->ctx, "tl_write_options", writing->options->lossy, &writing->warned,
                       format, &loss);
}

static bool lose_in_writing(void *user, const char *kind, tl_place place, const char *what)
{
    tl_writing *writing = user;
    tl_message loss = {.line = place.line};
    snprintf(loss.file, sizeof loss.file, "%s", place.file);
    snprintf(loss.text, sizeof loss.text, "%s, which %s cannot hold", what,
             writing->options->format);
    return report_loss(writing->ctx, "tl_write_options", writing->options->lossy, &writing->warned,
                       kind, &loss);
}

bool tl_writes_own_art(const tl_writing *writing)
{
    const tl_map *map = writing->map;
    return map->own_art ? tl_draws_own_art(map, writing->options->tileset, false)
                        : tl_traits_of(map).by_tile && !writing->options->tileset;
}

bool tl_write_need_tileset(tl_writing *writing)
{
    tl_write_options *options = writing->options;
    if (!writing->needs_tileset || options->tileset)
        return true;
    if (!writing->original->own_art && !tl_traits_of(writing->original).carries_pictures)
        return tl_bad_call(writing->ctx,
                           "writing %s needs a tileset; give one with tl_write_options.tileset",
                           options->format);
    options->tileset = writing->carried =
        tl_tileset_from_map(writing->ctx, writing->original, NULL);
    return options->tileset != NULL;
}

bool tl_drop_replaced_art(tl_writing *writing)
{
    return !writing->map->own_art || tl_writes_own_art(writing) ||
           (writing->map = tl_map_without_art(writing->ctx, &writing->pool, writing->map));
}

bool tl_write_plain(tl_writing *writing, unsigned carries)
{
    return tl_drop_replaced_art(writing) &&
           (writing->map = tl_map_plain(writing->ctx, &writing->pool, writing->map,
                                        &(tl_plain_target){carries, lose_in_writing, writing})) &&
           tl_write_need_tileset(writing);
}

bool tl_share_shelf(const tl_reading *reading)
{
    return !(reading->map->own_art || reading->map->art_count) ||
           tl_map_use_shelf(reading->ctx, reading->map, reading->options->shelf);
}

bool tl_choose_layer(tl_writing *writing, bool flips, uint32_t limit, unsigned *layer,
                     uint32_t *most)
{
    const tl_map *map = writing->map;
    tl_plain_target target = {flips ? TL_CARRIES_FLIPS : 0, lose_in_writing, writing};
    *layer = TL_MAX(writing->options->layer, 1) - 1;
    for (unsigned other = 1; !writing->options->layer && other < map->layer_count; other++)
        if (tl_count_set(map->layers[other].cells,
                         tl_map_area(map) * map->layers[other].cell_bytes))
            tl_warn(writing->ctx, tl_in(map->source),
                    "layer %u is used, but only layer 1 is written; choose one with "
                    "tl_write_options.layer",
                    other + 1);
    writing->map =
        tl_map_layer_view(writing->ctx, &writing->pool, map, *layer, &target, limit, most);
    return writing->map != NULL;
}

bool tl_start_map(tl_reading *reading, tl_place place, int64_t width, int64_t height,
                  int64_t layers, size_t cell_bytes, size_t room)
{
    if (!tl_map_check_size(reading->ctx, place, width, height, layers))
        return false;
    if ((uint64_t)(width * height * layers) > room / cell_bytes)
        return tl_fail(reading->ctx, place,
                       "the file is too short for %lldx%lld cells in %lld layer%s; correct the "
                       "size, or restore the file",
                       (long long)width, (long long)height, (long long)layers, TL_PLURAL(layers));
    reading->map = tl_map_new(reading->ctx, reading->input->name, width, height, layers);
    return reading->map != NULL;
}

tl_map *tl_read_with(tl_context *ctx, bool (*read)(tl_reading *), tl_input *input,
                     const tl_read_options *options)
{
    tl_read_options own = *options;
    own.name = NULL; /* it is not that of a world's maps */
    tl_reading reading = {.ctx = ctx, .input = input, .options = &own};
    if (!(input->size
              ? read(&reading) && tl_mend_picture_paths(ctx, reading.map) &&
                    tl_guard_named_files(ctx, reading.map)
              : tl_fail(ctx, tl_in(input->name),
                        "the input is empty; check the step that should have made this map"))) {
        tl_map_free(reading.map);
        reading.map = NULL;
    }
    tl_pool_free(&reading.pool);
    tl_buffer_free(&reading.warned);
    return reading.map;
}

void tl_put_values(tl_output *out, const tl_map *map, unsigned layer, uint32_t y,
                   tl_value_reader *read)
{
    uint32_t piece[1024];
    for (uint32_t x = 0; x < map->width; x += TL_COUNT(piece)) {
        size_t count = TL_MIN(map->width - x, TL_COUNT(piece));
        read(map, layer, x, y, count, piece);
        tl_puts(out, x ? "," : "");
        tl_put_indices(out, piece, count);
    }
}

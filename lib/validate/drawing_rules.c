/* The rules about what would stop a map from being drawn. */
#include "image/decoder.h"
#include "map/shelf.h"
#include "scene/trial.h"
#include "validate/check.h"
#include <zlib.h>

bool tl_is_own_picture_format(const char *path)
{
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".ase", ".aseprite", NULL};
    return tl_find_word(tl_path_extension(path), extensions) >= 0;
}

static uint32_t big_endian(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* A PNG whose chunks all have their checksums, up to the last, is as its editor saved it. */
static bool is_intact_png(const uint8_t *bytes, size_t size)
{
    enum { SIGNATURE = 8, FRAME = 12 }; /* a chunk's length, type and checksum */
    if (size < SIGNATURE || memcmp(bytes + 1, "PNG", 3) != 0)
        return false;
    bool has_pixels = false;
    for (size_t at = SIGNATURE; size - at >= FRAME;) {
        const size_t length = big_endian(bytes + at);
        const uint8_t *type = bytes + at + 4;
        if (length > size - at - FRAME ||
            crc32_z(0, type, length + 4) != big_endian(type + 4 + length))
            return false;
        if (!memcmp(type, "IEND", 4))
            return has_pixels;
        has_pixels |= !memcmp(type, "IDAT", 4);
        at += length + FRAME;
    }
    return false;
}

/* Decoding every sheet would take longer than all the rules, so it is only done in doubt. */
static bool read_through(tl_context *ctx, const char *path)
{
    TL_OWNED(tl_input) input = {0};
    tl_image image = {0};
    const bool ok = tl_input_open(ctx, path, &input) && (is_intact_png(input.bytes, input.size) ||
                                                         tl_picture_decode(ctx, &input, &image));
    tl_image_free(&image);
    return ok;
}

bool tl_picture_is_sound(tl_context *ctx, tl_shelf *shelf, const char *path)
{
    tl_shelf_item *item = tl_shelf_find(ctx, shelf, TL_SHELVED_SOUNDNESS, path);
    if (!item)
        return false;
    tl_shelf_hold(item, true);
    item->discard = free;
    const bool ok = item->thing || (read_through(ctx, path) && (item->thing = tl_alloc(ctx, 1, 1)));
    tl_shelf_release(shelf, item);
    return ok;
}

/* Other rules find the pictures that are missing or damaged, and the tiles beyond them. */
static bool note_refusal(tl_validator *validator)
{
    tl_message *error = &validator->ctx->error;
    if (error->status != TL_INVALID && error->status != TL_WRONG_SIZE &&
        error->status != TL_MISSING_FILE)
        return false;
    const bool own = error->status == TL_INVALID && !tl_is_own_picture_format(error->file);
    error->status = TL_OK;
    return !own || tl_store_message(validator, TL_RULE_UNDRAWABLE, error);
}

/* Drawing stops at its first fault, which must not hide those of other layers. */
bool tl_check_drawing(tl_check *check)
{
    tl_context *ctx = check->validator->ctx;
    tl_map map = *check->map;
    map.own_art |= !check->tileset;
    /* A map without tilesets has nothing of its own that could fail to be drawn. */
    if (!tl_traits_of(check->map).arranged ||
        (!check->tileset && !check->map->own_art && !map.art_count))
        return true;
    /* With a tileset, what a layer can get wrong is an unknown code. */
    tl_render_options options = {.tolerant = check->tileset || check->level->lacks_files};
    if (tl_scene_try(ctx, &map, check->tileset, &options))
        return true;
    bool ok = note_refusal(check->validator);
    for (size_t i = 0; ok && i < map.stratum_count; i++) {
        const char *const names[] = {map.strata[i].name, NULL};
        options.show_layers = names;
        ok = map.strata[i].kind == TL_GROUP || options.tolerant ||
             tl_scene_try(ctx, &map, NULL, &options) || note_refusal(check->validator);
    }
    return ok;
}

/* Only the size of the picture is left to try, for each map has been. */
bool tl_check_world_drawing(tl_validator *validator, const tl_map *world)
{
    static const char *const no_layers[] = {NULL};
    bool tried = world->part_count > 1 && tl_rule_on(validator, TL_RULE_UNDRAWABLE);
    for (size_t i = 0; tried && i < world->part_count; i++)
        tried = world->parts[i].map->own_art;
    return !tried ||
           tl_scene_try(validator->ctx, world, NULL,
                        &(tl_render_options){.show_layers = no_layers}) ||
           note_refusal(validator);
}

/* Tiles that no baked sheet has: several pieces, or parts of sprites, drawn into one. */
#include "export/steps.h"
#include "scene/clock.h"

enum { MOST_FRAMES = 256, LONGEST_SIDE = TL_MAX_SIDE / 2 };

typedef struct {
    tl_composed meaning;
    uint64_t pixels[2], times[2];
} composed_key;

static bool add_frame(tl_export *e, const tl_scene *scene, const tl_piece *pieces, size_t count,
                      tl_composed meaning)
{
    size_t area = tl_tile_area(e->tileset);
    uint32_t border = 2 * e->baked->options.extrude;
    uint64_t side = LONGEST_SIDE / (TL_MAX(scene->block_width, scene->block_height) + border);
    if (TL_ITEMS(e->composed, tl_composed) >= side * side)
        return tl_fail(e->ctx, tl_in(e->source->source),
                       "more than %llu different cells do not fit one picture; %s",
                       (unsigned long long)(side * side),
                       e->writing->options->flatten ? "leave out tl_write_options.flatten"
                                                    : "split the map");
    tl_color *to = tl_buffer_grow(e->ctx, &e->composed_pixels, 2 * area * sizeof *to);
    if (!to)
        return false;
    tl_pieces_draw(scene, pieces, count, to, to + area);
    e->composed_pixels.size -= area * sizeof *to;
    return tl_buffer_add(e->ctx, &e->composed, &meaning, sizeof meaning);
}

/* Adds a frame for each change of any piece, until all start again together. */
static bool add_frames(tl_export *e, const tl_scene *scene, const tl_piece *pieces, tl_piece *shown,
                       size_t count, tl_composed meaning)
{
    uint64_t time = 0;
    for (unsigned frame = 0; frame < MOST_FRAMES; frame++) {
        uint64_t left = TL_FOR_EVER;
        for (size_t i = 0; i < count; i++) {
            const tl_showing now = tl_sprite_at(scene, pieces[i].sprite, time);
            shown[i] = pieces[i];
            shown[i].sprite = now.frame;
            left = TL_MIN(left, now.left);
        }
        meaning.milliseconds = left == TL_FOR_EVER ? 0 : (uint32_t)left;
        if (!add_frame(e, scene, shown, count, meaning))
            return false;
        time += meaning.milliseconds;
        bool looped = true;
        for (size_t i = 0; i < count; i++) {
            const uint64_t loop = tl_sprite_loop(scene, pieces[i].sprite);
            looped &= !loop || time % loop == 0;
        }
        if (looped)
            return true;
        meaning.role = TL_LATER_FRAME;
    }
    const char *names[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const tl_tile *tile = tl_scene_sprite(scene, pieces[i].sprite)->recipe.tile;
        if (tile && tile->milliseconds && tile->name != names[0])
            names[names[0] != NULL] = tile->name;
    }
    return tl_fail(e->ctx, tl_in(e->tileset->path),
                   "where %s meets %s, one loop takes more than the limit of %d frames; give "
                   "their animations the same length",
                   names[0], names[1] ? names[1] : "itself", MOST_FRAMES);
}

/* Takes the slots from `first` on away again if an equal tile is known, and gives that one. */
static bool number_tile(tl_export *e, uint32_t first, uint32_t *slot)
{
    size_t skipped = first * tl_tile_area(e->tileset) * sizeof(tl_color);
    tl_composed *frames = &TL_ITEM(e->composed, tl_composed, first);
    frames->frame_count = (uint32_t)TL_ITEMS(e->composed, tl_composed) - first;
    composed_key key = {*frames};
    tl_fingerprint((const uint8_t *)e->composed_pixels.data + skipped,
                   e->composed_pixels.size - skipped, key.pixels);
    tl_fingerprint((const uint8_t *)frames, frames->frame_count * sizeof *frames, key.times);
    uint32_t number = 0;
    e->composed_keys.key_size = sizeof key;
    if (!tl_intern_add(e->ctx, &e->composed_keys, &key, &number))
        return false;
    *slot = first;
    if (number == TL_ITEMS(e->composed_slots, uint32_t))
        return tl_buffer_add(e->ctx, &e->composed_slots, slot, sizeof *slot);
    *slot = TL_ITEM(e->composed_slots, uint32_t, number);
    e->composed.size = first * sizeof *frames;
    e->composed_pixels.size = skipped;
    return true;
}

bool tl_export_compose(tl_export *e, const tl_scene *scene, const tl_piece *pieces, size_t count,
                       tl_composed meaning, tl_tile_ref *tile)
{
    uint32_t first = (uint32_t)TL_ITEMS(e->composed, tl_composed);
    TL_FREED tl_piece *shown = tl_alloc(e->ctx, count + 1, sizeof *shown);
    *tile = (tl_tile_ref){e->composed_art};
    return shown && add_frames(e, scene, pieces, shown, count, meaning) &&
           number_tile(e, first, &tile->id);
}

/* Tiles that no baked sheet has: several pieces, or parts of sprites, drawn into one. */
#include "export/steps.h"

enum { MOST_FRAMES = 256, LONGEST_SIDE = TL_MAX_SIDE / 2 };

typedef struct {
    tl_composed meaning;
    uint64_t pixels[2], times[2];
} composed_key;

/* A piece, as it goes through the frames of its sprite. */
typedef struct {
    uint32_t first;
    uint32_t left; /* milliseconds until its next frame; 0 if it stands still */
} player;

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
                       e->writing->options->flatten ? "leave out --flatten" : "split the map");
    tl_color *to = tl_buffer_grow(e->ctx, &e->composed_pixels, 2 * area * sizeof *to);
    if (!to)
        return false;
    tl_pieces_draw(scene, pieces, count, to, to + area);
    e->composed_pixels.size -= area * sizeof *to;
    return tl_buffer_add(e->ctx, &e->composed, &meaning, sizeof meaning);
}

/* Moves all pieces on by some time. True if each is then back at its start. */
static bool advance(const tl_scene *scene, tl_piece *pieces, player *players, size_t count,
                    uint32_t milliseconds)
{
    bool looped = true;
    for (size_t i = 0; i < count; i++) {
        if (!players[i].left)
            continue;
        players[i].left -= milliseconds;
        bool turns = !players[i].left;
        if (turns) {
            pieces[i].sprite = tl_scene_sprite(scene, pieces[i].sprite)->next;
            players[i].left = tl_scene_sprite(scene, pieces[i].sprite)->milliseconds;
        }
        looped &= turns && pieces[i].sprite == players[i].first;
    }
    return looped;
}

/* Adds a frame for each change of any piece, until all start again together. */
static bool add_frames(tl_export *e, const tl_scene *scene, tl_piece *pieces, player *players,
                       size_t count, tl_composed meaning)
{
    for (unsigned frame = 0; frame < MOST_FRAMES; frame++) {
        meaning.milliseconds = 0;
        for (size_t i = 0; i < count; i++)
            if (players[i].left &&
                (!meaning.milliseconds || players[i].left < meaning.milliseconds))
                meaning.milliseconds = players[i].left;
        if (!add_frame(e, scene, pieces, count, meaning))
            return false;
        if (advance(scene, pieces, players, count, meaning.milliseconds))
            return true;
        meaning.role = TL_LATER_FRAME;
    }
    const char *names[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const tl_tile *tile = tl_scene_sprite(scene, pieces[i].sprite)->recipe.tile;
        if (players[i].left && tile->name != names[0])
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
    tl_piece *moving = tl_alloc(e->ctx, count + 1, sizeof *moving + sizeof(player));
    if (!moving)
        return false;
    player *players = (player *)(moving + count);
    for (size_t i = 0; i < count; i++) {
        const tl_sprite *sprite = tl_scene_sprite(scene, pieces[i].sprite);
        moving[i] = pieces[i];
        players[i] = (player){pieces[i].sprite, sprite->next ? sprite->milliseconds : 0};
    }
    *tile = (tl_tile_ref){e->composed_art};
    bool ok =
        add_frames(e, scene, moving, players, count, meaning) && number_tile(e, first, &tile->id);
    free(moving);
    return ok;
}

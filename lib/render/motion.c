/* Finding the animations that can be seen, and the moments at which the picture changes. */
#include "render/motion.h"

enum { MOST_LOOKS = 1 << 16, NAMED_TILES = 8 };

typedef struct {
    uint32_t first;
    uint64_t length; /* in milliseconds */
    tl_box box;
} ring;

typedef struct {
    tl_motion *motion;
    tl_looks looks;
    tl_buffer moves;   /* for each look so far: the nearest one under it, or itself, that moves */
    uint32_t *ring_of; /* for each sprite, its place in `rings` plus one */
} survey;

static bool note_ring(tl_context *ctx, survey *s, uint32_t sprite, tl_box block)
{
    tl_buffer *rings = &s->motion->rings;
    if (!s->ring_of[sprite] &&
        !tl_buffer_add(ctx, rings, &(ring){sprite, tl_sprite_loop(s->motion->scene, sprite)},
                       sizeof(ring)))
        return false;
    if (!s->ring_of[sprite])
        s->ring_of[sprite] = (uint32_t)TL_ITEMS(*rings, ring);
    ring *known = &TL_ITEM(*rings, ring, s->ring_of[sprite] - 1);
    known->box = tl_box_around(known->box, block);
    return true;
}

static bool survey_row(tl_context *ctx, survey *s, uint32_t y)
{
    const tl_scene *scene = s->motion->scene;
    if (s->looks.looks.count > MOST_LOOKS) {
        tl_looks_forget(&s->looks);
        s->moves.size = 0;
    }
    size_t known = TL_ITEMS(s->moves, uint32_t);
    const uint32_t *row = tl_looks_row(ctx, &s->looks, 0, y, scene->columns);
    if (!row || !tl_buffer_pad(ctx, &s->moves, s->looks.looks.count * sizeof(uint32_t)))
        return false;
    uint32_t *moves = s->moves.data;
    for (uint32_t i = (uint32_t)TL_MAX(known, 1); i < s->looks.looks.count; i++) {
        const tl_look *look = tl_look_at(&s->looks, i);
        moves[i] = tl_scene_sprite(scene, look->piece.sprite)->next ? i : moves[look->under];
    }
    for (uint32_t x = 0, end = 1; x < scene->columns; x = end++) {
        while (end < scene->columns && row[end] == row[x])
            end++;
        tl_box run = {(int64_t)x * scene->block_width, (int64_t)y * scene->block_height,
                      (int64_t)end * scene->block_width, (y + 1LL) * scene->block_height};
        for (uint32_t at = moves[row[x]]; at; at = moves[tl_look_at(&s->looks, at)->under]) {
            s->motion->moving_rows[y] = true;
            if (!note_ring(ctx, s, tl_look_at(&s->looks, at)->piece.sprite, run))
                return false;
        }
    }
    return true;
}

static bool find_rings(tl_context *ctx, tl_motion *motion)
{
    const tl_scene *scene = motion->scene;
    survey s = {motion, {scene}};
    bool ok = (motion->moving_rows = tl_alloc(ctx, scene->rows, sizeof(bool))) &&
              (s.ring_of = tl_alloc(ctx, TL_ITEMS(scene->sprites, tl_sprite), sizeof(uint32_t)));
    for (uint32_t y = 0; ok && y < scene->rows; y++)
        ok = survey_row(ctx, &s, y);
    tl_looks_free(&s.looks);
    tl_buffer_free(&s.moves);
    free(s.ring_of);
    return ok;
}

static void name_tile(tl_context *ctx, const tl_scene *scene, const ring *r)
{
    const tl_recipe *recipe = &tl_scene_sprite(scene, r->first)->recipe;
    unsigned long long length = r->length;
    for (size_t p = 0; !recipe->tile && p < scene->part_count; p++) {
        const tl_map *map = scene->parts[p].map;
        for (const tl_art *art = map->arts; art < map->arts + map->art_count; art++) {
            for (size_t i = 0; i < art->tile_entry_count; i++) {
                if (art->tiles[i].frames == recipe->moment) {
                    tl_add_detail(ctx, "  tile %u of \"%s\" repeats after %llu ms",
                                  art->tiles[i].id, art->name, length);
                    return;
                }
            }
        }
    }
    tl_add_detail(ctx, "  %s repeats after %llu ms", recipe->tile ? recipe->tile->name : "a tile",
                  length);
}

/* Names one tile for each length of loop. */
static bool too_long(tl_context *ctx, const tl_motion *motion, const char *what, int limit)
{
    const ring *rings = motion->rings.data;
    uint64_t named[NAMED_TILES];
    size_t count = 0;
    tl_set_error(ctx, TL_INVALID, tl_in(motion->scene->parts->map->source),
                 "the loop of these tiles together has more than the limit of %d %s; give them "
                 "times that divide each other, or cut it with tl_render_options.duration",
                 limit, what);
    for (size_t i = 0; i < TL_ITEMS(motion->rings, ring) && count < NAMED_TILES; i++) {
        size_t known = 0;
        while (known < count && named[known] != rings[i].length)
            known++;
        if (known == count) {
            named[count++] = rings[i].length;
            name_tile(ctx, motion->scene, &rings[i]);
        }
    }
    return false;
}

bool tl_motion_plan(tl_context *ctx, tl_motion *motion, const tl_scene *scene)
{
    *motion = (tl_motion){scene};
    if (!find_rings(ctx, motion))
        return false;
    const ring *rings = motion->rings.data;
    size_t count = TL_ITEMS(motion->rings, ring);
    uint64_t loop = 1;
    for (size_t i = 0; i < count && loop <= TL_MAX_LOOP_MILLISECONDS; i++)
        loop *= TL_MAX(rings[i].length, 1) / tl_common_divisor(TL_MAX(rings[i].length, 1), loop);
    if (scene->options.duration)
        loop = TL_MIN(loop, scene->options.duration);
    if (loop > TL_MAX_LOOP_MILLISECONDS)
        return too_long(ctx, motion, "ms", TL_MAX_LOOP_MILLISECONDS);
    uint64_t end = scene->options.time + loop;
    for (uint64_t time = scene->options.time; time < end;) {
        if (TL_ITEMS(motion->starts, uint64_t) == TL_MAX_LOOP_FRAMES)
            return too_long(ctx, motion, "frames", TL_MAX_LOOP_FRAMES);
        if (!tl_buffer_add(ctx, &motion->starts, &time, sizeof time))
            return false;
        uint64_t soonest = end - time;
        for (size_t i = 0; i < count; i++) {
            const uint64_t left = tl_sprite_at(scene, rings[i].first, time).left;
            soonest = TL_MIN(soonest, left);
        }
        time += soonest;
    }
    return tl_buffer_add(ctx, &motion->starts, &end, sizeof end);
}

void tl_motion_free(tl_motion *motion)
{
    TL_FREE_BUFFERS(&motion->rings, &motion->starts);
    free(motion->moving_rows);
}

tl_box tl_motion_changes(const tl_motion *motion, uint64_t before, uint64_t now)
{
    const tl_scene *scene = motion->scene;
    tl_box box = {0};
    for (size_t i = 0; i < TL_ITEMS(motion->rings, ring); i++) {
        const ring *r = &TL_ITEM(motion->rings, ring, i);
        if (tl_scene_sprite(scene, tl_sprite_at(scene, r->first, before).frame)->base !=
            tl_scene_sprite(scene, tl_sprite_at(scene, r->first, now).frame)->base)
            box = tl_box_around(box, r->box);
    }
    return box;
}

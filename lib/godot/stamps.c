/* Stamps as the cells of TileMapLayers. Such a layer has one tile in a cell, one offset and one
 * opacity, so the stamps are dealt to a pile of them, each above all earlier ones that it overlaps.
 */
#include "godot/scene.h"
#include <math.h>

/* Only tiles that overlap in a long chain need more. The last is for sprites. */
enum { MOST_SHEETS = 64 };

/* One layer of the pile: cells, or for an opacity of -1, the sprites that lie between those. */
typedef struct {
    tl_point offset;
    double opacity;
} sheet;

static const sheet for_sprites = {.opacity = -1};

typedef struct {
    tl_godot_scene *g;
    sheet sheets[MOST_SHEETS];
    unsigned count;
    tl_point pitch;    /* of the squares in which overlaps are sought */
    tl_intern squares; /* by column and row */
    tl_buffer heights; /* for each, how many sheets are taken there */
} pile;

/* A tile stands on the bottom left of its cell. */
static tl_point foot_of(const tl_map *map, const tl_stamp *stamp)
{
    return tl_godot_in_scene(map,
                             (tl_point){stamp->x, stamp->y + stamp->height - map->tile_height});
}

/* A layer's own grid is not known. It may be finer than the map's, or hold tiles by their middle.
 */
static bool is_aligned(double place, uint32_t size, uint32_t cell)
{
    return fabs(place / cell) < INT16_MAX && place == floor(place) &&
           fmod(2 * place, (double)tl_common_divisor(size, cell)) == 0;
}

bool tl_godot_is_on_grid(const tl_map *map, const tl_stamp *stamp)
{
    const tl_art *art = tl_map_art(map, stamp->tile);
    if (!art || !*art->sheet.path || stamp->width != art->tile_width ||
        stamp->height != art->tile_height || stamp->tile.flips & TL_SWAP_XY)
        return false;
    const tl_point foot = foot_of(map, stamp);
    return is_aligned(foot.x, art->tile_width, map->tile_width) &&
           is_aligned(foot.y, art->tile_height, map->tile_height);
}

static tl_point cell_of(const tl_map *map, tl_point foot)
{
    return (tl_point){floor(foot.x / map->tile_width), floor(foot.y / map->tile_height)};
}

static sheet sheet_for(const tl_map *map, const tl_stamp *stamp)
{
    if (!tl_godot_is_on_grid(map, stamp))
        return for_sprites;
    const tl_point foot = foot_of(map, stamp);
    const tl_point cell = cell_of(map, foot);
    return (sheet){{foot.x - cell.x * map->tile_width, foot.y - cell.y * map->tile_height},
                   fmax(stamp->opacity, 0)};
}

static bool is_same(sheet a, sheet b)
{
    return a.offset.x == b.offset.x && a.offset.y == b.offset.y && a.opacity == b.opacity;
}

/* The squares of a stamp's four corners, which are all that it touches. */
static bool find_squares(pile *p, const tl_stamp *stamp, uint32_t squares[4])
{
    for (unsigned i = 0; i < 4; i++) {
        const double x =
            i & 1 ? ceil((stamp->x + stamp->width) / p->pitch.x) - 1 : floor(stamp->x / p->pitch.x);
        const double y = i & 2 ? ceil((stamp->y + stamp->height) / p->pitch.y) - 1
                               : floor(stamp->y / p->pitch.y);
        const double key[] = {x + 0.0, y + 0.0}; /* without -0 */
        if (!tl_intern_add(p->g->ctx, &p->squares, key, &squares[i]))
            return false;
    }
    return tl_buffer_pad(p->g->ctx, &p->heights, p->squares.count);
}

static bool deal(pile *p, const tl_stamp *stamp, uint8_t *number)
{
    uint32_t squares[4];
    if (!find_squares(p, stamp, squares))
        return false;
    uint8_t *heights = p->heights.data;
    const sheet wanted = sheet_for(p->g->map, stamp);
    unsigned at = 0;
    for (unsigned i = 0; i < 4; i++)
        at = TL_MAX(at, heights[squares[i]]);
    while (at < p->count && !is_same(p->sheets[at], wanted))
        at++;
    at = TL_MIN(at, MOST_SHEETS - 1);
    if (at == p->count)
        p->sheets[p->count++] = at == MOST_SHEETS - 1 ? for_sprites : wanted;
    for (unsigned i = 0; i < 4; i++)
        heights[squares[i]] = (uint8_t)(at + 1);
    *number = (uint8_t)at;
    return true;
}

/* Stamps collide only with their whole layer, which walls.c sees to. */
static void put_cells(const pile *p, const tl_stratum *stratum, const uint8_t *numbers,
                      unsigned number, const char *parent)
{
    const tl_godot_scene *g = p->g;
    const sheet s = p->sheets[number];
    tl_printf(g->out, "\n[node name=\"Tiles%u\" type=\"TileMapLayer\" parent=\"%s\"]\n", number + 1,
              parent);
    if (s.opacity != 1)
        tl_godot_put_color(g->out, "modulate", (tl_color){255, 255, 255, 255}, s.opacity);
    if (s.offset.x != 0 || s.offset.y != 0)
        tl_godot_put_numbers(g->out, "position", "Vector2", (double[]){s.offset.x, s.offset.y}, 2);
    tl_base64 data = tl_godot_open_cells(g->out);
    for (size_t i = 0; i < stratum->stamp_count; i++) {
        uint8_t bytes[4 + TL_GODOT_TILE_BYTES];
        if (numbers[i] != number || !tl_godot_store_tile(g, stratum->stamps[i].tile, bytes + 4))
            continue;
        const tl_point cell = cell_of(g->map, foot_of(g->map, &stratum->stamps[i]));
        tl_store32(bytes, (uint16_t)(int32_t)cell.x | (uint32_t)(int32_t)cell.y << 16);
        tl_base64_put(&data, bytes, sizeof bytes);
    }
    tl_godot_close_cells(&data);
    tl_puts(g->out, "collision_enabled = false\n");
}

bool tl_godot_put_stamps(tl_godot_scene *g, const tl_stratum *stratum, const char *parent)
{
    pile p = {g, .pitch = {1, 1}, .squares.key_size = 2 * sizeof(double)};
    TL_FREED uint8_t *numbers = tl_alloc(g->ctx, stratum->stamp_count, 1);
    bool ok = numbers != NULL;
    for (const tl_stamp *s = stratum->stamps; s < stratum->stamps + stratum->stamp_count; s++)
        p.pitch = (tl_point){fmax(p.pitch.x, s->width), fmax(p.pitch.y, s->height)};
    for (size_t i = 0; ok && i < stratum->stamp_count; i++)
        ok = deal(&p, &stratum->stamps[i], &numbers[i]);
    for (unsigned number = 0; ok && number < p.count; number++) {
        const bool sprites = is_same(p.sheets[number], for_sprites);
        if (!sprites)
            put_cells(&p, stratum, numbers, number, parent);
        for (size_t i = 0; ok && sprites && i < stratum->stamp_count; i++)
            ok = numbers[i] != number ||
                 tl_godot_put_stamp_sprite(g, parent, i, &stratum->stamps[i]);
    }
    tl_intern_free(&p.squares);
    tl_buffer_free(&p.heights);
    return ok;
}

/* The mesh on which Godot finds paths. It is cut from squares of half a cell:
 *
 *     M s M     M lies on the middle of a cell, and is open if that can be entered;
 *     s c s     s lies on a side, and is open if that can be crossed both ways;
 *     M s M     c lies on a corner, and is open if the four sides at it are.
 *
 * So paths keep a quarter of a cell from walls, and a closed side parts the mesh. */
#include "base/escape.h"
#include "game/tile_shapes.h"
#include "godot/scene.h"
#include <math.h>

typedef struct {
    const tl_godot_scene *g;
    uint8_t *open; /* by square, with a closed frame; the middle of the cell 0,0 is at 1,1 */
    size_t width, height;
    tl_buffer corner_counts; /* of each polygon */
    uint64_t corners;
} mesh;

static uint8_t *row_of(const mesh *m, size_t y)
{
    return m->open + y * m->width;
}

static bool open_cells(const mesh *m)
{
    const tl_godot_scene *g = m->g;
    const uint32_t width = g->map->width;
    TL_OWNED(tl_pool) pool = {0};
    tl_collision collision = {g->writing->original, g->export ? g->export->tileset : NULL,
                              g->solids};
    uint8_t *rows = tl_pool_alloc(g->ctx, &pool, 2, width + 1);
    if (!rows || !tl_find_collision(g->ctx, &pool, &collision))
        return false;
    for (size_t y = 0; y < g->map->height; y++) {
        uint8_t *sides = rows + y % 2 * (width + 1);
        const uint8_t *above = rows + (y + 1) % 2 * (width + 1);
        uint8_t *between = row_of(m, 2 * y);
        uint8_t *middles = between + m->width;
        const uint8_t *upper_middles = y ? between - m->width : between;
        tl_collision_row(&collision, 0, (uint32_t)y, width, sides);
        for (size_t x = 0; x < width; x++) {
            middles[2 * x + 1] = sides[x] != 0;
            middles[2 * x + 2] = sides[x] & TL_RIGHT && sides[x + 1] & TL_LEFT;
            between[2 * x + 1] = sides[x] & TL_TOP && above[x] & TL_BOTTOM;
        }
        for (size_t x = 2; x + 1 < m->width; x += 2)
            between[x] = between[x - 1] & between[x + 1] & middles[x] & upper_middles[x];
    }
    return true;
}

/* A place that counts in cells, as one that counts in squares, of which there are `count`. */
static double in_squares(double cells, size_t count)
{
    return fmin(fmax(2 * cells + 0.5, 0), (double)count);
}

/* Closes the squares that a box reaches into. Its corners are as from tl_find_shape_bounds. */
static void close_box(const mesh *m, size_t cell, const tl_point corners[2])
{
    const tl_map *map = m->g->map;
    const size_t row = cell / map->width;
    const tl_point middle = {(double)(cell % map->width) + 0.5, (double)row + 0.5};
    const size_t left = (size_t)in_squares(middle.x + corners[0].x / map->tile_width, m->width);
    const size_t top = (size_t)in_squares(middle.y + corners[0].y / map->tile_height, m->height);
    const size_t right =
        (size_t)ceil(in_squares(middle.x + corners[1].x / map->tile_width, m->width));
    const size_t bottom =
        (size_t)ceil(in_squares(middle.y + corners[1].y / map->tile_height, m->height));
    for (size_t y = top; y < bottom && left < right; y++)
        memset(row_of(m, y) + left, 0, right - left);
}

/* A tile's shape stops a body even where it closes no cell and no side. */
static bool avoid_shapes(const mesh *m, const tl_layer *layer)
{
    const tl_godot_scene *g = m->g;
    TL_FREED tl_buffer *boxes = tl_alloc(g->ctx, layer->palette_size + 1, sizeof *boxes);
    bool ok = boxes != NULL;
    bool any = false;
    for (uint32_t value = 0; ok && value < layer->palette_size; value++) {
        const tl_tile_ref tile = layer->palette[value].tile;
        tl_tile_collision solid;
        ok = tl_godot_tile_collision(g, tile, &solid) &&
             (!solid.shaped || tl_find_shape_bounds(g->ctx, g->map, tile, &boxes[value]));
        any |= boxes[value].size != 0;
    }
    for (size_t cell = 0; ok && any && cell < tl_map_area(g->map); cell++) {
        const tl_buffer *own = &boxes[tl_layer_value(layer, cell)];
        for (size_t i = 0; i < TL_ITEMS(*own, tl_point); i += 2)
            close_box(m, cell, &TL_ITEM(*own, tl_point, i));
    }
    for (uint32_t value = 0; boxes && value < layer->palette_size; value++)
        tl_buffer_free(&boxes[value]);
    return ok;
}

static void put_corner(mesh *m, size_t x, size_t y)
{
    tl_output *out = m->g->out;
    tl_puts(out, m->corners++ ? ", " : "");
    tl_put_number(out, ((double)x - 0.5) / 2 * m->g->map->tile_width);
    tl_puts(out, ", ");
    tl_put_number(out, ((double)y - 0.5) / 2 * m->g->map->tile_height);
}

/* Godot joins polygons only where they share both ends of an edge. So a rectangle has a corner
 * wherever one above or below it starts or ends. */
static bool put_rectangle(mesh *m, size_t left, size_t top, size_t right, size_t bottom)
{
    const uint8_t *above = row_of(m, top - 1);
    const uint8_t *below = row_of(m, bottom);
    const uint64_t first = m->corners;
    put_corner(m, left, bottom); /* the first three must not lie in a line */
    for (size_t x = left; x <= right; x++)
        if (x == left || x == right || above[x] != above[x - 1])
            put_corner(m, x, top);
    for (size_t x = right; x > left; x--)
        if (x == right || below[x] != below[x - 1])
            put_corner(m, x, bottom);
    const uint32_t count = (uint32_t)(m->corners - first);
    return tl_buffer_add(m->g->ctx, &m->corner_counts, &count, sizeof count);
}

/* A run of open squares makes one rectangle with the equal runs below it. */
static bool put_vertices(mesh *m)
{
    for (size_t y = 1; y + 1 < m->height && tl_output_ok(m->g->out); y++) {
        for (size_t x = 0, length; x < m->width; x += length) {
            const uint8_t *run = row_of(m, y) + x;
            length = tl_run_length(run, m->width - x);
            if (!*run || !memcmp(run - 1, run - 1 - m->width, length + 2))
                continue;
            size_t rows = 1;
            while (!memcmp(run - 1, run - 1 + rows * m->width, length + 2))
                rows++;
            if (!put_rectangle(m, x, y, x + length, y + rows))
                return false;
        }
    }
    return true;
}

static void put_polygons(const mesh *m)
{
    tl_output *out = m->g->out;
    char number[16] = ", ";
    uint32_t next = 0;
    for (size_t i = 0; i < TL_ITEMS(m->corner_counts, uint32_t); i++) {
        tl_puts(out, i ? ", PackedInt32Array(" : "PackedInt32Array(");
        for (uint32_t k = 0; k < TL_ITEM(m->corner_counts, uint32_t, i); k++) {
            const char *start = k ? number : number + 2;
            tl_put(out, start, (size_t)(tl_format_index(number + 2, next++) - start));
        }
        tl_puts(out, ")");
    }
}

bool tl_godot_put_navigation(const tl_godot_scene *g)
{
    const tl_map *map = g->map;
    mesh m = {g, .width = 2 * (size_t)map->width + 1, .height = 2 * (size_t)map->height + 1};
    TL_FREED uint8_t *open = m.open = tl_alloc(g->ctx, m.height, m.width);
    bool ok = open && open_cells(&m);
    for (const tl_stratum *s = map->strata; ok && s < map->strata + map->stratum_count; s++)
        if (s->kind == TL_TILE_LAYER && !tl_has_mark(s->properties, TL_MARKED_TRANSITIONS))
            ok = avoid_shapes(&m, &map->layers[s->layer]);
    tl_puts(g->out, "\n[sub_resource type=\"NavigationPolygon\" id=\"navigation\"]\n"
                    "vertices = PackedVector2Array(");
    ok = ok && put_vertices(&m);
    tl_puts(g->out, ")\npolygons = Array[PackedInt32Array]([");
    put_polygons(&m);
    tl_puts(g->out, "])\n");
    tl_buffer_free(&m.corner_counts);
    return ok;
}

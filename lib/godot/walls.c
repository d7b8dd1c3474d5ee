/* What is solid for another reason than its tile: a whole layer, an object, a blocked cell. */
#include "game/config.h"
#include "godot/scene.h"

typedef struct {
    tl_godot_scene *g;
    tl_point corner, scale; /* from the picture of the map that was given, to the scene */
    size_t count;
    tl_buffer points;
    bool **closing; /* for each layer that is written, by value: whether its tile is a wall */
} body;

static void put_polygon(body *b, const tl_point *points, size_t count, bool filled)
{
    tl_output *out = b->g->out;
    if (!b->count++)
        tl_puts(out, "\n[node name=\"Walls\" type=\"StaticBody2D\" parent=\".\"]\n");
    tl_printf(out, "\n[node name=\"Wall%zu\" type=\"CollisionPolygon2D\" parent=\"Walls\"]\n%s",
              b->count, filled ? "" : "build_mode = 1\n");
    tl_godot_put_numbers(out, "polygon", "PackedVector2Array", &points->x, 2 * count);
}

/* Godot closes every chain of segments, so a line goes there and back. */
static bool take_outline(void *user, tl_outline outline)
{
    body *b = user;
    if (outline.count < 2)
        return true;
    size_t count = outline.closed ? outline.count : 2 * outline.count - 2;
    b->points.size = 0;
    tl_point *points = tl_buffer_grow(b->g->ctx, &b->points, count * sizeof *points);
    for (size_t i = 0; points && i < count; i++) {
        tl_point p = outline.points[i < outline.count ? i : count - i];
        points[i] = (tl_point){(p.x - b->corner.x) * b->scale.x, (p.y - b->corner.y) * b->scale.y};
    }
    if (points)
        put_polygon(b, points, count, outline.closed);
    return points != NULL;
}

static bool find_closing_tiles(body *b)
{
    const tl_godot_scene *g = b->g;
    tl_pool *pool = &g->writing->pool;
    b->closing = tl_pool_alloc(g->ctx, pool, g->map->layer_count, sizeof *b->closing);
    for (size_t i = 0; b->closing && i < g->map->stratum_count; i++) {
        const tl_stratum *s = &g->map->strata[i];
        if (s->kind != TL_TILE_LAYER || tl_has_mark(s->properties, TL_MARKED_TRANSITIONS))
            continue;
        const tl_layer *layer = &g->map->layers[s->layer];
        bool *closing = tl_pool_alloc(g->ctx, pool, layer->palette_size, sizeof *closing);
        for (uint32_t value = 0; closing && value < layer->palette_size; value++) {
            tl_tile_ref ref = layer->palette[value].tile;
            tl_tile_collision tile;
            if (!tl_godot_tile_collision(g, ref, &tile))
                return false;
            closing[value] = tl_godot_find_tile(g, ref) &&
                             (tile.shaped ? tile.covered : tile.closed == TL_ALL_SIDES);
        }
        if (!closing)
            return false;
        b->closing[s->layer] = layer->palette ? closing : NULL;
    }
    return b->closing != NULL;
}

/* Turns the sides of a row into 1 for each wall that no tile makes, and else 0. */
static void find_walls(const body *b, uint32_t y, uint8_t *row)
{
    const tl_map *map = b->g->map;
    const size_t first = (size_t)y * map->width;
    for (size_t x = 0, width = map->width; x < width; x++)
        row[x] = !row[x];
    for (unsigned i = 0; i < map->layer_count; i++) {
        const tl_layer layer = map->layers[i];
        const bool *closing = b->closing[i];
        const uint8_t *wall = closing ? memchr(row, 1, map->width) : NULL;
        for (size_t x = wall ? (size_t)(wall - row) : map->width, width = map->width; x < width;
             x++)
            row[x] &= !closing[tl_layer_value(&layer, first + x)];
    }
}

/* A run of walls makes one rectangle with the equal runs below it. For each column, `open` has the
 * width of the rectangle that starts there, and its top row. */
static void put_rectangles(body *b, uint32_t y, const uint8_t *row, tl_rect *open)
{
    const tl_map *map = b->g->map;
    for (uint32_t x = 0; x < map->width; x++) {
        uint32_t width =
            row[x] && !(x && row[x - 1]) ? (uint32_t)tl_run_length(row + x, map->width - x) : 0;
        if (open[x].width == width)
            continue;
        const double left = (double)x * map->tile_width;
        const double right = (double)(x + open[x].width) * map->tile_width;
        const double top = (double)open[x].y * map->tile_height;
        const double bottom = (double)y * map->tile_height;
        if (open[x].width)
            put_polygon(b, (tl_point[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}},
                        4, true);
        open[x] = (tl_rect){x, y, width};
    }
}

bool tl_godot_put_walls(tl_godot_scene *g)
{
    const tl_map *given = g->writing->original;
    const uint32_t width = g->map->width;
    const tl_projection p =
        tl_projection_of(given, TL_MAX(given->tile_width, 1), TL_MAX(given->tile_height, 1));
    const tl_box first = tl_cell_box(&p, 0, 0);
    body b = {
        g,
        {(double)first.left, (double)first.top},
        {g->map->tile_width / (double)p.cell_width, g->map->tile_height / (double)p.cell_height}};
    tl_collision collision = {given, g->export ? g->export->tileset : NULL, g->solids, take_outline,
                              &b};
    uint8_t *row = tl_pool_alloc(g->ctx, &g->writing->pool, width, 1);
    tl_rect *open = row ? tl_pool_alloc(g->ctx, &g->writing->pool, width, sizeof *open) : NULL;
    bool ok =
        open && tl_find_collision(g->ctx, &g->writing->pool, &collision) && find_closing_tiles(&b);
    if (ok && !collision.matched && g->solids != tl_solid_rules_or_usual(&(tl_solid_rules){0}))
        tl_warn(g->ctx, tl_in(given->source),
                "the setting Solid picks nothing on this map, so the scene may lack its walls");
    bool any_open = false;
    for (uint32_t y = 0; ok && y <= g->map->height; y++) {
        memset(row, 0, width); /* the row below the map ends all rectangles */
        if (y < g->map->height) {
            tl_collision_row(&collision, 0, y, width, row);
            find_walls(&b, y, row);
        }
        bool any = memchr(row, 1, width);
        if (any || any_open)
            put_rectangles(&b, y, row, open);
        any_open = any;
    }
    tl_buffer_free(&b.points);
    return ok;
}

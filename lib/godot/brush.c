/* A brush's TileSet resource, for Godot 3's autotiles and Godot 4's terrains. */
#include "bake/brush.h"
#include "base/escape.h"
#include "godot/godot.h"
#include <stdio.h>

/* The neighbours clockwise from north: Godot 4's name, Godot 3's flag, and corner16's bit. */
static const struct {
    const char *name;
    unsigned flag;
    int corner;
} around[8] = {{"top_side", 2, 0},      {"top_right_corner", 4, 2},
               {"right_side", 32, 0},   {"bottom_right_corner", 256, 8},
               {"bottom_side", 128, 0}, {"bottom_left_corner", 64, 4},
               {"left_side", 8, 0},     {"top_left_corner", 1, 1}};

enum { CENTRE_FLAG = 16, ALL_NEIGHBOURS = 255 };

/* Whether a tile's bits in the brush's order mark this neighbour. */
static bool marks(bool blob, int bits, unsigned direction)
{
    return bits != TL_BRUSH_ALL_HIGH && bits & (blob ? 1 << direction : around[direction].corner);
}

static uint32_t slot_of(tl_brush_order order, int bits)
{
    uint32_t slot = 0;
    while (slot + 1 < order.columns * order.rows && order.bits[slot] != bits)
        slot++;
    return slot;
}

static void put_godot3_tile(tl_output *out, unsigned id, const tl_tile *tile, tl_rect region)
{
    tl_printf(out, "%u/name = ", id);
    tl_put_quoted(out, tile->name);
    tl_printf(out, "\n%u/texture = ExtResource( 1 )\n%u/region = Rect2( %u, %u, %u, %u )\n", id, id,
              region.x, region.y, region.width, region.height);
}

static void put_godot3_flags(tl_output *out, bool blob, tl_brush_order order)
{
    const char *separator = "";
    tl_puts(out, "0/autotile/bitmask_flags = [");
    for (uint32_t slot = 0; slot < order.columns * order.rows; slot++) {
        unsigned flags = blob && order.bits[slot] != TL_BRUSH_ALL_HIGH ? CENTRE_FLAG : 0;
        for (unsigned direction = 0; direction < 8; direction++)
            flags |= marks(blob, order.bits[slot], direction) ? around[direction].flag : 0;
        if (!flags)
            continue;
        tl_printf(out, "%s Vector2( %u, %u ), %u", separator, slot % order.columns,
                  slot / order.columns, flags);
        separator = ",";
    }
    tl_puts(out, " ]\n");
}

/* Tile 0 is the autotile, and tile 1 the plain background on which it is painted. */
bool tl_godot3_brush_meta(TL_UNUSED tl_context *ctx, const tl_tileset *tileset,
                          const tl_brush_meta *meta, tl_output *out)
{
    bool blob = meta->options.layout == TL_BLOB47;
    tl_brush_order order = tl_brush_order_of(meta->options.layout);
    uint32_t margin = meta->options.extrude;
    uint32_t across = tileset->tile_width + 2 * margin;
    uint32_t down = tileset->tile_height + 2 * margin;
    uint32_t background = slot_of(order, blob ? TL_BRUSH_ALL_HIGH : 0);
    /* Godot shows the icon where no flags match, which in 2x2 mode is at a lone cell. */
    uint32_t icon = blob ? slot_of(order, ALL_NEIGHBOURS) : background;
    tl_puts(out, "[gd_resource type=\"TileSet\" format=2]\n\n[ext_resource path=");
    tl_put_quoted(out, tl_path_name(meta->picture));
    tl_puts(out, " type=\"Texture\" id=1]\n\n[resource]\n");
    put_godot3_tile(out, 0, tileset->tiles[0][blob ? meta->low : meta->high],
                    (tl_rect){margin, margin, order.columns * across - 2 * margin,
                              order.rows * down - 2 * margin});
    tl_printf(out, "0/tile_mode = 1\n0/autotile/bitmask_mode = %d\n", blob);
    put_godot3_flags(out, blob, order);
    tl_printf(out, "0/autotile/icon_coordinate = Vector2( %u, %u )\n", icon % order.columns,
              icon / order.columns);
    tl_printf(out, "0/autotile/tile_size = Vector2( %u, %u )\n0/autotile/spacing = %u\n",
              tileset->tile_width, tileset->tile_height, 2 * margin);
    put_godot3_tile(out, 1, tileset->tiles[0][blob ? meta->high : meta->low],
                    (tl_rect){margin + background % order.columns * across,
                              margin + background / order.columns * down, tileset->tile_width,
                              tileset->tile_height});
    tl_puts(out, "1/tile_mode = 0\n");
    return true;
}

void tl_godot_put_texture(tl_output *out, size_t id, const char *path)
{
    tl_puts(out, "[ext_resource type=\"Texture2D\" path=");
    tl_put_quoted(out, path);
    tl_printf(out, " id=\"%zu\"]\n", id);
}

void tl_godot_put_atlas(tl_output *out, size_t id, const tl_godot_atlas *atlas)
{
    tl_printf(out, "\n[sub_resource type=\"TileSetAtlasSource\" id=\"atlas_%zu\"]\n", id);
    tl_printf(out, "texture = ExtResource(\"%u\")\n", atlas->texture);
    if (atlas->margin_x || atlas->margin_y || atlas->spacing)
        tl_printf(out, "margins = Vector2i(%u, %u)\nseparation = Vector2i(%u, %u)\n",
                  atlas->margin_x, atlas->margin_y, atlas->spacing, atlas->spacing);
    tl_printf(out, "texture_region_size = Vector2i(%u, %u)\n", atlas->width, atlas->height);
}

const char *tl_godot_neighbour(unsigned direction)
{
    return around[direction].name;
}

/* Terrain 0 is the low one and terrain 1 the high one. Painting weighs the centre far above the
 * bits, so it is high wherever a corner is. A high cell with no high corner needs a tile too, or
 * Godot takes one that does not fit: that is the alternative of the plain low one. */
static void put_godot4_tile(tl_output *out, bool blob, int bits, uint32_t column, uint32_t row)
{
    bool high = blob ? bits == TL_BRUSH_ALL_HIGH : bits != 0;
    for (int alternative = 0; alternative <= (!blob && !bits); alternative++) {
        char tile[40];
        snprintf(tile, sizeof tile, "%u:%u/%d", column, row, alternative);
        tl_printf(out, "%s = %d\n%s/terrain_set = 0\n%s/terrain = %d\n", tile, alternative, tile,
                  tile, high || alternative);
        for (unsigned direction = 0; direction < 8; direction++)
            if (blob || around[direction].corner)
                tl_printf(out, "%s/terrains_peering_bit/%s = %d\n", tile, around[direction].name,
                          marks(blob, bits, direction) != blob);
    }
}

bool tl_godot4_brush_meta(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                          tl_output *out)
{
    bool blob = meta->options.layout == TL_BLOB47;
    tl_brush_order order = tl_brush_order_of(meta->options.layout);
    uint32_t margin = meta->options.extrude;
    tl_godot_atlas atlas = {1,      tileset->tile_width, tileset->tile_height, margin,
                            margin, 2 * margin};
    (void)ctx;
    tl_puts(out, "[gd_resource type=\"TileSet\" format=3]\n\n");
    tl_godot_put_texture(out, 1, tl_path_name(meta->picture));
    tl_godot_put_atlas(out, 1, &atlas);
    for (uint32_t slot = 0; slot < order.columns * order.rows; slot++)
        put_godot4_tile(out, blob, order.bits[slot], slot % order.columns, slot / order.columns);
    tl_printf(out, "\n[resource]\ntile_size = Vector2i(%u, %u)\nterrain_set_0/mode = %d\n",
              tileset->tile_width, tileset->tile_height, !blob);
    for (int high = 0; high < 2; high++) {
        tl_printf(out, "terrain_set_0/terrain_%d/name = ", high);
        tl_put_quoted(out, tileset->tiles[0][high ? meta->high : meta->low]->name);
        tl_printf(out, "\nterrain_set_0/terrain_%d/color = Color(%d, 0.5, %d, 1)\n", high, high,
                  !high);
    }
    tl_puts(out, "sources/0 = SubResource(\"atlas_1\")\n");
    return true;
}

/* Giving each tile a place in an atlas source, and each picture a texture. */
#include "godot/scene.h"
#include "map/shelf_pixels.h"

/* Of a larger sheet, only the tiles that are used or described are listed. */
enum { MOST_IDLE_TILES = 1 << 16, MOST_SOURCES = 1 << 16 };
enum { FLIP_H = 0x1000, FLIP_V = 0x2000, TRANSPOSE = 0x4000 };

static bool is_exported(const tl_godot_scene *g, uint32_t art)
{
    return g->export && g->export->sheets[art - 1].path;
}

bool tl_godot_locate(const tl_godot_scene *g, tl_tile_ref tile, tl_art_picture *picture,
                     tl_rect *rect)
{
    const tl_art *art = tl_map_art(g->map, tile);
    if (!tl_art_locate(g->ctx, is_exported(g, tile.art) ? NULL : g->shelf, art, tile.id, picture,
                       rect))
        return tl_blame(g->ctx, tl_at(*art->path ? art->path : g->map->source, art->line));
    if (!*picture->path && !art->colors)
        *rect = (tl_rect){0};
    return true;
}

static bool add_texture(tl_godot_scene *g, const char *path, uint64_t width, uint64_t height,
                        uint32_t *id)
{
    *id = (uint32_t)TL_ITEMS(g->textures, char *) + 1;
    if (TL_MAX(width, height) > TL_GODOT_LONGEST_TEXTURE)
        return tl_fail(g->ctx, tl_in(path),
                       "a picture of %llux%llu pixels is past Godot's limit of %d a side; %s",
                       (unsigned long long)width, (unsigned long long)height,
                       TL_GODOT_LONGEST_TEXTURE,
                       g->writing->options->flatten ? "leave out tl_write_options.flatten"
                       : g->export                  ? "use fewer or smaller tiles"
                                                    : "split it");
    return tl_buffer_add(g->ctx, &g->textures, &path, sizeof path);
}

/* A path for the next texture, if the scene has to bring it along. */
static const char *own_path(const tl_godot_scene *g)
{
    const char *folder = tl_side_file(g->writing, ".tiles");
    return folder ? tl_pool_printf(g->ctx, &g->writing->pool, "%s/texture-%zu.png", folder,
                                   TL_ITEMS(g->textures, char *) + 1)
                  : NULL;
}

bool tl_godot_remove_old_textures(const tl_godot_scene *g)
{
    tl_pool *pool = &g->writing->pool;
    const char *folder = tl_output_path(g->writing->out) ? tl_side_file(g->writing, ".tiles") : "";
    tl_listing listing = {0};
    bool ok =
        folder && (!tl_is_folder(folder) || tl_peek_into_folder(g->ctx, pool, folder, &listing));
    for (size_t i = 0; ok && i < listing.count; i++) {
        const char *number = tl_after(listing.names[i], "texture-");
        if (!number || strcmp(number + strspn(number, "0123456789"), ".png") != 0)
            continue;
        const char *path = tl_path_join(g->ctx, pool, folder, listing.names[i]);
        bool used = false;
        for (size_t k = 0; path && k < TL_ITEMS(g->textures, char *); k++)
            used |= tl_same_file(path, TL_ITEM(g->textures, char *, k));
        ok = path && (used || tl_output_remove(g->ctx, path));
    }
    return ok;
}

bool tl_godot_texture(tl_godot_scene *g, const tl_art_picture *picture, uint32_t *id)
{
    static const char *const imported[] = {".png", ".jpg", ".jpeg", NULL};
    uint64_t key[3] = {[2] = tl_pixel_get(&picture->key)};
    uint32_t number = 0;
    tl_fingerprint((const uint8_t *)picture->path, strlen(picture->path), key);
    g->pictures.key_size = sizeof key;
    if (!tl_intern_add(g->ctx, &g->pictures, key, &number))
        return false;
    if (number < TL_ITEMS(g->picture_textures, uint32_t)) {
        *id = TL_ITEM(g->picture_textures, uint32_t, number);
        return true;
    }
    bool copied = picture->key.a || tl_find_word(tl_path_extension(picture->path), imported) < 0;
    const char *path = copied ? own_path(g) : picture->path;
    TL_OWNED(tl_image) image = {0};
    return path && add_texture(g, path, picture->width, picture->height, id) &&
           tl_buffer_add(g->ctx, &g->picture_textures, id, sizeof *id) &&
           (!copied || (tl_image_new(g->ctx, picture->width, picture->height, &image) &&
                        tl_shelf_cut(g->ctx, g->shelf, picture,
                                     (tl_rect){0, 0, image.width, image.height}, 0, image.pixels) &&
                        tl_image_save(g->ctx, &image, path)));
}

static int compare_tiles(const void *first, const void *second)
{
    const tl_godot_tile *a = first;
    const tl_godot_tile *b = second;
    return TL_ORDER_THEN(a->art, b->art,
                         a->id != b->id ? TL_ORDER(a->id, b->id) : (int)a->flips - (int)b->flips);
}

/* Godot flips a tile about its cell, and editors about its own middle. Where those may differ, the
 * flipped tile is one of its own. */
static tl_godot_tile tile_for(const tl_godot_scene *g, tl_tile_ref tile, bool used)
{
    const tl_art *art = tl_map_art(g->map, tile);
    bool centred = art && *art->sheet.path && !art->offset_x && !art->offset_y &&
                   art->tile_width == g->map->tile_width && art->tile_height == g->map->tile_height;
    return (tl_godot_tile){tile.art, tile.id, centred ? 0 : tile.flips, used};
}

const tl_godot_tile *tl_godot_find_tile(const tl_godot_scene *g, tl_tile_ref tile)
{
    tl_godot_tile wanted = tile_for(g, tile, false);
    const tl_godot_tile *found =
        g->tiles.size ? bsearch(&wanted, g->tiles.data, TL_ITEMS(g->tiles, tl_godot_tile),
                                sizeof *found, compare_tiles)
                      : NULL;
    return found && found->placed ? found : NULL;
}

static bool list_tile(tl_godot_scene *g, tl_tile_ref tile, bool used)
{
    tl_godot_tile listed = tile_for(g, tile, used);
    return tl_buffer_add(g->ctx, &g->tiles, &listed, sizeof listed);
}

static bool list_used_tiles(tl_godot_scene *g, bool *used_arts)
{
    const tl_map *map = g->map;
    TL_OWNED(tl_buffer) used = {0};
    bool ok = true;
    for (unsigned layer = 0; ok && layer < map->layer_count; layer++) {
        ok = tl_map_find_values(g->ctx, map, layer, tl_map_bounds(map), &used);
        for (uint32_t value = 1; ok && value < used.size; value++) {
            tl_content content = tl_layer_content(&map->layers[layer], value);
            if (!TL_ITEM(used, bool, value))
                continue;
            used_arts[content.tile.art] = true;
            ok = content.tile.art
                     ? list_tile(g, content.tile, true)
                     : tl_write_loss(g->writing, "layer \"%s\" has the code %u, which has no tile",
                                     map->layers[layer].name, content.code);
        }
    }
    for (const tl_stratum *s = map->strata; s && s < map->strata + map->stratum_count; s++) {
        for (size_t i = 0; ok && i < s->stamp_count; i++) {
            if (!tl_godot_is_on_grid(map, &s->stamps[i]))
                continue;
            used_arts[s->stamps[i].tile.art] = true;
            ok = list_tile(g, s->stamps[i].tile, true);
        }
    }
    return ok;
}

/* Lists the tiles that cells show, and the others of their arts, to paint with. */
static bool list_tiles(tl_godot_scene *g)
{
    bool *used_arts = tl_pool_alloc(g->ctx, &g->writing->pool, g->map->art_count + 1, 1);
    bool ok = used_arts && list_used_tiles(g, used_arts);
    for (uint32_t number = 1; ok && number <= g->map->art_count; number++) {
        const tl_art *art = &g->map->arts[number - 1];
        if (!used_arts[number] && !is_exported(g, number))
            continue;
        bool all = *art->sheet.path && art->tile_count <= MOST_IDLE_TILES &&
                   !tl_property_find(art->properties, TL_MARK);
        for (uint32_t id = 0; ok && all && id < art->tile_count; id++)
            ok = list_tile(g, (tl_tile_ref){number, id}, false);
        for (size_t i = 0; ok && i < art->tile_entry_count; i++)
            ok = list_tile(g, (tl_tile_ref){number, art->tiles[i].id}, false);
    }
    tl_godot_tile *tiles = g->tiles.data;
    size_t count = 0;
    if (ok && tiles)
        qsort(tiles, TL_ITEMS(g->tiles, tl_godot_tile), sizeof *tiles, compare_tiles);
    for (size_t i = 0; ok && tiles && i < TL_ITEMS(g->tiles, tl_godot_tile); i++) {
        if (count && !compare_tiles(&tiles[count - 1], &tiles[i]))
            tiles[count - 1].used |= tiles[i].used;
        else
            tiles[count++] = tiles[i];
    }
    g->tiles.size = count * sizeof *tiles;
    return ok;
}

static uint32_t frames_of(const tl_godot_scene *g, const tl_godot_tile *tile)
{
    const tl_art_tile *entry = tl_art_find(&g->map->arts[tile->art - 1], tile->id);
    return entry ? (uint32_t)entry->frame_count : 0;
}

static bool draw_frame(const tl_godot_scene *g, tl_tile_ref tile, bool used, const tl_image *to)
{
    const tl_art *art = tl_map_art(g->map, tile);
    const tl_art_tile *entry = tl_art_find(art, tile.id);
    tl_art_picture picture;
    tl_rect rect;
    for (size_t i = 0; i < tl_image_area(to); i++)
        to->pixels[i] = art->colors && entry ? entry->color : (tl_color){0};
    if (is_exported(g, tile.art))
        tl_export_draw(g->export, tile, to);
    if (art->colors || is_exported(g, tile.art))
        return true;
    if (!tl_godot_locate(g, tile, &picture, &rect))
        return false;
    if (rect.width != to->width || rect.height != to->height)
        return !used ||
               tl_write_loss(g->writing,
                             "tile %u of \"%s\" is a frame without a picture of its animation's "
                             "size, which godot cannot show",
                             tile.id, art->name);
    return tl_shelf_cut(g->ctx, g->shelf, &picture, rect, 0, to->pixels);
}

/* Only a square can be swapped. */
static void paste_flipped(const tl_image *to, const tl_image *from, uint32_t flips, uint32_t left,
                          uint32_t top)
{
    bool swapped = flips & TL_SWAP_XY && from->width == from->height;
    for (uint32_t y = 0; y < from->height; y++)
        for (uint32_t x = 0; x < from->width; x++) {
            uint32_t across = flips & TL_FLIP_X ? from->width - 1 - x : x;
            uint32_t down = flips & TL_FLIP_Y ? from->height - 1 - y : y;
            *tl_image_at(to, left + x, top + y) =
                swapped ? *tl_image_at(from, down, across) : *tl_image_at(from, across, down);
        }
}

static bool draw_source(const tl_godot_scene *g, const tl_godot_source *source, uint32_t number,
                        const tl_image *image)
{
    TL_OWNED(tl_image) frame = {0};
    bool ok = tl_image_new(g->ctx, source->atlas.width - source->pad_x,
                           source->atlas.height - source->pad_y, &frame);
    for (size_t i = source->first; ok && i < source->end; i++) {
        const tl_godot_tile *tile = &TL_ITEM(g->tiles, tl_godot_tile, i);
        const tl_art_tile *entry = tl_art_find(&g->map->arts[tile->art - 1], tile->id);
        uint32_t frames = frames_of(g, tile);
        for (uint32_t k = 0; ok && tile->placed && tile->source == number && k < TL_MAX(frames, 1);
             k++) {
            tl_tile_ref shown = {tile->art, frames ? entry->frames[k].id : tile->id};
            ok = draw_frame(g, shown, tile->used, &frame);
            paste_flipped(image, &frame, tile->flips, (tile->column + k) * source->atlas.width,
                          tile->row * source->atlas.height + source->pad_y);
        }
    }
    return ok;
}

static bool add_source(tl_godot_scene *g, const tl_godot_source *source)
{
    if (TL_ITEMS(g->sources, tl_godot_source) == MOST_SOURCES)
        return tl_fail(g->ctx, tl_in(g->map->source),
                       "the tiles come from more than Godot's limit of %d pictures; join them "
                       "into sheets",
                       MOST_SOURCES);
    return tl_buffer_add(g->ctx, &g->sources, source, sizeof *source);
}

/* Draws the tiles that have a `column` of frames but no place: Godot wants those side by side. */
static bool place_in_new_picture(tl_godot_scene *g, tl_godot_source source, uint64_t frames)
{
    tl_godot_tile *tiles = g->tiles.data;
    uint32_t number = (uint32_t)TL_ITEMS(g->sources, tl_godot_source);
    uint64_t columns = 1;
    while (columns * columns < frames)
        columns++;
    for (size_t i = source.first; i < source.end; i++)
        columns = tiles[i].placed ? columns : TL_MAX(columns, tiles[i].column);
    uint32_t column = 0;
    uint32_t row = 0;
    for (tl_godot_tile *tile = tiles + source.first; tile < tiles + source.end; tile++) {
        uint32_t span = tile->placed ? 0 : tile->column;
        if (column + span > columns) {
            column = 0;
            row++;
        }
        if (span)
            *tile = (tl_godot_tile){tile->art, tile->id, tile->flips, tile->used,
                                    true,      number,   column,      row};
        column += span;
    }
    uint64_t width = columns * source.atlas.width;
    uint64_t height = (row + 1ULL) * source.atlas.height;
    const char *path = own_path(g);
    TL_OWNED(tl_image) image = {0};
    return path && add_texture(g, path, width, height, &source.atlas.texture) &&
           tl_image_new(g->ctx, (uint32_t)width, (uint32_t)height, &image) &&
           draw_source(g, &source, number, &image) && tl_image_save(g->ctx, &image, path) &&
           add_source(g, &source);
}

/* Places the tiles of one sheet, or the one of a collection's picture. */
static bool place_tiles(tl_godot_scene *g, size_t first, size_t end)
{
    tl_godot_tile *tiles = g->tiles.data;
    const tl_art *art = &g->map->arts[tiles[first].art - 1];
    tl_godot_source cut = {{0}, first, end};
    tl_godot_source drawn = cut;
    uint64_t frames = 0;
    for (tl_godot_tile *tile = tiles + first; tile < tiles + end; tile++) {
        tl_art_picture picture;
        tl_rect r;
        if (!tl_godot_locate(g, (tl_tile_ref){tile->art, tile->id}, &picture, &r))
            return false;
        bool inside = r.x + r.width <= picture.width && r.y + r.height <= picture.height;
        if (!r.width && tile->used &&
            !tl_write_loss(g->writing, "tile %u of \"%s\" has no picture, or lies beyond it",
                           tile->id, art->name))
            return false;
        uint32_t pad_x = (r.width + g->map->tile_width) % 2;
        uint32_t pad_y = (r.height + g->map->tile_height) % 2;
        if (r.width &&
            (art->colors || !inside || pad_x || pad_y || tile->flips || frames_of(g, tile))) {
            drawn =
                (tl_godot_source){{0, r.width + pad_x, r.height + pad_y}, first, end, pad_x, pad_y};
            frames += tile->column = TL_MAX(frames_of(g, tile), 1);
        } else if (r.width) {
            bool sheet = *art->sheet.path;
            cut.atlas = (tl_godot_atlas){cut.atlas.texture,
                                         r.width,
                                         r.height,
                                         sheet ? art->margin : r.x,
                                         sheet ? art->margin : r.y,
                                         sheet ? art->spacing : 0};
            if (!cut.atlas.texture && !tl_godot_texture(g, &picture, &cut.atlas.texture))
                return false;
            tile->placed = true;
            tile->source = (uint32_t)TL_ITEMS(g->sources, tl_godot_source);
            tile->column = (r.x - cut.atlas.margin_x) / (r.width + cut.atlas.spacing);
            tile->row = (r.y - cut.atlas.margin_y) / (r.height + cut.atlas.spacing);
        }
    }
    return (!cut.atlas.texture || add_source(g, &cut)) &&
           (!frames || place_in_new_picture(g, drawn, frames));
}

bool tl_godot_plan_sources(tl_godot_scene *g)
{
    bool ok = list_tiles(g);
    const tl_godot_tile *tiles = g->tiles.data;
    size_t count = TL_ITEMS(g->tiles, tl_godot_tile);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        const tl_art *art = &g->map->arts[tiles[first].art - 1];
        for (end++; (*art->sheet.path || art->colors) && end < count; end++)
            if (tiles[end].art != tiles[first].art)
                break;
        ok = place_tiles(g, first, end);
    }
    return ok;
}

tl_point tl_godot_origin(const tl_godot_scene *g, const tl_godot_tile *tile)
{
    const tl_art *art = &g->map->arts[tile->art - 1];
    const tl_godot_atlas *atlas = &TL_ITEM(g->sources, tl_godot_source, tile->source).atlas;
    return (tl_point){((double)g->map->tile_width - atlas->width) / 2 - art->offset_x,
                      ((double)atlas->height - g->map->tile_height) / 2 - art->offset_y};
}

bool tl_godot_store_tile(const tl_godot_scene *g, tl_tile_ref tile,
                         uint8_t bytes[TL_GODOT_TILE_BYTES])
{
    const tl_godot_tile *found = tl_godot_find_tile(g, tile);
    if (!found)
        return false;
    tile.flips &= ~found->flips;
    uint32_t flips = (tile.flips & TL_FLIP_X ? FLIP_H : 0) | (tile.flips & TL_FLIP_Y ? FLIP_V : 0) |
                     (tile.flips & TL_SWAP_XY ? TRANSPOSE : 0);
    tl_store32(bytes, found->source | found->column << 16);
    tl_store32(bytes + 4, found->row | flips << 16);
    return true;
}

tl_base64 tl_godot_open_cells(tl_output *out)
{
    tl_base64 data = {.out = out};
    tl_puts(out, "tile_map_data = PackedByteArray(\"");
    tl_base64_put(&data, "\0", 2); /* the version */
    return data;
}

void tl_godot_close_cells(tl_base64 *data)
{
    tl_base64_end(data);
    tl_puts(data->out, "\")\ntile_set = SubResource(\"tiles\")\n");
}

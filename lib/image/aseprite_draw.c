/* Draws one frame of an Aseprite file, rounding as Aseprite does so that errors do not add up. */
#include "base/deflate.h"
#include "image/aseprite.h"
#include <zlib.h>

enum { MAX_DRAWN = 1 << 30 /* pixels in one frame, over all its layers */ };

/* How something goes onto a picture. */
typedef struct {
    const tl_image *target;
    uint32_t opacity;
    tl_ase_mode mode;
} brush;

static tl_color blend_normal(tl_color under, tl_color over)
{
    if (!under.a || over.a == 255)
        return over;
    int alpha = over.a + under.a - (int)tl_div255((uint32_t)under.a * over.a);
    return (tl_color){(uint8_t)(under.r + (over.r - under.r) * over.a / alpha),
                      (uint8_t)(under.g + (over.g - under.g) * over.a / alpha),
                      (uint8_t)(under.b + (over.b - under.b) * over.a / alpha), (uint8_t)alpha};
}

static uint8_t times(uint32_t a, uint32_t b)
{
    return (uint8_t)tl_div255(a * b);
}

static uint8_t toward(int from, int to, int part)
{
    int step = (to - from) * part + 128;
    return (uint8_t)(from + ((step + (step >> 8)) >> 8));
}

static tl_color between(tl_color from, tl_color to, int part)
{
    return (tl_color){toward(from.r, to.r, part), toward(from.g, to.g, part),
                      toward(from.b, to.b, part), to.a};
}

/* The less there is underneath, the more the result is that of normal blending. */
static tl_color blend_by_mode(tl_ase_mode mode, tl_color under, tl_color over)
{
    tl_color full = blend_normal(under, tl_aseprite_mix(mode, under, over));
    return between(between(blend_normal(under, over), full, under.a), full, times(under.a, over.a));
}

static inline void put_pixel(const brush *b, tl_color *under, tl_color over)
{
    over.a = times(over.a, b->opacity);
    if (over.a)
        *under = b->mode ? blend_by_mode(b->mode, *under, over) : blend_normal(*under, over);
}

/* The part of the target that a rectangle at x,y covers; it may be empty. */
static tl_rect covered(const tl_image *target, int64_t x, int64_t y, int64_t width, int64_t height)
{
    int64_t left = TL_MAX(x, 0);
    int64_t top = TL_MAX(y, 0);
    return (tl_rect){(uint32_t)left, (uint32_t)top,
                     (uint32_t)TL_MAX(TL_MIN(x + width, target->width) - left, 0),
                     (uint32_t)TL_MAX(TL_MIN(y + height, target->height) - top, 0)};
}

static void put_image(const brush *b, const tl_image *image, int32_t left, int32_t top)
{
    tl_rect r = covered(b->target, left, top, image->width, image->height);
    for (uint32_t y = r.y; y < r.y + r.height; y++)
        for (uint32_t x = r.x; x < r.x + r.width; x++)
            put_pixel(b, tl_image_at(b->target, x, y),
                      *tl_image_at(image, x - (uint32_t)left, y - (uint32_t)top));
}

/* Gives `item_bytes` for each pixel or tile number, at the start of room for four. */
static bool unpack(const tl_decoder *d, const tl_ase_data *data, size_t item_bytes, tl_image *image)
{
    uint64_t area = (uint64_t)data->width * data->height;
    if (area > TL_ASE_MAX_AREA)
        return tl_fail(d->ctx, tl_in(d->input->name),
                       "a cel or tileset is %ux%u, and the limit is 8192x8192 in all; crop it, or "
                       "export the picture as PNG",
                       data->width, data->height);
    uLongf size = (uLongf)(area * item_bytes);
    if (size / (data->type == TL_ASE_RAW ? 1 : TL_BEST_DEFLATE_RATIO) > data->size)
        return tl_picture_damaged(d, "a cel or tileset has too few pixels");
    if (!tl_image_new(d->ctx, data->width, data->height, image))
        return false;
    if (data->type == TL_ASE_RAW || !size) {
        memcpy(image->pixels, data->bytes, size);
        return true;
    }
    int status = uncompress((Bytef *)image->pixels, &size, data->bytes, (uLong)data->size);
    if (status == Z_MEM_ERROR)
        return tl_no_memory(d->ctx);
    return (status == Z_OK && size == area * item_bytes) ||
           tl_picture_damaged(d, "a cel or tileset cannot be inflated");
}

/* The image is for tl_image_free, after a failure too. */
static bool decode(const tl_aseprite *file, const tl_ase_data *data, bool is_background,
                   tl_image *image)
{
    if (!unpack(file->decoder, data, file->pixel_bytes, image))
        return false;
    const uint8_t *bytes = (const uint8_t *)image->pixels;
    /* Widens in place, so from the end. */
    for (size_t i = tl_image_area(image); file->pixel_bytes < 4 && i--;) {
        if (file->pixel_bytes == 2)
            image->pixels[i] =
                (tl_color){bytes[2 * i], bytes[2 * i], bytes[2 * i], bytes[2 * i + 1]};
        else if (bytes[i] == file->transparent_index && !is_background)
            image->pixels[i] = (tl_color){0};
        else
            image->pixels[i] = file->palette[bytes[i]];
    }
    return true;
}

static const tl_ase_tileset *tileset_of(tl_aseprite *file, const tl_ase_layer *layer)
{
    for (size_t i = 0; i < TL_ITEMS(file->tilesets, tl_ase_tileset); i++) {
        tl_ase_tileset *tileset = &TL_ITEM(file->tilesets, tl_ase_tileset, i);
        if (tileset->id == layer->tileset_id && tileset->data.bytes)
            return tileset->decoded.pixels || decode(file, &tileset->data, false, &tileset->decoded)
                       ? tileset
                       : NULL;
    }
    tl_set_error(file->decoder->ctx, TL_INVALID, tl_in(file->decoder->input->name),
                 "the tileset of layer \"%s\" is not in this file; convert the layer to a plain "
                 "one, or export the picture as PNG",
                 layer->name);
    return NULL;
}

/* The pixel at x,y of a placed tile, whose picture is first transposed and then mirrored. */
static tl_color tile_pixel(const tl_ase_tileset *tileset, const tl_ase_data *map, uint32_t tile,
                           uint32_t x, uint32_t y)
{
    uint32_t width = tileset->data.width;
    uint32_t height = tileset->tile_height;
    uint32_t number = tile & map->number_mask;
    x = tile & map->x_flip ? width - 1 - x : x;
    y = tile & map->y_flip ? height - 1 - y : y;
    uint32_t column = tile & map->diagonal_flip ? y : x;
    uint32_t row = tile & map->diagonal_flip ? x : y;
    if (number >= tileset->count || (!number && tileset->zero_is_empty) || column >= width ||
        row >= height)
        return (tl_color){0};
    return *tl_image_at(&tileset->decoded, column, number * height + row);
}

static bool draw_tilemap(tl_aseprite *file, const tl_ase_layer *layer, const brush *b,
                         tl_image *numbers)
{
    const tl_ase_cel *cel = layer->cel;
    const tl_ase_tileset *tileset = tileset_of(file, layer);
    if (!tileset || !unpack(file->decoder, &cel->data, 4, numbers))
        return false;
    uint32_t width = tileset->data.width;
    uint32_t height = tileset->tile_height;
    tl_rect r = covered(b->target, cel->x, cel->y, (int64_t)numbers->width * width,
                        (int64_t)numbers->height * height);
    for (uint32_t y = r.y; y < r.y + r.height; y++) {
        for (uint32_t x = r.x; x < r.x + r.width; x++) {
            uint32_t across = x - (uint32_t)cel->x;
            uint32_t down = y - (uint32_t)cel->y;
            uint32_t tile = tl_pixel_get(tl_image_at(numbers, across / width, down / height));
            put_pixel(b, tl_image_at(b->target, x, y),
                      tile_pixel(tileset, &cel->data, tile, across % width, down % height));
        }
    }
    return true;
}

static bool draw_layers(tl_aseprite *file, size_t first, uint32_t level, const tl_image *target);

static bool draw_layer(tl_aseprite *file, const tl_ase_layer *layer, const tl_image *target)
{
    if (layer->mode >= TL_ASE_MODES)
        return tl_fail(file->decoder->ctx, tl_in(file->decoder->input->name),
                       "layer \"%s\" has the unknown blend mode %u; hide it, merge it down, or "
                       "export the picture as PNG",
                       layer->name, (unsigned)layer->mode);
    const tl_ase_cel *cel = layer->cel;
    brush b = {target, times(layer->opacity, layer->is_group ? 255 : cel->opacity), layer->mode};
    TL_OWNED(tl_image) image = {0};
    bool ok = false;
    if (layer->is_group) {
        size_t index = (size_t)(layer - (const tl_ase_layer *)file->layers.data);
        ok = tl_image_new(file->decoder->ctx, target->width, target->height, &image) &&
             draw_layers(file, index + 1, layer->level + 1, &image);
        if (ok)
            put_image(&b, &image, 0, 0);
    } else if (cel->data.type == TL_ASE_TILEMAP) {
        ok = draw_tilemap(file, layer, &b, &image);
    } else if ((ok = decode(file, &cel->data, layer->is_background, &image))) {
        put_image(&b, &image, cel->x, cel->y);
    }
    return ok;
}

static bool is_drawn(const tl_aseprite *file, const tl_ase_layer *layer)
{
    return layer->shown && (layer->is_group ? file->composes_groups : layer->cel != NULL);
}

/* A layer in the order of drawing. */
typedef struct {
    const tl_ase_layer *layer;
    int rank, z; /* among the members of its group, hidden ones too; and its cel's z-index */
} member;

/* A cel's z-index moves it by so many members, and settles a tie. Nothing gets under the
 * background. */
static int compare_depths(const void *first, const void *second)
{
    const member *a = first;
    const member *b = second;
    if (a->layer->is_background != b->layer->is_background)
        return a->layer->is_background ? -1 : 1;
    return TL_ORDER_THEN(a->rank + a->z, b->rank + b->z, TL_ORDER(a->z, b->z));
}

/* Draws the members of a group, which start at `first`. Unless the file has its groups composed
 * by themselves, all layers count as members of the outermost. */
static bool draw_layers(tl_aseprite *file, size_t first, uint32_t level, const tl_image *target)
{
    const tl_ase_layer *layers = file->layers.data;
    size_t end = TL_ITEMS(file->layers, tl_ase_layer);
    TL_FREED member *order = tl_alloc(file->decoder->ctx, end - first, sizeof *order);
    if (!order)
        return false;
    size_t count = 0;
    for (size_t i = first; i < end && layers[i].level >= level; i++) {
        if (file->composes_groups && layers[i].level != level)
            continue;
        order[count] = (member){&layers[i], (int)count, layers[i].cel ? layers[i].cel->z : 0};
        count++;
    }
    qsort(order, count, sizeof *order, compare_depths);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = !is_drawn(file, order[i].layer) || draw_layer(file, order[i].layer, target);
    return ok;
}

bool tl_aseprite_draw(tl_aseprite *file)
{
    tl_decoder *d = file->decoder;
    /* A few bytes of group or tilemap can ask for a pass over the whole picture. */
    uint64_t drawn = 0;
    for (size_t i = 0; i < TL_ITEMS(file->layers, tl_ase_layer); i++) {
        const tl_ase_layer *layer = &TL_ITEM(file->layers, tl_ase_layer, i);
        if (is_drawn(file, layer))
            drawn += layer->is_group || layer->cel->data.type == TL_ASE_TILEMAP
                         ? (uint64_t)d->width * d->height
                         : (uint64_t)layer->cel->data.width * layer->cel->data.height;
    }
    if (drawn > MAX_DRAWN)
        return tl_fail(d->ctx, tl_in(d->input->name),
                       "the visible layers have more than 32768x32768 pixels in all; merge some, "
                       "or export the picture as PNG");
    return tl_image_new(d->ctx, d->width, d->height, &d->whole) &&
           draw_layers(file, 0, 0, &d->whole);
}

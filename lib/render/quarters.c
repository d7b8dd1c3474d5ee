/* Numbering the quarters of sprites and of looks, and copying their pictures. */
#include "render/quarters.h"
#include "image/pixels.h"

enum { MOST_FIELDS = 8 * 8, MOST_PIECES = 5, MOST_PILES = 1 << 16, CLEAR = 1 };

/* What shows in one quarter, from the bottom up. */
typedef struct {
    uint32_t count, numbers[MOST_PIECES];
} pile;

bool tl_quarters_suit(const tl_view *view)
{
    tl_area_grid block = view->block;
    return view->sampling == TL_COPY && !(view->scene.flags & TL_SCENE_MOVING) &&
           block.columns < view->x.block && block.columns * block.rows <= MOST_FIELDS &&
           !((block.columns | block.rows) & 1) && !(view->x.block % block.columns) &&
           !(view->y.block % block.rows);
}

static bool number_sprite(tl_context *ctx, tl_quarters *q, const tl_scene *scene,
                          const tl_piece *piece, tl_color *spare, uint32_t numbers[4])
{
    tl_pixel_rows rows = tl_piece_pixels(scene, piece, spare);
    size_t width = piece->width / 2;
    size_t height = piece->height / 2;
    q->prints.key_size = 2 * sizeof(uint64_t);
    for (size_t quarter = 0; quarter < 4; quarter++) {
        const tl_color *row = rows.first + quarter / 2 * height * rows.stride + quarter % 2 * width;
        /* Sums of the same pixels may round differently in another place, or in a clear block. */
        uint64_t print[4] = {quarter, tl_scene_sprite(scene, piece->sprite)->opaque};
        bool clear = true;
        for (size_t y = 0; y < height; y++, row += rows.stride) {
            clear = clear && tl_all_transparent(row, width);
            tl_fingerprint((const uint8_t *)row, width * sizeof *row, print + 2);
            tl_fingerprint((const uint8_t *)print, sizeof print, print);
        }
        if (!tl_intern_add(ctx, &q->prints, print, &numbers[quarter]))
            return false;
        numbers[quarter] = clear ? CLEAR : CLEAR + 1 + numbers[quarter];
    }
    return true;
}

static void copy_quarter(const tl_quarters *q, const tl_view *view, unsigned quarter,
                         uint8_t *picture, bool keep)
{
    size_t bytes = (size_t)view->block.columns / 2 * view->channels;
    size_t rows = view->block.rows / 2;
    uint8_t *kept = (uint8_t *)q->pictures.data + q->last[quarter] * rows * bytes;
    picture += (quarter / 2 * rows * 2 + quarter % 2) * bytes;
    for (; rows--; kept += bytes, picture += 2 * bytes)
        memcpy(keep ? kept : picture, keep ? picture : kept, bytes);
}

tl_recall tl_quarters_recall(tl_context *ctx, tl_quarters *quarters, const tl_view *view,
                             const tl_piece *pieces, size_t count, tl_color *spare,
                             uint8_t *picture)
{
    const tl_scene *scene = &view->scene;
    pile piles[4] = {0};
    if (!quarters->by_sprite.size &&
        !tl_buffer_pad(ctx, &quarters->by_sprite,
                       TL_ITEMS(scene->sprites, tl_sprite) * 4 * sizeof(uint32_t)))
        return TL_QUARTERS_FAILED;
    for (const tl_piece *piece = pieces; count--; piece++) {
        uint32_t *numbers = &TL_ITEM(quarters->by_sprite, uint32_t, 4 * (size_t)piece->sprite);
        if (piece->from_x || piece->from_y || piece->width != scene->block_width ||
            piece->height != scene->block_height)
            return TL_QUARTERS_UNFIT;
        if (!*numbers && !number_sprite(ctx, quarters, scene, piece, spare, numbers))
            return TL_QUARTERS_FAILED;
        for (unsigned i = 0; i < 4; i++) {
            if (piles[i].count == MOST_PIECES)
                return TL_QUARTERS_UNFIT;
            piles[i].numbers[piles[i].count] = numbers[i] == CLEAR ? 0 : numbers[i];
            piles[i].count += numbers[i] != CLEAR;
        }
    }
    if (quarters->piles.count > MOST_PILES)
        tl_intern_clear(&quarters->piles);
    quarters->piles.key_size = sizeof(pile);
    quarters->known = quarters->piles.count;
    for (unsigned i = 0; i < 4; i++)
        if (!tl_intern_add(ctx, &quarters->piles, &piles[i], &quarters->last[i]))
            return TL_QUARTERS_FAILED;
    if (quarters->piles.count > quarters->known)
        return TL_QUARTERS_NEW;
    for (unsigned i = 0; i < 4; i++)
        copy_quarter(quarters, view, i, picture, false);
    return TL_QUARTERS_FOUND;
}

bool tl_quarters_keep(tl_context *ctx, tl_quarters *quarters, const tl_view *view, uint8_t *picture)
{
    size_t bytes = (size_t)view->block.columns * view->block.rows / 4 * view->channels;
    if (!tl_buffer_pad(ctx, &quarters->pictures, quarters->piles.count * bytes))
        return false;
    for (unsigned i = 0; i < 4; i++)
        copy_quarter(quarters, view, i, picture, true);
    return true;
}

void tl_quarters_free(tl_quarters *quarters)
{
    TL_FREE_BUFFERS(&quarters->by_sprite, &quarters->pictures);
    tl_intern_free(&quarters->prints);
    tl_intern_free(&quarters->piles);
}

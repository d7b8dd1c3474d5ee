/* Finishing the picture of each look, and keeping it. */
#include "render/painter.h"
#include "image/apng_write.h"

enum {
    SHARED_BUDGET = 32 << 20, /* bytes of pictures that all workers keep from row to row */
    LEAST_BUDGET = 2 << 20,
    ROW_BUDGET = 1 << 30, /* beyond this, not even one row's are kept */
    SLAB_BYTES = 128 << 10,
    MOST_LOOKS = 1 << 16,
    MOST_CHEAP_LOOKS = 1 << 12 /* finding one among more takes longer than making it again */
};

tl_painter tl_painter_for(const tl_view *view, unsigned workers)
{
    return (tl_painter){
        view, {&view->scene}, .budget = TL_MAX(SHARED_BUDGET / workers, LEAST_BUDGET)};
}

void tl_painter_free(tl_painter *painter)
{
    tl_looks_free(&painter->looks);
    TL_FREE_BUFFERS(&painter->kept, &painter->slabs);
    tl_quarters_free(&painter->quarters);
    tl_pool_free(&painter->pool);
}

static bool start(tl_context *ctx, tl_painter *painter)
{
    const tl_view *view = painter->view;
    size_t fields = (size_t)view->block.columns * view->block.rows;
    tl_pool *pool = &painter->pool;
    painter->picture_bytes =
        view->sampling == TL_AVERAGE ? tl_area_table_size(view->block) : fields * view->channels;
    painter->by_quarters = tl_quarters_suit(view);
    painter->pictures_per_slab = TL_MAX(SLAB_BYTES / painter->picture_bytes, 1);
    return tl_pool_image(ctx, pool, view->x.block, view->y.block, &painter->block) &&
           (painter->spare =
                tl_pool_alloc(ctx, pool, tl_image_area(&painter->block), sizeof(tl_color))) &&
           (painter->means = tl_pool_alloc(ctx, pool, fields, sizeof(tl_light))) &&
           (painter->earlier = tl_pool_alloc(ctx, pool, 1, painter->picture_bytes)) &&
           (painter->overflow = tl_pool_alloc(ctx, pool, 1, painter->picture_bytes));
}

const uint32_t *tl_painter_row(tl_context *ctx, tl_painter *painter, uint32_t x, uint32_t y,
                               uint32_t count)
{
    tl_rect row = {x, y, count, 1};
    if (!memcmp(&row, &painter->row, sizeof row))
        return painter->row_looks;
    if (painter->pictures_held * painter->picture_bytes > painter->budget ||
        painter->looks.looks.count > (painter->by_quarters ? MOST_CHEAP_LOOKS : MOST_LOOKS)) {
        tl_looks_forget(&painter->looks);
        painter->kept.size = painter->pictures_held = 0;
    }
    if ((!painter->overflow && !start(ctx, painter)) ||
        !(painter->row_looks = tl_looks_row(ctx, &painter->looks, x, y, count)) ||
        !tl_buffer_pad(ctx, &painter->kept, painter->looks.looks.count * sizeof(tl_kept_block)))
        return NULL;
    painter->row = row;
    return painter->row_looks;
}

void tl_painter_seek(tl_painter *painter, uint64_t time)
{
    painter->time = time;
    for (size_t i = 0; i < TL_ITEMS(painter->kept, tl_kept_block); i++) {
        tl_kept_block *kept = &TL_ITEM(painter->kept, tl_kept_block, i);
        if (kept->moves)
            *kept = (tl_kept_block){.room = kept->room};
    }
}

bool tl_painter_compose(tl_context *ctx, tl_painter *painter, uint32_t look)
{
    const tl_scene *scene = &painter->view->scene;
    size_t area = tl_image_area(&painter->block);
    tl_color *block = painter->block.pixels;
    tl_color background = scene->options.background;
    size_t count = 0;
    tl_piece *pieces = (tl_piece *)tl_look_pieces(ctx, &painter->looks, look, &count);
    if (!pieces)
        return false;
    for (size_t i = 0; scene->flags & TL_SCENE_MOVING && i < count; i++) {
        TL_ITEM(painter->kept, tl_kept_block, look).moves |=
            tl_scene_sprite(scene, pieces[i].sprite)->next != 0;
        pieces[i].sprite = tl_sprite_at(scene, pieces[i].sprite, painter->time).frame;
    }
    painter->block_opaque = tl_pieces_draw(scene, pieces, count, block, painter->spare);
    if (!painter->block_opaque && background.a) {
        for (size_t i = 0; i < area; i++)
            painter->spare[i] = background;
        painter->block_opaque = background.a == 255;
        tl_blend(painter->spare, block, area, painter->block_opaque);
        memcpy(block, painter->spare, area * sizeof *block);
    }
    return true;
}

static void *picture_space(tl_context *ctx, tl_painter *painter)
{
    size_t slab = painter->pictures_held / painter->pictures_per_slab;
    if (slab == TL_ITEMS(painter->slabs, void *)) {
        void *made =
            tl_pool_alloc(ctx, &painter->pool, painter->pictures_per_slab, painter->picture_bytes);
        if (!made || !tl_buffer_add(ctx, &painter->slabs, &made, sizeof made))
            return NULL;
    }
    size_t place = painter->pictures_held++ % painter->pictures_per_slab;
    return TL_ITEM(painter->slabs, char *, slab) + place * painter->picture_bytes;
}

static bool paint(tl_context *ctx, tl_painter *painter, uint32_t look, void *picture)
{
    const tl_view *view = painter->view;
    size_t fields = (size_t)view->block.columns * view->block.rows;
    if (!tl_painter_compose(ctx, painter, look))
        return false;
    if (view->palette) {
        (void)tl_palette_number(view->palette, painter->block.pixels, fields, picture);
        return true;
    }
    if (view->sampling != TL_AVERAGE && fields == tl_image_area(&painter->block)) {
        tl_pack_pixels(picture, painter->block.pixels, fields, view->channels);
        return true;
    }
    tl_area_means(&painter->block, painter->block_opaque, view->block, painter->means);
    if (view->sampling == TL_AVERAGE)
        tl_area_table(painter->means, view->block, picture);
    else
        tl_light_to_pixels(picture, painter->means, fields, 1, view->channels);
    return true;
}

static bool paint_by_quarters(tl_context *ctx, tl_painter *painter, uint32_t look, void *picture)
{
    size_t count = 0;
    const tl_piece *pieces = tl_look_pieces(ctx, &painter->looks, look, &count);
    tl_recall recall = pieces ? tl_quarters_recall(ctx, &painter->quarters, painter->view, pieces,
                                                   count, painter->spare, picture)
                              : TL_QUARTERS_FAILED;
    return recall == TL_QUARTERS_FOUND ||
           (recall != TL_QUARTERS_FAILED && paint(ctx, painter, look, picture) &&
            (recall == TL_QUARTERS_UNFIT ||
             tl_quarters_keep(ctx, &painter->quarters, painter->view, picture)));
}

static bool keep_changes(tl_context *ctx, tl_painter *painter, uint32_t look, void *picture)
{
    const tl_view *view = painter->view;
    uint64_t now = painter->time;
    painter->time = painter->since;
    bool ok = paint(ctx, painter, look, painter->earlier);
    painter->time = now;
    painter->changes_unfit |= !tl_apng_keep_changes(view->palette, picture, painter->earlier,
                                                    painter->picture_bytes / view->channels);
    return ok;
}

const void *tl_painter_finish(tl_context *ctx, tl_painter *painter, uint32_t look)
{
    tl_kept_block *kept = &TL_ITEM(painter->kept, tl_kept_block, look);
    if (!kept->room && painter->pictures_held * painter->picture_bytes < ROW_BUDGET &&
        !(kept->room = picture_space(ctx, painter)))
        return NULL;
    void *picture = kept->room ? kept->room : painter->overflow;
    if (!(painter->by_quarters ? paint_by_quarters : paint)(ctx, painter, look, picture) ||
        (painter->only_changes && !keep_changes(ctx, painter, look, picture)))
        return NULL;
    kept->picture = kept->room;
    return picture;
}

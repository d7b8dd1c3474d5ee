/* Guessing which blocks are the frames of one animation. */
#include "project/terrains.h"

/* Over all channels: between the blocks' fills or grounds, and between any two of their quarters.
 */
enum { SAME_COLOR = 24, MOST_MOVEMENT = 128 };

/* Two bridges may have the same colours, but not in the same places. */
static bool have_one_outline(const tl_block *a, const tl_block *b)
{
    for (size_t i = 0; i < a->layout->count * TL_QUARTERS; i++) {
        const tl_layout_tile *tile = &a->layout->tiles[i / TL_QUARTERS];
        if (tl_colors_apart(
                tl_premultiplied_mean(a->sheet, tl_block_rect(a, tile, i % TL_QUARTERS)),
                tl_premultiplied_mean(b->sheet, tl_block_rect(b, tile, i % TL_QUARTERS))) >
            MOST_MOVEMENT)
            return false;
    }
    return true;
}

/* True if block `k` lies where frame number `frame` of block `i` would, and looks much the same. */
static bool may_be_frame(const tl_terrains *list, size_t i, size_t k, uint32_t frame, bool down)
{
    const tl_block *a = &tl_block_at(list, i)->block;
    const tl_block *b = &tl_block_at(list, k)->block;
    return a->sheet == b->sheet && a->layout == b->layout && !list->uses[k].first_frame &&
           b->column == a->column + (down ? 0 : frame * a->layout->columns) &&
           b->row == a->row + (down ? frame * a->layout->rows : 0) &&
           tl_colors_apart(list->uses[i].inside, list->uses[k].inside) <= SAME_COLOR &&
           tl_colors_apart(list->uses[i].ground, list->uses[k].ground) <= SAME_COLOR &&
           have_one_outline(a, b);
}

/* Gives false if block `i` has no frames that way. Blocks are in reading order, and so are frames.
 */
static bool follow_frames(const tl_terrains *list, size_t i, bool down)
{
    tl_block_use *first = &list->uses[i];
    uint32_t frames = 1;
    for (size_t k = i + 1; k < TL_ITEMS(list->sheets->blocks, tl_found_block); k++) {
        if (may_be_frame(list, i, k, frames, down)) {
            list->uses[k].first_frame = first;
            first->frames = ++frames;
            first->frames_run_down = down;
        }
    }
    return first->frames;
}

void tl_find_frames(const tl_terrains *list, bool omit)
{
    for (size_t i = 0; i < TL_ITEMS(list->sheets->blocks, tl_found_block); i++) {
        if (!list->uses[i].first_frame && !follow_frames(list, i, false))
            follow_frames(list, i, true);
        /* Two like blocks are as often a pair of variants. */
        list->uses[i].omits_frames = omit && list->uses[i].frames > 2;
    }
}

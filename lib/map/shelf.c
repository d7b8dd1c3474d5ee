/* Sharing parsed and decoded files between maps and threads. */
#include "map/shelf.h"
#include "base/intern.h"
#include "image/decoder.h"

enum { BUDGET = 128 << 20 };

struct tl_shelf {
    tl_lock lock;
    tl_intern keys;
    tl_buffer items; /* pointers, by their keys' numbers */
    tl_pool pool;
    size_t bytes;
    uint64_t clock;
};

tl_shelf *tl_shelf_new(tl_context *ctx)
{
    tl_shelf *shelf = tl_alloc(ctx, 1, sizeof *shelf);
    if (shelf)
        *shelf = (tl_shelf){TL_FREE_LOCK, {.key_size = 3 * sizeof(uint64_t)}};
    return shelf;
}

void tl_shelf_free(tl_shelf *shelf)
{
    if (!shelf)
        return;
    for (size_t i = 0; i < TL_ITEMS(shelf->items, tl_shelf_item *); i++) {
        tl_shelf_item *item = TL_ITEM(shelf->items, tl_shelf_item *, i);
        if (item && item->thing)
            item->discard(item->thing);
        if (item)
            tl_sys_end_lock(&item->lock);
    }
    tl_sys_end_lock(&shelf->lock);
    tl_intern_free(&shelf->keys);
    tl_buffer_free(&shelf->items);
    tl_pool_free(&shelf->pool);
    free(shelf);
}

tl_shelf_item *tl_shelf_find(tl_context *ctx, tl_shelf *shelf, tl_shelved_kind kind,
                             const char *path)
{
    uint64_t key[3] = {[2] = kind};
    uint32_t number = 0;
    tl_shelf_item *item = NULL;
    tl_fingerprint((const uint8_t *)path, strlen(path), key);
    tl_sys_lock(&shelf->lock);
    if (tl_intern_add(ctx, &shelf->keys, key, &number) &&
        tl_buffer_pad(ctx, &shelf->items, shelf->keys.count * sizeof(tl_shelf_item *))) {
        tl_shelf_item **slot = &TL_ITEM(shelf->items, tl_shelf_item *, number);
        if (!*slot && (*slot = tl_pool_alloc(ctx, &shelf->pool, 1, sizeof **slot)))
            (*slot)->lock = (tl_lock)TL_FREE_LOCK;
        item = *slot;
    }
    tl_sys_unlock(&shelf->lock);
    return item;
}

bool tl_shelf_hold(tl_shelf_item *item, bool wait)
{
    if (wait)
        tl_sys_lock(&item->lock);
    return wait || tl_sys_try_lock(&item->lock);
}

static bool discard_oldest(tl_shelf *shelf)
{
    tl_shelf_item *oldest = NULL;
    for (size_t i = 0; i < TL_ITEMS(shelf->items, tl_shelf_item *); i++) {
        tl_shelf_item *item = TL_ITEM(shelf->items, tl_shelf_item *, i);
        if (item && item->counted_bytes && (!oldest || item->last_used < oldest->last_used))
            oldest = item;
    }
    if (!oldest || !tl_shelf_hold(oldest, false))
        return false;
    oldest->discard(oldest->thing);
    shelf->bytes -= oldest->counted_bytes;
    oldest->thing = NULL;
    oldest->spare_bytes = oldest->counted_bytes = 0;
    tl_sys_unlock(&oldest->lock);
    return true;
}

void tl_shelf_release(tl_shelf *shelf, tl_shelf_item *item)
{
    tl_sys_lock(&shelf->lock);
    shelf->bytes += item->spare_bytes - item->counted_bytes;
    item->counted_bytes = item->spare_bytes;
    item->last_used = ++shelf->clock;
    tl_sys_unlock(&item->lock);
    while (shelf->bytes > BUDGET && discard_oldest(shelf)) {
    }
    tl_sys_unlock(&shelf->lock);
}

bool tl_shelf_picture_size(tl_context *ctx, tl_shelf *shelf, const char *path, uint32_t *width,
                           uint32_t *height)
{
    tl_shelf_item *item = tl_shelf_find(ctx, shelf, TL_SHELVED_SIZE, path);
    if (!item)
        return false;
    tl_shelf_hold(item, true);
    /* A device or a FIFO might never end. */
    bool ok = item->thing || ((tl_is_file(path) || !tl_path_exists(path) ||
                               tl_fail(ctx, tl_in(path),
                                       "this is no file, but a map names it as a picture; "
                                       "correct the path")) &&
                              tl_picture_file_size(ctx, path, width, height) &&
                              (item->thing = tl_alloc(ctx, 1, sizeof(tl_rect))));
    if (ok && !item->discard) {
        item->discard = free;
        *(tl_rect *)item->thing = (tl_rect){0, 0, *width, *height};
    } else if (ok) {
        *width = ((tl_rect *)item->thing)->width;
        *height = ((tl_rect *)item->thing)->height;
    }
    tl_shelf_release(shelf, item);
    return ok;
}

bool tl_shelf_put_size(tl_context *ctx, tl_shelf *shelf, const char *path, uint32_t width,
                       uint32_t height)
{
    tl_shelf_item *item = tl_shelf_find(ctx, shelf, TL_SHELVED_SIZE, path);
    if (!item)
        return false;
    tl_shelf_hold(item, true);
    tl_rect *size = item->thing = item->thing ? item->thing : tl_alloc(ctx, 1, sizeof *size);
    if (size) {
        item->discard = free;
        *size = (tl_rect){0, 0, width, height};
    }
    tl_shelf_release(shelf, item);
    return size != NULL;
}

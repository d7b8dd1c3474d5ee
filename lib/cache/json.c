/* A cache as JSON. */
#include "base/json_write.h"
#include "cache/tlc.h"

static void put_sprite(tl_json_out *list, const tl_tlc *view, uint32_t number)
{
    const tl_tlc_sprite s = tl_tlc_sprite_at(view, number);
    TL_JSON_OBJECT(object, list, NULL, TL_IN_LINE);
    if (s.layer)
        TL_JSON_PUT_NAMED(&object, {"layer", s.layer}, {"code", s.code}, {"frame", s.frame});
    else if (*s.picture)
        TL_JSON_PUT_NAMED(&object, {"picture", .text = s.picture}, {"x", s.x}, {"y", s.y});
    if (!s.layer && (s.color || !*s.picture))
        tl_json_put_int(&object, "color", s.color);
    if (s.flips)
        tl_json_put_int(&object, "flips", s.flips);
    if (s.tint != UINT32_MAX)
        tl_json_put_int(&object, "tint", s.tint);
    if (s.next != number)
        TL_JSON_PUT_NAMED(&object, {"next", s.next}, {"milliseconds", s.milliseconds});
}

static void put_look(tl_json_out *list, tl_cursor look)
{
    TL_JSON_LIST(pieces, list, NULL, TL_TIGHT);
    for (tl_tlc_piece p; tl_tlc_next_piece(&look, &p);)
        TL_JSON_PUT_INTS(&pieces, NULL, p.sprite, p.from_x, p.from_y, p.x, p.y, p.width, p.height,
                         p.over);
}

static void put_cells(tl_json_out *root, const tl_tlc *view)
{
    uint32_t some[1024];
    TL_JSON_LIST(cells, root, "cells", TL_ON_LINES);
    for (uint32_t y = 0; y < view->height && tl_output_ok(root->out); y++) {
        tl_json_out line = {tl_json_member(&cells, NULL), TL_TIGHT};
        for (uint32_t x = 0; x < view->width; x += TL_COUNT(some)) {
            uint32_t count = TL_MIN(view->width - x, (uint32_t)TL_COUNT(some));
            for (uint32_t i = 0; i < count; i++)
                some[i] = tl_tlc_index(view, x + i, y);
            tl_json_put_indices(&line, some, count);
        }
    }
}

bool tl_cache_write_json(tl_context *ctx, const tl_cache *cache, tl_output *out)
{
    const tl_tlc *view = &cache->view;
    if (view->version < TL_FILE_VERSION)
        return tl_fail(ctx, tl_in(cache->name),
                       "this cache has stacks, and only looks are written; make it again");
    TL_JSON_FILE(root, out, TL_ON_LINES);
    TL_JSON_PUT_NAMED(&root, {"width", view->width}, {"height", view->height},
                      {"version", view->version}, {"block_width", view->block_width},
                      {"block_height", view->block_height}, {"pixel_width", view->pixel_width},
                      {"pixel_height", view->pixel_height});
    tl_json_out list = tl_json_open_list(&root, "sprites", TL_ON_LINES);
    for (uint32_t number = 0; number < view->sprite_count; number++)
        put_sprite(&list, view, number);
    tl_json_close(&list);
    list = tl_json_open_list(&root, "looks", TL_ON_LINES);
    for (uint32_t index = 0; index < view->stack_count; index++)
        put_look(&list, tl_tlc_look(view, index));
    tl_json_close(&list);
    put_cells(&root, view);
    return true;
}

/* The changes as zoomable pages. */
#include "base/escape.h"
#include "diff/changes.h"

enum { MOST_LISTED = 5000 };

static bool describe(tl_context *ctx, tl_pool *pool, const tl_comparison *found,
                     const tl_change *change, tl_page_change *entry)
{
    tl_output *out = tl_output_memory(ctx);
    if (!out)
        return false;
    tl_put_change_title(out, change);
    tl_put(out, "", 1);
    tl_put_change_text(out, found, change);
    const char *title = tl_output_text(out, pool);
    tl_page_area *areas = tl_pool_alloc(ctx, pool, 2, sizeof *areas);
    if (!title || !areas)
        return false;
    *entry = (tl_page_change){title, title + strlen(title) + 1, areas};
    tl_box own = found->boxes[found->sides[TL_NEW].map != NULL];
    for (unsigned side = 2; side--;) {
        tl_box box = tl_box_moved(change->places[side], -own.left, -own.top);
        if (!tl_box_empty(box) &&
            (side || memcmp(change->places, change->places + 1, sizeof box) != 0))
            areas[entry->area_count++] =
                (tl_page_area){(int32_t)box.left, (int32_t)box.top,
                               (uint32_t)(box.right - box.left), (uint32_t)(box.bottom - box.top)};
    }
    return true;
}

static bool write_page(tl_context *ctx, tl_pool *pool, const tl_comparison *found, tl_output *out)
{
    tl_render_options options = {.tolerant = true, .keep_art = true};
    const tl_page_side *sides = found->sides;
    if (!sides[TL_OLD].map || !sides[TL_NEW].map) {
        sides += !sides->map;
        return tl_render_page(ctx, sides->map, sides->tileset, &options, NULL, out);
    }
    size_t total = TL_ITEMS(found->changes, tl_change);
    size_t count = TL_MIN(total, MOST_LISTED);
    tl_page_change *entries = tl_pool_alloc(ctx, pool, count + 1, sizeof *entries);
    for (size_t i = 0; entries && i < count; i++) {
        const tl_change *change = &TL_ITEM(found->changes, tl_change, i);
        options.show |= change->topic == TL_ABOUT_OBJECT ? TL_SHOW_OBJECTS : 0;
        if (!describe(ctx, pool, found, change, &entries[i]))
            return false;
    }
    if (!entries || (total > count && !(entries[count++].title = tl_pool_printf(
                                            ctx, pool, "and %zu more", total - MOST_LISTED))))
        return false;
    tl_page_comparison page = {found->name,
                               sides[TL_OLD],
                               sides[TL_NEW],
                               (int32_t)(found->boxes[TL_OLD].left - found->boxes[TL_NEW].left),
                               (int32_t)(found->boxes[TL_OLD].top - found->boxes[TL_NEW].top),
                               entries,
                               count};
    return tl_render_comparison_page(ctx, &page, &options, out);
}

static bool add_linked_page(tl_context *ctx, tl_pool *pool, const tl_comparison *found,
                            size_t number, tl_output *list)
{
    const char *beside = tl_output_path(list);
    const char *stem = tl_path_stem(ctx, pool, beside);
    const char *name = stem ? tl_pool_printf(ctx, pool, "%s-%zu.html", stem, number) : NULL;
    const char *path = name ? tl_path_beside(ctx, pool, beside, name) : NULL;
    tl_output *out = path ? tl_output_open(ctx, path) : NULL;
    if (!out || !tl_output_close(out, write_page(ctx, pool, found, out)))
        return false;
    tl_puts(list, "<li><a href=\"./");
    for (const char *at = name; *at; at++)
        tl_printf(list, strchr("\"#%&<>?\\", *at) || *at <= ' ' ? "%%%02X" : "%c", (uint8_t)*at);
    tl_puts(list, "\">");
    tl_put_xml_text(list, found->name);
    tl_puts(list, "</a>\n");
    return true;
}

bool tl_diff_page(tl_context *ctx, const tl_diff *diff, tl_output *out)
{
    const tl_comparison *all = diff->comparisons.data;
    size_t count = TL_ITEMS(diff->comparisons, tl_comparison);
    if (count > 1 && !tl_output_path(out))
        return tl_bad_call(
            ctx, "%zu maps have changed, and each gets a page; give tl_diff_page a file", count);
    if (count > 1)
        tl_puts(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                     "<title>Changed maps</title>\n<h1>Changed maps</h1>\n<ul>\n");
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        TL_OWNED(tl_pool) pool = {0};
        ok = count > 1 ? add_linked_page(ctx, &pool, &all[i], i + 1, out)
                       : write_page(ctx, &pool, all, out);
        ok = ok || tl_pass_over(ctx, diff, &all[i]);
    }
    tl_puts(out, count > 1 ? "</ul>\n</html>\n" : "");
    return ok;
}

/* The changes as zoomable pages. */
#include "page/page.h"
#include "base/escape.h"
#include "diff/changes.h"

enum { MOST_LISTED = 5000 };

static const char list_head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<title>Changed maps</title>\n<style>\n"
    "body { max-width: 40em; margin: auto; padding: 0 16px; background: #14171d; color: #9aa5b5;\n"
    "    font: 16px/1.4 system-ui, sans-serif; overflow-wrap: anywhere; }\n"
    "h1 { color: #e8ebf0; font-size: 22px; }\n"
    "ul { padding: 0; list-style: none; }\n"
    "li { position: relative; padding: 12px 0; border-top: 1px solid #ffffff24; }\n"
    "a { display: block; color: #8fca58; }\n"
    "a::after { position: absolute; inset: 0; content: \"\"; }\n"
    "</style>\n<h1>Changed maps</h1>\n<ul>\n";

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

static bool write_page(tl_context *ctx, tl_pool *pool, const tl_comparison *found,
                       tl_page_links links, tl_output *out)
{
    tl_render_options options = {.tolerant = true, .keep_art = true};
    const tl_page_side *sides = found->sides;
    if (!sides[TL_OLD].map || !sides[TL_NEW].map) {
        tl_page_comparison alone = {found->name, .after = sides[!sides->map]};
        return tl_page_write_linked(ctx, &alone, &options, links, out);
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
    return tl_page_write_linked(ctx, &page, &options, links, out);
}

/* The address of a file from a page beside it. */
static const char *address_of(tl_context *ctx, tl_pool *pool, const char *path)
{
    tl_output *out = tl_output_memory(ctx);
    if (!out)
        return NULL;
    tl_puts(out, "./");
    for (const char *at = tl_path_name(path); *at; at++)
        tl_printf(out, strchr("\"#%&<>?\\", *at) || *at <= ' ' || *at > '~' ? "%%%02X" : "%c",
                  (uint8_t)*at);
    return tl_output_text(out, pool);
}

/* Writes a page beside the list, and gives its path; or NULL. */
static const char *save_page(tl_context *ctx, tl_pool *pool, const tl_comparison *found,
                             size_t number, tl_page_links links, const char *list)
{
    const char *stem = tl_path_stem(ctx, pool, list);
    const char *name = stem ? tl_pool_printf(ctx, pool, "%s-%zu.html", stem, number) : NULL;
    const char *path = name ? tl_path_beside(ctx, pool, list, name) : NULL;
    tl_output *out = path ? tl_output_open(ctx, path) : NULL;
    return out && tl_output_close(out, write_page(ctx, pool, found, links, out)) ? path : NULL;
}

static void put_list_entry(tl_output *out, const tl_comparison *found, const char *address)
{
    tl_printf(out, "<li><a href=\"%s\">", address);
    tl_put_xml_text(out, found->name);
    tl_puts(out, "</a>");
    if (found->sides[TL_OLD].map && found->sides[TL_NEW].map)
        tl_put_change_counts(out, found, "");
    else
        tl_puts(out, found->sides[TL_NEW].map ? "added" : "removed");
    tl_puts(out, "\n");
}

/* The last page is written first, so that none links to one that could not be drawn. */
static bool write_pages(tl_context *ctx, tl_pool *pool, const tl_diff *diff, tl_output *out)
{
    const tl_comparison *all = diff->comparisons.data;
    size_t count = TL_ITEMS(diff->comparisons, tl_comparison);
    const char **addresses = tl_pool_alloc(ctx, pool, count, sizeof *addresses);
    tl_page_links links = {address_of(ctx, pool, tl_output_path(out))};
    if (!addresses || !links.list)
        return false;
    for (size_t i = count; i--;) {
        TL_OWNED(tl_pool) scratch = {0};
        const char *path = save_page(ctx, &scratch, &all[i], i + 1, links, tl_output_path(out));
        if (path && (addresses[i] = address_of(ctx, pool, path)))
            links.next = addresses[i];
        else if (!tl_pass_over(ctx, diff, &all[i]))
            return false;
    }
    tl_puts(out, list_head);
    for (size_t i = 0; i < count; i++)
        if (addresses[i])
            put_list_entry(out, &all[i], addresses[i]);
    tl_puts(out, "</ul>\n</html>\n");
    return true;
}

bool tl_diff_page(tl_context *ctx, const tl_diff *diff, tl_output *out)
{
    TL_OWNED(tl_pool) pool = {0};
    size_t count = TL_ITEMS(diff->comparisons, tl_comparison);
    if (count <= 1)
        return !count || write_page(ctx, &pool, diff->comparisons.data, (tl_page_links){0}, out);
    return tl_output_path(out)
               ? write_pages(ctx, &pool, diff, out)
               : tl_bad_call(
                     ctx, "%zu maps have changed, and each gets a page; give tl_diff_page a file",
                     count);
}

/* The zoomable page: viewer.html with its style, its scripts and one or two scenes put in. */
#include "page/page.h"

static const unsigned char markup[] = {
#include "viewer.html.inc"
    0};
static const unsigned char style[] = {
#include "viewer.css.inc"
    0};
static const unsigned char script[] = {
#include "viewer.data.js.inc"

#include "viewer.grid.js.inc"

#include "viewer.painter.js.inc"

#include "viewer.terrain.js.inc"

#include "viewer.overlay.js.inc"

#include "viewer.card.js.inc"

#include "viewer.lists.js.inc"

#include "viewer.panel.js.inc"

#include "viewer.input.js.inc"

#include "viewer.js.inc"
    0};

enum { MOST_SIDE = 1 << 14 }; /* of a square; browsers make no arrays of over 2 GB */

typedef struct {
    tl_context *ctx;
    const tl_render_options *options;
    const char *findings;                 /* or NULL */
    const tl_page_comparison *comparison; /* or NULL */
    tl_page_links links;
    tl_page_scene sides[2]; /* the later one first */
    size_t side_count;
} page;

static bool check_area(tl_context *ctx, const tl_map *map, uint64_t area)
{
    return area <= (uint64_t)MOST_SIDE * MOST_SIDE ||
           tl_fail(ctx, tl_in(map->source),
                   "it spans %llu cells, and a browser holds no more than %dx%d; write a pyramid "
                   "with tl_render_pyramid instead",
                   (unsigned long long)area, MOST_SIDE, MOST_SIDE);
}

/* An animation that cannot be played is no reason to go without a page. */
static bool build_scene(tl_context *ctx, tl_scene *scene, tl_page_side from,
                        const tl_render_options *options)
{
    const unsigned flags = TL_SCENE_WHOLE | TL_SCENE_WALLS | TL_SCENE_DIVIDED;
    if (tl_scene_build(ctx, scene, from.map, from.tileset, options, flags | TL_SCENE_MOVING))
        return true;
    if (ctx->error.status != TL_INVALID)
        return false;
    tl_message why = ctx->error;
    ctx->error.status = TL_OK;
    tl_scene_free(scene);
    if (!tl_scene_build(ctx, scene, from.map, from.tileset, options, flags))
        return false;
    tl_warn(ctx, tl_at(why.file, why.line), "the page stands still: %s", why.text);
    return true;
}

static bool add_side(page *p, tl_page_side from)
{
    const tl_map *map = from.map;
    tl_render_options whole = *p->options;
    whole.region = (tl_rect){0};
    whole.tolerant |= p->findings != NULL;
    uint64_t cells = tl_map_area(map);
    for (size_t i = 0; i < map->part_count; i++)
        cells += tl_map_area(map->parts[i].map);
    if (map->store->partial)
        return tl_bad_call(p->ctx, "a page needs the whole map; load all of its rows");
    tl_page_scene *side = &p->sides[p->side_count++];
    side->map = map;
    return check_area(p->ctx, map, cells) &&
           (!whole.cache || p->comparison ||
            tl_cache_check(p->ctx, whole.cache, map, from.tileset)) &&
           build_scene(p->ctx, &side->scene, from, &whole) &&
           check_area(p->ctx, map, (uint64_t)side->scene.columns * side->scene.rows);
}

static bool gather_facts(const page *p, tl_output *out)
{
    const tl_page_scene *first = p->sides;
    const char *name = p->comparison ? p->comparison->name : NULL;
    TL_JSON_OBJECT(root, &(tl_json_out){out}, NULL, TL_TIGHT);
    tl_json_put_text(&root, "name", name ? name : tl_path_name(first->map->source));
    tl_page_start(first, p->options, &root);
    tl_json_put_text(&root, "list", p->links.list ? p->links.list : "");
    tl_json_put_text(&root, "next", p->links.next ? p->links.next : "");
    if (p->side_count > 1)
        tl_page_changes(p->comparison, &root);
    else if (p->findings && !tl_page_findings(p->ctx, first, p->findings, &root))
        return false;
    TL_JSON_LIST(scenes, &root, "scenes", TL_TIGHT);
    for (size_t i = 0; i < p->side_count; i++)
        if (!tl_page_facts(p->ctx, &p->sides[i], &scenes))
            return false;
    return true;
}

static bool put_page(const page *p, tl_output *facts, tl_output *out)
{
    const char *start = (const char *)markup;
    const char *head_end = strstr(start, "</head>");
    const char *body_end = strstr(head_end, "</body>");
    tl_printf(out, "%.*s<style>\n%s</style>\n%.*s", (int)(head_end - start), start, style,
              (int)(body_end - head_end), head_end);
    tl_parcel_writer w = {p->ctx, out};
    w.packed.deflater.level = p->options->small ? TL_DEFLATE_SMALL : TL_DEFLATE_PORTABLE;
    bool ok = tl_parcel_from(&w, "facts", facts);
    for (size_t i = 0; ok && i < p->side_count; i++)
        ok = tl_page_drawing(&w, &p->sides[i].scene) && tl_page_cells(&w, &p->sides[i].scene);
    tl_printf(out, "<script>\n%s</script>\n%s", script, body_end);
    tl_packed_free(&w.packed);
    tl_buffer_free(&w.waiting);
    return ok;
}

/* Writes the page if its sides are `ready`, and frees them. */
static bool finish(page *p, bool ready, tl_output *out)
{
    tl_output *facts = ready ? tl_output_memory(p->ctx) : NULL;
    bool ok = facts && gather_facts(p, facts) && put_page(p, facts, out);
    if (facts)
        tl_output_close(facts, false);
    for (size_t i = 0; i < p->side_count; i++)
        tl_scene_free(&p->sides[i].scene);
    return ok;
}

bool tl_render_page(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                    const tl_render_options *options, const char *findings, tl_output *out)
{
    page p = {ctx, options, findings};
    return finish(&p, add_side(&p, (tl_page_side){map, tileset}), out);
}

bool tl_page_write_linked(tl_context *ctx, const tl_page_comparison *comparison,
                          const tl_render_options *options, tl_page_links links, tl_output *out)
{
    page p = {ctx, options, .comparison = comparison, .links = links,
              .sides = {{.anchor_x = comparison->shift_x, .anchor_y = comparison->shift_y}}};
    bool ready = add_side(&p, comparison->after) &&
                 (!comparison->before.map || add_side(&p, comparison->before));
    return finish(&p, ready, out);
}

bool tl_render_comparison_page(tl_context *ctx, const tl_page_comparison *comparison,
                               const tl_render_options *options, tl_output *out)
{
    return tl_page_write_linked(ctx, comparison, options, (tl_page_links){0}, out);
}

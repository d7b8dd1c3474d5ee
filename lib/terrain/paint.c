/* Streams a painting's rows into cells. Each row is held as runs of one kind of colour. */
#include "image/decoder.h"
#include "map/origin.h"
#include "terrain/match.h"
#include "terrain/objects.h"
#include "terrain/tint.h"
#include "terrain/vote.h"

enum { MEMO_BITS = 14, MOST_STRAYS_KEPT = 1 << 16, STRAYS_LISTED = 12 };

typedef struct {
    uint32_t end, kind;
} run;

typedef struct {
    uint32_t pixel, kind; /* kind 0 is the transparent pixels */
} known_color;

typedef struct {
    tl_context *ctx;
    const char *name;
    uint32_t width, height;
    tl_paint_axis axes[2];
    tl_decoder *png;
    const tl_image *image;
    tl_color *decoded;

    tl_election election;
    tl_matcher matchers[TL_MAX_LAYERS];
    tl_intern kind_numbers;
    known_color *memo;
    tl_buffer runs;    /* of all pixel rows of the current row of cells */
    tl_buffer cursors; /* for each of those rows, the run that the next cell starts in */
    tl_buffer present;
    tl_buffer object_runs[TL_MAX_LAYERS]; /* for each section */

    tl_color_tally strays;
    uint64_t stray_pixels, silent_cells;
    uint32_t first_stray[2], first_silent[2];
} painting;

static bool add_kind(painting *p, const tl_color_kind *kind)
{
    return tl_buffer_add(p->ctx, &p->election.kinds, kind, sizeof *kind) &&
           tl_buffer_grow(p->ctx, &p->present, sizeof(uint32_t));
}

static bool find_kind(painting *p, tl_color color, uint32_t *number)
{
    const tl_paint_rules *rules = p->election.rules;
    const tl_paint_rule *matched[TL_MAX_LAYERS];
    for (unsigned layer = 0; layer < rules->layer_count; layer++) {
        matched[layer] = NULL;
        if (rules->sections[layer].rules.size &&
            !tl_match(p->ctx, &p->matchers[layer], color, &matched[layer]))
            return false;
    }
    if (!tl_intern_add(p->ctx, &p->kind_numbers, matched, number))
        return false;
    if (++*number < TL_ITEMS(p->present, uint32_t))
        return true;
    tl_color_kind kind = {0};
    for (unsigned layer = 0; layer < rules->layer_count; layer++) {
        kind.rules[layer] = matched[layer];
        kind.has_objects |= matched[layer] && matched[layer]->objects;
    }
    return add_kind(p, &kind);
}

static bool classify(painting *p, tl_color color, uint32_t *number)
{
    uint32_t pixel = color.a < 128 ? 0 : tl_pixel_get(&color) | 0xFF000000;
    known_color *known = &p->memo[pixel * 0x9E3779B1U >> (32 - MEMO_BITS)];
    if (pixel && known->pixel != pixel) {
        if (!find_kind(p, color, &known->kind))
            return false;
        known->pixel = pixel;
    }
    *number = pixel ? known->kind : 0;
    return true;
}

/* Objects go by pixels and not by the vote, so that a dot smaller than a cell is not lost. */
static bool note_objects(painting *p, const tl_color_kind *kind, tl_patch_run pixels)
{
    for (unsigned layer = 0; layer < p->election.rules->layer_count; layer++) {
        pixels.key = kind->rules[layer] ? kind->rules[layer]->objects : 0;
        if (pixels.key && !tl_add_patch_run(p->ctx, &p->object_runs[layer], pixels))
            return false;
    }
    return true;
}

static bool note_strays(painting *p, tl_color_count strays)
{
    if (!p->stray_pixels) {
        p->first_stray[0] = strays.x;
        p->first_stray[1] = strays.y;
    }
    p->stray_pixels += strays.count;
    strays.color.a = 255;
    return p->strays.colors.count == MOST_STRAYS_KEPT || tl_tally_color(p->ctx, &p->strays, strays);
}

static inline uint32_t end_of_run(const tl_color *row, uint32_t start, uint32_t width)
{
    uint32_t pixel = tl_pixel_get(&row[start]);
    uint32_t end = start + 1;
    if (end == width || tl_pixel_get(&row[end]) != pixel)
        return end;
    while (end + 8 <= width && !memcmp(&row[end - 1], &row[end], 8 * sizeof *row))
        end += 8;
    while (end < width && tl_pixel_get(&row[end]) == pixel)
        end++;
    return end;
}

static bool read_row(painting *p, uint32_t y)
{
    const tl_color *row = p->png ? p->decoded : tl_image_at(p->image, 0, y);
    size_t first = TL_ITEMS(p->runs, run);
    run *runs = tl_buffer_grow(p->ctx, &p->runs, p->width * sizeof *runs);
    if (!runs || (p->png && !tl_decoder_row(p->png, p->decoded)) ||
        !tl_buffer_add(p->ctx, &p->cursors, &first, sizeof first))
        return false;
    size_t count = 0;
    for (uint32_t x = 0; x < p->width;) {
        run next = {.end = end_of_run(row, x, p->width)};
        if (!classify(p, row[x], &next.kind))
            return false;
        const tl_color_kind *kind = &TL_ITEM(p->election.kinds, tl_color_kind, next.kind);
        if ((tl_is_stray(&p->election, kind) &&
             !note_strays(p, (tl_color_count){row[x], next.end - x, x, y})) ||
            (kind->has_objects && !note_objects(p, kind, (tl_patch_run){x, next.end, y})))
            return false;
        count -= count && runs[count - 1].kind == next.kind;
        runs[count++] = next;
        x = next.end;
    }
    p->runs.size = (first + count) * sizeof *runs;
    return true;
}

/* Counts the kinds within some columns. `*steady` becomes the first column at which any row
 * changes kind. */
static size_t count_kinds(painting *p, uint32_t left, uint32_t right, uint32_t *steady)
{
    tl_color_kind *kinds = p->election.kinds.data;
    uint32_t *present = p->present.data;
    const run *runs = p->runs.data;
    size_t *cursors = p->cursors.data;
    size_t count = 0;
    *steady = p->width;
    for (size_t row = 0; row < p->cursors.size / sizeof *cursors; row++) {
        while (runs[cursors[row]].end <= left)
            cursors[row]++;
        const run *r = &runs[cursors[row]];
        *steady = TL_MIN(*steady, r->end);
        for (uint32_t x = left; x < right; x = r++->end) {
            if (!kinds[r->kind].pixels)
                present[count++] = r->kind;
            kinds[r->kind].pixels += TL_MIN(r->end, right) - x;
        }
    }
    return count;
}

static void decide_row(painting *p, uint32_t y)
{
    tl_paint_axis axis = p->axes[0];
    const uint32_t *present = p->present.data;
    for (uint32_t x = 0, span = 1; x < axis.cells; x += span, span = 1) {
        uint32_t left = tl_first_pixel(axis, x);
        uint32_t right = tl_end_pixel(axis, x);
        uint32_t steady = 0;
        size_t count = count_kinds(p, left, right, &steady);
        if (count == 1 && steady > right)
            span = TL_MAX((uint32_t)((uint64_t)steady * axis.cells / axis.spanned), x + 1) - x;
        bool voted = count == 1 ? tl_elect_unopposed(&p->election, *present, x, y, span)
                                : tl_elect(&p->election, present, count, x, y);
        if (!voted && !p->silent_cells) {
            p->first_silent[0] = x;
            p->first_silent[1] = y;
        }
        p->silent_cells += voted ? 0 : span;
        for (size_t i = 0; i < count; i++)
            ((tl_color_kind *)p->election.kinds.data)[present[i]].pixels = 0;
    }
}

static bool paint_rows(painting *p)
{
    uint32_t rows = p->axes[1].cells;
    uint32_t next = 0;
    for (uint32_t y = 0; y < rows; y++) {
        uint32_t top = tl_first_pixel(p->axes[1], y);
        uint32_t bottom = tl_end_pixel(p->axes[1], y);
        if (top == next)
            p->runs.size = p->cursors.size = 0;
        else /* a map that is taller than its painting uses the one row again */
            *(size_t *)p->cursors.data = 0;
        for (; next < bottom; next++)
            if (!read_row(p, next))
                return false;
        decide_row(p, y);
        if (!tl_end_row(&p->election.placer, y))
            return false;
        if (p->ctx->progress)
            p->ctx->progress(p->ctx->user, y + 1, rows);
    }
    return true;
}

static bool report_strays(painting *p)
{
    const tl_paint_rules *rules = p->election.rules;
    size_t count = 0;
    const tl_color_count *colors = tl_tally_sorted(&p->strays, &count);
    unsigned long long pixels = p->stray_pixels;
    if (!p->silent_cells) {
        if (pixels)
            tl_warn(p->ctx, tl_in(p->name),
                    "%llu pixel%s, the first at %u,%u, match%s no rule and had no vote; add rules "
                    "or Tolerance to %s, or look with tl_paint_mark_unmatched",
                    pixels, TL_PLURAL(pixels), p->first_stray[0], p->first_stray[1],
                    pixels == 1 ? "es" : "", rules->path);
        return true;
    }
    tl_set_error(
        p->ctx, TL_INVALID, tl_in(p->name),
        "%llu cell%s, the first at %u,%u, ha%s only colours that match no rule; set "
        "Tolerance, or add these lines under [AutoTerrain] in %s (write RGB, since # starts "
        "a comment):",
        (unsigned long long)p->silent_cells, TL_PLURAL(p->silent_cells), p->first_silent[0],
        p->first_silent[1], p->silent_cells == 1 ? "s" : "ve", rules->path);
    tl_matcher nearest = {rules, 0, 255};
    const tl_paint_rule *rule = NULL;
    for (size_t i = 0; i < TL_MIN(count, STRAYS_LISTED); i++) {
        tl_color c = colors[i].color;
        if (!tl_match(p->ctx, &nearest, c, &rule))
            break;
        tl_add_detail(p->ctx, "  RGB %02x%02x%02x = %.100s ; red %u, %u pixel%s, first at %u,%u",
                      c.r, c.g, c.b, rule->value, c.r, colors[i].count, TL_PLURAL(colors[i].count),
                      colors[i].x, colors[i].y);
    }
    tl_matcher_free(&nearest);
    if (count > STRAYS_LISTED)
        tl_add_detail(p->ctx, "  ; and %s%zu rarer colours, which tl_count_colors lists",
                      count == MOST_STRAYS_KEPT ? "over " : "", count - STRAYS_LISTED);
    return false;
}

static tl_map *make_map(painting *p, const tl_paint_options *options)
{
    tl_map *onto = options->onto;
    if (options->cell > TL_MAX_SIDE || (options->cell && options->width)) {
        (void)tl_bad_call(p->ctx, "give either a size, or a cell of up to %d pixels", TL_MAX_SIDE);
        return NULL;
    }
    uint32_t cell = TL_MAX(options->cell, 1);
    uint32_t width = options->width ? options->width : tl_ceil_div(p->width, cell);
    uint32_t height = options->width ? options->height : tl_ceil_div(p->height, cell);
    if (onto && (options->width || options->cell) &&
        (width != onto->width || height != onto->height)) {
        tl_set_error(p->ctx, TL_INVALID, tl_in(onto->source),
                     "this map is %ux%u cells, not %ux%u; drop %s", onto->width, onto->height,
                     width, height,
                     options->cell ? "tl_paint_options.cell" : "tl_paint_options.width");
        return NULL;
    }
    if (onto && onto->part_count) {
        tl_set_error(
            p->ctx, TL_INVALID, tl_in(onto->source),
            "this is a world of %zu maps; paint on one, by its file or with tl_read_options.level",
            onto->part_count);
        return NULL;
    }
    p->axes[0] = (tl_paint_axis){p->width, onto ? onto->width : width,
                                 options->cell ? width * cell : p->width};
    p->axes[1] = (tl_paint_axis){p->height, onto ? onto->height : height,
                                 options->cell ? height * cell : p->height};
    return onto ? onto : tl_map_new(p->ctx, p->name, width, height, 1);
}

static bool fill_ground(tl_context *ctx, tl_map *map, uint32_t code)
{
    if (!tl_map_set(ctx, map, 0, 0, 0, (tl_content){code}))
        return false;
    uint8_t *cells = map->layers[0].cells;
    size_t size = tl_map_area(map) * map->layers[0].cell_bytes;
    for (size_t done = map->layers[0].cell_bytes; done < size; done *= 2)
        memcpy(cells + done, cells, TL_MIN(done, size - done));
    return true;
}

static bool prepare(painting *p, tl_pool *pool, const tl_paint_options *options)
{
    tl_context *ctx = p->ctx;
    tl_election *e = &p->election;
    tl_map *map = e->placer.map;
    bool ok = options->onto || !options->fill || fill_ground(ctx, map, options->fill);
    for (unsigned layer = 0; ok && layer < e->rules->layer_count; layer++) {
        p->matchers[layer] = (tl_matcher){e->rules, layer, e->rules->sections[layer].tolerance};
        ok = layer < map->layer_count || tl_map_add_layer(ctx, map);
    }
    p->kind_numbers.key_size = e->rules->layer_count * sizeof(tl_paint_rule *);
    p->strays.colors.key_size = sizeof(tl_color);
    return ok && (p->memo = tl_pool_alloc(ctx, pool, 1 << MEMO_BITS, sizeof *p->memo)) &&
           (p->decoded = tl_pool_alloc(ctx, pool, p->width, sizeof *p->decoded)) &&
           (e->code_pixels = tl_pool_alloc(ctx, pool, TL_BALLOTS, sizeof(uint32_t))) &&
           (e->outcome_pixels =
                tl_pool_alloc(ctx, pool, e->rules->outcomes.count, sizeof(uint32_t))) &&
           add_kind(p, &(tl_color_kind){.transparent = true});
}

static tl_map *paint(painting *p, const tl_paint_rules *rules, const tl_paint_options *options)
{
    tl_context *ctx = p->ctx;
    tl_pool pool = {0};
    tl_map *map = make_map(p, options);
    p->election = (tl_election){rules, {ctx, p->name, rules, map}};
    bool ok = map && prepare(p, &pool, options) && paint_rows(p) && report_strays(p) &&
              tl_check_patches(&p->election.placer) &&
              (!options->tint || tl_paint_tint(ctx, options->tint, p->axes, map));
    for (unsigned layer = 0; layer < rules->layer_count; layer++) {
        ok =
            ok && tl_add_painted_objects(ctx, p->name, rules, &p->object_runs[layer], p->axes, map);
        tl_buffer_free(&p->object_runs[layer]);
        tl_matcher_free(&p->matchers[layer]);
    }
    tl_placer_free(&p->election.placer);
    TL_FREE_BUFFERS(&p->election.kinds, &p->runs, &p->cursors, &p->present, &p->strays.counts);
    tl_intern_free(&p->kind_numbers);
    tl_intern_free(&p->strays.colors);
    tl_pool_free(&pool);
    if (!ok && map != options->onto)
        tl_map_free(map);
    return ok ? map : NULL;
}

tl_map *tl_paint_image(tl_context *ctx, const char *name, const tl_image *image,
                       const tl_paint_rules *rules, const tl_paint_options *options)
{
    painting p = {
        .ctx = ctx, .name = name, .width = image->width, .height = image->height, .image = image};
    return paint(&p, rules, options);
}

tl_map *tl_paint(tl_context *ctx, const char *path, const tl_paint_rules *rules,
                 const tl_paint_options *options)
{
    TL_OWNED(tl_input) input = {0};
    if (!tl_input_open(ctx, path, &input))
        return NULL;
    painting p = {.ctx = ctx, .name = input.name};
    p.png = tl_decoder_open(ctx, &input, &p.width, &p.height);
    tl_map *map = p.png ? paint(&p, rules, options) : NULL;
    tl_decoder_close(p.png);
    /* Only a map that was painted onto has rules to follow, and that one is the caller's. */
    return map && tl_map_follow_cells(ctx, map) ? map : NULL;
}

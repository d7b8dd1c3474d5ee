/* Writes the frames of an APNG, each holding only what differs from the one before. */
#include "image/apng_write.h"
#include "image/png_parts.h"
#include <stdatomic.h>

enum { REPLACE, DRAW_OVER }; /* the format's blend operations */

/* A frame's area as a picture of its own. */
typedef struct {
    const tl_apng_frame *frame;
    tl_rect area;
    bool drawn_over;
    atomic_bool cannot_draw_over;
    tl_buffer old_rows[TL_MAX_JOBS];
} patch;

/* Drawn over the old picture, a pixel comes out as it is only if it is opaque or has nothing under
 * it. This and the next give false if one that changes is neither. */
TL_VECTORIZED static bool clear_same_colors(tl_color *restrict row, const tl_color *restrict old,
                                            size_t count)
{
    uint32_t mixed = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t was = tl_pixel_get(&old[i]);
        uint32_t is = tl_pixel_get(&row[i]);
        mixed |= (uint32_t)(is != was) & (is >> 24 != 255) & (was >> 24 != 0);
        tl_pixel_set(&row[i], is == was ? 0 : is);
    }
    return !mixed;
}

/* The number of a transparent colour; the count of colours if there is none. */
static uint32_t clear_number(const tl_color_table *palette)
{
    uint32_t number = 0;
    while (number < palette->count && palette->colors[number].a)
        number++;
    return number;
}

TL_VECTORIZED static bool clear_same_numbers(const tl_color_table *palette, uint8_t *restrict row,
                                             const uint8_t *restrict old, size_t count)
{
    const tl_color *colors = palette->colors;
    uint8_t clear = (uint8_t)clear_number(palette);
    uint8_t mixed = 0;
    uint32_t translucent = 0;
    for (size_t i = 0; i < palette->count; i++)
        translucent += colors[i].a != 255;
    for (size_t i = 0; translucent > 1 && i < count; i++)
        mixed |= row[i] != old[i] && colors[row[i]].a != 255 && colors[old[i]].a;
    for (size_t i = 0; i < count; i++) {
        mixed |= (uint8_t)((row[i] != old[i]) & (row[i] == clear));
        row[i] = row[i] == old[i] ? clear : row[i];
    }
    return !mixed;
}

bool tl_apng_keep_changes(const tl_color_table *palette, uint8_t *pixels, const uint8_t *old,
                          size_t count)
{
    return palette ? clear_same_numbers(palette, pixels, old, count)
                   : clear_same_colors((tl_color *)pixels, (const tl_color *)old, count);
}

static bool is_still(const patch *p, uint32_t y, uint32_t rows)
{
    return p->drawn_over && p->frame->is_still &&
           p->frame->is_still(p->frame->source->user, y, rows);
}

static bool draw_patch(tl_context *ctx, void *user, unsigned worker, const tl_canvas *canvas)
{
    patch *p = user;
    const tl_png_source *source = p->frame->source;
    const tl_png_source *before = p->frame->before;
    tl_canvas now = *canvas;
    now.window.x += p->area.x;
    now.window.y += p->area.y;
    size_t width = now.window.width;
    const tl_color_table *palette = now.channels == 1 ? source->palette : NULL;
    if (is_still(p, now.window.y, now.window.height)) {
        for (size_t y = 0; y < now.window.height; y++)
            memset(now.bytes + y * now.stride, palette ? (int)clear_number(palette) : 0,
                   width * now.channels);
        return true;
    }
    if (!source->draw(ctx, source->user, worker, &now))
        return false;
    if (!p->drawn_over)
        return true;
    tl_canvas old = now;
    p->old_rows[worker].size = 0;
    old.bytes = tl_buffer_grow(ctx, &p->old_rows[worker], old.window.height * old.stride);
    if (!old.bytes || !before->draw(ctx, before->user, worker, &old))
        return false;
    for (size_t at = 0; at < now.window.height * now.stride; at += now.stride)
        if (!tl_apng_keep_changes(palette, now.bytes + at, old.bytes + at, width))
            p->cannot_draw_over = true;
    return true;
}

static bool repeats(const tl_png_source *source, uint32_t y, uint32_t rows)
{
    return source->repeats && source->repeats(source->user, y, rows);
}

static bool patch_repeats(void *user, uint32_t y, uint32_t rows)
{
    const patch *p = user;
    y += p->area.y;
    return is_still(p, y - rows, 2 * rows) ||
           (repeats(p->frame->source, y, rows) &&
            (!p->drawn_over || repeats(p->frame->before, y, rows)));
}

static void put_frame_control(tl_apng *apng, tl_rect area, uint64_t delay, uint8_t blend)
{
    uint32_t per_second = 1000;
    for (; delay > UINT16_MAX && per_second > 1; per_second /= 10)
        delay = (delay + 5) / 10;
    uint32_t words[] = {apng->sequence++, area.width,
                        area.height,      area.x,
                        area.y,           (uint32_t)TL_MIN(delay, UINT16_MAX) << 16 | per_second};
    uint8_t data[sizeof words + 2] = {[sizeof words + 1] = blend};
    for (size_t i = 0; i < TL_COUNT(words); i++)
        tl_store32_big(data + 4 * i, words[i]);
    tl_png_put_chunk(apng->out, "fcTL", data, sizeof data);
}

static bool put_patch(tl_context *ctx, tl_apng *apng, patch *p)
{
    tl_png_source part = *p->frame->source;
    part.width = p->area.width;
    part.height = p->area.height;
    part.user = p;
    part.draw = draw_patch;
    part.repeats = patch_repeats;
    part.checksum = NULL;
    put_frame_control(apng, p->area, p->frame->milliseconds, p->drawn_over ? DRAW_OVER : REPLACE);
    bool given = p->drawn_over && p->frame->changes;
    return tl_png_put_pixels(ctx, given ? p->frame->changes : &part, &apng->sequence, apng->out);
}

/* Whether a patch can be drawn over shows only once it is made, so it is made aside. */
static bool try_drawing_over(tl_context *ctx, tl_apng *apng, patch *p)
{
    tl_apng aside = {.out = tl_output_memory(ctx), .sequence = apng->sequence};
    if (!aside.out)
        return false;
    bool ok = put_patch(ctx, &aside, p) && tl_output_ok(aside.out);
    const tl_png_source *changes = p->frame->changes;
    p->drawn_over = changes ? p->frame->changes_fit(changes->user) : !p->cannot_draw_over;
    if (ok && p->drawn_over) {
        size_t size = 0;
        const uint8_t *bytes = tl_output_bytes(aside.out, &size);
        tl_put(apng->out, bytes, size);
        apng->sequence = aside.sequence;
    }
    for (size_t i = 0; i < TL_MAX_JOBS; i++)
        tl_buffer_free(&p->old_rows[i]);
    return tl_output_close(aside.out, ok);
}

static bool put_later_frame(tl_context *ctx, tl_apng *apng, const tl_apng_frame *frame)
{
    const tl_png_source *source = frame->source;
    tl_rect area = frame->area.width && frame->area.height ? frame->area : (tl_rect){0, 0, 1, 1};
    if ((uint64_t)area.x + area.width > source->width ||
        (uint64_t)area.y + area.height > source->height)
        return tl_bad_call(ctx, "a frame's area lies outside the picture");
    patch p = {.frame = frame, .area = area};
    bool has_clear =
        source->channels == 4 ||
        (source->channels == 1 && clear_number(source->palette) < source->palette->count);
    p.drawn_over = frame->before && has_clear;
    if (p.drawn_over && !try_drawing_over(ctx, apng, &p))
        return false;
    return p.drawn_over || put_patch(ctx, apng, &p);
}

static bool put_first_frame(tl_context *ctx, tl_apng *apng, const tl_apng_frame *frame)
{
    const tl_png_source *source = frame->source;
    if (!tl_png_put_head(ctx, source, apng->out))
        return false;
    uint8_t control[8] = {0}; /* ends in the number of plays: 0 is for ever */
    tl_store32_big(control, apng->frame_count);
    tl_png_put_chunk(apng->out, "acTL", control, sizeof control);
    put_frame_control(apng, (tl_rect){0, 0, source->width, source->height}, frame->milliseconds,
                      REPLACE);
    return tl_png_put_pixels(ctx, source, NULL, apng->out);
}

bool tl_apng_add(tl_context *ctx, tl_apng *apng, const tl_apng_frame *frame)
{
    if (apng->written == apng->frame_count)
        return tl_bad_call(ctx, "the APNG has all its frames already");
    if (!(apng->written ? put_later_frame : put_first_frame)(ctx, apng, frame))
        return false;
    if (++apng->written == apng->frame_count)
        tl_png_put_chunk(apng->out, "IEND", NULL, 0);
    return true;
}

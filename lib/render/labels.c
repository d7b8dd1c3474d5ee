/* Objects' markers and names. */
#include "render/view.h"
#include "scene/overlaps.h"

enum { OUTLINE = 2, LEAST_MARKER = 3 };

typedef struct {
    tl_glyph glyph; /* padded by OUTLINE on every side */
    uint8_t *outline;
} letter;

typedef struct {
    const tl_object *object;
    int64_t x, top, bottom; /* of its cell, in the picture; x is the centre */
    int64_t width;          /* of its label, or 0 */
    size_t first, count;    /* in `text` */
    tl_color colors[2];
    size_t order;
} placed;

typedef struct {
    tl_point from, to;
    tl_color color;
} stroke;

struct tl_labels {
    tl_pool pool;
    tl_intern characters;
    tl_buffer letters; /* by a character's number */
    tl_buffer text;    /* characters' numbers */
    tl_buffer objects; /* from the top down */
    tl_buffer strokes;
    int64_t reach; /* nothing is drawn further than this above or below a cell's top */
};

void tl_labels_free(struct tl_labels *labels)
{
    if (!labels)
        return;
    tl_pool_free(&labels->pool);
    TL_FREE_BUFFERS(&labels->letters, &labels->text, &labels->objects, &labels->strokes);
    tl_intern_free(&labels->characters);
    free(labels);
}

static bool add_letter(tl_context *ctx, struct tl_labels *labels, tl_font *font, uint32_t character)
{
    static const uint8_t strength_by_square_distance[] = {255, 255, 255, 0, 150, 70, 0, 0, 0};
    tl_glyph plain;
    if (!font->glyph(ctx, font, character, &plain))
        return false;
    uint32_t width = plain.width + 2 * OUTLINE;
    uint32_t height = plain.height + 2 * OUTLINE;
    uint8_t *fill = tl_pool_alloc(ctx, &labels->pool, 2 * (size_t)width, height);
    if (!fill)
        return false;
    letter made = {{width, height, plain.left - OUTLINE, plain.top + OUTLINE, plain.advance, fill},
                   fill + (size_t)width * height};
    for (size_t i = 0; i < (size_t)plain.width * plain.height; i++) {
        size_t at = (i / plain.width + OUTLINE) * width + i % plain.width + OUTLINE;
        fill[at] = plain.coverage[i];
        for (int dy = -OUTLINE; dy <= OUTLINE; dy++) {
            for (int dx = -OUTLINE; dx <= OUTLINE; dx++) {
                uint8_t *near = made.outline + at + dy * (ptrdiff_t)width + dx;
                uint32_t level =
                    tl_div255((uint32_t)fill[at] * strength_by_square_distance[dx * dx + dy * dy]);
                *near = (uint8_t)TL_MAX(*near, level);
            }
        }
    }
    return tl_buffer_add(ctx, &labels->letters, &made, sizeof made);
}

static bool lay_out_name(tl_context *ctx, const tl_view *view, placed *p)
{
    static const char *const color_names[] = {"top_color", "bottom_color"};
    struct tl_labels *labels = view->labels;
    const char *text = p->object->name;
    p->first = TL_ITEMS(labels->text, uint32_t);
    for (const char *end = text + strlen(text); text < end; p->count++) {
        uint32_t character = tl_next_character(&text, end);
        uint32_t number = 0;
        character = TL_MAX(character, ' ');
        if (!tl_intern_add(ctx, &labels->characters, &character, &number) ||
            (number == TL_ITEMS(labels->letters, letter) &&
             !add_letter(ctx, labels, view->scene.options.font, character)) ||
            !tl_buffer_add(ctx, &labels->text, &number, sizeof number))
            return false;
        p->width += ((letter *)labels->letters.data)[number].glyph.advance;
    }
    bool own_color = false;
    for (size_t i = 0; i < 2; i++) {
        const tl_property *own = tl_object_property(p->object, color_names[i]);
        tl_color given = view->scene.options.label_colors[i];
        p->colors[i] = own_color ? p->colors[0] : given.a ? given : (tl_color){255, 255, 255, 255};
        own_color = own && tl_color_parse(own->text, &p->colors[i]);
    }
    return true;
}

static int compare_placed(const void *a, const void *b)
{
    const placed *first = a;
    const placed *second = b;
    return TL_ORDER_THEN(first->top, second->top, first->order < second->order ? -1 : 1);
}

static tl_color color_of(const tl_object *object)
{
    static const char *const kinds[] = {"start", "trigger", "spawn", "item", "label", NULL};
    static const tl_color colors[] = {{90, 200, 255, 255},  {70, 235, 90, 255},
                                      {200, 110, 255, 255}, {255, 70, 60, 255},
                                      {255, 215, 50, 255},  {255, 255, 255, 255}};
    return colors[tl_find_word(object->kind, kinds) + 1];
}

/* The outline of an object that is more than its cell. */
static bool add_outline(tl_context *ctx, const tl_view *view, const tl_scene_part *part,
                        const tl_object *object, tl_buffer *points)
{
    if (!(view->scene.options.show & TL_SHOW_OBJECTS) || !part->own_art || !object->shape)
        return true;
    if (!tl_shape_outline(ctx, part->map, object->shape, points))
        return false;
    size_t count = TL_ITEMS(*points, tl_point);
    for (size_t i = object->shape->form == TL_POLYLINE; count > 1 && i < count; i++) {
        stroke s = {tl_view_point(view, part, TL_ITEM(*points, tl_point, (i + count - 1) % count)),
                    tl_view_point(view, part, TL_ITEM(*points, tl_point, i)), color_of(object)};
        if (!tl_buffer_add(ctx, &view->labels->strokes, &s, sizeof s))
            return false;
    }
    return true;
}

static bool add_object(tl_context *ctx, const tl_view *view, const tl_scene_part *part,
                       const tl_object *object)
{
    const tl_render_options *options = &view->scene.options;
    struct tl_labels *labels = view->labels;
    int64_t em = options->show & TL_SHOW_LABELS ? options->font->size : 0;
    if ((uint32_t)object->x >= part->map->width || (uint32_t)object->y >= part->map->height)
        return true;
    tl_box cell = tl_view_box(view, part, tl_cell_box(&part->projection, object->x, object->y));
    placed p = {object, cell.left + (cell.right - cell.left) / 2, cell.top, cell.bottom,
                .order = labels->objects.size};
    labels->reach = TL_MAX(labels->reach, 3 * em + LEAST_MARKER + 3 + cell.bottom - cell.top);
    int64_t widest = em * (int64_t)strlen(object->name) + labels->reach + p.x - cell.left;
    if (p.top < -labels->reach || p.top > view->y.size + labels->reach || p.x < -widest ||
        p.x > view->x.size + widest)
        return true;
    return (!em || lay_out_name(ctx, view, &p)) &&
           tl_buffer_add(ctx, &labels->objects, &p, sizeof p);
}

static bool is_covered(const tl_scene *scene, const tl_scene_part *part, const tl_object *object)
{
    tl_box cell = tl_cell_box(&part->projection, object->x, object->y);
    const tl_scene_part *shown = part;
    tl_find_shown_parts(scene, part, (tl_cell_run){.count = 1, .left = cell.left, .top = cell.top},
                        &shown);
    return shown > part;
}

bool tl_labels_prepare(tl_context *ctx, tl_view *view)
{
    struct tl_labels *labels = view->labels = tl_alloc(ctx, 1, sizeof *labels);
    if (!labels)
        return false;
    labels->characters.key_size = sizeof(uint32_t);
    TL_OWNED(tl_buffer) points = {0};
    bool ok = true;
    for (size_t i = 0; i < view->scene.part_count; i++) {
        const tl_scene_part *part = &view->scene.parts[i];
        for (size_t k = 0; ok && k < part->map->object_count; k++)
            ok = is_covered(&view->scene, part, &part->map->objects[k]) ||
                 (add_object(ctx, view, part, &part->map->objects[k]) &&
                  add_outline(ctx, view, part, &part->map->objects[k], &points));
    }
    if (labels->objects.size)
        qsort(labels->objects.data, TL_ITEMS(labels->objects, placed), sizeof(placed),
              compare_placed);
    return ok;
}

static void draw_marker(const tl_canvas *canvas, const placed *p)
{
    tl_color color = color_of(p->object);
    int64_t radius = TL_MAX((p->bottom - p->top) * 3 / 8, LEAST_MARKER);
    int64_t centre = p->top + (p->bottom - p->top) / 2;
    for (int64_t dy = -radius; dy <= radius; dy++) {
        int64_t half = radius - llabs(dy);
        tl_canvas_fill(canvas, p->x - half, centre + dy, p->x + half + 1, centre + dy + 1,
                       (tl_color){0, 0, 0, 255});
        tl_canvas_fill(canvas, p->x - half + 1, centre + dy, p->x + half, centre + dy + 1, color);
    }
}

static tl_color gradient(const tl_color colors[2], int64_t above_baseline, int64_t height)
{
    uint32_t top = (uint32_t)(TL_MIN(TL_MAX(above_baseline, 0), height) * 255 / height);
    tl_color mixed;
    for (size_t c = 0; c < sizeof mixed; c++)
        ((uint8_t *)&mixed)[c] = (uint8_t)tl_div255(((const uint8_t *)&colors[0])[c] * top +
                                                    ((const uint8_t *)&colors[1])[c] * (255 - top));
    return mixed;
}

static void draw_name(const tl_view *view, const tl_canvas *canvas, const placed *p, bool outline)
{
    const struct tl_labels *labels = view->labels;
    int64_t em = view->scene.options.font->size;
    int64_t baseline = p->top - em / 4 - OUTLINE;
    int64_t pen = p->x - p->width / 2;
    for (size_t i = 0; i < p->count; i++) {
        const letter *l = (const letter *)labels->letters.data +
                          ((const uint32_t *)labels->text.data)[p->first + i];
        int64_t top = baseline - l->glyph.top;
        int64_t end =
            TL_MIN(top + l->glyph.height, (int64_t)canvas->window.y + canvas->window.height);
        for (int64_t y = TL_MAX(top, (int64_t)canvas->window.y); y < end; y++)
            tl_canvas_stamp(canvas, pen + l->glyph.left, y,
                            (outline ? l->outline : l->glyph.coverage) + (y - top) * l->glyph.width,
                            l->glyph.width,
                            outline ? (tl_color){0, 0, 0, 255}
                                    : gradient(p->colors, baseline - 1 - y, TL_MAX(em * 2 / 3, 1)));
        pen += l->glyph.advance;
    }
}

void tl_labels_draw(const tl_view *view, const tl_canvas *canvas)
{
    const struct tl_labels *labels = view->labels;
    const placed *all = labels->objects.data;
    size_t count = labels->objects.size / sizeof *all;
    tl_rect window = canvas->window;
    size_t first = 0;
    for (size_t end = count; first < end;) {
        size_t middle = (first + end) / 2;
        if (all[middle].top < window.y - labels->reach)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = 0; i < TL_ITEMS(labels->strokes, stroke); i++) {
        const stroke *s = &TL_ITEM(labels->strokes, stroke, i);
        if (TL_MAX(s->from.y, s->to.y) + 1 >= window.y &&
            TL_MIN(s->from.y, s->to.y) - 1 <= window.y + window.height)
            tl_draw_line(canvas, s->from, s->to, s->color);
    }
    for (int names = 0; names < 2; names++) {
        for (size_t i = first; i < count && all[i].top <= labels->reach + window.y + window.height;
             i++) {
            const placed *p = &all[i];
            int64_t half = p->width / 2 + labels->reach;
            if (p->x + half < window.x || p->x - half > (int64_t)window.x + window.width)
                continue;
            if (!names && view->scene.options.show & TL_SHOW_OBJECTS)
                draw_marker(canvas, p);
            for (int pass = 0; names && p->count && pass < 2; pass++)
                draw_name(view, canvas, p, !pass);
        }
    }
}

/* What the page draws: a look for each block, the pieces of each look, and their pixels. */
#include "page/page.h"
#include "scene/looks.h"
#include "tileset/frames.h"

enum {
    MOST_LOOKS = 1 << 26,
    MOST_PIXELS = 1 << 28,
    SMALL_SPRITE = 512 /* up to this side, even one whose pixels must be made is kept whole */
};

typedef struct {
    uint32_t under;
    uint32_t top; /* a divider's map; or the count of maps plus a piece */
} look;

/* A piece as the page has it. Its pixels lie in a source, which is a rectangle of its sprite. */
typedef struct {
    uint32_t source, skipped; /* pixels of it */
    uint32_t next;            /* the piece that follows in an animation; else itself */
} piece_facts;

typedef struct {
    const tl_scene *scene;
    tl_intern looks, pieces, sources;
    tl_buffer facts;   /* by piece */
    tl_buffer offsets; /* by source: where it starts among the pixels */
    size_t pixels;
} drawing;

static bool too_much(tl_context *ctx, const drawing *d, int limit, const char *things)
{
    return tl_fail(
        ctx, tl_in(d->scene->parts->map->source),
        "the page would have more than the limit of %d %s; write a pyramid with tl_render_pyramid "
        "instead",
        limit, things);
}

static bool scan_looks(tl_context *ctx, const void *user, uint32_t y, uint32_t end, tl_band *band)
{
    return tl_scan_looks(ctx, ((const drawing *)user)->scene, y, end, band);
}

static bool is_warped(const tl_sprite *sprite)
{
    return sprite->recipe.warp.width != 0;
}

/* A sprite may be cut in many ways, so its pixels are kept once where that can be done. */
static tl_piece source_of(const tl_sprite *sprite, tl_piece piece)
{
    uint32_t side = TL_MAX(sprite->width, sprite->height);
    if (side <= (sprite->pixels && !is_warped(sprite) ? UINT16_MAX : SMALL_SPRITE))
        return (tl_piece){piece.sprite, .width = (uint16_t)sprite->width,
                          .height = (uint16_t)sprite->height};
    piece.x = piece.y = 0;
    return piece;
}

static bool add_piece(tl_context *ctx, drawing *d, tl_piece piece, uint32_t *number)
{
    const tl_sprite *sprite = tl_scene_sprite(d->scene, piece.sprite);
    if (!sprite->pixels && !sprite->recipe.tile && !sprite->next && !is_warped(sprite))
        piece.from_x = piece.from_y = 0; /* one colour is the same everywhere */
    if (!tl_intern_add(ctx, &d->pieces, &piece, number))
        return false;
    if (*number < TL_ITEMS(d->facts, piece_facts))
        return true;
    tl_piece source = source_of(sprite, piece);
    piece_facts facts = {
        0, (piece.from_y - source.from_y) * source.width + piece.from_x - source.from_x, *number};
    uint32_t known = d->sources.count;
    if (!tl_intern_add(ctx, &d->sources, &source, &facts.source))
        return false;
    d->pixels += facts.source == known ? (size_t)source.width * source.height : 0;
    return d->pixels <= MOST_PIXELS ? tl_buffer_add(ctx, &d->facts, &facts, sizeof facts)
                                    : too_much(ctx, d, MOST_PIXELS, "pixels of tiles and pictures");
}

static bool number_look(tl_context *ctx, void *user, const void *key, const uint32_t *earlier,
                        uint32_t *number)
{
    drawing *d = user;
    const tl_look *found = key;
    look made = {0, UINT32_MAX}; /* the empty one, which every band has first */
    if (found->piece.sprite) {
        made.under = earlier[found->under];
        if (!add_piece(ctx, d, found->piece, &made.top))
            return false;
        made.top += (uint32_t)d->scene->part_count;
    } else if (found->piece.from_x) {
        made = (look){earlier[found->under], found->piece.from_x - 1};
    }
    return tl_intern_add(ctx, &d->looks, &made, number) &&
           (*number < MOST_LOOKS || too_much(ctx, d, MOST_LOOKS, "different stacks of tiles"));
}

static bool add_frames(tl_context *ctx, drawing *d)
{
    for (uint32_t i = 0, next = 0; i < d->pieces.count; i++) {
        tl_piece piece = *(const tl_piece *)tl_intern_key(&d->pieces, i);
        if (!(piece.sprite = tl_scene_sprite(d->scene, piece.sprite)->next))
            continue;
        if (!add_piece(ctx, d, piece, &next))
            return false;
        TL_ITEM(d->facts, piece_facts, i).next = next;
    }
    return true;
}

/* Writes a source's pixels, unless `prints` knows them. `starts` has the place for each print. */
static bool put_source(tl_parcel_writer *w, drawing *d, const tl_piece *source, tl_color *spare,
                       tl_intern *prints, tl_buffer *starts)
{
    tl_pixel_rows rows = tl_piece_pixels(d->scene, source, spare);
    size_t row_bytes = source->width * sizeof(tl_color);
    uint64_t print[4] = {0};
    for (size_t y = 0; y < source->height; y++) {
        tl_fingerprint((const uint8_t *)(rows.first + y * rows.stride), row_bytes, print + 2);
        tl_fingerprint((const uint8_t *)print, sizeof print, print);
    }
    uint32_t number = 0;
    uint32_t known = prints->count;
    if (!tl_intern_add(w->ctx, prints, print, &number))
        return false;
    uint32_t start = TL_ITEM(*starts, uint32_t, number);
    uint32_t end = start + (uint32_t)source->width * source->height;
    for (size_t y = 0; number == known && y < source->height; y++)
        tl_parcel_bytes(w, rows.first + y * rows.stride, row_bytes);
    return (number < known || tl_buffer_add(w->ctx, starts, &end, sizeof end)) &&
           tl_buffer_add(w->ctx, &d->offsets, &start, sizeof start);
}

/* Bare RGBA: a browser would round the colours of a PNG's translucent pixels. */
static bool put_pixels(tl_parcel_writer *w, drawing *d)
{
    size_t block = (size_t)d->scene->block_width * d->scene->block_height;
    TL_FREED tl_color *spare =
        tl_alloc(w->ctx, TL_MAX(block, (size_t)SMALL_SPRITE * SMALL_SPRITE), sizeof *spare);
    TL_OWNED(tl_intern) prints = {.key_size = 2 * sizeof(uint64_t)};
    TL_OWNED(tl_buffer) starts = {0};
    bool ok = spare && tl_buffer_pad(w->ctx, &starts, sizeof(uint32_t));
    tl_parcel_begin(w, "pixels");
    for (uint32_t i = 0; ok && i < d->sources.count; i++)
        ok = put_source(w, d, tl_intern_key(&d->sources, i), spare, &prints, &starts);
    return ok && tl_parcel_end(w);
}

static bool put_looks(tl_parcel_writer *w, const drawing *d)
{
    tl_parcel_begin(w, "looks");
    tl_parcel_numbers(w, (uint32_t[]){d->pieces.count, d->looks.count}, 2);
    for (uint32_t i = 0; i < d->pieces.count; i++) {
        const tl_piece *piece = tl_intern_key(&d->pieces, i);
        const tl_sprite *sprite = tl_scene_sprite(d->scene, piece->sprite);
        piece_facts facts = TL_ITEM(d->facts, piece_facts, i);
        const tl_piece *source = tl_intern_key(&d->sources, facts.source);
        uint32_t first = TL_ITEM(d->offsets, uint32_t, facts.source) + facts.skipped;
        uint32_t numbers[] = {
            piece->x,      piece->y,       piece->width,         piece->height,        first,
            source->width, facts.next ^ i, sprite->milliseconds, sprite->recipe.toggle};
        tl_parcel_numbers(w, numbers, TL_COUNT(numbers));
    }
    for (uint32_t i = 1; i < d->looks.count; i++)
        tl_parcel_numbers(w, tl_intern_key(&d->looks, i), 2);
    return tl_parcel_end(w);
}

static void put_transition(tl_json_out *note, const tl_tile *tile, uint32_t frame)
{
    tl_hint masks = {0};
    for (unsigned mask = 0; mask < TL_MASKS; mask++)
        if (tl_frame_masks(frame) >> mask & 1)
            masks = tl_phrase("%s%s%s", masks.text, *masks.text ? "+" : "", tl_mask_names()[mask]);
    TL_JSON_PUT_NAMED(note, {"name", .text = tile->name}, {"code", tile->code}, {"frame", frame},
                      {"masks", .text = masks.text});
}

/* For the card: which transition a piece is, or which variant of its layer's tile. */
static bool put_notes(tl_parcel_writer *w, const drawing *d)
{
    tl_output *out = tl_output_memory(w->ctx);
    if (!out)
        return false;
    tl_json_out notes = tl_json_open_object(&(tl_json_out){out}, NULL, TL_TIGHT);
    for (uint32_t i = 0; i < d->pieces.count; i++) {
        const tl_piece *piece = tl_intern_key(&d->pieces, i);
        const tl_recipe *recipe = &tl_scene_sprite(d->scene, piece->sprite)->recipe;
        if (!recipe->tile)
            continue;
        tl_frame_info frame = tl_describe_frame(recipe->tile, recipe->frame);
        if (frame.role != TL_MASKED_EDGE && (frame.role != TL_PICTURE || !frame.variant))
            continue;
        TL_JSON_OBJECT(note, &notes, tl_phrase("%u", i).text, TL_TIGHT);
        if (frame.role == TL_MASKED_EDGE)
            put_transition(&note, recipe->tile, frame.still);
        else
            TL_JSON_PUT_NAMED(&note, {"layer", recipe->tile->layer}, {"variant", frame.variant});
    }
    tl_json_close(&notes);
    bool ok = tl_parcel_from(w, "notes", out);
    tl_output_close(out, false);
    return ok;
}

bool tl_page_drawing(tl_parcel_writer *w, const tl_scene *scene)
{
    drawing d = {scene,
                 {.key_size = sizeof(look)},
                 {.key_size = sizeof(tl_piece)},
                 {.key_size = sizeof(tl_piece)}};
    tl_banded_grid grid = {scene->columns, scene->rows, &d, scan_looks, number_look};
    tl_parcel_begin(w, "blocks");
    bool ok = tl_parcel_grid(w, &grid) && tl_parcel_end(w) && add_frames(w->ctx, &d) &&
              put_pixels(w, &d) && put_looks(w, &d) && put_notes(w, &d);
    TL_FREE_BUFFERS(&d.facts, &d.offsets);
    tl_intern_free(&d.looks);
    tl_intern_free(&d.pieces);
    tl_intern_free(&d.sources);
    return ok;
}

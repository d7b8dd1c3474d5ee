/* Finds the layers, cels, palette and tilesets of an Aseprite file (docs/ase-file-specs.md of
 * Aseprite). */
#include "image/aseprite.h"

enum { HEADER_BYTES = 128, FRAME_MAGIC = 0xF1FA, USUAL_MILLISECONDS = 100 };
enum { HAS_OPACITY = 1, COMPOSES_GROUPS = 2 };          /* the header's flags */
enum { VISIBLE = 1, BACKGROUND = 8, REFERENCE = 64 };   /* a layer's */
enum { EXTERNAL = 1, EMBEDDED = 2, ZERO_IS_EMPTY = 4 }; /* a tileset's */
enum { GROUP_LAYER = 1, TILEMAP_LAYER = 2 };
enum {
    OLD_PALETTE = 0x0004,
    OLD_PALETTE_6_BITS = 0x0011,
    LAYER = 0x2004,
    CEL = 0x2005,
    PALETTE = 0x2019,
    TILESET = 0x2023
};

/* Bytes yet to be read. Reading past them gives zeros, and is noted. */
typedef struct {
    const uint8_t *at;
    size_t left;
    bool overrun;
} cursor;

static cursor take(cursor *c, size_t size)
{
    c->overrun |= size > c->left;
    cursor part = {c->at, TL_MIN(size, c->left), c->overrun};
    c->at += part.left;
    c->left -= part.left;
    return part;
}

static uint32_t number(cursor *c, size_t size)
{
    cursor bytes = take(c, size);
    uint32_t value = 0;
    while (!bytes.overrun && size--)
        value = value << 8 | bytes.at[size];
    return value;
}

static cursor string(cursor *c)
{
    return take(c, number(c, 2));
}

/* A frame or a chunk, whose length counts its own four bytes. */
static cursor block(cursor *c)
{
    return take(c, (size_t)number(c, 4) - 4);
}

static bool too_many(const tl_decoder *d, const char *what, int most)
{
    return tl_fail(d->ctx, tl_in(d->input->name),
                   "the Aseprite file has more than %d %s; use fewer, or export it as PNG", most,
                   what);
}

static bool read_header(tl_decoder *d, tl_aseprite *file, uint32_t *milliseconds)
{
    cursor c = {d->input->bytes, d->input->size};
    if (c.left < HEADER_BYTES || number(&c, 4) > d->input->size)
        return tl_picture_cut_short(d);
    take(&c, 2);
    file->frame_count = number(&c, 2);
    d->width = number(&c, 2);
    d->height = number(&c, 2);
    uint32_t depth = number(&c, 2);
    uint32_t flags = number(&c, 4);
    *milliseconds = number(&c, 2);
    take(&c, 8);
    file->transparent_index = number(&c, 1);
    file->pixel_bytes = depth / 8;
    file->has_opacity = flags & HAS_OPACITY;
    file->composes_groups = flags & COMPOSES_GROUPS;
    if (!file->frame_count || (depth != 8 && depth != 16 && depth != 32))
        return tl_picture_damaged(d, "its header makes no sense");
    if (d->width * d->height > TL_ASE_MAX_AREA)
        return tl_fail(d->ctx, tl_in(d->input->name),
                       "the picture is %ux%u, and the limit for Aseprite files is 8192x8192 in "
                       "all; export it as PNG",
                       d->width, d->height);
    return file->frame_count <= TL_ASE_MAX_FRAMES || too_many(d, "frames", TL_ASE_MAX_FRAMES);
}

/* The nearest earlier layer that is less deep. */
static const tl_ase_layer *parent_of(const tl_aseprite *file, uint32_t level)
{
    for (size_t i = TL_ITEMS(file->layers, tl_ase_layer); level && i--;)
        if (TL_ITEM(file->layers, tl_ase_layer, i).level < level)
            return &TL_ITEM(file->layers, tl_ase_layer, i);
    return NULL;
}

static bool read_layer(tl_aseprite *file, cursor *c)
{
    const tl_decoder *d = file->decoder;
    uint32_t flags = number(c, 2);
    uint32_t type = number(c, 2);
    tl_ase_layer layer = {.is_group = type == GROUP_LAYER,
                          .is_background = flags & BACKGROUND,
                          .level = number(c, 2)};
    take(c, 4);
    uint32_t mode = number(c, 2);
    uint32_t opacity = number(c, 1);
    take(c, 3);
    cursor name = string(c);
    memcpy(layer.name, name.at, TL_MIN(name.left, sizeof layer.name - 1));
    layer.tileset_id = type == TILEMAP_LAYER ? number(c, 4) : UINT32_MAX;
    if (TL_ITEMS(file->layers, tl_ase_layer) == TL_ASE_MAX_LAYERS)
        return too_many(d, "layers", TL_ASE_MAX_LAYERS);
    if (layer.level > TL_ASE_MAX_NESTING)
        return too_many(d, "groups inside one another", TL_ASE_MAX_NESTING);
    const tl_ase_layer *parent = parent_of(file, layer.level);
    if (layer.level && !(parent && parent->is_group && parent->level + 1 == layer.level))
        return tl_picture_damaged(d, "a layer is in no group");
    layer.shown = (flags & (VISIBLE | REFERENCE)) == VISIBLE && (!parent || parent->shown);
    bool blends = layer.is_group ? file->composes_groups : !layer.is_background;
    layer.opacity = blends && file->has_opacity ? (uint8_t)opacity : 255;
    layer.mode = blends ? mode : TL_ASE_NORMAL;
    if (layer.shown && type > TILEMAP_LAYER)
        return tl_fail(d->ctx, tl_in(d->input->name),
                       "layer \"%s\" is of the unknown type %u; hide it, or export the picture as "
                       "PNG",
                       layer.name, type);
    return tl_buffer_add(d->ctx, &file->layers, &layer, sizeof layer);
}

static bool read_cel(tl_aseprite *file, uint32_t frame, cursor *c)
{
    tl_ase_cel cel = {.frame = frame, .layer = number(c, 2)};
    tl_ase_data *data = &cel.data;
    cel.x = (int16_t)number(c, 2);
    cel.y = (int16_t)number(c, 2);
    cel.opacity = (uint8_t)number(c, 1);
    data->type = number(c, 2);
    cel.z = (int16_t)number(c, 2);
    take(c, 5);
    if (data->type == TL_ASE_LINKED) {
        cel.linked_frame = number(c, 2);
    } else {
        data->width = number(c, 2);
        data->height = number(c, 2);
    }
    if (data->type > TL_ASE_TILEMAP || (data->type == TL_ASE_TILEMAP && number(c, 2) != 32))
        return tl_picture_damaged(file->decoder, "a cel is of an unknown type");
    if (data->type == TL_ASE_TILEMAP) {
        data->number_mask = number(c, 4);
        data->x_flip = number(c, 4);
        data->y_flip = number(c, 4);
        data->diagonal_flip = number(c, 4);
        take(c, 10);
    }
    data->bytes = c->at;
    data->size = c->left;
    if (cel.layer >= TL_ITEMS(file->layers, tl_ase_layer))
        return tl_picture_damaged(file->decoder, "a cel is on no layer");
    return tl_buffer_add(file->decoder->ctx, &file->cels, &cel, sizeof cel);
}

static bool read_tileset(tl_aseprite *file, cursor *c)
{
    tl_ase_tileset tileset = {.id = number(c, 4), .data.type = TL_ASE_COMPRESSED};
    uint32_t flags = number(c, 4);
    tileset.zero_is_empty = flags & ZERO_IS_EMPTY;
    tileset.count = number(c, 4);
    tileset.data.width = number(c, 2);
    tileset.tile_height = number(c, 2);
    tileset.data.height =
        (uint32_t)TL_MIN((uint64_t)tileset.count * tileset.tile_height, UINT32_MAX);
    take(c, 16);
    string(c);
    take(c, flags & EXTERNAL ? 8 : 0);
    if (flags & EMBEDDED) {
        cursor pixels = take(c, number(c, 4));
        tileset.data.bytes = pixels.at;
        tileset.data.size = pixels.left;
    }
    if (TL_ITEMS(file->tilesets, tl_ase_tileset) == TL_ASE_MAX_LAYERS)
        return too_many(file->decoder, "tilesets", TL_ASE_MAX_LAYERS);
    return tl_buffer_add(file->decoder->ctx, &file->tilesets, &tileset, sizeof tileset);
}

static void read_palette(tl_aseprite *file, cursor *c)
{
    take(c, 4);
    uint32_t first = number(c, 4);
    uint32_t last = number(c, 4);
    take(c, 8);
    for (uint32_t i = first; i <= last && i < TL_COUNT(file->palette); i++) {
        bool named = number(c, 2) & 1;
        tl_pixel_set(&file->palette[i], number(c, 4));
        if (named)
            string(c);
    }
    file->has_new_palette = true;
}

static void read_old_palette(tl_aseprite *file, cursor *c, bool six_bits)
{
    uint32_t index = 0;
    for (uint32_t packets = number(c, 2); packets-- && index < TL_COUNT(file->palette);) {
        index += number(c, 1);
        uint32_t count = number(c, 1);
        for (count = count ? count : 256; count-- && index < TL_COUNT(file->palette); index++) {
            uint32_t rgb = number(c, 3);
            rgb = six_bits ? (rgb & 0x3F3F3F) << 2 | (rgb >> 4 & 0x030303) : rgb;
            tl_pixel_set(&file->palette[index], rgb | 0xFF000000);
        }
    }
}

static bool read_chunk(tl_aseprite *file, uint32_t frame, cursor *c)
{
    uint32_t type = number(c, 2);
    bool in_force = frame <= file->decoder->frame;
    if (type == LAYER)
        return read_layer(file, c);
    if (type == CEL)
        return read_cel(file, frame, c);
    if (type == TILESET)
        return read_tileset(file, c);
    if (type == PALETTE && in_force)
        read_palette(file, c);
    if ((type == OLD_PALETTE || type == OLD_PALETTE_6_BITS) && in_force && !file->has_new_palette)
        read_old_palette(file, c, type == OLD_PALETTE_6_BITS);
    return true;
}

static bool read_file(tl_decoder *d, tl_aseprite *file)
{
    uint32_t usual = 0;
    *file = (tl_aseprite){.decoder = d};
    if (!read_header(d, file, &usual))
        return false;
    cursor rest = {d->input->bytes + HEADER_BYTES, d->input->size - HEADER_BYTES};
    for (uint32_t frame = 0; frame < file->frame_count; frame++) {
        cursor c = block(&rest);
        bool marked = number(&c, 2) == FRAME_MAGIC;
        uint32_t old_count = number(&c, 2);
        uint32_t milliseconds = number(&c, 2);
        take(&c, 2);
        uint32_t count = number(&c, 4);
        if (!marked || c.overrun)
            return tl_picture_damaged(d, "a frame is not where it should be");
        if (!milliseconds)
            milliseconds = usual ? usual : USUAL_MILLISECONDS;
        if (!tl_buffer_add(d->ctx, &file->milliseconds, &milliseconds, sizeof milliseconds))
            return false;
        for (count = count ? count : old_count; count--;) {
            cursor chunk = block(&c);
            if (!read_chunk(file, frame, &chunk))
                return false;
            if (chunk.overrun)
                return tl_picture_damaged(d, "a chunk has a wrong length");
        }
    }
    return true;
}

static void free_file(tl_aseprite *file)
{
    for (size_t i = 0; i < TL_ITEMS(file->tilesets, tl_ase_tileset); i++)
        tl_image_free(&TL_ITEM(file->tilesets, tl_ase_tileset, i).decoded);
    TL_FREE_BUFFERS(&file->layers, &file->cels, &file->tilesets, &file->milliseconds);
}

/* Gives each layer its cel. Links lead to earlier frames, so one pass backwards follows them all.
 * A link keeps its own place and opacity. */
static bool choose_cels(tl_aseprite *file)
{
    tl_ase_cel *cels = file->cels.data;
    for (size_t i = TL_ITEMS(file->cels, tl_ase_cel); i--;) {
        tl_ase_cel **chosen = &TL_ITEM(file->layers, tl_ase_layer, cels[i].layer).cel;
        if (cels[i].frame == file->decoder->frame) {
            *chosen = &cels[i];
        } else if (*chosen && (*chosen)->data.type == TL_ASE_LINKED &&
                   (*chosen)->linked_frame == cels[i].frame) {
            (*chosen)->data = cels[i].data;
            (*chosen)->linked_frame = cels[i].linked_frame;
        }
    }
    for (size_t i = 0; i < TL_ITEMS(file->layers, tl_ase_layer); i++) {
        const tl_ase_layer *layer = &TL_ITEM(file->layers, tl_ase_layer, i);
        if (layer->shown && layer->cel && layer->cel->data.type == TL_ASE_LINKED)
            return tl_picture_damaged(file->decoder, "a cel is linked to none");
    }
    return true;
}

static bool measure(tl_decoder *d)
{
    return read_header(d, &(tl_aseprite){0}, &(uint32_t){0});
}

static bool start(tl_decoder *d)
{
    tl_aseprite file;
    bool ok =
        read_file(d, &file) &&
        (d->frame < file.frame_count || tl_bad_call(d->ctx, "the picture has no such frame")) &&
        choose_cels(&file) && tl_aseprite_draw(&file);
    free_file(&file);
    return ok;
}

static bool list_frames(tl_decoder *d, tl_pool *pool, tl_frames *frames)
{
    tl_aseprite file;
    bool ok = read_file(d, &file) &&
              (frames->milliseconds = tl_pool_keep(d->ctx, pool, &file.milliseconds));
    frames->count = file.frame_count;
    free_file(&file);
    return ok;
}

const tl_picture_format tl_aseprite_format = {.name = "Aseprite file",
                                              .signature = "\xE0\xA5",
                                              .signature_at = 4,
                                              .measured_by_head = true,
                                              .measure = measure,
                                              .start = start,
                                              .frames = list_frames};

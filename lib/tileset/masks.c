/* Mask folders and sheets. */
#include "tileset/masks.h"
#include "image/decoder.h"
#include <stdio.h>

const char *const *tl_mask_names(void)
{
    static const char *const names[] = {"N",   "E",   "S",   "W",   "NE",  "NW",
                                        "SE",  "SW",  "NEI", "NWI", "SEI", "SWI",
                                        "NED", "NWD", "SED", "SWD", NULL};
    return names;
}

typedef struct {
    tl_masks masks;
    tl_pool pool;
} pooled_masks;

static tl_pool *pool_of(tl_masks *masks)
{
    return &((pooled_masks *)masks)->pool;
}

tl_masks *tl_masks_new(tl_context *ctx, const char *source, uint32_t width, uint32_t height)
{
    if (!width || !height || width > TL_MAX_TILE_SIDE || height > TL_MAX_TILE_SIDE) {
        (void)tl_bad_call(ctx, "masks cannot be %ux%u; the limit is %d a side", width, height,
                          TL_MAX_TILE_SIDE);
        return NULL;
    }
    tl_masks *masks = tl_alloc(ctx, 1, sizeof(pooled_masks));
    if (!masks)
        return NULL;
    size_t area = (size_t)width * height;
    uint8_t *planes = tl_pool_alloc(ctx, pool_of(masks), TL_MASKS, area);
    masks->source = planes ? tl_pool_copy(ctx, pool_of(masks), source) : NULL;
    if (!masks->source) {
        tl_masks_free(masks);
        return NULL;
    }
    masks->width = width;
    masks->height = height;
    for (size_t i = 0; i < TL_MASKS; i++)
        masks->coverage[i] = planes + i * area;
    return masks;
}

void tl_masks_free(tl_masks *masks)
{
    if (masks)
        tl_pool_free(pool_of(masks));
    free(masks);
}

static void take_coverage(tl_masks *masks, unsigned mask, const tl_image *image, uint32_t left)
{
    uint8_t *to = masks->coverage[mask];
    for (uint32_t y = 0; y < masks->height; y++) {
        const tl_color *row = tl_image_at(image, left, y);
        for (uint32_t x = 0; x < masks->width; x++)
            *to++ = (uint8_t)tl_div255((uint32_t)row[x].r * row[x].a);
    }
}

/* Makes the other three masks of a group of four from its first. */
static bool turn_group(tl_context *ctx, tl_masks *masks, unsigned first)
{
    static const unsigned edges[] = {0, 1, 2, 3};
    static const unsigned corners[] = {0, 2, 3, 1}; /* NE, SE, SW, NW */
    const unsigned *clockwise = first ? corners : edges;
    size_t side = masks->width;
    if (side != masks->height)
        return tl_fail_as(ctx, TL_WRONG_SIZE, tl_in(masks->source),
                          "%s cannot be turned to make the others, because %ux%u tiles are not "
                          "square; draw all 12 or 16 masks",
                          tl_mask_names()[first], masks->width, masks->height);
    for (unsigned turn = 1; turn < 4; turn++) {
        const uint8_t *from = masks->coverage[first + clockwise[turn - 1]];
        uint8_t *to = masks->coverage[first + clockwise[turn]];
        for (size_t y = 0; y < side; y++)
            for (size_t x = 0; x < side; x++)
                to[y * side + x] = from[(side - 1 - x) * side + y];
    }
    return true;
}

static bool read_sheet(tl_context *ctx, tl_masks *masks)
{
    TL_OWNED(tl_image) sheet = {0};
    if (!tl_image_load(ctx, masks->source, &sheet))
        return false;
    uint32_t count = sheet.width / masks->width;
    bool ok = true;
    if (sheet.height != masks->height || sheet.width % masks->width ||
        (count != 3 && count != 4 && count != 12 && count != 16))
        ok = tl_fail_as(ctx, TL_WRONG_SIZE, tl_in(masks->source),
                        "the sheet is %ux%u; lay 3, 4, 12 or 16 masks of %ux%u side by side",
                        sheet.width, sheet.height, masks->width, masks->height);
    for (unsigned i = 0; ok && i < count; i++) {
        take_coverage(masks, count < 12 ? 4 * i : i, &sheet, i * masks->width);
        ok = count >= 12 || turn_group(ctx, masks, 4 * i);
    }
    masks->diagonals = count == 4 || count == 16;
    return ok;
}

static bool read_mask(tl_context *ctx, tl_masks *masks, unsigned mask, const char *name)
{
    const char *path = tl_path_join(ctx, pool_of(masks), masks->source, name);
    TL_OWNED(tl_image) image = {0};
    if (!path || !tl_image_load(ctx, path, &image))
        return tl_blame(ctx, tl_in(masks->source));
    bool ok = (image.width == masks->width && image.height == masks->height) ||
              tl_fail_as(ctx, TL_WRONG_SIZE, tl_in(path),
                         "the mask is %ux%u; make it %ux%u, like "
                         "the tiles",
                         image.width, image.height, masks->width, masks->height);
    if (ok)
        take_coverage(masks, mask, &image, 0);
    return ok;
}

static bool read_group(tl_context *ctx, tl_masks *masks, const tl_listing *files, unsigned first)
{
    const char *found[4];
    unsigned count = 0;
    for (unsigned i = 0; i < 4; i++) {
        char name[8];
        snprintf(name, sizeof name, "%s.png", tl_mask_names()[first + i]);
        found[i] = tl_listed(files, name);
        count += found[i] != NULL;
    }
    if (first == TL_NED && !(masks->diagonals = count > 0))
        return true;
    if (count == 1 && found[0])
        return read_mask(ctx, masks, first, found[0]) && turn_group(ctx, masks, first);
    for (unsigned i = 0; i < 4; i++) {
        if (!found[i])
            return tl_fail_as(ctx, TL_MISSING_FILE, tl_in(masks->source),
                              "the mask %s.png is missing; add it, or make a set with tl-mask",
                              tl_mask_names()[first + i]);
        if (!read_mask(ctx, masks, first + i, found[i]))
            return false;
    }
    return true;
}

static bool read_folder(tl_context *ctx, tl_masks *masks)
{
    tl_listing files;
    bool ok = tl_list_folder(ctx, pool_of(masks), masks->source, &files);
    for (unsigned first = 0; ok && first < TL_MASKS; first += 4)
        ok = read_group(ctx, masks, &files, first);
    return ok;
}

bool tl_note_no_masks_at(tl_context *ctx, const char *path)
{
    return tl_depend_on_absence(ctx, path);
}

tl_masks *tl_masks_load(tl_context *ctx, const char *source, uint32_t width, uint32_t height)
{
    if (!tl_is_stdio(source) && !tl_path_exists(source)) {
        int style = tl_find_word(source, tl_mask_style_names());
        if (style >= 0 && !tl_note_no_masks_at(ctx, source))
            return NULL;
        if (style >= 0)
            return tl_masks_make(ctx, &(tl_mask_recipe){(tl_mask_style)style, width, height,
                                                        TL_STYLE_DEFAULT, TL_STYLE_DEFAULT, 0});
        tl_set_error(ctx, TL_CANNOT_OPEN, tl_in(source),
                     "there is no such folder, sheet or mask style; check the path, or %s",
                     tl_suggest(tl_path_name(source), tl_mask_style_names()).text);
        return NULL;
    }
    tl_masks *masks = tl_masks_new(ctx, source, width, height);
    if (!masks || !(tl_is_folder(source) ? read_folder(ctx, masks) : read_sheet(ctx, masks))) {
        tl_masks_free(masks);
        return NULL;
    }
    for (unsigned i = TL_NED; !masks->diagonals && i < TL_MASKS; i++)
        masks->coverage[i] = masks->coverage[i - 4];
    return masks;
}

static bool save_side_by_side(tl_context *ctx, const tl_masks *masks, unsigned first,
                              unsigned count, const char *path)
{
    TL_OWNED(tl_image) image = {0};
    if (!tl_image_new(ctx, count * masks->width, masks->height, &image))
        return false;
    for (unsigned i = 0; i < count; i++) {
        const uint8_t *level = masks->coverage[first + i];
        for (uint32_t y = 0; y < masks->height; y++)
            for (uint32_t x = 0; x < masks->width; x++, level++)
                *tl_image_at(&image, i * masks->width + x, y) =
                    (tl_color){*level, *level, *level, 255};
    }
    return tl_image_save(ctx, &image, path);
}

bool tl_masks_save(tl_context *ctx, const tl_masks *masks, const char *path)
{
    unsigned count = masks->diagonals ? TL_MASKS : TL_NED;
    if (tl_is_stdio(path) || tl_same_word(tl_path_extension(path), ".png"))
        return save_side_by_side(ctx, masks, 0, count, path);
    TL_OWNED(tl_pool) pool = {0};
    tl_output *group = tl_output_group(ctx);
    bool ok = group;
    for (unsigned i = 0; ok && i < count; i++) {
        const char *file = tl_pool_printf(ctx, &pool, "%s/%s.png", path, tl_mask_names()[i]);
        ok = file && save_side_by_side(ctx, masks, i, 1, file);
    }
    return group && tl_output_close(group, ok);
}

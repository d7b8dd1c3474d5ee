/* Picture files, their [Sheet] sections, and places in them. */
#include "tileset/builder.h"

bool tl_read_sheet_section(tl_tileset_builder *builder, const tl_ini_section *section)
{
    enum { MARGIN, SPACING, TRANSPARENT, KEYS, MOST_SHEETS = 1024 };
    static const char *const keys[] = {"Margin", "Spacing", "Transparent", NULL};
    tl_context *ctx = builder->ctx;
    const tl_ini_entry *found[KEYS] = {0};
    int32_t margin = 0;
    int32_t spacing = 0;
    tl_color key = {0};
    if (!tl_ini_collect(ctx, section, keys, NULL, found) ||
        !tl_ini_int(ctx, found[MARGIN], 0, TL_MAX_TILE_SIDE, &margin) ||
        !tl_ini_int(ctx, found[SPACING], 0, TL_MAX_TILE_SIDE, &spacing))
        return false;
    if (found[TRANSPARENT] && !(tl_color_parse(found[TRANSPARENT]->value, &key) && key.a == 255))
        return tl_fail(ctx, found[TRANSPARENT]->place,
                       "Transparent is \"%s\"; give a colour as RRGGBB, such as ff00ff",
                       found[TRANSPARENT]->value);
    tl_source sheet = {tl_builder_picture_path(builder, section->place, section->label),
                       {(uint32_t)margin, (uint32_t)spacing, key}};
    if (!sheet.path)
        return false;
    if (!*section->label || !tl_is_file(sheet.path))
        return tl_fail_as(ctx, TL_MISSING_FILE, section->place,
                          "there is no picture \"%s\"; name its file, as in [Sheet tiles.png]",
                          section->label);
    if (TL_ITEMS(builder->sheets, tl_source) == MOST_SHEETS)
        return tl_fail(ctx, section->place,
                       "a tileset has at most %d [Sheet] sections; drop this one", MOST_SHEETS);
    for (size_t i = 0; i < TL_ITEMS(builder->sheets, tl_source); i++)
        if (tl_same_file(TL_ITEM(builder->sheets, tl_source, i).path, sheet.path))
            return tl_fail(ctx, section->place, "%s has a [Sheet] section already; keep one",
                           section->label);
    return tl_buffer_add(ctx, &builder->sheets, &sheet, sizeof sheet);
}

/* Of a PNG, which has no frames, only the header is read. */
static bool measure(tl_context *ctx, tl_pool *pool, tl_source *source)
{
    if (tl_same_word(tl_path_extension(source->path), ".png"))
        return tl_picture_file_size(ctx, source->path, &source->width, &source->height);
    TL_OWNED(tl_input) input = {0};
    return tl_input_open(ctx, source->path, &input) &&
           tl_picture_size(ctx, &input, &source->width, &source->height) &&
           tl_picture_frames(ctx, pool, &input, &source->frames);
}

tl_source *tl_builder_source(tl_tileset_builder *builder, const char *path,
                             const tl_sheet_grid *grid, tl_place place)
{
    tl_context *ctx = builder->ctx;
    tl_buffer *sources = &builder->tileset->store->sources;
    tl_source_key key = {.grid = grid ? *grid : (tl_sheet_grid){0}, .own_grid = grid != NULL};
    uint32_t number = 0;
    tl_fingerprint((const uint8_t *)path, strlen(path), key.path);
    if (tl_intern_find(&builder->source_keys, &key, &number))
        return TL_ITEM(*sources, tl_source *, number);
    tl_source *source = tl_pool_alloc(ctx, tl_builder_pool(builder), 1, sizeof *source);
    if (!source)
        return NULL;
    *source = (tl_source){path, key.grid, .frames = {1}};
    for (size_t i = 0; !grid && i < TL_ITEMS(builder->sheets, tl_source); i++)
        if (tl_same_file(TL_ITEM(builder->sheets, tl_source, i).path, path))
            source->grid = TL_ITEM(builder->sheets, tl_source, i).grid;
    bool ok = (measure(ctx, tl_builder_pool(builder), source) || tl_blame(ctx, place)) &&
              tl_intern_add(ctx, &builder->source_keys, &key, &source->number) &&
              tl_buffer_add(ctx, sources, &source, sizeof(tl_source *));
    return ok ? source : NULL;
}

bool tl_source_decode(tl_context *ctx, const tl_source *source, uint32_t frame, tl_image *image)
{
    TL_OWNED(tl_input) input = {0};
    *image = (tl_image){0};
    bool ok = tl_input_open(ctx, source->path, &input) &&
              tl_picture_decode_frame(ctx, &input, frame, image);
    if (ok && (image->width != source->width || image->height != source->height)) {
        tl_image_free(image);
        return tl_fail(ctx, tl_in(source->path),
                       "the picture changed while it was read; try again");
    }
    if (ok)
        (void)tl_image_clear_key(image, source->grid.key);
    return ok;
}

bool tl_read_origin(tl_context *ctx, tl_place place, char *text, tl_origin *origin)
{
    char *at = strrchr(text, '@');
    *origin = (tl_origin){.cut = at && !strpbrk(at, ".\"'/\\")}; /* not so in tile@2x.png */
    if (at && origin->cut) {
        const char *rest = at + 1;
        int64_t column = 0;
        int64_t row = 0;
        if (!tl_scan_int(&rest, 0, TL_MAX_SIDE, &column) || *rest != ',' ||
            !tl_parse_int(rest + 1, 0, TL_MAX_SIDE, &row))
            return tl_fail(ctx, place,
                           "cannot read \"%.40s\"; give a column and a row in tiles from 0, as in "
                           "sheet.png @3,1, and then any size, as in 2x3",
                           tl_trim(at));
        *at = '\0';
        origin->column = (uint32_t)column;
        origin->row = (uint32_t)row;
    }
    origin->file = tl_ini_unquote(tl_trim(text));
    return true;
}

bool tl_builder_locate(tl_tileset_builder *builder, tl_origin origin, tl_place place,
                       tl_picture *picture)
{
    tl_picture found;
    if (!tl_builder_picture(builder, place, origin.file, &found))
        return false;
    if (origin.cut) {
        if (!(found.source = tl_builder_source(builder, found.path, NULL, place)) ||
            !tl_builder_need_tile_size(builder, place))
            return false;
        tl_sheet_grid grid = found.source->grid;
        found.cut = true;
        found.x = grid.margin + origin.column * (builder->tileset->tile_width + grid.spacing);
        found.y = grid.margin + origin.row * (builder->tileset->tile_height + grid.spacing);
    }
    *picture = found;
    return true;
}

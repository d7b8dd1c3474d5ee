/* The editors for which a brush can be described. */
#include "godot/godot.h"
#include "tiled/tiled.h"

static const struct {
    const char *name, *extension;
    bool (*write)(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                  tl_output *out);
} editors[] = {
    {"tsx", ".tsx", tl_tiled_brush_meta},
    {"tsj", ".tsj", tl_tiled_brush_meta},
    {"godot3", ".tres", tl_godot3_brush_meta},
    {"godot4", ".tres", tl_godot4_brush_meta},
};

static bool check_brush(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta)
{
    if (meta->options.layout != TL_BLOB47 && meta->options.layout != TL_CORNER16)
        return tl_bad_call(
            ctx, "only a brush has metadata; give tl_bake_options.layout blob47 or corner16");
    if (tl_is_stdio(meta->picture))
        return tl_bad_call(ctx, "metadata names its picture; give tl_brush_meta.picture");
    if (!tileset->tiles[0][meta->low] || !tileset->tiles[0][meta->high])
        return tl_bad_call(ctx,
                           "a brush is made of two ground tiles; choose them from the tileset");
    return true;
}

bool tl_brush_meta_save(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta)
{
    const char *names[TL_COUNT(editors) + 1] = {0};
    for (size_t i = 0; i < TL_COUNT(editors); i++)
        names[i] = editors[i].name;
    int found = tl_find_word(meta->format, names);
    if (found < 0)
        return tl_bad_call(ctx, "there is no metadata format \"%s\"; %s", meta->format,
                           tl_suggest(meta->format, names).text);
    if (!check_brush(ctx, tileset, meta))
        return false;
    const char *extension = tl_path_extension(meta->picture);
    if (tl_same_word(extension, editors[found].extension))
        return tl_bad_call(ctx, "the metadata would replace the picture; end its name in .png");
    TL_OWNED(tl_pool) pool = {0};
    const char *path = tl_pool_printf(ctx, &pool, "%.*s%s", (int)(extension - meta->picture),
                                      meta->picture, editors[found].extension);
    tl_output *out = path ? tl_output_open(ctx, path) : NULL;
    return out && tl_output_close(out, editors[found].write(ctx, tileset, meta, out));
}

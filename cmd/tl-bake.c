/* tl-bake: atlases for a game, and brushes for editors. */
#include "cli.h"
#include <tileloom/render.h>

static const cli_option options[] = {
    {"output", 'o', "PATH", "the picture; with -t alone, the folder"},
    {"tileset", 't', "PATH", "bake from this INI file or folder"},
    {"masks", 0, "PATH", "for one tile: a folder, a sheet or a style (default: round)"},
    {"layout", 0, "sheet|strip|blob47|corner16", "the order of frames (default: sheet)"},
    {"extrude", 0, "N", "repeat N edge pixels around each frame, for filtering"},
    {"pack", 0, NULL, "put the whole tileset into one texture"},
    {"contact-sheet", 0, "FILE.png", "show every terrain over the one below it"},
    {"pair", 0, "LOW,HIGH", "make an editor's brush for these two terrains"},
    {"meta", 0, "tsx|tsj|godot3|godot4", "write the brush's terrain metadata beside it"},
    {0}};

static bool save_picture(cli *tool, const tl_tileset *tileset, const tl_image *image,
                         const tl_brush_meta *meta)
{
    tl_output *out = cli_open_output(tool, true);
    return out && cli_close_output(tool, out,
                                   tl_image_write(tool->ctx, image, out) &&
                                       (!meta || tl_brush_meta_save(tool->ctx, tileset, meta)));
}

static bool bake_tile(cli *tool, const tl_bake_options *baking)
{
    const char *masks = cli_text(tool, "masks");
    const char *path = cli_input(tool, 0);
    tl_tileset *tileset =
        path ? tl_tileset_from_picture(tool->ctx, path, masks ? masks : "round") : NULL;
    tl_image atlas = {0};
    bool ok = tileset && tl_bake_atlas(tool->ctx, tileset, 1, baking, &atlas) &&
              save_picture(tool, tileset, &atlas, NULL);
    tl_image_free(&atlas);
    tl_tileset_free(tileset);
    return ok;
}

static bool bake_brush(cli *tool, tl_tileset *tileset, const tl_bake_options *baking)
{
    tl_brush_meta meta = {cli_text(tool, "meta"), cli_text(tool, "output"), 0, 0, *baking};
    char *high = tl_pool_copy(tool->ctx, &tool->pool, cli_text(tool, "pair"));
    const char *low = tl_next_item(&high, ",");
    if (!low)
        return false;
    if (!high)
        return tl_bad_call(tool->ctx, "--pair needs two terrains; write it as --pair water,sand");
    if (meta.format && tl_is_stdio(meta.picture))
        return tl_bad_call(tool->ctx, "--meta is written beside the picture; give -o FILE.png");
    tl_image brush = {0};
    bool ok = cli_ground_code(tool, tileset, low, &meta.low) &&
              cli_ground_code(tool, tileset, tl_trim(high), &meta.high) &&
              tl_bake_brush(tool->ctx, tileset, meta.low, meta.high, baking, &brush) &&
              save_picture(tool, tileset, &brush, meta.format ? &meta : NULL);
    tl_image_free(&brush);
    return ok;
}

static bool save_contact_sheet(cli *tool, tl_tileset *tileset, const char *path)
{
    bool ok = cli_fit_for_binary(tool, path) &&
              (cli_text(tool, "output") || cli_write_depfile(tool, path));
    tl_output *out = ok ? tl_output_open(tool->ctx, path) : NULL;
    return out && tl_output_close(out, tl_render_contact_sheet(tool->ctx, tileset, out));
}

static bool bake_tileset(cli *tool, tl_tileset *tileset, const tl_bake_options *baking)
{
    const char *contact_sheet = cli_text(tool, "contact-sheet");
    const char *folder = cli_text(tool, "output");
    if (contact_sheet && !save_contact_sheet(tool, tileset, contact_sheet))
        return false;
    if (cli_text(tool, "pair"))
        return bake_brush(tool, tileset, baking);
    if (contact_sheet && !folder)
        return true;
    if (tl_is_stdio(folder))
        return tl_bad_call(tool->ctx, "a tileset is baked into a folder; give -o DIR");
    const char *index = tl_path_join(tool->ctx, &tool->pool, folder, "tileset.json");
    return index && cli_write_depfile(tool, index) &&
           tl_bake_tileset(tool->ctx, tileset, baking, folder);
}

static bool run(cli *tool)
{
    bool pair = cli_text(tool, "pair");
    int layout = pair ? TL_BLOB47 : TL_SHEET;
    int64_t extrude = 0;
    if (!cli_choice(tool, "layout", tl_layout_names(), &layout) ||
        !cli_int(tool, "extrude", 0, TL_MAX_EXTRUDE, &extrude) ||
        !cli_requires(tool, "meta", "pair") || !cli_requires(tool, "pack", "tileset") ||
        !cli_excludes(tool, "pack", "pair", NULL) ||
        !cli_excludes(tool, "masks", "tileset", "pair", "contact-sheet", NULL))
        return false;
    tl_bake_options baking = {(tl_layout)layout, (uint32_t)extrude, cli_text(tool, "pack")};
    if (!cli_text(tool, "tileset") && !pair && !cli_text(tool, "contact-sheet"))
        return bake_tile(tool, &baking);
    if (tool->operand_count)
        return tl_bad_call(tool->ctx, "bake either one tile or a tileset; drop %s, or the option",
                           tool->operands[0]);
    tl_tileset *tileset = cli_load_tileset(tool, NULL);
    bool ok = tileset && bake_tileset(tool, tileset, &baking);
    tl_tileset_free(tileset);
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option *const tables[] = {options, NULL};
    static const cli_tool tool = {
        .name = "tl-bake",
        .summary = "bake autotile atlases and editors' brushes",
        .usage = "[TILE.png] [--masks MASKS] [OPTION]... [-o ATLAS.png]\n"
                 "-t TILESET [OPTION]... -o DIR\n"
                 "[-t TILESET] --pair LOW,HIGH [OPTION]... [-o BRUSH.png]",
        .examples = "tl-bake grass.png --masks rough -o grass-atlas.png\n"
                    "tl-bake -t tileset.ini --extrude 1 --pack -o atlases\n"
                    "tl-bake --pair water,sand --layout blob47 --meta tsx -o shore.png",
        .options = tables,
        .most_operands = 1,
        .run = run};
    return cli_main(&tool, argc, argv);
}

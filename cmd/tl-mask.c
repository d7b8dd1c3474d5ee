/* tl-mask: a set of masks in a built-in style. */
#include "cli.h"

static const cli_option options[] = {
    {"style", 0, "round|square|rough|dither", "the shape of the edge (default: round)"},
    {"size", 0, "W[xH]", "the tile size in pixels, from 4"},
    {"depth", 0, "PX", "how far a terrain reaches into its neighbour"},
    {"softness", 0, "PX", "how wide the edge is; 0 is hard"},
    {"seed", 0, "N", "another rough edge"},
    {"output", 'o', "DIR|SHEET.png", "a folder of 16 masks, or one sheet of them"},
    {0}};

static bool read_recipe(cli *tool, tl_mask_recipe *recipe)
{
    int style = TL_ROUND;
    int64_t depth = TL_STYLE_DEFAULT;
    int64_t softness = TL_STYLE_DEFAULT;
    int64_t seed = 0;
    if (!cli_choice(tool, "style", tl_mask_style_names(), &style) ||
        !cli_size(tool, "size", TL_MAX_TILE_SIDE, &recipe->width, &recipe->height) ||
        !cli_int(tool, "depth", 1, TL_MAX_TILE_SIDE, &depth) ||
        !cli_int(tool, "softness", 0, TL_MAX_TILE_SIDE, &softness) ||
        !cli_int(tool, "seed", 0, UINT32_MAX, &seed))
        return false;
    if (TL_MIN(recipe->width, recipe->height) < TL_MIN_MASK_SIDE)
        return tl_bad_call(tool->ctx, "masks need a tile size of %d pixels or more; give --size",
                           TL_MIN_MASK_SIDE);
    recipe->style = (tl_mask_style)style;
    recipe->depth = (int32_t)depth;
    recipe->softness = (int32_t)softness;
    recipe->seed = (uint32_t)seed;
    return true;
}

static bool run(cli *tool)
{
    const char *path = cli_text(tool, "output");
    tl_mask_recipe recipe = {0};
    tl_masks *masks = read_recipe(tool, &recipe) ? tl_masks_make(tool->ctx, &recipe) : NULL;
    bool ok = masks && cli_fit_for_binary(tool, path) && cli_write_depfile(tool, path) &&
              tl_masks_save(tool->ctx, masks, path);
    tl_masks_free(masks);
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option *const tables[] = {options, NULL};
    static const cli_tool tool = {.name = "tl-mask",
                                  .summary = "make the 16 masks that shape a terrain's edge",
                                  .usage = "--size W[xH] [OPTION]... -o DIR|SHEET.png",
                                  .examples =
                                      "tl-mask --style rough --size 16 -o masks\n"
                                      "tl-mask --size 64x48 --depth 20 --softness 12 -o soft.png",
                                  .options = tables,
                                  .run = run};
    return cli_main(&tool, argc, argv);
}

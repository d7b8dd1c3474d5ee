/* Fails each allocation of the library's main calls in turn. Each time the call must fail with
 * TL_NO_MEMORY and leave no temporary file; under ASan, a leak fails the program as well. */
#include "image/pixels.h"
#include "support.h"
#include <cJSON.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

static const char tileset_ini[] =
    "[TileMap]\nTileWidth = 4\nTileHeight = 4\nMasks = masks\n"
    "[Tile water]\nCode = 1\nImage = a.png\nWalk = none\n"
    "[Tile sand]\nCode = 2\nImage = b.png\nMasks = rough\n"
    "[Tile grass]\nCode = 3\nImage = a.png\nVariant = b.png 40%\n"
    "[Tile tree]\nLayer = 2\nCode = 1\nImage = tall.png\nWalk = left\n"
    "[AutoTerrain]\nR0-99 = water\nR100-199 = sand\nR200-255 = grass + tree 50%\n"
    "[Validate]\nspeck = warn\nunused-tile = warn\ntexture-seam = warn\nForbid = grass, water\n"
    "Waive = speck 0,0,1,1 in maps/a.tlm\n";

static const char faulty_ini[] = "[TileMap]\nTileWidth = 4\nTileHeight = 4\n"
                                 "[Tile a]\nCode = 1\nImage = absent.png\n"
                                 "[Tile b]\nCode = 1\nImage = tall.png\n[Validate]\nspeck = loud\n";

static const char ldtk[] =
    "{\"defs\": {\"layers\": []}, \"levels\": [{\"identifier\": \"A\", \"pxWid\": 8, \"pxHei\": 4, "
    "\"layerInstances\": [{\"__type\": \"Entities\", \"__identifier\": \"Things\", \"__cWid\": 2, "
    "\"__cHei\": 1, \"__gridSize\": 4, \"entityInstances\": [{\"__identifier\": \"Start\", "
    "\"__grid\": [1, 0], \"px\": [4, 0], \"fieldInstances\": [{\"__identifier\": \"life\", "
    "\"__type\": \"Int\", \"__value\": 3}]}]}, {\"__type\": \"IntGrid\", \"__identifier\": "
    "\"Ground\", \"__cWid\": 2, \"__cHei\": 1, \"__gridSize\": 4, \"intGridCsv\": [1, 2]}]}]}";

static const char tall_tmx[] =
    "<map width=\"1\" height=\"2\" tilewidth=\"4\" tileheight=\"4\">"
    "<tileset firstgid=\"1\" name=\"a\" tilewidth=\"4\" tileheight=\"4\">"
    "<image source=\"tall.png\" trans=\"ff00ff\"/></tileset>"
    "<tileset firstgid=\"3\" name=\"b\" tilewidth=\"4\" tileheight=\"8\"><image "
    "source=\"tall.png\"/>"
    "<tile id=\"0\"><animation><frame tileid=\"0\" duration=\"9\"/></animation></tile></tileset>"
    "<layer><data encoding=\"csv\">1,2</data></layer><layer><data "
    "encoding=\"csv\">2,0</data></layer>"
    "<layer><data encoding=\"csv\">0,3</data></layer><imagelayer><image "
    "source=\"a.png\"/></imagelayer>"
    "<objectgroup><object gid=\"1\"><properties><property name=\"f\" type=\"file\" "
    "value=\"b.png\"/>"
    "</properties></object></objectgroup></map>";

static tl_context plenty; /* for what a scenario starts from */
static tl_map *map;
static tl_tileset *tileset; /* loaded anew for each try, because drawing decodes it */

static atomic_size_t asked;
static size_t refused = SIZE_MAX;
static size_t points_tried;

static bool may_allocate(void *user, size_t bytes)
{
    (void)user;
    (void)bytes;
    return asked++ != refused;
}

static void *json_allocate(size_t bytes)
{
    if (may_allocate(NULL, bytes))
        return malloc(bytes);
    errno = ENOMEM;
    return NULL;
}

static void fail_each_allocation(bool (*run)(tl_context *ctx, const char *what), const char *what)
{
    for (size_t point = 0;; point++) {
        tileset = tl_tileset_load(&plenty, "tileset.ini", NULL);
        assert_non_null(tileset);
        tl_context ctx = {.jobs = 2, .may_allocate = may_allocate};
        asked = 0;
        refused = point;
        bool ok = run(&ctx, what);
        refused = SIZE_MAX;
        tl_tileset_free(tileset);
        bool was_refused = asked > point;
        if (was_refused ? ok || ctx.error.status != TL_NO_MEMORY : !ok)
            fail_msg("%s, allocation %zu of %zu: %s", what, point, (size_t)asked,
                     ok ? "no error" : ctx.error.text);
        assert_int_equal(ctx.temporaries, 0);
        if (!was_refused) {
            assert_true(point > 0);
            points_tried += point;
            return;
        }
    }
}

static bool load_tileset(tl_context *ctx, const char *path)
{
    tl_tileset *loaded = tl_tileset_load(ctx, path, NULL);
    bool ok = loaded && tl_tileset_decode(ctx, loaded, NULL);
    tl_tileset_free(loaded);
    return ok;
}

static bool make_masks(tl_context *ctx, const char *path)
{
    tl_mask_recipe recipe = {TL_ROUGH, 4, 4, TL_STYLE_DEFAULT, TL_STYLE_DEFAULT};
    tl_masks *made = tl_masks_make(ctx, &recipe);
    tl_masks *loaded =
        made && tl_masks_save(ctx, made, path) ? tl_masks_load(ctx, path, 4, 4) : NULL;
    bool ok = loaded;
    tl_masks_free(loaded);
    tl_masks_free(made);
    return ok;
}

static void tilesets_and_masks(void **unused)
{
    (void)unused;
    fail_each_allocation(load_tileset, "tileset.ini");
    fail_each_allocation(load_tileset, "layers");
    fail_each_allocation(make_masks, "rough.png");
}

static bool bake_atlas(tl_context *ctx, const char *path)
{
    tl_image atlas = {0};
    tl_tileset *lone = tl_tileset_from_picture(ctx, path, "round");
    bool ok = lone && tl_bake_atlas(ctx, lone, 1, &(tl_bake_options){.extrude = 1}, &atlas);
    tl_image_free(&atlas);
    tl_tileset_free(lone);
    return ok;
}

static bool bake_tileset(tl_context *ctx, const char *path)
{
    return tl_bake_tileset(ctx, tileset, &(tl_bake_options){.pack = !strcmp(path, "packed")}, path);
}

static bool bake_brush(tl_context *ctx, const char *format)
{
    tl_image brush = {0};
    tl_brush_meta meta = {format, "brush.png", 1, 2, {TL_CORNER16}};
    bool ok = tl_bake_brush(ctx, tileset, 1, 2, &meta.options, &brush) &&
              tl_brush_meta_save(ctx, tileset, &meta);
    tl_image_free(&brush);
    return ok;
}

static void baking(void **unused)
{
    (void)unused;
    fail_each_allocation(bake_atlas, "a.png");
    fail_each_allocation(bake_tileset, "sheets");
    fail_each_allocation(bake_tileset, "packed");
    fail_each_allocation(bake_brush, "tsx");
    fail_each_allocation(bake_brush, "godot4");
}

static bool paint(tl_context *ctx, const char *path)
{
    tl_paint_rules *rules = tl_paint_rules_load(ctx, "tileset.ini", tileset);
    tl_map *painted = rules ? tl_paint(ctx, path, rules, &(tl_paint_options){3, 3}) : NULL;
    bool ok = painted;
    tl_map_free(painted);
    tl_paint_rules_free(rules);
    return ok;
}

static bool count_colors(tl_context *ctx, const char *path)
{
    tl_image painting;
    size_t count = 0;
    tl_color_count *colors =
        tl_image_load(ctx, path, &painting) ? tl_count_colors(ctx, &painting, &count) : NULL;
    bool ok = colors;
    free(colors);
    tl_image_free(&painting);
    return ok;
}

static bool cache_map(tl_context *ctx, const char *path)
{
    tl_cache *built =
        tl_cache_make(ctx, map, tileset, &(tl_cache_options){!strcmp(path, "looks.tlc")});
    tl_output *out = built ? tl_output_open(ctx, path) : NULL;
    if (out)
        tl_cache_write(built, out);
    tl_cache *loaded = out && tl_output_close(out, true) ? tl_cache_load(ctx, path, NULL) : NULL;
    bool ok = loaded && tl_cache_check(ctx, loaded, map, tileset);
    tl_cache_free(loaded);
    tl_cache_free(built);
    return ok;
}

static void painting_and_caching(void **unused)
{
    (void)unused;
    fail_each_allocation(paint, "tall.png");
    fail_each_allocation(count_colors, "tall.png");
    fail_each_allocation(cache_map, "again.tlc");
    fail_each_allocation(cache_map, "looks.tlc");
}

static bool write_map(tl_context *ctx, const char *path)
{
    return tl_map_save(ctx, map, &(tl_write_options){.lossy = true, .tileset = tileset}, path);
}

static bool read_map(tl_context *ctx, const char *path)
{
    tl_read_options options = {.lossy = true};
    if (strstr(path, ".raw"))
        options = (tl_read_options){.width = map->width, .height = map->height};
    tl_map *loaded = tl_map_load(ctx, path, &options);
    bool ok = loaded;
    tl_map_free(loaded);
    return ok;
}

static void formats(void **unused)
{
    static const char *const both_ways[] = {"m.tlm", "m.json", "m.csv", "m.raw",
                                            "m.map", "m.txt",  "m.tmx", "m.tmj"};
    (void)unused;
    for (size_t i = 0; i < TL_COUNT(both_ways); i++) {
        fail_each_allocation(write_map, both_ways[i]);
        fail_each_allocation(read_map, both_ways[i]);
    }
    fail_each_allocation(write_map, "m.h");
    fail_each_allocation(write_map, "m.tscn");
    fail_each_allocation(read_map, "m.ldtk");
}

static bool pack(tl_context *ctx, const char *how)
{
    const char *const paths[] = {"tall.tmx", "m.ldtk"};
    tl_pack_options options = {paths,
                               TL_COUNT(paths),
                               how,
                               "tmj",
                               .extrude = 1,
                               .flatten = true,
                               .keep_ids = !strcmp(how, "whole")};
    if (strcmp(how, "embedded") != 0)
        return tl_pack(ctx, &options, NULL);
    tl_map *tall = tl_map_load(ctx, *paths, NULL);
    const bool ok =
        tall && tl_map_save(ctx, tall, &(tl_write_options){.embed_tilesets = true}, "tall.tmj") &&
        tl_map_save(ctx, tall, NULL, "tall.lua");
    tl_map_free(tall);
    return ok;
}

static void packing(void **unused)
{
    (void)unused;
    fail_each_allocation(pack, "packed");
    fail_each_allocation(pack, "whole");
    fail_each_allocation(pack, "embedded");
}

static bool render(tl_context *ctx, const char *how)
{
    tl_render_options options = {0};
    if (!strcmp(how, "pyramid"))
        return tl_render_pyramid(ctx, map, tileset, &options, &(tl_pyramid_options){how, 16});
    if (!strcmp(how, "scaled"))
        options = (tl_render_options){.scale = 0.4, .small = true};
    if (!strcmp(how, "overlays"))
        options = (tl_render_options){.scale = 3, .show = TL_SHOW_LABELS - 1};
    tl_output *out = tl_output_memory(ctx);
    if (out && !strcmp(how, "page"))
        return tl_output_close(out, tl_render_page(ctx, map, tileset, &options, NULL, out));
    if (out && !strcmp(how, "contact sheet"))
        return tl_output_close(out, tl_render_contact_sheet(ctx, tileset, out));
    return out && tl_output_close(out, tl_render_png(ctx, map, tileset, &options, out));
}

static void rendering(void **unused)
{
    static const char *const ways[] = {"png",  "scaled",  "overlays",
                                       "page", "pyramid", "contact sheet"};
    (void)unused;
    for (size_t i = 0; i < TL_COUNT(ways); i++)
        fail_each_allocation(render, ways[i]);
}

static bool check_and_report(tl_validator *validator, tl_tileset *checked, tl_output *out)
{
    return tl_validate_tileset(validator, checked, "baked") &&
           tl_validate_map(validator, map, checked, &(tl_validate_options){"m.tlc", out}) &&
           tl_validate_usage(validator, checked) &&
           tl_validator_report(validator, TL_REPORT_JUNIT, out);
}

static bool validate(tl_context *ctx, const char *path)
{
    tl_validator *validator = tl_validator_new(ctx, false);
    if (!validator)
        return false;
    tl_problem_sink sink = tl_validator_sink(validator);
    tl_tileset *checked = tl_tileset_load(ctx, path, &sink);
    tl_output *out = checked ? tl_output_memory(ctx) : NULL;
    bool ok = out && tl_output_close(out, check_and_report(validator, checked, out));
    tl_tileset_free(checked);
    tl_validator_free(validator);
    return ok;
}

static void validating(void **unused)
{
    (void)unused;
    fail_each_allocation(validate, "tileset.ini");
    fail_each_allocation(validate, "faulty.ini");
}

static void save_text(const char *path, const char *text)
{
    tl_output *out = tl_output_open(&plenty, path);
    assert_non_null(out);
    tl_puts(out, text);
    assert_true(tl_output_close(out, true));
}

static const char ruled_ldtk[] =
    "{\"nextUid\": %d, \"defs\": {\"tilesets\": [{\"uid\": 1, \"__cWid\": 2, \"tileGridSize\": "
    "4}], "
    "\"entities\": [%s], \"layers\": [{\"uid\": 2, \"type\": \"IntGrid\", \"tilesetDefUid\": 1, "
    "\"intGridValues\": [{\"value\": 1}], \"autoRuleGroups\": [{\"rules\": [{\"uid\": 3, \"size\": "
    "1, \"pattern\": [1], \"tileRectsIds\": [[1]]}]}]}]}, \"levels\": [{\"identifier\": \"A\", "
    "\"iid\": \"a\", \"layerInstances\": [{\"__type\": \"IntGrid\", \"layerDefUid\": 2, "
    "\"__tilesetDefUid\": 1, \"__cWid\": 2, \"__cHei\": 1, \"__gridSize\": 4, \"intGridCsv\": "
    "[%s], "
    "\"autoLayerTiles\": []}]}]}";

static void save_project(const char *path, const char *entity, const char *cells)
{
    char text[sizeof ruled_ldtk + 64];
    snprintf(text, sizeof text, ruled_ldtk, *entity ? 5 : 4, entity, cells);
    save_text(path, text);
}

static bool give_grid(tl_context *ctx, const char *level)
{
    tl_map *grid = tl_map_parse(ctx, "grid.csv", "1\n0\n", 4, NULL);
    tl_automapper *automapper = grid ? tl_automapper_new(ctx, &(tl_automap_options){0}) : NULL;
    tl_map *made = automapper
                       ? tl_map_load_with_grid(ctx, "base.ldtk", &(tl_read_options){.level = level},
                                               NULL, grid)
                       : NULL;
    bool ok =
        made && tl_automap(ctx, automapper, made) && tl_map_save(ctx, made, NULL, "made.ldtk");
    tl_map_free(made);
    tl_automapper_free(automapper);
    tl_map_free(grid);
    return ok;
}

static bool merge_projects(tl_context *ctx, const char *theirs)
{
    tl_output *out = tl_output_memory(ctx);
    return out && tl_output_close(
                      out, tl_merge_paths(ctx, (const char *[]){"base.ldtk", "ours.ldtk", theirs},
                                          NULL, NULL, out));
}

static void ldtk_projects(void **unused)
{
    (void)unused;
    save_project("base.ldtk", "", "0,0");
    save_project("ours.ldtk", "{\"uid\": 4, \"identifier\": \"Key\"}", "1,0");
    save_project("theirs.ldtk", "{\"uid\": 4, \"identifier\": \"Door\"}", "0,1");
    fail_each_allocation(give_grid, "A");
    fail_each_allocation(give_grid, "New");
    fail_each_allocation(merge_projects, "theirs.ldtk");
}

static void save_noise(const char *path, uint32_t height, uint32_t seed)
{
    tl_image image;
    assert_true(tl_image_new(&plenty, 4, height, &image));
    for (uint32_t i = 0; i < tl_image_area(&image); i++)
        tl_pixel_set(&image.pixels[i], tl_mix32(seed * 100 + i) | 0xFF000000U);
    assert_true(tl_image_save(&plenty, &image, path));
    tl_image_free(&image);
}

static void make_map(void)
{
    static const tl_property gold = {"gold", TL_NUMBER, .number = 2.5};
    static const tl_object objects[] = {{"start", "", 2, 0},
                                        {"item", "Chest", 4, 3, &gold, 1},
                                        {"spawn", "Wolf", 0, 0},
                                        {"trigger", "Door", 3, 2}};
    map = tl_map_new(&plenty, "map", 6, 5, 2);
    assert_non_null(map);
    for (uint32_t i = 0; i < map->width * map->height; i++)
        map->layers[0].cells[i] = 1 + i * i % 7 % 3;
    map->layers[1].cells[3] = 1;
    map->layers[1].cells[9] = 2;
    assert_true(tl_map_block(&plenty, map, 5, 4));
    for (size_t i = 0; i < TL_COUNT(objects); i++)
        assert_true(tl_map_add_object(&plenty, map, &objects[i]));
}

static int set_up(void **state)
{
    if (enter_scratch(state))
        return -1;
    cJSON_InitHooks(&(cJSON_Hooks){json_allocate, free});
    save_text("tileset.ini", tileset_ini);
    save_text("faulty.ini", faulty_ini);
    save_text("m.ldtk", ldtk);
    save_text("tall.tmx", tall_tmx);
    save_text("layers/tilemap.ini", "[TileMap]\nMaxLayers = 2\nTileWidth = 4\nTileHeight = 4\n");
    save_text("layers/layer-1/1.ini", "[AutoTile]\nHeight = 2\n[Movement]\nTop = 0\n");
    save_noise("layers/layer-1/1.png", 4, 1);
    save_noise("layers/layer-2/1.png", 8, 2);
    save_noise("a.png", 4, 3);
    save_noise("b.png", 4, 4);
    save_noise("tall.png", 8, 5);
    make_map();
    assert_true(make_masks(&plenty, "masks"));
    tileset = tl_tileset_load(&plenty, "tileset.ini", NULL);
    assert_true(tileset && bake_tileset(&plenty, "baked") && cache_map(&plenty, "m.tlc"));
    tl_tileset_free(tileset);
    return 0;
}

static int tear_down(void **state)
{
    print_message("%zu allocation points were tried\n", points_tried);
    tl_map_free(map);
    return leave_scratch(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tilesets_and_masks),
                                       cmocka_unit_test(baking),
                                       cmocka_unit_test(painting_and_caching),
                                       cmocka_unit_test(formats),
                                       cmocka_unit_test(ldtk_projects),
                                       cmocka_unit_test(packing),
                                       cmocka_unit_test(rendering),
                                       cmocka_unit_test(validating)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

/* Looks that follow edits, against a cache that is made afresh. */
#include "map/origin.h"
#include "support.h"
#include <stdio.h>

enum { WIDTH = 23, HEIGHT = 19, LAYERS = 3, EDITS = 120 };

static const char masks[] = "[TileMap]\nTileWidth = 8\nTileHeight = 8\n"
                            "[Tile water]\nCode = 1\nImage = sheet.png @0,0\nAnimation = 2 100\n"
                            "[Tile sand]\nCode = 2\nImage = sheet.png @2,0\n"
                            "Variant = sheet.png @3,0 40%\n"
                            "[Tile grass]\nCode = 3\nImage = sheet.png @4,0\n"
                            "[Tile tuft]\nLayer = 2\nCode = 1\nImage = clear.png @0,0\n"
                            "[Tile pine]\nLayer = 2\nCode = 2\nImage = clear.png @1,0 1x3\n"
                            "Variant = clear.png @2,0 50%\nBase = 1\n"
                            "[Tile foam]\nLayer = 3\nCode = 1\nImage = clear.png @3,0 5x3\n"
                            "Base = middle\n";

static const char edges[] = "[Tile rock]\nCode = 4\nAutotile = sheet.png @0,0 blob47\n"
                            "[Tile bog]\nCode = 300\nAutotile = clear.png @0,0 corner16\n"
                            "[Tile fence]\nLayer = 2\nCode = 400\n"
                            "Autotile = clear.png @4,0 sides16\n";

static const char rules_text[] = "[Rule]\nIf = NNE grass, here water\nPut = sand 70%\n"
                                 "[Rule]\nIf = S sand, here not sand\nPut = tuft 30% + pine 10%\n"
                                 "[Rule]\nIf = N tuft\nPut = tuft 80%\nRepeat = 3\n"
                                 "[Rule]\nIf = here pine, side tuft\nPut = tuft\n"
                                 "[Rule]\nIf = near pine, within 2 not foam\nPut = foam 20%\n";

static tl_tileset *load(tl_context *ctx, const char *more)
{
    char text[2048];
    uint32_t seed = 3;
    write_noise("sheet.png", 96, 32, &seed, true);
    write_noise("clear.png", 96, 32, &seed, false);
    snprintf(text, sizeof text, "%s%s", masks, more);
    write_text("tileset.ini", text);
    tl_tileset *tileset = tl_tileset_load(ctx, "tileset.ini", NULL);
    must(ctx, tileset);
    return tileset;
}

static tl_tile_rules *load_rules(tl_context *ctx, const char *text, const tl_tileset *tileset)
{
    write_text("rules.ini", text);
    tl_tile_rules *rules = tl_tile_rules_load(ctx, "rules.ini", tileset);
    must(ctx, rules);
    return rules;
}

/* Sprites have other numbers in each, so they are compared by what they show, then and later. */
static void assert_same_look(const tl_tlc *const pair[2], uint32_t x, uint32_t y)
{
    tl_cursor looks[2];
    for (int i = 0; i < 2; i++)
        looks[i] = tl_tlc_look(pair[i], tl_tlc_index(pair[i], x, y));
    assert_int_equal(looks[0].left, looks[1].left);
    while (looks[0].left) {
        uint32_t facts[2][15];
        for (int i = 0; i < 2; i++) {
            tl_tlc_piece p = {0};
            assert_true(tl_tlc_next_piece(&looks[i], &p));
            const tl_tlc_sprite s = tl_tlc_sprite_at(pair[i], p.sprite);
            const uint32_t later = tl_tlc_sprite_at(pair[i], s.next).frame;
            const uint32_t all[] = {p.from_x, p.from_y, p.x,     p.y,    p.width,
                                    p.height, p.over,   s.layer, s.code, s.frame,
                                    s.flips,  later,    s.x,     s.y,    s.tint};
            memcpy(facts[i], all, sizeof all);
        }
        assert_memory_equal(facts[0], facts[1], sizeof *facts);
    }
}

static tl_map *ruled_copy(tl_context *ctx, const tl_map *map, const tl_tile_rules *rules)
{
    tl_map *copy = tl_map_new(ctx, "copy", map->width, map->height, LAYERS);
    for (uint32_t i = 0; i < LAYERS * map->width * map->height; i++) {
        const uint32_t x = i / LAYERS % map->width;
        const uint32_t y = i / LAYERS / map->width;
        must(ctx,
             copy && tl_map_set(ctx, copy, i % LAYERS, x, y, tl_map_get(map, i % LAYERS, x, y)));
    }
    must(ctx, !rules || tl_tile_rules_run(ctx, rules, NULL, copy));
    return copy;
}

static void assert_as_cached(tl_context *ctx, const tl_live *live, const tl_map *map,
                             tl_tileset *tileset)
{
    const tl_tlc *view = tl_live_view(live);
    tl_cache *cache = tl_cache_build(ctx, map, tileset);
    must(ctx, cache);
    for (uint32_t at = 0; at < view->width * view->height; at++)
        assert_same_look((const tl_tlc *[]){view, tl_cache_view(cache)}, at % view->width,
                         at / view->width);
    tl_cache_free(cache);
}

static void assert_fresh(tl_context *ctx, const tl_live *live, const tl_map *map,
                         tl_tileset *tileset, const tl_tile_rules *rules)
{
    tl_map *copy = ruled_copy(ctx, map, rules);
    assert_as_cached(ctx, live, copy, tileset);
    tl_map_free(copy);
}

static tl_rect edit(tl_context *ctx, tl_map *map, const tl_tileset *tileset, uint32_t *seed)
{
    static const uint32_t codes[] = {0, 1, 2, 3, 4, 300, 400};
    const tl_rect rect = {draw(seed, WIDTH), draw(seed, HEIGHT), 1 + draw(seed, 3),
                          1 + draw(seed, 3)};
    for (uint32_t y = rect.y; y < TL_MIN(rect.y + rect.height, HEIGHT); y++) {
        for (uint32_t x = rect.x; x < TL_MIN(rect.x + rect.width, WIDTH); x++) {
            const unsigned layer = draw(seed, 2) ? 0 : draw(seed, LAYERS);
            const uint32_t code = codes[draw(seed, TL_COUNT(codes))];
            if (!code || tl_tileset_tile(tileset, layer, code))
                must(ctx, tl_map_set(ctx, map, layer, x, y, (tl_content){code}));
        }
    }
    return rect;
}

static void follow_edits(const char *more, bool ruled, uint32_t flips)
{
    tl_context ctx = {.jobs = 1};
    tl_tileset *tileset = load(&ctx, more);
    tl_tile_rules *rules = ruled ? load_rules(&ctx, rules_text, tileset) : NULL;
    tl_map *map = tl_map_new(&ctx, "map", WIDTH, HEIGHT, LAYERS);
    must(&ctx, map);
    memset(map->layers[0].cells, 1, (size_t)WIDTH * HEIGHT);
    must(&ctx, tl_map_set(&ctx, map, 0, 5, 5, (tl_content){3, {.flips = flips}}));
    tl_live *live = tl_live_open(&ctx, map, tileset, rules);
    must(&ctx, live);
    const tl_tlc *view = tl_live_view(live);
    const uint32_t sprites = view->sprite_count;
    for (uint32_t i = 0, seed = 7; i < EDITS; i++) {
        uint32_t before[WIDTH * HEIGHT];
        tl_rect r;
        for (uint32_t at = 0; at < WIDTH * HEIGHT; at++)
            before[at] = tl_tlc_index(view, at % WIDTH, at / WIDTH);
        must(&ctx, tl_live_update(&ctx, live, edit(&ctx, map, tileset, &seed), &r));
        assert_fresh(&ctx, live, map, tileset, rules);
        for (uint32_t at = 0; at < WIDTH * HEIGHT; at++)
            if (at % WIDTH - r.x >= r.width || at / WIDTH - r.y >= r.height)
                assert_int_equal(tl_tlc_index(view, at % WIDTH, at / WIDTH), before[at]);
    }
    assert_int_equal(view->sprite_count, sprites);
    tl_live_free(live);
    tl_map_free(map);
    tl_tile_rules_free(rules);
    tl_tileset_free(tileset);
}

static void random_edits_give_the_looks_of_a_fresh_cache(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 8; i++)
        follow_edits(i & 1 ? edges : "", i & 2, i & 4 ? TL_FLIP_X : 0);
}

/* Along a long shore, one hut more or less moves all the others. */
static void large_pictures_push_each_other_as_on_the_whole_map(void **state)
{
    static const char *const texts[] = {"[Rule]\nIf = here sand\nPut = hut\n",
                                        "[Rule]\nIf = here sand\nPut = hut 60% + tuft 20%\n"
                                        "[Rule]\nIf = here hut, N water\nPut = tuft 50%\n"
                                        "[Rule]\nIf = W tuft\nPut = hut\nRepeat = 2\n"};
    (void)state;
    tl_context ctx = {.jobs = 1};
    tl_tileset *tileset =
        load(&ctx, "[Tile hut]\nLayer = 2\nCode = 9\nImage = sheet.png @0,0 2x2\n");
    for (uint32_t i = 0, seed = 5; i < TL_COUNT(texts); i++) {
        tl_tile_rules *rules = load_rules(&ctx, texts[i], tileset);
        tl_map *map = tl_map_new(&ctx, "map", 150, 5, LAYERS);
        must(&ctx, map);
        memset(map->layers[0].cells, 2, (size_t)map->width * map->height);
        tl_live *live = tl_live_open(&ctx, map, tileset, rules);
        must(&ctx, live);
        for (int k = 0; k < 4 * EDITS; k++) {
            const tl_rect cell = {draw(&seed, map->width), draw(&seed, map->height), 1, 1};
            must(&ctx,
                 tl_map_set(&ctx, map, 0, cell.x, cell.y, (tl_content){1 + !draw(&seed, 4)}) &&
                     tl_live_update(&ctx, live, cell, NULL));
            assert_fresh(&ctx, live, map, tileset, rules);
        }
        tl_live_free(live);
        tl_map_free(map);
        tl_tile_rules_free(rules);
    }
    tl_tileset_free(tileset);
}

/* Its rules have chance, flips, shifts, a stamp, a beat, and a value for what lies outside. */
static const char ldtk_definitions[] =
    "{'jsonVersion':'1.5.3','defs':{'tilesets':[{'uid':1,'identifier':'T','relPath':'clear.png',"
    "'pxWid':96,'pxHei':32,'tileGridSize':8,'__cWid':12}],'layers':[{'uid':3},"
    "{'uid':2,'tilesetDefUid':1,'intGridValues':[{'value':1},{'value':2}],"
    "'autoRuleGroups':[{'uid':9,'rules':["
    "{'uid':10,'size':3,'pattern':[0,-1,0,2,1,0,0,0,0],'tileRectsIds':[[1,2,13,14]],'flipX':true,"
    "'tileMode':'Stamp','pivotY':1,'breakOnMatch':false,'outOfBoundsValue':2},"
    "{'uid':11,'size':1,'pattern':[2],'tileRectsIds':[[3],[4]],'chance':0.5,'alpha':0.5,"
    "'tileRandomXMin':-11,'tileRandomXMax':3,'tileYOffset':9,'flipY':true},"
    "{'uid':12,'size':5,'pattern':[1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,-2],"
    "'tileRectsIds':[[5]],'xModulo':2,'yModulo':3}]}]}]},";

/* A level with an empty IntGrid, under a tile that was put by hand on every third cell. */
static tl_map *load_level(tl_context *ctx)
{
    static const char layer[] = "'__cWid':40,'__cHei':12,'__gridSize':8,'__tilesetDefUid':1,"
                                "'__tilesetRelPath':'clear.png'";
    char text[1 << 14];
    char *at = text;
    at += sprintf(at,
                  "%s'levels':[{'identifier':'L','pxWid':320,'pxHei':96,'layerInstances':["
                  "{'__identifier':'Hand','__type':'Tiles','layerDefUid':3,%s,'gridTiles':[",
                  ldtk_definitions, layer);
    for (int i = 0; i < 40 * 12; i += 3)
        at += sprintf(at, "%s{'px':[%d,%d],'src':[%d,24]}", i ? "," : "", i % 40 * 8 + 2,
                      i / 40 * 8, i % 5 * 8);
    at += sprintf(at,
                  "]},{'__identifier':'Walls','__type':'IntGrid','layerDefUid':2,'seed':4,%s,"
                  "'__pxTotalOffsetX':-3,'autoLayerTiles':[],'intGridCsv':[0",
                  layer);
    for (int i = 1; i < 40 * 12; i++)
        at += sprintf(at, ",0");
    sprintf(at, "]}]}]}");
    while ((at = strchr(text, '\'')))
        *at = '"';
    write_noise("clear.png", 96, 32, &(uint32_t){3}, false);
    write_text("game.ldtk", text);
    tl_map *map = tl_map_load(ctx, "game.ldtk", NULL);
    must(ctx, map);
    return map;
}

static void an_ldtk_level_follows_its_rules(void **state)
{
    (void)state;
    tl_context ctx = {.jobs = 1};
    tl_map *map = load_level(&ctx);
    tl_automapper *automapper = tl_automapper_new(&ctx, &(tl_automap_options){0});
    tl_live *live = tl_live_open(&ctx, map, NULL, NULL);
    must(&ctx, automapper && live);
    for (uint32_t i = 0, seed = 1; i < 4 * EDITS; i++) {
        const tl_rect cell = {draw(&seed, map->width), draw(&seed, map->height), 1, 1};
        tl_rect redrawn;
        must(&ctx, tl_map_set(&ctx, map, 0, cell.x, cell.y, (tl_content){draw(&seed, 3)}) &&
                       tl_live_update(&ctx, live, cell, &redrawn) &&
                       tl_automap(&ctx, automapper, map));
        /* A rule with a value for the outside depends on all of a block of ten, either way. */
        assert_in_range(redrawn.width, 0, 24);
        /* A cache draws a value only as a tile of the IntGrid's art. */
        must(&ctx, tl_map_follow_cells(&ctx, map));
        assert_as_cached(&ctx, live, map, NULL);
    }
    assert_true(map->strata[0].stamp_count > 100);
    must(&ctx, tl_map_set(&ctx, map, 0, 1, 1, (tl_content){3}));
    assert_false(tl_live_update(&ctx, live, (tl_rect){1, 1, 1, 1}, NULL));
    assert_non_null(strstr(ctx.error.text, "layer \"Walls\" has code 3 at 1,1"));
    tl_live_free(live);
    tl_automapper_free(automapper);
    tl_map_free(map);
}

static void a_map_of_tiled_takes_any_tile_of_its_sheet(void **state)
{
    (void)state;
    tl_context ctx = {.jobs = 1};
    write_noise("clear.png", 96, 32, &(uint32_t){3}, false);
    write_text(
        "map.tmx",
        "<map orientation='orthogonal' width='3' height='3' tilewidth='8' tileheight='8'>"
        "<tileset firstgid='1' name='t' tilewidth='16' tileheight='16' tilecount='12' columns='6'>"
        "<image source='clear.png' width='96' height='32'/></tileset>"
        "<layer name='G' offsetx='-5'><data encoding='csv'>1,0,0,0,0,0,0,0,0</data></layer></map>");
    tl_map *map = tl_map_load(&ctx, "map.tmx", NULL);
    tl_live *live = map ? tl_live_open(&ctx, map, NULL, NULL) : NULL;
    must(&ctx, live);
    for (uint32_t id = 0; id < 12; id++) {
        const tl_rect cell = {id % 3, id / 3 % 3, 1, 1};
        must(&ctx, tl_map_set(&ctx, map, 0, cell.x, cell.y, (tl_content){id + 1, {1, id}}) &&
                       tl_live_update(&ctx, live, cell, NULL));
        assert_as_cached(&ctx, live, map, NULL);
    }
    tl_live_free(live);
    map->grid.infinite = true;
    assert_null(tl_live_open(&ctx, map, NULL, NULL));
    assert_non_null(strstr(ctx.error.text, "it is infinite"));
    tl_map_free(map);
}

static void what_cannot_be_followed_is_refused(void **state)
{
    (void)state;
    tl_context ctx = {0};
    tl_tileset *tileset = load(&ctx, "");
    tl_map *map = load_level(&ctx);
    ((tl_stamp *)map->strata[1].stamps)->width = 20;
    assert_null(tl_live_open(&ctx, map, NULL, NULL));
    assert_non_null(strstr(ctx.error.text, "layer \"Hand\" has a stretched picture"));
    tl_map_free(map);
    must(&ctx, map = tl_map_new(&ctx, "map", 3, 3, 1));
    tl_live *live = tl_live_open(&ctx, map, tileset, NULL);
    must(&ctx, live);
    map->layers[0].cells[0] = 2;
    map->layers[0].cells[1] = 77;
    assert_false(tl_live_update(&ctx, live, (tl_rect){0, 0, 2, 1}, NULL));
    assert_non_null(strstr(ctx.error.text, "code 77 at 1,0"));
    assert_int_equal(tl_map_get(tl_live_cells(live), 0, 0, 0).code, 0);
    tl_live_free(live);
    tl_map_free(map);
    tl_tileset_free(tileset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_give_the_looks_of_a_fresh_cache),
        cmocka_unit_test(large_pictures_push_each_other_as_on_the_whole_map),
        cmocka_unit_test(an_ldtk_level_follows_its_rules),
        cmocka_unit_test(a_map_of_tiled_takes_any_tile_of_its_sheet),
        cmocka_unit_test(what_cannot_be_followed_is_refused)};
    return cmocka_run_group_tests_name("live", tests, enter_scratch, leave_scratch);
}

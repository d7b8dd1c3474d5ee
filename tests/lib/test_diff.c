/* Comparing and merging, on seeded random maps and edits. */
#include "base/input.h"
#include "diff/changes.h"
#include "support.h"
#include <stdio.h>

enum { WIDTH = 21, HEIGHT = 13, BASE_LAYERS = 3, BASE_OBJECTS = 8, TILES = 12, CELL = 8 };

/* A map as a person thinks of it. Each side has a tileset, a layer and two objects that only it
 * may add, and edits only the cells and objects of its own parity. */
typedef struct {
    bool has_art[4], has_layer[BASE_LAYERS + 2], swapped, arts_reversed;
    tl_tile_ref cells[BASE_LAYERS + 2][HEIGHT][WIDTH];
    double opacity[BASE_LAYERS + 2];
    struct {
        uint32_t id; /* 0 if it is not there */
        double x, y, values[2];
        unsigned target;
    } objects[BASE_OBJECTS + 4];
    bool new_pairs_swapped;
    unsigned renumbered_layer;         /* or 0 */
    uint32_t left, top, right, bottom; /* by which it has grown */
} plan;

static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};

static tl_tile_ref random_tile(uint32_t *seed, uint32_t art)
{
    return (tl_tile_ref){art, draw(seed, TILES), draw(seed, 4) ? 0 : 2 * draw(seed, 8)};
}

static plan random_plan(uint32_t seed)
{
    plan p = {{true, true}, {true, true, true}, .opacity = {1, 1, 1, 1, 1}};
    for (unsigned i = 0; i < BASE_LAYERS * HEIGHT * WIDTH; i++)
        if (draw(&seed, 3))
            p.cells[i / WIDTH / HEIGHT][i / WIDTH % HEIGHT][i % WIDTH] =
                random_tile(&seed, 1 + draw(&seed, 2));
    for (unsigned i = 0; i < BASE_OBJECTS; i++) {
        p.objects[i].id = i + 1;
        p.objects[i].x = draw(&seed, WIDTH * CELL * 10) / 10.0;
        p.objects[i].y = draw(&seed, HEIGHT * CELL);
        p.objects[i].target = draw(&seed, 2);
    }
    return p;
}

/* `first_id` is what the side's editor gives to its first new object. */
static void edit(plan *p, unsigned side, uint32_t seed, uint32_t first_id)
{
    bool art = p->has_art[2 + side] = draw(&seed, 2);
    bool layer = p->has_layer[BASE_LAYERS + side] = draw(&seed, 2);
    for (unsigned count = 1 + draw(&seed, 40); count--;) {
        unsigned on = layer && draw(&seed, 2) ? BASE_LAYERS + side : draw(&seed, BASE_LAYERS);
        unsigned y = draw(&seed, HEIGHT);
        unsigned x = draw(&seed, WIDTH / 2) * 2 + side;
        p->cells[on][y][x] = random_tile(&seed, art && draw(&seed, 2) ? 3 + side : draw(&seed, 3));
    }
    p->opacity[side] = draw(&seed, 2) ? 0.5 : 1;
    p->objects[2 + side].x += draw(&seed, 3) * 5;
    p->objects[4 + side].id *= draw(&seed, 2);
    p->objects[6].values[side] = 1 + draw(&seed, 9);
    for (unsigned i = 0, added = BASE_OBJECTS + 2 * side; i < 2; i++) {
        p->objects[added + i].id = first_id + i;
        p->objects[added + i].x = draw(&seed, WIDTH * CELL);
        p->objects[added + i].target = added + !i;
        p->objects[side].target = added;
    }
    if (side && draw(&seed, 2))
        p->swapped = p->arts_reversed = true;
    if (!side && draw(&seed, 2)) {
        p->left = draw(&seed, 6);
        p->top = draw(&seed, 6);
        p->right = 1 + draw(&seed, 6);
        p->bottom = draw(&seed, 6);
    }
}

static void add_objects(tl_context *ctx, tl_map *map, const plan *p)
{
    tl_stratum layer = tl_usual_stratum(TL_OBJECT_LAYER);
    layer.id = 9;
    must(ctx, tl_map_add_stratum(ctx, map, &layer));
    for (unsigned n = 0; n < TL_COUNT(p->objects); n++) {
        unsigned i = p->new_pairs_swapped && n >= BASE_OBJECTS ? n ^ 2 : n;
        tl_property properties[] = {{"ours", TL_NUMBER, NULL, p->objects[i].values[0]},
                                    {"theirs", TL_NUMBER, NULL, p->objects[i].values[1]},
                                    {"target", TL_NUMBER, NULL, p->objects[p->objects[i].target].id,
                                     .editor_type = "object"}};
        tl_shape shape = {p->objects[i].id,
                          "",
                          map->stratum_count - 1,
                          TL_POINT,
                          p->objects[i].x + p->left * CELL,
                          p->objects[i].y + p->top * CELL,
                          .opacity = 1,
                          .visible = true};
        tl_object object = {"item", names[i], 0, 0, properties, 3, 0, &shape};
        must(ctx, !shape.id ||
                      (tl_place_object(ctx, map, &object) && tl_map_add_object(ctx, map, &object)));
    }
}

static tl_map *build(tl_context *ctx, const plan *p)
{
    tl_map *map =
        tl_map_frame(ctx, "plan.tmx", WIDTH + p->left + p->right, HEIGHT + p->top + p->bottom);
    must(ctx, map);
    map->tile_width = map->tile_height = CELL;
    map->own_art = true;
    uint32_t numbers[5] = {0};
    for (unsigned i = 0; i < 4; i++) {
        unsigned art = p->arts_reversed ? 3 - i : i;
        tl_art sheet = {names[art],
                        .first_gid = 1 + map->art_count * TILES,
                        .sheet = {"sheet.png", 4 * CELL, 3 * CELL},
                        CELL,
                        CELL,
                        .columns = 4,
                        .tile_count = TILES};
        must(ctx, !p->has_art[art] || tl_map_add_art(ctx, map, &sheet));
        numbers[art + 1] = map->art_count;
    }
    for (unsigned i = 0; i < BASE_LAYERS + 2; i++) {
        unsigned layer = p->swapped && i < 2 ? !i : i;
        if (!p->has_layer[layer])
            continue;
        tl_stratum s = tl_usual_stratum(TL_TILE_LAYER);
        s.name = names[layer];
        s.id = layer && layer == p->renumbered_layer ? 10 : TL_MIN(layer, BASE_LAYERS) + 1;
        s.layer = map->layer_count;
        s.opacity = p->opacity[layer];
        must(ctx, tl_map_push_layer(ctx, map, NULL) && tl_map_add_stratum(ctx, map, &s) &&
                      tl_map_name_layer(ctx, map, s.layer, s.name));
        for (unsigned cell = 0; cell < WIDTH * HEIGHT; cell++) {
            tl_tile_ref tile = p->cells[layer][cell / WIDTH][cell % WIDTH];
            tl_content content = {tile.id + 1, {numbers[tile.art], tile.id, tile.flips}};
            must(ctx, !tile.art || tl_map_set(ctx, map, s.layer, p->left + cell % WIDTH,
                                              p->top + cell / WIDTH, content));
        }
    }
    add_objects(ctx, map, p);
    return map;
}

static void assert_equality(tl_context *ctx, const tl_map *a, const tl_map *b, bool equal)
{
    tl_diff *diff = tl_diff_new(ctx);
    must(ctx, diff && a && b &&
                  tl_diff_maps(ctx, diff, b->source, (tl_page_side){a}, (tl_page_side){b}));
    if (equal && !tl_diff_is_empty(diff)) {
        tl_output *out = tl_output_open(ctx, NULL);
        tl_diff_write(diff, TL_DIFF_TEXT, out);
        tl_output_close(out, true);
    }
    assert_int_equal(tl_diff_is_empty(diff), equal);
    tl_diff_free(diff);
}

static void assert_survives(tl_context *ctx, const tl_map *map, const char *path,
                            tl_write_options options)
{
    must(ctx, tl_map_save(ctx, map, &options, path));
    tl_map *copy =
        tl_map_load(ctx, path, &(tl_read_options){.width = map->width, .height = map->height});
    assert_equality(ctx, map, copy, true);
    assert_equality(ctx, copy, map, true);
    tl_map_free(copy);
}

static void a_map_equals_itself_through_every_format_and_encoding(void **state)
{
    (void)state;
    static const char *const encodings[] = {"csv", "base64", "zlib"};
    tl_context ctx = {0};
    for (uint32_t seed = 1; seed <= 6; seed++) {
        plan p = random_plan(seed);
        write_noise("sheet.png", 4 * CELL, 3 * CELL, &(uint32_t){seed}, true);
        tl_tileset *tileset = random_tileset(&ctx, CELL, CELL, seed, true);
        tl_map *maps[] = {build(&ctx, &p), random_map(&ctx, 17, 9, seed, true)};
        must(&ctx,
             tl_map_block(&ctx, maps[1], seed, 3) &&
                 tl_map_add_object(&ctx, maps[1], &(tl_object){"item", "key", 2, (int32_t)seed}));
        for (unsigned i = 0; i < 2; i++) {
            assert_survives(&ctx, maps[i], "copy.tlm", (tl_write_options){0});
            assert_survives(&ctx, maps[i], "below/copy.json", (tl_write_options){0});
            tl_write_options tiled = {.tileset = i ? tileset : NULL,
                                      .encoding = encodings[seed % 3]};
            assert_survives(&ctx, maps[i], "copy.tmx", tiled);
            assert_survives(&ctx, maps[i], "below/copy.tmj", tiled);
            tl_map_free(maps[i]);
        }
        tl_map *ground = tl_map_new(&ctx, "ground", 9, 7, 1);
        for (uint32_t i = 0, chance = seed; i < 9 * 7; i++)
            ground->layers->cells[i] = 1 + draw(&chance, 4);
        static const char *const simple[] = {"copy.csv", "copy.raw", "copy.map", "copy.txt"};
        for (unsigned i = 0; i < TL_COUNT(simple); i++)
            assert_survives(&ctx, ground, simple[i],
                            (tl_write_options){.tileset = i == 3 ? tileset : NULL});
        tl_map_free(ground);
        tl_tileset_free(tileset);
    }
}

static void assert_merges_to(tl_context *ctx, const tl_map *base, const tl_map *ours,
                             const tl_map *theirs, const tl_map *expected)
{
    tl_merge_options options = {0};
    tl_map *merged = tl_merge_maps(ctx, base, ours, theirs, &options);
    assert_equality(ctx, expected, merged, true);
    assert_int_equal(options.conflicts, 0);
    for (size_t i = 0; i < merged->object_count; i++)
        for (size_t k = 0; k < i; k++)
            assert_int_not_equal(merged->objects[i].shape->id, merged->objects[k].shape->id);
    assert_survives(ctx, merged, "merged.tmx", (tl_write_options){0});
    tl_map_free(merged);
}

static void edits_that_do_not_overlap_merge_in_either_order(void **state)
{
    (void)state;
    tl_context ctx = {0};
    write_noise("sheet.png", 4 * CELL, 3 * CELL, &(uint32_t){1}, true);
    for (uint32_t seed = 1; seed <= 60; seed++) {
        tl_map *maps[5];
        /* The base, each side, and then the merge into each, where the other's new ids give way. */
        for (unsigned i = 0; i < 5; i++) {
            plan p = random_plan(seed);
            for (unsigned side = 0; side < 2; side++)
                if (i == side + 1 || i > 2)
                    edit(&p, side, seed * 77 + side, i == 4 - side ? 22 : 20);
            if (p.has_layer[BASE_LAYERS] && p.has_layer[BASE_LAYERS + 1])
                p.renumbered_layer = BASE_LAYERS + 4 - i;
            p.new_pairs_swapped = i == 4;
            maps[i] = build(&ctx, &p);
        }
        for (unsigned i = 1; i <= 2; i++) {
            assert_equality(&ctx, maps[i], maps[3], false);
            assert_merges_to(&ctx, maps[0], maps[i], maps[3 - i], maps[2 + i]);
            assert_merges_to(&ctx, maps[0], maps[0], maps[i], maps[i]);
            assert_merges_to(&ctx, maps[0], maps[i], maps[0], maps[i]);
            assert_merges_to(&ctx, maps[0], maps[i], maps[i], maps[i]);
        }
        for (unsigned i = 0; i < 5; i++)
            tl_map_free(maps[i]);
    }
}

static void a_conflict_keeps_ours_and_is_marked(void **state)
{
    (void)state;
    tl_context ctx = {0};
    for (unsigned sort = 0; sort < 7; sort++) {
        plan p[] = {random_plan(sort + 1), random_plan(sort + 1), random_plan(sort + 1)};
        tl_map *maps[3];
        p[0].cells[1][4][WIDTH - 1] = (tl_tile_ref){1, 0};
        for (unsigned side = TL_OURS; side <= TL_THEIRS; side++) {
            p[side].cells[1][4][WIDTH - 1] =
                (tl_tile_ref){1, sort == 0 || (sort == 1 && side == TL_OURS) ? side : 0};
            p[side].has_layer[1] = sort != 1 || side == TL_OURS;
            p[side].objects[3].values[0] = sort == 2 || sort == 3 ? side : 0;
            p[side].objects[3].id *= sort != 3 || side == TL_OURS;
            p[side].right = sort == 4 ? side : 0;
            p[side].opacity[2] = sort == 5 ? side / 4.0 : 1;
            *(side == TL_OURS ? &p[side].objects[5].x : &p[side].objects[5].y) += sort == 6;
        }
        for (unsigned side = 0; side < 3; side++)
            maps[side] = build(&ctx, &p[side]);
        tl_merge_options options = {0};
        tl_map *merged = tl_merge_maps(&ctx, maps[0], maps[1], maps[2], &options);
        must(&ctx, merged);
        assert_true(options.conflicts > 0);
        for (; options.conflicts--; merged->object_count--)
            assert_string_equal(merged->objects[merged->object_count - 1].kind, "conflict");
        merged->stratum_count--;
        assert_equality(&ctx, maps[TL_OURS], merged, true);
        tl_map_free(merged);
        for (unsigned side = 0; side < 3; side++)
            tl_map_free(maps[side]);
    }
}

/* Sets `edited` for each cell that it changes, and gives their number. */
static size_t paint_randomly(tl_context *ctx, const tl_map *old, tl_map *map, uint32_t *seed,
                             bool *edited)
{
    size_t count = 0;
    for (unsigned i = 0; i < 30; i++) {
        unsigned layer = draw(seed, map->layer_count);
        uint32_t x = draw(seed, map->width);
        uint32_t y = draw(seed, map->height);
        tl_content was = tl_map_get(old, layer, x, y);
        tl_content now = tl_map_get(old, draw(seed, map->layer_count), draw(seed, map->width), y);
        now.tile.flips ^= now.tile.art && draw(seed, 2) ? TL_FLIP_X : 0;
        bool *flag = &edited[layer * tl_map_area(map) + (size_t)y * map->width + x];
        if (*flag || !memcmp(&was.tile, &now.tile, sizeof was.tile))
            continue;
        must(ctx, tl_map_set(ctx, map, layer, x, y, now));
        count += *flag = true;
    }
    return count;
}

static void assert_lists_the_edits(tl_context *ctx, const char *path, uint32_t seed,
                                   tl_shelf *shelf)
{
    tl_map *old = tl_map_load(ctx, path, &(tl_read_options){.shelf = shelf});
    tl_map *map = tl_map_load(ctx, path, &(tl_read_options){.shelf = shelf});
    must(ctx, old && map);
    bool *edited = tl_alloc(ctx, map->layer_count, tl_map_area(map));
    size_t cells = paint_randomly(ctx, old, map, &seed, edited);
    uint32_t ids[TL_CHANGED + 1] = {0};
    if (map->object_count >= 3 && map->objects->shape->id) {
        tl_object *first = &map->objects[draw(&seed, map->object_count - 2)];
        ((tl_shape *)first[0].shape)->x += 3;
        first[1].name = "renamed";
        tl_shape shape = *first[2].shape;
        tl_object added = {"item", "new", .shape = &shape};
        ids[TL_MOVED] = first[0].shape->id;
        ids[TL_CHANGED] = first[1].shape->id;
        ids[TL_REMOVED] = shape.id;
        ids[TL_ADDED] = shape.id = 1000000;
        first[2] = added;
        first[2].shape =
            memcpy(tl_pool_alloc(ctx, &map->store->pool, 1, sizeof shape), &shape, sizeof shape);
    }
    tl_diff *diff = tl_diff_new(ctx);
    must(ctx, tl_diff_maps(ctx, diff, path, (tl_page_side){old}, (tl_page_side){map}));
    const tl_comparison *found = diff->comparisons.data;
    for (size_t i = 0; found && i < TL_ITEMS(found->changes, tl_change); i++) {
        const tl_change *change = &TL_ITEM(found->changes, tl_change, i);
        if (change->topic == TL_ABOUT_COLLISION)
            continue;
        if (change->topic == TL_ABOUT_OBJECT) {
            assert_int_equal(change->number, ids[change->verb]);
            ids[change->verb] = 0;
            continue;
        }
        assert_int_equal(change->topic, TL_ABOUT_CELLS);
        for (size_t k = 0; k < change->detail_count; k++) {
            const tl_detail *d = &TL_ITEM(found->details, tl_detail, change->first_detail + k);
            for (const tl_changed_run *run = d->runs; run < d->runs + d->run_count;
                 cells -= run++->length)
                for (uint32_t x = 0; x < run->length; x++)
                    assert_true(edited[(change->number - 1) * tl_map_area(map) +
                                       (run->y - map->grid.origin_y) * map->width + run->x -
                                       map->grid.origin_x + x]);
        }
    }
    assert_int_equal(cells, 0);
    assert_int_equal(ids[TL_ADDED] | ids[TL_REMOVED] | ids[TL_MOVED] | ids[TL_CHANGED], 0);
    tl_diff_free(diff);
    free(edited);
    tl_map_free(old);
    tl_map_free(map);
}

static void random_edits_to_real_maps_are_listed_exactly(void **state)
{
    (void)state;
    static const char *const folders[] = {"games/tmw/maps", "games/tuxemon/maps", "games/tiled"};
    if (!getenv("TILELOOM_CORPUS"))
        skip();
    tl_context ctx = {0};
    TL_OWNED(tl_pool) pool = {0};
    tl_shelf *shelf = tl_shelf_new(&ctx);
    for (size_t i = 0; i < TL_COUNT(folders); i++) {
        const char *folder = tl_path_join(&ctx, &pool, getenv("TILELOOM_CORPUS"), folders[i]);
        tl_listing found;
        uint32_t tried = 0;
        must(&ctx, folder && tl_list_folder(&ctx, &pool, folder, &found));
        for (const char *const *name = found.names; *name; name++)
            if (!strcmp(tl_path_extension(*name), ".tmx") &&
                (i || (**name == '0' && tl_after(*name + 2, "1-")))) /* the first has too many */
                assert_lists_the_edits(&ctx, tl_path_join(&ctx, &pool, folder, *name), ++tried,
                                       shelf);
        assert_true(tried > 0);
    }
    tl_shelf_free(shelf);
}

static bool allow_some(void *left, size_t bytes)
{
    (void)bytes;
    return (*(long *)left)-- > 0;
}

static void running_out_of_memory_is_an_error_anywhere(void **state)
{
    (void)state;
    tl_context ctx = {0};
    plan p[] = {random_plan(3), random_plan(3), random_plan(3)};
    edit(&p[1], 0, 8, 20);
    edit(&p[2], 0, 9, 20);
    p[2].left = p[2].top = p[2].right = p[2].bottom = 0;
    tl_map *maps[] = {build(&ctx, &p[0]), build(&ctx, &p[1]), build(&ctx, &p[2])};
    bool ok = false;
    for (long budget = 0, left = 0; !ok; budget++) {
        left = budget;
        ctx = (tl_context){.user = &left, .may_allocate = allow_some};
        tl_map *merged = tl_merge_maps(&ctx, maps[0], maps[1], maps[2], NULL);
        tl_diff *diff = merged ? tl_diff_new(&ctx) : NULL;
        ok = diff && tl_diff_maps(&ctx, diff, "", (tl_page_side){maps[0]}, (tl_page_side){merged});
        assert_int_equal(ctx.error.status, ok ? TL_OK : TL_NO_MEMORY);
        tl_diff_free(diff);
        tl_map_free(merged);
    }
    for (unsigned side = 0; side < 3; side++)
        tl_map_free(maps[side]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_equals_itself_through_every_format_and_encoding),
        cmocka_unit_test(edits_that_do_not_overlap_merge_in_either_order),
        cmocka_unit_test(a_conflict_keeps_ours_and_is_marked),
        cmocka_unit_test(random_edits_to_real_maps_are_listed_exactly),
        cmocka_unit_test(running_out_of_memory_is_an_error_anywhere)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

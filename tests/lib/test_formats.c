/* Random maps through every format, and damaged files through the binary ones. */
#include "map/map.h"
#include "support.h"
#include <unistd.h>

enum { SEEDS = 40, TILES = 5, TILE_SIDE = 4, MOST_LAYERS = 3 };
enum { NO_OBJECTS, LYPHIA_OBJECTS, ANY_OBJECTS };

/* What a format can hold. */
typedef struct {
    const char *file;
    unsigned layers, codes;
    bool blocked;
    int objects;
} ability;

static const ability tlm = {"a.tlm", MOST_LAYERS, TL_CODES, true, ANY_OBJECTS};
static const ability json = {"a.json", MOST_LAYERS, TL_CODES, true, ANY_OBJECTS};
static const ability csv = {"a.csv", 1, TL_CODES};
static const ability raw = {"a.raw", 1, TL_CODES};
static const ability lyphia = {"a.map", MOST_LAYERS, TL_CODES, false, LYPHIA_OBJECTS};
static const ability text = {"a.txt", 1, TILES + 1, true};
static const ability tmx = {"a.tmx", MOST_LAYERS, TILES + 1, true, ANY_OBJECTS};
static const ability tmj = {"a.tmj", MOST_LAYERS, TILES + 1, true, ANY_OBJECTS};

static tl_context ctx;
static tl_tileset *tileset;
static uint32_t seed;

static uint32_t below(uint32_t limit)
{
    return draw(&seed, limit);
}

static const char *random_text(void)
{
    static const char *const texts[] = {
        "door", "a \"b\" \\ <c> &amp;", "é雪🌲", " two\nlines\t", "12", "true", "rows"};
    return texts[below(TL_COUNT(texts))];
}

static void add_any_objects(tl_map *map)
{
    static const char *const kinds[] = {"start", "trigger", "spawn", "item", "label", "my kind"};
    static const double numbers[] = {0, -3, 0.1, 1.0 / 3, 1e300, 4294967296.0};
    for (uint32_t left = below(6); left; left--) {
        tl_property properties[] = {{"blocked", TL_BOOLEAN, NULL, below(2)},
                                    {"data", TL_NUMBER, NULL, numbers[below(TL_COUNT(numbers))]},
                                    {"é \"", TL_TEXT, below(4) ? random_text() : ""}};
        tl_object object = {kinds[below(TL_COUNT(kinds))],
                            below(3) ? random_text() : "",
                            (int32_t)below(map->width + 4) - 2,
                            (int32_t)below(map->height + 4) - 2,
                            properties,
                            below(4)};
        must(&ctx, tl_map_add_object(&ctx, map, &object));
    }
}

static void add_lyphia_objects(tl_map *map)
{
    for (uint32_t left = below(7); left; left--)
        must(&ctx, tl_map_add_object(&ctx, map, &(tl_object){"start", "", left > 1 ? 0 : 5, 0}));
    for (uint32_t x = 0; x < map->width; x += 1 + below(9))
        must(&ctx, tl_map_add_object(&ctx, map,
                                     &(tl_object){"trigger", random_text(), (int32_t)x,
                                                  (int32_t)below(map->height)}));
    for (int32_t y = -1; y <= (int32_t)map->height; y += (int32_t)below(5))
        must(&ctx, tl_map_add_object(&ctx, map,
                                     &(tl_object){"spawn", random_text(), (int32_t)below(99), y}));
}

static tl_map *map_within(const ability *can, uint32_t longest)
{
    uint32_t width = below(8) ? 1 + below(longest) : 1;
    uint32_t height = below(8) ? 1 + below(longest) : 1;
    tl_map *map = tl_map_new(&ctx, "random", width, height, 1 + below(can->layers));
    must(&ctx, map);
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        for (size_t i = 0; i < tl_map_area(map); i++)
            map->layers[layer].cells[i] = below(3) ? below(can->codes) : 0;
    for (uint32_t left = can->blocked ? below(3) * width : 0; left; left--)
        must(&ctx, tl_map_block(&ctx, map, below(width), below(height)));
    if (can->objects == ANY_OBJECTS)
        add_any_objects(map);
    if (can->objects == LYPHIA_OBJECTS)
        add_lyphia_objects(map);
    return map;
}

static void assert_same_object(const tl_object *a, const tl_object *b)
{
    assert_string_equal(a->kind, b->kind);
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->x, b->x);
    assert_int_equal(a->y, b->y);
    assert_int_equal(a->property_count, b->property_count);
    for (size_t i = 0; i < a->property_count; i++) {
        assert_string_equal(a->properties[i].name, b->properties[i].name);
        assert_int_equal(a->properties[i].type, b->properties[i].type);
        assert_string_equal(a->properties[i].text, b->properties[i].text);
        assert_true(a->properties[i].number == b->properties[i].number);
    }
}

static void assert_same_map(const tl_map *a, const tl_map *b)
{
    assert_int_equal(a->width, b->width);
    assert_int_equal(a->height, b->height);
    assert_int_equal(a->layer_count, b->layer_count);
    for (unsigned layer = 0; layer < a->layer_count; layer++)
        assert_memory_equal(a->layers[layer].cells, b->layers[layer].cells, tl_map_area(a));
    for (size_t i = 0; i < tl_map_area(a); i++)
        assert_int_equal(a->blocked && a->blocked[i], b->blocked && b->blocked[i]);
    assert_int_equal(a->object_count, b->object_count);
    for (size_t i = 0; i < a->object_count; i++)
        assert_same_object(&a->objects[i], &b->objects[i]);
}

static tl_map *save_and_load(const ability *can, const tl_map *map)
{
    tl_read_options options = {.width = map->width, .height = map->height};
    return tl_map_save(&ctx, map, &(tl_write_options){.tileset = tileset}, can->file)
               ? tl_map_load(&ctx, can->file, &options)
               : NULL;
}

static void round_trips(void **state)
{
    const ability *can = *state;
    for (uint32_t round = 0; round < SEEDS; round++) {
        seed = round;
        tl_map *map = map_within(can, round % 4 ? 12 : 90);
        tl_map *copy = save_and_load(can, map);
        must(&ctx, copy);
        assert_same_map(map, copy);
        tl_map_free(copy);
        tl_map_free(map);
    }
}

static bool count_down(void *user, size_t bytes)
{
    (void)bytes;
    return __atomic_fetch_sub((long *)user, 1, __ATOMIC_RELAXED) != 0;
}

static void survives_each_failed_allocation(void **state)
{
    const ability *can = *state;
    seed = 7;
    tl_map *map = map_within(can, 6);
    tl_map *copy = NULL;
    for (long allowed = 0; !copy; allowed++) {
        long left = allowed;
        ctx = (tl_context){.jobs = 1, .user = &left, .may_allocate = count_down};
        copy = save_and_load(can, map);
        tl_status status = ctx.error.status;
        ctx = (tl_context){0};
        assert_int_equal(status, left < 0 ? TL_NO_MEMORY : TL_OK);
        assert_true(!copy == (left < 0));
    }
    assert_same_map(map, copy);
    tl_map_free(copy);
    tl_map_free(map);
}

static void assert_refused(const char *name, const uint8_t *bytes, size_t size)
{
    ctx = (tl_context){0};
    if (strstr(name, ".tlc"))
        assert_null(tl_cache_parse(&ctx, name, bytes, size));
    else
        assert_null(tl_map_parse(&ctx, name, bytes, size, NULL));
    assert_int_equal(ctx.error.status, TL_INVALID);
    assert_string_equal(ctx.error.file, name);
}

/* Closes `out`. */
static void assert_damage_noticed(const char *name, tl_output *out, bool checksummed)
{
    size_t size = 0;
    const uint8_t *written = tl_output_bytes(out, &size);
    uint8_t *bytes = tl_alloc(&ctx, size, 1);
    must(&ctx, written && bytes);
    memcpy(bytes, written, size);
    for (size_t i = 0; i < size; i++) {
        assert_refused(name, bytes, i);
        for (unsigned bit = 0; checksummed && bit <= 8; bit++) {
            bytes[i] ^= bit < 8 ? 1U << bit : 0xFF;
            assert_refused(name, bytes, size);
            bytes[i] = written[i];
        }
    }
    free(bytes);
    tl_output_close(out, false);
}

static void notices_damage_in_maps(void **state)
{
    const ability *can = *state;
    tl_format_info format;
    must(&ctx, tl_format_for_writing(&ctx, NULL, can->file, &format));
    for (uint32_t round = 0; round < 4; round++) {
        seed = round;
        tl_map *map = map_within(can, 20);
        tl_output *out = tl_output_memory(&ctx);
        must(&ctx, out && tl_map_write(&ctx, map, &(tl_write_options){format.name}, out));
        assert_damage_noticed(can->file, out, can == &tlm);
        tl_map_free(map);
    }
}

static void notices_damage_in_caches(void **state)
{
    (void)state;
    for (uint32_t round = 0; round < 4; round++) {
        seed = round;
        tl_map *map = map_within(&text, round == 3 ? 5 : 20);
        tl_cache *cache = tl_cache_make(&ctx, map, tileset, &(tl_cache_options){round == 3});
        tl_output *out = tl_output_memory(&ctx);
        must(&ctx, cache && out);
        tl_cache_write(cache, out);
        assert_damage_noticed("a.tlc", out, true);
        tl_cache_free(cache);
        tl_map_free(map);
    }
}

static void refuses_to_write_partial_or_erased_maps(void **state)
{
    (void)state;
    tl_map *map = tl_map_new(&ctx, "tall", 1, 500, 1);
    must(&ctx, map && tl_map_save(&ctx, map, NULL, "tall.tlm"));
    tl_map *part =
        tl_map_load(&ctx, "tall.tlm", &(tl_read_options){.rows = &(tl_rect){0, 0, 1, 1}});
    must(&ctx, part && tl_map_erase(&ctx, map, 0, 0, 0));
    assert_false(tl_map_save(&ctx, part, NULL, "b.json"));
    assert_int_equal(ctx.error.status, TL_BAD_CALL);
    assert_false(tl_map_save(&ctx, map, NULL, "b.json"));
    assert_int_equal(ctx.error.status, TL_LOSSY);
    assert_int_equal(access("b.json", F_OK), -1);
    tl_map_free(part);
    tl_map_free(map);
}

static int set_up(void **state)
{
    must(&ctx, !enter_scratch(state));
    write_noise("tile.png", TILE_SIDE, TILE_SIDE, &seed, true);
    tl_output *out = tl_output_open(&ctx, "tileset.ini");
    must(&ctx, out);
    tl_printf(out, "[TileMap]\nTileWidth = %d\nTileHeight = %d\n", TILE_SIDE, TILE_SIDE);
    for (int i = 0; i < MOST_LAYERS * TILES; i++)
        tl_printf(out, "[Tile t%d]\nLayer = %d\nCode = %d\nImage = tile.png\n", i, 1 + i / TILES,
                  1 + i % TILES);
    must(&ctx, tl_output_close(out, true));
    tileset = tl_tileset_load(&ctx, "tileset.ini", NULL);
    must(&ctx, tileset && tl_tileset_decode(&ctx, tileset, NULL));
    return 0;
}

static int tear_down(void **state)
{
    tl_tileset_free(tileset);
    return leave_scratch(state);
}

#define ON(format, test) \
    ((struct CMUnitTest){#format " " #test, test, NULL, NULL, (void *)&(format)})
#define BOTH_WAYS(format) ON(format, round_trips), ON(format, survives_each_failed_allocation)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(tlm),
        BOTH_WAYS(json),
        BOTH_WAYS(csv),
        BOTH_WAYS(raw),
        BOTH_WAYS(lyphia),
        BOTH_WAYS(text),
        BOTH_WAYS(tmx),
        BOTH_WAYS(tmj),
        ON(tlm, notices_damage_in_maps),
        ON(lyphia, notices_damage_in_maps),
        cmocka_unit_test(notices_damage_in_caches),
        cmocka_unit_test(refuses_to_write_partial_or_erased_maps),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

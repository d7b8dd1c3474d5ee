/* The validator's floods against a plain walk, on random maps with one-way cells. */
#include "tileset/tileset.h"
#include <setjmp.h>
#include <tileloom/validate.h>

#include <cmocka.h>

enum { MOST_CELLS = TL_MAX_LISTED_CELLS, STARTS = 3 };

static uint32_t next(uint32_t *state)
{
    return tl_mix32(++*state);
}

/* The cell with code c can be entered through the sides c. */
static void walk(const tl_map *map, int x, int y, bool *seen)
{
    static const int steps[][3] = {
        {0, 1, TL_TOP}, {0, -1, TL_BOTTOM}, {1, 0, TL_LEFT}, {-1, 0, TL_RIGHT}};
    const int width = (int)map->width;
    seen[y * width + x] = true;
    for (size_t i = 0; i < TL_COUNT(steps); i++) {
        int to_x = x + steps[i][0];
        int to_y = y + steps[i][1];
        if (to_x >= 0 && to_y >= 0 && to_x < width && to_y < (int)map->height &&
            !seen[to_y * width + to_x] && map->layers[0].cells[to_y * width + to_x] & steps[i][2])
            walk(map, to_x, to_y, seen);
    }
}

static size_t assert_found(const tl_validator *validator, const tl_map *map, const char *rule,
                           const bool *expected)
{
    bool found[MOST_CELLS] = {false};
    size_t count = 0;
    size_t cells = 0;
    const tl_finding *findings = tl_validator_findings(validator, &count);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; !strcmp(findings[i].rule->id, rule) && k < findings[i].cell_count;
             k++, cells++)
            found[findings[i].cells[k].y * map->width + findings[i].cells[k].x] = true;
    assert_memory_equal(found, expected, sizeof found);
    return cells;
}

static void compare(const tl_validator *validator, const tl_map *map, size_t totals[3])
{
    bool leads[MOST_CELLS][MOST_CELLS] = {{false}};
    bool unreached[MOST_CELLS] = {false};
    bool trapped[MOST_CELLS] = {false};
    bool apart[MOST_CELLS] = {false};
    const size_t first = map->objects[0].y * map->width + map->objects[0].x;
    for (size_t cell = 0; cell < tl_map_area(map); cell++)
        walk(map, (int)(cell % map->width), (int)(cell / map->width), leads[cell]);
    for (size_t cell = 0; cell < tl_map_area(map); cell++) {
        bool reached = false;
        bool returns = false;
        for (size_t i = 0; i < map->object_count; i++) {
            size_t start = map->objects[i].y * map->width + map->objects[i].x;
            reached |= leads[start][cell];
            returns |= leads[cell][start];
            apart[start] = !leads[first][start] || !leads[start][first];
        }
        unreached[cell] = !reached && map->layers[0].cells[cell];
        trapped[cell] = reached && !returns;
    }
    totals[0] += assert_found(validator, map, "unreachable-area", unreached);
    totals[1] += assert_found(validator, map, "one-way-trap", trapped);
    totals[2] += assert_found(validator, map, "starts-disconnected", apart);
}

static tl_map *random_map(tl_context *ctx, uint32_t *state, bool one_way)
{
    uint32_t width = 1 + next(state) % 20;
    tl_map *map = tl_map_new(ctx, "random", width, MOST_CELLS / width, 1);
    assert_non_null(map);
    for (size_t i = 0; i < tl_map_area(map); i++) {
        uint32_t roll = next(state) % 40;
        map->layers[0].cells[i] = roll >= TL_ALL_SIDES ? TL_ALL_SIDES : one_way ? roll : 0;
    }
    for (uint32_t left = 1 + next(state) % STARTS; left; left--) {
        tl_object start = {"start", "", (int32_t)(next(state) % width),
                           (int32_t)(next(state) % map->height)};
        tl_map_row(map, 0, start.y)[start.x] |= TL_TOP;
        assert_true(tl_map_add_object(ctx, map, &start));
    }
    return map;
}

static void floods_agree_with_a_plain_walk(void **unused)
{
    (void)unused;
    static tl_context ctx;
    static tl_tile *ground[TL_CODES];
    static tl_tileset tileset = {
        .layer_count = 1, .layer_names = {""}, .tiles = {ground}, .code_counts = {TL_CODES}};
    static tl_tile tiles[TL_ALL_SIDES + 1];
    static tl_picture none;
    for (unsigned sides = 0; sides <= TL_ALL_SIDES; sides++) {
        tiles[sides] = (tl_tile){.name = "", .code = sides, .walk = sides, .pictures = &none};
        tileset.tiles[0][sides] = &tiles[sides];
    }
    size_t totals[3] = {0};
    uint32_t state = 0;
    for (unsigned round = 0; round < 600; round++) {
        tl_map *map = random_map(&ctx, &state, round % 4);
        tl_validator *validator = tl_validator_new(&ctx, false);
        assert_true(validator && tl_validate_map(validator, map, &tileset, NULL));
        compare(validator, map, totals);
        tl_validator_free(validator);
        tl_map_free(map);
    }
    assert_true(totals[0] > 100 && totals[1] > 100 && totals[2] > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(floods_agree_with_a_plain_walk)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A tileset's [Rule] sections, against a model that looks at every cell afresh. */
#include "support.h"
#include <stdio.h>

enum { LAYERS = 3, KINDS = 3, MOST_SIDE = 90, RULES = 4, TESTS = 3, TEXT = 4096 };

typedef uint8_t cells[LAYERS][MOST_SIDE][MOST_SIDE];

typedef struct {
    const char *text;
    int x, y, reach;
    int least, most; /* of the steps along rows and columns to its cells */
} place;

static const place places[] = {{"here"},
                               {"here"},
                               {"N", 0, -1},
                               {"se", 1, 1},
                               {"NNW", -1, -2},
                               {"S", 0, 1},
                               {"side", 0, 0, 1, 1, 1},
                               {"near", 0, 0, 1, 1, 2},
                               {"within 2", 0, 0, 2, 0, 4}};

typedef struct {
    struct {
        const place *place;
        bool negated;
        bool named[LAYERS][KINDS + 1];
    } tests[TESTS];
    unsigned test_count, repeat;
    uint8_t put[LAYERS];
} rule;

static tl_tileset *lettered_tileset(tl_context *ctx)
{
    char text[TEXT];
    char *at = text;
    uint32_t seed = 1;
    write_noise("tile.png", 4, 4, &seed, true);
    for (unsigned i = 0; i < LAYERS * KINDS; i++)
        at += sprintf(at, "[Tile %c %u]\nLayer = %u\nCode = %u\nImage = tile.png\n",
                      'a' + i / KINDS, i % KINDS + 1, i / KINDS + 1, i % KINDS + 1);
    write_text("tileset.ini", text);
    tl_tileset *tileset = tl_tileset_load(ctx, "tileset.ini", NULL);
    must(ctx, tileset);
    return tileset;
}

/* Writes it as text too, and gives the end of that. */
static char *random_rule(uint32_t *seed, rule *r, char *at)
{
    *r = (rule){.test_count = 1 + draw(seed, TESTS), .repeat = 1 + draw(seed, 3)};
    at += sprintf(at, "[Rule]\nRepeat = %u\nIf =", r->repeat);
    for (unsigned i = 0; i < r->test_count; i++) {
        r->tests[i].place = &places[draw(seed, TL_COUNT(places))];
        r->tests[i].negated = !draw(seed, 3);
        at += sprintf(at, "%s %s%s", i ? "," : "", r->tests[i].place->text,
                      r->tests[i].negated ? " not" : "");
        for (unsigned k = 0, count = 1 + draw(seed, 3); k < count; k++) {
            const unsigned layer = draw(seed, LAYERS);
            const unsigned code = 1 + draw(seed, KINDS);
            r->tests[i].named[layer][code] = true;
            at += sprintf(at, "%s%c %u", k ? "|" : " ", 'a' + layer, code);
        }
    }
    const char *before = "\nPut = ";
    for (unsigned layer = 0, layers = 1 + draw(seed, 7); layer < LAYERS; layer++) {
        if (!(layers >> layer & 1))
            continue;
        r->put[layer] = (uint8_t)(1 + draw(seed, KINDS));
        at += sprintf(at, "%s%c %u", before, 'a' + layer, r->put[layer]);
        before = " + ";
    }
    return at + sprintf(at, "\n");
}

static bool fits(const rule *r, cells map, int side, int x, int y)
{
    for (unsigned i = 0; i < r->test_count; i++) {
        const place *p = r->tests[i].place;
        bool any = false;
        for (int down = -p->reach; down <= p->reach; down++) {
            for (int across = -p->reach; across <= p->reach; across++) {
                const int steps = abs(across) + abs(down);
                const int column = TL_MIN(TL_MAX(x + p->x + across, 0), side - 1);
                const int row = TL_MIN(TL_MAX(y + p->y + down, 0), side - 1);
                for (unsigned l = 0; steps >= p->least && steps <= p->most && l < LAYERS; l++)
                    any |= r->tests[i].named[l][map[l][row][column]];
            }
        }
        if (any == r->tests[i].negated)
            return false;
    }
    return true;
}

static void model_pass(const rule *r, cells map, int side)
{
    static cells before;
    memcpy(before, map, sizeof before);
    for (int at = 0; at < side * side; at++) {
        for (unsigned l = 0; l < LAYERS && fits(r, before, side, at % side, at / side); l++) {
            uint8_t *cell = &map[l][at / side][at % side];
            bool may = !l || !*cell;
            for (unsigned i = 0; i < r->test_count; i++)
                may |= !strcmp(r->tests[i].place->text, "here") && !r->tests[i].negated &&
                       r->tests[i].named[l][*cell];
            *cell = may && r->put[l] ? r->put[l] : *cell;
        }
    }
}

static void run_text(tl_context *ctx, const char *text, const tl_tileset *tileset, tl_map *map)
{
    write_text("rules.ini", text);
    tl_tile_rules *rules = tl_tile_rules_load(ctx, "rules.ini", tileset);
    must(ctx, rules && tl_tile_rules_run(ctx, rules, NULL, map));
    tl_tile_rules_free(rules);
}

static void random_rules_equal_the_model(void **state)
{
    (void)state;
    static cells expected;
    tl_context ctx = {0};
    tl_tileset *tileset = lettered_tileset(&ctx);
    for (uint32_t round = 0, seed = 5; round < 300; round++) {
        /* Only a large map is searched with bitmaps. */
        const uint32_t side = round % 10 ? 1 + draw(&seed, 12) : MOST_SIDE;
        const uint32_t layers = 1 + draw(&seed, LAYERS);
        tl_map *map = tl_map_new(&ctx, "map", side, side, layers);
        must(&ctx, map);
        memset(expected, 0, sizeof expected);
        for (uint32_t l = 0; l < layers; l++)
            for (uint32_t at = 0; at < side * side; at++)
                map->layers[l].cells[at] = expected[l][at / side][at % side] =
                    (uint8_t)(l && draw(&seed, 4) ? 0 : draw(&seed, KINDS + 1));
        char text[TEXT];
        char *end = text;
        for (unsigned i = 0; i < RULES; i++) {
            rule r;
            end = random_rule(&seed, &r, end);
            for (unsigned pass = 0; pass < r.repeat; pass++)
                model_pass(&r, expected, (int)side);
        }
        run_text(&ctx, text, tileset, map);
        for (uint32_t l = 0; l < LAYERS; l++)
            for (uint32_t at = 0; at < side * side; at++)
                if ((l < map->layer_count ? tl_map_get(map, l, at % side, at / side).code : 0) !=
                    expected[l][at / side][at % side])
                    fail_msg("layer %u differs at %u,%u:\n%s", l + 1, at % side, at / side, text);
        tl_map_free(map);
    }
    tl_tileset_free(tileset);
}

static void shares_hold_and_each_rule_rolls_by_itself(void **state)
{
    (void)state;
    enum { SIDE = 200, PERCENT = SIDE * SIDE / 100 };
    tl_context ctx = {0};
    tl_tileset *tileset = lettered_tileset(&ctx);
    tl_map *both = tl_map_new(&ctx, "map", SIDE, SIDE, 1);
    tl_map *alone = tl_map_new(&ctx, "map", SIDE, SIDE, 1);
    must(&ctx, both && alone);
    run_text(&ctx,
             "[Rule one]\nIf = here 0\nPut = b 1 30% + b 2 10%\n"
             "[Rule two]\nIf = here 0\nPut = c 1 50%\n",
             tileset, both);
    run_text(&ctx, "[Rule two]\nIf = here 0\nPut = c 1 50%\n", tileset, alone);
    assert_memory_equal(both->layers[2].cells, alone->layers[2].cells, (size_t)SIDE * SIDE);
    unsigned counts[KINDS][2] = {0};
    for (unsigned at = 0; at < SIDE * SIDE; at++)
        counts[both->layers[1].cells[at]][both->layers[2].cells[at]]++;
    static const unsigned halves[KINDS] = {30, 15, 5};
    for (unsigned i = 0; i < 2 * KINDS; i++)
        assert_in_range(counts[i / 2][i % 2], (halves[i / 2] - 1) * PERCENT,
                        (halves[i / 2] + 1) * PERCENT);
    tl_map_free(both);
    tl_map_free(alone);
    tl_tileset_free(tileset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_rules_equal_the_model),
                                       cmocka_unit_test(shares_hold_and_each_rule_rolls_by_itself)};
    return cmocka_run_group_tests_name("own rules", tests, enter_scratch, leave_scratch);
}

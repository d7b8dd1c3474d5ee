/* Without a line Solid, every value of an IntGrid called Collisions counts as a wall, though some
 * may be water or ladders; and a value's name counts in every IntGrid, though one may be scenery.
 * What is found against the player then is not certain. */
#include "validate/check.h"
#include <stdio.h>

static bool sounds_passable(const char *name)
{
    static const char *const words[] = {"water",   "ladder", "climb", "platform", "oneway",
                                        "one_way", "lava",   "spike", "hazard"};
    for (; *name; name++)
        for (size_t i = 0; i < TL_COUNT(words); i++)
            if (tl_after(name, words[i]))
                return true;
    return false;
}

static bool is_settled(const tl_settings *settings, const tl_art *art, uint32_t value)
{
    bool settled = false;
    for (tl_purpose p = TL_FOR_OPEN; p <= TL_FOR_DEADLY; p++)
        settled |= tl_select_art_tile(&settings->picked[p], art, value) ||
                   tl_select_code(&settings->picked[p], NULL, 0, value);
    return settled;
}

/* Adds the likely walls of an IntGrid to `line`, and counts the values that no setting names. */
static size_t list_values(const tl_settings *settings, const tl_art *art, tl_hint *line)
{
    size_t unsettled = 0;
    for (const tl_art_tile *v = art->tiles; v < art->tiles + art->tile_entry_count; v++) {
        const size_t used = strlen(line->text);
        if (is_settled(settings, art, v->id))
            continue;
        unsettled++;
        const tl_hint one =
            *v->kind ? tl_phrase("value %s", v->kind) : tl_phrase("tile %s:%u", art->name, v->id);
        if (!sounds_passable(v->kind) && used + strlen(one.text) < 200)
            snprintf(line->text + used, sizeof line->text - used, "%s%.200s", used ? ", " : "",
                     one.text);
    }
    return unsettled;
}

static bool find_shared_value(tl_level *level, const tl_map *map, tl_selector selector)
{
    const tl_selectors one = {{selector}, 1};
    const char *grids[2];
    size_t count = 0;
    for (const tl_art *art = map->arts; count < 2 && art && art < map->arts + map->art_count;
         art++) {
        bool has = false;
        for (size_t i = 0; art->colors && i < art->tile_entry_count; i++)
            has |= tl_select_named(&one, TL_SELECT_VALUE, art->tiles[i].kind) != 0;
        if (has)
            grids[count++] = art->name;
    }
    return count < 2 ||
           (level->guess = tl_pool_printf(
                level->validator.ctx, &level->pool,
                "both %.60s and %.60s have the value %.60s, so what it would block is not "
                "reported; "
                "name the layer, as in Solid = value %.60s:%.60s, or write *:%.60s for all",
                grids[0], grids[1], selector.name, grids[0], selector.name, selector.name));
}

bool tl_find_guess(tl_level *level, const tl_collision *solid)
{
    const tl_settings *settings = level->validator.settings;
    const tl_map *map = solid->map;
    const char *doubted = NULL;
    tl_hint line = {""};
    for (size_t i = 0; !level->guess && i < settings->solids.count; i++)
        if (!find_shared_value(level, map, settings->solids.items[i]))
            return false;
    for (size_t i = 0; !settings->solids.count && i < map->art_count; i++) {
        const tl_art *art = &map->arts[i];
        if (art->colors && tl_select_named(solid->rules, TL_SELECT_LAYER, art->name) &&
            list_values(settings, art, &line) > 1)
            doubted = art->name;
    }
    return !doubted ||
           (level->guess = tl_pool_printf(
                level->validator.ctx, &level->pool,
                "it is only a guess that all values of %.60s are solid, so what they would block "
                "is "
                "not reported; name the walls under [Validate] in tileloom.ini, as in: Solid = %s",
                doubted, *line.text ? line.text : "value 1"));
}

bool tl_rests_on_guess(const tl_check *check)
{
    static const tl_rule_id about_walls[] = {TL_RULE_OBJECT_BLOCKED, TL_RULE_UNREACHABLE_OBJECT,
                                             TL_RULE_LINK_BLOCKED,   TL_RULE_UNREACHABLE_AREA,
                                             TL_RULE_ONE_WAY_TRAP,   TL_RULE_STARTS_DISCONNECTED,
                                             TL_RULE_UNREACHABLE_MAP};
    for (size_t i = 0; check->level->guess && i < TL_COUNT(about_walls); i++)
        if (check->rule == about_walls[i])
            return true;
    return false;
}

/* It names no level, so that those of one project share it. */
bool tl_report_guess(const tl_level *level, tl_validator *validator)
{
    return tl_store_finding(
        validator, TL_RULE_UNCHECKED,
        (tl_finding){.file = level->file, .message = level->guess, .count = 1, .level = ""});
}

/* From the cells and objects that a rule notes, less the waived and known ones, to findings. */
#include "validate/check.h"
#include <stdio.h>
#include <tileloom/render.h>

static bool holds_for(const tl_waiver *waiver, tl_rule_id rule, const tl_level *level)
{
    return waiver->rule == rule &&
           (!waiver->map || !strcmp(waiver->map, tl_path_name(level->file)) ||
            !strcmp(waiver->map, level->name) || tl_same_file(waiver->map, level->source));
}

bool tl_begin_rule(tl_check *check, tl_rule_id rule)
{
    const tl_level *level = check->level;
    check->tally_count = 0;
    check->rule = rule;
    check->known = tl_find_known(check->validator, rule, level->file, level->name);
    size_t cells = 0;
    for (const tl_known *k = check->known.first; k != check->known.end; k++)
        cells += k->cell_count;
    check->taken =
        cells ? tl_pool_alloc(check->validator->ctx, &check->pool, cells, sizeof(bool)) : NULL;
    if (cells && !check->taken)
        return false;
    check->waivers.size = 0;
    for (const tl_waiver *waiver = check->validator->settings->waivers; waiver;
         waiver = waiver->next)
        if (holds_for(waiver, rule, level) &&
            !tl_buffer_add(check->validator->ctx, &check->waivers, &waiver, sizeof(tl_waiver *)))
            return false;
    return true;
}

/* `spot` is NULL for a cell, which need not be on the map. */
static bool waives(const tl_waiver *waiver, const tl_level *level, const tl_level_object *spot,
                   uint32_t x, uint32_t y)
{
    if (waiver->picks && spot)
        return spot->waived & waiver->picks;
    if (waiver->picks)
        return level->waived && tl_on_level(level, x, y) &&
               level->waived[__builtin_ctzll(waiver->picks)][tl_plane_position(level, x, y)];
    return waiver->whole || (waiver->object && spot && !strcmp(waiver->object, spot->name)) ||
           (x - waiver->rect.x < waiver->rect.width && y - waiver->rect.y < waiver->rect.height);
}

static bool waived(const tl_check *check, const tl_level_object *spot, uint32_t x, uint32_t y)
{
    for (size_t i = 0; i < TL_ITEMS(check->waivers, tl_waiver *); i++)
        if (waives(TL_ITEM(check->waivers, tl_waiver *, i), check->level, spot, x, y))
            return true;
    return false;
}

bool tl_map_waived(const tl_check *check)
{
    return waived(check, NULL, UINT32_MAX, UINT32_MAX);
}

static bool lists_word(const char *list, const char *word)
{
    static const char separators[] = ",; \t\r\n";
    while (*list) {
        size_t length = strcspn(list, separators);
        if (tl_after(list, word) == list + length)
            return true;
        list += length + strspn(list + length, separators);
    }
    return false;
}

bool tl_spot_waived(const tl_level *level, tl_rule_id rule, const tl_level_object *spot)
{
    for (const tl_waiver *waiver = level->validator.settings->waivers; waiver;
         waiver = waiver->next)
        if (waives(waiver, level, spot, (uint32_t)spot->x, (uint32_t)spot->y) &&
            holds_for(waiver, rule, level))
            return true;
    return lists_word(spot->waive, tl_rules()[rule].id);
}

static void mark(const tl_check *check, tl_cell cell)
{
    const tl_projection *p = &check->level->projection;
    /* An object outside the map shows at the nearest cell. */
    size_t x = TL_MIN((uint32_t)TL_MAX(cell.x, 0), p->width - 1);
    size_t y = TL_MIN((uint32_t)TL_MAX(cell.y, 0), p->height - 1);
    uint8_t *at = &check->level->marks[y * p->width + x];
    if (check->validator->settings->severities[check->rule] == TL_ERROR)
        *at = TL_MARK_ERROR;
    else if (*at == TL_UNMARKED)
        *at = TL_MARK_WARNING;
}

static tl_tally *tally_for(tl_check *check, uint64_t cause)
{
    for (unsigned i = 0; i < check->tally_count; i++)
        if (check->tallies[i].cause == cause || i == TL_MAX_TALLIES)
            return &check->tallies[i];
    check->tallies[check->tally_count] = (tl_tally){.cause = cause};
    return &check->tallies[check->tally_count++];
}

static void count(tl_check *check, tl_tally *tally, tl_cell cell)
{
    if (tally->count < TL_MAX_LISTED_CELLS)
        tally->cells[tally->count] = cell;
    tally->count++;
    if (check->level->marks && !tl_rests_on_guess(check))
        mark(check, cell);
}

static bool is_known(const tl_check *check, tl_cell cell, const char *what, bool *taken)
{
    const bool known = check->known.first && tl_known_cell(check->known, cell, what, taken);
    check->validator->totals.known += known;
    return known;
}

void tl_note_cell(tl_check *check, uint64_t cause, unsigned layer, uint32_t x, uint32_t y)
{
    const tl_cell cell = {layer + 1, (int32_t)x, (int32_t)y};
    if (waived(check, NULL, x, y) || is_known(check, cell, NULL, NULL))
        return;
    tl_tally *tally = tally_for(check, cause);
    /* One cell may have several of the causes that share the last tally. */
    if (cell.x != tally->last.x || cell.y != tally->last.y || cell.layer != tally->last.layer)
        count(check, tally, cell);
    tally->last = cell;
}

void tl_note_row(tl_check *check, uint64_t cause, unsigned layer, uint32_t y)
{
    const uint8_t *end = check->hits + check->level->projection.width;
    const bool each_matters = check->waivers.size || check->level->marks || check->known.first;
    for (const uint8_t *at = check->hits; (at = memchr(at, 1, (size_t)(end - at))); at++) {
        tl_note_cell(check, cause, layer, (uint32_t)(at - check->hits), y);
        tl_tally *tally = each_matters ? NULL : tally_for(check, cause);
        if (tally && tally->count >= TL_MAX_LISTED_CELLS) { /* only the number matters now */
            tally->count += tl_count_set(at + 1, (size_t)(end - at - 1));
            return;
        }
    }
}

static void note_spot(tl_check *check, uint64_t cause, const tl_level_object *spot,
                      const tl_hint *what)
{
    const tl_cell cell = {1, spot->x, spot->y, spot->id};
    if (waived(check, spot, (uint32_t)spot->x, (uint32_t)spot->y) ||
        lists_word(spot->waive, tl_rules()[check->rule].id) ||
        is_known(check, cell, what ? what->text : NULL, check->taken))
        return;
    tl_tally *tally = tally_for(check, cause);
    if (what && !tally->count)
        tally->what = *what;
    if (tally->count < TL_NAMED_PLACES)
        tally->spots[tally->count] = spot;
    count(check, tally, cell);
}

void tl_note_spot(tl_check *check, uint64_t cause, const tl_level_object *spot)
{
    note_spot(check, cause, spot, NULL);
}

void tl_note_fault(tl_check *check, const tl_level_object *spot, tl_hint what)
{
    note_spot(check, check->tally_count, spot, &what);
}

/* As in `: "Key" at 3,4, "Map" at 5,6 and 7 more` or ` at 3,4 5,6 (2 cells)`. */
static void name_places(const tl_tally *tally, char *text, size_t size)
{
    size_t named = TL_MIN(tally->count, TL_NAMED_PLACES);
    size_t used = (size_t)snprintf(text, size, "%s", tally->spots[0] ? ":" : " at");
    for (size_t i = 0; i < named; i++) {
        const tl_level_object *spot = tally->spots[i];
        if (spot && *spot->name)
            used += (size_t)snprintf(text + used, size - used, "%s \"%.48s\" at", i ? "," : "",
                                     spot->name);
        else if (spot)
            used +=
                (size_t)snprintf(text + used, size - used, "%s %.48s at", i ? "," : "", spot->kind);
        used += (size_t)snprintf(text + used, size - used, " %d,%d", tally->cells[i].x,
                                 tally->cells[i].y);
    }
    if (tally->count > 1)
        snprintf(text + used, size - used, "%s (%zu %s)", tally->count > named ? " ..." : "",
                 tally->count, tally->spots[0] ? "objects" : "cells");
}

/* Where cells are packed, their layer's line is the nearest. */
static unsigned line_of(const tl_check *check, tl_cell cell)
{
    const tl_map *map = check->map;
    if (!map)
        return check->level->lines ? check->level->lines[cell.y] : check->level->line;
    unsigned line = tl_map_place(map, cell.layer - 1, (uint32_t)cell.y).line;
    for (size_t i = 0; !line && i < map->stratum_count; i++)
        if (map->strata[i].kind == TL_TILE_LAYER && map->strata[i].layer + 1 == cell.layer)
            line = map->strata[i].line;
    return line;
}

static bool report(tl_check *check, const char *what, const char *places, tl_finding finding)
{
    tl_message message;
    if (tl_rests_on_guess(check))
        return tl_report_guess(check->level, check->validator);
    snprintf(message.text, sizeof message.text, "%s%s; %s", what, places,
             tl_rules()[check->rule].remedy);
    finding.file = check->level->file;
    finding.level = check->level->name;
    finding.message = message.text;
    return tl_store_finding(check->validator, check->rule, finding);
}

bool tl_report_causes(tl_check *check, tl_cause_phrase *phrase)
{
    for (unsigned i = 0; i < check->tally_count; i++) {
        const tl_tally *tally = &check->tallies[i];
        tl_hint what = phrase ? phrase(check, tally) : tally->what;
        if (tl_known_many(check->known, what.text, tally->count)) {
            check->validator->totals.known += tally->count;
            continue;
        }
        if (i == TL_MAX_TALLIES)
            what = tl_phrase("%.280s" TL_MORE_OF_THE_LIKE, what.text);
        char places[TL_NAMED_PLACES * 80 + 48];
        name_places(tally, places, sizeof places);
        tl_finding finding = {.line = tally->spots[0] ? tally->spots[0]->line
                                                      : line_of(check, tally->cells[0]),
                              .count = tally->count,
                              .cells = tally->cells,
                              .cell_count = TL_MIN(tally->count, TL_MAX_LISTED_CELLS)};
        if (!report(check, what.text, places, finding))
            return false;
    }
    return true;
}

bool tl_report_map(tl_check *check, unsigned line, tl_hint what)
{
    return report(check, what.text, "",
                  (tl_finding){.line = line ? line : check->level->line, .count = 1});
}

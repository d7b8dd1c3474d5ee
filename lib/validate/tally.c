/* From the cells and objects that a rule notes, less the waived ones, to findings. */
#include "validate/check.h"
#include <stdio.h>
#include <tileloom/render.h>

static bool holds_for(const tl_waiver *waiver, const tl_map *map)
{
    return !waiver->map || !strcmp(waiver->map, tl_path_name(map->source)) ||
           tl_same_file(waiver->map, map->source);
}

bool tl_begin_rule(tl_check *check, tl_rule_id rule)
{
    if (check->tally_count)
        memset(check->tally_of, 0, sizeof check->tally_of);
    check->tally_count = 0;
    check->rule = rule;
    check->waivers = NULL;
    for (const tl_waiver *waiver = check->validator->waivers; waiver; waiver = waiver->next) {
        if (waiver->rule != rule || !holds_for(waiver, check->map))
            continue;
        tl_waiver *copy = tl_pool_alloc(check->validator->ctx, &check->pool, 1, sizeof *copy);
        if (!copy)
            return false;
        *copy = *waiver;
        copy->next = check->waivers;
        check->waivers = copy;
    }
    return true;
}

static bool cell_waived(const tl_check *check, uint32_t x, uint32_t y)
{
    for (const tl_waiver *waiver = check->waivers; waiver; waiver = waiver->next)
        if (x - waiver->rect.x < waiver->rect.width && y - waiver->rect.y < waiver->rect.height)
            return true;
    return false;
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

bool tl_object_waived(const tl_check *check, const tl_object *object)
{
    for (const tl_waiver *waiver = check->waivers; waiver; waiver = waiver->next)
        if (waiver->object && !strcmp(waiver->object, object->name))
            return true;
    const tl_property *own = tl_object_property(object, "waive");
    return cell_waived(check, (uint32_t)object->x, (uint32_t)object->y) ||
           (own && own->type == TL_TEXT && lists_word(own->text, tl_rules()[check->rule].id));
}

static void mark(const tl_check *check, tl_cell cell)
{
    const tl_map *map = check->map;
    /* An object outside the map shows at the nearest cell. */
    size_t x = TL_MIN((uint32_t)TL_MAX(cell.x, 0), map->width - 1);
    size_t y = TL_MIN((uint32_t)TL_MAX(cell.y, 0), map->height - 1);
    uint8_t *at = &check->marks[y * map->width + x];
    if (check->validator->severities[check->rule] == TL_ERROR)
        *at = TL_MARK_ERROR;
    else if (*at == TL_UNMARKED)
        *at = TL_MARK_WARNING;
}

static tl_tally *tally_for(tl_check *check, unsigned cause)
{
    if (!check->tally_of[cause]) {
        if (check->tally_count <= TL_MAX_TALLIES)
            check->tallies[check->tally_count++] = (tl_tally){.cause = cause};
        check->tally_of[cause] = (uint8_t)check->tally_count;
    }
    return &check->tallies[check->tally_of[cause] - 1];
}

static void count(tl_check *check, tl_tally *tally, tl_cell cell)
{
    if (tally->count < TL_MAX_LISTED_CELLS)
        tally->cells[tally->count] = cell;
    tally->count++;
    if (check->marks)
        mark(check, cell);
}

void tl_note_cell(tl_check *check, unsigned cause, unsigned layer, uint32_t x, uint32_t y)
{
    if (cell_waived(check, x, y))
        return;
    tl_tally *tally = tally_for(check, cause);
    const tl_cell cell = {layer + 1, (int32_t)x, (int32_t)y};
    /* One cell may have several of the causes that share the last tally. */
    if (cell.x != tally->last.x || cell.y != tally->last.y || cell.layer != tally->last.layer)
        count(check, tally, cell);
    tally->last = cell;
}

void tl_note_row(tl_check *check, unsigned cause, unsigned layer, uint32_t y)
{
    const uint8_t *end = check->hits + check->map->width;
    for (const uint8_t *at = check->hits; (at = memchr(at, 1, (size_t)(end - at))); at++) {
        tl_note_cell(check, cause, layer, (uint32_t)(at - check->hits), y);
        tl_tally *tally = check->waivers || check->marks ? NULL : tally_for(check, cause);
        if (tally && tally->count >= TL_MAX_LISTED_CELLS) { /* only the number matters now */
            tally->count += tl_count_set(at + 1, (size_t)(end - at - 1));
            return;
        }
    }
}

void tl_note_object(tl_check *check, unsigned cause, const tl_object *object)
{
    if (tl_object_waived(check, object))
        return;
    tl_tally *tally = tally_for(check, cause);
    if (tally->count < TL_NAMED_PLACES)
        tally->objects[tally->count] = object;
    count(check, tally, (tl_cell){1, object->x, object->y});
}

/* As in `: "Key" at 3,4, "Map" at 5,6 and 7 more` or ` at 3,4 5,6 (2 cells)`. */
static void name_places(const tl_tally *tally, char *text, size_t size)
{
    size_t named = TL_MIN(tally->count, TL_NAMED_PLACES);
    size_t used = (size_t)snprintf(text, size, "%s", tally->objects[0] ? ":" : " at");
    for (size_t i = 0; i < named; i++) {
        const tl_object *object = tally->objects[i];
        if (object && *object->name)
            used += (size_t)snprintf(text + used, size - used, "%s \"%.48s\" at", i ? "," : "",
                                     object->name);
        else if (object)
            used += (size_t)snprintf(text + used, size - used, "%s %.48s at", i ? "," : "",
                                     object->kind);
        used += (size_t)snprintf(text + used, size - used, " %d,%d", tally->cells[i].x,
                                 tally->cells[i].y);
    }
    if (tally->count > 1)
        snprintf(text + used, size - used, "%s (%zu %s)", tally->count > named ? " ..." : "",
                 tally->count, tally->objects[0] ? "objects" : "cells");
}

static bool report(tl_check *check, const tl_tally *tally, const char *what)
{
    const tl_map *map = check->map;
    const tl_cell *first = &tally->cells[0];
    char places[TL_NAMED_PLACES * 80 + 48];
    name_places(tally, places, sizeof places);
    tl_message message = {0};
    message.line = tally->objects[0] ? tally->objects[0]->line
                                     : tl_map_place(map, first->layer - 1, (uint32_t)first->y).line;
    snprintf(message.file, sizeof message.file, "%s", map->source);
    snprintf(message.text, sizeof message.text, "%s%s; %s", what, places,
             tl_rules()[check->rule].remedy);
    return tl_store_finding(check->validator, check->rule, &message, tally->count, tally->cells,
                            TL_MIN(tally->count, TL_MAX_LISTED_CELLS));
}

bool tl_report_causes(tl_check *check, tl_cause_phrase *phrase)
{
    for (unsigned i = 0; i < check->tally_count; i++) {
        const tl_tally *tally = &check->tallies[i];
        tl_hint what = phrase(check, tally->cause);
        if (i == TL_MAX_TALLIES)
            what = tl_phrase("%s, and more of the like", what.text);
        if (!report(check, tally, what.text))
            return false;
    }
    return true;
}

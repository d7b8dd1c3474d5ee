/* The rules about links, and about where one can walk. */
#include "validate/check.h"

bool tl_check_links(tl_check *check)
{
    const tl_link *link = check->level->links.data;
    for (size_t left = TL_ITEMS(check->level->links, tl_link); left--; link++)
        if (link->fault && link->rule == check->rule)
            tl_note_fault(check, link->spot, tl_phrase("%s", link->fault));
    return tl_report_causes(check, NULL);
}

bool tl_check_link_cases(tl_check *check)
{
    const tl_link *link = check->level->links.data;
    for (size_t left = TL_ITEMS(check->level->links, tl_link); left--; link++) {
        const tl_level *target = link->miscased ? link->target : NULL;
        if (target)
            tl_note_fault(
                check, link->spot,
                tl_phrase(
                    "link to \"%.100s\", which differs in case from %.100s, so spell it as that",
                    link->map,
                    target->alias && tl_same_word(target->alias, link->map) ? target->alias
                    : *target->name                                         ? target->name
                                                                            : target->file));
    }
    return tl_report_causes(check, NULL);
}

bool tl_has_ways(const tl_level *level)
{
    for (size_t i = 0; i < TL_ITEMS(level->links, tl_link); i++)
        if (tl_is_way(level, &TL_ITEM(level->links, tl_link, i)))
            return true;
    return level->neighbours && *level->neighbours;
}

static tl_hint unreachable_object(TL_UNUSED const tl_check *check, const tl_tally *tally)
{
    return tl_phrase("%s that no start leads to", tl_role_name(tally->cause));
}

/* Editors' maps have fish in their ponds and merchants behind their counters. Seen from the side,
 * what is spawned may fly. */
static bool must_be_reached(const tl_check *check, const tl_level_object *spot)
{
    if (spot->role == TL_SPAWN)
        return !check->level->grips &&
               (!check->level->own_art || tl_rule_asked_for(check->validator, check->rule));
    return spot->role != TL_START && spot->role != TL_OTHER_ROLE && !spot->leads_nowhere;
}

/* One that lies off the map or on blocked cells is found by another rule. */
bool tl_check_unreachable_objects(tl_check *check)
{
    tl_level *level = check->level;
    for (const tl_level_object *spot = level->spots; spot < level->spots + level->spot_count;
         spot++) {
        if (!must_be_reached(check, spot))
            continue;
        uint8_t *reached = NULL;
        uint8_t *taken = NULL;
        if (!tl_find_cell(level, spot, TL_REACHED,
                          spot->solid || spot->crowded || spot->role == TL_LINK, &reached) ||
            (!reached &&
             !tl_find_cell(level, spot,
                           spot->role <= TL_SPAWN && !spot->solid && !spot->crowded ? TL_ALL_SIDES
                                                                                    : 0,
                           false, &taken)))
            return false;
        if (taken)
            tl_note_spot(check, spot->role, spot);
    }
    return tl_report_causes(check, unreachable_object);
}

/* Notes the cells that have one of the bits `with`, but not `without`. The air is no ground. */
static void note_cells(tl_check *check, uint8_t with, uint8_t without)
{
    const size_t width = check->level->projection.width;
    uint8_t *hits = check->hits;
    for (uint32_t y = 0; y < check->level->projection.height; y++) {
        const uint8_t *row = tl_plane_at(check->level, 0, y);
        for (size_t x = 0; x < width; x++)
            hits[x] = ((row[x] & with) != 0) & ((row[x] & without) == 0);
        for (size_t x = 0; check->level->grips && x < width; x++)
            hits[x] = hits[x] && tl_gives_rest(check->level, row + x);
        tl_note_row(check, without, 0, y);
    }
}

static tl_hint lacking(TL_UNUSED const tl_check *check, const tl_tally *tally)
{
    return tl_phrase("%s", tally->cause == TL_REACHED
                               ? "no start leads to the walkable ground"
                               : "there is no way back to a start from the ground");
}

/* In an editor, people wall off roofs and scenery rather than block every cell of them. */
bool tl_check_unreachable_areas(tl_check *check)
{
    if (!check->level->own_art || tl_rule_asked_for(check->validator, check->rule))
        note_cells(check, TL_ALL_SIDES, TL_REACHED);
    return tl_report_causes(check, lacking);
}

bool tl_check_one_way_traps(tl_check *check)
{
    if (check->level->one_way)
        note_cells(check, check->level->grips ? TL_RESTED : TL_REACHED, TL_RETURNS);
    return tl_report_causes(check, lacking);
}

static tl_hint disconnected(const tl_check *check, TL_UNUSED const tl_tally *tally)
{
    const tl_level_object *first = check->level->first_start;
    return tl_phrase("start with no way to and from the one at %d,%d", first->x, first->y);
}

/* Where there are links, the way may well lead through them. */
bool tl_check_starts_disconnected(tl_check *check)
{
    const tl_level *level = check->level;
    for (size_t i = 0; !level->links.size && i < level->spot_count; i++)
        if (level->spots[i].apart)
            tl_note_spot(check, 0, &level->spots[i]);
    return tl_report_causes(check, disconnected);
}

bool tl_check_unreachable_map(tl_check *check)
{
    const tl_level_object *door = check->level->missed_door;
    const tl_level *on = check->level->missed_on;
    if (!check->level->lost)
        return true;
    /* A map has at most one such finding, so a baseline knows it whichever door it names. */
    if (check->known.first != check->known.end) {
        check->validator->totals.known++;
        return true;
    }
    return tl_report_map(check, 0,
                         door ? tl_phrase("no start leads to this map: the link to it at %d,%d of "
                                          "%.100s is out of reach",
                                          door->x, door->y, *on->name ? on->name : on->file)
                              : tl_phrase("no start leads to this map"));
}

/* An unreadable map might lead anywhere, so with it no map counts as unreachable. */
static bool check_unread_targets(tl_check *check)
{
    if (tl_has_found(check->validator, TL_RULE_BROKEN_LINK))
        return true;
    for (size_t i = 0; i < TL_ITEMS(check->level->links, tl_link); i++) {
        const tl_link *link = &TL_ITEM(check->level->links, tl_link, i);
        if (link->spot && link->target && link->target->unreadable && link->target->quiet)
            tl_note_fault(check, link->spot,
                          tl_phrase("link to a map that cannot be read, so it is not checked "
                                    "that all maps can be reached"));
    }
    return tl_report_causes(check, NULL);
}

/* A finding that is waived, known or off explains nothing. */
static bool lack_of_start_is_explained(const tl_check *check)
{
    const tl_validator *v = check->validator;
    if (check->level->has_start)
        return tl_has_found(v, TL_RULE_OBJECT_BLOCKED) || tl_has_found(v, TL_RULE_OBJECT_OUTSIDE);
    return tl_has_found(v, TL_RULE_UNREACHABLE_MAP) ||
           (tl_has_found(v, TL_RULE_NO_START) &&
            v->settings->severities[TL_RULE_NO_START] >= v->settings->severities[check->rule]);
}

bool tl_check_unchecked(tl_check *check)
{
    const tl_level *level = check->level;
    const tl_level_object *item = NULL;
    for (size_t i = level->spot_count; i--;)
        item = level->spots[i].role == TL_ITEM ? &level->spots[i] : item;
    const bool startless = !level->first_start && !level->has_arrival;
    if (!check_unread_targets(check))
        return false;
    if (startless && level->guess && (level->has_start || tl_has_ways(level)))
        return tl_report_guess(level, check->validator);
    if (!level->plane || (!item && !tl_has_ways(level)) ||
        (startless ? lack_of_start_is_explained(check) : level->anything_solid))
        return true;
    return tl_report_map(
        check, item ? item->line : 0,
        tl_phrase("the map has %s, so it is not checked that its %s can be reached",
                  !startless           ? "nothing solid"
                  : level->has_start   ? "no start on open ground"
                  : tl_has_ways(level) ? "no start, nor a link that arrives on open ground"
                                       : "no start",
                  item ? "items" : "links"));
}

bool tl_check_no_start(tl_check *check)
{
    return check->level->has_start || check->level->has_arrival ||
           tl_report_map(
               check, 0,
               tl_phrase("the map has no start, so nothing is checked for being in reach"));
}

/* Merging one record, fact by fact and property by property. */
#include "diff/merge.h"
#include "map/references.h"

unsigned tl_lone_keeper(tl_roster_row row)
{
    bool ours = row.at[TL_OURS] != TL_ABSENT;
    bool theirs = row.at[TL_THEIRS] != TL_ABSENT;
    return row.at[TL_BASE] == TL_ABSENT || ours == theirs ? 0 : ours ? TL_OURS : TL_THEIRS;
}

static bool same_facts(const tl_facts *a, const tl_facts *b, size_t first, size_t end)
{
    while (first < end && tl_same_fact(a, b, first))
        first++;
    return first == end;
}

bool tl_same_record(const tl_facts *a, const tl_facts *b)
{
    return same_facts(a, b, 0, a->count) &&
           tl_same_properties(a, a->properties, b, b->properties) &&
           tl_same_properties(a, a->extras, b, b->extras);
}

bool tl_note_about(tl_merger *g, const tl_versions *v, const char *what)
{
    return what && tl_note_conflict(g, v->place, "%s%s%s%s: %s", v->kind, *v->name ? " \"" : "",
                                    v->name, *v->name ? "\"" : "", what);
}

bool tl_decide(tl_merger *g, const tl_versions *v, bool changed, tl_fate *fate)
{
    bool ours = v->has[TL_OURS];
    bool theirs = v->has[TL_THEIRS];
    *fate = (ours && theirs) || !v->has[TL_BASE] ? TL_KEPT
            : ours && changed                    ? TL_RESCUED
                                                 : TL_DROPPED;
    return *fate == TL_KEPT || !changed ||
           tl_note_about(g, v,
                         ours ? "ours has changed it, and theirs has removed it"
                              : "ours has removed it, and theirs has changed it");
}

static bool clash(tl_merger *g, const tl_versions *v, const char *sort, const char *key,
                  const tl_property *ours, const tl_property *theirs)
{
    tl_context *ctx = g->match.ctx;
    tl_output *out = tl_output_memory(ctx);
    if (!out)
        return false;
    tl_printf(out, "%s\"%s\"%s", sort, key, ours || theirs ? "" : " is changed on both sides");
    for (unsigned i = 0; i < 2 && (ours || theirs); i++) {
        tl_puts(out, i ? " in ours, and " : " is ");
        if (i ? theirs : ours)
            tl_put_json_value(out, i ? theirs : ours);
        tl_printf(out, "%s%s", (i ? theirs : ours) ? "" : "removed", i ? " in theirs" : "");
    }
    return tl_note_about(g, v, tl_output_text(out, g->match.pool));
}

static bool clash_of_facts(tl_merger *g, const tl_versions *v, size_t first, size_t end)
{
    const tl_facts *r = v->of;
    for (size_t i = first; i < end; i++) {
        const char *key = r[TL_OURS].facts[i].value.name;
        if (tl_same_fact(&r[TL_OURS], &r[TL_THEIRS], i))
            continue;
        bool shown = tl_fact_is_shown(&r[TL_OURS].facts[i]);
        const tl_property *ours = shown ? tl_shown_fact(&r[TL_OURS], i) : NULL;
        const tl_property *theirs = ours ? tl_shown_fact(&r[TL_THEIRS], i) : NULL;
        if ((shown && !theirs) || !clash(g, v, "", key, ours, theirs))
            return false;
    }
    return true;
}

/* Where a value that is taken into the merged map comes from. */
typedef struct {
    tl_merger *merger;
    const tl_versions *versions;
    unsigned side;
    bool fresh; /* it is not in the base, and so must not lead to what is removed */
} taken_value;

static bool give_merged_id(void *user, tl_property *reference)
{
    const taken_value *from = user;
    tl_merger *g = from->merger;
    const tl_match *m = &g->match;
    uint32_t row = tl_match_object_row(m, from->side, reference->number);
    if (row != TL_ABSENT && g->objects[row] != TL_DROPPED)
        reference->number = g->object_ids[row];
    else if (row != TL_ABSENT && from->fresh)
        return tl_note_about(
            g, from->versions,
            tl_pool_printf(m->ctx, m->pool,
                           "\"%s\" refers to object %.0f, which the other side has removed",
                           reference->name, reference->number));
    return true;
}

/* Whether theirs has added an object with this id, which gets another. */
static bool is_renumbered(const tl_merger *g, double number)
{
    uint32_t row = tl_match_object_row(&g->match, TL_THEIRS, number);
    return row != TL_ABSENT && g->objects[row] != TL_DROPPED && g->object_ids[row] != number &&
           row >= g->match.objects.counts[TL_BASE];
}

/* A number in a value of theirs that may name an object whose id changes, although it is not marked
 * as a reference; or 0. It may stand in a text that has only numbers. What is as in `base`, which
 * may be NULL, is older than the object. */
static double find_mention(const tl_merger *g, const tl_property *p, const tl_property *base)
{
    bool old = base && base->type == p->type;
    if (p->inherited || tl_is_reference(p))
        return 0;
    if (p->type == TL_NUMBER)
        return !(old && base->number == p->number) && is_renumbered(g, p->number) ? p->number : 0;
    if (p->type == TL_TEXT && !p->text[strspn(p->text, "0123456789,; #")] &&
        !(old && !strcmp(base->text, p->text))) {
        for (char *at = (char *)p->text; *(at += strspn(at, ",; #"));) {
            double number = (double)strtoull(at, &at, 10);
            if (is_renumbered(g, number))
                return number;
        }
    }
    double found = 0;
    for (size_t i = 0; found == 0 && i < p->member_count; i++)
        found = find_mention(g, &p->members[i],
                             old && p->type == TL_RECORD
                                 ? tl_property_find(tl_members(base), p->members[i].name)
                                 : NULL);
    return found;
}

static bool check_mentions(tl_merger *g, const tl_versions *v,
                           const tl_properties lists[TL_MOST_SIDES])
{
    bool ok = true;
    for (size_t i = 0; ok && i < lists[TL_THEIRS].count; i++) {
        const tl_property *p = &lists[TL_THEIRS].items[i];
        double id = find_mention(g, p, tl_property_find(lists[TL_BASE], p->name));
        ok = id == 0 ||
             tl_note_about(g, v,
                           tl_pool_printf(
                               g->match.ctx, g->match.pool,
                               "the %.0f in the property \"%s\" may name the object of theirs that "
                               "now has the id %u; if so, change it",
                               id, p->name,
                               g->object_ids[tl_match_object_row(&g->match, TL_THEIRS, id)]));
    }
    return ok;
}

/* How the file was saved is as in ours, but for what a person has set. */
static bool stays_ours(const tl_property *extra)
{
    static const char *const settings[] = {"editorsettings", "compressionlevel", NULL};
    return extra && tl_is_bookkeeping(extra) && tl_find_word(extra->name, settings) < 0;
}

/* The side whose version counts, or TL_BASE if they conflict. */
static unsigned choose(const tl_versions *v, const tl_property *const p[TL_MOST_SIDES])
{
    const tl_facts *r = v->of;
    if (!v->has[TL_OURS] || !v->has[TL_THEIRS])
        return v->has[TL_OURS] ? TL_OURS : TL_THEIRS;
    /* The file is saved as ours was, but no id that either side has given may be given again. */
    if (p[TL_THEIRS] && tl_has_type(p[TL_THEIRS], "counter"))
        return p[TL_OURS] && p[TL_OURS]->number < p[TL_THEIRS]->number ? TL_THEIRS : TL_OURS;
    for (unsigned side = 0; side < TL_MOST_SIDES; side++)
        if (stays_ours(p[side]))
            return TL_OURS;
    if (tl_same_property(&r[TL_OURS], p[TL_OURS], &r[TL_THEIRS], p[TL_THEIRS]) ||
        tl_same_property(&r[TL_THEIRS], p[TL_THEIRS], &r[TL_BASE], p[TL_BASE]))
        return TL_OURS;
    return tl_same_property(&r[TL_OURS], p[TL_OURS], &r[TL_BASE], p[TL_BASE]) ? TL_THEIRS : TL_BASE;
}

static bool are_records(const tl_property *const p[TL_MOST_SIDES])
{
    for (unsigned side = 0; side < TL_MOST_SIDES; side++)
        if (p[side] ? p[side]->type != TL_RECORD : side != TL_BASE)
            return false;
    return !strcmp(p[TL_OURS]->class_name, p[TL_THEIRS]->class_name);
}

/* `sort` is what a conflict calls one of them. */
static bool merge_properties(tl_merger *g, const tl_versions *v, const char *sort,
                             const tl_properties lists[TL_MOST_SIDES], tl_properties *merged)
{
    size_t most = lists[TL_OURS].count + lists[TL_THEIRS].count;
    tl_property *items =
        most ? tl_pool_alloc(g->match.ctx, g->match.pool, most, sizeof *items) : NULL;
    const tl_property *p[TL_MOST_SIDES];
    bool ok = items || !most;
    *merged = (tl_properties){items};
    for (size_t next[TL_MOST_SIDES] = {0};
         ok && items && tl_next_properties(lists, TL_MOST_SIDES, next, p);) {
        unsigned side = choose(v, p);
        if (side == TL_BASE && are_records(p)) {
            tl_properties members[TL_MOST_SIDES] = {0};
            tl_properties all;
            for (unsigned i = p[TL_BASE] ? 0 : 1; i < TL_MOST_SIDES; i++)
                members[i] = (tl_properties){p[i]->members, p[i]->member_count};
            ok = merge_properties(g, v, sort, members, &all);
            items[merged->count] = *p[TL_OURS];
            items[merged->count].members = all.items;
            items[merged->count++].member_count = all.count;
            continue;
        }
        const tl_property *any = p[TL_OURS] ? p[TL_OURS] : p[TL_THEIRS];
        /* What is inherited clashes where it comes from. */
        bool inherited =
            (!p[TL_OURS] || p[TL_OURS]->inherited) && (!p[TL_THEIRS] || p[TL_THEIRS]->inherited);
        ok = side != TL_BASE || inherited || clash(g, v, sort, any->name, p[TL_OURS], p[TL_THEIRS]);
        side = TL_MAX(side, TL_OURS);
        if (ok && p[side]) {
            tl_properties value = {p[side], 1};
            taken_value from = {g, v, side,
                                !tl_same_property(&v->of[side], p[side], v->of, p[TL_BASE])};
            ok = tl_renumber_references(g->match.ctx, g->match.pool, &value, give_merged_id, &from);
            items[merged->count++] = *value.items;
        }
    }
    return ok;
}

uint32_t tl_highest_extra(const tl_merger *g, const char *key)
{
    uint32_t highest = 0;
    for (uint32_t side = 0, number = 0; side < TL_MOST_SIDES; side++)
        if (tl_property_index(tl_property_find(g->match.sides[side].map->extras, key), &number))
            highest = TL_MAX(highest, number);
    return highest;
}

bool tl_merge_record(tl_merger *g, const tl_versions *v, tl_facts *merged)
{
    const tl_facts *r = v->of;
    bool both = v->has[TL_OURS] && v->has[TL_THEIRS];
    *merged = r[v->has[TL_OURS] ? TL_OURS : TL_THEIRS];
    for (size_t first = 0, end = 0; both && first < merged->count; first = end) {
        for (end++; end < merged->count && merged->facts[end].field->flags & TL_TIED;)
            end++;
        merged->side = TL_OURS;
        if (same_facts(&r[TL_OURS], &r[TL_THEIRS], first, end) ||
            (v->has[TL_BASE] && same_facts(r, &r[TL_THEIRS], first, end)))
            continue;
        if (!v->has[TL_BASE] || !same_facts(r, &r[TL_OURS], first, end)) {
            if (!clash_of_facts(g, v, first, end))
                return false;
            continue;
        }
        merged->side = TL_THEIRS;
        for (const tl_fact *f = &merged->facts[first]; f < &merged->facts[end]; f++)
            memcpy((char *)&merged->as + f->offset, (const char *)&r[TL_THEIRS].as + f->offset,
                   f->size);
    }
    tl_properties lists[TL_MOST_SIDES] = {0};
    tl_properties extras[TL_MOST_SIDES] = {0};
    for (unsigned side = 0; side < TL_MOST_SIDES; side++) {
        if (v->has[side]) {
            lists[side] = r[side].properties;
            extras[side] = r[side].extras;
        }
    }
    return check_mentions(g, v, lists) &&
           merge_properties(g, v, "the property ", lists, &merged->properties) &&
           merge_properties(g, v, "", extras, &merged->extras);
}

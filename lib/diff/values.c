/* When two facts or properties mean the same, and how they are shown. */
#include "diff/facts.h"

static bool same_text(const char *a, const char *b)
{
    return !strcmp(a ? a : "", b ? b : "");
}

/* One file, or the same place beside each side's map. */
bool tl_same_path(const tl_match *m, unsigned a, const char *of_a, unsigned b, const char *of_b)
{
    if (same_text(of_a, of_b) || same_text(of_a, "") || same_text(of_b, ""))
        return same_text(of_a, of_b);
    TL_OWNED(tl_pool) pool = {0};
    bool same = false;
    for (unsigned beside = 0; !same && beside < 2; beside++) {
        const char *first =
            tl_path_from(m->ctx, &pool, beside ? m->sides[a].map->source : "/", of_a);
        const char *second =
            tl_path_from(m->ctx, &pool, beside ? m->sides[b].map->source : "/", of_b);
        same = first && second && !strcmp(first, second);
    }
    return same;
}

/* Tiled's JSON does not say what type a class's members have, nor a plain map any property's. */
static bool same_value(const tl_facts *a, const tl_property *x, const tl_facts *b,
                       const tl_property *y, bool typed)
{
    if (x->type != y->type || x->member_count != y->member_count ||
        (typed &&
         (!same_text(x->editor_type, y->editor_type) || !same_text(x->class_name, y->class_name))))
        return false;
    if (x->type == TL_TEXT)
        return tl_property_is_path(x) ? tl_same_path(a->match, a->side, x->text, b->side, y->text)
                                      : same_text(x->text, y->text);
    if (tl_is_reference(x) && tl_is_reference(y)) {
        uint32_t first = tl_match_object_row(a->match, a->side, x->number);
        uint32_t second = tl_match_object_row(a->match, b->side, y->number);
        if (first != TL_ABSENT && second != TL_ABSENT)
            return first == second;
    }
    for (size_t i = 0; i < x->member_count; i++)
        if (!same_text(x->members[i].name, y->members[i].name) ||
            !same_value(a, &x->members[i], b, &y->members[i], typed && x->type == TL_LIST))
            return false;
    return x->number == y->number;
}

bool tl_same_property(const tl_facts *a, const tl_property *of_a, const tl_facts *b,
                      const tl_property *of_b)
{
    const tl_match *m = a->match;
    if (!of_a || !of_b)
        return of_a == of_b;
    bool merging = m->count == TL_MOST_SIDES;
    return (!merging || of_a->inherited == of_b->inherited) &&
           same_value(a, of_a, b, of_b, merging || !m->plain);
}

bool tl_same_properties(const tl_facts *a, tl_properties of_a, const tl_facts *b,
                        tl_properties of_b)
{
    const tl_property *pair[2];
    for (size_t next[2] = {0}; tl_next_properties((tl_properties[]){of_a, of_b}, 2, next, pair);)
        if (!tl_is_bookkeeping(pair[!pair[0]]) && !tl_same_property(a, pair[0], b, pair[1]))
            return false;
    return true;
}

/* One side's record, somewhere in a list that is a fact. */
typedef struct {
    const tl_facts *facts;
    const char *item;
    tl_point shift;
} listed;

static bool same_field(const tl_field *field, const listed of[2])
{
    if (field->type == TL_ART_FIELD) {
        tl_tile_ref tiles[2];
        for (unsigned i = 0; i < 2; i++) {
            const tl_facts *r = of[i].facts;
            tiles[i] = *(const tl_tile_ref *)tl_field_at(field, of[i].item);
            tiles[i].art = tiles[i].art ? r->match->arts.row_of[r->side][tiles[i].art - 1] + 1 : 0;
        }
        return !memcmp(&tiles[0], &tiles[1], sizeof *tiles);
    }
    if (field->type < TL_EXTRAS_FIELD) {
        char colors[2][10];
        tl_property values[2];
        for (unsigned i = 0; i < 2; i++) {
            values[i] = tl_field_value(field, of[i].item, colors[i]);
            values[i].number += field->flags & TL_ACROSS ? of[i].shift.x
                                : field->flags & TL_DOWN ? of[i].shift.y
                                                         : 0;
        }
        return same_value(of[0].facts, &values[0], of[1].facts, &values[1], false);
    }
    const tl_list a = tl_field_items(field, of[0].item);
    const tl_list b = tl_field_items(field, of[1].item);
    if (!field->record)
        return tl_same_properties(of[0].facts, (tl_properties){a.items, a.count}, of[1].facts,
                                  (tl_properties){b.items, b.count});
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++) {
        listed inner[] = {of[0], of[1]};
        inner[0].item = (const char *)a.items + i * field->record->size;
        inner[1].item = (const char *)b.items + i * field->record->size;
        for (const tl_field *f = field->record->fields; same && f->key; f++)
            same = f->flags & TL_NO_FACT || same_field(f, inner);
    }
    return same;
}

bool tl_same_fact(const tl_facts *a, const tl_facts *b, size_t index)
{
    const tl_fact *x = &a->facts[index];
    const tl_fact *y = &b->facts[index];
    if (x->field->type == TL_LIST_FIELD) {
        size_t record = x->offset - x->field->offset;
        return same_field(x->field, (listed[]){{a, (const char *)&a->as + record, x->shift},
                                               {b, (const char *)&b->as + record, y->shift}});
    }
    if (x->identity)
        return x->identity == y->identity;
    return (a->match->count < TL_MOST_SIDES && (x->unsaid || y->unsaid)) ||
           same_value(a, &x->value, b, &y->value, false);
}

const char *tl_flips_name(uint32_t flips)
{
    static const char *const names[] = {
        "",          " mirrored diagonally", " upside down",  " turned left",
        " mirrored", " turned right",        " turned round", " mirrored antidiagonally"};
    return flips & TL_TURN_120 ? " turned on its hexagon" : names[flips >> 1 & 7];
}

const char *tl_tile_name(const tl_match *m, uint32_t art, uint32_t id, uint32_t flips)
{
    unsigned side = m->count - 1;
    while (m->arts.rows[art].at[side] == TL_ABSENT)
        side--;
    const tl_art *own = &m->sides[side].map->arts[m->arts.rows[art].at[side]];
    const tl_art_tile *tile = tl_art_find(own, id);
    const char *kind = !tile ? "" : *tile->kind ? tile->kind : tl_path_name(tile->picture.path);
    return tl_pool_printf(m->ctx, m->pool, "%s %u%s%s%s%s", own->name, id, *kind ? " (" : "", kind,
                          *kind ? ")" : "", tl_flips_name(flips));
}

const tl_property *tl_shown_property(const tl_facts *r, const tl_property *property)
{
    const tl_match *m = r->match;
    tl_property *shown = TL_POOL_DUP(m->ctx, m->pool, property, 1);
    if (!shown || !tl_property_is_path(shown))
        return shown;
    shown->text = tl_path_from(m->ctx, m->pool, m->sides[r->side].map->source, shown->text);
    return shown->text ? shown : NULL;
}

bool tl_fact_is_shown(const tl_fact *fact)
{
    return fact->field->type != TL_LIST_FIELD || !strcmp(fact->field->key, "points");
}

const tl_property *tl_shown_fact(const tl_facts *r, size_t index)
{
    const tl_match *m = r->match;
    const tl_fact *fact = &r->facts[index];
    const tl_shape *shape = &r->as.shape;
    tl_property value = fact->value;
    value.text = value.text ? value.text : "";
    if (fact->field->type == TL_COLOR_FIELD) {
        char color[10];
        (void)tl_field_value(fact->field, (const char *)&r->as + fact->offset - fact->field->offset,
                             color);
        value.text = tl_pool_copy(m->ctx, m->pool, color);
    } else if (fact->field->type == TL_ART_FIELD && shape->tile.art) {
        value.text = tl_tile_name(m, m->arts.row_of[r->side][shape->tile.art - 1], shape->tile.id,
                                  shape->tile.flips);
    } else if (fact->field->type == TL_LIST_FIELD) {
        size_t count = 2 * shape->point_count;
        tl_property *numbers = tl_pool_alloc(m->ctx, m->pool, count, sizeof *numbers);
        for (size_t i = 0; numbers && i < count; i++)
            numbers[i] = (tl_property){"", TL_NUMBER, NULL,
                                       i % 2 ? shape->points[i / 2].y : shape->points[i / 2].x};
        value = (tl_property){value.name, TL_LIST, numbers ? "" : NULL, 0, numbers, count};
    }
    return value.text ? tl_shown_property(r, &value) : NULL;
}

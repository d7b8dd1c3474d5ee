/* The differences in words: as text, Markdown and JSON. */
#include "base/text.h"
#include "diff/changes.h"

enum {
    MOST_TILES_IN_WORDS = 6,
    LONGEST_NAME = 200,     /* in characters; the rest is left out, except from JSON */
    MARKDOWN_BUDGET = 60000 /* GitHub takes no comment of more than 65536 characters */
};

static const char *const verbs[] = {"added", "removed", "moved", "changed"};

typedef struct {
    tl_output *out;
    bool markdown;
} printer;

/* Within <code>, GitHub makes no links or mentions; and no mark that could end it is left as is. */
static void put_text(const printer *p, const char *text)
{
    const char *end = text + strlen(text);
    for (size_t count = 0; text < end; count++) {
        const char *start = text;
        uint32_t c = tl_next_character(&text, end);
        if (count == LONGEST_NAME) {
            tl_puts(p->out, "...");
            return;
        }
        if (c == '\n')
            tl_puts(p->out, p->markdown ? "&#92;n" : "\\n");
        else if (c < ' ' || (c >= 0x7F && c < 0xA0) || c == TL_NOT_UTF8)
            tl_puts(p->out, "?");
        else if (p->markdown && c < 0x80 && strchr("<>&`*_[]|~\\$@!", (int)c))
            tl_printf(p->out, "&#%u;", c);
        else
            tl_put(p->out, start, (size_t)(text - start));
    }
}

static void put_name(const printer *p, const char *name, bool quoted)
{
    tl_puts(p->out, p->markdown ? "<code>" : quoted ? "\"" : "");
    put_text(p, name);
    tl_puts(p->out, p->markdown ? "</code>" : quoted ? "\"" : "");
}

static void put_value(const printer *p, const tl_property *value)
{
    enum { MOST_MEMBERS = 16 };
    if (!value) {
        tl_puts(p->out, "nothing");
    } else if (value->type == TL_TEXT) {
        put_name(p, value->text, true);
    } else if (value->type < TL_RECORD) {
        tl_put_json_value(p->out, value);
    } else {
        tl_puts(p->out, "(");
        for (size_t i = 0; i < TL_MIN(value->member_count, MOST_MEMBERS); i++) {
            tl_puts(p->out, i ? ", " : "");
            if (value->type == TL_RECORD) {
                put_name(p, value->members[i].name, false);
                tl_puts(p->out, " ");
            }
            put_value(p, &value->members[i]);
        }
        tl_puts(p->out, value->member_count > MOST_MEMBERS ? ", ...)" : ")");
    }
}

static tl_box place_of(const tl_change *change)
{
    return change->places[change->verb != TL_REMOVED];
}

static void put_title(const printer *p, const tl_change *change)
{
    if (change->topic == TL_ABOUT_OBJECT) {
        tl_puts(p->out, "object ");
        if (change->number)
            tl_printf(p->out, "%u ", change->number);
        if (strcmp(change->kind, TL_USUAL_KIND) != 0)
            put_name(p, change->kind, false);
        else if (!*change->name)
            tl_puts(p->out, "without a name");
        tl_puts(p->out, *change->name && strcmp(change->kind, TL_USUAL_KIND) != 0 ? " " : "");
    } else {
        tl_printf(p->out, "%s%s", change->kind, *change->name ? " " : "");
        if (!*change->name && change->number)
            tl_printf(p->out, " %u", change->number);
    }
    if (*change->name)
        put_name(p, change->name, true);
}

static void put_detail(const printer *p, const tl_change *change, const tl_detail *d)
{
    if (d->runs) {
        for (unsigned side = 0; side < 2; side++) {
            if (d->values[side])
                put_name(p, d->values[side]->text, false);
            tl_printf(p->out, "%s%s", d->values[side] ? "" : "nothing", side ? "" : " -> ");
        }
        if (d->values[0] && d->values[1] && !strcmp(d->values[0]->text, d->values[1]->text))
            tl_puts(p->out, ", stacked or placed differently");
        if (change->detail_count > 1)
            tl_printf(p->out, " (%zu)", d->cells);
        return;
    }
    tl_puts(p->out, d->of_user ? "property " : "");
    put_name(p, d->key, d->of_user);
    if (!d->values[TL_OLD] && !d->values[TL_NEW]) {
        tl_puts(p->out, " changed");
        return;
    }
    tl_puts(p->out, change->verb <= TL_REMOVED ? " = " : " ");
    if (change->verb > TL_REMOVED) {
        put_value(p, d->values[TL_OLD]);
        tl_puts(p->out, " -> ");
    }
    put_value(p, d->values[change->verb != TL_REMOVED]);
}

static void put_what(const printer *p, const tl_comparison *found, const tl_change *change)
{
    tl_box at = place_of(change);
    tl_box was = change->places[TL_OLD];
    const char *unit = found->paintings ? "pixel" : "cell";
    bool of_cells = change->topic == TL_ABOUT_CELLS || change->topic == TL_ABOUT_COLLISION;
    if (of_cells)
        tl_printf(p->out, "%zu %s%s", change->cells, unit, TL_PLURAL(change->cells));
    else
        tl_puts(p->out, change->topic == TL_ABOUT_ART ? "looks different" : verbs[change->verb]);
    if (change->topic == TL_ABOUT_ART && change->cells)
        tl_printf(p->out, " in %zu place%s, first", change->cells, TL_PLURAL(change->cells));
    bool travelled = change->verb > TL_REMOVED && (was.left != at.left || was.top != at.top);
    if (travelled)
        tl_printf(p->out, "%s from %lld,%lld", change->verb == TL_MOVED ? "" : " and moved",
                  (long long)was.left, (long long)was.top);
    if (!tl_box_empty(at))
        tl_printf(p->out, " %s %lld,%lld", travelled ? "to" : "at", (long long)at.left,
                  (long long)at.top);
    if (of_cells && change->cells > 1)
        tl_printf(p->out, " (%lldx%lld)", (long long)(at.right - at.left),
                  (long long)(at.bottom - at.top));
    size_t shown = of_cells ? TL_MIN(change->detail_count, MOST_TILES_IN_WORDS)
                   : travelled && change->verb == TL_MOVED ? 0
                                                           : change->detail_count;
    for (size_t i = 0; i < shown; i++) {
        tl_puts(p->out, i ? "; " : ": ");
        put_detail(p, change, &TL_ITEM(found->details, tl_detail, change->first_detail + i));
    }
    if (of_cells && shown < change->detail_count)
        tl_printf(p->out, "; and %zu more", change->detail_count - shown);
    if (of_cells && !shown)
        tl_puts(p->out, ": too many to list");
}

void tl_put_change_title(tl_output *out, const tl_change *change)
{
    put_title(&(printer){out}, change);
}

void tl_put_change_text(tl_output *out, const tl_comparison *found, const tl_change *change)
{
    put_what(&(printer){out}, found, change);
}

static size_t count_about(const tl_comparison *found, tl_topic topic)
{
    size_t count = 0;
    for (size_t i = 0; i < TL_ITEMS(found->changes, tl_change); i++)
        count += TL_ITEM(found->changes, tl_change, i).topic == topic;
    return count;
}

void tl_put_change_counts(tl_output *out, const tl_comparison *found, const char *lead)
{
    size_t objects = count_about(found, TL_ABOUT_OBJECT);
    if (found->changed_cells)
        tl_printf(out, "%s%zu %s%s", lead, found->changed_cells,
                  found->paintings ? "pixel" : "cell", TL_PLURAL(found->changed_cells));
    if (objects)
        tl_printf(out, "%s%zu object%s", found->changed_cells ? " and " : lead, objects,
                  TL_PLURAL(objects));
    tl_puts(out, found->changed_cells || objects ? " changed" : "");
}

static void put_heading(const printer *p, const tl_comparison *found)
{
    tl_puts(p->out, p->markdown ? "### " : "");
    put_name(p, found->name, false);
    tl_put_change_counts(p->out, found, ": ");
    tl_puts(p->out, "\n");
    tl_puts(p->out, p->markdown ? "\n" : "");
}

static void put_entry(const printer *p, const tl_comparison *found, const tl_change *change)
{
    tl_puts(p->out, p->markdown ? "- " : "  ");
    put_title(p, change);
    tl_puts(p->out, ": ");
    put_what(p, found, change);
    tl_puts(p->out, "\n");
}

/* Writes a heading, or else an entry, unless it is past what is left of the budget. */
static bool put_within(tl_output *out, size_t *budget, const tl_comparison *found,
                       const tl_change *change)
{
    tl_context scratch = {0};
    printer p = {tl_output_memory(&scratch), true};
    size_t size = 0;
    if (p.out && change)
        put_entry(&p, found, change);
    else if (p.out)
        put_heading(&p, found);
    const uint8_t *bytes = p.out ? tl_output_bytes(p.out, &size) : NULL;
    bool fits = bytes && size <= *budget;
    if (fits) {
        tl_put(out, bytes, size);
        *budget -= size;
    }
    if (p.out)
        tl_output_close(p.out, false);
    return fits;
}

/* Each map has an equal share of what is left. */
static void put_markdown(const tl_diff *diff, tl_output *out)
{
    enum { LEAST_SHARE = 1000, CLOSING = 64 };
    size_t total = TL_ITEMS(diff->comparisons, tl_comparison);
    size_t left = MARKDOWN_BUDGET;
    size_t done = 0;
    for (; done < total && left >= LEAST_SHARE + CLOSING; done++) {
        const tl_comparison *found = &TL_ITEM(diff->comparisons, tl_comparison, done);
        size_t share = TL_MAX((left - CLOSING) / (total - done), LEAST_SHARE);
        size_t count = TL_ITEMS(found->changes, tl_change);
        size_t shown = 0;
        left -= share + CLOSING;
        if (!put_within(out, &share, found, NULL))
            break;
        while (shown < count &&
               put_within(out, &share, found, &TL_ITEM(found->changes, tl_change, shown)))
            shown++;
        if (shown < count)
            tl_printf(out, "- and %zu more\n", count - shown);
        tl_puts(out, "\n");
        left += share;
    }
    if (done < total)
        tl_printf(out, "And %zu more.\n", total - done);
    if (!total)
        tl_puts(out, "No map has changed.\n");
}

static void put_json_box(tl_json_out *in, tl_box box)
{
    TL_JSON_PUT_NAMED(in, {"x", box.left}, {"y", box.top}, {"width", box.right - box.left},
                      {"height", box.bottom - box.top});
}

static void put_json_detail(tl_json_out *details, const tl_detail *d)
{
    TL_JSON_OBJECT(object, details, NULL, TL_IN_LINE);
    if (d->key)
        tl_json_put_text(&object, d->of_user ? "property" : "field", d->key);
    for (unsigned side = 0; side < 2; side++) {
        if (d->values[side])
            tl_json_put_value(&object, side ? "to" : "from", d->values[side]);
        else
            tl_puts(tl_json_member(&object, side ? "to" : "from"), "null");
    }
    if (d->runs) {
        tl_json_put_int(&object, "count", (int64_t)d->cells);
        TL_JSON_LIST(runs, &object, "runs", TL_IN_LINE);
        for (size_t i = 0; i < d->run_count; i++)
            TL_JSON_PUT_INTS(&runs, NULL, d->runs[i].x, d->runs[i].y, d->runs[i].length);
    }
}

static void put_json_change(tl_json_out *list, const tl_comparison *found, const tl_change *change)
{
    TL_JSON_OBJECT(object, list, NULL, TL_IN_LINE);
    TL_JSON_PUT_NAMED(&object, {"file", .text = found->name},
                      {"change", .text = verbs[change->verb]}, {"kind", .text = change->kind},
                      {"name", .text = change->name});
    if (change->number)
        tl_json_put_int(&object, change->topic == TL_ABOUT_OBJECT ? "id" : "number",
                        change->number);
    if (!tl_box_empty(place_of(change)))
        put_json_box(&object, place_of(change));
    if (change->topic == TL_ABOUT_OBJECT && change->verb > TL_REMOVED) {
        TL_JSON_OBJECT(before, &object, "before", TL_IN_LINE);
        put_json_box(&before, change->places[TL_OLD]);
    }
    if (change->cells)
        tl_json_put_int(&object, "count", (int64_t)change->cells);
    TL_JSON_LIST(details, &object, "details", TL_IN_LINE);
    for (size_t i = 0; i < change->detail_count; i++)
        put_json_detail(&details, &TL_ITEM(found->details, tl_detail, change->first_detail + i));
}

static void put_json(const tl_diff *diff, tl_output *out)
{
    static const char *const lists[TL_TOPICS] = {"maps",      "tilesets", "layers", "cells",
                                                 "collision", "objects",  "art"};
    const tl_comparison *all = diff->comparisons.data;
    size_t total = TL_ITEMS(diff->comparisons, tl_comparison);
    size_t cells = 0;
    for (size_t i = 0; i < total; i++)
        cells += all[i].changed_cells;
    TL_JSON_FILE(root, out, TL_ON_LINES);
    tl_json_put_flag(&root, "equal", !total);
    tl_json_put_int(&root, "changed_cells", (int64_t)cells);
    tl_json_out list = tl_json_open_list(&root, "files", TL_ON_LINES);
    for (size_t i = 0; i < total; i++) {
        const tl_change *first = all[i].changes.data;
        TL_JSON_OBJECT(file, &list, NULL, TL_IN_LINE);
        TL_JSON_PUT_NAMED(
            &file, {"file", .text = all[i].name},
            {"change", .text = verbs[first->topic == TL_ABOUT_MAP ? first->verb : TL_CHANGED]},
            {"changed_cells", (int64_t)all[i].changed_cells});
    }
    tl_json_close(&list);
    for (unsigned topic = 0; topic < TL_TOPICS; topic++) {
        list = tl_json_open_list(&root, lists[topic], TL_ON_LINES);
        for (size_t i = 0; i < total; i++)
            for (size_t k = 0; k < TL_ITEMS(all[i].changes, tl_change); k++)
                if (TL_ITEM(all[i].changes, tl_change, k).topic == topic)
                    put_json_change(&list, &all[i], &TL_ITEM(all[i].changes, tl_change, k));
        tl_json_close(&list);
    }
}

void tl_diff_write(const tl_diff *diff, tl_diff_format format, tl_output *out)
{
    if (format != TL_DIFF_TEXT)
        (format == TL_DIFF_JSON ? put_json : put_markdown)(diff, out);
    for (size_t i = 0; format == TL_DIFF_TEXT && i < TL_ITEMS(diff->comparisons, tl_comparison);
         i++) {
        const tl_comparison *found = &TL_ITEM(diff->comparisons, tl_comparison, i);
        put_heading(&(printer){out}, found);
        for (size_t k = 0; k < TL_ITEMS(found->changes, tl_change); k++)
            put_entry(&(printer){out}, found, &TL_ITEM(found->changes, tl_change, k));
    }
}

/* The long lists of a layer, tiles and values, from and to text. They are nearly all of a project,
 * and so they get no tree. */
#include "base/escape.h"
#include "ldtk/level.h"
#include <math.h>

enum { VALUES_PER_LINE = 35, LONGEST_NUMBER = 40 };

static inline const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && (uint8_t)*at <= ' ')
        at++;
    return at;
}

/* These step past what they read, and give NULL if something else is there. */
static inline const char *take(const char *at, const char *end, char c)
{
    if (at && at < end && *at == c)
        return at + 1;
    at = at ? skip_blanks(at, end) : end;
    return at < end && *at == c ? at + 1 : NULL;
}

/* Any value that is not a small whole number. What is no number is NAN. */
static const char *take_other(const char *at, const char *end, double *number)
{
    const tl_span value = tl_span_at(at, end);
    cJSON *parsed = cJSON_ParseWithLength(at, tl_span_size(value));
    *number = cJSON_GetNumberValue(parsed);
    const char *next = parsed ? value.end : NULL;
    cJSON_Delete(parsed);
    return next;
}

static inline const char *take_number(const char *at, const char *end, double *number)
{
    const char *start = skip_blanks(at, end);
    const char *digits = start + (start < end && *start == '-');
    uint32_t sum = 0;
    for (at = digits; at < end && (uint8_t)(*at - '0') <= 9; at++)
        sum = sum * 10 + (uint32_t)(*at - '0');
    if (at == digits || at - digits > 9 || at == end || *at == '.' || (*at | ' ') == 'e')
        return take_other(start, end, number);
    *number = digits > start ? -(int32_t)sum : (int32_t)sum;
    return at;
}

/* A number, or a list of which the first two are kept. */
static inline const char *take_value(const char *at, const char *end, double pair[2])
{
    pair[1] = NAN;
    at = skip_blanks(at, end);
    if (at == end || *at != '[')
        return take_number(at, end, pair);
    pair[0] = NAN;
    const char *next = take(++at, end, ']');
    for (size_t i = 0; !next; i++) {
        if (!(at = take_number(at, end, i < 2 ? &pair[i] : &(double){0})))
            return NULL;
        if (!(next = take(at, end, ',')))
            return take(at, end, ']');
        at = next;
        next = NULL;
    }
    return next;
}

static inline int32_t whole(double number)
{
    return fabs(number) <= INT32_MAX && number == (int32_t)number ? (int32_t)number
                                                                  : TL_LDTK_ABSENT;
}

static inline void set_member(tl_ldtk_tile *tile, const char *key, size_t size,
                              const double pair[2])
{
    if (size == 2 && !memcmp(key, "px", 2)) {
        memcpy(tile->px, pair, sizeof tile->px);
    } else if ((size == 3 && !memcmp(key, "src", 3)) || (size == 1 && *key == 'd')) {
        int32_t *to = size == 1 ? tile->made : tile->src;
        to[0] = whole(pair[0]);
        to[1] = whole(pair[1]);
    } else if (size == 1 && (*key == 'f' || *key == 't')) {
        *(*key == 'f' ? &tile->flips : &tile->id) = whole(pair[0]);
    } else if (size == 1 && *key == 'a') {
        tile->alpha = pair[0];
    }
}

static const char *take_tile(const char *at, const char *end, tl_ldtk_tile *tile)
{
    *tile = (tl_ldtk_tile){{NAN, NAN},     1, {TL_LDTK_ABSENT, TL_LDTK_ABSENT},
                           TL_LDTK_ABSENT, 0, {TL_LDTK_ABSENT, TL_LDTK_ABSENT}};
    for (const char *next = take(at, end, '{'); next; next = take(at, end, ',')) {
        const char *key = take(next, end, '"');
        if (!key)
            return take(next, end, '}');
        for (at = key; at < end && *at != '"';)
            at++;
        const size_t size = (size_t)(at - key);
        double pair[2];
        if (!(at = take(at + (at < end), end, ':')) || !(at = take_value(at, end, pair)))
            return NULL;
        set_member(tile, key, size, pair);
    }
    return take(at, end, '}');
}

tl_place tl_ldtk_tile_place(const tl_json *json, const cJSON *layer, const char *key, size_t index)
{
    tl_scanner s;
    tl_member m = {0};
    if (!tl_json_scan(json, layer, key, &s))
        return tl_json_place(json, layer);
    for (size_t i = 0; i <= index && tl_span_next((tl_span){s.at, s.end}, &m); i++) {
    }
    for (const char *at = s.at; m.start && at < m.start; at++)
        s.place.line += tl_ends_line(at, s.end);
    return s.place;
}

bool tl_ldtk_scan_tiles(const tl_json *json, const cJSON *layer, const char *key, tl_buffer *tiles)
{
    tl_scanner s;
    tiles->size = 0;
    if (!tl_ldtk_first(layer, key))
        return true;
    if (!tl_json_scan(json, layer, key, &s))
        return false;
    const char *at = NULL;
    for (const char *next = s.at + 1; next; next = take(at, s.end, ',')) {
        tl_ldtk_tile *tile = tl_buffer_grow(json->ctx, tiles, sizeof *tile);
        if (!tile)
            return false;
        at = take_tile(next, s.end, tile);
    }
    return take(at, s.end, ']') ||
           tl_fail(json->ctx,
                   tl_ldtk_tile_place(json, layer, key, TL_ITEMS(*tiles, tl_ldtk_tile) - 1),
                   "not valid JSON in this tile; look for a stray or missing comma, or a wrong "
                   "quote");
}

bool tl_ldtk_scan_values(const tl_json *json, const cJSON *layer, const tl_ldtk_grid *grid,
                         tl_buffer *values)
{
    const size_t area = (size_t)(grid->width * grid->height);
    size_t found = 0;
    tl_scanner s;
    values->size = 0;
    if (!tl_json_scan(json, layer, "intGridCsv", &s))
        return false;
    tl_scan_char(&s, '[');
    return (area > (size_t)(s.end - s.at) ||
            (tl_buffer_grow(json->ctx, values, area * sizeof(uint32_t)) &&
             tl_scan_numbers(&s, values->data, area, &found))) &&
           ((found == area && tl_scan_char(&s, ']')) || tl_ldtk_wrong_count(&s, layer, grid));
}

bool tl_ldtk_wrong_count(const tl_scanner *scanner, const cJSON *layer, const tl_ldtk_grid *grid)
{
    return tl_fail(scanner->ctx, scanner->place,
                   "layer \"%s\" does not have %lldx%lld values; save it again from LDtk",
                   tl_ldtk_name(layer), (long long)grid->width, (long long)grid->height);
}

void tl_ldtk_patch_values(tl_patches *patches, const char *text, tl_span old,
                          const uint32_t *values, size_t count)
{
    size_t same = 0;
    for (tl_member m = {0}; tl_span_next(old, &m);)
        same++;
    /* While their number stays, the values keep their lines, whoever has written them. */
    if (same == count) {
        for (tl_member m = {0}; tl_span_next(old, &m);)
            tl_patch_int(patches, m.value, *values++);
        return;
    }
    const tl_span lead = count > VALUES_PER_LINE ? tl_span_lead(text, old.start) : (tl_span){0};
    tl_output *out = tl_patch(patches, old);
    tl_puts(out, "[");
    for (size_t i = 0; i < count; i += VALUES_PER_LINE) {
        tl_puts(out, i ? "," : "");
        tl_put_lead(out, lead, 1);
        tl_put_indices(out, values + i, TL_MIN(count - i, VALUES_PER_LINE));
    }
    tl_put_lead(out, lead, 0);
    tl_puts(out, "]");
}

/* Adds `before`, without its blanks if `tight`, and a number. */
static char *add_number(char *to, const char *before, bool tight, double number)
{
    for (; *before; before++)
        if (!tight || *before != ' ')
            *to++ = *before;
    if (number < 0)
        *to++ = '-';
    return tl_format_index(to, (uint32_t)fmin(fabs(number), UINT32_MAX));
}

static void put_tile(tl_output *out, const tl_ldtk_tile *t, bool tight)
{
    char text[8 * LONGEST_NUMBER];
    char *to = add_number(text, "{ \"px\": [", tight, t->px[0]);
    to = add_number(to, ",", tight, t->px[1]);
    to = add_number(to, "], \"src\": [", tight, t->src[0]);
    to = add_number(to, ",", tight, t->src[1]);
    to = add_number(to, "], \"f\": ", tight, t->flips);
    to = add_number(to, ", \"t\": ", tight, t->id);
    to = add_number(to, ", \"d\": [", tight, t->made[0]);
    if (t->made[1] != TL_LDTK_ABSENT)
        to = add_number(to, ",", tight, t->made[1]);
    to = add_number(to, "], \"a\": ", tight, 1);
    tl_put(out, text, (size_t)(to - text) - (t->alpha != 1));
    if (t->alpha != 1)
        tl_put_number(out, t->alpha);
    tl_puts(out, tight ? "}" : " }");
}

void tl_ldtk_patch_tiles(tl_patches *patches, const char *text, tl_span old, const tl_buffer *tiles)
{
    const size_t count = TL_ITEMS(*tiles, tl_ldtk_tile);
    const tl_span lead = tl_span_lead(text, old.start);
    tl_output *out = tl_patch(patches, old);
    tl_puts(out, "[");
    for (size_t i = 0; i < count; i++) {
        tl_puts(out, i ? "," : "");
        if (count > 1)
            tl_put_lead(out, lead, 1);
        put_tile(out, &TL_ITEM(*tiles, tl_ldtk_tile, i), !lead.start);
    }
    if (count > 1)
        tl_put_lead(out, lead, 0);
    tl_puts(out, "]");
}

/* JSON text into a tree whose objects know their lines. */
#include "base/json.h"
#include <errno.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    size_t offset;
    unsigned line;
} object_start;

/* The text that cJSON sees: each bulk array is replaced by [offset, line]. */
typedef struct {
    tl_json *json;
    const char *const *bulk_keys;
    tl_buffer text;
    tl_buffer objects; /* object_start */
    unsigned line;
} outline;

/* The end of the bracketed numbers that start at `at`; NULL if there is more than numbers. */
static const char *skip_numbers(const char *at, const char *end, unsigned *line)
{
    for (size_t depth = 0; at < end; at++) {
        /* Digits, signs and commas lie between '+' and '9'; pass them a block at a time. */
        for (uint8_t other = 0; end - at > 32; at += 32) {
            for (unsigned i = 0; i < 32; i++)
                other |= (uint8_t)(at[i] - '+') > '9' - '+';
            if (other)
                break;
        }
        while (at + 1 < end && (uint8_t)(*at - '+') <= '9' - '+')
            at++;
        if (*at == '"' || *at == '{' || *at == '}')
            return NULL;
        *line += tl_ends_line(at, end);
        depth += *at == '[';
        if (*at == ']' && !--depth)
            return at + 1;
    }
    return NULL;
}

TL_VECTORIZED static unsigned count_lines(const char *at, size_t size)
{
    unsigned count = 0;
    size_t i = 0;
    for (; i + 128 < size; i += 128) {
        uint8_t ends = 0;
        for (size_t k = i; k < i + 128; k++)
            ends += (uint8_t)((at[k] == '\n') | ((at[k] == '\r') & (at[k + 1] != '\n')));
        count += ends;
    }
    for (; i < size; i++)
        count += tl_ends_line(at + i, at + size);
    return count;
}

/* The end of the bracketed objects that start at `start`; NULL if there are none, or no end. */
static const char *skip_objects(const char *start, const char *end, unsigned *line)
{
    unsigned unused = 0;
    const char *at = tl_skip_space(start + 1, end, &unused);
    if (at == end || *at != '{')
        return NULL;
    do {
        at = memchr(at, '}', (size_t)(end - at));
        at = at ? tl_skip_space(at + 1, end, &unused) : end;
    } while (at < end && *at == ',');
    if (at == end || *at != ']')
        return NULL;
    *line += count_lines(start, (size_t)(at - start));
    return at + 1;
}

/* Its place in the list; or NULL. */
static const char *const *find_bulk_key(const outline *o, const char *key, size_t length)
{
    if (key == o->json->end) /* the file is cut off behind the quote */
        return NULL;
    for (const char *const *bulk = o->bulk_keys; bulk && *bulk; bulk++)
        if (**bulk == *key && *key != '{' && strlen(*bulk) == length && !memcmp(*bulk, key, length))
            return bulk;
    return NULL;
}

/* Copies up to the bulk array after the key that ends at `*at`, if one follows, and replaces it. */
static bool replace_bulk(outline *o, bool of_objects, const char **copied, const char **at)
{
    tl_context *ctx = o->json->ctx;
    const char *end = o->json->end;
    unsigned line = o->line;
    const char *start = tl_skip_space(*at, end, &line);
    if (start == end || *start != ':')
        return true;
    start = tl_skip_space(start + 1, end, &line);
    if (start == end || *start != '[')
        return true;
    unsigned last_line = line;
    const char *stop = (of_objects ? skip_objects : skip_numbers)(start, end, &last_line);
    if (!stop && of_objects)
        return true;
    o->line = last_line;
    if (!stop)
        return tl_fail(ctx, tl_at(o->json->name, o->line),
                       "the array from line %u is not closed, or holds more than numbers; mend it",
                       line);
    char marker[48];
    int length = snprintf(marker, sizeof marker, "[%td,%u]", start - o->json->text, line);
    if (!tl_buffer_add(ctx, &o->text, *copied, (size_t)(start - *copied)) ||
        !tl_buffer_add(ctx, &o->text, marker, (size_t)length))
        return false;
    char *newlines = tl_buffer_grow(ctx, &o->text, o->line - line);
    if (!newlines)
        return false;
    memset(newlines, '\n', o->line - line);
    *copied = *at = stop;
    return true;
}

static bool skip_string(outline *o, const char **at)
{
    const char *end = o->json->end;
    const char *next = *at;
    for (; next < end && *next != '"'; next++) {
        if (*next != '\\')
            continue;
        if (end - next >= 6 && !memcmp(next, "\\u0000", 6))
            return tl_fail(o->json->ctx, tl_at(o->json->name, o->line),
                           "a string holds a NUL character; remove the \\u0000");
        next += next + 1 < end;
    }
    *at = next < end ? next + 1 : end;
    return true;
}

/* Passes a string, and the bulk array after it if it is such a key. `*users_depth` is that of the
 * member "properties" while within one, and else 0. */
static bool pass_string(outline *o, size_t depth, size_t *users_depth, const char **copied,
                        const char **at)
{
    const char *key = *at;
    if (!skip_string(o, at))
        return false;
    size_t length = (size_t)(*at - key) - 1;
    if (*users_depth && depth > *users_depth)
        return true;
    *users_depth = length == 10 && !memcmp(key, "properties", length) ? depth : 0;
    const char *const *bulk = find_bulk_key(o, key, length);
    return !bulk || replace_bulk(o, bulk[1] && *bulk[1] == '{', copied, at);
}

static bool make_outline(outline *o)
{
    tl_context *ctx = o->json->ctx;
    const char *end = o->json->end;
    const char *copied = o->json->text;
    size_t depth = 0;
    size_t users_depth = 0;
    unsigned comma_line = 0;
    for (const char *at = copied; (at = tl_skip_space(at, end, &o->line)) < end;) {
        char c = *at++;
        bool closes = c == '}' || c == ']';
        if (closes && comma_line)
            return tl_fail(ctx, tl_at(o->json->name, comma_line),
                           "not valid JSON: a comma stands before a closing '%c'; remove it", c);
        comma_line = c == ',' ? o->line : 0;
        depth += c == '{' || c == '[';
        depth -= depth && closes;
        users_depth = depth < users_depth ? 0 : users_depth;
        if (depth > TL_MAX_NESTING)
            return tl_fail(ctx, tl_at(o->json->name, o->line),
                           "nested more than %d deep, which no map is; check the file",
                           TL_MAX_NESTING);
        const object_start start = {(size_t)(at - 1 - o->json->text), o->line};
        if ((c == '{' && !tl_buffer_add(ctx, &o->objects, &start, sizeof start)) ||
            (c == '"' && !pass_string(o, depth, &users_depth, &copied, &at)))
            return false;
    }
    return tl_buffer_add(ctx, &o->text, copied, (size_t)(end - copied)) &&
           tl_buffer_add(ctx, &o->text, "", 1);
}

static void number_objects(cJSON *node, const object_start **start)
{
    if (cJSON_IsObject(node)) {
        node->valuedouble = (double)(*start)->offset;
        node->valueint = (int)(*start)++->line;
    }
    for (cJSON *child = node->child; child; child = child->next)
        number_objects(child, start);
}

static bool parse_outline(outline *o)
{
    tl_json *json = o->json;
    const char *text = o->text.data;
    const char *stop = text;
    errno = 0;
    json->root = cJSON_ParseWithLengthOpts(text, o->text.size, &stop, true);
    if (!json->root && errno == ENOMEM)
        return tl_no_memory(json->ctx);
    if (!json->root) {
        unsigned line = 1;
        for (const char *at = text; at < stop; at++)
            line += tl_ends_line(at, text + o->text.size);
        while (*stop && stop > text && strchr("\r\n", *stop)) /* cJSON stops just past the fault */
            stop--;
        if (!*stop)
            return tl_fail(json->ctx, tl_at(json->name, line),
                           "the JSON ends too early; close its brackets, or restore the file");
        return tl_fail(json->ctx, tl_at(json->name, line),
                       "not valid JSON at \"%.*s\"; look for a comment, a stray or missing comma, "
                       "or a wrong quote",
                       (int)TL_MIN(strcspn(stop, "\r\n"), 20), stop);
    }
    const object_start *start = o->objects.data;
    if (!cJSON_IsObject(json->root) || !start)
        return tl_fail(json->ctx, tl_at(json->name, 1),
                       "this JSON is not an object; check that it is the right file");
    number_objects(json->root, &start);
    return true;
}

bool tl_json_parse(tl_context *ctx, const tl_input *input, const char *const *bulk_keys,
                   tl_json *json)
{
    *json = (tl_json){.ctx = ctx, .name = input->name};
    tl_lines lines;
    if (!tl_input_text(ctx, input, &lines))
        return false;
    json->text = lines.next;
    json->end = lines.end;
    outline o = {.json = json, .bulk_keys = bulk_keys, .line = 1};
    bool ok = make_outline(&o) && parse_outline(&o);
    TL_FREE_BUFFERS(&o.text, &o.objects);
    if (!ok)
        tl_json_free(json);
    return ok;
}

void tl_json_free(tl_json *json)
{
    cJSON_Delete(json->root);
    json->root = NULL;
}

tl_place tl_json_place(const tl_json *json, const cJSON *object)
{
    return tl_at(json->name, cJSON_IsObject(object) ? (unsigned)object->valueint : 0);
}

const char *tl_json_text(const cJSON *object, const char *key, const char *fallback)
{
    const char *text = cJSON_GetStringValue(tl_json_get(object, key));
    return text ? text : fallback;
}

bool tl_json_flag(const cJSON *object, const char *key)
{
    const cJSON *item = tl_json_get(object, key);
    const char *text = tl_json_text(object, key, "");
    return cJSON_IsTrue(item) || (cJSON_IsNumber(item) && item->valuedouble == 1) ||
           !strcmp(text, "1") || !strcmp(text, "true");
}

cJSON *tl_json_value(tl_context *ctx, const char *text)
{
    errno = 0;
    cJSON *value = cJSON_ParseWithOpts(text, NULL, true);
    if (!value && errno == ENOMEM)
        (void)tl_no_memory(ctx);
    else if (!value)
        tl_set_error(ctx, TL_INVALID, tl_in(NULL), "\"%.40s\" is not JSON; correct it", text);
    return value;
}

bool tl_json_number(const tl_json *json, const cJSON *object, const char *key, double *value)
{
    const cJSON *item = tl_json_get(object, key);
    if (!item)
        return true;
    double number = cJSON_GetNumberValue(item);
    int64_t whole = 0;
    if (cJSON_IsString(item) && tl_parse_int(item->valuestring, INT32_MIN, UINT32_MAX, &whole)) {
        number = (double)whole;
    } else if (cJSON_IsString(item)) {
        cJSON *parsed = tl_json_value(json->ctx, item->valuestring);
        if (!parsed && json->ctx->error.status == TL_NO_MEMORY)
            return false;
        number = cJSON_GetNumberValue(parsed);
        cJSON_Delete(parsed);
    }
    if (!isfinite(number))
        return tl_fail(json->ctx, tl_json_place(json, object), "\"%s\" is not a number; correct it",
                       key);
    *value = number;
    return true;
}

bool tl_json_int(const tl_json *json, const cJSON *object, const char *key, int64_t least,
                 int64_t most, int64_t *value)
{
    double number = 0;
    if (!tl_json_get(object, key))
        return true;
    if (!tl_json_number(json, object, key, &number))
        return false;
    if (number < (double)least || number > (double)most || number != (double)(int64_t)number)
        return tl_fail(json->ctx, tl_json_place(json, object),
                       "\"%s\" is %.15g; give a whole number from %lld to %lld", key, number,
                       (long long)least, (long long)most);
    *value = (int64_t)number;
    return true;
}

bool tl_json_need_int(const tl_json *json, const cJSON *object, const char *key, int64_t least,
                      int64_t most, int64_t *value)
{
    if (!tl_json_get(object, key))
        return tl_fail(json->ctx, tl_json_place(json, object), "\"%s\" is missing; add it", key);
    return tl_json_int(json, object, key, least, most, value);
}

bool tl_json_scan(const tl_json *json, const cJSON *object, const char *key, tl_scanner *scanner)
{
    const cJSON *marker = tl_json_get(object, key);
    /* A key spelled with escapes keeps its array, which must not pass for a marker. */
    double offset = cJSON_GetNumberValue(cJSON_GetArrayItem(marker, 0));
    const cJSON *line = cJSON_GetArrayItem(marker, 1);
    if (!cJSON_IsArray(marker) || !cJSON_IsNumber(line) ||
        !(offset >= 0 && offset < (double)(json->end - json->text)) ||
        json->text[(size_t)offset] != '[')
        return tl_fail(json->ctx, tl_json_place(json, object),
                       "\"%s\" is missing or is not an array of numbers; correct it", key);
    *scanner = (tl_scanner){json->ctx, json->text + (size_t)offset, json->end,
                            tl_at(json->name, (unsigned)line->valueint)};
    return true;
}

/* One layer as rows of numbers, the way spreadsheets and editors save them. */
#include "base/escape.h"
#include "formats/format.h"

typedef struct {
    size_t start;  /* in table.codes */
    size_t fields; /* empty ones too */
    size_t filled; /* up to the last that is not empty */
    unsigned line;
} row;

typedef struct {
    tl_context *ctx;
    const char *name;
    char separator;
    tl_buffer codes, rows;
    size_t width;
    bool sparse;           /* some empty cell plainly stands for 0 */
    unsigned blank_line;   /* the latest after the first row */
    unsigned inside_blank; /* one with rows on both sides */
} table;

static char find_separator(const tl_lines *line)
{
    for (const char *separator = ";,\t"; *separator; separator++)
        if (memchr(line->start, *separator, (size_t)(line->stop - line->start)))
            return *separator;
    return ',';
}

static const char *skip_blanks(const char *at, const char *stop, char separator)
{
    while (at < stop && (*at == ' ' || *at == '\t') && *at != separator)
        at++;
    return at;
}

static inline const char *scan_digits(const char *at, const char *stop, unsigned *number)
{
    for (*number = 0; at < stop && (uint8_t)(*at - '0') < 10 && *number < TL_CODES; at++)
        *number = *number * 10 + (uint8_t)(*at - '0');
    return at;
}

/* Reads a cell that may be padded, quoted, empty, -1 or end in ".0". Gives its end, or NULL. */
static const char *scan_dressed(const char *at, const char *stop, char separator, unsigned *code,
                                bool *empty)
{
    at = skip_blanks(at, stop, separator);
    bool quoted = at < stop && *at == '"';
    at = skip_blanks(at + quoted, stop, separator);
    bool negative = at < stop && *at == '-';
    const char *digits = at + negative;
    at = scan_digits(digits, stop, code);
    *empty = at == digits;
    if (negative && *code != 1)
        return NULL;
    if (negative)
        *code = 0;
    if (!*empty && stop - at >= 2 && !memcmp(at, ".0", 2))
        at += 2;
    at = skip_blanks(at, stop, separator);
    if (quoted && (at == stop || *at++ != '"'))
        return NULL;
    at = skip_blanks(at, stop, separator);
    return at == stop || *at == separator ? at : NULL;
}

static bool bad_cell(const table *t, const tl_lines *line, const char *cell, size_t x)
{
    const char *end = memchr(cell, t->separator, (size_t)(line->stop - cell));
    return tl_fail(t->ctx, tl_at(t->name, line->number),
                   "\"%.*s\" at %zu,%zu is not a code; write whole numbers from 0 to 255 with one "
                   "kind of separator (comma, semicolon or tab), and no heading or comment",
                   (int)TL_MIN((end ? end : line->stop) - cell, 24), cell, x,
                   TL_ITEMS(t->rows, row));
}

static bool read_row(table *t, const tl_lines *line)
{
    const char *stop = line->stop;
    const char separator = t->separator;
    row r = {.start = t->codes.size, .line = line->number};
    uint8_t *codes = tl_buffer_grow(t->ctx, &t->codes, (size_t)(stop - line->start) + 1);
    if (!codes)
        return false;
    size_t numbers = 0;
    for (const char *cell = line->start;;) {
        unsigned code;
        bool empty = false;
        const char *at = scan_digits(cell, stop, &code);
        if (at == cell || (at < stop && *at != separator))
            at = scan_dressed(cell, stop, separator, &code, &empty);
        if (!at || code >= TL_CODES)
            return bad_cell(t, line, cell, r.fields);
        codes[r.fields++] = (uint8_t)code;
        numbers += !empty;
        r.filled = empty ? r.filled : r.fields;
        if (at == stop)
            break;
        cell = at + 1;
    }
    t->codes.size = r.start + r.fields;
    t->sparse |= numbers < r.filled || (numbers && t->width && r.filled != t->width);
    t->width = TL_MAX(t->width, r.filled);
    return tl_buffer_add(t->ctx, &t->rows, &r, sizeof r);
}

static bool read_rows(table *t, tl_lines *lines)
{
    while (tl_next_line(lines)) {
        if (skip_blanks(lines->start, lines->stop, t->separator) == lines->stop) {
            t->blank_line = t->rows.size ? lines->number : 0;
            continue;
        }
        if (!t->separator && lines->stop - lines->start == 5 && tl_after(lines->start, "sep=")) {
            t->separator = lines->stop[-1]; /* Excel's way to announce it */
            continue;
        }
        if (!t->separator)
            t->separator = find_separator(lines);
        t->inside_blank = t->blank_line;
        if (!read_row(t, lines))
            return false;
    }
    if (!t->width)
        return tl_fail(t->ctx, tl_in(t->name), "there are no codes; write a row of them per line");
    if (t->width == 1 && t->inside_blank)
        return tl_fail(t->ctx, tl_at(t->name, t->inside_blank),
                       "in a single column, a blank line may or may not be a cell; write 0, or "
                       "remove the line");
    return true;
}

/* Empty cells after the last code are padding, unless the file also uses them for 0. Where that
 * leaves doubt, says how it was read. */
static bool check_rows(const table *t, const row *rows, size_t count)
{
    bool padded = true;
    const row *hollow = NULL;
    for (const row *r = rows; r < rows + count; r++) {
        if (r->fields < t->width)
            return tl_fail(t->ctx, tl_at(t->name, r->line),
                           "this row has %zu cell%s, but another has %zu; make them equally long",
                           r->fields, TL_PLURAL(r->fields), t->width);
        padded &= r->fields > t->width;
        if (!r->filled && !hollow)
            hollow = r;
    }
    if (hollow && !t->sparse)
        tl_warn(t->ctx, tl_at(t->name, hollow->line),
                "this row has only separators and is read as 0s; write 0s, or remove it");
    if (padded && t->sparse)
        tl_warn(t->ctx, tl_at(t->name, rows->line),
                "the empty cells after column %zu are left out; write 0 in the last to keep them",
                t->width);
    return true;
}

static bool make_map(tl_reading *reading, const table *t)
{
    const row *rows = t->rows.data;
    size_t height = t->rows.size / sizeof *rows;
    while (!t->sparse && !rows[height - 1].filled)
        height--;
    if (!check_rows(t, rows, height) || !tl_start_map(reading, tl_in(t->name), (int64_t)t->width,
                                                      (int64_t)height, 1, 1, t->codes.size))
        return false;
    for (uint32_t y = 0; y < height; y++) {
        memcpy(tl_map_row(reading->map, 0, y), (uint8_t *)t->codes.data + rows[y].start, t->width);
        if (!tl_map_note_line(t->ctx, reading->map, 0, y, rows[y].line))
            return false;
    }
    return true;
}

bool tl_csv_read(tl_reading *reading)
{
    table t = {.ctx = reading->ctx, .name = reading->input->name};
    tl_lines lines;
    bool ok = tl_input_text(t.ctx, reading->input, &lines) && read_rows(&t, &lines) &&
              make_map(reading, &t);
    tl_buffer_free(&t.codes);
    tl_buffer_free(&t.rows);
    return ok;
}

bool tl_csv_write(tl_writing *writing)
{
    const tl_map *map = writing->map;
    const uint8_t *cells = tl_chosen_layer(writing);
    for (uint32_t y = 0; y < map->height; y++) {
        tl_put_codes(writing->out, cells + (size_t)y * map->width, map->width);
        tl_puts(writing->out, "\n");
    }
    return true;
}

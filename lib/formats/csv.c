/* One layer as rows of numbers, the way spreadsheets and editors save them. */
#include "base/escape.h"
#include "formats/format.h"

enum { ID_BITS = 28, ID_MASK = (1 << ID_BITS) - 1, MOST_DIGITS = 10 };

typedef struct {
    size_t start;  /* in table.codes */
    size_t fields; /* empty ones too */
    size_t filled; /* up to the last that is not empty */
    unsigned line;
} row;

/* A cell that does not fit a byte. Its flips are the top bits. */
typedef struct {
    uint32_t x, y, code;
} wide_cell;

typedef struct {
    tl_context *ctx;
    const char *name;
    bool tiled; /* its numbers are Tiled's ids, with flips */
    char separator;
    tl_buffer codes, rows; /* a code is a byte, and 0 for those in `wide` */
    tl_buffer wide;
    size_t width;
    bool sparse;                    /* some empty cell plainly stands for 0 */
    unsigned blank_line;            /* the latest after the first row */
    unsigned inside_blank;          /* one with rows on both sides */
    unsigned minus_line, zero_line; /* the latest with -1, and with 0 */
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

static inline const char *scan_digits(const char *at, const char *stop, int64_t *number)
{
    for (*number = 0; at < stop && (uint8_t)(*at - '0') < 10 && *number <= UINT32_MAX; at++)
        *number = *number * 10 + (uint8_t)(*at - '0');
    return at;
}

/* Takes the rest of a whole number such as 4.0 or 1.200e+01. Gives its end, or NULL. */
static const char *scan_fraction(const char *at, const char *stop, int64_t *number)
{
    const char *digit = at += at < stop && *at == '.';
    while (at < stop && (uint8_t)(*at - '0') < 10)
        at++;
    const char *end = at;
    int64_t exponent = 0;
    if (stop - at >= 2 && (*at | ' ') == 'e') {
        const char *first = at + 1 + (at[1] == '+');
        if ((at = scan_digits(first, stop, &exponent)) == first || exponent >= MOST_DIGITS)
            return NULL;
    }
    while (exponent-- && *number <= UINT32_MAX)
        *number = *number * 10 + (digit < end ? *digit++ - '0' : 0);
    while (digit < end && *digit == '0')
        digit++;
    return digit == end && *number <= UINT32_MAX ? at : NULL;
}

/* Reads a cell that may be padded, quoted, empty or negative. Gives its end, or NULL. */
static const char *scan_dressed(const char *at, const char *stop, char separator, int64_t *number,
                                bool *empty)
{
    at = skip_blanks(at, stop, separator);
    bool quoted = at < stop && *at == '"';
    at = skip_blanks(at + quoted, stop, separator);
    bool negative = at < stop && *at == '-';
    const char *digits = at + negative;
    at = scan_digits(digits, stop, number);
    *empty = at == digits;
    if (*empty ? negative : !(at = scan_fraction(at, stop, number)))
        return NULL;
    *number = negative ? -*number : *number;
    at = skip_blanks(at, stop, separator);
    if (quoted && (at == stop || *at++ != '"'))
        return NULL;
    at = skip_blanks(at, stop, separator);
    return at == stop || *at == separator ? at : NULL;
}

static bool bad_cell(const table *t, const tl_lines *line, const char *cell, size_t x, bool flipped)
{
    const char *end = memchr(cell, t->separator, (size_t)(line->stop - cell));
    return tl_fail(
        t->ctx, tl_at(t->name, line->number), "\"%.*s\" at %zu,%zu is not %s%s",
        (int)TL_MIN((end ? end : line->stop) - cell, 24), cell, x, TL_ITEMS(t->rows, row),
        t->tiled ? "a tile's id; write whole numbers from -1 up"
        : flipped
            ? "a code; if Tiled exported this, it is a flipped tile: give tl_read_options.format "
              "tiled-csv"
            : "a code; write whole numbers from 0 to 268435455",
        flipped && !t->tiled ? ""
                             : " with one kind of separator (comma, semicolon or tab), "
                               "and no heading or comment");
}

/* Reads a cell that is more than a small number. Gives its end, or NULL. */
static const char *read_odd_cell(table *t, const tl_lines *line, const char *cell, size_t x,
                                 uint8_t *code, bool *empty)
{
    int64_t number = 0;
    const char *at = scan_dressed(cell, line->stop, t->separator, &number, empty);
    bool word = at && number >= INT32_MIN && number <= UINT32_MAX;
    bool fits = t->tiled ? (number & ID_MASK) != ID_MASK : number >= 0 && number <= ID_MASK;
    if (!word || (number != -1 && !fits)) {
        bad_cell(t, line, cell, x, word && (number < -ID_MASK || number > 0));
        return NULL;
    }
    t->minus_line = number == -1 ? line->number : t->minus_line;
    t->zero_line = !number && !*empty ? line->number : t->zero_line;
    wide_cell wide = {(uint32_t)x, (uint32_t)TL_ITEMS(t->rows, row),
                      *empty || number == -1 ? 0 : (uint32_t)number + t->tiled};
    *code = wide.code < TL_CODES ? (uint8_t)wide.code : 0;
    return wide.code < TL_CODES || tl_buffer_add(t->ctx, &t->wide, &wide, sizeof wide) ? at : NULL;
}

static bool read_row(table *t, const tl_lines *line)
{
    const char *stop = line->stop;
    const char separator = t->separator;
    const bool tiled = t->tiled;
    row r = {.start = t->codes.size, .line = line->number};
    uint8_t *codes = tl_buffer_grow(t->ctx, &t->codes, (size_t)(stop - line->start) + 1);
    if (!codes)
        return false;
    size_t numbers = 0;
    bool zero = false;
    for (const char *cell = line->start;;) {
        int64_t number;
        bool empty = false;
        const char *at = scan_digits(cell, stop, &number);
        if (at != cell && (at == stop || *at == separator) && number + tiled < TL_CODES) {
            codes[r.fields] = (uint8_t)(number + tiled);
            zero |= !number;
        } else if (!(at = read_odd_cell(t, line, cell, r.fields, &codes[r.fields], &empty))) {
            return false;
        }
        r.fields++;
        numbers += !empty;
        r.filled = empty ? r.filled : r.fields;
        if (at == stop)
            break;
        cell = at + 1;
    }
    t->zero_line = zero ? line->number : t->zero_line;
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
    if (!t->tiled && t->minus_line && t->zero_line)
        return tl_fail(
            t->ctx, tl_at(t->name, t->minus_line),
            "there is both -1, here, and 0, in line %u, so 0 may be a tile; if Tiled "
            "exported this, give tl_read_options.format tiled-csv, and else write 0 for -1",
            t->zero_line);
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
    for (size_t i = 0; i < TL_ITEMS(t->wide, wide_cell); i++) {
        wide_cell cell = TL_ITEM(t->wide, wide_cell, i);
        if (!tl_map_set(t->ctx, reading->map, 0, cell.x, cell.y,
                        (tl_content){cell.code & ID_MASK, {.flips = cell.code >> ID_BITS}}))
            return false;
    }
    return true;
}

static bool read_table(tl_reading *reading, bool tiled)
{
    table t = {reading->ctx, reading->input->name, tiled};
    tl_lines lines;
    bool ok = tl_input_text(t.ctx, reading->input, &lines) && read_rows(&t, &lines) &&
              make_map(reading, &t);
    TL_FREE_BUFFERS(&t.codes, &t.rows, &t.wide);
    return ok;
}

bool tl_csv_read(tl_reading *reading)
{
    return read_table(reading, false);
}

bool tl_tiled_csv_read(tl_reading *reading)
{
    return read_table(reading, true);
}

bool tl_csv_write(tl_writing *writing)
{
    unsigned layer = 0;
    uint32_t most = 0;
    if (!tl_choose_layer(writing, false, ID_MASK, &layer, &most))
        return false;
    for (uint32_t y = 0; y < writing->map->height; y++) {
        tl_put_values(writing->out, writing->map, layer, y, tl_map_codes);
        tl_puts(writing->out, "\n");
    }
    return true;
}

bool tl_tiled_csv_write(tl_writing *writing)
{
    unsigned layer = 0;
    uint32_t most = 0;
    if (!tl_choose_layer(writing, true, ID_MASK, &layer, &most))
        return false;
    const tl_map *map = writing->map;
    for (uint32_t y = 0; y < map->height; y++) {
        for (uint32_t x = 0; x < map->width; x++) {
            tl_content content = tl_map_get(map, layer, x, y);
            uint32_t id = content.code ? (content.code - 1) | content.tile.flips << ID_BITS : ~0U;
            bool negative = id > INT32_MAX; /* Tiled prints it as a signed number */
            char text[16] = "-";
            char *end = tl_format_index(text + negative, negative ? -id : id);
            *end++ = x + 1 < map->width ? ',' : '\n';
            tl_put(writing->out, text, (size_t)(end - text));
        }
    }
    return true;
}

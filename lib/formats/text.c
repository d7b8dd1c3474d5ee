/* A plain text map that lists its own sprites and marks its blocked cells. */
#include "base/escape.h"
#include "formats/format.h"
#include "tileset/tileset.h"

enum { MAX_SPRITES = TL_CODES - 1, SHORTEST_CELL = 3, LONGEST_CELL = 6 };

typedef struct {
    tl_context *ctx;
    tl_reading *reading;
    tl_lines lines;
    unsigned sprites;
} parser;

static tl_place here(const parser *p)
{
    return tl_at(p->reading->input->name, p->lines.number);
}

static const char *skip_blanks(const char *at, const char *stop)
{
    while (at < stop && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

static bool next_filled_line(tl_lines *lines)
{
    while (tl_next_line(lines))
        if (skip_blanks(lines->start, lines->stop) < lines->stop)
            return true;
    return false;
}

static bool need_line(parser *p, const char *what)
{
    return next_filled_line(&p->lines) ||
           tl_fail(p->ctx, here(p), "the file ends where %s should be; add it, or restore the file",
                   what);
}

static char *read_line(parser *p, const char *what)
{
    char *text = need_line(p, what) ? tl_pool_text(p->ctx, &p->reading->pool, p->lines.start,
                                                   (size_t)(p->lines.stop - p->lines.start))
                                    : NULL;
    return text ? tl_trim(text) : NULL;
}

static bool read_number(parser *p, const char *what, int least, int most, int64_t *value)
{
    const char *text = read_line(p, what);
    return text && (tl_parse_int(text, least, most, value) ||
                    tl_fail(p->ctx, here(p),
                            "%s is \"%.24s\"; write a whole number from %d to the limit of %d",
                            what, text, least, most));
}

/* "C:\game\art\a.png" cannot exist here, so it stands for its longest tail that lies beside the
 * map: "game/art/a.png", "art/a.png", or failing those "a.png". */
static const char *find_sprite(parser *p, const char *name)
{
    bool foreign = (name[1] == ':' && (name[2] == '\\' || name[2] == '/')) || name[0] == '\\';
    for (;;) {
        if (foreign) {
            name += strcspn(name, "\\/");
            name += strspn(name, "\\/");
        }
        const char *path = tl_path_beside(p->ctx, &p->reading->pool, p->reading->input->path, name);
        if (!path || !foreign || !strpbrk(name, "\\/") || tl_path_exists(path))
            return path;
    }
}

static bool read_sprites(parser *p)
{
    enum { LONGEST_PATH = 1024 };
    tl_art_tile *tiles = tl_pool_alloc(p->ctx, &p->reading->pool, p->sprites, sizeof *tiles);
    for (unsigned i = 0; tiles && i < p->sprites; i++) {
        const char *name = read_line(p, "a sprite's path");
        if (!name)
            return false;
        if (!*name || strchr(name, '|') || strchr("\\/", name[strlen(name) - 1]) ||
            strlen(name) > LONGEST_PATH)
            return tl_fail(p->ctx, here(p),
                           "this is not the path of sprite %u; list all %u, or lower the count", i,
                           p->sprites);
        tiles[i] =
            (tl_art_tile){i + 1, .picture.path = find_sprite(p, name), .line = p->lines.number};
        if (!tiles[i].picture.path)
            return false;
    }
    return tiles && tl_map_carry_pictures(p->ctx, p->reading->map, 0,
                                          &(tl_buffer){tiles, p->sprites * sizeof *tiles});
}

/* Reads 0 or 1, or the words that .NET writes for them. Gives the end, or NULL. */
static const char *scan_flag(const char *at, const char *stop, bool *flag)
{
    if (at < stop && (*at == '0' || *at == '1')) {
        *flag = *at == '1';
        return at + 1;
    }
    const char *end = stop - at >= 4 ? tl_after(at, "true") : NULL;
    *flag = end != NULL;
    return end || stop - at < 5 ? end : tl_after(at, "false");
}

/* Reads "sprite,blocked" and the bar after it, which the row's last cell may lack. */
static const char *scan_cell(const char *at, const char *stop, unsigned *code, bool *blocked)
{
    bool negative = at < stop && *at == '-';
    const char *digits = at += negative;
    unsigned sprite = 0;
    for (; at < stop && (uint8_t)(*at - '0') < 10 && sprite < TL_MAX_SIDE; at++)
        sprite = sprite * 10 + (uint8_t)(*at - '0');
    if (at == digits || (negative && sprite != 1))
        return NULL;
    *code = negative ? 0 : sprite + 1;
    if (stop - at >= 3 && !memcmp(at, ",0|", 3))
        return at + 3;
    at = skip_blanks(at, stop);
    if (at == stop || *at != ',' || !(at = scan_flag(skip_blanks(at + 1, stop), stop, blocked)))
        return NULL;
    at = skip_blanks(at, stop);
    return at == stop ? at : *at == '|' ? at + 1 : NULL;
}

static bool read_row(parser *p, uint32_t y)
{
    tl_map *map = p->reading->map;
    uint8_t *row = tl_map_row(map, 0, y);
    const char *stop = p->lines.stop;
    const char *at = skip_blanks(p->lines.start, stop);
    uint32_t x = 0;
    for (; x < map->width && at < stop; x++) {
        unsigned code = 0;
        bool blocked = false;
        const char *end = scan_cell(at, stop, &code, &blocked);
        if (!end)
            return tl_fail(p->ctx, here(p),
                           "cannot read the cell %u,%u at \"%.*s\"; write sprite,blocked| as in "
                           "3,0|",
                           x, y, (int)TL_MIN(stop - at, 16), at);
        if (code > p->sprites)
            return tl_fail(p->ctx, here(p),
                           "the cell %u,%u has sprite %u, but %u are listed; number them from 0", x,
                           y, code - 1, p->sprites);
        row[x] = (uint8_t)code;
        if (blocked && !tl_map_block(p->ctx, map, x, y))
            return false;
        at = skip_blanks(end, stop);
    }
    if (x < map->width || at < stop)
        return tl_fail(p->ctx, here(p),
                       "row %u has too %s cells for the width of %u; correct it, and note that "
                       "the height comes first",
                       y, at < stop ? "many" : "few", map->width);
    return tl_map_note_line(p->ctx, map, 0, y, p->lines.number);
}

bool tl_text_read(tl_reading *reading)
{
    parser p = {.ctx = reading->ctx, .reading = reading};
    int64_t height = 0;
    int64_t width = 0;
    int64_t tile_height = 0;
    int64_t tile_width = 0;
    int64_t sprites = 0;
    if (!tl_input_text(p.ctx, reading->input, &p.lines) ||
        !read_number(&p, "the map's height", 1, TL_MAX_SIDE, &height) ||
        !read_number(&p, "the map's width", 1, TL_MAX_SIDE, &width) ||
        !read_number(&p, "the tile height", 1, TL_MAX_TILE_SIDE, &tile_height) ||
        !read_number(&p, "the tile width", 1, TL_MAX_TILE_SIDE, &tile_width) ||
        !read_number(&p, "the number of sprites", 0, MAX_SPRITES, &sprites) ||
        !tl_start_map(reading, tl_at(reading->input->name, 1), width, height, 1, SHORTEST_CELL,
                      reading->input->size))
        return false;
    reading->map->tile_width = (uint32_t)tile_width;
    reading->map->tile_height = (uint32_t)tile_height;
    p.sprites = (unsigned)sprites;
    if (!read_sprites(&p))
        return false;
    for (uint32_t y = 0; y < height; y++)
        if (!need_line(&p, "another row") || !read_row(&p, y))
            return false;
    return !next_filled_line(&p.lines) ||
           tl_fail(p.ctx, here(&p), "there are more rows than the height of %u; make them agree",
                   reading->map->height);
}

static bool check_losses(tl_writing *writing)
{
    const tl_map *map = writing->map;
    for (unsigned layer = 1; layer < map->layer_count; layer++)
        if (tl_count_set(map->layers[layer].cells, tl_map_area(map)) &&
            !tl_write_loss(writing, "layer %u cannot be stored in a text map, which has only one",
                           layer + 1))
            return false;
    return !map->object_count ||
           tl_write_loss(writing, "%zu object%s cannot be stored in a text map", map->object_count,
                         TL_PLURAL(map->object_count));
}

/* A sprite is a whole file, so a tile that is part of a sheet is saved as one of its own. */
static const char *save_cut_sprite(tl_writing *writing, const tl_tile *tile)
{
    tl_tileset *tileset = writing->options->tileset;
    const char *folder = tl_side_file(writing, ".tiles");
    const char *path = folder ? tl_pool_printf(writing->ctx, &writing->pool, "%s/sprite-%d.png",
                                               folder, tile->code - 1)
                              : NULL;
    if (!path || !tl_tileset_spare(writing->ctx, tileset, path) ||
        !tl_tileset_decode(writing->ctx, tileset, NULL))
        return NULL;
    tl_image image = {tileset->tile_width, tileset->tile_height, tile->pictures->image.pixels};
    return tl_image_save(writing->ctx, &image, path) ? path : NULL;
}

static const char *sprite_path(tl_writing *writing, const tl_tile *tile)
{
    const char *path = tile->pictures->cut ? save_cut_sprite(writing, tile) : tile->pictures->path;
    path = path ? tl_path_from(writing->ctx, &writing->pool, tl_output_path(writing->out), path)
                : NULL;
    size_t length = path ? strlen(path) : 0;
    if (!length || (!strpbrk(path, "\r\n\t\\|") && *path != ' ' && path[length - 1] != ' ' &&
                    tl_utf8_length(path, length) == length))
        return path;
    tl_set_error(writing->ctx, TL_INVALID, tl_at(tile->origin, tile->line),
                 "a text map cannot hold the path \"%s\"; rename the picture", path);
    return NULL;
}

static bool put_header(tl_writing *writing)
{
    const tl_tileset *tileset = writing->options->tileset;
    const char *paths[TL_CODES] = {0};
    unsigned count = 0;
    for (unsigned code = 1; code < TL_CODES; code++) {
        const tl_tile *tile = tileset->tiles[0][code];
        if (!tile || !tile->pictures->path)
            continue;
        if (!(paths[code] = sprite_path(writing, tile)))
            return false;
        /* Sprites are numbered without gaps, and other readers load each one. */
        while (++count < code)
            paths[count] = paths[code];
    }
    tl_printf(writing->out, "%u\n%u\n%u\n%u\n%u\n", writing->map->height, writing->map->width,
              tileset->tile_height, tileset->tile_width, count);
    for (unsigned code = 1; code <= count; code++)
        tl_printf(writing->out, "%s\n", paths[code]);
    return true;
}

static bool put_rows(tl_writing *writing)
{
    const tl_map *map = writing->map;
    struct {
        char text[7];
        uint8_t length;
    } spelt[TL_CODES] = {{"-1,0|", 5}};
    for (unsigned code = 1; code < TL_CODES; code++) {
        char *end = stpcpy(tl_format_index(spelt[code].text, code - 1), ",0|");
        spelt[code].length = (uint8_t)(end - spelt[code].text);
    }
    /* The file has no other place for what the tileset blocks. */
    for (unsigned code = 0; code < TL_CODES; code++)
        if (!tl_tileset_walk(writing->options->tileset, 0, (uint8_t)code))
            spelt[code].text[spelt[code].length - 2] = '1';
    char *line = tl_pool_alloc(writing->ctx, &writing->pool, map->width + 2, LONGEST_CELL);
    for (uint32_t y = 0; line && y < map->height; y++) {
        const uint8_t *row = tl_map_row(map, 0, y);
        const uint8_t *blocked = map->blocked ? map->blocked + (size_t)y * map->width : NULL;
        char *end = line;
        for (uint32_t x = 0, width = map->width; x < width; x++) {
            memcpy(end, &spelt[row[x]], sizeof *spelt);
            end += spelt[row[x]].length;
            if (blocked && blocked[x])
                end[-2] = '1';
        }
        *end++ = '\n';
        tl_put(writing->out, line, (size_t)(end - line));
    }
    return line != NULL;
}

bool tl_text_write(tl_writing *writing)
{
    return check_losses(writing) &&
           tl_tileset_check_codes(writing->ctx, writing->options->tileset, writing->map, 0,
                                  tl_map_bounds(writing->map)) &&
           put_header(writing) && put_rows(writing);
}

/* The binary maps of the game Lyphia. */
#include "base/escape.h"
#include "formats/format.h"

enum { BLOCK = 16, MAX_NAME = 255, MAX_STARTS = 255, MAX_TRANSPOSED = 4 * BLOCK };
enum { START, TRIGGER, SPAWN, KINDS };
static const char *const kinds[KINDS] = {"start", "trigger", "spawn"};

/* Four perfect shuffles swap the halves of an 8-bit index, and compilers vectorise them. */
static void transpose_block(const uint8_t *from, size_t from_step, uint8_t *to, size_t to_step)
{
    enum { HALF = BLOCK * BLOCK / 2 };
    uint8_t a[2 * HALF];
    uint8_t b[2 * HALF];
    for (size_t i = 0; i < BLOCK; i++)
        memcpy(a + i * BLOCK, from + i * from_step, BLOCK);
    for (unsigned round = 0; round < 2; round++) {
        for (size_t i = 0; i < HALF; i++) {
            b[2 * i] = a[i];
            b[2 * i + 1] = a[HALF + i];
        }
        for (size_t i = 0; i < HALF; i++) {
            a[2 * i] = b[i];
            a[2 * i + 1] = b[HALF + i];
        }
    }
    for (size_t i = 0; i < BLOCK; i++)
        memcpy(to + i * to_step, a + i * BLOCK, BLOCK);
}

/* Turns `rows` rows of `columns` bytes, `step` apart, into `columns` rows without gaps. */
static void transpose(const uint8_t *from, size_t step, size_t rows, size_t columns, uint8_t *to)
{
    for (size_t left = 0; left < columns; left += BLOCK) {
        for (size_t top = 0; top < rows; top += BLOCK) {
            if (top + BLOCK <= rows && left + BLOCK <= columns) {
                transpose_block(from + top * step + left, step, to + left * rows + top, rows);
                continue;
            }
            for (size_t y = top; y < TL_MIN(top + BLOCK, rows); y++)
                for (size_t x = left; x < TL_MIN(left + BLOCK, columns); x++)
                    to[x * rows + y] = from[y * step + x];
        }
    }
}

typedef struct {
    tl_reading *reading;
    tl_place place;
    const uint8_t *at, *end;
} cursor;

static const uint8_t *take(cursor *c, size_t size)
{
    if ((size_t)(c->end - c->at) < size) {
        tl_set_error(c->reading->ctx, TL_INVALID, c->place,
                     "the file ends too early for a Lyphia map; restore it, or name its real "
                     "format with tl_read_options.format");
        return NULL;
    }
    c->at += size;
    return c->at - size;
}

static int32_t load_int(const uint8_t *bytes)
{
    return (int32_t)tl_load32(bytes);
}

static bool take_name(cursor *c, char name[MAX_NAME + 1])
{
    const uint8_t *length = take(c, 1);
    const uint8_t *bytes = length ? take(c, *length) : NULL;
    if (!bytes)
        return false;
    if (tl_utf8_length((const char *)bytes, *length) < *length)
        return tl_fail(c->reading->ctx, c->place,
                       "the name at byte %td is not UTF-8 text; respell it, or restore the file",
                       bytes - c->reading->input->bytes);
    memcpy(name, bytes, *length);
    name[*length] = '\0';
    return true;
}

static bool add_object(cursor *c, int kind, const char *name, int32_t x, int32_t y)
{
    return tl_map_add_object(c->reading->ctx, c->reading->map,
                             &(tl_object){.kind = kinds[kind], .name = name, .x = x, .y = y});
}

static bool add_starts(cursor *c, const uint8_t *slots, size_t count)
{
    c->reading->map->start_slots = (uint8_t)count;
    while (count && !tl_count_set(slots + 8 * (count - 1), 8))
        count--;
    for (size_t i = 0; i < count; i++)
        if (!add_object(c, START, "", load_int(slots + 8 * i), load_int(slots + 8 * i + 4)))
            return false;
    return true;
}

static bool read_triggers(cursor *c)
{
    const tl_map *map = c->reading->map;
    size_t area = tl_map_area(map);
    for (size_t cell = 0; cell < area;) {
        if (c->at < c->end && !*c->at) {
            size_t unnamed = tl_run_length(c->at, TL_MIN(area - cell, (size_t)(c->end - c->at)));
            c->at += unnamed;
            cell += unnamed;
            continue;
        }
        char name[MAX_NAME + 1];
        if (!take_name(c, name) || !add_object(c, TRIGGER, name, (int32_t)(cell / map->height),
                                               (int32_t)(cell % map->height)))
            return false;
        cell++;
    }
    return true;
}

static bool read_spawns(cursor *c)
{
    for (uint32_t y = 0; y < c->reading->map->height; y++) {
        const uint8_t *count = take(c, 4);
        if (!count)
            return false;
        for (uint32_t left = tl_load32(count); left; left--) {
            char name[MAX_NAME + 1];
            const uint8_t *cell = take_name(c, name) ? take(c, 8) : NULL;
            if (!cell || !add_object(c, SPAWN, name, load_int(cell), load_int(cell + 4)))
                return false;
        }
    }
    return true;
}

bool tl_lyphia_read(tl_reading *reading)
{
    const tl_input *input = reading->input;
    cursor c = {reading, tl_in(input->name), input->bytes, input->bytes + input->size};
    const uint8_t *head = take(&c, 10);
    const uint8_t *slots = head ? take(&c, 8 * (size_t)head[9]) : NULL;
    if (!slots || !tl_start_map(reading, c.place, load_int(head + 1), load_int(head + 5), head[0],
                                1, (size_t)(c.end - c.at)))
        return false;
    tl_map *map = reading->map;
    for (unsigned layer = 0; layer < map->layer_count; layer++, c.at += tl_map_area(map))
        transpose(c.at, map->height, map->width, map->height, map->layers[layer].cells);
    if (!add_starts(&c, slots, head[9]) || !read_triggers(&c) || !read_spawns(&c))
        return false;
    return c.at == c.end || tl_read_loss(reading, c.place,
                                         "%td byte%s after the map's end cannot "
                                         "be kept",
                                         c.end - c.at, TL_PLURAL(c.end - c.at));
}

/* An object, and where in the file it goes. */
typedef struct {
    const tl_object *object;
    int kind;
    size_t position; /* a trigger's cell by column, or a spawn's row */
} entry;

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first;
    const entry *b = second;
    return TL_ORDER_THEN(a->kind, b->kind,
                         TL_ORDER_THEN(a->position, b->position, TL_ORDER(a->object, b->object)));
}

/* Fills in the entry, or says why the object has no place in the file. */
static const char *place_object(const tl_map *map, const tl_object *object, entry *e)
{
    *e = (entry){.object = object};
    while (e->kind < KINDS && strcmp(object->kind, kinds[e->kind]) != 0)
        e->kind++;
    if (e->kind == KINDS)
        return "which has only starts, triggers and spawns";
    if (e->kind != START && strlen(object->name) > MAX_NAME)
        return "whose names have at most 255 bytes";
    if (e->kind == SPAWN)
        e->position = TL_MIN((uint32_t)TL_MAX(object->y, 0), map->height - 1);
    if (e->kind != TRIGGER)
        return NULL;
    if (!*object->name)
        return "whose triggers need a name";
    if ((uint32_t)object->x >= map->width || (uint32_t)object->y >= map->height)
        return "whose triggers lie on the map";
    e->position = (size_t)object->x * map->height + (size_t)object->y;
    return NULL;
}

static bool lose_object(tl_writing *writing, const tl_object *object, const char *reason)
{
    return tl_write_loss(writing, "the %s at %d,%d cannot be stored in a Lyphia map, %s",
                         object->kind, object->x, object->y, reason);
}

static bool check_details(tl_writing *writing, const entry *e)
{
    const tl_object *object = e->object;
    if (object->property_count &&
        !tl_write_loss(writing,
                       "the properties of the %s at %d,%d cannot be stored in a Lyphia map",
                       object->kind, object->x, object->y))
        return false;
    return e->kind != START || !*object->name ||
           tl_write_loss(writing, "the name of the start at %d,%d cannot be stored in a Lyphia map",
                         object->x, object->y);
}

/* Lists the objects that can be stored, in the file's order, and ends the list with KINDS. */
static entry *list_objects(tl_writing *writing)
{
    const tl_map *map = writing->map;
    entry *list = tl_pool_alloc(writing->ctx, &writing->pool, map->object_count + 1, sizeof *list);
    if (!list)
        return NULL;
    size_t count = 0;
    size_t starts = 0;
    const tl_object *misplaced = NULL;
    for (size_t i = 0; i < map->object_count; i++) {
        entry *e = &list[count];
        const char *reason = place_object(map, &map->objects[i], e);
        if (e->kind == START && ++starts > MAX_STARTS)
            reason = "which has at most 255 starts";
        if (reason ? !lose_object(writing, e->object, reason) : !check_details(writing, e))
            return NULL;
        if (!reason && count++ && !misplaced && compare_entries(e - 1, e) > 0)
            misplaced = e->object;
    }
    list[count].kind = KINDS;
    if (!misplaced)
        return list;
    qsort(list, count, sizeof *list, compare_entries);
    bool accepted = tl_write_loss(writing,
                                  "the order of the objects, from the %s at %d,%d on, cannot be "
                                  "stored in a Lyphia map, which has starts, then triggers by "
                                  "column, then spawns by row",
                                  misplaced->kind, misplaced->x, misplaced->y);
    return accepted ? list : NULL;
}

static void put_zeros(tl_output *out, size_t count)
{
    static const uint8_t zeros[4096];
    for (size_t done = 0; done < count; done += sizeof zeros)
        tl_put(out, zeros, TL_MIN(count - done, sizeof zeros));
}

static void put_name(tl_output *out, const char *name)
{
    tl_put(out, &(uint8_t){(uint8_t)strlen(name)}, 1);
    tl_puts(out, name);
}

static void put_cell(tl_output *out, const tl_object *object)
{
    tl_put32(out, (uint32_t)object->x);
    tl_put32(out, (uint32_t)object->y);
}

static bool put_starts(tl_writing *writing, const entry **next)
{
    size_t count = 0;
    while ((*next)[count].kind == START)
        count++;
    const tl_object *last = count ? (*next)[count - 1].object : NULL;
    if (last && !last->x && !last->y &&
        !lose_object(writing, last, "where a last start at 0,0 is an unused slot"))
        return false;
    uint8_t slots = (uint8_t)TL_MAX(count, writing->map->start_slots);
    tl_put(writing->out, &slots, 1);
    for (; (*next)->kind == START; ++*next)
        put_cell(writing->out, (*next)->object);
    put_zeros(writing->out, 8 * (slots - count));
    return true;
}

static bool put_layers(tl_writing *writing)
{
    const tl_map *map = writing->map;
    uint8_t *columns = tl_pool_alloc(writing->ctx, &writing->pool, MAX_TRANSPOSED, map->height);
    for (unsigned layer = 0; columns && layer < map->layer_count; layer++) {
        for (size_t x = 0; x < map->width; x += MAX_TRANSPOSED) {
            size_t count = TL_MIN(map->width - x, MAX_TRANSPOSED);
            transpose(map->layers[layer].cells + x, map->width, map->height, count, columns);
            tl_put(writing->out, columns, count * map->height);
        }
    }
    return columns != NULL;
}

static bool put_triggers(tl_writing *writing, const entry **next)
{
    size_t written = 0;
    for (const entry *e; (e = *next)->kind == TRIGGER; ++*next) {
        if (e->position < written) {
            if (!lose_object(writing, e->object, "which has one trigger to a cell"))
                return false;
            continue;
        }
        put_zeros(writing->out, e->position - written);
        put_name(writing->out, e->object->name);
        written = e->position + 1;
    }
    put_zeros(writing->out, tl_map_area(writing->map) - written);
    return true;
}

static void put_spawns(tl_writing *writing, const entry *next)
{
    for (size_t y = 0; y < writing->map->height; y++) {
        uint32_t count = 0;
        while (next[count].kind == SPAWN && next[count].position == y)
            count++;
        tl_put32(writing->out, count);
        for (; count; count--, next++) {
            put_name(writing->out, next->object->name);
            put_cell(writing->out, next->object);
        }
    }
}

bool tl_lyphia_write(tl_writing *writing)
{
    const tl_map *map = writing->map;
    size_t blocked = tl_map_count_blocked(map);
    if (blocked && !tl_write_loss(writing, "%zu blocked cell%s cannot be stored in a Lyphia map",
                                  blocked, TL_PLURAL(blocked)))
        return false;
    const entry *next = list_objects(writing);
    if (!next)
        return false;
    tl_put(writing->out, &(uint8_t){(uint8_t)map->layer_count}, 1);
    tl_put32(writing->out, map->width);
    tl_put32(writing->out, map->height);
    if (!put_starts(writing, &next) || !put_layers(writing) || !put_triggers(writing, &next))
        return false;
    put_spawns(writing, next);
    return true;
}

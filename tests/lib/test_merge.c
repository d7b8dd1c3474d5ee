/* Merging random pairs of edits, against a model in which everything has a key that never changes,
 * so that its merge is trivial. The files hold no such keys. The result must be the model's or a
 * conflict, and edits that are far apart must not conflict.
 *
 * TILELOOM_MERGES sets how many pairs are tried, and TILELOOM_FIRST_MERGE the first seed. */
#include "support.h"
#include <stdio.h>

/* Along both axes, the base has the lines from MARGIN to SPAN - MARGIN, but for the two at GAP. */
enum { SPAN = 16, MARGIN = 2, GAP = 7, CELL = 8 };
enum { OLD_LAYERS = 3, LAYERS = 5, OLD_OBJECTS = 6, OBJECTS = 10, OLD_SHEETS = 2, SHEETS = 4 };
enum {
    COINS = 3,
    COIN_ROW = 4,
    ROW = 4,
    SHEET = 16
}; /* a tile is 1 + sheet * SHEET + row * ROW + column */
typedef enum { TMX, TMJ, JSON, PLAIN_JSON, FORMATS } format;

typedef struct {
    int present, name, cells[SPAN][SPAN];
} layer;

typedef struct {
    int present, name, place, health, target, number; /* the last two are keys, plus one */
} object;

/* Only ints, so that they can be merged one by one. */
typedef struct {
    int lines[2][SPAN]; /* first */
    layer layers[LAYERS];
    object objects[OBJECTS];
    int layer_turn, object_turn; /* by which the old ones are rotated in their lists */
    int sheets[SHEETS], renamed[OLD_SHEETS], widened;
} model;

typedef struct {
    uint32_t seed;
    format format;
    bool band;    /* the middle columns are uniform */
    bool twin_id; /* the last two old objects have one id */
    bool near;    /* the edits may conflict */
    bool clash;   /* they must */
    bool resized[2], bent[2], shifted[2], removed_any, turned_any;
    model base, sides[2], merged;
} trial;

static const char *const names[] = {"bg1", "bg3",  "c",   "a",    "b",   "bg2",
                                    "",    "door", "key", "exit", "well"};
enum { LAYER_NAMES = 6, NO_NAME = 6, DOOR = 7 };

static int roll(trial *t, int limit)
{
    return (int)draw(&t->seed, limit);
}

static int any_line(trial *t, const model *m, int axis)
{
    int line = roll(t, SPAN);
    return m->lines[axis][line] ? line : any_line(t, m, axis);
}

static int any_place(trial *t, const model *m)
{
    int x = any_line(t, m, 0);
    return any_line(t, m, 1) * SPAN + x;
}

static int any_tile(trial *t, const model *m)
{
    int sheet = roll(t, SHEETS);
    int tile = roll(t, 9);
    return m->sheets[sheet] ? 1 + sheet * SHEET + tile / 3 * ROW + tile % 3 : any_tile(t, m);
}

static void make_base(trial *t)
{
    model *m = &t->base;
    m->sheets[0] = m->sheets[1] = 1;
    for (int i = MARGIN; i < SPAN - MARGIN; i++)
        m->lines[0][i] = m->lines[1][i] = i != GAP && i != GAP + 1;
    for (int i = 0; i < OLD_LAYERS; i++) {
        m->layers[i] = (layer){1, roll(t, LAYER_NAMES)};
        for (int x = 0; x < SPAN; x++)
            for (int y = 0; y < SPAN; y++)
                if (m->lines[0][x] && m->lines[1][y] && t->band && abs(x - GAP) < 4)
                    m->layers[i].cells[y][x] = !i;
                else if (m->lines[0][x] && m->lines[1][y] && !roll(t, 1 + 5 * i))
                    m->layers[i].cells[y][x] = any_tile(t, m);
    }
    for (int i = 0; i < OLD_OBJECTS; i++) /* the coins are equal, and lie in a row */
        m->objects[i] = i < COINS ? (object){1, NO_NAME, COIN_ROW * SPAN + 3 + i}
                                  : (object){1, i - COINS, (6 + i) * SPAN + any_line(t, m, 0)};
}

static void paint(trial *t, model *m, TL_UNUSED int side)
{
    layer *l = &m->layers[roll(t, LAYERS)];
    for (int count = 1 + roll(t, 3); l->present && count--;) {
        int place = any_place(t, m);
        l->cells[place / SPAN][place % SPAN] = roll(t, 5) ? any_tile(t, m) : 0;
    }
}

static void resize(trial *t, model *m, int side)
{
    if (t->resized[side])
        return;
    t->resized[side] = true;
    for (int axis = 0, axes = 1 + roll(t, 3); axis < 2; axis++) {
        int *lines = m->lines[axis];
        int sort = axes >> axis & 1 ? roll(t, 7) : -1;
        if (sort == 0 || sort == 2)
            lines[MARGIN - 1] = 1;
        if (sort == 1 || sort == 2)
            lines[SPAN - MARGIN] = lines[SPAN - MARGIN + 1] = 1;
        if (sort == 3 || sort == 4)
            lines[sort == 3 ? MARGIN : SPAN - MARGIN - 1] = 0;
        if (sort == 5)
            lines[GAP] = lines[GAP + 1] = 1;
        if (sort == 6)
            lines[GAP - 1 + 3 * t->shifted[side]] = 0;
        for (int y = 0; sort == 5 && !axis && t->band && y < SPAN; y++)
            m->layers->cells[y][GAP] = m->layers->cells[y][GAP + 1] = t->base.lines[1][y];
        t->bent[side] |= sort >= 5;
    }
}

static void edit_object(trial *t, model *m, int side)
{
    int key = roll(t, OBJECTS);
    object *o = &m->objects[key];
    int sort = roll(t, 5);
    int other = roll(t, OBJECTS);
    bool plain = t->format == PLAIN_JSON;
    int place = any_place(t, m);
    /* Without ids, some edits to the row of coins give the very file that other edits give. */
    if (plain && key < COINS && (t->shifted[side] || place / SPAN == COIN_ROW))
        return;
    if (key >= OLD_OBJECTS && (key - OLD_OBJECTS) / 2 == side && !o->present)
        *o = (object){1, roll(t, 4) || key % 2 ? DOOR + key - OLD_OBJECTS : DOOR, any_place(t, m),
                      .health = 100 + key};
    else if (!o->present)
        return;
    else if (sort == 0)
        o->place = place;
    else if (sort == 1)
        o->health = 200 + 10 * key + roll(t, 2);
    else if (sort == 2 && key < OLD_OBJECTS && !t->turned_any)
        t->removed_any = !(o->present = 0);
    else if (!plain && m->objects[other].present &&
             !(t->twin_id && other / 2 == OLD_OBJECTS / 2 - 1))
        *(sort == 3 ? &o->target : &o->number) = other + 1;
}

static void shift_coins(trial *t, model *m, int side)
{
    for (int i = 0; i < COINS; i++)
        if (!m->objects[i].present || m->objects[i].place != t->base.objects[i].place ||
            m->objects[i].health || !m->lines[0][GAP - 1])
            return;
    for (int i = 0; i < COINS; i++)
        m->objects[i].place++;
    t->shifted[side] = true;
}

static void edit_layers(trial *t, model *m, int side)
{
    layer *a = &m->layers[roll(t, OLD_LAYERS)];
    layer *b = &m->layers[roll(t, OLD_LAYERS)];
    int name = a->name;
    int sort = roll(t, 6);
    if (sort == 0 || sort == 1)
        a->name = roll(t, LAYER_NAMES);
    if (sort == 1 || sort == 2) { /* under the old name; but those that both add are one */
        m->layers[OLD_LAYERS + side].present = 1;
        m->layers[OLD_LAYERS + side].name =
            side && t->sides->layers[OLD_LAYERS].present ? DOOR : name;
    }
    if (sort == 3) {
        a->name = b->name;
        b->name = name;
    }
    if (sort == 4 && !t->removed_any) {
        *(roll(t, 2) ? &m->layer_turn : &m->object_turn) = 1 + roll(t, 2);
        t->turned_any = true;
    }
    if (sort == 5 && a != m->layers && !t->turned_any)
        t->removed_any = !(a->present = 0);
}

static void edit_sheets(trial *t, model *m, int side)
{
    int sort = roll(t, 5);
    if (sort == 0)
        m->sheets[OLD_SHEETS + side] = 1;
    if (sort == 1 || sort == 2)
        m->renamed[sort - 1] = 1;
    if (sort == 3)
        m->widened = 1;
    if (sort != 4)
        return;
    m->sheets[1] = 0;
    for (layer *l = m->layers; l < m->layers + LAYERS; l++)
        for (int y = 0; y < SPAN; y++)
            for (int x = 0; x < SPAN; x++)
                l->cells[y][x] *= (l->cells[y][x] - 1) / SHEET != 1;
}

static bool is_on(const model *m, int place)
{
    return m->lines[0][place % SPAN] && m->lines[1][place / SPAN];
}

/* What is not in a side's file is as in the base. */
static void forget_unseen(trial *t, model *m)
{
    for (int i = 0; i < LAYERS; i++) {
        for (int p = 0; p < SPAN * SPAN; p++)
            if (!is_on(m, p) || !m->layers[i].present)
                m->layers[i].cells[p / SPAN][p % SPAN] =
                    t->base.layers[i].cells[p / SPAN][p % SPAN];
        m->layers[i].name = m->layers[i].present ? m->layers[i].name : t->base.layers[i].name;
    }
    for (int i = 0; i < OBJECTS; i++) {
        if (m->objects[i].present && is_on(m, m->objects[i].place))
            continue;
        t->near |= m->objects[i].present && t->turned_any;
        m->objects[i] = t->base.objects[i];
        m->objects[i].present = 0;
    }
    for (object *o = m->objects; o < m->objects + OBJECTS; o++) {
        o->target *= o->target && m->objects[o->target - 1].present;
        o->number *= o->number && m->objects[o->number - 1].present;
    }
    m->renamed[1] &= m->sheets[1];
}

static void make_side(trial *t, int side)
{
    static void (*const edits[])(trial *, model *, int) = {
        paint,       paint,       edit_object, edit_object, edit_object, resize,
        shift_coins, edit_layers, edit_layers, edit_sheets, edit_sheets};
    enum { PLAIN_EDITS = 7 };
    model *m = &t->sides[side];
    *m = t->base;
    for (int count = 1 + roll(t, 6); count--;)
        edits[roll(t, t->format == PLAIN_JSON ? PLAIN_EDITS : TL_COUNT(edits))](t, m, side);
    forget_unseen(t, m);
}

#define CHANGED(m, member) (memcmp(&(m)->member, &t->base.member, sizeof t->base.member) != 0)

/* What one side's changes need that the other has taken away. */
static void judge(trial *t, const model *own, const model *other, int side)
{
    bool placed = false;
    size_t coins = COINS * sizeof(object);
    t->near |= t->format == PLAIN_JSON && memcmp(own->objects, t->base.objects, coins) != 0 &&
               memcmp(other->objects, t->base.objects, coins) != 0;
    for (int i = 0; i < LAYERS; i++) {
        t->clash |= i < OLD_LAYERS && own->layers[i].present && !other->layers[i].present &&
                    CHANGED(own, layers[i]);
        t->near |= own->layers[i].present && !other->layers[i].present && t->resized[side] &&
                   i < OLD_LAYERS;
        for (int p = 0; p < SPAN * SPAN; p++) {
            int tile = own->layers[i].cells[p / SPAN][p % SPAN];
            bool changed = tile != t->base.layers[i].cells[p / SPAN][p % SPAN];
            t->clash |= changed && tile && !is_on(&t->merged, p);
            t->near |= changed && !is_on(&t->merged, p);
            placed |= changed;
            t->merged.sheets[1] |=
                own->layers[i].present && is_on(own, p) && changed && (tile - 1) / SHEET == 1;
        }
    }
    for (int i = 0; i < OBJECTS; i++) {
        const object *o = &own->objects[i];
        if (!o->present || !CHANGED(own, objects[i]))
            continue;
        placed = true;
        t->clash |= (i < OLD_OBJECTS && !other->objects[i].present) ||
                    !is_on(&t->merged, t->merged.objects[i].place) ||
                    (o->target && !t->merged.objects[o->target - 1].present);
        t->near |=
            o->number > OLD_OBJECTS || (o->number && !t->merged.objects[o->number - 1].present);
        /* Without ids, likeness must tell. */
        bool nameless = t->format == PLAIN_JSON || (t->twin_id && i >= OLD_OBJECTS - 2);
        t->near |= nameless && i < OLD_OBJECTS && CHANGED(other, objects[i]);
    }
    t->near |= t->bent[!side] && ((t->band && placed) || t->resized[side]);
    /* Dropping a tileset erases half of the map, after which a resize may not be traced. */
    t->near |= !other->sheets[1] && (own->renamed[1] || t->resized[!side]);
}

static void merge_models(trial *t)
{
    const int *base = (const int *)&t->base;
    const int *ours = (const int *)&t->sides[0];
    const int *theirs = (const int *)&t->sides[1];
    for (size_t i = 0; i < sizeof(model) / sizeof(int); i++) {
        ((int *)&t->merged)[i] = ours[i] == base[i] ? theirs[i] : ours[i];
        t->clash |= ours[i] != base[i] && theirs[i] != base[i] && ours[i] != theirs[i];
    }
    for (int side = 0; side < 2; side++)
        judge(t, &t->sides[side], &t->sides[!side], side);
    for (int half = 0; half < 4; half++) { /* both have moved one edge */
        int at = half / 2 * SPAN + half % 2 * SPAN / 2;
        size_t size = SPAN / 2 * sizeof(int);
        t->near |= memcmp(ours + at, base + at, size) != 0 &&
                   memcmp(theirs + at, base + at, size) != 0 &&
                   memcmp(ours + at, theirs + at, size) != 0;
    }
    const object *added = &t->merged.objects[OLD_OBJECTS];
    t->clash |= added[0].present && added[2].present && added[0].name == added[2].name;
}

/* Writing a model as a file. */

static int count_before(const int *flags, int end)
{
    int count = 0;
    while (end--)
        count += flags[end];
    return count;
}

static int turned(int index, int turn, int count)
{
    return index < count ? (index + turn) % count : index;
}

/* Both sides give their new objects the same ids. */
static int id_of(const trial *t, int key)
{
    return key >= OLD_OBJECTS ? OLD_OBJECTS + 1 + key % 2
                              : key + !(t->twin_id && key == OLD_OBJECTS - 1);
}

static const char *kind_of(int key)
{
    return key < COINS ? "coin" : key < OLD_OBJECTS ? "old" : "new";
}

static void put_cells(tl_output *out, const model *m, const layer *l, bool plain)
{
    const char *comma = "";
    for (int y = 0; y < SPAN; y++) {
        for (int x = 0, first = 1; m->lines[1][y] && x < SPAN; x++) {
            int tile = l->cells[y][x] - 1;
            int sheet = tile / SHEET;
            int gid = 1 + count_before(m->sheets, sheet) * SHEET + tile % ROW +
                      tile % SHEET / ROW * (3 + (!sheet && m->widened));
            if (!m->lines[0][x])
                continue;
            tl_printf(out, "%s%s%d", comma, plain && first ? "[" : "",
                      plain || tile < 0 ? tile + 1 : gid);
            comma = ",";
            first = 0;
        }
        tl_puts(out, plain && m->lines[1][y] ? "]" : "");
    }
}

static void put_plain(tl_output *out, const model *m)
{
    tl_printf(out, "{\"width\":%d,\"height\":%d,\"layers\":[", count_before(m->lines[0], SPAN),
              count_before(m->lines[1], SPAN));
    for (int i = 0; i < OLD_LAYERS; i++) {
        tl_printf(out, "%s{\"name\":\"%s\",\"rows\":[", i ? "," : "", names[m->layers[i].name]);
        put_cells(out, m, &m->layers[i], true);
        tl_puts(out, "]}");
    }
    tl_puts(out, "],\"objects\":[");
    for (int i = 0, count = 0; i < OBJECTS; i++) {
        const object *o = &m->objects[i];
        if (o->present)
            tl_printf(out,
                      "%s{\"kind\":\"%s\",\"name\":\"%s\",\"x\":%d,\"y\":%d,\"properties\":{"
                      "\"health\":%d}}",
                      count++ ? "," : "", kind_of(i), names[o->name],
                      count_before(m->lines[0], o->place % SPAN),
                      count_before(m->lines[1], o->place / SPAN), o->health);
    }
    tl_puts(out, "]}");
}

/* The file of a renamed tileset is missing, as it is while git merges. */
static void put_tmx(tl_output *out, const trial *t, const model *m)
{
    tl_printf(
        out,
        "<map version='1.10' orientation='orthogonal' width='%d' height='%d' tilewidth='8' "
        "tileheight='8'><tileset firstgid='1' name='a%s' tilewidth='8' tileheight='8' "
        "tilecount='%d' columns='%d'><image source='sheet.png' width='%d' height='24'/></tileset>",
        count_before(m->lines[0], SPAN), count_before(m->lines[1], SPAN), m->renamed[0] ? "2" : "",
        3 * (3 + m->widened), 3 + m->widened, CELL * (3 + m->widened));
    for (int i = 1; i < SHEETS; i++)
        if (m->sheets[i])
            tl_printf(out, "<tileset firstgid='%d' source='%c%s.tsx'/>",
                      1 + count_before(m->sheets, i) * SHEET, 'a' + i,
                      i == 1 && m->renamed[1] ? "2" : "");
    for (int i = 0; i < LAYERS; i++) {
        int key = turned(i, m->layer_turn, OLD_LAYERS);
        if (!m->layers[key].present)
            continue;
        tl_printf(out, "<layer id='%d' name='%s' offsetx='%d'><data encoding='csv'>",
                  key < OLD_LAYERS ? key + 1 : 5, names[m->layers[key].name], key);
        put_cells(out, m, &m->layers[key], false);
        tl_puts(out, "</data></layer>");
    }
    tl_puts(out, "<objectgroup id='4' name='things'>");
    for (int i = 0; i < OBJECTS; i++) {
        int key = turned(i, m->object_turn, OLD_OBJECTS);
        const object *o = &m->objects[key];
        if (o->present)
            tl_printf(out,
                      "<object id='%d' type='%s' name='%s' x='%d' y='%d'><properties>"
                      "<property name='health' type='int' value='%d'/>"
                      "<property name='number' type='int' value='%d'/>"
                      "<property name='target' type='object' value='%d'/></properties></object>",
                      id_of(t, key), kind_of(key), names[o->name],
                      CELL * count_before(m->lines[0], o->place % SPAN),
                      CELL * count_before(m->lines[1], o->place / SPAN), o->health,
                      o->number ? id_of(t, o->number - 1) : 0,
                      o->target ? id_of(t, o->target - 1) : 0);
    }
    tl_puts(out, "</objectgroup></map>");
}

static const char *const files[] = {"map.tmx", "map.tmj", "map.json", "map.json"};

/* Closes the output. */
static tl_map *parse(tl_context *ctx, tl_output *out, format as, tl_shelf *shelf)
{
    TL_OWNED(tl_pool) pool = {0};
    const char *text = tl_output_text(out, &pool);
    must(ctx, text);
    tl_map *map = tl_map_parse(ctx, files[as], text, strlen(text),
                               &(tl_read_options){.shelf = shelf, .tolerant = true});
    must(ctx, map);
    return map;
}

/* Frees the map. */
static tl_map *through_file(tl_context *ctx, tl_map *map, format as, tl_shelf *shelf)
{
    tl_output *out = tl_output_memory(ctx);
    must(ctx, out && map);
    tl_output_stand_for(out, files[as]);
    must(ctx, tl_map_write(ctx, map, &(tl_write_options){tl_path_extension(files[as]) + 1}, out));
    tl_map_free(map);
    return parse(ctx, out, as, shelf);
}

static tl_map *map_of(tl_context *ctx, const trial *t, const model *m, tl_shelf *shelf)
{
    tl_output *out = tl_output_memory(ctx);
    must(ctx, out);
    if (t->format == PLAIN_JSON) {
        put_plain(out, m);
        return parse(ctx, out, PLAIN_JSON, shelf);
    }
    put_tmx(out, t, m);
    tl_map *map = parse(ctx, out, TMX, shelf);
    return t->format == TMX ? map : through_file(ctx, map, t->format, shelf);
}

/* Checking a map against the model. Each gives what is wrong, or NULL. */

static int tile_at(const tl_map *map, unsigned index, int x, int y)
{
    tl_content content = tl_map_get(map, index, x, y);
    if (!content.tile.art)
        return (int)content.code;
    const tl_art *art = &map->arts[content.tile.art - 1];
    uint32_t columns = art->columns ? art->columns : 3;
    return (int)(1 + (*art->name - 'a') * SHEET + content.tile.id / columns * ROW +
                 content.tile.id % columns);
}

static const char *check_layers(const trial *t, const tl_map *map)
{
    const model *m = &t->merged;
    int left = 0;
    int rank = -1;
    for (int i = 0; i < LAYERS; i++)
        left += m->layers[i].present;
    for (const tl_stratum *s = map->strata; s < map->strata + map->stratum_count; s++) {
        if (s->kind != TL_TILE_LAYER)
            continue;
        int key = t->format == PLAIN_JSON ? (int)s->layer : (int)s->offset_x;
        const layer *l = &m->layers[key];
        if (!l->present || strcmp(s->name, names[l->name]) != 0 || !left--)
            return "a layer or its name";
        int own = turned(key, OLD_LAYERS - m->layer_turn, OLD_LAYERS);
        if (key < OLD_LAYERS && own <= rank)
            return "the order of the layers";
        rank = key < OLD_LAYERS ? own : rank;
        for (int p = 0; p < SPAN * SPAN; p++)
            if (is_on(m, p) && l->cells[p / SPAN][p % SPAN] !=
                                   tile_at(map, s->layer, count_before(m->lines[0], p % SPAN),
                                           count_before(m->lines[1], p / SPAN)))
                return "a cell";
    }
    return left ? "the number of layers" : NULL;
}

static const char *check_sheets(const model *m, const tl_map *map)
{
    for (const tl_art *art = map->arts; art < map->arts + map->art_count; art++) {
        int key = *art->name - 'a';
        if (!m->sheets[key] || (art->name[1] == '2') != (key < OLD_SHEETS && m->renamed[key]) ||
            (!key && (int)art->columns != 3 + m->widened))
            return "a tileset";
    }
    return (int)map->art_count == count_before(m->sheets, SHEETS) ? NULL : "the number of tilesets";
}

static int value_of(const tl_object *o, const char *name)
{
    const tl_property *p = tl_object_property(o, name);
    return p ? (int)p->number : 0;
}

static const char *check_objects(const trial *t, const tl_map *map)
{
    const model *m = &t->merged;
    const tl_object *found[OBJECTS] = {0};
    const tl_object *end = map->objects + map->object_count;
    const tl_object *next = map->objects;
    size_t count = 0;
    for (int i = 0; i < OBJECTS; i++) {
        int key = turned(i, m->object_turn, OLD_OBJECTS);
        const object *o = &m->objects[key];
        const tl_object *at = key < OLD_OBJECTS && t->format != PLAIN_JSON ? next : map->objects;
        while (o->present && at < end &&
               (strcmp(at->kind, kind_of(key)) != 0 || strcmp(at->name, names[o->name]) != 0 ||
                at->x != count_before(m->lines[0], o->place % SPAN) ||
                at->y != count_before(m->lines[1], o->place / SPAN) ||
                value_of(at, "health") != o->health))
            at++;
        if (o->present &&
            (at == end || (at->shape && key < OLD_OBJECTS && (int)at->shape->id != id_of(t, key))))
            return "an object, or their order";
        found[key] = o->present ? at : NULL;
        next = o->present ? at + 1 : next;
        count += o->present;
    }
    for (int key = 0; t->format != PLAIN_JSON && key < OBJECTS; key++) {
        const int keys[] = {m->objects[key].target, m->objects[key].number};
        for (int i = 0; found[key] && i < 2; i++)
            if ((!keys[i] || found[keys[i] - 1]) &&
                value_of(found[key], i ? "number" : "target") !=
                    (keys[i] ? (int)found[keys[i] - 1]->shape->id : 0))
                return "a reference";
        for (int other = 0; found[key] && key >= OLD_OBJECTS && other < key; other++)
            if (found[other] && found[other]->shape->id == found[key]->shape->id)
                return "an id";
    }
    return count == map->object_count ? NULL : "the number of objects";
}

static const char *check_map(const trial *t, const tl_map *map)
{
    if (t->clash)
        return "a conflict is missed";
    if ((int)map->width != count_before(t->merged.lines[0], SPAN) ||
        (int)map->height != count_before(t->merged.lines[1], SPAN))
        return "the size";
    const char *wrong = check_layers(t, map);
    wrong = wrong ? wrong : check_objects(t, map);
    return wrong || t->format == PLAIN_JSON ? wrong : check_sheets(&t->merged, map);
}

static void keep_message(void *user, const tl_message *message)
{
    *(tl_message *)user = *message;
}

/* Counts a clean merge, or else says what is wrong with it. */
static bool try_merge(tl_context *ctx, uint32_t seed, tl_shelf *shelf, uint32_t *clean)
{
    trial t = {tl_mix32(seed), seed % FORMATS};
    t.band = !roll(&t, 4);
    t.twin_id = !roll(&t, 4);
    make_base(&t);
    make_side(&t, 0);
    make_side(&t, 1);
    merge_models(&t);
    tl_map *maps[] = {map_of(ctx, &t, &t.base, shelf), map_of(ctx, &t, &t.sides[0], shelf),
                      map_of(ctx, &t, &t.sides[1], shelf)};
    tl_message conflict = {0};
    tl_merge_options options = {.conflict = keep_message, .user = &conflict};
    tl_map *merged =
        through_file(ctx, tl_merge_maps(ctx, maps[0], maps[1], maps[2], &options), t.format, shelf);
    const char *wrong = !options.conflicts  ? check_map(&t, merged)
                        : t.near || t.clash ? NULL
                                            : conflict.text;
    if (wrong)
        print_error("seed %u, format %d: %s\n", seed, t.format, wrong);
    *clean += !options.conflicts;
    tl_map_free(merged);
    for (unsigned i = 0; i < 3; i++)
        tl_map_free(maps[i]);
    return !wrong;
}

static uint32_t setting(const char *name, uint32_t usual)
{
    const char *text = getenv(name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : usual;
}

static void random_edits_merge_as_in_the_model_or_conflict(void **state)
{
    (void)state;
    tl_context ctx = {0};
    write_noise("sheet.png", 4 * CELL, 3 * CELL, &(uint32_t){1}, true);
    for (int i = 1; i < SHEETS; i++)
        write_text(tl_phrase("%c.tsx", 'a' + i).text,
                   tl_phrase("<tileset name='%c' tilewidth='8' tileheight='8' columns='3'><image "
                             "source='%c/sheet.png'/></tileset>",
                             'a' + i, 'a' + i)
                       .text);
    tl_shelf *shelf = tl_shelf_new(&ctx);
    const uint32_t first = setting("TILELOOM_FIRST_MERGE", 0);
    const uint32_t count = setting("TILELOOM_MERGES", 2000);
    uint32_t clean = 0;
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < count; i++)
        wrong += !try_merge(&ctx, first + i, shelf, &clean);
    tl_shelf_free(shelf);
    print_message("%u of %u merges are clean\n", clean, count);
    assert_int_equal(wrong, 0);
    assert_true(clean >= count / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_merge_as_in_the_model_or_conflict)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

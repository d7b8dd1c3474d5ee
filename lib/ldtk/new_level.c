/* The text of a level that a project does not have yet, as LDtk would make it. */
#include "base/escape.h"
#include "ldtk/level.h"

enum { GAP = 64, UID_SPREAD = 4096, SEEDS = 9999999 };

typedef struct {
    const tl_ldtk_level *level;
    const tl_json *json;
    tl_output *out;
    tl_span lead;
    unsigned depth;
    bool filled;
    uint64_t chance; /* from which ids and seeds come, so that a run repeats */
} maker;

static tl_output *member(maker *m, const char *key)
{
    tl_puts(m->out, m->filled ? "," : "");
    tl_put_lead(m->out, m->lead, m->depth);
    if (key)
        tl_printf(m->out, "\"%s\":%s", key, m->lead.start ? " " : "");
    m->filled = true;
    return m->out;
}

static void enter(maker *m, const char *bracket)
{
    tl_puts(m->out, bracket);
    m->depth++;
    m->filled = false;
}

static void leave(maker *m, const char *bracket)
{
    m->depth--;
    if (m->filled)
        tl_put_lead(m->out, m->lead, m->depth);
    tl_puts(m->out, bracket);
    m->filled = true;
}

/* Keys and values in turn, with blanks between them. */
static void put_fixed(maker *m, const char *pairs)
{
    while (*pairs) {
        const int key = (int)strcspn(pairs, " ");
        const size_t value = strcspn(pairs + key + 1, " ");
        tl_put(member(m, tl_phrase("%.*s", key, pairs).text), pairs + key + 1, value);
        pairs += (size_t)key + 1 + value;
        pairs += *pairs == ' ';
    }
}

/* The value that a node of the project has under `from`. */
static void put_copy(maker *m, const char *key, const cJSON *node, const char *from,
                     const char *fallback)
{
    const tl_span value = tl_span_in(m->json, node, from);
    tl_output *out = member(m, key);
    tl_put_span(out, value);
    tl_puts(out, value.start ? "" : fallback);
}

static uint64_t next_chance(maker *m)
{
    return m->chance = tl_hash(&m->chance, sizeof m->chance, 1);
}

static void put_iid(maker *m)
{
    const uint64_t a = next_chance(m);
    const uint64_t b = next_chance(m);
    tl_printf(member(m, "iid"), "\"%08x-%04x-4%03x-8%03x-%012llx\"", (unsigned)(a >> 32),
              (unsigned)(a >> 16 & 0xFFFF), (unsigned)(a & 0xFFF), (unsigned)(b >> 52),
              (unsigned long long)(b & 0xFFFFFFFFFFFF));
}

/* The nearest to a field's default that its limits allow. */
static void put_limited(tl_output *out, const tl_json *json, const cJSON *field, tl_span given)
{
    const double number =
        given.start ? tl_ldtk_number(tl_json_get(field, "defaultOverride"), "params", 0) : 0;
    if (number > tl_ldtk_uid(field, "max"))
        given = tl_span_in(json, field, "max");
    else if (number < tl_ldtk_uid(field, "min"))
        given = tl_span_in(json, field, "min");
    tl_put_span(out, given);
    tl_puts(out, given.start ? "" : "0");
}

/* A definition has the tile as "x,y,w,h". */
static void put_tile(tl_output *out, const tl_json *json, const cJSON *field)
{
    const char *rest =
        cJSON_GetStringValue(tl_ldtk_first(tl_json_get(field, "defaultOverride"), "params"));
    int64_t tileset = 0;
    if (!rest || !tl_span_int(tl_span_in(json, field, "tilesetUid"), &tileset)) {
        tl_puts(out, "null");
        return;
    }
    tl_printf(out, "{ \"tilesetUid\": %lld", (long long)tileset);
    for (const char *key = "xywh"; *key; key++) {
        char *end = NULL;
        tl_printf(out, ", \"%c\": %lld", *key, strtoll(rest, &end, 10));
        rest = end + (*end == ',');
    }
    tl_puts(out, " }");
}

void tl_ldtk_put_default(tl_output *out, const tl_json *json, const cJSON *field)
{
    const char *type = tl_json_text(field, "__type", "");
    const bool needed = !tl_json_flag(field, "canBeNull");
    tl_member given = {0};
    int64_t color = 0;
    (void)tl_span_next(tl_span_in(json, tl_json_get(field, "defaultOverride"), "params"), &given);
    if (tl_json_flag(field, "isArray"))
        tl_puts(out, "[]");
    else if (!strcmp(type, "Color"))
        tl_printf(out, "\"#%06X\"",
                  tl_span_int(given.value, &color) ? (unsigned)color & 0xFFFFFF : 0);
    else if (!strcmp(type, "Tile"))
        put_tile(out, json, field);
    else if ((given.start || needed) && (!strcmp(type, "Int") || !strcmp(type, "Float")))
        put_limited(out, json, field, given.value);
    else if (given.start)
        tl_put_span(out, given.value);
    else if (!strcmp(type, "Bool"))
        tl_puts(out, "false");
    else
        tl_puts(out, needed && (!strcmp(type, "String") || !strcmp(type, "Multilines")) ? "\"\""
                                                                                        : "null");
}

static void put_field(maker *m, const cJSON *field)
{
    member(m, NULL);
    enter(m, "{");
    put_copy(m, "__identifier", field, "identifier", "\"\"");
    put_copy(m, "__type", field, "__type", "\"\"");
    tl_ldtk_put_default(member(m, "__value"), m->json, field);
    put_fixed(m, "__tile null");
    put_copy(m, "defUid", field, "uid", "0");
    put_fixed(m, "realEditorValues []");
    leave(m, "}");
}

static void put_layer(maker *m, const cJSON *d, int64_t level_uid, const int64_t cells[2])
{
    const cJSON *tileset = tl_ldtk_definition(m->level, "tilesets", d, "tilesetDefUid");
    tileset = tileset ? tileset : tl_ldtk_definition(m->level, "tilesets", d, "autoTilesetDefUid");
    member(m, NULL);
    enter(m, "{");
    put_copy(m, "__identifier", d, "identifier", "\"\"");
    put_copy(m, "__type", d, "type", "\"\"");
    tl_printf(member(m, "__cWid"), "%lld", (long long)cells[0]);
    tl_printf(member(m, "__cHei"), "%lld", (long long)cells[1]);
    put_copy(m, "__gridSize", d, "gridSize", "16");
    put_copy(m, "__opacity", d, "displayOpacity", "1");
    put_copy(m, "__pxTotalOffsetX", d, "pxOffsetX", "0");
    put_copy(m, "__pxTotalOffsetY", d, "pxOffsetY", "0");
    put_copy(m, "__tilesetDefUid", tileset, "uid", "null");
    put_copy(m, "__tilesetRelPath", tileset, "relPath", "null");
    put_iid(m);
    tl_printf(member(m, "levelId"), "%lld", (long long)level_uid);
    put_copy(m, "layerDefUid", d, "uid", "0");
    put_fixed(m, "pxOffsetX 0 pxOffsetY 0 visible true optionalRules []");
    const int64_t area = strcmp(tl_json_text(d, "type", ""), "IntGrid") ? 0 : cells[0] * cells[1];
    tl_puts(member(m, "intGridCsv"), "[");
    for (int64_t i = 0; i < area; i++)
        tl_puts(m->out, i ? ",0" : "0");
    tl_puts(m->out, "]");
    put_fixed(m, "autoLayerTiles []");
    tl_printf(member(m, "seed"), "%u", (unsigned)(next_chance(m) % SEEDS));
    put_fixed(m, "overrideTilesetUid null gridTiles [] entityInstances []");
    leave(m, "}");
}

int64_t tl_ldtk_world_cell(const cJSON *world, int axis)
{
    const double side = tl_ldtk_uid(world, axis ? "worldGridHeight" : "worldGridWidth");
    const bool gridded = !strcmp(tl_json_text(world, "worldLayout", ""), "GridVania");
    return gridded && side >= 1 && side <= INT32_MAX ? (int64_t)side : 0;
}

/* It lies right of all others, and touches none. */
static void put_place(maker *m)
{
    const tl_ldtk_project *p = m->level->project;
    const cJSON *world = m->level->entry->world;
    const char *layout = tl_json_text(world, "worldLayout", "");
    const int64_t cell = tl_ldtk_world_cell(world, 0);
    const int64_t step = cell ? cell : GAP;
    int64_t right = 0;
    for (size_t i = 0; i < TL_ITEMS(p->entries, tl_world_entry); i++)
        if (tl_ldtk_entry_at(p, i)->world == world)
            right = TL_MAX(right, tl_ldtk_entry_at(p, i)->box.right);
    const bool linear = tl_after(layout, "Linear");
    tl_printf(member(m, "worldX"), "%lld",
              linear ? -1 : (long long)((right + 2 * step - 1) / step * step));
    put_fixed(m, linear ? "worldY -1" : "worldY 0");
}

static void put_level(maker *m, const char *name, int64_t uid)
{
    const cJSON *root = m->json->root;
    enter(m, "{");
    if (m->level->entry->file && tl_json_get(root, "__header__"))
        put_copy(m, "__header__", root, "__header__", "");
    tl_put_quoted(member(m, "identifier"), name);
    put_iid(m);
    tl_printf(member(m, "uid"), "%lld", (long long)uid);
    put_place(m);
    put_fixed(m, "worldDepth 0 pxWid 1 pxHei 1");
    put_copy(m, "__bgColor", root, "defaultLevelBgColor", "\"#696A79\"");
    put_fixed(m, "bgColor null useAutoIdentifier false bgRelPath null bgPos null bgPivotX 0.5 "
                 "bgPivotY 0.5");
    put_copy(m, "__smartColor", root, "defaultLevelBgColor", "\"#696A79\"");
    put_fixed(m, "__bgPos null externalRelPath null");
    member(m, "fieldInstances");
    enter(m, "[");
    for (const cJSON *d = tl_ldtk_first(m->level->defs, "levelFields"); d; d = d->next)
        put_field(m, d);
    leave(m, "]");
    member(m, "layerInstances");
    enter(m, "[");
    /* Each has one cell, until it takes the grid's size. */
    for (const cJSON *d = tl_ldtk_first(m->level->defs, "layers"); d; d = d->next)
        put_layer(m, d, uid, (int64_t[]){1, 1});
    leave(m, "]");
    put_fixed(m, "__neighbours []");
    leave(m, "}");
}

/* The line end and indent of the project's list of levels. */
static tl_span lead_of_levels(const tl_ldtk_level *level)
{
    const tl_json *json = &level->project->json;
    return tl_span_lead(json->text, tl_span_in(json, level->entry->world, "levels").start);
}

bool tl_ldtk_new_level(tl_ldtk_level *level, const char *name)
{
    const tl_json *json = &level->json;
    const char *project_iid = tl_json_text(json->root, "iid", "");
    TL_OWNED(tl_patches) patches = {0};
    int64_t uid = 0;
    if (!tl_json_need_int(json, json->root, "nextUid", 0, INT32_MAX - UID_SPREAD, &uid) ||
        !tl_patches_open(level->ctx, &patches))
        return false;
    const tl_span nothing = {json->text, json->text};
    maker m = {level, json, tl_patch(&patches, nothing), lead_of_levels(level), 1};
    m.chance =
        tl_hash(name, strlen(name), tl_hash(project_iid, strlen(project_iid), (uint64_t)uid));
    if (level->entry->file) {
        /* A merge cannot renumber a file that only one branch has. So two branches should not both
         * take the next uid. */
        uid += (int64_t)(next_chance(&m) % UID_SPREAD);
        m.depth = 0;
        m.lead.end = m.lead.start ? m.lead.start + 1 + (*m.lead.start == '\r') : NULL;
    }
    put_level(&m, tl_path_name(name), uid);
    tl_input text = {0};
    return tl_patched_input(nothing, &patches, json->name, &text) &&
           (level->reworded = tl_ldtk_take_text(level, &text));
}

bool tl_ldtk_put_new_layer(tl_output *out, tl_span lead, const tl_ldtk_level *level, const cJSON *d)
{
    const tl_json *json = &level->json;
    const char *iid = tl_json_text(level->node, "iid", "");
    int64_t level_uid = 0;
    int64_t uid = 0;
    int64_t cell = 0;
    int64_t cells[2];
    if (!tl_json_int(json, level->node, "uid", 0, INT32_MAX, &level_uid) ||
        !tl_json_need_int(json, d, "uid", 0, INT32_MAX, &uid) ||
        !tl_json_need_int(json, d, "gridSize", 1, TL_MAX_SIDE, &cell))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        int64_t pixels = 0;
        if (!tl_json_need_int(json, level->node, axis ? "pxHei" : "pxWid", 1, INT32_MAX, &pixels))
            return false;
        cells[axis] = (pixels + cell - 1) / cell;
    }
    if (!tl_map_check_size(level->ctx, tl_json_place(json, level->node), cells[0], cells[1], 1))
        return false;
    maker m = {level, tl_ldtk_text_of_defs(level),
               out,   lead,
               1,     .chance = tl_hash(iid, strlen(iid), (uint64_t)uid)};
    put_layer(&m, d, level_uid, cells);
    return true;
}

void tl_ldtk_put_new_field(tl_output *out, tl_span lead, const tl_ldtk_level *level, const cJSON *d)
{
    put_field(&(maker){level, tl_ldtk_text_of_defs(level), out, lead, 1}, d);
}

void tl_ldtk_put_record(tl_output *out, const tl_ldtk_level *level, const char *file)
{
    maker m = {level, &level->json, out, lead_of_levels(level), 1};
    enter(&m, "{");
    for (tl_member own = {0}; tl_span_next(tl_input_span(&level->input), &own);) {
        if (tl_span_is(own.key, "__header__"))
            continue;
        member(&m, tl_phrase("%.*s", (int)tl_span_size(own.key), own.key.start).text);
        if (tl_span_is(own.key, "externalRelPath"))
            tl_put_quoted(out, file);
        else if (tl_span_is(own.key, "layerInstances"))
            tl_puts(out, "null");
        else
            tl_put_span(out, own.value);
    }
    leave(&m, "}");
}

/* Making instances agree with the merged definitions, which the side that made them may not have
 * known. Each step goes over both sides first, to learn the disagreements that are not the merge's
 * doing, and leaves those alone. A level's own file is out of a merge's reach, and catches up with
 * its project when the rules are next run. */
#include "ldtk/merge.h"
#include <math.h>

typedef struct {
    tl_ldtk_merger *g;   /* NULL outside a merge */
    tl_ldtk_level level; /* of the text that is being gone over */
    tl_intern known;     /* the prints of disagreements */
    tl_patches *patches; /* NULL while disagreements are only counted */
    bool alone;          /* no other version shows which of them are old */
    bool failed;
} follower;

typedef void step(follower *f);

static tl_span value_of(const follower *f, const cJSON *node, const char *key)
{
    return tl_span_in(&f->level.json, node, key);
}

static tl_span defined(const follower *f, const cJSON *d, const char *key)
{
    return tl_span_in(tl_ldtk_text_of_defs(&f->level), d, key);
}

/* Whether the merge has made this disagreement, and it is met for the first time. `owner` is a
 * level, a layer or an entity. */
static bool is_new(follower *f, const cJSON *owner, tl_hint what)
{
    const tl_hint place =
        tl_phrase("%.60s %.60s %.0f", tl_json_text(f->level.node, "iid", ""),
                  tl_json_get(owner, "layerDefUid") ? "" : tl_json_text(owner, "iid", ""),
                  tl_ldtk_uid(owner, "layerDefUid"));
    const uint64_t print =
        tl_hash(what.text, strlen(what.text), tl_hash(place.text, strlen(place.text), 0));
    const uint32_t count = f->known.count;
    uint32_t number = 0;
    f->failed |= !tl_intern_add(f->level.ctx, &f->known, &print, &number);
    return f->patches && !f->failed && number == count;
}

static void report(const follower *f, const cJSON *owner, tl_hint what)
{
    const bool inner = owner != f->level.node;
    const tl_hint place =
        tl_phrase("\"%.60s\"%s%.60s%s", tl_json_text(f->level.node, "identifier", ""),
                  inner ? ", \"" : "", tl_ldtk_name(owner), inner ? "\"" : "");
    if (f->g)
        tl_ldtk_conflict(f->g, "%s: one side has %s; put that right in LDtk", place.text,
                         what.text);
    else
        tl_warn(f->level.ctx, tl_in(f->level.json.name),
                "%s does not fit the project, as when one side of a merge has %s; put that right "
                "in LDtk",
                place.text, what.text);
}

static void dispute(follower *f, const cJSON *owner, tl_hint what)
{
    if (is_new(f, owner, what))
        report(f, owner, what);
}

/* Within a project's own text, tl_ldtk_check_merged finds these. */
static void lacks_definition(follower *f, const cJSON *owner, double uid)
{
    if (f->level.project)
        dispute(f, owner, tl_phrase("deleted what has the uid %.0f, and the other uses it", uid));
}

static bool differ(tl_span a, tl_span b)
{
    return a.start && b.start && !tl_span_same(a, b);
}

/* Gives a member of `node`, which is the owner or one of its fields, the value that is due. */
static void update(follower *f, const cJSON *owner, const cJSON *node, const char *key, tl_span due)
{
    const tl_span old = value_of(f, node, key);
    if (differ(old, due) &&
        is_new(f, owner, tl_phrase("%s %.0f", key, tl_ldtk_uid(node, "defUid"))))
        tl_put_span(tl_patch(f->patches, old), due);
}

static tl_span span_of_text(const char *text)
{
    return (tl_span){text, text + strlen(text)};
}

static const cJSON *find_with(const cJSON *first, const char *key, double uid)
{
    while (first && tl_ldtk_uid(first, key) != uid)
        first = first->next;
    return first;
}

/* A merge has given the definitions of theirs later uids where they clashed, but could not reach
 * the instances in level files. Those still have the name. Gives the instance's definition. */
static const cJSON *follow_uid(follower *f, const cJSON *owner, const cJSON *node, const char *key,
                               const cJSON *first)
{
    const double uid = tl_ldtk_uid(node, key);
    const cJSON *named = first;
    while (named && strcmp(tl_json_text(named, "identifier", ""), tl_ldtk_name(node)) != 0)
        named = named->next;
    if (!(tl_ldtk_uid(named, "uid") > uid))
        return find_with(first, "uid", uid);
    update(f, owner, node, key, defined(f, named, "uid"));
    return named;
}

static void follow_uids_of_fields(follower *f, const cJSON *owner, const cJSON *first)
{
    for (const cJSON *own = tl_ldtk_first(owner, "fieldInstances"); own; own = own->next)
        follow_uid(f, owner, own, "defUid", first);
}

static void follow_uids(follower *f)
{
    const cJSON *defs = f->level.defs;
    if (!f->level.project)
        return;
    follow_uids_of_fields(f, f->level.node, tl_ldtk_first(defs, "levelFields"));
    for (const cJSON *l = tl_ldtk_first(f->level.node, "layerInstances"); l; l = l->next) {
        follow_uid(f, l, l, "layerDefUid", tl_ldtk_first(defs, "layers"));
        for (const cJSON *e = tl_ldtk_first(l, "entityInstances"); e; e = e->next) {
            const cJSON *d = follow_uid(f, e, e, "defUid", tl_ldtk_first(defs, "entities"));
            follow_uids_of_fields(f, e, tl_ldtk_first(d, "fieldDefs"));
        }
    }
}

/* Puts the layers or the fields of `owner` in the order of their definitions, from `first` on, and
 * adds those that it lacks. */
static void complete_list(follower *f, const cJSON *owner, bool layers, const cJSON *first)
{
    const char *key = layers ? "layerInstances" : "fieldInstances";
    const char *uid_key = layers ? "layerDefUid" : "defUid";
    const cJSON *instances = tl_ldtk_first(owner, key);
    const cJSON *next = instances;
    bool due = false;
    if (!cJSON_IsArray(tl_json_get(owner, key)))
        return;
    for (const cJSON *d = first; d; d = d->next) {
        const double uid = tl_ldtk_uid(d, "uid");
        const cJSON *found = find_with(next, uid_key, uid);
        if (found)
            next = found->next;
        else if (find_with(instances, uid_key, uid))
            due |= is_new(f, owner, tl_phrase("the order of %s", key));
        else
            due |= is_new(f, owner, tl_phrase("no instance of %.0f", uid));
    }
    if (!due)
        return;
    const tl_span list = value_of(f, owner, key);
    const tl_span lead = tl_span_lead(f->level.json.text, list.start);
    tl_output *out = tl_patch(f->patches, list);
    for (const cJSON *d = first; d; d = d->next) {
        const cJSON *own = find_with(instances, uid_key, tl_ldtk_uid(d, "uid"));
        tl_puts(out, d == first ? "[" : ",");
        if (own) {
            tl_put_lead(out, lead, 1);
            tl_put_span(out, tl_span_of(&f->level.json, own));
        } else if (layers) {
            f->failed |= !tl_ldtk_put_new_layer(out, lead, &f->level, d);
        } else {
            tl_ldtk_put_new_field(out, lead, &f->level, d);
        }
    }
    /* What has lost its definition stays, for tl_ldtk_check_merged to report. */
    for (const cJSON *own = instances; own; own = own->next) {
        if (find_with(first, "uid", tl_ldtk_uid(own, uid_key)))
            continue;
        tl_puts(out, ",");
        tl_put_lead(out, lead, 1);
        tl_put_span(out, tl_span_of(&f->level.json, own));
    }
    tl_put_lead(out, lead, 0);
    tl_puts(out, "]");
}

static void complete_layers(follower *f)
{
    complete_list(f, f->level.node, true, tl_ldtk_first(f->level.defs, "layers"));
}

static void complete_fields(follower *f)
{
    complete_list(f, f->level.node, false, tl_ldtk_first(f->level.defs, "levelFields"));
    for (const cJSON *l = tl_ldtk_first(f->level.node, "layerInstances"); l; l = l->next)
        for (const cJSON *e = tl_ldtk_first(l, "entityInstances"); e; e = e->next)
            complete_list(
                f, e, false,
                tl_ldtk_first(tl_ldtk_definition(&f->level, "entities", e, "defUid"), "fieldDefs"));
}

/* The enum of a field's definition, or NULL. */
static const cJSON *enum_of(const follower *f, const cJSON *d)
{
    const char *text = tl_after(tl_json_text(d, "type", ""), "F_Enum(");
    if (!text)
        return NULL;
    const double uid = (double)strtoll(text, NULL, 10);
    const cJSON *own = find_with(tl_ldtk_first(f->level.defs, "enums"), "uid", uid);
    return own ? own : find_with(tl_ldtk_first(f->level.defs, "externalEnums"), "uid", uid);
}

static void check_choice(follower *f, const cJSON *owner, const cJSON *choices, const cJSON *value)
{
    if (!cJSON_IsString(value))
        return;
    const cJSON *v = tl_ldtk_first(choices, "values");
    while (v && strcmp(tl_json_text(v, "id", ""), value->valuestring) != 0)
        v = v->next;
    if (v)
        return;
    const tl_hint what = tl_phrase(
        "deleted or renamed the enum value \"%.60s\", and the other uses it", value->valuestring);
    /* LDtk itself leaves such values behind, so they do not make a file outdated. */
    if (!f->alone)
        dispute(f, owner, what);
    else if (!f->patches)
        report(f, owner, what);
}

/* A field that nobody has set states its default all the same. False for one that is set. */
static bool follow_default(follower *f, const cJSON *owner, const cJSON *field, const cJSON *d)
{
    const cJSON *set = tl_json_get(field, "realEditorValues");
    if (!d || tl_json_flag(d, "isArray") || !cJSON_IsArray(set) ||
        (set->child && !cJSON_IsNull(set->child)))
        return false;
    tl_output *out = tl_output_memory(f->level.ctx);
    size_t size = 0;
    if (out)
        tl_ldtk_put_default(out, tl_ldtk_text_of_defs(&f->level), d);
    const char *text = out ? (const char *)tl_output_bytes(out, &size) : NULL;
    if (text)
        update(f, owner, field, "__value", (tl_span){text, text + size});
    f->failed |= !out || !tl_output_close(out, true);
    return true;
}

static void follow_fields(follower *f, const cJSON *owner, const cJSON *first)
{
    for (const cJSON *own = tl_ldtk_first(owner, "fieldInstances"); own; own = own->next) {
        const cJSON *d = find_with(first, "uid", tl_ldtk_uid(own, "defUid"));
        const cJSON *choices = enum_of(f, d);
        const cJSON *value = tl_json_get(own, "__value");
        if (!d)
            lacks_definition(f, owner, tl_ldtk_uid(own, "defUid"));
        update(f, owner, own, "__identifier", defined(f, d, "identifier"));
        /* The type of an enum's field holds the enum's name. */
        if (choices && tl_json_flag(d, "isArray") == (bool)cJSON_IsArray(value))
            update(f, owner, own, "__type", defined(f, d, "__type"));
        else if (differ(value_of(f, own, "__type"), defined(f, d, "__type")))
            dispute(f, owner,
                    tl_phrase("changed the type of the field with the uid %.0f, and the other "
                              "uses the old one",
                              tl_ldtk_uid(d, "uid")));
        if (follow_default(f, owner, own, d) || !choices)
            continue;
        check_choice(f, owner, choices, value);
        for (const cJSON *v = tl_ldtk_first(own, "__value"); v; v = v->next)
            check_choice(f, owner, choices, v);
    }
}

static void follow_entity(follower *f, const cJSON *entity)
{
    const cJSON *d = tl_ldtk_definition(&f->level, "entities", entity, "defUid");
    const double uid = tl_ldtk_uid(entity, "defUid");
    if (!d) {
        /* A later uid was not deleted: it is new, in a project that is yet to be merged. */
        if (uid < tl_ldtk_uid(tl_ldtk_text_of_defs(&f->level)->root, "nextUid"))
            lacks_definition(f, entity, uid);
        return;
    }
    const tl_span x = defined(f, d, "pivotX");
    const tl_span y = defined(f, d, "pivotY");
    update(f, entity, entity, "__identifier", defined(f, d, "identifier"));
    update(f, entity, entity, "__tags", defined(f, d, "tags"));
    if (x.start && y.start)
        update(f, entity, entity, "__pivot",
               span_of_text(tl_phrase("[%.*s,%.*s]", (int)TL_MIN(tl_span_size(x), 40), x.start,
                                      (int)TL_MIN(tl_span_size(y), 40), y.start)
                                .text));
    /* LDtk keeps any size that it finds, so only a merge of projects can tell an outdated one. */
    if (!f->level.project && !tl_json_flag(d, "resizableX"))
        update(f, entity, entity, "width", defined(f, d, "width"));
    if (!f->level.project && !tl_json_flag(d, "resizableY"))
        update(f, entity, entity, "height", defined(f, d, "height"));
    follow_fields(f, entity, tl_ldtk_first(d, "fieldDefs"));
}

static void check_values(follower *f, const cJSON *layer, const cJSON *d)
{
    const tl_span cells = value_of(f, layer, "intGridCsv");
    int64_t last = 0;
    int64_t value = 0;
    for (tl_member m = {0}; tl_span_next(cells, &m);) {
        if (!tl_span_int(m.value, &value) || !value || value == last)
            continue;
        last = value;
        if (!find_with(tl_ldtk_first(d, "intGridValues"), "value", (double)value))
            dispute(f, layer,
                    tl_phrase("deleted the value %lld, and the other has painted with it",
                              (long long)value));
    }
}

/* A tile states both its number and its pixels, which part when its tileset is cut anew. */
static void check_tiles(follower *f, const cJSON *layer, const cJSON *tileset)
{
    TL_OWNED(tl_buffer) tiles = {0};
    const double columns = tl_ldtk_uid(tileset, "__cWid");
    const double stride =
        tl_ldtk_uid(tileset, "tileGridSize") + fmax(tl_ldtk_uid(tileset, "spacing"), 0);
    const double padding = fmax(tl_ldtk_uid(tileset, "padding"), 0);
    if (!(columns >= 1 && stride >= 1))
        return;
    f->failed |= !tl_ldtk_scan_tiles(&f->level.json, layer, "gridTiles", &tiles);
    for (size_t i = 0; !f->failed && i < TL_ITEMS(tiles, tl_ldtk_tile); i++) {
        const tl_ldtk_tile *t = &TL_ITEM(tiles, tl_ldtk_tile, i);
        if (t->src[0] != padding + fmod(t->id, columns) * stride ||
            t->src[1] != padding + floor(t->id / columns) * stride) {
            dispute(f, layer, tl_phrase("cut the tileset anew, and the other has put tiles"));
            return;
        }
    }
}

static void follow_tileset(follower *f, const cJSON *layer, const cJSON *d)
{
    const cJSON *tileset = tl_ldtk_definition(&f->level, "tilesets", layer, "overrideTilesetUid");
    tileset = tileset ? tileset : tl_ldtk_definition(&f->level, "tilesets", d, "tilesetDefUid");
    const tl_span uid = defined(f, tileset, "uid");
    if (tl_ldtk_first(layer, "gridTiles") && differ(value_of(f, layer, "__tilesetDefUid"), uid)) {
        dispute(f, layer, tl_phrase("chosen another tileset, and the other has put tiles"));
        return;
    }
    update(f, layer, layer, "__tilesetDefUid", uid);
    update(f, layer, layer, "__tilesetRelPath", defined(f, tileset, "relPath"));
    check_tiles(f, layer, tileset);
}

static void follow_layer(follower *f, const cJSON *layer, const cJSON *d)
{
    static const char *const offsets[][2] = {{"pxOffsetX", "__pxTotalOffsetX"},
                                             {"pxOffsetY", "__pxTotalOffsetY"}};
    update(f, layer, layer, "__identifier", defined(f, d, "identifier"));
    update(f, layer, layer, "__opacity", defined(f, d, "displayOpacity"));
    for (int axis = 0; axis < 2; axis++) {
        const double sum = tl_ldtk_uid(layer, offsets[axis][0]) + tl_ldtk_uid(d, offsets[axis][0]);
        if (fabs(sum) <= INT32_MAX)
            update(f, layer, layer, offsets[axis][1], span_of_text(tl_phrase("%.0f", sum).text));
    }
    if (differ(value_of(f, layer, "__gridSize"), defined(f, d, "gridSize")))
        dispute(f, layer, tl_phrase("changed the grid size, and the other uses the old one"));
    if (differ(value_of(f, layer, "__type"), defined(f, d, "type")))
        dispute(f, layer, tl_phrase("changed the layer's type, and the other uses the old one"));
    check_values(f, layer, d);
    follow_tileset(f, layer, d);
}

static void follow_members(follower *f)
{
    follow_fields(f, f->level.node, tl_ldtk_first(f->level.defs, "levelFields"));
    for (const cJSON *l = tl_ldtk_first(f->level.node, "layerInstances"); l; l = l->next) {
        const cJSON *d = tl_ldtk_definition(&f->level, "layers", l, "layerDefUid");
        if (d)
            follow_layer(f, l, d);
        else
            lacks_definition(f, l, tl_ldtk_uid(l, "layerDefUid"));
        for (const cJSON *e = tl_ldtk_first(l, "entityInstances"); e; e = e->next)
            follow_entity(f, e);
    }
}

/* Each step patches what lies within the patches of the one before. */
static step *const steps[] = {follow_uids, complete_layers, complete_fields, follow_members};

static void visit_levels(follower *f, const cJSON *world, step *take)
{
    for (const cJSON *n = tl_ldtk_first(world, "levels"); n && !f->failed; n = n->next) {
        f->level.node = n;
        take(f);
    }
    for (const cJSON *n = tl_ldtk_first(world, "worlds"); n; n = n->next)
        visit_levels(f, n, take);
}

static bool take_step(tl_ldtk_merger *g, const tl_json *merged, step *take, tl_patches *patches)
{
    const tl_json *texts[] = {&g->sides[TL_OURS], &g->sides[TL_THEIRS], merged, NULL};
    follower f = {g, .known = {.key_size = sizeof(uint64_t)}};
    for (size_t i = 0; texts[i]; i++) {
        f.level = (tl_ldtk_level){
            .ctx = g->ctx, .json = *texts[i], .defs = tl_json_get(texts[i]->root, "defs")};
        f.patches = texts[i] == merged ? patches : NULL;
        visit_levels(&f, texts[i]->root, take);
    }
    tl_intern_free(&f.known);
    return !f.failed;
}

bool tl_ldtk_follow_definitions(tl_ldtk_merger *g, tl_input *text)
{
    tl_json json = {0};
    bool ok = tl_ldtk_parse(g->ctx, text, &json);
    for (size_t i = 0; ok && i < TL_COUNT(steps); i++) {
        TL_OWNED(tl_patches) patches = {0};
        ok = tl_patches_open(g->ctx, &patches) && take_step(g, &json, steps[i], &patches) &&
             tl_ldtk_patch_text(text, &json, &patches);
    }
    tl_json_free(&json);
    return ok;
}

/* For a text of the level's own file. */
static void visit_file(follower *f, const tl_ldtk_level *level, const tl_json *json, step *take)
{
    f->level = (tl_ldtk_level){.project = level->project,
                               .ctx = level->ctx,
                               .json = *json,
                               .node = json->root,
                               .defs = level->defs};
    f->level.json.ctx = level->ctx;
    take(f);
}

bool tl_ldtk_is_outdated(const tl_ldtk_level *level, const tl_json *excused, bool *outdated)
{
    follower f = {.known = {.key_size = sizeof(uint64_t)}, .alone = !excused};
    for (size_t i = 0; excused && i < TL_COUNT(steps); i++)
        visit_file(&f, level, excused, steps[i]);
    const uint32_t count = f.known.count;
    for (size_t i = 0; i < TL_COUNT(steps); i++)
        visit_file(&f, level, &level->json, steps[i]);
    *outdated = f.known.count > count;
    tl_intern_free(&f.known);
    return !f.failed;
}

bool tl_ldtk_catch_up(const tl_ldtk_level *level, tl_input *text)
{
    follower f = {.known = {.key_size = sizeof(uint64_t)}, .alone = true};
    TL_OWNED(tl_json) json = {0};
    bool ok = tl_ldtk_parse(level->ctx, text, &json);
    for (size_t i = 0; ok && i < TL_COUNT(steps); i++) {
        TL_OWNED(tl_patches) patches = {0};
        f.patches = &patches;
        if ((ok = tl_patches_open(level->ctx, &patches)))
            visit_file(&f, level, &json, steps[i]);
        ok = ok && !f.failed && tl_ldtk_patch_text(text, &json, &patches);
    }
    tl_intern_free(&f.known);
    return ok;
}

/* The ids of a project in a merge: where each is defined, and where it is mentioned. */
#include "ldtk/merge.h"

typedef enum { UID, IID, NAME } id_kind;

typedef struct {
    id_kind kind;
    tl_span text;
    tl_span owner;  /* the object that defines it; not there for a mention */
    uint64_t scope; /* of a name: the list in which it must be the only one */
} id_use;

typedef struct {
    tl_context *ctx;
    tl_buffer uses;
    tl_intern defined; /* the prints of the ids */
    tl_buffer owners;  /* of each of those, the tl_span of the first */
} id_list;

static void id_list_free(id_list *list)
{
    TL_FREE_BUFFERS(&list->uses, &list->owners);
    tl_intern_free(&list->defined);
}

static uint64_t print_of(const id_use *use)
{
    return tl_hash(use->text.start, tl_span_size(use->text), use->scope + use->kind);
}

static tl_span owner_of(const id_list *list, const id_use *use)
{
    uint32_t number = 0;
    return tl_intern_find(&list->defined, &(uint64_t){print_of(use)}, &number)
               ? TL_ITEM(list->owners, tl_span, number)
               : (tl_span){0};
}

static bool add_use(id_list *list, id_use use)
{
    uint32_t number = 0;
    if (use.kind == UID ? !tl_span_int(use.text, &(int64_t){0}) : !tl_span_opens(use.text, '"'))
        return true;
    return tl_buffer_add(list->ctx, &list->uses, &use, sizeof use) &&
           (!use.owner.start ||
            (tl_intern_add(list->ctx, &list->defined, &(uint64_t){print_of(&use)}, &number) &&
             (number < TL_ITEMS(list->owners, tl_span) ||
              tl_buffer_add(list->ctx, &list->owners, &use.owner, sizeof use.owner))));
}

/* `holder` is an object, or a list under `key`. The keys of "fields" are the user's. */
static bool add_member(id_list *list, tl_span holder, tl_span key, tl_member m, uint64_t scope)
{
    static const char *const uid_keys[] = {"defUid",
                                           "layerDefUid",
                                           "levelId",
                                           "levelUid",
                                           "tilesetUid",
                                           "tilesetId",
                                           "tilesetDefUid",
                                           "__tilesetDefUid",
                                           "overrideTilesetUid",
                                           "autoTilesetDefUid",
                                           "iconTilesetUid",
                                           "autoSourceLayerDefUid",
                                           "autoTilesKilledByOtherLayerUid",
                                           "biomeFieldUid",
                                           "tagsSourceEnumUid",
                                           "allowedRefsEntityUid",
                                           NULL};
    static const char *const iid_keys[] = {"entityIid", "levelIid", NULL};
    static const char enumerated[] = "\"F_Enum(";
    const size_t skipped = sizeof enumerated - 1;
    if (tl_span_is(key, "fields"))
        return true;
    if (tl_span_is(m.key, "uid") || tl_span_is(m.key, "iid"))
        return add_use(list, (id_use){*m.key.start == 'u' ? UID : IID, m.value, holder});
    if (tl_span_is(m.key, "identifier"))
        return add_use(list, (id_use){NAME, m.value, holder, scope});
    if (tl_span_is(m.key, "type") && tl_span_size(m.value) > skipped + 2 &&
        !memcmp(m.value.start, enumerated, skipped))
        return add_use(list, (id_use){UID, {m.value.start + skipped, m.value.end - 2}});
    if (tl_span_is_any(m.key, uid_keys) || tl_span_is(key, "optionalRules"))
        return add_use(list, (id_use){UID, m.value});
    return !tl_span_is_any(m.key, iid_keys) || add_use(list, (id_use){IID, m.value});
}

/* The groups of an IntGrid's values count their uids apart, and rules will renew their tiles. */
static bool walk(id_list *list, tl_span holder, tl_span key, uint64_t scope)
{
    static const char *const passed[] = {"intGridCsv", "autoLayerTiles",      "gridTiles",
                                         "pattern",    "intGridValuesGroups", NULL};
    uint64_t inner = scope;
    for (tl_member m = {0}; tl_span_next(holder, &m);) {
        if (tl_span_is(m.key, "identifier"))
            inner = tl_hash(m.value.start, tl_span_size(m.value), scope);
        if (!tl_span_opens(m.value, '{') && !tl_span_opens(m.value, '[')) {
            if (!add_member(list, holder, key, m, scope))
                return false;
        } else if (!tl_span_is_any(m.key, passed) &&
                   !walk(list, m.value, m.key,
                         m.key.start ? tl_hash(m.key.start, tl_span_size(m.key), inner) : scope)) {
            return false;
        }
    }
    return true;
}

static bool list_ids(tl_context *ctx, tl_span text, id_list *list)
{
    *list = (id_list){ctx, .defined = {.key_size = sizeof(uint64_t)}};
    return walk(list, text, (tl_span){0}, 0);
}

/* Both sides may have added the very same, as by picking one commit. */
static bool is_same_thing(tl_span a, tl_span b)
{
    const tl_span iid = tl_span_get(a, "iid");
    return iid.start ? tl_span_same(iid, tl_span_get(b, "iid")) : tl_span_same(a, b);
}

static void tell_of(tl_ldtk_merger *g, const id_use *use, int64_t uid)
{
    const tl_span name = tl_span_get(use->owner, "identifier");
    const tl_hint what =
        tl_phrase("both sides have used the uid %.*s, so %.*s of theirs is now %lld",
                  (int)tl_span_size(use->text), use->text.start,
                  name.start ? (int)TL_MIN(tl_span_size(name), 60) : 4,
                  name.start ? name.start : "that", (long long)uid);
    /* Only a level's own file mentions its uid, but any may mention a definition. */
    if (!tl_json_flag(g->sides[TL_THEIRS].root, "externalLevels"))
        tl_warn(g->ctx, tl_in(g->name), "%s", what.text);
    else if (tl_span_get(use->owner, "iid").start)
        tl_warn(g->ctx, tl_in(g->name),
                "%s; after the merge, run \"tl-automap %s --in-place\", so that the level's file "
                "follows",
                what.text, g->name);
    else
        tl_ldtk_put_off(g, g->name, what.text);
}

/* Gives the first uid that no side has used. */
static int64_t first_free_uid(const tl_ldtk_merger *g, const id_list lists[])
{
    int64_t next = 0;
    for (int side = 0; side < TL_MOST_SIDES; side++) {
        int64_t uid = 0;
        if (tl_span_int(tl_span_in(&g->sides[side], g->sides[side].root, "nextUid"), &uid))
            next = TL_MAX(next, uid);
        for (size_t i = 0; i < TL_ITEMS(lists[side].uses, id_use); i++)
            if (tl_span_int(TL_ITEM(lists[side].uses, id_use, i).text, &uid))
                next = TL_MAX(next, uid + 1);
    }
    return next;
}

static bool patch_uids(tl_ldtk_merger *g, const id_list lists[], tl_patches *patches)
{
    const tl_json *json = &g->sides[TL_THEIRS];
    const id_use *uses = lists[TL_THEIRS].uses.data;
    const size_t count = TL_ITEMS(lists[TL_THEIRS].uses, id_use);
    const int64_t first = first_free_uid(g, lists);
    TL_OWNED(tl_intern) clashes = {.key_size = sizeof(uint64_t)};
    uint32_t number = 0;
    for (size_t i = 0; i < count; i++) {
        const tl_span ours = owner_of(&lists[TL_OURS], &uses[i]);
        if (uses[i].kind != UID || !uses[i].owner.start || !ours.start ||
            owner_of(&lists[TL_BASE], &uses[i]).start || is_same_thing(ours, uses[i].owner))
            continue;
        if (!tl_intern_add(g->ctx, &clashes, &(uint64_t){print_of(&uses[i])}, &number))
            return false;
        tell_of(g, &uses[i], first + number);
    }
    for (size_t i = 0; i < count; i++)
        if (tl_intern_find(&clashes, &(uint64_t){print_of(&uses[i])}, &number))
            tl_patch_int(patches, uses[i].text, first + number);
    if (clashes.count)
        tl_patch_int(patches, tl_span_in(json, json->root, "nextUid"), first + clashes.count);
    return true;
}

bool tl_ldtk_renumber(tl_ldtk_merger *g)
{
    id_list lists[TL_MOST_SIDES] = {0};
    TL_OWNED(tl_patches) patches = {0};
    if (!g->sides[TL_BASE].root || !tl_json_get(g->sides[TL_THEIRS].root, "defs"))
        return true;
    bool ok = tl_patches_open(g->ctx, &patches);
    for (int side = 0; ok && side < TL_MOST_SIDES; side++)
        ok = list_ids(g->ctx, tl_ldtk_side(g, side), &lists[side]);
    ok = ok && patch_uids(g, lists, &patches);
    for (int side = 0; side < TL_MOST_SIDES; side++)
        id_list_free(&lists[side]);
    return ok && tl_ldtk_patch_side(g, TL_THEIRS, &patches);
}

/* Adds the faults of a text to those that are known, and with `report` notes the new ones. */
static bool find_faults(tl_ldtk_merger *g, tl_span text, tl_intern *known, bool report)
{
    static const char *const kinds[] = {"uid", "iid", "name"};
    TL_OWNED(id_list) list = {0};
    if (!list_ids(g->ctx, text, &list))
        return false;
    for (size_t i = 0; i < TL_ITEMS(list.uses, id_use); i++) {
        const id_use *use = &TL_ITEM(list.uses, id_use, i);
        const tl_span owner = owner_of(&list, use);
        const bool defines = use->owner.start;
        const uint32_t count = known->count;
        uint32_t number = 0;
        if (defines ? owner.start == use->owner.start : owner.start != NULL)
            continue;
        if (!tl_intern_add(g->ctx, known, &(uint64_t){print_of(use) + defines}, &number))
            return false;
        if (report && number == count)
            tl_ldtk_conflict(
                g, "%s the %s %.*s%s",
                defines ? "both sides have given" : "one side has deleted what has",
                kinds[use->kind], (int)TL_MIN(tl_span_size(use->text), 100), use->text.start,
                defines ? " to something; rename one of the two" : ", and the other uses it");
    }
    return true;
}

bool tl_ldtk_check_merged(tl_ldtk_merger *g, tl_span merged)
{
    TL_OWNED(tl_intern) known = {.key_size = sizeof(uint64_t)};
    return find_faults(g, tl_ldtk_side(g, TL_OURS), &known, false) &&
           find_faults(g, tl_ldtk_side(g, TL_THEIRS), &known, false) &&
           find_faults(g, merged, &known, true);
}

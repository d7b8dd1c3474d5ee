/* Describing an export's sheets: what each tile stands for, and how it collides and moves. */
#include "export/steps.h"
#include "map/records.h"

/* The properties of tiles that an export sets anew each time. */
static const char *const reserved[] = {TL_MARK, "code",     "collides", "layer",
                                       "walk",  "overhang", NULL};

typedef struct {
    const tl_export *e;
    tl_pool *pool;
    const tl_export_sheet *sheet;
    uint32_t layer; /* of most of its tiles, from 1; 0 if each says its own */
    tl_property own[TL_COUNT(reserved)];
    size_t own_count; /* of the tile in hand */
} describer;

bool tl_exported_meaning(const tl_art *art, uint32_t id, uint32_t *layer, uint32_t *code)
{
    const tl_art_tile *entry = tl_art_find(art, id);
    tl_properties own = entry ? entry->properties : (tl_properties){0};
    uint32_t number = 1;
    (void)tl_property_index(tl_property_find(art->properties, "layer"), &number);
    (void)tl_property_index(tl_property_find(own, "layer"), &number);
    *layer = number - 1;
    return tl_property_index(tl_property_find(own, "code"), code);
}

static bool is_reserved(const char *name)
{
    int found = tl_find_word(name, reserved);
    return found >= 0 && !strcmp(name, reserved[found]);
}

static void note(describer *d, tl_property property)
{
    d->own[d->own_count++] = property;
}

static void note_collision(describer *d, unsigned walk)
{
    note(d, (tl_property){"collides", TL_BOOLEAN, NULL, !walk});
    if (walk && walk != TL_ALL_SIDES)
        note(d, tl_number_property("walk", walk));
}

static bool add_shapes(const describer *d, const tl_tile *tile, tl_art_tile *entry)
{
    tl_object *objects = tl_pool_alloc(d->e->ctx, d->pool, tile->shape_count, sizeof *objects);
    tl_shape *shapes = tl_pool_alloc(d->e->ctx, d->pool, tile->shape_count, sizeof *shapes);
    if (!objects || !shapes)
        return false;
    for (uint32_t i = 0; i < tile->shape_count; i++) {
        tl_fields_reset(&tl_shape_record, &shapes[i]);
        shapes[i].id = i + 1;
        shapes[i].x = tile->shapes[i].x;
        shapes[i].y = tile->shapes[i].y;
        shapes[i].width = tile->shapes[i].width;
        shapes[i].height = tile->shapes[i].height;
        objects[i] = (tl_object){TL_MARK, "", .shape = &shapes[i]};
    }
    entry->shapes = objects;
    entry->shape_count = tile->shape_count;
    return true;
}

static bool note_cell(describer *d, uint32_t layer, uint32_t code, bool bridged, tl_art_tile *entry)
{
    const tl_tile *tile = tl_tileset_tile(d->e->tileset, layer, code);
    const bool counts = tile && !bridged;
    note(d, tl_number_property("code", code));
    note_collision(d, counts ? tile->walk : TL_ALL_SIDES);
    if (bridged || (tile && tile->flat))
        note(d, tl_mark_property(bridged        ? TL_MARKED_BRIDGED
                                 : tile->bridge ? TL_MARKED_BRIDGE
                                                : TL_MARKED_FLAT));
    if (d->layer != layer + 1)
        note(d, tl_number_property("layer", layer + 1));
    entry->properties = tile ? tile->properties : (tl_properties){0};
    return !counts || !tile->shape_count || add_shapes(d, tile, entry);
}

static bool describe_baked(describer *d, tl_art_tile *entry)
{
    const tl_export *e = d->e;
    tl_slot slot = d->sheet->grid.slots[entry->id];
    tl_frame_info frame = slot.tile ? tl_describe_frame(slot.tile, slot.frame) : (tl_frame_info){0};
    if (frame.role == TL_NO_FRAME || frame.moment)
        return true;
    if (!tl_is_whole_slot(slot) && slot.tile->flat)
        note(d, tl_mark_property(TL_MARKED_FLAT));
    if (tl_is_whole_slot(slot) && !note_cell(d, slot.tile->layer, slot.tile->code, false, entry))
        return false;
    if (frame.rise)
        note(d, tl_number_property("overhang", frame.rise));
    const tl_property weight = tl_number_property("probability", frame.shaped.weight);
    if (frame.role == TL_DRAWN_EDGE && frame.shaped.weight > 1 &&
        !tl_export_join(e, &entry->extras, (tl_properties){&weight, 1}))
        return false;
    if (slot.tile->moment_count < 2 || d->sheet->rearranged)
        return true;
    tl_frame *frames = tl_pool_alloc(e->ctx, d->pool, slot.tile->moment_count, sizeof *frames);
    for (unsigned i = 0; frames && i < slot.tile->moment_count; i++) {
        uint32_t later = tl_frame_at_moment(slot.tile, slot.frame, i);
        frames[i] =
            (tl_frame){tl_sheets_find(e->baked, slot.tile, later).slot, slot.tile->milliseconds[i]};
    }
    entry->frames = frames;
    entry->frame_count = slot.tile->moment_count;
    return frames != NULL;
}

static bool describe_composed(describer *d, tl_art_tile *entry)
{
    const tl_composed *slot = &TL_ITEM(d->e->composed, tl_composed, entry->id);
    const bool bridged = slot->role == TL_BRIDGED_CELL;
    if ((slot->role == TL_WHOLE_CELL || bridged) &&
        !note_cell(d, slot->layer, slot->code, bridged, entry))
        return false;
    if (slot->role == TL_FLAT_PART)
        note(d, tl_mark_property(TL_MARKED_FLAT));
    if (slot->role == TL_RIM)
        note_collision(d, slot->walk);
    if (slot->role == TL_PART_OF_CELL && slot->rise)
        note(d, tl_number_property("overhang", slot->rise));
    if (slot->frame_count < 2)
        return true;
    tl_frame *frames = tl_pool_alloc(d->e->ctx, d->pool, slot->frame_count, sizeof *frames);
    for (uint32_t i = 0; frames && i < slot->frame_count; i++)
        frames[i] = (tl_frame){entry->id + i, slot[i].milliseconds};
    entry->frames = frames;
    entry->frame_count = slot->frame_count;
    return frames != NULL;
}

static bool keep_shapes(const describer *d, const tl_art_tile *before, tl_art_tile *entry)
{
    if (!before->shape_count)
        return true;
    tl_object *all =
        tl_pool_alloc(d->e->ctx, d->pool, entry->shape_count + before->shape_count, sizeof *all);
    if (!all)
        return false;
    for (size_t i = 0; i < entry->shape_count; i++)
        all[i] = entry->shapes[i];
    for (size_t i = 0; i < before->shape_count; i++)
        if (!tl_is_exported_shape(&before->shapes[i]))
            all[entry->shape_count++] = before->shapes[i];
    entry->shapes = all;
    return true;
}

/* Keeps the class, shapes and properties that the user gave the tile that stood for the same. */
static bool keep_additions(describer *d, const tl_art *old, tl_art_tile *entry)
{
    const tl_art_tile *before = old ? tl_art_find(old, entry->id) : NULL;
    uint32_t codes[2] = {0};
    if (!before)
        return true;
    (void)tl_property_index(tl_property_find(entry->properties, "code"), &codes[0]);
    (void)tl_property_index(tl_property_find(before->properties, "code"), &codes[1]);
    if (codes[0] != codes[1])
        return true;
    entry->kind = before->kind;
    entry->extras = entry->extras.count ? entry->extras : before->extras;
    for (const tl_property *p = before->properties.items;
         p && p < before->properties.items + before->properties.count; p++)
        if (!is_reserved(p->name) &&
            !tl_export_join(d->e, &entry->properties, (tl_properties){p, 1}))
            return false;
    return keep_shapes(d, before, entry);
}

static bool describe_tile(describer *d, const tl_art *old, tl_art_tile *entry)
{
    d->own_count = 0;
    if (d->sheet->kind == TL_MARKS_SHEET) {
        bool eraser = entry->id == TL_ERASER_MARK;
        note(d, tl_mark_property(eraser ? TL_MARKED_ERASER : TL_MARKED_BLOCKED));
        note_collision(d, eraser ? TL_ALL_SIDES : 0);
    } else if (!(d->sheet->kind == TL_BAKED_SHEET ? describe_baked : describe_composed)(d, entry)) {
        return false;
    }
    tl_properties users = entry->properties;
    for (size_t i = 0; i < users.count; i++)
        if (is_reserved(users.items[i].name))
            return tl_fail(d->e->ctx, tl_in(d->e->tileset->path),
                           "exports give the property \"%s\" a meaning of their own; rename that "
                           "Property",
                           users.items[i].name);
    entry->properties = (tl_properties){d->own, d->own_count};
    return (!d->own_count || tl_export_join(d->e, &entry->properties, users)) &&
           keep_additions(d, old, entry);
}

/* The file's name is unique, which Phaser needs; a terrain's name helps in the editor. */
static const char *name_sheet(describer *d)
{
    const tl_export_sheet *sheet = d->sheet;
    const tl_tile *first = NULL;
    bool one_layer = sheet->kind == TL_BAKED_SHEET && !d->e->baked->options.pack;
    bool one_tile = true;
    for (uint32_t i = 0; one_layer && i < sheet->used; i++) {
        const tl_tile *tile = sheet->grid.slots[i].tile;
        first = first ? first : tile;
        one_layer = !tile || tile->layer == first->layer;
        one_tile &= !tile || tile->code == first->code;
    }
    d->layer = one_layer && first ? first->layer + 1U : sheet->kind == TL_COMPOSED_SHEET;
    const char *name = tl_path_stem(d->e->ctx, d->pool, sheet->path);
    if (!name || !first || first->layer || !one_tile || !strcmp(name, first->name))
        return name;
    return tl_pool_printf(d->e->ctx, d->pool, "%s %s", name, first->name);
}

bool tl_export_describe(const tl_export *e, const tl_export_sheet *sheet, const tl_art *old,
                        tl_art *art)
{
    describer d = {e, &e->writing->pool, sheet};
    tl_art_tile *tiles = tl_pool_alloc(e->ctx, d.pool, sheet->used, sizeof *tiles);
    *art = (tl_art){name_sheet(&d),
                    .first_gid = sheet->grid.first_id,
                    .sheet = {sheet->path, sheet->grid.width, sheet->grid.height},
                    .tile_width = e->tileset->tile_width,
                    .tile_height = e->tileset->tile_height,
                    .margin = sheet->extrude,
                    .spacing = 2 * sheet->extrude,
                    .columns = sheet->grid.columns,
                    .tile_count = sheet->grid.columns * sheet->grid.rows,
                    .tiles = tiles};
    if (!tiles || !art->name ||
        (sheet->kind == TL_BAKED_SHEET && !tl_export_wang_sets(e, sheet, &art->extras)))
        return false;
    for (uint32_t id = 0; id < sheet->used; id++) {
        tl_art_tile entry = {id, ""};
        if (!describe_tile(&d, old, &entry))
            return false;
        if (entry.properties.count || entry.frame_count || entry.shape_count || *entry.kind)
            tiles[art->tile_entry_count++] = entry;
    }
    tl_property own[] = {tl_mark_property("tiles"), tl_number_property("layer", d.layer)};
    art->properties = (tl_properties){own, d.layer ? 2 : 1};
    return tl_export_join(e, &art->properties, old ? old->properties : (tl_properties){0});
}

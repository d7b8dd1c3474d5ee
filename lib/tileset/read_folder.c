/* A tileset as a folder for each layer. */
#include "tileset/builder.h"
#include <stdio.h>

typedef struct {
    tl_tileset_builder *builder;
    unsigned index;
    const char *folder;
    tl_listing files;
    tl_tile defaults;
} layer;

/* Leaves `*path` NULL if the folder has no such file. */
static bool find_file(tl_tileset_builder *builder, const char *folder, const tl_listing *files,
                      const char *name, const char **path)
{
    const char *listed = tl_listed(files, name);
    *path = listed ? tl_path_join(builder->ctx, tl_builder_pool(builder), folder, listed) : NULL;
    return !listed || *path;
}

static bool find_code_file(const layer *l, unsigned code, const char *extension, const char **path)
{
    char name[16];
    snprintf(name, sizeof name, "%u.%s", code, extension);
    return find_file(l->builder, l->folder, &l->files, name, path);
}

static bool read_sections(const layer *l, const char *path, tl_ini_section **sections)
{
    return tl_ini_read(l->builder->ctx, tl_builder_pool(l->builder), path, sections) ||
           tl_blame(l->builder->ctx, tl_in(l->folder));
}

static bool read_traits(const layer *l, const char *path, tl_tile *tile)
{
    static const char *const kinds[] = {"AutoTile", "Movement", NULL};
    static const char *const keys[][5] = {{"Height", "Atlas"}, {"Top", "Bottom", "Left", "Right"}};
    tl_context *ctx = l->builder->ctx;
    const tl_ini_entry *found[2][4] = {0};
    tl_ini_section *sections = NULL;
    if (!read_sections(l, path, &sections))
        return false;
    for (const tl_ini_section *section = sections; section; section = section->next) {
        int kind = tl_ini_kind(ctx, section, kinds);
        if (kind < 0 || !tl_ini_collect(ctx, section, keys[kind], NULL, found[kind]))
            return false;
    }
    tile->walk = 0;
    tile->height = 0;
    tile->atlas = (tl_picture){0};
    for (unsigned side = 0; side < 4; side++) {
        bool open = true;
        if (!tl_ini_bool(ctx, found[1][side], &open))
            return false;
        tile->walk |= (uint8_t)(open << side);
    }
    const tl_ini_entry *atlas = found[0][1];
    return l->index ||
           (tl_ini_int(ctx, found[0][0], -INT32_MAX, INT32_MAX, &tile->height) &&
            (!atlas || tl_builder_picture(l->builder, atlas->place, atlas->value, &tile->atlas)));
}

static bool read_code_traits(const layer *l, tl_tile *tile)
{
    const char *path = NULL;
    return find_code_file(l, tile->code, "ini", &path) &&
           (!path || tl_builder_survive(l->builder, read_traits(l, path, tile)));
}

static bool read_tile(const layer *l, unsigned code, const char *picture_path)
{
    tl_tileset_builder *builder = l->builder;
    tl_picture picture = {.path = picture_path, .origin = l->folder};
    tl_tile tile = l->defaults;
    tile.code = (uint16_t)code;
    tile.origin = picture_path ? picture_path : l->folder;
    tile.pictures = &picture;
    tile.name = tl_pool_printf(builder->ctx, tl_builder_pool(builder), "%u", code);
    if (!tile.name || !read_code_traits(l, &tile) || !tl_builder_add(builder, &tile))
        return false;
    for (unsigned i = 1; i < (unsigned)tile.columns * tile.rows; i++) {
        tl_tile *part = (tl_tile *)tl_tileset_tile(builder->tileset, l->index, code + i);
        if (part && !read_code_traits(l, part))
            return false;
    }
    return true;
}

static bool read_name(const layer *l, const char *path)
{
    static const char *const kinds[] = {"Layer", NULL};
    static const char *const keys[] = {"Name", NULL};
    tl_context *ctx = l->builder->ctx;
    const tl_ini_entry *name = NULL;
    tl_ini_section *sections = NULL;
    if (!read_sections(l, path, &sections))
        return false;
    for (const tl_ini_section *section = sections; section; section = section->next)
        if (tl_ini_kind(ctx, section, kinds) < 0 ||
            !tl_ini_collect(ctx, section, keys, NULL, &name))
            return false;
    if (name)
        l->builder->tileset->layer_names[l->index] = name->value;
    return true;
}

static bool read_numbered_file(const layer *l, const char *name, int64_t code)
{
    tl_context *ctx = l->builder->ctx;
    const char *path = tl_path_join(ctx, tl_builder_pool(l->builder), l->folder, name);
    if (path && code > TL_MAX_CODE)
        return tl_builder_survive(
            l->builder,
            tl_fail(ctx, tl_in(path), "codes end at %d; give this file a lower one", TL_MAX_CODE));
    return path && ((l->index && !code) || read_tile(l, (unsigned)code, path));
}

/* Of several pictures for one code the first kind counts, so a source may lie beside its PNG. */
static bool is_picture(const layer *l, int64_t code, const char *extension)
{
    static const char *const kinds[] = {".png", ".aseprite", ".ase", ".jpg", ".jpeg", NULL};
    int kind = tl_find_word(extension, kinds);
    for (int better = 0; better < kind; better++) {
        char name[32];
        snprintf(name, sizeof name, "%u%s", (unsigned)code, kinds[better]);
        if (tl_listed(&l->files, name))
            return false;
    }
    return kind >= 0;
}

static bool read_layer(layer *l)
{
    tl_tileset_builder *builder = l->builder;
    const char *name_file = NULL;
    const char *default_file = NULL;
    if (!tl_list_folder(builder->ctx, tl_builder_pool(builder), l->folder, &l->files))
        return tl_builder_survive(builder, tl_blame(builder->ctx, tl_in(builder->tileset->path)));
    l->defaults = (tl_tile){.layer = (uint8_t)l->index, .walk = TL_ALL_SIDES, .shares = {100}};
    if (!find_file(builder, l->folder, &l->files, "layer.ini", &name_file) ||
        !find_file(builder, l->folder, &l->files, "default.ini", &default_file) ||
        (name_file && !tl_builder_survive(builder, read_name(l, name_file))) ||
        (default_file && !tl_builder_survive(builder, read_traits(l, default_file, &l->defaults))))
        return false;
    for (const char **name = l->files.names; *name; name++) {
        const char *rest = *name;
        int64_t code = 0;
        if (*rest >= '0' && tl_scan_int(&rest, 0, INT32_MAX, &code) && is_picture(l, code, rest) &&
            !read_numbered_file(l, *name, code))
            return false;
    }
    bool bare_zero = !l->index && !builder->tileset->tiles[0][0] && tl_listed(&l->files, "0.ini");
    return !bare_zero || read_tile(l, 0, NULL);
}

static bool read_ground_masks(const layer *ground)
{
    tl_tileset_builder *builder = ground->builder;
    const char *folder = NULL;
    if (builder->masks_entry || !ground->files.names || !builder->tileset->tile_width ||
        !builder->tileset->tile_height)
        return true;
    if (!find_file(builder, ground->folder, &ground->files, "masks", &folder))
        return false;
    builder->masks_tried = folder;
    return !folder ||
           tl_builder_survive(builder, tl_builder_load_masks(builder, folder, &builder->masks) ||
                                           tl_blame(builder->ctx, tl_in(ground->folder)));
}

bool tl_read_tileset_folder(tl_tileset_builder *builder, TL_UNUSED const void *unused)
{
    tl_context *ctx = builder->ctx;
    tl_tileset *tileset = builder->tileset;
    tl_listing files;
    tl_ini_section *sections = NULL;
    tileset->is_folder = true;
    if (!tl_list_folder(ctx, &tileset->store->pool, tileset->path, &files) ||
        !find_file(builder, tileset->path, &files, "tilemap.ini", &tileset->ini_path))
        return false;
    if (!tileset->ini_path)
        return tl_fail_as(
            ctx, TL_MISSING_FILE, tl_in(tileset->path),
            "this folder has no tilemap.ini; name a tileset's folder or its INI file");
    if (!tl_ini_read(ctx, &tileset->store->pool, tileset->ini_path, &sections))
        return tl_blame(ctx, tl_in(tileset->path));
    if (!tl_builder_settings(builder, sections))
        return false;
    unsigned count = builder->max_layers ? (unsigned)builder->max_layers : TL_MAX_LAYERS;
    for (unsigned index = 0; index < count; index++) {
        char name[24];
        snprintf(name, sizeof name, "layer-%u", index + 1);
        layer l = {.builder = builder, .index = index};
        if (!find_file(builder, tileset->path, &files, name, &l.folder))
            return false;
        if (!l.folder && !index)
            return tl_fail_as(
                ctx, TL_MISSING_FILE, tl_in(tileset->path),
                "there is no folder layer-1; make it, and put the ground tiles in it");
        if (l.folder && (!read_layer(&l) || (!index && !read_ground_masks(&l))))
            return false;
    }
    if (tileset->layer_count)
        tileset->layer_count = TL_MAX(tileset->layer_count, (unsigned)builder->max_layers);
    return true;
}

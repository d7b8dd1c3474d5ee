/* The rules about baked files. */
#include "bake/sheets.h"
#include "validate/validator.h"

enum { PLANS = 2 };

typedef struct {
    tl_validator *validator;
    const tl_tileset *tileset;
    const char *folder;
    tl_listing listing;
    /* As tileset.json says; without one, a file may be either a sheet or a strip. */
    const tl_sheets *plans[PLANS];
    bool any; /* of the files is one that baking gives */
    tl_pool pool;
} baked;

static const tl_sheet *planned(const tl_sheets *plan, const char *name)
{
    for (size_t i = 0; plan && i < plan->count; i++)
        if (tl_same_word(plan->sheets[i].file, name))
            return &plan->sheets[i];
    return NULL;
}

/* False if a fault that is reported already keeps the tile from being baked. */
static bool is_sound(const tl_tile *tile)
{
    for (unsigned variant = 0; variant <= tile->variant_count; variant++)
        if (!tile->pictures[variant].path && tile->code &&
            (variant || !tile->edges || tile->edges->has_image))
            return false;
    return tile->layer || tile->masks || tile->hard_edges;
}

static bool all_sound(const tl_tileset *tileset)
{
    for (const tl_tile *tile = NULL; (tile = tl_next_tile(tileset, tile));)
        if (!is_sound(tile))
            return false;
    return true;
}

/* The colour under a transparent pixel does not count: optimizers change it. */
static bool compare_pixels(baked *b, const char *path, const tl_image *file, const tl_image *fresh)
{
    size_t differing = 0;
    size_t first = 0;
    for (size_t i = tl_image_area(file); i--;) {
        if (tl_pixel_get(&file->pixels[i]) != tl_pixel_get(&fresh->pixels[i]) &&
            (file->pixels[i].a || fresh->pixels[i].a)) {
            differing++;
            first = i;
        }
    }
    return !differing ||
           tl_add_finding(b->validator, TL_RULE_STALE_ATLAS, tl_in(path),
                          "this differs from a fresh bake in %zu pixel%s, from %zu,%zu on",
                          differing, TL_PLURAL(differing), first % file->width,
                          first / file->width);
}

static bool compare_with_plans(baked *b, const char *path, const tl_image *file)
{
    for (size_t i = 0; i < PLANS; i++) {
        const tl_sheet *sheet = planned(b->plans[i], tl_path_name(path));
        if (!sheet || sheet->width != file->width || sheet->height != file->height)
            continue;
        for (size_t slot = 0; slot < (size_t)sheet->columns * sheet->rows; slot++)
            if (sheet->slots[slot].tile && !is_sound(sheet->slots[slot].tile))
                return true;
        TL_OWNED(tl_image) fresh = {0};
        return tl_sheet_draw(b->validator->ctx, b->plans[i], sheet, &fresh) &&
               compare_pixels(b, path, file, &fresh);
    }
    return tl_add_finding(b->validator, TL_RULE_STALE_ATLAS, tl_in(path),
                          "a fresh bake does not have this size of %ux%u pixels", file->width,
                          file->height);
}

static bool check_stale(baked *b, const char *path)
{
    tl_context *ctx = b->validator->ctx;
    TL_OWNED(tl_image) file = {0};
    if (!tl_image_load(ctx, path, &file)) {
        tl_blame(ctx, tl_in(b->folder));
        return tl_validator_take_error(b->validator);
    }
    return compare_with_plans(b, path, &file);
}

/* Only names that baking gives can be orphans: CODE.png and layer-N.png. */
static bool check_orphan(baked *b, const char *path)
{
    const char *name = tl_path_name(path);
    const char *after_layer = tl_after(name, "layer-");
    const char *rest = after_layer ? after_layer : name;
    int64_t number = 0;
    if (!tl_scan_int(&rest, 0, INT32_MAX, &number) || !tl_same_word(rest, ".png"))
        return true;
    if (after_layer ? !all_sound(b->tileset)
                    : tl_tileset_tile(b->tileset, 0, (uint32_t)number) != NULL)
        return true;
    return tl_add_finding(b->validator, TL_RULE_ORPHAN_ATLAS, tl_in(path),
                          "the tileset has no %s %d to bake this from",
                          after_layer ? "tiles in layer" : "ground tile", (int)number);
}

static bool check_file(baked *b, const char *name)
{
    const char *path = tl_path_join(b->validator->ctx, &b->pool, b->folder, name);
    if (!path)
        return false;
    b->any |= planned(b->plans[0], name) != NULL;
    if (tl_tileset_reads(b->tileset, path)) /* a retouched atlas is a source */
        return true;
    if (!planned(b->plans[0], name))
        return check_orphan(b, path);
    return !tl_rule_on(b->validator, TL_RULE_STALE_ATLAS) || check_stale(b, path);
}

/* A folder with a tileset.json is meant to be all that a game needs. */
static bool check_complete(baked *b)
{
    tl_context *ctx = b->validator->ctx;
    if (!all_sound(b->tileset))
        return true;
    if (!tl_sheets_of_folder(ctx, &b->pool, b->tileset, b->folder))
        return ctx->error.status == TL_INVALID &&
               tl_store_message(b->validator, TL_RULE_STALE_ATLAS, &ctx->error);
    for (size_t i = 0; i < b->plans[0]->count; i++) {
        const char *name = b->plans[0]->sheets[i].file;
        if (!tl_listed(&b->listing, name) &&
            !tl_add_finding(b->validator, TL_RULE_STALE_ATLAS, tl_in(b->folder), "%s is missing",
                            name))
            return false;
    }
    return true;
}

static bool plan(baked *b)
{
    tl_context *ctx = b->validator->ctx;
    tl_bake_options options = {TL_SHEET};
    bool described = tl_listed(&b->listing, "tileset.json");
    if (described && !tl_baked_options(ctx, b->folder, &options)) {
        if (!tl_validator_take_error(b->validator))
            return false;
        described = false;
    }
    b->plans[0] = tl_sheets_plan(ctx, &b->pool, b->tileset, &options);
    if (!b->plans[0] || described)
        return b->plans[0] && check_complete(b);
    b->plans[1] = tl_sheets_plan(ctx, &b->pool, b->tileset, &(tl_bake_options){TL_STRIP});
    return b->plans[1];
}

static bool check_folder(baked *b)
{
    tl_context *ctx = b->validator->ctx;
    if (!b->folder) {
        b->folder = tl_path_join(ctx, &b->pool, b->tileset->path, "layer-1/autotiles");
        if (!b->folder || !tl_is_folder(b->folder))
            return b->folder;
    }
    bool ok = tl_list_folder(ctx, &b->pool, b->folder, &b->listing) && plan(b);
    for (size_t i = 0; ok && i < b->listing.count; i++)
        ok = check_file(b, b->listing.names[i]);
    return ok;
}

bool tl_check_atlases(tl_validator *validator, const tl_tileset *tileset, const char *folder)
{
    if (!folder && !tileset->is_folder)
        return true;
    baked b = {validator, tileset, folder};
    bool ok = check_folder(&b) && (b.any || !folder ||
                                   tl_fail_as(validator->ctx, TL_MISSING_FILE, tl_in(folder),
                                              "there are no atlases of this tileset here; run "
                                              "tl-bake, or correct tl_game_files.atlases") ||
                                   tl_validator_take_error(validator));
    tl_pool_free(&b.pool);
    return ok;
}

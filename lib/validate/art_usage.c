/* The rule unused-tile for an editor's tilesets, which many maps share. Those have hundreds of
 * tiles without names, so each gets one finding. */
#include "image/cut.h"
#include "validate/check.h"
#include <stdio.h>

struct tl_art_usage {
    tl_art art; /* its name, its sheet and how that is cut */
    tl_place place;
    tl_intern used;
    tl_buffer members; /* the ids of a collection's tiles */
    struct tl_art_usage *next;
};

static int compare_arts(const tl_art_usage *usage, const char *file, const tl_art *art)
{
    const int order = strcmp(usage->place.file, file);
    return order ? order : strcmp(usage->art.name, art->name);
}

/* The list is kept in order, whichever thread comes first. */
static tl_art_usage *find_usage(tl_context *ctx, tl_validator *root, const tl_map *map,
                                const tl_art *art)
{
    const char *file = tl_report_path(ctx, &root->pool, *art->path ? art->path : map->source);
    tl_art_usage **link = &root->arts;
    while (file && *link && compare_arts(*link, file, art) < 0)
        link = &(*link)->next;
    if (!file || (*link && !compare_arts(*link, file, art)))
        return file ? *link : NULL;
    tl_art_usage *usage = tl_pool_alloc(ctx, &root->pool, 1, sizeof *usage);
    if (!usage)
        return NULL;
    *usage = (tl_art_usage){*art, {file, art->line}, {sizeof(uint32_t)}, .next = *link};
    usage->art.tile_entry_count = 0;
    if (!(usage->art.name = tl_pool_copy(ctx, &root->pool, art->name)) ||
        !(usage->art.sheet.path = tl_pool_copy(ctx, &root->pool, art->sheet.path)))
        return NULL;
    *link = usage;
    for (size_t i = 0; !*art->sheet.path && i < art->tile_entry_count; i++)
        if (*art->tiles[i].picture.path &&
            !tl_buffer_add(ctx, &usage->members, &art->tiles[i].id, sizeof(uint32_t)))
            return NULL;
    return usage;
}

static bool count_tiles(tl_context *ctx, tl_art_usage *usage, const tl_map *map, uint32_t art,
                        const tl_buffer *tiles)
{
    uint32_t number = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < TL_ITEMS(*tiles, tl_tile_ref); i++) {
        const tl_tile_ref tile = TL_ITEM(*tiles, tl_tile_ref, i);
        if (tile.art != art)
            continue;
        const tl_art_tile *entry = tl_art_find(tl_map_art(map, tile), tile.id);
        ok = tl_intern_add(ctx, &usage->used, &tile.id, &number);
        for (size_t k = 0; ok && entry && k < entry->frame_count; k++)
            ok = tl_intern_add(ctx, &usage->used, &entry->frames[k].id, &number);
    }
    return ok;
}

bool tl_count_art_usage(tl_validator *validator, const tl_map *map)
{
    tl_context *ctx = validator->ctx;
    tl_validator *root = validator->root;
    TL_OWNED(tl_buffer) tiles = {0};
    if (!tl_rule_on(validator, TL_RULE_UNUSED_TILE))
        return true;
    bool ok = tl_list_used_tiles(ctx, map, &tiles);
    tl_sys_lock(&root->lock);
    for (uint32_t i = 0; ok && i < map->art_count; i++) {
        if (map->arts[i].colors || tl_has_mark(map->arts[i].properties, NULL))
            continue;
        tl_art_usage *usage = find_usage(ctx, root, map, &map->arts[i]);
        ok = usage && count_tiles(ctx, usage, map, i + 1, &tiles);
    }
    tl_sys_unlock(&root->lock);
    return ok;
}

/* A blank place in a sheet is no tile. A picture that cannot be read is another rule's matter. */
static bool list_sheet(tl_context *ctx, tl_art_usage *usage)
{
    tl_art *art = &usage->art;
    TL_OWNED(tl_image) sheet = {0};
    TL_OWNED(tl_image) tile = {0};
    if (!tl_is_file(art->sheet.path) || !tl_image_load(ctx, art->sheet.path, &sheet)) {
        ctx->error.status = ctx->error.status == TL_NO_MEMORY ? TL_NO_MEMORY : TL_OK;
        return !ctx->error.status;
    }
    art->sheet.width = sheet.width;
    art->sheet.height = sheet.height;
    tl_art_picture picture;
    tl_rect rect;
    for (uint32_t id = 0;
         tl_art_locate(ctx, NULL, art, id, &picture, &rect) && rect.width && rect.height; id++) {
        if (!tile.pixels && !tl_image_new(ctx, rect.width, rect.height, &tile))
            return false;
        memset(tile.pixels, 0, tl_image_area(&tile) * sizeof(tl_color));
        tl_cut_pixels(&sheet, rect, picture.key, 0, tile.pixels);
        if (!tl_all_transparent(tile.pixels, tl_image_area(&tile)) &&
            !tl_buffer_add(ctx, &usage->members, &id, sizeof id))
            return false;
    }
    return true;
}

static bool report(tl_validator *validator, const tl_art_usage *usage)
{
    const uint32_t *ids = usage->members.data;
    const size_t total = TL_ITEMS(usage->members, uint32_t);
    char list[200] = "";
    size_t count = 0;
    uint32_t number = 0;
    for (size_t first = 0, end = 0; first < total; first = TL_MAX(end, first + 1)) {
        for (end = first; end < total && ids[end] - ids[first] == end - first &&
                          !tl_intern_find(&usage->used, &ids[end], &number);)
            end++;
        const size_t length = strlen(list);
        if (end > first && length < sizeof list - 32)
            snprintf(list + length, sizeof list - length, end - first > 1 ? "%s%u-%u" : "%s%u",
                     count ? ", " : "", ids[first], ids[end - 1]);
        else if (end > first && list[length - 1] != '.')
            snprintf(list + length, sizeof list - length, " ...");
        count += end - first;
    }
    return !count || tl_add_finding(validator, TL_RULE_UNUSED_TILE, usage->place,
                                    "%zu of the %zu tiles of \"%.80s\" %s on none of the maps: %s",
                                    count, total, usage->art.name, count == 1 ? "is" : "are", list);
}

bool tl_check_art_usage(tl_validator *root)
{
    bool ok = true;
    for (tl_art_usage *usage = root->arts; ok && usage; usage = usage->next)
        ok = (!*usage->art.sheet.path || list_sheet(root->ctx, usage)) && report(root, usage);
    tl_forget_art_usage(root);
    return ok;
}

void tl_forget_art_usage(tl_validator *root)
{
    for (; root->arts; root->arts = root->arts->next) {
        tl_intern_free(&root->arts->used);
        tl_buffer_free(&root->arts->members);
    }
}

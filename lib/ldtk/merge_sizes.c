/* Following a level that one side has enlarged. LDtk does not say at which edges, so the base's
 * IntGrids must be found whole in the larger ones, in exactly one place. The base and the other
 * side are then enlarged in the same way, and all three merge cell by cell. */
#include "ldtk/merge.h"

typedef struct {
    tl_ldtk_grid grids[2]; /* of the base, and of the larger side */
    tl_buffer values[2];
} grid_pair;

static const cJSON *find_level(const cJSON *holder, const char *iid)
{
    if (tl_json_get(holder, "layerInstances"))
        return strcmp(tl_json_text(holder, "iid", ""), iid) ? NULL : holder;
    const cJSON *found = NULL;
    for (int i = 0; i < 2; i++)
        for (const cJSON *n = tl_ldtk_first(holder, i ? "worlds" : "levels"); n && !found;
             n = n->next)
            found = find_level(n, iid);
    return found;
}

static bool fits(const tl_buffer *pairs, const int64_t shift[2])
{
    for (size_t i = 0; i < TL_ITEMS(*pairs, grid_pair); i++) {
        const grid_pair *p = &TL_ITEM(*pairs, grid_pair, i);
        const tl_ldtk_grid *old = &p->grids[0];
        const tl_ldtk_grid *large = &p->grids[1];
        const int64_t left = shift[0] / old->cell;
        const int64_t top = shift[1] / old->cell;
        if (shift[0] % old->cell || shift[1] % old->cell || left + old->width > large->width ||
            top + old->height > large->height)
            return false;
        for (int64_t y = 0; p->values[0].size && y < old->height; y++)
            if (memcmp(&TL_ITEM(p->values[0], uint32_t, y * old->width),
                       &TL_ITEM(p->values[1], uint32_t, (y + top) * large->width + left),
                       (size_t)old->width * sizeof(uint32_t)) != 0)
                return false;
    }
    return true;
}

/* `alike` says whether both have the same layers, on the same grids. */
static bool pair_layers(const tl_ldtk_level *const levels[2], tl_buffer *pairs, bool *alike)
{
    const cJSON *layers[] = {tl_ldtk_first(levels[0]->node, "layerInstances"),
                             tl_ldtk_first(levels[1]->node, "layerInstances")};
    *alike = layers[0] != NULL;
    for (; *alike && layers[0] && layers[1];
         layers[0] = layers[0]->next, layers[1] = layers[1]->next) {
        grid_pair *p = tl_buffer_grow(levels[0]->ctx, pairs, sizeof *p);
        if (!p)
            return false;
        *p = (grid_pair){0};
        for (int i = 0; i < 2; i++)
            if (!tl_ldtk_read_grid(levels[i], layers[i], &p->grids[i]) ||
                (tl_ldtk_is(layers[0], "IntGrid") &&
                 !tl_ldtk_scan_values(&levels[i]->json, layers[i], &p->grids[i], &p->values[i])))
                return false;
        *alike = tl_ldtk_uid(layers[0], "layerDefUid") == tl_ldtk_uid(layers[1], "layerDefUid") &&
                 p->grids[0].cell == p->grids[1].cell && p->grids[0].left == p->grids[1].left &&
                 p->grids[0].top == p->grids[1].top;
    }
    *alike &= !layers[0] && !layers[1];
    return true;
}

/* Sets how many pixels were added at the left and the top, and whether that is certain. */
static bool find_shift(const tl_ldtk_level *base, const tl_ldtk_level *large, int64_t shift[2],
                       bool *certain)
{
    TL_OWNED(tl_buffer) pairs = {0};
    bool alike = false;
    const bool ok = pair_layers((const tl_ldtk_level *[]){base, large}, &pairs, &alike);
    const tl_ldtk_grid *g = ok && alike ? TL_ITEM(pairs, grid_pair, 0).grids : NULL;
    size_t count = 0;
    for (int64_t y = 0; g && count < 2 && y <= g[1].height - g[0].height; y++) {
        for (int64_t x = 0; count < 2 && x <= g[1].width - g[0].width; x++) {
            const int64_t tried[] = {x * g->cell, y * g->cell};
            if (fits(&pairs, tried) && !count++)
                memcpy(shift, tried, sizeof tried);
        }
    }
    *certain = count == 1;
    for (size_t i = 0; i < TL_ITEMS(pairs, grid_pair); i++)
        TL_FREE_BUFFERS(&TL_ITEM(pairs, grid_pair, i).values[0],
                        &TL_ITEM(pairs, grid_pair, i).values[1]);
    return ok;
}

static bool same_member(const tl_ldtk_level *a, const tl_ldtk_level *b, const char *key)
{
    return tl_span_same(tl_span_in(&a->json, a->node, key), tl_span_in(&b->json, b->node, key));
}

static bool same_size(const tl_ldtk_level *a, const tl_ldtk_level *b)
{
    return same_member(a, b, "pxWid") && same_member(a, b, "pxHei");
}

static bool follow_level(tl_ldtk_merger *g, const cJSON *node, tl_patches patches[])
{
    tl_ldtk_level levels[TL_MOST_SIDES];
    for (int side = 0; side < TL_MOST_SIDES; side++) {
        const cJSON *own = find_level(g->sides[side].root, tl_json_text(node, "iid", ""));
        if (!own)
            return true;
        levels[side] = (tl_ldtk_level){.ctx = g->ctx, .json = g->sides[side], .node = own};
    }
    const tl_ldtk_level *base = &levels[TL_BASE];
    const int side = same_size(base, &levels[TL_OURS]) ? TL_OURS : TL_THEIRS;
    const tl_ldtk_level *other = &levels[side];
    const tl_ldtk_level *large = &levels[TL_OURS + TL_THEIRS - side];
    int64_t shift[2] = {0};
    int64_t pixels[2] = {0};
    bool certain = false;
    if (base->node != node || same_size(base, large) || !same_size(base, other) ||
        same_member(base, other, "layerInstances"))
        return true;
    if (!find_shift(base, large, shift, &certain) ||
        !tl_json_need_int(&large->json, large->node, "pxWid", 1, INT32_MAX, &pixels[0]) ||
        !tl_json_need_int(&large->json, large->node, "pxHei", 1, INT32_MAX, &pixels[1]))
        return false;
    /* Entities and points are not moved here, so the other side must have left them alone. */
    if (!certain || ((shift[0] || shift[1]) &&
                     (!same_member(base, other, "fieldInstances") ||
                      tl_ldtk_print_of_entities(tl_span_of(&base->json, base->node)) !=
                          tl_ldtk_print_of_entities(tl_span_of(&other->json, other->node)))))
        return true;
    return tl_ldtk_resize(base, NULL, pixels, shift, &patches[TL_BASE]) &&
           tl_ldtk_resize(other, NULL, pixels, shift, &patches[side]);
}

static bool follow_levels(tl_ldtk_merger *g, const cJSON *holder, tl_patches patches[])
{
    if (tl_json_get(holder, "layerInstances"))
        return follow_level(g, holder, patches);
    for (int i = 0; i < 2; i++)
        for (const cJSON *n = tl_ldtk_first(holder, i ? "worlds" : "levels"); n; n = n->next)
            if (!follow_levels(g, n, patches))
                return false;
    return true;
}

bool tl_ldtk_follow_sizes(tl_ldtk_merger *g)
{
    tl_patches patches[TL_MOST_SIDES] = {0};
    bool ok = true;
    for (int side = 0; ok && side < TL_MOST_SIDES; side++)
        ok = tl_patches_open(g->ctx, &patches[side]);
    ok = ok && follow_levels(g, g->sides[TL_BASE].root, patches);
    for (int side = 0; side < TL_MOST_SIDES; side++) {
        ok = ok && tl_ldtk_patch_side(g, side, &patches[side]);
        tl_patches_free(&patches[side]);
    }
    return ok;
}

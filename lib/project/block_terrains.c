/* Guessing from their colours what blocks show, and what they are drawn on. */
#include "image/pixels.h"
#include "project/terrains.h"

enum { SAME_FILL = 4, SAME_TERRAIN = 12, MOST_BLEMISH = 32, OUTLINE_BLACK = 40 };

typedef struct {
    uint32_t levels[4][256];
    uint32_t count;
} histogram;

static void count_pixels(histogram *h, const tl_image *image, tl_rect rect)
{
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++) {
        for (uint32_t x = rect.x; x < rect.x + rect.width; x++, h->count++) {
            tl_color c = *tl_image_at(image, x, y);
            h->levels[0][c.r] += !!c.a;
            h->levels[1][c.g] += !!c.a;
            h->levels[2][c.b] += !!c.a;
            h->levels[3][c.a]++;
        }
    }
}

/* Unlike a mean, it overlooks tufts and pebbles. Transparent pixels have no say in the colour. */
static tl_color median_of(const histogram *h)
{
    uint8_t median[4] = {0};
    for (size_t channel = 0; channel < 4; channel++) {
        uint32_t half = (h->count - (channel < 3 ? h->levels[3][0] : 0) + 1) / 2;
        for (uint32_t seen = 0; (seen += h->levels[channel][median[channel]]) < half;)
            median[channel]++;
    }
    return (tl_color){median[0], median[1], median[2], median[3]};
}

/* The mean distance from the median, in the channel where it is greatest. */
static int spread_of(const histogram *h, tl_color median)
{
    const int middles[] = {median.r, median.g, median.b};
    uint64_t most = 0;
    for (size_t channel = 0; channel < 3; channel++) {
        uint64_t sum = 0;
        for (int level = 0; level < 256; level++)
            sum += (uint64_t)h->levels[channel][level] * (unsigned)abs(level - middles[channel]);
        most = TL_MAX(most, sum);
    }
    return (int)(most / TL_MAX(h->count, 1));
}

/* At most this much of the pixels has just this colour. */
static double share_of(const histogram *h, tl_color c)
{
    return (double)TL_MIN(h->levels[0][c.r], TL_MIN(h->levels[1][c.g], h->levels[2][c.b])) /
           TL_MAX(h->count, 1);
}

/* Gives false if the fill has holes. */
static bool read_inside(const tl_block *block, tl_block_use *use)
{
    histogram h = {0};
    bool opaque = true;
    for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++) {
        const tl_layout_tile *tile = tl_layout_quarter(block->layout, block->layout->fill, quarter);
        tl_rect rect = tl_block_rect(block, tile, quarter);
        opaque &= tl_premultiplied_mean(block->sheet, rect).a >= 250;
        if (block->layout->kind == TL_BY_SIDES) { /* only the middle of a crossing is sure */
            tl_rect middle = tl_quarter_rect(rect.width, rect.height, 3 - quarter);
            rect = (tl_rect){rect.x + middle.x, rect.y + middle.y, middle.width, middle.height};
        }
        count_pixels(&h, block->sheet, rect);
    }
    use->inside = median_of(&h);
    use->inside_spread = spread_of(&h, use->inside);
    return opaque;
}

static void count_outer_corners(histogram *h, const tl_block *block, const tl_layout_tile *tile)
{
    tl_rect r = tl_block_rect(block, tile, TL_WHOLE_TILE);
    uint32_t side = tl_ceil_div(TL_MIN(r.width, r.height), 8);
    for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++) {
        unsigned beside =
            (quarter & 1 ? TL_JOIN_E : TL_JOIN_W) | (quarter & 2 ? TL_JOIN_S : TL_JOIN_N);
        if (!(tile->shape & beside))
            count_pixels(h, block->sheet,
                         (tl_rect){r.x + (quarter & 1) * (r.width - side),
                                   r.y + (quarter >> 1) * (r.height - side), side, side});
    }
}

/* From the sides of tiles along which there is nothing of the terrain, or better from a whole tile
 * without it. A bank may fill those sides, so outer corners that are mostly of one colour go first.
 */
static void read_outside(const tl_block *block, tl_block_use *use)
{
    static const uint8_t bits[2][4] = {{TL_JOIN_N, TL_JOIN_E, TL_JOIN_S, TL_JOIN_W},
                                       {3, 10, 12, 5}};
    const tl_block_layout *layout = block->layout;
    histogram h = {0};
    histogram corners = {0};
    for (const tl_layout_tile *tile = layout->tiles; tile < layout->tiles + layout->count; tile++) {
        tl_rect r = tl_block_rect(block, tile, TL_WHOLE_TILE);
        const tl_rect sides[] = {{r.x, r.y, r.width, 1},
                                 {r.x + r.width - 1, r.y, 1, r.height},
                                 {r.x, r.y + r.height - 1, r.width, 1},
                                 {r.x, r.y, 1, r.height}};
        if (layout->kind == TL_BY_CORNERS && !tile->shape) {
            count_pixels(&h, block->sheet, r);
            break;
        }
        for (size_t side = 0; side < 4; side++)
            if (tile->shape && !(tile->shape & bits[layout->kind == TL_BY_CORNERS][side]))
                count_pixels(&h, block->sheet, sides[side]);
        if (tile->shape && layout->kind != TL_BY_CORNERS)
            count_outer_corners(&corners, block, tile);
    }
    bool flat = share_of(&corners, median_of(&corners)) > 0.5;
    use->outside = median_of(flat ? &corners : &h);
    use->outside_spread = spread_of(flat ? &corners : &h, use->outside);
}

static const char *name_of_color(tl_color c)
{
    int most = TL_MAX(c.r, TL_MAX(c.g, c.b));
    int least = TL_MIN(c.r, TL_MIN(c.g, c.b));
    int range = most - least;
    if (range < 24)
        return least > 200 ? "snow" : most < 48 ? "dark" : "stone";
    int hue = most == c.r   ? (360 + 60 * (c.g - c.b) / range) % 360
              : most == c.g ? 120 + 60 * (c.b - c.r) / range
                            : 240 + 60 * (c.r - c.g) / range;
    if (hue >= 60 && hue < 165)
        return "grass";
    if (hue >= 165 && hue < 260)
        return least > 170 ? "ice" : "water";
    if (hue >= 260 && hue < 340)
        return "swamp";
    if ((hue < 20 || hue >= 340) && most > 180 && range > 140)
        return "lava";
    return most > 205 ? "sand" : "dirt";
}

/* As a ledge is. */
static bool is_on_its_own_fill(const tl_block_use *use)
{
    return (use->against || use->rim) && tl_color_distance(use->inside, use->ground) <= SAME_FILL;
}

/* A terrain that has the same fill as block `i`, and no block yet for the same surroundings. */
static tl_terrain *terrain_to_share(const tl_terrains *list, size_t i)
{
    const tl_block_use *own = &list->uses[i];
    if (tl_is_omitted(own))
        return own->first_frame->terrain;
    if (own->terrain->above || is_on_its_own_fill(own))
        return NULL;
    tl_terrain *shared = NULL;
    for (size_t k = 0; k < i; k++) {
        const tl_block_use *use = &list->uses[k];
        if (use->terrain->above || is_on_its_own_fill(use) ||
            tl_color_distance(use->inside, own->inside) > SAME_FILL ||
            abs(use->inside_spread - own->inside_spread) > SAME_FILL ||
            tl_block_at(list, k)->block.layout->kind != tl_block_at(list, i)->block.layout->kind)
            continue;
        if (use->against == own->against)
            return NULL;
        shared = shared ? shared : use->terrain;
    }
    return shared;
}

static bool add_block(tl_terrains *list, size_t i)
{
    const tl_found_block *found = tl_block_at(list, i);
    size_t count = TL_ITEMS(list->sheets->blocks, tl_found_block);
    tl_block_use *use = &list->uses[i];
    bool opaque = read_inside(&found->block, use);
    read_outside(&found->block, use);
    use->ground = use->outside;
    bool kit = found->block.layout->kind == TL_BY_SIDES;
    bool above = !opaque || (kit && use->outside.a < 128);
    const tl_scanned_sheet *sheet = &list->sheets->sheets[found->sheet];
    bool alone = (!i || found[-1].sheet != found->sheet) &&
                 (i + 1 == count || found[1].sheet != found->sheet) &&
                 sheet->columns <= found->block.layout->columns + 1 &&
                 sheet->rows <= found->block.layout->rows + 1;
    const char *wish = alone          ? tl_path_stem(list->ctx, list->pool, sheet->path)
                       : kit && above ? "fence"
                       : kit          ? "path"
                                      : name_of_color(use->inside);
    if (!wish || !(use->terrain = tl_add_terrain(list, wish, use->inside)))
        return false;
    use->terrain->above = above;
    return true;
}

/* How far a tile's sixteenths are from a colour, on average; more than SAME_TERRAIN if too far. */
static double distance_of_tile(const tl_block *tile, tl_color color)
{
    tl_rect r = tl_block_rect(tile, &(tl_layout_tile){0}, TL_WHOLE_TILE);
    int sum = 0;
    for (uint32_t i = 0; i < 16; i++) {
        tl_rect part = {r.x + i % 4 * r.width / 4, r.y + i / 4 * r.height / 4, r.width / 4,
                        r.height / 4};
        tl_color mean = tl_premultiplied_mean(tile->sheet, part);
        int distance = tl_color_distance(mean, color);
        if (mean.a < 255 || distance > MOST_BLEMISH)
            return 255;
        sum += distance;
    }
    return sum / 16.0;
}

/* A place in the walk through all tiles of all sheets, which starts from zeros. */
typedef struct {
    size_t sheet;
    uint32_t passed; /* of that sheet's tiles */
    tl_block block;
} sheet_tile;

static bool next_tile(const tl_survey *sheets, sheet_tile *tile)
{
    for (; tile->sheet < sheets->count; tile->sheet++, tile->passed = 0) {
        const tl_scanned_sheet *sheet = &sheets->sheets[tile->sheet];
        if (tile->passed < sheet->columns * sheet->rows) {
            tile->block = sheet->grid;
            tile->block.column = tile->passed % sheet->columns;
            tile->block.row = tile->passed++ / sheet->columns;
            return true;
        }
    }
    return false;
}

/* As an Image line has it. */
static const char *mention_tile(const tl_terrains *list, const sheet_tile *tile)
{
    const char *path = tl_mention_quoted(list, list->sheets->sheets[tile->sheet].path);
    return path ? tl_pool_printf(list->ctx, list->pool, "%s @%u,%u", path, tile->block.column,
                                 tile->block.row)
                : NULL;
}

static histogram histogram_of(const tl_block *tile)
{
    histogram h = {0};
    count_pixels(&h, tile->sheet, tl_block_rect(tile, &(tl_layout_tile){0}, TL_WHOLE_TILE));
    return h;
}

/* How unlike the block's outside a tile is; at least `limit` if too much so. */
static double distance_from_outside(const tl_block *tile, const tl_block_use *use, double limit)
{
    double distance = distance_of_tile(tile, use->outside);
    double if_mottled = distance / 3;
    if (if_mottled >= limit)
        return distance;
    histogram h = histogram_of(tile);
    /* An outside that is far busier than the tile is the block's own outline. */
    if (use->outside_spread > spread_of(&h, median_of(&h)) + 2 * SAME_TERRAIN)
        return 255;
    /* A rim may show only one of the shades of a mottled ground. */
    return share_of(&h, use->outside) > 0.2 ? if_mottled : distance;
}

/* An edge tile may be all in the colours of its rim, but is no ground. */
static bool is_an_edge(const tl_terrains *list, const sheet_tile *tile)
{
    for (size_t i = 0; i < TL_ITEMS(list->sheets->blocks, tl_found_block); i++) {
        const tl_block *block = &tl_block_at(list, i)->block;
        const tl_block_layout *layout = block->layout;
        for (size_t k = 0; block->sheet == tile->block.sheet && k < layout->count; k++) {
            const tl_layout_tile *t = &layout->tiles[k];
            if (block->column + t->column == tile->block.column &&
                block->row + t->row == tile->block.row && t->shape && t->shape != layout->fill)
                return true;
        }
    }
    return false;
}

/* Sets the block's `rim`, if there is such a tile. Of equals, the nearest is the likeliest. */
static bool find_plain_tile(tl_terrains *list, size_t i)
{
    const tl_found_block *found = tl_block_at(list, i);
    tl_block_use *use = &list->uses[i];
    sheet_tile best = {0};
    double least = SAME_TERRAIN;
    for (sheet_tile tile = {0}; next_tile(list->sheets, &tile);) {
        int steps = abs((int)tile.block.column - (int)found->block.column) +
                    abs((int)tile.block.row - (int)(found->block.row + found->block.layout->rows));
        double cost = tile.sheet == found->sheet ? TL_MIN(steps, 20) / 20.0 : 1;
        if (cost < least &&
            (cost += distance_from_outside(&tile.block, use, least - cost)) < least &&
            !is_an_edge(list, &tile)) {
            least = cost;
            best = tile;
        }
    }
    if (!best.passed)
        return true;
    histogram h = histogram_of(&best.block);
    use->ground = median_of(&h);
    return (use->rim = mention_tile(list, &best));
}

/* The ground that is nearest to `color`, which stands for the block's outside. */
static const tl_terrain *ground_like(const tl_terrains *list, const tl_block_use *use,
                                     tl_color color)
{
    const tl_terrain *ground = NULL;
    int least = SAME_TERRAIN + 1;
    if (!use->raised)
        least = TL_MIN(least, tl_color_distance(use->inside, color) / 2);
    for (const tl_terrain *t = list->terrains; t < list->terrains + list->count; t++) {
        /* So far each block has a terrain of its own. Planks in the colour of sand are no sand. */
        const tl_block_use *other = t->image ? NULL : &list->uses[t - list->terrains];
        bool unfit = other && (other == use || other->raised ||
                               other->inside_spread > use->outside_spread + SAME_TERRAIN / 2);
        int distance = tl_color_distance(t->color, color);
        if (!t->above && !unfit && distance < least) {
            least = distance;
            ground = t;
        }
    }
    return ground;
}

/* Sets the block's `against`, or else its `rim`, if it is drawn on something. */
static bool find_surroundings(tl_terrains *list, size_t i)
{
    tl_block_use *use = &list->uses[i];
    if (use->outside.a < 255 || use->terrain->above)
        return true;
    use->against = ground_like(list, use, use->outside);
    if (!use->against && tl_color_distance(use->outside, (tl_color){0}) >= OUTLINE_BLACK &&
        !find_plain_tile(list, i))
        return false;
    if (use->rim)
        use->against = ground_like(list, use, use->ground);
    if (use->against) {
        use->rim = NULL;
        use->ground = use->against->color;
    }
    return true;
}

/* A ledge or a cliff top has the fill of a ground, but would put its rim around whatever lay on
 * it. It is drawn on that same ground, or has an opaque rim that is no ground at all. */
static bool is_raised(const tl_block_use *use)
{
    return is_on_its_own_fill(use) || (use->outside.a == 255 && !use->against && !use->rim);
}

/* Blocks are drawn on a plain tile rather than on a raised terrain, if there is one. */
static bool avoid_raised(tl_terrains *list, size_t i)
{
    tl_block_use *use = &list->uses[i];
    const tl_terrain *first = use->against;
    if (!first || !list->uses[first - list->terrains].raised)
        return true;
    bool ok = find_surroundings(list, i);
    if (!use->against && !use->rim)
        use->against = first;
    return ok;
}

/* Makes a terrain of the block's `rim`, unless an earlier block has brought its like. */
static bool add_plain_tile(tl_terrains *list, tl_block_use *use)
{
    if (!(use->against = ground_like(list, use, use->ground))) {
        tl_terrain *plain = tl_add_terrain(list, name_of_color(use->ground), use->ground);
        if (!plain)
            return false;
        plain->image = use->rim;
        use->against = plain;
    }
    use->rim = NULL;
    return true;
}

static bool is_new_ground(const tl_terrains *list, tl_color color)
{
    for (const tl_terrain *t = list->terrains; t < list->terrains + list->count; t++)
        if (!t->above && tl_color_distance(t->color, color) <= MOST_BLEMISH)
            return false;
    return true;
}

static bool make_ground(tl_terrains *list)
{
    static const tl_color green = {96, 160, 72, 255};
    static const tl_color sandy = {216, 192, 136, 255};
    tl_terrain *made = tl_add_terrain(list, "ground", is_new_ground(list, green) ? green : sandy);
    if (made)
        made->image = "plain-ground.png";
    return (list->made_ground = made);
}

/* A block shows its edges only beside something lower. So unless blocks are drawn on a plain tile,
 * or on each other, the plainest tile in another colour becomes the ground, or the sky. */
static bool add_backdrop(tl_terrains *list, size_t blocks)
{
    for (size_t i = 0; i < blocks; i++)
        if (list->uses[i].against)
            return true;
    sheet_tile best = {0};
    tl_color color = {0};
    double least = SAME_FILL;
    for (sheet_tile tile = {0}; next_tile(list->sheets, &tile);) {
        tl_rect rect = tl_block_rect(&tile.block, &(tl_layout_tile){0}, TL_WHOLE_TILE);
        tl_color mean = tl_premultiplied_mean(tile.block.sheet, rect);
        double distance = distance_of_tile(&tile.block, mean);
        if (distance < least && is_new_ground(list, mean)) {
            least = distance;
            best = tile;
            color = mean;
        }
    }
    if (!best.passed)
        return make_ground(list);
    const tl_scanned_sheet *sheet = &list->sheets->sheets[best.sheet];
    bool only_ground = true; /* then its file's name says more than its colour */
    for (size_t i = 0; i < blocks; i++)
        only_ground &= tl_block_at(list, i)->sheet != best.sheet;
    const char *wish = only_ground && sheet->rows == 1
                           ? tl_path_stem(list->ctx, list->pool, sheet->path)
                           : name_of_color(color);
    tl_terrain *plain = wish ? tl_add_terrain(list, wish, color) : NULL;
    return plain && (plain->image = mention_tile(list, &best));
}

/* Moves blocks to an earlier terrain with their fill, and removes the terrains that they leave. */
static void share_terrains(tl_terrains *list, size_t blocks)
{
    for (size_t i = 0; i < blocks; i++) {
        tl_terrain *left = list->uses[i].terrain;
        tl_terrain *shared = terrain_to_share(list, i);
        if (!shared)
            continue;
        memmove(left, left + 1, (size_t)(list->terrains + --list->count - left) * sizeof *left);
        for (tl_block_use *use = list->uses; use < list->uses + blocks; use++) {
            use->terrain = use->terrain == left ? shared : use->terrain - (use->terrain > left);
            if (use->against && use->against >= left)
                use->against = use->against == left ? shared : use->against - 1;
        }
    }
}

/* Closes the gaps in the names' numbers. A ledge leaves the name of its colour to its ground. */
static bool name_again(tl_terrains *list, size_t blocks)
{
    for (const tl_block_use *use = list->uses; use < list->uses + blocks; use++)
        if (is_on_its_own_fill(use) && !strcmp(use->terrain->wish, name_of_color(use->inside)))
            use->terrain->wish = "ledge";
    size_t count = list->count;
    for (list->count = 0; list->count < count;) {
        tl_terrain old = list->terrains[list->count];
        tl_terrain *named = tl_add_terrain(list, old.wish, old.color);
        if (!named)
            return false;
        old.name = named->name;
        *named = old;
    }
    return true;
}

/* A block lies above what it is drawn on, as far as a few rounds can settle that. */
static void rank_terrains(const tl_terrains *list, size_t blocks)
{
    for (unsigned round = 0; round < 8; round++)
        for (const tl_block_use *use = list->uses; use < list->uses + blocks; use++)
            use->terrain->rank =
                TL_MAX(use->terrain->rank, 1 + (use->against ? use->against->rank : 0));
}

bool tl_terrains_of_blocks(tl_terrains *list, bool complete)
{
    size_t blocks = TL_ITEMS(list->sheets->blocks, tl_found_block);
    bool ok = (list->uses = tl_pool_alloc(list->ctx, list->pool, blocks, sizeof *list->uses)) &&
              (list->terrains =
                   tl_pool_alloc(list->ctx, list->pool, 2 * blocks + 1, sizeof *list->terrains));
    for (size_t i = 0; ok && i < blocks; i++)
        ok = add_block(list, i);
    for (size_t i = 0; ok && i < blocks; i++)
        ok = find_surroundings(list, i);
    for (size_t i = 0; ok && i < blocks; i++)
        list->uses[i].raised = is_raised(&list->uses[i]);
    for (size_t i = 0; ok && i < blocks; i++)
        ok = avoid_raised(list, i);
    if (ok)
        tl_find_frames(list, complete);
    for (size_t i = 0; ok && complete && i < blocks; i++)
        ok = !list->uses[i].rim || add_plain_tile(list, &list->uses[i]);
    if (ok && complete) {
        share_terrains(list, blocks);
        ok = name_again(list, blocks) && add_backdrop(list, blocks);
    }
    if (ok)
        rank_terrains(list, blocks);
    return ok;
}

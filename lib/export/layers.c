/* Dealing out the pieces of each cell's look to layers that hold one tile a cell. The tile that
 * stands for the cell's code goes on the layer itself, and the others on layers below and above. */
#include "export/steps.h"

/* Cells with the same look and the same value in the source are of one kind. */
typedef struct {
    uint32_t look, value;
    uint32_t bridged; /* 1 if a higher layer has a bridge there */
} cell_kind;

/* What a cell gets in one layer of the result. */
typedef struct {
    uint32_t layer, value;
} dealt_tile;

/* All that the cells of one kind get. */
typedef struct {
    bool known;
    uint32_t value;      /* the kind's */
    uint32_t first, end; /* among the dealt tiles */
} hand;

typedef struct {
    tl_export *e;
    unsigned layer;
    tl_layer_shares *shares;
    tl_scene scene;
    tl_looks looks;
    tl_intern kinds;
    tl_buffer tiles, hands;    /* the latter by kind */
    tl_buffer last_hands;      /* by look, which mostly tells the kind */
    unsigned dealt[TL_SHARES]; /* to the kind in hand */
} dealer;

static const tl_sprite *sprite_of(const dealer *d, const tl_piece *piece)
{
    return tl_scene_sprite(&d->scene, piece->sprite);
}

static uint32_t rise_of(const dealer *d, const tl_piece *piece)
{
    const tl_recipe *recipe = &sprite_of(d, piece)->recipe;
    return recipe->tile ? tl_describe_frame(recipe->tile, recipe->frame).rise : 0;
}

static bool is_flat(const dealer *d, const tl_piece *piece)
{
    return tl_is_flat(sprite_of(d, piece));
}

/* The baked tile that shows a sprite; its art is 0 if the export has none. */
static tl_tile_ref baked_tile(const dealer *d, const tl_recipe *recipe)
{
    if (!recipe->tile || (!d->layer && d->e->writing->options->flatten))
        return (tl_tile_ref){0};
    tl_slot_place spot = tl_sheets_find(d->e->baked, recipe->tile, recipe->frame);
    return (tl_tile_ref){d->e->baked_arts[spot.sheet], spot.slot, recipe->flips};
}

/* Likewise for a piece, which must be all of its sprite and fill the cell. */
static tl_tile_ref whole_tile(const dealer *d, const tl_piece *piece)
{
    const tl_sprite *sprite = sprite_of(d, piece);
    bool whole = piece->width == d->scene.block_width && piece->height == d->scene.block_height &&
                 piece->width == sprite->width && piece->height == sprite->height;
    return whole ? baked_tile(d, &sprite->recipe) : (tl_tile_ref){0};
}

static bool make_layer(dealer *d, tl_share share)
{
    tl_export *e = d->e;
    unsigned index = e->map->layer_count;
    return tl_map_push_layer(e->ctx, e->map, NULL) && tl_map_need_palette(e->ctx, e->map, index) &&
           tl_buffer_add(e->ctx, &d->shares->layers[share], &index, sizeof index);
}

/* Puts a tile on the lowest layer of that share that this kind has left free. */
static bool deal(dealer *d, tl_share share, tl_content content)
{
    const tl_buffer *layers = &d->shares->layers[share];
    if (d->dealt[share] == TL_ITEMS(*layers, unsigned) && !make_layer(d, share))
        return false;
    dealt_tile tile = {TL_ITEM(*layers, unsigned, d->dealt[share]++)};
    return tl_map_value_for(d->e->ctx, d->e->map, tile.layer, content, &tile.value) &&
           tl_buffer_add(d->e->ctx, &d->tiles, &tile, sizeof tile);
}

/* Deals pieces as one tile that stands for no code. */
static bool deal_part(dealer *d, tl_share share, const tl_piece *pieces, size_t count)
{
    tl_content content = {0, count == 1 ? whole_tile(d, pieces) : (tl_tile_ref){0}};
    tl_composed meaning = {d->layer, 0, is_flat(d, pieces) ? TL_FLAT_PART : TL_PART_OF_CELL,
                           rise_of(d, pieces)};
    return (content.tile.art ||
            tl_export_compose(d->e, &d->scene, pieces, count, meaning, &content.tile)) &&
           deal(d, share, content);
}

static bool deal_upper_parts(dealer *d, const tl_piece *pieces, size_t count)
{
    for (size_t run = 0; count; pieces += run, count -= run) {
        for (run = 1; run < count && !whole_tile(d, pieces).art; run++)
            if (whole_tile(d, &pieces[run]).art || rise_of(d, &pieces[run]) != rise_of(d, pieces) ||
                is_flat(d, &pieces[run]) != is_flat(d, pieces))
                break;
        bool hangs = (rise_of(d, pieces) && !is_flat(d, pieces)) || d->dealt[TL_HANGING];
        if (!deal_part(d, hangs ? TL_HANGING : TL_OVER_CELLS, pieces, run))
            return false;
    }
    return true;
}

/* A look has no piece for a sprite that shows nothing, but the cell still needs its tile. */
static tl_tile_ref clear_tile(const dealer *d, const tl_tile *tile, uint32_t flips)
{
    for (uint32_t i = 1; i < TL_ITEMS(d->scene.sprites, tl_sprite); i++) {
        const tl_sprite *sprite = tl_scene_sprite(&d->scene, i);
        const tl_recipe *recipe = &sprite->recipe;
        if (recipe->tile == tile && recipe->flips == flips && !sprite->ink.height &&
            tl_is_whole_slot((tl_slot){tile, recipe->frame}))
            return baked_tile(d, recipe);
    }
    return (tl_tile_ref){0};
}

static bool deal_look(dealer *d, tl_content cell, const tl_piece *pieces, size_t count)
{
    tl_export *e = d->e;
    if (cell.tile.art) { /* the user's own */
        cell.tile.art = e->source_arts[cell.tile.art - 1];
        return deal(d, TL_OWN_CELLS, cell) && deal_upper_parts(d, pieces, count);
    }
    const tl_tile *tile = tl_tileset_tile(e->tileset, d->layer, cell.code);
    size_t broken = 0; /* up to here, the pieces have to be drawn into one tile */
    for (size_t i = 0; i < count && !rise_of(d, &pieces[i]); i++) {
        tl_content own = {cell.code, whole_tile(d, &pieces[i])};
        broken = own.tile.art ? broken : i + 1;
        const tl_recipe *recipe = &sprite_of(d, &pieces[i])->recipe;
        if (own.tile.art && recipe->tile == tile &&
            tl_describe_frame(tile, recipe->frame).role != TL_SPILL)
            return (!i || deal_part(d, TL_UNDER_CELLS, pieces, i)) && deal(d, TL_OWN_CELLS, own) &&
                   deal_upper_parts(d, pieces + i + 1, count - i - 1);
    }
    cell.tile = tile && !broken ? clear_tile(d, tile, cell.tile.flips) : (tl_tile_ref){0};
    if (!cell.tile.art && (broken || cell.code) &&
        !tl_export_compose(e, &d->scene, pieces, broken, (tl_composed){d->layer, cell.code},
                           &cell.tile))
        return false;
    return (!cell.tile.art || deal(d, TL_OWN_CELLS, cell)) &&
           deal_upper_parts(d, pieces + broken, count - broken);
}

/* Under a bridge, a cell is drawn into a tile of its own, which does not collide. */
static bool deal_bridged(dealer *d, tl_content cell, const tl_piece *pieces, size_t count)
{
    size_t low = 0;
    while (low < count && !rise_of(d, &pieces[low]))
        low++;
    return tl_export_compose(d->e, &d->scene, pieces, low,
                             (tl_composed){d->layer, cell.code, TL_BRIDGED_CELL}, &cell.tile) &&
           deal(d, TL_OWN_CELLS, cell) && deal_upper_parts(d, pieces + low, count - low);
}

static bool find_hand(dealer *d, cell_kind kind, hand *found)
{
    tl_context *ctx = d->e->ctx;
    uint32_t number = 0;
    if (!tl_intern_add(ctx, &d->kinds, &kind, &number))
        return false;
    if (number < TL_ITEMS(d->hands, hand)) {
        *found = TL_ITEM(d->hands, hand, number);
        return true;
    }
    size_t count = 0;
    const tl_piece *pieces = tl_look_pieces(ctx, &d->looks, kind.look, &count);
    tl_content cell = tl_layer_content(&d->e->source->layers[d->layer], kind.value);
    *found = (hand){true, kind.value, (uint32_t)TL_ITEMS(d->tiles, dealt_tile)};
    memset(d->dealt, 0, sizeof d->dealt);
    const bool bridged = kind.bridged && cell.code && !cell.tile.art;
    bool ok = pieces && (bridged ? deal_bridged : deal_look)(d, cell, pieces, count);
    found->end = (uint32_t)TL_ITEMS(d->tiles, dealt_tile);
    return ok && tl_buffer_add(ctx, &d->hands, found, sizeof *found);
}

/* How many cells in a row have the first one's look and value. */
static uint32_t count_alike(const uint32_t *looks, const uint32_t *values, uint32_t most)
{
    enum { STRIDE = 8 };
    uint32_t count = 1;
    while (count + STRIDE <= most && !memcmp(looks + count - 1, looks + count, STRIDE * 4) &&
           !memcmp(values + count - 1, values + count, STRIDE * 4))
        count += STRIDE;
    while (count < most && looks[count] == *looks && values[count] == *values)
        count++;
    return count;
}

/* `values` has room for a row. */
static bool deal_row(dealer *d, uint32_t y, uint32_t *values)
{
    tl_map *map = d->e->map;
    const uint32_t width = map->width;
    const uint32_t *looks = tl_looks_row(d->e->ctx, &d->looks, 0, y, width);
    if (!looks || !tl_buffer_pad(d->e->ctx, &d->last_hands, d->looks.looks.count * sizeof(hand)))
        return false;
    const uint16_t *floors = d->e->footing.floors ? d->e->footing.floors + (size_t)y * width : NULL;
    hand *last_hands = d->last_hands.data;
    tl_map_values(d->e->source, d->layer, 0, y, width, values);
    for (uint32_t x = 0, count, level_end = floors ? 0 : width; x < width; x += count) {
        if (x == level_end)
            level_end += (uint32_t)tl_equal_items(floors + x, sizeof *floors, width - x);
        count = count_alike(looks + x, values + x, level_end - x);
        if (!(looks[x] | values[x]))
            continue;
        const bool bridged = floors && floors[x] > d->layer;
        hand *h = bridged ? &(hand){0} : &last_hands[looks[x]];
        if ((!h->known || h->value != values[x]) &&
            !find_hand(d, (cell_kind){looks[x], values[x], bridged}, h))
            return false;
        for (uint32_t i = h->first, end = h->end; i < end; i++) {
            dealt_tile tile = TL_ITEM(d->tiles, dealt_tile, i);
            const tl_layer *layer = &map->layers[tile.layer];
            if (layer->cell_bytes == 1)
                memset(layer->cells + (size_t)y * width + x, (uint8_t)tile.value, count);
            else
                for (uint32_t k = 0; k < count; k++)
                    tl_map_store_values(map, tile.layer, x + k, y, 1, &tile.value);
        }
    }
    return true;
}

/* The source with only this layer, as it is without an editor's settings. The user's own tiles
 * are carried as they are, so here they are colours that show nothing and need no picture. */
static bool view_layer(const tl_export *e, tl_stratum *stratum, tl_map *view)
{
    *view = *e->source;
    view->strata = stratum;
    view->stratum_count = 1;
    view->grid = (tl_grid){0};
    view->tint = NULL;
    view->background = (tl_color){0};
    view->object_count = 0;
    view->arts = tl_pool_alloc(e->ctx, &e->writing->pool, view->art_count, sizeof *view->arts);
    for (size_t i = 0; view->arts && i < view->art_count; i++)
        view->arts[i] =
            (tl_art){"", "", .sheet.path = "", .tile_width = 1, .tile_height = 1, .colors = true};
    return view->arts != NULL;
}

bool tl_export_layer(tl_export *e, unsigned layer, tl_layer_shares *shares)
{
    tl_stratum stratum = tl_usual_stratum(TL_TILE_LAYER);
    stratum.layer = layer;
    tl_map view;
    dealer d = {e, layer, shares, .kinds.key_size = sizeof(cell_kind)};
    d.looks.scene = &d.scene;
    TL_FREED uint32_t *row = tl_alloc(e->ctx, e->map->width, sizeof *row);
    bool ok = row && make_layer(&d, TL_OWN_CELLS) && view_layer(e, &stratum, &view) &&
              tl_scene_build(e->ctx, &d.scene, &view, e->tileset, &(tl_render_options){0},
                             TL_SCENE_WHOLE | TL_SCENE_MOVING);
    for (uint32_t y = 0; ok && y < e->map->height; y++)
        ok = deal_row(&d, y, row);
    TL_FREE_BUFFERS(&d.tiles, &d.hands, &d.last_hands);
    tl_intern_free(&d.kinds);
    tl_looks_free(&d.looks);
    tl_scene_free(&d.scene);
    return ok;
}

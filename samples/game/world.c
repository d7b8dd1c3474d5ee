/* Loading: finds each sprite of the cache in its picture, and what blocks the way. */
#include "world.h"
#include <cJSON.h>
#include <png.h>
#include <stdio.h>

enum { LAYERS = 32, CODES = 65536, FIRST_PICTURE_FRAME = 54, PATH_SIZE = 4096 };
enum { BRIDGE = ALL_SIDES + 1 };

typedef struct {
    const char *name;
    uint32_t key;
    SDL_Texture *texture;
} picture;

typedef struct {
    SDL_Renderer *renderer;
    picture *pictures; /* those that are loaded */
    size_t picture_count;
} loader;

_Noreturn void die(const char *file, const char *problem)
{
    fprintf(stderr, "%s: %s\n", file, problem);
    exit(1);
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        die("game", "out of memory");
    return memory;
}

static void *read_file(const char *path, size_t *size)
{
    void *bytes = SDL_LoadFile(path, size);
    if (!bytes)
        die(path, "cannot be read");
    return bytes;
}

/* Pixels of the colour `key`, unless that is 0, become transparent. */
static SDL_Texture *load_picture(loader *l, const char *folder, const char *name, uint32_t key)
{
    for (const picture *known = l->pictures; known < l->pictures + l->picture_count; known++)
        if (known->key == key && !strcmp(known->name, name))
            return known->texture;
    char path[PATH_SIZE];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        die(name, "the path is too long");
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        die(path, image.message);
    image.format = PNG_FORMAT_RGBA;
    uint32_t *pixels = allocate((size_t)image.width * image.height, 4);
    if (!png_image_finish_read(&image, NULL, pixels, 0, NULL))
        die(path, image.message);
    for (size_t i = 0; key && i < (size_t)image.width * image.height; i++)
        pixels[i] = SDL_SwapBE32(pixels[i]) == key ? 0 : pixels[i];
    SDL_Texture *texture =
        SDL_CreateTexture(l->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                          (int)image.width, (int)image.height);
    if (!texture || SDL_UpdateTexture(texture, NULL, pixels, 4 * (int)image.width))
        die(path, SDL_GetError());
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    free(pixels);
    l->pictures[l->picture_count++] = (picture){name, key, texture};
    return texture;
}

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static int integer(const cJSON *number)
{
    return cJSON_IsNumber(number) ? number->valueint : 0;
}

static const char *text(const cJSON *string)
{
    return cJSON_IsString(string) ? string->valuestring : "";
}

/* Version 1 of tileset.json lists only the edges as frames, and the pictures beside them. */
static SDL_Point frame_corner(const cJSON *tile, int frame)
{
    const cJSON *place =
        cJSON_GetArrayItem(member(tile, "frames"), frame - integer(member(tile, "first_frame")));
    if (!place && frame > FIRST_PICTURE_FRAME)
        tile = cJSON_GetArrayItem(member(tile, "variants"), frame - FIRST_PICTURE_FRAME - 1);
    if (!place && !(place = member(tile, "rect")))
        die("tileset.json", "lacks a frame that the cache has; run tl-bake and tl-cache again");
    return (SDL_Point){integer(cJSON_GetArrayItem(place, 0)),
                       integer(cJSON_GetArrayItem(place, 1))};
}

static uint8_t closed_sides(const cJSON *tile)
{
    static const char *const sides[] = {"top", "bottom", "left", "right"};
    unsigned closed = ALL_SIDES;
    for (int i = 0; i < 4; i++)
        for (int side = 0; side < 4; side++)
            if (!strcmp(text(cJSON_GetArrayItem(member(tile, "walk"), i)), sides[side]))
                closed &= ~(1U << side);
    return (uint8_t)closed;
}

static cJSON *load_tiles(game_world *world, const char *folder)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/tileset.json", folder);
    size_t size;
    char *bytes = read_file(path, &size);
    cJSON *json = cJSON_ParseWithLength(bytes, size);
    SDL_free(bytes);
    if (integer(member(json, "tile_width")) != world->tile_width ||
        !strcmp(text(member(json, "layout")), "strip"))
        die(path, "does not describe whole atlases; make them with tl-bake -t TILESET -o FOLDER");
    for (int layer = 0; layer < LAYERS; layer++) {
        const cJSON *tiles = member(cJSON_GetArrayItem(member(json, "layers"), layer), "tiles");
        for (const cJSON *tile = tiles ? tiles->child : NULL; tile; tile = tile->next) {
            int slot = layer * CODES + (uint16_t)integer(member(tile, "code"));
            world->tiles[slot] = tile;
            world->footing[slot] = closed_sides(tile) | (member(tile, "bridge") ? BRIDGE : 0);
        }
    }
    return json;
}

static void load_sprites(game_world *world, SDL_Renderer *renderer, const char *cache,
                         const char *atlases)
{
    uint32_t count = world->cache.sprite_count;
    const char *slash = strrchr(cache, '/');
    char folder[PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - cache) : 0, cache);
    loader l = {renderer, allocate(count, sizeof(picture)), 0};
    world->sprites = allocate(count, sizeof(sprite_place));
    world->footing = allocate(LAYERS, CODES);
    world->tiles = allocate((size_t)LAYERS * CODES, sizeof(cJSON *));
    world->description = atlases ? load_tiles(world, atlases) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        tl_tlc_sprite s = tl_tlc_sprite_at(&world->cache, i);
        world->moves |= s.next != i;
        if (*s.picture)
            world->sprites[i] =
                (sprite_place){load_picture(&l, folder, s.picture, s.color), {(int)s.x, (int)s.y}};
        if (!s.layer)
            continue;
        const cJSON *tile = s.layer <= LAYERS && s.code < CODES
                                ? world->tiles[(s.layer - 1) * CODES + s.code]
                                : NULL;
        if (!tile)
            die(cache, "has a tile that the atlases lack; give those of its tileset");
        world->sprites[i] =
            (sprite_place){load_picture(&l, atlases, text(member(tile, "image")), 0),
                           frame_corner(tile, (int)s.frame)};
    }
    free(l.pictures);
}

/* For a map without a start: the first open cell from its middle on. */
static SDL_Point open_cell(const game_world *world)
{
    const uint32_t width = world->map.width;
    const uint32_t area = width * world->map.height;
    uint32_t at = world->map.height / 2 * width + width / 2;
    for (uint32_t tried = 0; tried < area; tried++, at = (at + 1) % area)
        if (world_open_sides(world, at % width, at / width))
            break;
    return (SDL_Point){(int)(at % width), (int)(at / width)};
}

static void load_objects(game_world *world)
{
    world->items = allocate(world->map.object_count, sizeof(item));
    tl_cursor objects = world->map.objects;
    tl_tlm_object object;
    bool started = false;
    for (uint32_t i = 0; i < world->map.object_count && tl_tlm_next_object(&objects, &object);
         i++) {
        if ((uint32_t)object.x >= world->map.width || (uint32_t)object.y >= world->map.height)
            continue;
        if (!strcmp(object.kind, "item"))
            world->items[world->item_count++] = (item){object.x, object.y, object.name, false};
        if (!strcmp(object.kind, "start") && !started) {
            world->start = (SDL_Point){object.x, object.y};
            started = true;
        }
    }
    if (!started)
        world->start = open_cell(world);
}

static void load_cache(game_world *world, const char *cache)
{
    size_t size;
    world->cache_bytes = read_file(cache, &size);
    if (tl_tlc_open_any(&world->cache, world->cache_bytes, size) != TL_READ_OK ||
        !tl_tlc_rows_sound(&world->cache, 0, world->cache.height))
        die(cache, "not a sound cache; make one with tl-cache");
    if (world->cache.version < 2)
        die(cache, "has stacks, and no looks; make it again with tl-cache");
    if (world->cache.ground_hash != world->map.ground_hash)
        die(cache, "made from another map; run tl-cache again");
}

void world_load(game_world *world, SDL_Renderer *renderer, const char *map, const char *cache,
                const char *atlases)
{
    size_t size;
    *world = (game_world){.map_bytes = read_file(map, &size)};
    if (tl_tlm_open_any(&world->map, world->map_bytes, size) != TL_READ_OK ||
        !tl_tlm_rows_sound(&world->map, 0, world->map.height) || !tl_tlm_objects_sound(&world->map))
        die(map, "not a sound map; make one with tl-terrain or tl-convert");
    const char *extension = strrchr(cache, '.');
    if (!extension || strcmp(extension, ".ini") != 0)
        load_cache(world, cache);
    else if (CAN_DIG)
        world->diggings = diggings_open(map, cache, &world->cache);
    else
        die(cache, "digging needs libtileloom; build the game with it, or give a cache");
    if (world->cache.width != world->map.width || world->cache.height != world->map.height)
        die(cache, "has blocks that are not the map's cells; this game plays on a plain grid only");
    world->tile_width = (int)world->cache.block_width;
    world->tile_height = (int)world->cache.block_height;
    load_sprites(world, renderer, cache, atlases);
    load_objects(world);
}

void world_free(game_world *world)
{
    if (CAN_DIG)
        diggings_free(world->diggings);
    SDL_free(world->map_bytes);
    SDL_free(world->cache_bytes);
    free(world->sprites);
    free(world->footing);
    free((void *)world->tiles);
    cJSON_Delete(world->description);
    free(world->items);
}

/* Where a cell's tile is in `footing` and `tiles`. */
static uint32_t slot_at(const game_world *world, uint32_t layer, SDL_Point at)
{
    const uint32_t x = (uint32_t)at.x;
    const uint32_t y = (uint32_t)at.y;
    uint32_t code = CAN_DIG && world->diggings ? diggings_code(world->diggings, layer, x, y)
                                               : tl_tlm_cell(&world->map, layer + 1, x, y).code;
    return layer * CODES + (code < CODES ? code : 0);
}

/* The lowest layer that counts in a cell: that of its highest bridge, or the ground. */
static uint32_t floor_at(const game_world *world, SDL_Point at)
{
    uint32_t layer = LAYERS - 1;
    while (layer && !(world->footing[slot_at(world, layer, at)] & BRIDGE))
        layer--;
    return layer;
}

/* A picture's Solid is already in the walk of each of its cells. */
unsigned world_open_sides(const game_world *world, uint32_t x, uint32_t y)
{
    const SDL_Point at = {(int)x, (int)y};
    unsigned sides = tl_tlm_blocked(&world->map, x, y) ? 0 : ALL_SIDES;
    for (uint32_t layer = floor_at(world, at); layer < LAYERS; layer++)
        sides &= ~(unsigned)world->footing[slot_at(world, layer, at)];
    return sides;
}

/* True if a tile has closed edges, and another of its layer does not join it. */
static bool has_rim(const cJSON *tile, const cJSON *other)
{
    const cJSON *joins = member(tile, "joins");
    bool rim = member(tile, "edges") && tile != other && !member(other, "bridge");
    for (const cJSON *code = joins ? joins->child : NULL; code; code = code->next)
        rim &= integer(code) != integer(member(other, "code"));
    return rim;
}

/* True if one of a tile's shapes lies on the way from the middle of its cell to the next one's. */
static bool is_in_the_way(const game_world *world, const cJSON *tile, SDL_Point direction)
{
    const cJSON *shapes = member(tile, "shapes");
    bool hit = false;
    for (const cJSON *s = shapes ? shapes->child : NULL; s; s = s->next) {
        const SDL_Rect box = {integer(cJSON_GetArrayItem(s, 0)), integer(cJSON_GetArrayItem(s, 1)),
                              integer(cJSON_GetArrayItem(s, 2)), integer(cJSON_GetArrayItem(s, 3))};
        SDL_Point a = {world->tile_width / 2, world->tile_height / 2};
        SDL_Point b = {a.x + direction.x * world->tile_width,
                       a.y + direction.y * world->tile_height};
        hit |= SDL_IntersectRectAndLine(&box, &a.x, &a.y, &b.x, &b.y) == SDL_TRUE;
    }
    return hit;
}

/* A step to the right enters the next cell through its left side, and so on. */
bool world_can_step(const game_world *world, SDL_Point from, SDL_Point direction)
{
    const SDL_Point to = {from.x + direction.x, from.y + direction.y};
    const SDL_Point back = {-direction.x, -direction.y};
    const unsigned side =
        direction.x ? (direction.x > 0 ? LEFT : RIGHT) : (direction.y > 0 ? TOP : BOTTOM);
    const uint32_t floors[] = {floor_at(world, from), floor_at(world, to)};
    bool open = world_open_sides(world, (uint32_t)to.x, (uint32_t)to.y) & side;
    for (uint32_t layer = 0; open && layer < LAYERS; layer++) {
        const cJSON *here = world->tiles[slot_at(world, layer, from)];
        const cJSON *there = world->tiles[slot_at(world, layer, to)];
        const bool counts[] = {layer >= floors[0], layer >= floors[1]};
        open = !(counts[0] && counts[1] && (has_rim(here, there) || has_rim(there, here))) &&
               !(counts[0] && is_in_the_way(world, here, direction)) &&
               !(counts[1] && is_in_the_way(world, there, back));
    }
    return open;
}

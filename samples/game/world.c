#include "world.h"
#include <cJSON.h>
#include <png.h>
#include <stdio.h>

enum { OVERLAY_FRAMES = 54, PATH_SIZE = 4096 };

struct tile {
    SDL_Texture *texture;
    unsigned closed;                    /* sides */
    SDL_Point part;                     /* from the bottom left of a picture of several cells */
    SDL_Point pictures[MOST_PICTURES];  /* the plain one, then the variants */
    uint32_t shares[MOST_PICTURES];     /* of the variants, in percent */
    SDL_Point overlays[OVERLAY_FRAMES]; /* on the ground only */
};

typedef struct {
    SDL_Renderer *renderer;
    const char *folder;
    const char *last_name; /* tiles that share an atlas follow each other */
    SDL_Texture *last;
} atlas_loader;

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

static SDL_Texture *load_atlas(atlas_loader *loader, const char *name)
{
    if (loader->last_name && !strcmp(name, loader->last_name))
        return loader->last;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", loader->folder, name);
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        die(path, image.message);
    image.format = PNG_FORMAT_RGBA;
    void *pixels = allocate((size_t)image.width * image.height, 4);
    if (!png_image_finish_read(&image, NULL, pixels, 0, NULL))
        die(path, image.message);
    SDL_Texture *texture =
        SDL_CreateTexture(loader->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                          (int)image.width, (int)image.height);
    if (!texture || SDL_UpdateTexture(texture, NULL, pixels, 4 * (int)image.width))
        die(path, SDL_GetError());
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    free(pixels);
    loader->last_name = name;
    return loader->last = texture;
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

static SDL_Point corner(const cJSON *list)
{
    return (SDL_Point){integer(cJSON_GetArrayItem(list, 0)), integer(cJSON_GetArrayItem(list, 1))};
}

static void load_tile(tile *t, const cJSON *json, atlas_loader *loader)
{
    static const char *const sides[] = {"top", "bottom", "left", "right"};
    t->closed = ALL_SIDES;
    for (int i = 0; i < 4; i++)
        for (int side = 0; side < 4; side++)
            if (!strcmp(text(cJSON_GetArrayItem(member(json, "walk"), i)), sides[side]))
                t->closed &= ~(1U << side);
    int columns = integer(member(json, "columns"));
    if (columns > 0) {
        int index = integer(member(json, "code")) - integer(member(json, "first_code"));
        t->part = (SDL_Point){index % columns, index / columns + 1 - integer(member(json, "rows"))};
    }
    if (member(json, "image"))
        t->texture = load_atlas(loader, text(member(json, "image")));
    t->pictures[0] = corner(member(json, "rect"));
    for (int v = 1; v < MOST_PICTURES; v++) {
        const cJSON *variant = cJSON_GetArrayItem(member(json, "variants"), v - 1);
        t->pictures[v] = corner(member(variant, "rect"));
        t->shares[v] = (uint32_t)integer(member(variant, "share"));
    }
    for (int frame = 0; frame < OVERLAY_FRAMES; frame++)
        t->overlays[frame] = corner(cJSON_GetArrayItem(member(json, "frames"), frame));
}

static tile *tile_of(const game_world *world, uint32_t layer, uint8_t code)
{
    return &world->tiles[(layer - 1) * CODES + code];
}

static void load_tiles(game_world *world, SDL_Renderer *renderer, const char *folder)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/tileset.json", folder);
    size_t size;
    char *bytes = read_file(path, &size);
    cJSON *json = cJSON_ParseWithLength(bytes, size);
    SDL_free(bytes);
    world->tile_width = integer(member(json, "tile_width"));
    world->tile_height = integer(member(json, "tile_height"));
    if (world->tile_width < 1 || world->tile_height < 1 ||
        !strcmp(text(member(json, "layout")), "strip"))
        die(path, "does not describe whole atlases; make them with tl-bake -t TILESET -o FOLDER");
    world->seed = (uint32_t)cJSON_GetNumberValue(member(json, "seed"));
    world->tiles = allocate((size_t)world->map.layer_count * CODES, sizeof(tile));
    atlas_loader loader = {renderer, folder, NULL, NULL};
    for (uint32_t layer = 1; layer <= world->map.layer_count; layer++) {
        const cJSON *tiles =
            member(cJSON_GetArrayItem(member(json, "layers"), (int)layer - 1), "tiles");
        for (const cJSON *entry = tiles ? tiles->child : NULL; entry; entry = entry->next)
            load_tile(tile_of(world, layer, (uint8_t)integer(member(entry, "code"))), entry,
                      &loader);
    }
    cJSON_Delete(json);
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

void world_load(game_world *world, SDL_Renderer *renderer, const char *map, const char *cache,
                const char *atlases)
{
    size_t size;
    *world = (game_world){.map_bytes = read_file(map, &size)};
    if (tl_tlm_open(&world->map, world->map_bytes, size) != TL_READ_OK ||
        !tl_tlm_rows_sound(&world->map, 0, world->map.height) || !tl_tlm_objects_sound(&world->map))
        die(map, "not a sound map; make one with tl-terrain or tl-convert");
    world->cache_bytes = read_file(cache, &size);
    if (tl_tlc_open(&world->cache, world->cache_bytes, size) != TL_READ_OK ||
        !tl_tlc_rows_sound(&world->cache, 0, world->cache.height))
        die(cache, "not a sound cache; make one with tl-cache");
    if (world->cache.ground_hash != world->map.ground_hash ||
        world->cache.width != world->map.width || world->cache.height != world->map.height)
        die(cache, "made from another map; run tl-cache again");
    load_tiles(world, renderer, atlases);
    load_objects(world);
}

void world_free(game_world *world)
{
    SDL_free(world->map_bytes);
    SDL_free(world->cache_bytes);
    free(world->tiles);
    free(world->items);
}

static sprite cut(const game_world *world, const tile *t, SDL_Point at)
{
    return (sprite){t->texture, {at.x, at.y, world->tile_width, world->tile_height}};
}

/* The same roll as Tileloom's picks the same variant as its previews show. */
sprite world_tile(const game_world *world, uint32_t layer, uint32_t x, uint32_t y)
{
    const tile *t = tile_of(world, layer, tl_tlm_code(&world->map, layer, x, y));
    uint32_t roll =
        tl_roll(x - (uint32_t)t->part.x, y - (uint32_t)t->part.y, world->seed, layer, 1);
    for (int v = 1; v < MOST_PICTURES; roll -= t->shares[v++])
        if (roll < t->shares[v])
            return cut(world, t, t->pictures[v]);
    return cut(world, t, t->pictures[0]);
}

sprite world_overlay(const game_world *world, uint8_t terrain, uint8_t frame)
{
    const tile *t = tile_of(world, 1, terrain);
    return cut(world, t, t->overlays[frame % OVERLAY_FRAMES]);
}

unsigned world_open_sides(const game_world *world, uint32_t x, uint32_t y)
{
    unsigned sides = tl_tlm_blocked(&world->map, x, y) ? 0 : ALL_SIDES;
    for (uint32_t layer = 1; layer <= world->map.layer_count; layer++)
        sides &= ~tile_of(world, layer, tl_tlm_code(&world->map, layer, x, y))->closed;
    return sides;
}

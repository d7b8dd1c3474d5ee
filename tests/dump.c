/* Prints a map, and a cache, as a game sees them through any release's reader.h. */
#include <stdio.h>
#include <stdlib.h>
#include <tileloom/reader.h>

enum { MOST_BYTES = 1 << 20 };

static void need(bool ok)
{
    if (!ok)
        exit(1);
}

static size_t load(const char *path, uint8_t *bytes)
{
    FILE *file = fopen(path, "rb");
    need(file);
    size_t size = fread(bytes, 1, MOST_BYTES, file);
    need(!fclose(file));
    return size;
}

static void print_map(const tl_tlm *map)
{
    for (uint32_t layer = 1; layer <= map->layer_count; layer++) {
        printf("layer \"%s\"\n", tl_tlm_layer_name(map, layer));
        for (uint32_t i = 0; i < map->width * map->height; i++) {
            tl_tlm_content c = tl_tlm_cell(map, layer, i % map->width, i / map->width);
            printf("%u %u %u %u %d\n", c.code, c.art, c.tile, c.flips,
                   tl_tlm_blocked(map, i % map->width, i / map->width));
        }
    }
    tl_cursor objects = map->objects;
    for (tl_tlm_object o; tl_tlm_next_object(&objects, &o); puts("")) {
        printf("%s \"%s\" at %d,%d:", o.kind, o.name, o.x, o.y);
        for (tl_tlm_property property; tl_tlm_next_property(&o.properties, &property);)
            printf(" %s", property.name);
    }
}

static void print_cache(const tl_tlc *cache)
{
    for (uint32_t i = 0; i < cache->width * cache->height; i++) {
        tl_cursor look =
            tl_tlc_look(cache, tl_tlc_index(cache, i % cache->width, i / cache->width));
        for (tl_tlc_piece piece; tl_tlc_next_piece(&look, &piece);) {
            tl_tlc_sprite sprite = tl_tlc_sprite_at(cache, piece.sprite);
            printf("%u: code %u frame %u at %u,%u\n", i, sprite.code, sprite.frame, piece.x,
                   piece.y);
        }
    }
}

int main(int argc, char **argv)
{
    static uint8_t bytes[MOST_BYTES];
    tl_tlm map;
    tl_tlc cache;
    need(argc > 1 && tl_tlm_open_any(&map, bytes, load(argv[1], bytes)) == TL_READ_OK &&
         tl_tlm_rows_sound(&map, 0, map.height) && tl_tlm_objects_sound(&map) &&
         tl_tlm_notes_sound(&map));
    print_map(&map);
    if (argc > 2) {
        need(tl_tlc_open_any(&cache, bytes, load(argv[2], bytes)) == TL_READ_OK &&
             tl_tlc_rows_sound(&cache, 0, cache.height));
        print_cache(&cache);
    }
    return 0;
}

/* LDtk's parallax in Tiled's terms. LDtk says how far a layer follows the camera, and Tiled how far
 * it stays with the map. A still picture is what a camera over the level's centre sees: there a
 * layer lies in its own place, but for its scaling. */
#include "ldtk/level.h"
#include "map/copy.h"
#include <math.h>

static const double least_scale = 0.01;

/* Moves the stamps, and not the stratum's offset, which an IntGrid's cells share. */
static void scale_stamps(tl_stratum *stratum, double scale, double shift_x, double shift_y)
{
    for (size_t i = 0; i < stratum->stamp_count; i++) {
        tl_stamp *stamp = (tl_stamp *)&stratum->stamps[i];
        stamp->x = (stamp->x + stratum->offset_x) * scale + shift_x - stratum->offset_x;
        stamp->y = (stamp->y + stratum->offset_y) * scale + shift_y - stratum->offset_y;
        stamp->width *= scale;
        stamp->height *= scale;
    }
}

bool tl_ldtk_read_parallax(tl_ldtk_level *level, const cJSON *layer, tl_stratum *stratum)
{
    static const char *const keys[] = {"parallaxFactorX", "parallaxFactorY"};
    static const char *const speeds[] = {"parallaxx", "parallaxy"};
    static const char *const origins[] = {"parallaxoriginx", "parallaxoriginy"};
    static const tl_property scaled = {"parallaxScaling", TL_BOOLEAN, NULL, 1};
    const cJSON *definition = tl_ldtk_definition(level, "layers", layer, "layerDefUid");
    tl_map *map = level->map;
    double centre[] = {(double)level->width / 2, (double)level->height / 2};
    double factors[] = {0, 0};
    for (int axis = 0; axis < 2; axis++) {
        if (!tl_json_number(&level->json, definition, keys[axis], &factors[axis]))
            return false;
        if (factors[axis] == 0)
            continue;
        /* Rounded, so that 1 - 0.7 is written as 0.3. */
        tl_property speed = {speeds[axis], TL_NUMBER, NULL, round((1 - factors[axis]) * 1e9) / 1e9};
        tl_property origin = {origins[axis], TL_NUMBER, NULL, centre[axis]};
        if (!tl_join_properties(level->ctx, &level->pool, &stratum->extras,
                                (tl_properties){&speed, 1}) ||
            !tl_join_properties(level->ctx, &level->pool, &map->extras,
                                (tl_properties){&origin, 1}) ||
            !tl_keep_properties(&(tl_keeper){level->ctx, &map->store->pool}, &map->extras) ||
            !tl_keep_properties(&(tl_keeper){level->ctx, &map->store->pool}, &stratum->extras))
            return false;
    }
    if (factors[0] != 0 && !cJSON_IsFalse(tl_json_get(definition, "parallaxScaling"))) {
        stratum->properties = (tl_properties){&scaled, 1};
        if (!tl_keep_properties(&(tl_keeper){level->ctx, &map->store->pool}, &stratum->properties))
            return false;
        scale_stamps(stratum, fmax(1 - factors[0], least_scale), factors[0] * centre[0],
                     factors[1] * centre[1]);
    }
    return true;
}

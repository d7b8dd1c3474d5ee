/* The rules about a map's layers, and about the files that it names. */
#include "image/decoder.h"
#include "map/shelf.h"
#include "validate/check.h"
#include <ctype.h>

static bool has_layer(const tl_check *check, const char *name)
{
    const tl_map *map = check->map;
    const tl_tileset *tileset = check->tileset;
    bool found = false;
    for (size_t i = 0; i < map->stratum_count; i++)
        found |= tl_same_word(map->strata[i].name, name);
    for (unsigned i = 0; i < map->layer_count; i++)
        found |= tl_same_word(tl_layer_name(map->layers[i].name, i, tileset), name);
    return found;
}

bool tl_check_layers(tl_check *check)
{
    for (const char *const *name = check->validator->settings->layers; *name; name++)
        if (!has_layer(check, *name) &&
            !tl_report_map(check, 0, tl_phrase("there is no layer \"%.80s\"", *name)))
            return false;
    return true;
}

/* Is given each path that is not empty, and the place that names it. */
typedef bool path_check(tl_check *check, const char *path, tl_place place);

static bool each_picture(tl_check *check, path_check *visit)
{
    const tl_map *map = check->map;
    bool ok = true;
    for (const tl_art *art = map->arts; ok && art != map->arts + map->art_count; art++) {
        const tl_place place = tl_at(*art->path ? art->path : map->source, art->line);
        ok = !*art->sheet.path || visit(check, art->sheet.path, place);
        for (size_t i = 0; ok && i < art->tile_entry_count; i++)
            ok = !*art->tiles[i].picture.path || visit(check, art->tiles[i].picture.path, place);
    }
    for (const tl_stratum *s = map->strata; ok && s != map->strata + map->stratum_count; s++)
        ok = !*s->picture.path || visit(check, s->picture.path, tl_at(map->source, s->line));
    return ok;
}

static bool check_picture(tl_check *check, const char *path, tl_place place)
{
    tl_context *ctx = check->validator->ctx;
    uint32_t width = 0;
    uint32_t height = 0;
    tl_shelf *shelf = check->map->store->shelf;
    if (tl_shelf_picture_size(ctx, shelf, path, &width, &height) &&
        tl_picture_is_sound(ctx, shelf, path))
        return true;
    if (ctx->error.status == TL_NO_MEMORY)
        return false;
    if (tl_is_file(path) && tl_has_picture_name(path))
        return tl_blame(ctx, place) || tl_validator_take_error(check->validator);
    ctx->error.status = TL_OK;
    return tl_is_file(path) || tl_map_waived(check) ||
           ((path = tl_report_path(ctx, &check->pool, path)) &&
            tl_add_finding(check->validator, TL_RULE_MISSING_FILE, place,
                           "the picture %s is not there", path));
}

bool tl_check_pictures(tl_check *check)
{
    return !check->map->store->shelf ||
           (tl_begin_rule(check, TL_RULE_MISSING_FILE) && each_picture(check, check_picture));
}

/* Paths that start with ":/" or "qrc:/" are an editor's own resources. */
static bool is_missing(const char *path)
{
    return *path && !tl_after(path, ":/") && !tl_after(path, "qrc:/") && !tl_path_exists(path);
}

static bool report_missing(tl_check *check, const char *what, const char *path, unsigned line)
{
    tl_context *ctx = check->validator->ctx;
    tl_set_error(ctx, TL_MISSING_FILE, tl_at(check->map->source, line),
                 "the %s %s is missing or is no file; put it there, or correct the path", what,
                 path);
    return tl_validator_take_error(check->validator);
}

static bool lacks_template(const tl_object *object)
{
    return object->shape && is_missing(object->shape->template_path);
}

bool tl_check_missing_files(tl_check *check)
{
    const tl_map *map = check->map;
    TL_OWNED(tl_intern) seen = {.key_size = sizeof(uint64_t)};
    bool ok = true;
    for (size_t i = 0; ok && check->level->lacks_files && i < map->art_count; i++)
        ok = !is_missing(map->arts[i].path) ||
             report_missing(check, "tileset", map->arts[i].path, check->level->line);
    for (size_t i = 0; ok && check->level->lacks_files && i < map->object_count; i++) {
        const tl_object *object = &map->objects[i];
        if (!lacks_template(object))
            continue;
        const char *path = object->shape->template_path;
        const uint64_t key = tl_hash(path, strlen(path), 0);
        const uint32_t known = seen.count;
        uint32_t number = 0;
        ok = tl_intern_add(check->validator->ctx, &seen, &key, &number) &&
             (number < known || report_missing(check, "template", path, object->line));
    }
    return ok;
}

static bool uses_art(const tl_map *map, uint32_t art)
{
    bool used = false;
    for (const tl_layer *l = map->layers; l < map->layers + map->layer_count; l++)
        for (uint32_t value = 0; l->palette && value < l->palette_size; value++)
            used |= l->palette[value].tile.art == art;
    for (size_t i = 0; i < map->object_count; i++)
        used |= map->objects[i].shape && map->objects[i].shape->tile.art == art;
    return used;
}

static tl_hint without_template(TL_UNUSED const tl_check *check, TL_UNUSED const tl_tally *tally)
{
    return tl_phrase("object that is checked without its missing template");
}

/* What a missing file leaves unknown. Each object counts, so that a baseline hides no new one. */
bool tl_check_unknown_parts(tl_check *check)
{
    const tl_map *map = check->map;
    if (!check->level->lacks_files)
        return true;
    for (uint32_t i = 0; i < map->art_count; i++)
        if (is_missing(map->arts[i].path) && uses_art(map, i + 1) &&
            !tl_report_map(check, 0,
                           tl_phrase("the tileset \"%.60s\" is missing, so it is not known which "
                                     "of its tiles are solid",
                                     map->arts[i].name)))
            return false;
    for (size_t i = 0; i < map->object_count; i++)
        if (lacks_template(&map->objects[i]))
            tl_note_spot(check, 0, &check->level->spots[i]);
    return tl_report_causes(check, without_template);
}

static bool is_absolute(const char *path)
{
    return *path == '/' ||
           (isalpha((unsigned char)*path) && path[1] == ':' && path[2] && strchr("/\\", path[2]));
}

/* `path` starts at a folder that lies so deep in a repository. */
static bool leaves_repository(const char *path, int depth)
{
    for (const char *slash; depth >= 0 && (slash = strchr(path, '/')); path = slash + 1)
        depth += !strncmp(path, "../", 3) ? -1 : slash != path && strncmp(path, "./", 2) != 0;
    return depth < 0;
}

/* Readers have put the naming file's folder before a relative path, and before a drive letter. */
static bool check_path(tl_check *check, const char *path, tl_place place)
{
    const size_t named_from = (size_t)(tl_path_name(place.file) - place.file);
    const size_t folder = (size_t)(tl_path_name(check->map->source) - check->map->source);
    const char *written = strncmp(path, place.file, named_from) ? path : path + named_from;
    const bool leaves = check->folder->depth >= 0 && !strncmp(path, check->map->source, folder) &&
                        leaves_repository(path + folder, check->folder->depth);
    char real[TL_LONGEST_PATH];
    if (!is_absolute(written) && !leaves && tl_is_miscased(path, real))
        return tl_add_finding(check->validator, TL_RULE_UNPORTABLE_PATH, place,
                              "the path %.200s differs in case from %.200s", written, real);
    return !(is_absolute(written) || leaves) ||
           tl_add_finding(check->validator, TL_RULE_UNPORTABLE_PATH, place, "the path %.300s %s",
                          written,
                          is_absolute(written) ? "is absolute" : "leads out of the repository");
}

static bool check_file_properties(tl_check *check, tl_place place, const tl_property *p,
                                  size_t count)
{
    for (; count--; p++)
        if (!check_file_properties(check, place, p->members, p->member_count) ||
            (p->type == TL_TEXT && p->editor_type && !strcmp(p->editor_type, "file") &&
             !check_path(check, p->text, place)))
            return false;
    return true;
}

bool tl_check_paths(tl_check *check)
{
    const tl_map *map = check->map;
    bool ok = each_picture(check, check_path) &&
              check_file_properties(check, tl_at(map->source, check->level->line),
                                    map->properties.items, map->properties.count);
    for (size_t i = 0; ok && i < map->art_count; i++)
        ok = check_path(check, map->arts[i].path, tl_at(map->source, check->level->line));
    for (size_t i = 0; ok && i < map->object_count; i++) {
        const tl_object *object = &map->objects[i];
        const tl_place place = tl_at(map->source, object->line);
        ok = check_file_properties(check, place, object->properties, object->property_count) &&
             (!object->shape || check_path(check, object->shape->template_path, place));
    }
    return ok;
}

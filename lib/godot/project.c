/* The user's side of a scene: the Godot project around it, the section [Godot], and the changes
 * that were made to it. */
#include "base/deflate.h"
#include "godot/scene.h"
#include <stdio.h>

/* A comment, which Godot drops when it saves the scene. */
#define LAST_LINE "; Written by Tileloom. Inherit from this scene instead of changing it. %08x"

void tl_godot_put_checksum(tl_output *out)
{
    tl_puts(out, "\n");
    tl_printf(out, LAST_LINE "\n", tl_output_sum(out));
}

/* Version control may have changed the line ends. */
static bool is_as_written(const tl_input *text)
{
    const uint8_t *end = text->bytes + text->size;
    while (end > text->bytes && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    const uint8_t *last = end;
    while (last > text->bytes && last[-1] != '\n')
        last--;
    uint32_t sum = 0;
    for (const uint8_t *at = text->bytes, *stop; at < last; at = stop + 1) {
        stop = memchr(at, '\r', (size_t)(last - at));
        stop = stop ? stop : last;
        sum = tl_crc32_on(sum, at, (size_t)(stop - at));
    }
    char line[sizeof LAST_LINE + 8];
    const int length = snprintf(line, sizeof line, LAST_LINE, sum);
    return length == end - last && !memcmp(line, last, (size_t)length);
}

/* The new scene does not depend on the old one, so that is read past the caller's hooks. */
bool tl_godot_spare_changes(tl_writing *writing)
{
    const char *path = tl_output_path(writing->out);
    tl_context unwatched = {0};
    TL_OWNED(tl_input) text = {0};
    tl_output_start_sum(writing->out);
    if (!path || tl_after(path, "/dev/") || !tl_is_file(path))
        return true;
    if (!tl_input_open(&unwatched, path, &text)) {
        writing->ctx->error = unwatched.error;
        return false;
    }
    return !text.size || is_as_written(&text) ||
           tl_fail_as(
               writing->ctx, TL_CANNOT_WRITE, tl_in(path),
               "this scene was changed since Tileloom wrote it, or is from before 0.3, so it "
               "is not overwritten; keep your own nodes in a scene that inherits from it, "
               "and then delete this one");
}

static bool find_project(tl_godot_scene *g)
{
    tl_pool *pool = &g->writing->pool;
    const char *scene = tl_output_path(g->writing->out);
    scene = scene ? scene : "";
    const char *folder =
        tl_pool_printf(g->ctx, pool, "%.*s.", (int)(tl_path_name(scene) - scene), scene);
    while (folder) {
        const char *file = tl_pool_printf(g->ctx, pool, "%s/project.godot", folder);
        const char *parent = file ? tl_pool_printf(g->ctx, pool, "%s/..", folder) : NULL;
        if (parent && tl_is_file(file))
            g->project = file;
        if (parent && (g->project || !tl_is_folder(parent) || tl_same_file(folder, parent)))
            return true;
        folder = parent;
    }
    return false;
}

const char *tl_godot_path(const tl_godot_scene *g, const char *path)
{
    tl_pool *pool = &g->writing->pool;
    const char *inside = g->project ? tl_path_from(g->ctx, pool, g->project, path) : "..";
    if (!inside)
        return NULL;
    return tl_after(inside, "..") || tl_path_is_absolute(inside)
               ? tl_path_from(g->ctx, pool, tl_output_path(g->writing->out), path)
               : tl_pool_printf(g->ctx, pool, "res://%s", inside);
}

bool tl_godot_check_texture(const tl_godot_scene *g, const char *path)
{
    const char *known = g->project ? tl_godot_path(g, path) : "res://";
    return known && (tl_after(known, "res://") ||
                     tl_fail(g->ctx, tl_in(g->map->source),
                             "%s lies outside the Godot project, which can load only its own "
                             "pictures; move it there, or pack the map into the project",
                             path));
}

size_t tl_godot_scene_of(const tl_godot_scene *g, const tl_object *object)
{
    for (size_t i = 0; i < TL_ITEMS(g->scenes, tl_godot_instancing); i++)
        if (tl_same_word(TL_ITEM(g->scenes, tl_godot_instancing, i).kind, object->kind))
            return i + 1;
    return 0;
}

static bool read_scene_line(tl_godot_scene *g, const tl_ini_entry *entry)
{
    const char *within = tl_after(entry->value, "res://");
    if (!within || !*within)
        return tl_fail(g->ctx, entry->place,
                       "\"%s\" is no path in a Godot project; write it as res://chest.tscn",
                       entry->value);
    const tl_object *objects = g->map->objects;
    size_t i = 0;
    while (i < g->map->object_count && !tl_same_word(objects[i].kind, entry->label))
        i++;
    if (i == g->map->object_count)
        return true;
    const size_t known = tl_godot_scene_of(g, &objects[i]);
    if (known)
        return !strcmp(TL_ITEM(g->scenes, tl_godot_instancing, known - 1).path, entry->value) ||
               tl_fail(g->ctx, entry->place, "%s has another Scene above; keep one", entry->label);
    const char *file =
        g->project ? tl_path_beside(g->ctx, &g->writing->pool, g->project, within) : "";
    if (file && *file && !tl_is_file(file))
        tl_warn(g->ctx, entry->place,
                "the project has no %s, and Godot cannot open the map without it; make that scene, "
                "or correct the path",
                entry->value);
    const tl_godot_instancing line = {entry->label, entry->value};
    return file && tl_buffer_add(g->ctx, &g->scenes, &line, sizeof line);
}

bool tl_godot_read_project(tl_godot_scene *g)
{
    static const char *const keys[] = {"Scene KIND", NULL};
    const char *config = tl_root_context(g->ctx)->config;
    tl_ini_section *section = NULL;
    bool ok = find_project(g) && (!config || !tl_path_exists(config) ||
                                  tl_ini_read(g->ctx, &g->writing->pool, config, &section));
    for (; ok && section; section = section->next) {
        const tl_ini_entry *first = NULL;
        if (!tl_same_word(section->kind, "Godot"))
            continue;
        ok = tl_ini_collect(g->ctx, section, keys, NULL, &first);
        for (const tl_ini_entry *entry = section->entries; ok && entry; entry = entry->next)
            ok = read_scene_line(g, entry);
    }
    return ok;
}

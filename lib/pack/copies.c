/* The files of a pack that are no maps: their names, and those that go along as they are. */
#include "image/decoder.h"
#include "image/png_write.h"
#include "map/shelf_pixels.h"
#include "pack/packing.h"

#include <tileloom/guard.h>

/* Some file systems ignore case. */
static void print_name(const char *name, uint64_t print[2])
{
    uint8_t lower[TL_LONGEST_PATH];
    size_t length = 0;
    for (; *name && length < sizeof lower; name++)
        lower[length++] = (uint8_t)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
    tl_fingerprint(lower, length, print);
}

static bool take_name(tl_packing *p, const char *name, bool *was_free)
{
    uint64_t print[2];
    const uint32_t known = p->names.count;
    uint32_t number = 0;
    print_name(name, print);
    const bool ok = tl_intern_add(p->ctx, &p->names, print, &number);
    *was_free = number == known;
    return ok;
}

const char *tl_pack_claim_name(tl_packing *p, const char *folder, const char *stem,
                               const char *extension)
{
    /* A loader puts the name into an address as it is. */
    char *plain = tl_pool_copy(p->ctx, &p->pool, stem);
    for (char *at = plain; at && (at = strpbrk(at, "/\\#?%:")); at++)
        *at = '-';
    for (unsigned number = 1; plain; number++) {
        const char *name =
            tl_pool_printf(p->ctx, &p->pool, "%s/%s%s%s", folder, plain,
                           number > 1 ? tl_phrase("-%u", number).text : "", extension);
        bool free_name = false;
        if (!name || !take_name(p, name, &free_name))
            return NULL;
        if (free_name)
            return name;
    }
    return NULL;
}

bool tl_pack_claim_picture(tl_packing *p, const char *folder, const char *stem,
                           const char *extension, const char **name, const char **path)
{
    return stem && (*name = tl_pack_claim_name(p, folder, stem, extension)) &&
           (*path = tl_path_join(p->ctx, &p->pool, p->options->folder, *name)) &&
           tl_buffer_add(p->ctx, &p->pictures, name, sizeof *name);
}

/* Gives the copy of a file, or of a made picture, which is still without a name if it is new. */
static tl_copy *find_copy(tl_packing *p, tl_copy copy)
{
    const tl_entry file = copy.made ? (tl_entry){0} : tl_sys_entry(copy.source);
    uint64_t key[4] = {file.id[0], file.id[1], copy.made ? copy.made->width : 0, copy.is_picture};
    if (copy.made)
        tl_fingerprint((const uint8_t *)copy.made->pixels,
                       tl_image_area(copy.made) * sizeof(tl_color), key);
    uint32_t number = 0;
    return tl_intern_add(p->ctx, &p->copied, key, &number) &&
                   (number < TL_ITEMS(p->copies, tl_copy) ||
                    tl_buffer_add(p->ctx, &p->copies, &copy, sizeof copy))
               ? &TL_ITEM(p->copies, tl_copy, number)
               : NULL;
}

bool tl_pack_copy_picture(tl_packing *p, const char *folder, tl_place place,
                          tl_art_picture *picture)
{
    const char *path = picture->path;
    const tl_image *made = NULL;
    if (!*path)
        return true;
    if (!tl_shelf_made_picture(p->ctx, p->shelf, path, &made))
        return false;
    /* Editors take more kinds of picture than we can measure. */
    const bool measured = made || tl_has_picture_name(path) || !tl_is_file(path);
    if (measured &&
        !tl_shelf_picture_size(p->ctx, p->shelf, path, &picture->width, &picture->height))
        return tl_blame(p->ctx, place);
    tl_copy *copy = find_copy(p, (tl_copy){path, made, .is_picture = true});
    if (!copy ||
        (!copy->name && !tl_pack_claim_picture(p, folder, tl_path_stem(p->ctx, &p->pool, path),
                                               tl_path_extension(path), &copy->name, &copy->path)))
        return false;
    picture->path = copy->path;
    return !measured ||
           tl_shelf_put_size(p->ctx, p->shelf, copy->path, picture->width, picture->height);
}

/* For a project, that is its world, which comes last. NULL if the file is not packed. */
static const tl_packed *find_packed(const tl_packing *p, const char *path)
{
    const tl_entry file = tl_sys_entry(path);
    const tl_packed *found = NULL;
    for (const tl_packed *other = p->files; other < p->files + p->count; other++)
        if (!memcmp(other->file_id, file.id, sizeof file.id))
            found = other;
    return found;
}

/* A map's file is packed and not copied. If it is not among these, the path is what it would be. */
static bool move_map_path(tl_packing *p, const tl_packed *m, const char *spelt, const char **path)
{
    const tl_packed *found = find_packed(p, *path);
    if (found) {
        *path = found->path;
        return true;
    }
    const char *extension =
        p->options->format ? tl_path_extension(m->path) : tl_path_extension(spelt);
    tl_warn(p->ctx, tl_in(m->source->source),
            "a property names the map %s, which is not among those that are packed", *path);
    const char *name = tl_pool_printf(p->ctx, &p->pool, "%.*s%s",
                                      (int)(tl_path_extension(spelt) - spelt), spelt, extension);
    return name && (*path = tl_path_beside(p->ctx, &p->pool, m->path, name));
}

static bool names_map(const char *path)
{
    static const char *const extensions[] = {".tmx", ".tmj", ".tlm", ".world", ".ldtk", NULL};
    bool old = false;
    return tl_find_word(tl_path_extension(path), extensions) >= 0 || tl_editors_json(path, &old);
}

/* A door may name its map in plain text, from whatever folder the game starts in. */
bool tl_pack_rename_map(tl_packing *p, const tl_packed *from, const char **text)
{
    const char *name = tl_path_name(*text);
    const tl_packed *m = p->files;
    while (m < p->files + p->map_count &&
           (*m->source->uid || !tl_same_word(tl_path_name(m->file), name)))
        m++;
    if (m == p->files + p->map_count || tl_after(*text, "http://") || tl_after(*text, "https://"))
        return true;
    const char *beside = tl_path_beside(p->ctx, &p->pool, from->file, *text);
    const bool other = beside && tl_is_file(beside) && !find_packed(p, beside);
    return beside &&
           (other || (*text = tl_pool_printf(p->ctx, &p->pool, "%.*s%s", (int)(name - *text), *text,
                                             tl_path_name(m->name))));
}

/* A release must not take along what nobody meant to publish. */
static bool is_hidden(const char *below)
{
    while (tl_after(below, "../"))
        below += 3;
    return *below == '.' || strstr(below, "/.");
}

bool tl_pack_move_path(tl_packing *p, const tl_packed *m, const char **path)
{
    const char *spelt = tl_path_from(p->ctx, &p->pool, m->source->source, *path);
    const char *below = spelt ? tl_path_from(p->ctx, &p->pool, p->top, *path) : NULL;
    if (!below)
        return false;
    if (tl_is_file(*path) && names_map(*path))
        return move_map_path(p, m, spelt, path);
    if (tl_is_file(*path) && is_hidden(below))
        tl_warn(p->ctx, tl_in(m->source->source),
                "a property names the hidden file %s, which is not packed", *path);
    else if (!tl_is_file(*path))
        tl_warn(p->ctx, tl_in(m->source->source),
                "a property names %s, which is no file, and is not packed", *path);
    if (!tl_is_file(*path) || is_hidden(below))
        return (*path = tl_path_beside(p->ctx, &p->pool, m->path, spelt)) != NULL;
    tl_copy *copy = find_copy(p, (tl_copy){*path});
    if (copy && !copy->name) {
        const char *stem = tl_path_stem(p->ctx, &p->pool, below);
        bool stays = false;
        if (!stem || (!tl_after(below, "../") && !take_name(p, below, &stays)))
            return false;
        copy->name = stays ? below : tl_pack_claim_name(p, "files", stem, tl_path_extension(below));
        copy->path =
            copy->name ? tl_path_join(p->ctx, &p->pool, p->options->folder, copy->name) : NULL;
    }
    return copy && (*path = copy->path);
}

static bool shelve(tl_context *ctx, const tl_packing *p, const tl_input *file, const char *path)
{
    tl_image image;
    return tl_picture_decode(ctx, file, &image) &&
           tl_shelf_put_picture(ctx, p->shelf, path, &image);
}

/* A file cannot be read back until the pack is whole. */
static bool save_bytes(tl_context *ctx, const tl_packing *p, const tl_input *file, const char *path,
                       bool is_picture)
{
    tl_output *out = tl_output_open(ctx, path);
    if (out)
        tl_put(out, file->bytes, file->size);
    return out &&
           tl_output_close(out, !is_picture || !tl_reads_atlases(p) || shelve(ctx, p, file, path));
}

static void count_picture(tl_packing *p, uint32_t width, uint32_t height, size_t bytes)
{
    tl_sys_lock(&p->lock);
    p->written =
        (tl_picture_total){p->written.pictures + 1, p->written.pixels + (uint64_t)width * height,
                           p->written.bytes + bytes};
    tl_sys_unlock(&p->lock);
}

bool tl_pack_save_picture(tl_context *ctx, tl_packing *p, const tl_image *image, const char *path)
{
    tl_output *memory = tl_output_memory(ctx);
    size_t size = 0;
    const uint8_t *bytes =
        memory && tl_image_write_small(ctx, image, memory) ? tl_output_bytes(memory, &size) : NULL;
    count_picture(p, image->width, image->height, size);
    return memory &&
           tl_output_close(memory,
                           bytes && save_bytes(ctx, p,
                                               &(tl_input){path, .bytes = (uint8_t *)bytes, size},
                                               path, true));
}

bool tl_pack_save_copy(tl_context *ctx, tl_packing *p, const tl_copy *copy)
{
    if (copy->made)
        return tl_pack_save_picture(ctx, p, copy->made, copy->path);
    TL_OWNED(tl_input) input = {0};
    tl_context quiet = {0};
    uint32_t width = 0;
    uint32_t height = 0;
    if (!tl_input_open(ctx, copy->source, &input))
        return false;
    const bool is_picture =
        tl_has_picture_name(copy->source) && tl_picture_size(&quiet, &input, &width, &height);
    if (is_picture)
        count_picture(p, width, height, input.size);
    return tl_same_file(copy->source, copy->path) ||
           save_bytes(ctx, p, &input, copy->path, is_picture);
}

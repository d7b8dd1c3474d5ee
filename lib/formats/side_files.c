/* Naming the files that go with an export, so that no other export's are touched. */
#include "base/guard.h"
#include "formats/format.h"
#include "map/shelf_pixels.h"

static const char *const export_extensions[] = {".tmx", ".tmj", ".tscn", ".json",
                                                ".xml", ".txt", NULL};
static const char *const side_suffixes[] = {".tiles",     "-ground.png",   "-cells.png",
                                            "-marks.png", "-backdrop.png", NULL};

static bool follows(const uint8_t *at, const tl_input *text, const char *word, size_t length)
{
    return (size_t)(at - text->bytes) >= length && !memcmp(at - length, word, length);
}

/* True if the file names a side file after its stem alone. Of that, only the last letters are
 * compared, since others may be escaped. */
static bool has_short_names(const tl_input *text)
{
    const char *extension = tl_path_extension(text->path);
    const char *tail = extension;
    while (tail > text->path && strchr(TL_WORD_CHARACTERS, tail[-1]))
        tail--;
    const uint8_t *end = text->bytes + text->size;
    for (const char *const *suffix = side_suffixes; *suffix; suffix++)
        /* Cell data has no suffix's first character, so memchr() leaps over it. */
        for (const uint8_t *at = text->bytes; (at = memchr(at, **suffix, (size_t)(end - at))); at++)
            if ((size_t)(end - at) >= strlen(*suffix) && !memcmp(at, *suffix, strlen(*suffix)) &&
                follows(at, text, tail, (size_t)(extension - tail)) &&
                !follows(at, text, extension, strlen(extension)))
                return true;
    return false;
}

/* The output does not depend on this file, so it is read past the caller's hooks. */
static bool takes_short_names(const char *path)
{
    tl_context unwatched = {0};
    TL_OWNED(tl_input) text = {0};
    if (!tl_is_file(path) || !tl_input_open(&unwatched, path, &text))
        return false;
    bool takes = text.size && has_short_names(&text);
    return takes;
}

const char *tl_side_file(tl_writing *writing, const char *suffix)
{
    if (!writing->out) /* it only has to tell one map's pictures from another's */
        return tl_pool_printf(writing->ctx, &writing->pool, "%s#%s%s", writing->original->source,
                              writing->original->name, suffix);
    tl_guard_exporting(writing->ctx);
    const char *path = tl_output_path(writing->out);
    if (!path || tl_after(path, "/dev/std") || tl_after(path, "/dev/fd/") ||
        !strcmp(path, "/dev/null")) {
        bool baked = !strcmp(suffix, ".tiles") && !writing->options->use_tileset;
        (void)tl_bad_call(
            writing->ctx, "pictures cannot be saved beside a pipe; give tl_output_open a file%s",
            baked && !writing->map->own_art ? ", or tl_write_options.use_tileset" : "");
        return NULL;
    }
    int stem = (int)(tl_path_extension(path) - path);
    bool taken = false;
    for (const char *const *extension = export_extensions; *extension && !taken; extension++) {
        const char *other =
            tl_pool_printf(writing->ctx, &writing->pool, "%.*s%s", stem, path, *extension);
        if (!other)
            return NULL;
        taken =
            !tl_same_word(path, other) && (tl_output_pending(other) || takes_short_names(other));
    }
    return tl_pool_printf(writing->ctx, &writing->pool, "%.*s%s", taken ? (int)strlen(path) : stem,
                          path, suffix);
}

bool tl_save_side_picture(tl_writing *writing, const char *path, tl_image *image)
{
    const bool ok = path && (writing->unsaved
                                 ? tl_shelf_put_picture(writing->ctx, writing->unsaved, path, image)
                                 : tl_image_save(writing->ctx, image, path));
    tl_image_free(image);
    return ok;
}

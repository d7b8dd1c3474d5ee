/* Naming the files that go with an export, so that no other export's are touched. */
#include "formats/export/export.h"

static const char *const export_extensions[] = {".tmx", ".tmj", ".tscn", ".json",
                                                ".xml", ".txt", NULL};
static const char *const side_suffixes[] = {".tiles/",    "-ground.png",   "-cells.png",
                                            "-marks.png", "-backdrop.png", NULL};

/* True if the text names a side file that does not have the text's own extension in its name. */
static bool has_short_names(const tl_input *text, const char *extension)
{
    const uint8_t *end = text->bytes + text->size;
    size_t length = strlen(extension);
    for (const char *const *suffix = side_suffixes; *suffix; suffix++)
        for (const uint8_t *at = text->bytes;
             (at = memmem(at, (size_t)(end - at), *suffix, strlen(*suffix) - 1)); at++)
            if ((size_t)(at - text->bytes) < length || memcmp(at - length, extension, length) != 0)
                return true;
    return false;
}

/* The output does not depend on this file, so it is read past the caller's hooks. */
static bool takes_short_names(const char *path)
{
    tl_context unwatched = {0};
    tl_input text;
    if (!tl_is_file(path) || !tl_input_open(&unwatched, path, &text))
        return false;
    bool takes = text.size && has_short_names(&text, tl_path_extension(path));
    tl_input_close(&text);
    return takes;
}

const char *tl_export_path(tl_writing *writing, const char *suffix)
{
    const char *path = tl_output_path(writing->out);
    if (!path || tl_after(path, "/dev/std") || tl_after(path, "/dev/fd/") ||
        !strcmp(path, "/dev/null")) {
        bool baked = !strcmp(suffix, ".tiles") && !writing->options->use_tileset;
        (void)tl_bad_call(writing->ctx, "pictures cannot be saved beside a pipe; give -o FILE%s",
                          baked && !writing->map->own_art ? ", or --use-tileset DIR" : "");
        return NULL;
    }
    int stem = (int)(tl_path_extension(path) - path);
    bool taken = false;
    for (const char *const *extension = export_extensions; *extension && !taken; extension++) {
        const char *other =
            tl_pool_printf(writing->ctx, &writing->pool, "%.*s%s", stem, path, *extension);
        if (!other)
            return NULL;
        taken = !tl_same_word(path, other) && (tl_output_pending(other) || takes_short_names(other));
    }
    return tl_pool_printf(writing->ctx, &writing->pool, "%.*s%s", taken ? (int)strlen(path) : stem,
                          path, suffix);
}

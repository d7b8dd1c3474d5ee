/* Opening files and pipes for reading. */
#include "base/input.h"
#include "base/guard.h"
#include <errno.h>

enum { READ_STEP = 1 << 16, MAP_FROM = 1 << 17 };

static bool cannot_open(tl_context *ctx, const char *name, int failure)
{
    if (failure == ENOMEM)
        return tl_no_memory(ctx);
    if (failure == EISDIR)
        return tl_fail_as(ctx, TL_CANNOT_OPEN, tl_in(name),
                          "cannot open: this is a folder; name a file in it");
    return tl_fail_as(ctx, TL_CANNOT_OPEN, tl_in(name), "cannot open: %s; %s", strerror(failure),
                      failure == ETXTBSY  ? "close it there and run again"
                      : failure == EACCES ? "check the permissions"
                                          : "check the path, and its upper and lower case");
}

static bool read_all(tl_context *ctx, tl_handle file, tl_input *input)
{
    if ((input->mapped = (input->bytes = tl_sys_map(file, MAP_FROM, &input->size))))
        return true;
    tl_buffer all = {0};
    int failure = 0;
    for (size_t step = input->size + 1; !failure && tl_buffer_grow(ctx, &all, step);
         step = all.capacity > all.size ? 1 : READ_STEP) {
        size_t got = 0;
        all.size -= step;
        failure = tl_sys_read(file, (char *)all.data + all.size, all.capacity - all.size, &got);
        all.size += got;
        if (!failure && !got) {
            input->bytes = all.data;
            input->size = all.size;
            return true;
        }
    }
    tl_buffer_free(&all);
    return failure && cannot_open(ctx, input->name, failure);
}

bool tl_input_open(tl_context *ctx, const char *path, tl_input *input)
{
    *input = (tl_input){.name = tl_input_name(path)};
    if (tl_is_stdio(path))
        return tl_guard_input(ctx, path) && read_all(ctx, TL_STDIN, input);
    input->path = path;
    tl_handle file = TL_NO_HANDLE;
    int failure = tl_sys_open(path, &file);
    if (failure)
        return cannot_open(ctx, path, failure);
    bool ok = tl_depend(ctx, path) && read_all(ctx, file, input);
    tl_sys_close(file);
    return ok;
}

bool tl_input_copy(tl_context *ctx, const char *name, const void *bytes, size_t size,
                   tl_input *input)
{
    *input = (tl_input){.name = name, .bytes = tl_alloc(ctx, size, 1), .size = size};
    if (input->bytes && size)
        memcpy(input->bytes, bytes, size);
    return input->bytes != NULL;
}

void tl_input_free(tl_input *input)
{
    if (input->mapped)
        tl_sys_unmap(input->bytes, input->size);
    else
        free(input->bytes);
    input->bytes = NULL;
    input->mapped = false;
}

bool tl_input_text(tl_context *ctx, const tl_input *input, tl_lines *lines)
{
    const char *text = (const char *)input->bytes;
    size_t size = input->size;
    size_t valid = tl_utf8_length(text, size);
    if (valid < size) {
        bool utf16 = size >= 4 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2) ||
                                   (valid == 1 && !text[1] && !text[3]));
        if (utf16)
            return tl_fail(ctx, tl_in(input->name), "this is UTF-16 text; save it as UTF-8");
        tl_lines before = {.next = text, .end = text + valid + 1};
        while (tl_next_line(&before)) {
        }
        return tl_fail(ctx, tl_at(input->name, before.number),
                       "byte 0x%02X is not UTF-8 text; save the file as UTF-8, or check that it "
                       "is the right file",
                       input->bytes[valid]);
    }
    bool marked = size >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3);
    *lines = (tl_lines){.next = marked ? text + 3 : text, .end = text + size};
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    tl_buffer names;
    bool failed;
} lister;

static bool add_name(void *user, const char *name)
{
    lister *l = user;
    l->failed = *name != '.' && !((name = tl_pool_copy(l->ctx, l->pool, name)) &&
                                  tl_buffer_add(l->ctx, &l->names, &name, sizeof name));
    return !l->failed;
}

bool tl_peek_into_folder(tl_context *ctx, tl_pool *pool, const char *path, tl_listing *listing)
{
    lister l = {ctx, pool};
    int failure = tl_sys_list(path, add_name, &l);
    *listing = (tl_listing){NULL, TL_ITEMS(l.names, char *)};
    if (!l.failed && (!failure || cannot_open(ctx, path, failure)))
        listing->names = tl_pool_alloc(ctx, pool, listing->count + 1, sizeof(char *));
    if (listing->names && l.names.data) {
        memcpy(listing->names, l.names.data, l.names.size);
        qsort(listing->names, listing->count, sizeof(char *), compare_names);
    }
    tl_buffer_free(&l.names);
    return listing->names != NULL;
}

bool tl_list_folder(tl_context *ctx, tl_pool *pool, const char *path, tl_listing *listing)
{
    return tl_peek_into_folder(ctx, pool, path, listing) && tl_depend(ctx, path);
}

const char *tl_listed(const tl_listing *listing, const char *name)
{
    const char **exact = bsearch(&name, listing->names, listing->count, sizeof name, compare_names);
    if (exact)
        return *exact;
    int found = tl_find_word(name, listing->names);
    return found < 0 ? NULL : listing->names[found];
}

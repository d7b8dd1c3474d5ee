/* Opening files and pipes for reading. */
#include "base/input.h"
#include "base/guard.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 1 << 16, MAP_FROM = 1 << 17 };

bool tl_is_stdio(const char *path)
{
    return !path || !strcmp(path, "-");
}

const char *tl_input_name(const char *path)
{
    return tl_is_stdio(path) ? "<stdin>" : path;
}

static bool cannot_open(tl_context *ctx, const char *name)
{
    if (errno == ENOMEM)
        return tl_no_memory(ctx);
    if (errno == EISDIR)
        return tl_fail_as(ctx, TL_CANNOT_OPEN, tl_in(name),
                          "cannot open: this is a folder; name a file in it");
    return tl_fail_as(ctx, TL_CANNOT_OPEN, tl_in(name), "cannot open: %s; check the %s",
                      strerror(errno),
                      errno == EACCES ? "permissions" : "path, and its upper and lower case");
}

static bool read_to_end(tl_context *ctx, int fd, size_t expected, tl_input *input)
{
    tl_buffer all = {0};
    for (size_t step = expected + 1;; step = all.capacity > all.size ? 1 : READ_STEP) {
        if (!tl_buffer_grow(ctx, &all, step))
            break;
        all.size -= step;
        ssize_t got = read(fd, (char *)all.data + all.size, all.capacity - all.size);
        if (got == 0) {
            input->bytes = all.data;
            input->size = all.size;
            return true;
        }
        if (got > 0) {
            all.size += (size_t)got;
        } else if (errno != EINTR) {
            cannot_open(ctx, input->name);
            break;
        }
    }
    tl_buffer_free(&all);
    return false;
}

static bool read_descriptor(tl_context *ctx, int fd, tl_input *input)
{
    struct stat info;
    if (fstat(fd, &info))
        return cannot_open(ctx, input->name);
    size_t size = S_ISREG(info.st_mode) ? (size_t)info.st_size : 0;
    if (size < MAP_FROM || lseek(fd, 0, SEEK_CUR) != 0)
        return read_to_end(ctx, fd, size, input);
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED)
        return read_to_end(ctx, fd, size, input);
    input->bytes = bytes;
    input->size = size;
    input->mapped = true;
    return true;
}

bool tl_input_open(tl_context *ctx, const char *path, tl_input *input)
{
    *input = (tl_input){.name = tl_input_name(path)};
    if (tl_is_stdio(path))
        return tl_guard_input(ctx, path) && read_descriptor(ctx, STDIN_FILENO, input);
    input->path = path;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return cannot_open(ctx, path);
    bool ok = tl_depend(ctx, path) && read_descriptor(ctx, fd, input);
    close(fd);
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

void tl_input_close(tl_input *input)
{
    if (input->mapped)
        munmap(input->bytes, input->size);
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

bool tl_list_folder(tl_context *ctx, tl_pool *pool, const char *path, tl_listing *listing)
{
    DIR *folder = opendir(path);
    if (!folder)
        return cannot_open(ctx, path);
    tl_buffer names = {0};
    bool ok = tl_depend(ctx, path);
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.')
            continue;
        const char *name = tl_pool_copy(ctx, pool, entry->d_name);
        ok = name && tl_buffer_add(ctx, &names, &name, sizeof name);
    }
    closedir(folder);
    listing->count = TL_ITEMS(names, char *);
    listing->names = ok ? tl_pool_alloc(ctx, pool, listing->count + 1, sizeof(char *)) : NULL;
    if (listing->names && names.data) {
        memcpy(listing->names, names.data, names.size);
        qsort(listing->names, listing->count, sizeof(char *), compare_names);
    }
    tl_buffer_free(&names);
    return listing->names != NULL;
}

const char *tl_listed(const tl_listing *listing, const char *name)
{
    const char **exact = bsearch(&name, listing->names, listing->count, sizeof name, compare_names);
    if (exact)
        return *exact;
    int found = tl_find_word(name, listing->names);
    return found < 0 ? NULL : listing->names[found];
}

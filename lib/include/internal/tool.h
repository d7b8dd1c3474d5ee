/* What a tool needs beside the jobs themselves: messages in the library's form, scratch memory,
 * the reading of options' values, and file names. It is not installed. */
#pragma once
#include <internal/system.h>
#include <tileloom/output.h>

/* Memory that lives as long as the structure that holds it. */
typedef struct {
    void *blocks;
} tl_pool;

/* A growing array of bytes. */
typedef struct {
    void *data;
    size_t size, capacity;
} tl_buffer;

#define TL_COUNT(array) (sizeof(array) / sizeof *(array))
#define TL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TL_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TL_PLURAL(count) ((count) == 1 ? "" : "s")

/* What a message is about. */
typedef struct {
    const char *file; /* may be NULL */
    unsigned line;    /* may be 0 */
} tl_place;

static inline tl_place tl_at(const char *file, unsigned line)
{
    return (tl_place){file, line};
}

static inline tl_place tl_in(const char *file)
{
    return tl_at(file, 0);
}

/* Fill the error, and tell the `warn` hook. */
void tl_set_error(tl_context *ctx, tl_status status, tl_place place, const char *format, ...)
    TL_PRINTF(4, 5);
void tl_warn(tl_context *ctx, tl_place place, const char *format, ...) TL_PRINTF(3, 4);

/* Macros, so that the compiler's analysis sees them give false. */
#define tl_fail_as(ctx, status, ...) (tl_set_error(ctx, status, __VA_ARGS__), false)
#define tl_fail(ctx, ...) tl_fail_as(ctx, TL_INVALID, __VA_ARGS__)
#define tl_bad_call(ctx, ...) tl_fail_as(ctx, TL_BAD_CALL, tl_in(NULL), __VA_ARGS__)
#define tl_no_memory(ctx)                      \
    tl_fail_as(ctx, TL_NO_MEMORY, tl_in(NULL), \
               "out of memory; free some, or try fewer tl_context.jobs")

/* Zeroed memory for free(). Every allocator here sets the error when it gives NULL. */
void *tl_alloc(tl_context *ctx, size_t count, size_t size);

void *tl_pool_alloc(tl_context *ctx, tl_pool *pool, size_t count, size_t size);
char *tl_pool_text(tl_context *ctx, tl_pool *pool, const char *text, size_t length);
char *tl_pool_copy(tl_context *ctx, tl_pool *pool, const char *text);
char *tl_pool_printf(tl_context *ctx, tl_pool *pool, const char *format, ...) TL_PRINTF(3, 4);
void tl_pool_free(tl_pool *pool);

/* Lengthens the buffer, and gives the new bytes, uninitialised. Earlier pointers into it lapse. */
void *tl_buffer_grow(tl_context *ctx, tl_buffer *buffer, size_t size);
bool tl_buffer_add(tl_context *ctx, tl_buffer *buffer, const void *bytes, size_t size);
/* How many items of a type a buffer holds, and the one at `index`. */
#define TL_ITEMS(buffer, type) ((buffer).size / sizeof(type))
#define TL_ITEM(buffer, type, index) (((type *)(buffer).data)[index])
/* Adds zeros until the buffer has `size` bytes. */
bool tl_buffer_pad(tl_context *ctx, tl_buffer *buffer, size_t size);
void tl_buffer_free(tl_buffer *buffer);

bool tl_same_word(const char *a, const char *b); /* ignoring ASCII case */
/* The text after `prefix`, ignoring ASCII case; NULL if it starts otherwise. */
const char *tl_after(const char *text, const char *prefix);
/* Position of `word` in a NULL-ended list, ignoring case; -1 if absent. */
int tl_find_word(const char *word, const char *const *list);

typedef struct {
    char text[320];
    bool near;
} tl_hint;
/* "did you mean X?" if an entry of the NULL-ended list is near, else "use one of: …". */
tl_hint tl_suggest(const char *word, const char *const *list);

/* Reads a decimal integer, with any blanks around it, and steps past them. */
bool tl_scan_int(const char **text, int64_t least, int64_t most, int64_t *value);
/* The same, where nothing may follow. */
bool tl_parse_int(const char *text, int64_t least, int64_t most, int64_t *value);
/* "WxH", or one number for both; each 1..most. */
bool tl_parse_size(const char *text, uint32_t most, uint32_t *width, uint32_t *height);
/* Reads "X,Y,W,H", in cells and not empty, and steps past it. */
bool tl_scan_rect(const char **text, tl_rect *rect);

char *tl_trim(char *text);
/* Cuts the next item off a list in place, trimmed; NULL after the last. */
char *tl_next_item(char **list, const char *separators);

/* File names. Results that need memory live in the pool, and are NULL if there is none. */
const char *tl_path_name(const char *path);                           /* after the last slash */
const char *tl_path_extension(const char *path);                      /* with its dot, or "" */
char *tl_path_stem(tl_context *ctx, tl_pool *pool, const char *path); /* name without extension */
char *tl_path_join(tl_context *ctx, tl_pool *pool, const char *folder, const char *name);

bool tl_path_is_absolute(const char *path);
/* True if only a system that ignores case finds it, and then sets its own spelling. */
bool tl_is_miscased(const char *path, char real[TL_LONGEST_PATH]);
/* A copy that is equal for all spellings whose case the system ignores. */
char *tl_path_folded(tl_context *ctx, tl_pool *pool, const char *path);

/* Where `name` is when `file` mentions it. Backslashes count as slashes. A NULL `file` stands
 * for one in the working directory, here and below. */
char *tl_path_beside(tl_context *ctx, tl_pool *pool, const char *file, const char *name);
/* The reverse: how `file` should mention `target`. Neither need exist. On another drive it
 * stays absolute. */
char *tl_path_from(tl_context *ctx, tl_pool *pool, const char *file, const char *target);

/* For each of the files, the folder below `top` in which it would lie if their common parent were
 * `top`. */
const char **tl_folders_below(tl_context *ctx, tl_pool *pool, const char *top,
                              const char *const *paths, size_t count);

bool tl_path_exists(const char *path);
/* True for a regular file: a device or a FIFO might never end. */
bool tl_is_file(const char *path);
bool tl_is_folder(const char *path);
bool tl_same_file(const char *a, const char *b);

/* True for NULL and "-", which mean standard input or output. */
bool tl_is_stdio(const char *path);
const char *tl_input_name(const char *path);

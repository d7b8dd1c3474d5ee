/* Errors and memory, as every part of the library uses them. */
#ifndef TL_BASE_H
#define TL_BASE_H

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <tileloom/context.h>

#define TL_COUNT(array) (sizeof(array) / sizeof *(array))
#define TL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TL_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TL_PLURAL(count) ((count) == 1 ? "" : "s")

/* For hot loops: compiled a second time for AVX2, where the loader can choose between the two. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define TL_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define TL_VECTORIZED
#endif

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

void tl_format_message(tl_message *message, tl_status status, tl_place place, const char *format,
                       va_list args) TL_PRINTF(4, 0);
void tl_set_error(tl_context *ctx, tl_status status, tl_place place, const char *format, ...)
    TL_PRINTF(4, 5);
void tl_warn(tl_context *ctx, tl_place place, const char *format, ...) TL_PRINTF(3, 4);
/* Appends a line to `message->detail`, if it fits. */
void tl_add_detail(tl_message *message, const char *format, ...) TL_PRINTF(2, 3);

/* Macros, so that the compiler's analysis sees them give false. */
#define tl_fail_as(ctx, status, ...) (tl_set_error(ctx, status, __VA_ARGS__), false)
#define tl_fail(ctx, ...) tl_fail_as(ctx, TL_INVALID, __VA_ARGS__)
#define tl_bad_call(ctx, ...) tl_fail_as(ctx, TL_BAD_CALL, tl_in(NULL), __VA_ARGS__)
#define tl_no_memory(ctx) \
    tl_fail_as(ctx, TL_NO_MEMORY, tl_in(NULL), "out of memory; free some, or try fewer --jobs")

/* After a failure to open a file that `place` names: makes that input the culprit. Gives false. */
bool tl_blame(tl_context *ctx, tl_place place);
bool tl_depend(tl_context *ctx, const char *path);
/* The caller's own context, of which a worker's is a copy. */
tl_context *tl_root_context(tl_context *ctx);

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
/* Adds zeros until the buffer has `size` bytes. */
bool tl_buffer_pad(tl_context *ctx, tl_buffer *buffer, size_t size);
void tl_buffer_free(tl_buffer *buffer);

static inline void tl_store32(uint8_t *to, uint32_t value)
{
    for (unsigned i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> 8 * i);
}

static inline void tl_store64(uint8_t *to, uint64_t value)
{
    tl_store32(to, (uint32_t)value);
    tl_store32(to + 4, (uint32_t)(value >> 32));
}

static inline uint32_t tl_ceil_div(uint64_t a, uint64_t b)
{
    return (uint32_t)((a + b - 1) / b);
}

/* MurmurHash3's finalizer. */
static inline uint32_t tl_mix32(uint32_t h)
{
    h = (h ^ h >> 16) * 0x85EBCA6BU;
    h = (h ^ h >> 13) * 0xC2B2AE35U;
    return h ^ h >> 16;
}

#endif

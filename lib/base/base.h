/* What every part of the library uses, beyond what it shares with the tools. */
#pragma once
#include <internal/tool.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* For hot loops: compiled a second time for AVX2, where the loader can choose between the two. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define TL_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define TL_VECTORIZED
#endif

/* For a parameter that only the type of a callback calls for. */
#define TL_UNUSED __attribute__((unused))

/* For qsort: -1, 0 or 1; or `tie` instead of 0. */
#define TL_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define TL_ORDER_THEN(a, b, tie) ((a) != (b) ? TL_ORDER(a, b) : (tie))

/* Copies that live in the pool: of all that a buffer holds, and of `count` items. */
#define tl_pool_keep(ctx, pool, buffer) \
    ((void *)tl_pool_text(ctx, pool, (buffer)->data, (buffer)->size))
#define TL_POOL_DUP(ctx, pool, items, count) \
    ((void *)tl_pool_text(ctx, pool, (const char *)(items), (count) * sizeof *(items)))

void tl_free_buffers(tl_buffer *const *buffers);
#define TL_FREE_BUFFERS(...) tl_free_buffers((tl_buffer *const[]){__VA_ARGS__, NULL})

/* A local that is freed when its block ends, by whichever way out. It must be initialised:
 * TL_OWNED(tl_buffer) rows = {0}; */
#define TL_OWNED(type) __attribute__((cleanup(type##_free))) type

/* The same for a pointer from tl_alloc. */
#define TL_FREED __attribute__((cleanup(tl_free_local)))
void tl_free_local(void *pointer_to_pointer);

void tl_format_message(tl_context *ctx, tl_message *message, tl_status status, tl_place place,
                       const char *format, va_list args) TL_PRINTF(5, 0);
/* A short text, cut off if need be. */
tl_hint tl_phrase(const char *format, ...) TL_PRINTF(1, 2);
/* Appends a line to the error's detail, if it fits. */
void tl_add_detail(tl_context *ctx, const char *format, ...) TL_PRINTF(2, 3);

/* After a failure to open a file that `place` names: makes that input the culprit. Gives false. */
bool tl_blame(tl_context *ctx, tl_place place);
/* A level's name as a path. It is the user's text, and must not lead out of the folder. */
char *tl_name_as_file(tl_context *ctx, tl_pool *pool, const char *text);
/* True while some run is writing `path`, and has not yet put it in place. */
bool tl_output_pending(const char *path);

/* Has the file at `path`, if there is one, removed when the open group is put in place. One that
 * the run has read stays. */
bool tl_output_remove(tl_context *ctx, const char *path);

/* The CRC-32 of all that has been written, if the first is called before anything is. */
void tl_output_start_sum(tl_output *out);
uint32_t tl_output_sum(const tl_output *out);
/* Closes a memory output, and gives what it holds as text in the pool; NULL on failure. */
char *tl_output_text(tl_output *out, tl_pool *pool);

/* Tell the caller of a file that the result depends on, and of a path where one would change it. */
bool tl_depend(tl_context *ctx, const char *path);
bool tl_depend_on_absence(tl_context *ctx, const char *path);
/* The caller's own context, of which a worker's is a copy. */
tl_context *tl_root_context(tl_context *ctx);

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

/* The greatest one; 1 for two zeros, so that it can always divide. */
static inline uint64_t tl_common_divisor(uint64_t a, uint64_t b)
{
    return b ? tl_common_divisor(b, a % b) : TL_MAX(a, 1);
}

/* MurmurHash3's finalizer. */
static inline uint32_t tl_mix32(uint32_t h)
{
    h = (h ^ h >> 16) * 0x85EBCA6BU;
    h = (h ^ h >> 13) * 0xC2B2AE35U;
    return h ^ h >> 16;
}

/* Checked allocation, pools and growing buffers. */
#include "base/base.h"
#include <stdio.h>

/* Small requests share blocks, each twice the last up to the most. A sanitizer sees more if none
 * do. */
enum { FIRST_SHARED_BLOCK = 512, LARGEST_SHARED_BLOCK = 64 << 10 };
#ifdef __SANITIZE_ADDRESS__
enum { MOST_SHARED_BYTES = 1 };
#else
enum { MOST_SHARED_BYTES = 4 << 10 };
#endif

/* The first of a pool's is the one that is being shared out. */
typedef struct block {
    struct block *next;
    size_t size, used;
    max_align_t bytes[];
} block;

static bool permitted(const tl_context *ctx, size_t bytes)
{
    return bytes < SIZE_MAX / 4 && (!ctx->may_allocate || ctx->may_allocate(ctx->user, bytes));
}

static size_t saturating_product(size_t count, size_t size)
{
    size_t bytes = 0;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX / 2 : bytes;
}

void *tl_alloc(tl_context *ctx, size_t count, size_t size)
{
    size_t bytes = saturating_product(count, size);
    void *memory = permitted(ctx, bytes) ? calloc(1, bytes ? bytes : 1) : NULL;
    if (memory)
        tl_sys_will_use(memory, bytes);
    else
        (void)tl_no_memory(ctx);
    return memory;
}

void *tl_pool_alloc(tl_context *ctx, tl_pool *pool, size_t count, size_t size)
{
    const size_t unit = _Alignof(max_align_t);
    size_t bytes = TL_MIN(saturating_product(count, size), SIZE_MAX / 2);
    bool shared = bytes < (size_t)MOST_SHARED_BYTES;
    block *first = pool->blocks;
    bytes = shared ? (TL_MAX(bytes, 1) + unit - 1) / unit * unit : bytes;
    if (shared && first && first->size - first->used >= bytes) {
        first->used += bytes;
        return (char *)first->bytes + first->used - bytes;
    }
    size_t room = !shared ? 0
                  : first ? TL_MIN(2 * first->size, LARGEST_SHARED_BLOCK)
                          : FIRST_SHARED_BLOCK;
    room = TL_MAX(room, bytes);
    block *made = tl_alloc(ctx, 1, sizeof *made + room);
    if (!made)
        return NULL;
    made->size = room;
    made->used = bytes;
    if (first && !shared) {
        made->next = first->next;
        first->next = made;
    } else {
        made->next = first;
        pool->blocks = made;
    }
    return made->bytes;
}

char *tl_pool_text(tl_context *ctx, tl_pool *pool, const char *text, size_t length)
{
    char *copy = tl_pool_alloc(ctx, pool, length + 1, 1);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

char *tl_pool_copy(tl_context *ctx, tl_pool *pool, const char *text)
{
    return tl_pool_text(ctx, pool, text, strlen(text));
}

char *tl_pool_printf(tl_context *ctx, tl_pool *pool, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char nothing[1];
    size_t size = (size_t)vsnprintf(nothing, sizeof nothing, format, args) + 1;
    va_end(args);
    char *text = tl_pool_alloc(ctx, pool, size, 1);
    if (text) {
        va_start(args, format);
        vsnprintf(text, size, format, args);
        va_end(args);
    }
    return text;
}

void tl_pool_free(tl_pool *pool)
{
    /* The pool itself may live in one of its blocks. */
    block *next = pool->blocks;
    pool->blocks = NULL;
    while (next) {
        block *current = next;
        next = current->next;
        free(current);
    }
}

void *tl_buffer_grow(tl_context *ctx, tl_buffer *buffer, size_t size)
{
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        size_t capacity = buffer->size + TL_MIN(size, SIZE_MAX / 2);
        capacity = TL_MAX(capacity, buffer->capacity + buffer->capacity / 2 + 256);
        void *data = permitted(ctx, capacity) ? realloc(buffer->data, capacity) : NULL;
        if (!data) {
            (void)tl_no_memory(ctx);
            return NULL;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    buffer->size += size;
    return (char *)buffer->data + buffer->size - size;
}

bool tl_buffer_add(tl_context *ctx, tl_buffer *buffer, const void *bytes, size_t size)
{
    void *space = tl_buffer_grow(ctx, buffer, size);
    if (space && size)
        memcpy(space, bytes, size);
    return space != NULL;
}

bool tl_buffer_pad(tl_context *ctx, tl_buffer *buffer, size_t size)
{
    size_t added = size - TL_MIN(size, buffer->size);
    void *space = tl_buffer_grow(ctx, buffer, added);
    if (space)
        memset(space, 0, added);
    return space != NULL;
}

void tl_buffer_free(tl_buffer *buffer)
{
    free(buffer->data);
    *buffer = (tl_buffer){0};
}

void tl_free_local(void *pointer_to_pointer)
{
    free(*(void **)pointer_to_pointer);
}

void tl_free_buffers(tl_buffer *const *buffers)
{
    while (*buffers)
        tl_buffer_free(*buffers++);
}

/* Errors, warnings and limits: what every call into the library shares. */
#ifndef TILELOOM_CONTEXT_H
#define TILELOOM_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TL_BEGIN_API \
    extern "C" {     \
    _Pragma("GCC visibility push(default)")
#define TL_END_API                \
    _Pragma("GCC visibility pop") \
    }
#else
#define TL_BEGIN_API _Pragma("GCC visibility push(default)")
#define TL_END_API _Pragma("GCC visibility pop")
#endif
#ifndef TL_PRINTF
#define TL_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif

TL_BEGIN_API

#define TL_VERSION "0.3.0"

enum {
    TL_MAX_SIDE = 65536,   /* of a map in cells, or of an input picture in pixels */
    TL_MAX_AREA = 1 << 30, /* likewise: 32768 x 32768 */
    TL_MAX_LAYERS = 32,    /* of a tileset */
    TL_MAX_TILE_SIDE = 1024,
    TL_MAX_JOBS = 256,
    TL_CODES = 256
};

typedef enum {
    TL_OK,
    TL_INVALID,        /* an input is wrong, empty or past a limit */
    TL_MISSING_FILE,   /* an input names a file that cannot be opened */
    TL_WRONG_SIZE,     /* a picture does not fit the tile size */
    TL_DUPLICATE_CODE, /* two tiles claim one code */
    TL_LOSSY,          /* a conversion would drop or change something */
    TL_NO_MEMORY,
    TL_BAD_CALL,    /* the caller's arguments make no sense */
    TL_CANNOT_OPEN, /* a file that the caller named cannot be read */
    TL_CANNOT_WRITE,
    TL_INTERRUPTED
} tl_status;

/* An error or a warning. `file` and `text` are valid UTF-8 without control characters. */
typedef struct {
    tl_status status;
    unsigned line;     /* from 1, or 0 */
    char file[1024];   /* may be empty */
    char text[1024];   /* "what is wrong; what to do" */
    char detail[2048]; /* further lines, each ending in a newline; mostly empty */
} tl_message;

/* Passed to every call that can fail; such a call returns false or NULL and fills `error`.
 * A zeroed context is ready to use, and every hook is optional. Use one context per thread. */
typedef struct tl_context {
    unsigned jobs; /* threads to work with; 0 means one per core */
    tl_message error;

    void *user; /* handed to the hooks, which worker threads may call too */
    void (*warn)(void *user, const tl_message *warning);
    /* Told of each file or folder that the result depends on. Returning false fails the call. */
    bool (*depend)(void *user, const char *path);
    /* Like those above, it is never called from two threads at once. */
    void (*progress)(void *user, size_t done, size_t total);
    /* Asked, from any thread, before the library allocates. False counts as out of memory. */
    bool (*may_allocate)(void *user, size_t bytes);
    /* Like `depend`, for a path where nothing is, and where a file would change the result. */
    bool (*absent)(void *user, const char *path);

    /* The path of the game's tileloom.ini, which is read whenever a call needs to know what is
     * solid. For NULL, or while no file is there, the defaults hold. */
    const char *config;
    /* Messages name what to set, as in "tl_write_options.lossy". This is NULL, or pairs of such a
     * name and the caller's own word for it, ended by NULL. */
    const char *const *spellings;
    /* A folder that is searched, by name, for the pictures that are not where a map or a tileset
     * says; or NULL. */
    const char *art_dir;

    /* Private. */
    struct tl_context *parent;
    struct tl_guard *guard;
    struct tl_output *group;
    int interrupted, temporaries;
} tl_context;

/* Asks running calls to stop; safe in a signal handler. Returns true if the process may end at
 * once. If false, a temporary file is open: the call will remove it and fail with
 * TL_INTERRUPTED. */
bool tl_interrupt(tl_context *ctx);

typedef struct {
    uint32_t x, y, width, height;
} tl_rect;

TL_END_API
#endif

/* All that differs between operating systems. Each has one file, base/system_NAME.c, and no other
 * file calls the system. A function that gives an int gives 0, or else a value of errno. */
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    TL_NO_ENTRY,
    TL_FILE_ENTRY,
    TL_FOLDER_ENTRY,
    TL_LINK_ENTRY,
    TL_DEVICE_ENTRY, /* such as a terminal, or the one that is always empty */
    TL_PIPE_ENTRY
} tl_entry_kind;

typedef struct {
    tl_entry_kind kind;
    uint64_t size;
    uint64_t id[2]; /* the same under all of its names */
} tl_entry;

/* What is at a path, or for NULL on standard input. The second does not follow a last link. */
tl_entry tl_sys_entry(const char *path);
tl_entry tl_sys_own_entry(const char *path);
/* The kind that tl_sys_entry gives, which alone may be quicker to learn. */
tl_entry_kind tl_sys_kind(const char *path);

enum { TL_LONGEST_PATH = 4096 };
/* Gives false to end a search. */
typedef bool tl_visitor(void *user, const char *name);

/* Paths are UTF-8 with slashes everywhere, and /dev/null, /dev/stdin, /dev/stdout and /dev/stderr
 * always exist. This gives an argument of a tool in that form, which it may build in `room`. */
const char *tl_sys_typed_path(const char *typed, char room[TL_LONGEST_PATH]);
/* Where no shell has done so, visits the paths that * and ? match, in any order. False if `visit`
 * gave false. */
bool tl_sys_expand(const char *pattern, tl_visitor *visit, void *user);
/* How long the "/", "C:/" or "//server/share/" of an absolute path is; 0 for another path. */
size_t tl_sys_root_length(const char *path);
/* Makes paths equal that differ only in a case that the system ignores. The length stays. */
void tl_sys_fold_case(char *text);
/* Gives the parts of a path that exist in such another case their own. */
void tl_sys_respell(char *path);
/* What a file's name cannot have, beside the slash. */
extern const char tl_sys_unfit_characters[];

/* The absolute path, from which ".." leads to the folder before; and where a link leads, which
 * fails for anything else. */
int tl_sys_real_path(const char *path, char real[TL_LONGEST_PATH]);
int tl_sys_read_link(const char *path, char target[TL_LONGEST_PATH]);
/* Calls `visit` with each name in a folder, hidden ones too, in any order, until it gives false. */
int tl_sys_list(const char *folder, tl_visitor *visit, void *user);

int tl_sys_make_folder(const char *path);
int tl_sys_remove_folder(const char *path); /* only an empty one */
int tl_sys_remove(const char *path);
/* The first tells beforehand whether the second would fail. ETXTBSY: another program has it open.
 */
int tl_sys_may_replace(const char *path);
int tl_sys_replace(const char *from, const char *to);
/* Sets the time of the last change to now, or to before any file was made. */
int tl_sys_date(const char *path, bool now);

/* An open file. */
typedef int tl_handle;
enum { TL_NO_HANDLE = -1, TL_STDIN, TL_STDOUT, TL_STDERR };

int tl_sys_open(const char *path, tl_handle *file);
/* Makes a new file that is to replace `old`, whose permissions it gets, and must be allowed to. */
int tl_sys_create(const char *path, const char *old, tl_handle *file);
/* Opens a device, a pipe, or a name such as /dev/stdout for writing. For any other path, which is
 * not written in place, `*file` is TL_NO_HANDLE. */
int tl_sys_open_stream(const char *path, tl_handle *file);
/* Each may do less than `size`, and says how much. Reading nothing is the end. */
int tl_sys_read(tl_handle file, void *bytes, size_t size, size_t *done);
int tl_sys_write(tl_handle file, const void *bytes, size_t size, size_t *done);
int tl_sys_close(tl_handle file);
bool tl_sys_is_terminal(tl_handle file);
/* Sets the size of a regular file, else 0. If it has `least` bytes and none was read yet, may give
 * a private copy whose pages are read as they are touched; else NULL. */
void *tl_sys_map(tl_handle file, size_t least, size_t *size);
void tl_sys_unmap(void *bytes, size_t size);
/* Says that all of a large allocation is about to be used. */
void tl_sys_will_use(void *memory, size_t bytes);

/* The installed fonts, the best for labels first; NULL if memory is short. */
enum { TL_MOST_FONTS = 2048 };
typedef struct tl_font_list tl_font_list;
typedef struct {
    const char *path;
    int index;
    bool may_have; /* the character; false if the system knows that it does not */
} tl_font_file;
tl_font_list *tl_sys_list_fonts(size_t *count);
tl_font_file tl_sys_font(const tl_font_list *list, size_t rank, uint32_t character);
void tl_sys_free_fonts(tl_font_list *list);

/* Every system has POSIX threads, so these are only names. */
typedef pthread_mutex_t tl_lock;
#define TL_FREE_LOCK PTHREAD_MUTEX_INITIALIZER
#define tl_sys_lock pthread_mutex_lock
#define tl_sys_try_lock(lock) (!pthread_mutex_trylock(lock))
#define tl_sys_unlock pthread_mutex_unlock
#define tl_sys_end_lock pthread_mutex_destroy

/* Threads wait at a gate, letting a lock go meanwhile, until another wakes them all. */
typedef pthread_cond_t tl_gate;
#define TL_EMPTY_GATE PTHREAD_COND_INITIALIZER
#define tl_sys_wait pthread_cond_wait
#define tl_sys_wake pthread_cond_broadcast
#define tl_sys_end_gate pthread_cond_destroy

typedef pthread_t tl_thread;
int tl_sys_start_thread(tl_thread *thread, void *(*run)(void *argument), void *argument);
#define tl_sys_join_thread(thread) pthread_join(thread, NULL)
unsigned tl_sys_core_count(void);
unsigned long tl_sys_process_id(void);
double tl_sys_seconds(void);

/* For a tool's start. When the process is asked to end, it does if `may_end`, which must be safe in
 * a signal handler, gives true; or else later, in tl_sys_end_if_asked. */
void tl_sys_start_tool(bool (*may_end)(void));
void tl_sys_end_if_asked(void);

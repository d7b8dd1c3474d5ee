/* The system's calls on Linux, macOS and the BSDs. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <internal/system.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static int outcome(long result)
{
    return result < 0 ? errno : 0;
}

static tl_entry entry_of(int result, const struct stat *info)
{
    if (result)
        return (tl_entry){TL_NO_ENTRY};
    return (tl_entry){S_ISREG(info->st_mode)   ? TL_FILE_ENTRY
                      : S_ISDIR(info->st_mode) ? TL_FOLDER_ENTRY
                      : S_ISLNK(info->st_mode) ? TL_LINK_ENTRY
                      : S_ISCHR(info->st_mode) ? TL_DEVICE_ENTRY
                                               : TL_PIPE_ENTRY,
                      (uint64_t)info->st_size,
                      {(uint64_t)info->st_dev, info->st_ino}};
}

tl_entry tl_sys_entry(const char *path)
{
    struct stat info;
    return entry_of(path ? stat(path, &info) : fstat(STDIN_FILENO, &info), &info);
}

tl_entry_kind tl_sys_kind(const char *path)
{
    return tl_sys_entry(path).kind;
}

tl_entry tl_sys_own_entry(const char *path)
{
    struct stat info;
    return entry_of(lstat(path, &info), &info);
}

const char *tl_sys_typed_path(const char *typed, char room[TL_LONGEST_PATH])
{
    (void)room;
    return typed;
}

bool tl_sys_expand(const char *pattern, tl_visitor *visit, void *user)
{
    (void)pattern;
    (void)visit;
    (void)user;
    return true;
}

size_t tl_sys_root_length(const char *path)
{
    return *path == '/';
}

void tl_sys_fold_case(char *text)
{
    (void)text;
}

void tl_sys_respell(char *path)
{
    (void)path;
}

const char tl_sys_unfit_characters[] = "";

int tl_sys_real_path(const char *path, char real[TL_LONGEST_PATH])
{
    _Static_assert(PATH_MAX <= TL_LONGEST_PATH, "room for any path");
    return realpath(path, real) ? 0 : errno;
}

int tl_sys_read_link(const char *path, char target[TL_LONGEST_PATH])
{
    ssize_t length = readlink(path, target, TL_LONGEST_PATH - 1);
    target[length > 0 ? length : 0] = '\0';
    return outcome(length);
}

int tl_sys_list(const char *folder, tl_visitor *visit, void *user)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return errno;
    for (const struct dirent *entry; (entry = readdir(listing)) && visit(user, entry->d_name);) {
    }
    return outcome(closedir(listing));
}

int tl_sys_make_folder(const char *path)
{
    return outcome(mkdir(path, 0777));
}

int tl_sys_remove_folder(const char *path)
{
    return outcome(rmdir(path));
}

int tl_sys_remove(const char *path)
{
    return outcome(unlink(path));
}

int tl_sys_may_replace(const char *path)
{
    return tl_sys_entry(path).kind == TL_FOLDER_ENTRY ? EISDIR : 0;
}

int tl_sys_replace(const char *from, const char *to)
{
    return outcome(rename(from, to));
}

int tl_sys_date(const char *path, bool now)
{
    const struct timespec long_ago[2] = {{0, UTIME_OMIT}, {1, 0}};
    return outcome(utimensat(AT_FDCWD, path, now ? NULL : long_ago, 0));
}

int tl_sys_open(const char *path, tl_handle *file)
{
    return outcome(*file = open(path, O_RDONLY | O_CLOEXEC));
}

int tl_sys_create(const char *path, const char *old, tl_handle *file)
{
    struct stat info;
    bool replaces = !stat(old, &info);
    if ((replaces && access(old, W_OK)) ||
        (*file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) < 0)
        return errno;
    if (replaces)
        fchmod(*file, info.st_mode & 0777);
    return 0;
}

/* Paths such as /dev/stdout stand for a descriptor, whose file the shell may be appending to. */
static int named_descriptor(const char *path)
{
    char *end = NULL;
    long number = strncmp(path, "/dev/fd/", 8) ? -1 : strtol(path + 8, &end, 10);
    if (end && end > path + 8 && !*end && number >= 0 && number <= INT_MAX)
        return (int)number;
    return !strcmp(path, "/dev/stdout") ? TL_STDOUT : !strcmp(path, "/dev/stderr") ? TL_STDERR : -1;
}

int tl_sys_open_stream(const char *path, tl_handle *file)
{
    int named = named_descriptor(path);
    *file = TL_NO_HANDLE;
    if (named < 0 && tl_sys_entry(path).kind <= TL_FILE_ENTRY)
        return 0;
    return outcome(*file = named >= 0 ? dup(named) : open(path, O_WRONLY | O_CLOEXEC));
}

int tl_sys_read(tl_handle file, void *bytes, size_t size, size_t *done)
{
    ssize_t result = 0;
    while ((result = read(file, bytes, size)) < 0 && errno == EINTR) {
    }
    *done = result > 0 ? (size_t)result : 0;
    return outcome(result);
}

int tl_sys_write(tl_handle file, const void *bytes, size_t size, size_t *done)
{
    ssize_t result = write(file, bytes, size);
    *done = result > 0 ? (size_t)result : 0;
    return result < 0 && errno != EINTR ? errno : 0;
}

int tl_sys_close(tl_handle file)
{
    return outcome(close(file));
}

bool tl_sys_is_terminal(tl_handle file)
{
    return isatty(file);
}

void *tl_sys_map(tl_handle file, size_t least, size_t *size)
{
    struct stat info;
    *size = !fstat(file, &info) && S_ISREG(info.st_mode) ? (size_t)info.st_size : 0;
    if (*size < least || lseek(file, 0, SEEK_CUR) != 0)
        return NULL;
    void *bytes = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void tl_sys_unmap(void *bytes, size_t size)
{
    munmap(bytes, size);
}

/* Faulting a large map in by small pages takes longer than most jobs that use it. */
void tl_sys_will_use(void *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t page = 4096;
    if (bytes >= (size_t)4 << 20)
        madvise((char *)memory + (page - (uintptr_t)memory % page), bytes - page, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)bytes;
#endif
}

/* Linux may leave a new thread waiting behind its parent for longer than a whole job takes. */
static void move_to_another_core(pthread_t thread)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed))
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)own, &others);
    if (!pthread_setaffinity_np(thread, sizeof others, &others))
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
    (void)thread;
#endif
}

int tl_sys_start_thread(tl_thread *thread, void *(*run)(void *argument), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    int failure = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    if (!failure)
        move_to_another_core(*thread);
    return failure;
}

unsigned tl_sys_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof allowed, &allowed))
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

unsigned long tl_sys_process_id(void)
{
    return (unsigned long)getpid();
}

double tl_sys_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static volatile sig_atomic_t caught_signal;
static bool (*tool_may_end)(void);

/* Dying by the signal itself tells the shell and make why. */
void tl_sys_end_if_asked(void)
{
    if (!caught_signal)
        return;
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

static void on_signal(int number)
{
    caught_signal = number;
    if (tool_may_end())
        tl_sys_end_if_asked();
}

void tl_sys_start_tool(bool (*may_end)(void))
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};
    tool_may_end = may_end;
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction action;
        if (!sigaction(fatal[i], NULL, &action) && action.sa_handler == SIG_IGN)
            continue;
        action = (struct sigaction){.sa_handler = on_signal};
        sigaction(fatal[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead, and is cleaned up like any other */
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 2); /* each thread would reserve 64 MB, which ulimit -v counts */
    mallopt(M_TRIM_THRESHOLD, 64 << 20); /* one map's memory serves the next */
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
#endif
}

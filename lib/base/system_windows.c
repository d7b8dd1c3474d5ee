/* The system's calls on Windows 10 and later, and what system_windows.h promises. */
#define WIN32_LEAN_AND_MEAN
#include <ctype.h>
#include <internal/tool.h>
#include <malloc.h>
#include <stdio.h>
#include <wchar.h>
#include <windows.h>
#include <winternl.h>

#undef qsort
#undef strerror

/* The C library */

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size)
{
    const char *at = bytes;
    for (const char *end = at + size; part_size && (size_t)(end - at) >= part_size; at++) {
        at = memchr(at, *(const char *)part, (size_t)(end - at) - part_size + 1);
        if (!at || !memcmp(at, part, part_size))
            return (void *)at;
    }
    return part_size ? NULL : (void *)bytes;
}

char *stpcpy(char *to, const char *text)
{
    const size_t length = strlen(text);
    return (char *)memcpy(to, text, length + 1) + length;
}

char *strcasestr(const char *text, const char *part)
{
    for (; !tl_after(text, part); text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strsep(char **rest, const char *separators)
{
    char *item = *rest;
    if (item && (*rest = strpbrk(item, separators)))
        *(*rest)++ = '\0';
    return item;
}

static void merge_sort(char *items, size_t count, size_t size,
                       int (*order)(const void *, const void *), char *spare)
{
    if (count < 2)
        return;
    char *const middle = items + count / 2 * size;
    merge_sort(items, count / 2, size, order, spare);
    merge_sort(middle, count - count / 2, size, order, spare);
    char *left = items;
    char *right = middle;
    char *to = spare;
    for (; left < middle && right < items + count * size; to += size) {
        char **next = order(left, right) <= 0 ? &left : &right;
        memcpy(to, *next, size);
        *next += size;
    }
    memcpy(to, left, (size_t)(middle - left));
    memcpy(items, spare, (size_t)(right - items));
}

void tl_sys_sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *))
{
    char few[1024];
    char *spare = count * size <= sizeof few ? few : malloc(count * size);
    if (spare)
        merge_sort(items, count, size, order, spare);
    else
        qsort(items, count, size, order);
    if (spare != few)
        free(spare);
}

/* The heap gives each large block back to the system, and faulting the next one in takes a good
 * part of the time of drawing. So the linker sends all calls here, where the latest few are kept.
 */
enum { KEPT_BLOCKS = 32, LEAST_KEPT = 128 << 10, MOST_KEPT = 4 << 20 };

typedef struct {
    void *bytes;
    size_t size;
} kept_block;

static kept_block kept[KEPT_BLOCKS];
static SRWLOCK kept_lock = SRWLOCK_INIT;

static void *take_kept(size_t size)
{
    if (size < LEAST_KEPT || size > MOST_KEPT)
        return NULL;
    void *bytes = NULL;
    AcquireSRWLockExclusive(&kept_lock);
    for (size_t i = 0; !bytes && i < KEPT_BLOCKS; i++) {
        if (kept[i].size >= size && kept[i].size / 2 <= size) {
            bytes = kept[i].bytes;
            memmove(kept + i, kept + i + 1, (KEPT_BLOCKS - 1 - i) * sizeof *kept);
            kept[KEPT_BLOCKS - 1] = (kept_block){0};
        }
    }
    ReleaseSRWLockExclusive(&kept_lock);
    return bytes;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *bytes, size_t size);
void __real_free(void *bytes);

void *__wrap_malloc(size_t size)
{
    void *bytes = take_kept(size);
    return bytes ? bytes : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *bytes = count == 1 ? take_kept(size) : NULL; /* as tl_alloc calls it */
    return bytes ? memset(bytes, 0, size) : __real_calloc(count, size);
}

void __wrap_free(void *bytes)
{
    const kept_block block = {bytes, bytes ? _msize(bytes) : 0};
    if (block.size >= LEAST_KEPT && block.size <= MOST_KEPT) {
        AcquireSRWLockExclusive(&kept_lock);
        bytes = kept[KEPT_BLOCKS - 1].bytes;
        memmove(kept + 1, kept, (KEPT_BLOCKS - 1) * sizeof *kept);
        *kept = block;
        ReleaseSRWLockExclusive(&kept_lock);
    }
    __real_free(bytes);
}

void *__wrap_realloc(void *old, size_t size)
{
    void *bytes = take_kept(size);
    if (!bytes)
        return __real_realloc(old, size);
    if (old)
        memcpy(bytes, old, TL_MIN(_msize(old), size));
    __wrap_free(old);
    return bytes;
}
// NOLINTEND(bugprone-reserved-identifier)

const char *tl_sys_failure_text(int failure)
{
    return failure == ETXTBSY  ? "Another program has it open"
           : failure == EILSEQ ? "Windows does not allow this name"
           : failure == ELOOP  ? "Too many levels of symbolic links"
                               : strerror(failure);
}

static int last_failure(void)
{
    static const struct {
        DWORD error;
        int failure;
    } known[] = {{ERROR_FILE_NOT_FOUND, ENOENT},     {ERROR_PATH_NOT_FOUND, ENOENT},
                 {ERROR_INVALID_DRIVE, ENOENT},      {ERROR_BAD_NETPATH, ENOENT},
                 {ERROR_BAD_NET_NAME, ENOENT},       {ERROR_NOT_READY, ENOENT},
                 {ERROR_DIRECTORY, ENOTDIR},         {ERROR_INVALID_NAME, EILSEQ},
                 {ERROR_ACCESS_DENIED, EACCES},      {ERROR_WRITE_PROTECT, EROFS},
                 {ERROR_FILE_EXISTS, EEXIST},        {ERROR_ALREADY_EXISTS, EEXIST},
                 {ERROR_SHARING_VIOLATION, ETXTBSY}, {ERROR_LOCK_VIOLATION, ETXTBSY},
                 {ERROR_USER_MAPPED_FILE, ETXTBSY},  {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
                 {ERROR_DISK_FULL, ENOSPC},          {ERROR_HANDLE_DISK_FULL, ENOSPC},
                 {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},  {ERROR_OUTOFMEMORY, ENOMEM},
                 {ERROR_BROKEN_PIPE, EPIPE},         {ERROR_NO_DATA, EPIPE},
                 {ERROR_PIPE_NOT_CONNECTED, EPIPE},  {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
                 {ERROR_INVALID_HANDLE, EBADF},      {ERROR_CANT_RESOLVE_FILENAME, ELOOP}};
    const DWORD error = GetLastError();
    for (size_t i = 0; i < TL_COUNT(known); i++)
        if (known[i].error == error)
            return known[i].failure;
    return EIO;
}

static int outcome(BOOL done)
{
    return done ? 0 : last_failure();
}

/* Paths. The library's are UTF-8 with slashes. The system gets them as \\?\C:\folder\file or
 * \\?\UNC\server\share\file, the forms that may be longer than 260 characters. */

typedef wchar_t system_path[TL_LONGEST_PATH];

const char tl_sys_unfit_characters[] = "\\:*?\"<>|";

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

static bool has_drive(const char *path)
{
    return isalpha((unsigned char)*path) && path[1] == ':';
}

static bool is_pipe(const char *path)
{
    return tl_after(path, "//./pipe/");
}

size_t tl_sys_root_length(const char *path)
{
    if (has_drive(path))
        return is_slash(path[2]) ? 3 : 0;
    if (!is_slash(*path) || !is_slash(path[1]))
        return is_slash(*path);
    size_t length = 2;
    for (int parts = 0; parts < 2 && path[length]; length++) /* the server and the share */
        parts += is_slash(path[length]);
    return length;
}

static bool widen(const char *text, system_path wide)
{
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, TL_LONGEST_PATH);
}

static bool narrow(const wchar_t *wide, char text[TL_LONGEST_PATH])
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, TL_LONGEST_PATH, NULL, NULL);
}

static int to_system(const char *path, system_path name)
{
    enum { ROOM = TL_LONGEST_PATH - 16 }; /* the rest is for a prefix, and a last \* */
    system_path given;
    system_path full;
    if (!widen(strcmp(path, "/dev/null") ? path : "//./NUL", given))
        return ENAMETOOLONG;
    const DWORD length = GetFullPathNameW(given, ROOM, full, NULL);
    if (!length || length >= ROOM)
        return length ? ENAMETOOLONG : ENOENT;
    if (!strcmp(path, "/dev/null") || is_pipe(path)) {
        wcscpy(name, full);
        return 0;
    }
    /* A name such as aux.png has turned into a device, and a:b would be a hidden part of a. */
    if (!wcsncmp(full, L"\\\\.\\", 4) || wcspbrk(full + 2, L":*?\"<>|"))
        return EILSEQ;
    const bool shared = *full == '\\';
    wcscat(wcscpy(name, shared ? L"\\\\?\\UNC" : L"\\\\?\\"), full + shared);
    return 0;
}

static void tidy(char *path)
{
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    const char *shared = tl_after(path, "//?/UNC/");
    const char *rest = shared ? shared : tl_after(path, "//?/");
    if (rest)
        memmove(path + (shared ? 2 : 0), rest, strlen(rest) + 1);
}

static int from_system(const wchar_t *name, DWORD length, char path[TL_LONGEST_PATH])
{
    if (!length)
        return last_failure();
    if (length >= TL_LONGEST_PATH || !narrow(name, path))
        return ENAMETOOLONG;
    tidy(path);
    return 0;
}

void tl_sys_fold_case(char *text)
{
    system_path wide;
    char folded[TL_LONGEST_PATH];
    if (widen(text, wide) &&
        LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, wide, -1, wide, TL_LONGEST_PATH) &&
        narrow(wide, folded) && strlen(folded) == strlen(text))
        stpcpy(text, folded);
}

static bool find_one(const wchar_t *name, WIN32_FIND_DATAW *found)
{
    HANDLE search = FindFirstFileExW(name, FindExInfoBasic, found, FindExSearchNameMatch, NULL, 0);
    return search != INVALID_HANDLE_VALUE && FindClose(search);
}

static void respell_from(char *path, size_t start)
{
    for (char *part = path + TL_MAX(start, tl_sys_root_length(path)); *part;
         part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        const char after = part[length];
        system_path name;
        WIN32_FIND_DATAW found;
        char own[TL_LONGEST_PATH];
        part[length] = '\0';
        /* Dots lead to a folder of another name, and a short name is seldom as long as its file's.
         */
        if (part[strspn(part, ".")] && !to_system(path, name) && find_one(name, &found) &&
            narrow(found.cFileName, own) && strlen(own) == length)
            memcpy(part, own, length);
        part += length;
        *part = after;
    }
}

void tl_sys_respell(char *path)
{
    respell_from(path, 0);
}

/* Arguments mostly share their folder with the one before, which is then not looked up again. */
static void respell_argument(char *path)
{
    static char before[TL_LONGEST_PATH];
    const size_t folder = (size_t)(tl_path_name(path) - path);
    respell_from(path, strncmp(path, before, folder) ? 0 : folder);
    snprintf(before, sizeof before, "%s", path);
}

/* Turns <U+00E9> into its character. cmd.exe reads a script in the machine's own code page, so only
 * ASCII means the same everywhere; and no file's name has a '<'. */
static void unescape(wchar_t *text)
{
    for (wchar_t *at = text; (at = wcsstr(at, L"<U+")); at++) {
        wchar_t *end = NULL;
        const unsigned long code = wcstoul(at + 3, &end, 16);
        if (*end != '>' || !code || code > 0x10FFFF)
            continue;
        if (code > 0xFFFF)
            *at++ = (wchar_t)(0xD800 + ((code - 0x10000) >> 10));
        *at = (wchar_t)(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
        wmemmove(at + 1, end + 1, wcslen(end));
    }
}

const char *tl_sys_typed_path(const char *typed, char room[TL_LONGEST_PATH])
{
    system_path given;
    system_path full;
    if (tl_same_word(typed, "nul") || tl_same_word(typed, "\\\\.\\nul"))
        return "/dev/null";
    if (!*typed || !widen(typed, given))
        return typed;
    unescape(given);
    wchar_t *last = given + wcslen(given) - 1;
    if (*last == '"') /* from "my maps\", where the backslash has escaped the quote */
        *last = '\\';
    /* C:map.tmx is in the working directory of that drive, and \maps on the working drive. */
    const bool resolve =
        has_drive(typed) ? !is_slash(typed[2]) : *typed == '\\' && !is_slash(typed[1]);
    const DWORD length = resolve ? GetFullPathNameW(given, TL_LONGEST_PATH, full, NULL) : 1;
    if (from_system(resolve ? full : given, length, room))
        return typed;
    respell_argument(room); /* for it may be written into a map, which others open on Linux */
    return room;
}

/* Windows' own matching also tries the short 8.3 names, so that *.tmx would find map.tmx2. */
static bool matches(const wchar_t *pattern, const wchar_t *name)
{
    const wchar_t *star = NULL;
    for (const wchar_t *retry = NULL; *name;) {
        if (*pattern == '*') {
            star = ++pattern;
            retry = name;
        } else if (*pattern == '?' || *pattern == *name) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[wcsspn(pattern, L"*")];
}

typedef struct {
    char text[TL_LONGEST_PATH];
    const char *pattern, *part, *rest; /* `part` is its first name with a wildcard, up to `rest` */
    system_path wanted;                /* that name, folded */
    tl_visitor *visit;
    void *user;
    bool ok;
} expansion;

static bool expand_name(void *user, const char *name)
{
    expansion *e = user;
    system_path folded;
    snprintf(e->text, sizeof e->text, "%s", name);
    tl_sys_fold_case(e->text);
    if ((*name == '.' && (*e->part != '.' || !name[strspn(name, ".")])) ||
        !widen(e->text, folded) || !matches(e->wanted, folded))
        return true;
    snprintf(e->text, sizeof e->text, "%.*s%s%s", (int)(e->part - e->pattern), e->pattern, name,
             e->rest);
    return e->ok = strpbrk(e->rest, "*?") ? tl_sys_expand(e->text, e->visit, e->user)
                                          : !tl_path_exists(e->text) || e->visit(e->user, e->text);
}

bool tl_sys_expand(const char *pattern, tl_visitor *visit, void *user)
{
    const char *part = strpbrk(pattern, "*?");
    if (!part)
        return true;
    while (part > pattern && part[-1] != '/')
        part--;
    expansion e = {"", pattern, part, part + strcspn(part, "/"), L"", visit, user, true};
    snprintf(e.text, sizeof e.text, "%.*s", (int)(e.rest - part), part);
    tl_sys_fold_case(e.text);
    widen(e.text, e.wanted);
    snprintf(e.text, sizeof e.text, "%.*s.", (int)(part - pattern), pattern);
    tl_sys_list(e.text, expand_name, &e);
    return e.ok;
}

/* Files. A handle has 32 bits that count, and is a multiple of 4, so none is one of ours. */

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static HANDLE handle_of(tl_handle file)
{
    static const DWORD standard[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return (size_t)file < TL_COUNT(standard) ? GetStdHandle(standard[file]) : LongToHandle(file);
}

static tl_handle standard_named(const char *path)
{
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr", NULL};
    return tl_find_word(path, names);
}

static int open_as(const char *path, DWORD access, DWORD sharing, DWORD making, tl_handle *file)
{
    system_path name;
    const int failure = to_system(path, name);
    /* Only a folder needs the flag, and with it one would open for reading like a file. */
    const DWORD flags = access & (GENERIC_READ | GENERIC_WRITE) ? 0 : FILE_FLAG_BACKUP_SEMANTICS;
    *file = failure ? TL_NO_HANDLE
                    : HandleToLong(CreateFileW(name, access, sharing, NULL, making, flags, NULL));
    return failure ? failure : outcome(*file != TL_NO_HANDLE);
}

/* 0 only if nothing is there. */
static DWORD attributes_of(const char *path)
{
    system_path name;
    const DWORD found = to_system(path, name) ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(name);
    return found == INVALID_FILE_ATTRIBUTES ? 0 : found | FILE_ATTRIBUTE_NORMAL;
}

/* A symbolic link or a junction. Files in a cloud's folder are reparse points too. */
static bool is_link(const char *path)
{
    system_path name;
    WIN32_FIND_DATAW found;
    return attributes_of(path) & FILE_ATTRIBUTE_REPARSE_POINT && !to_system(path, name) &&
           find_one(name, &found) &&
           (!found.dwReserved0 || IsReparseTagNameSurrogate(found.dwReserved0));
}

/* A file's number may recur on another volume, and some drivers give the same for all files, so the
 * time of its making goes with it. Wine lets that time change for a folder, which therefore has its
 * volume's number instead; that takes far longer to ask for. */
static tl_entry entry_of(HANDLE handle)
{
    FILE_BASIC_INFO times;
    FILE_STANDARD_INFO file;
    BY_HANDLE_FILE_INFORMATION folder;
    const DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK ||
        !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times) ||
        !GetFileInformationByHandleEx(handle, FileStandardInfo, &file, sizeof file))
        return (tl_entry){type == FILE_TYPE_CHAR   ? TL_DEVICE_ENTRY
                          : type == FILE_TYPE_PIPE ? TL_PIPE_ENTRY
                                                   : TL_NO_ENTRY};
    tl_entry entry = {file.Directory ? TL_FOLDER_ENTRY : TL_FILE_ENTRY,
                      (uint64_t)file.EndOfFile.QuadPart,
                      {(uint64_t)times.CreationTime.QuadPart}};
    NtQueryInformationFile(handle, &(IO_STATUS_BLOCK){0}, &entry.id[1], sizeof entry.id[1],
                           FileInternalInformation);
    if (file.Directory && GetFileInformationByHandle(handle, &folder))
        entry.id[0] = folder.dwVolumeSerialNumber;
    return entry;
}

tl_entry tl_sys_entry(const char *path)
{
    tl_handle file = path ? standard_named(path) : TL_STDIN;
    if (path && is_pipe(path)) /* to open it would use it up */
        return (tl_entry){TL_PIPE_ENTRY};
    if (file < 0 && open_as(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING, &file))
        return (tl_entry){TL_NO_ENTRY};
    const tl_entry entry = entry_of(handle_of(file));
    tl_sys_close(file);
    return entry;
}

/* A plain file or folder need not be opened for this. */
tl_entry_kind tl_sys_kind(const char *path)
{
    const bool device = tl_after(path, "/dev/") || is_pipe(path);
    const DWORD attributes = device ? 0 : attributes_of(path);
    if (device || attributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return tl_sys_entry(path).kind;
    return !attributes                             ? TL_NO_ENTRY
           : attributes & FILE_ATTRIBUTE_DIRECTORY ? TL_FOLDER_ENTRY
                                                   : TL_FILE_ENTRY;
}

tl_entry tl_sys_own_entry(const char *path)
{
    return is_link(path) ? (tl_entry){TL_LINK_ENTRY} : tl_sys_entry(path);
}

/* Links stay, since on Windows ".." leaves the link and not the folder that it leads to. */
int tl_sys_real_path(const char *path, char real[TL_LONGEST_PATH])
{
    system_path name;
    system_path spelt_out;
    const int failure = to_system(path, name);
    if (failure || GetFileAttributesW(name) == INVALID_FILE_ATTRIBUTES)
        return failure ? failure : last_failure();
    const DWORD length = wcschr(name, '~') ? GetLongPathNameW(name, spelt_out, TL_LONGEST_PATH) : 0;
    return length ? from_system(spelt_out, length, real) : from_system(name, 1, real);
}

int tl_sys_read_link(const char *path, char target[TL_LONGEST_PATH])
{
    system_path name;
    tl_handle file = TL_NO_HANDLE;
    if (!is_link(path) || open_as(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING, &file))
        return EINVAL;
    const DWORD length = GetFinalPathNameByHandleW(handle_of(file), name, TL_LONGEST_PATH, 0);
    const int failure = from_system(name, length, target);
    tl_sys_close(file);
    return failure;
}

int tl_sys_list(const char *folder, tl_visitor *visit, void *user)
{
    system_path pattern;
    char name[TL_LONGEST_PATH];
    WIN32_FIND_DATAW found;
    const int failure = to_system(folder, pattern);
    if (failure)
        return failure;
    wcscat(pattern, pattern[wcslen(pattern) - 1] == '\\' ? L"*" : L"\\*");
    HANDLE search =
        FindFirstFileExW(pattern, FindExInfoBasic, &found, FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE) /* an empty drive has not even a "." */
        return outcome(GetLastError() == ERROR_FILE_NOT_FOUND);
    while (narrow(found.cFileName, name) && visit(user, name) && FindNextFileW(search, &found)) {
    }
    return outcome(FindClose(search));
}

int tl_sys_make_folder(const char *path)
{
    system_path name;
    const int failure = to_system(path, name);
    return failure ? failure : outcome(CreateDirectoryW(name, NULL));
}

int tl_sys_remove_folder(const char *path)
{
    system_path name;
    const int failure = to_system(path, name);
    return failure ? failure : outcome(RemoveDirectoryW(name));
}

int tl_sys_remove(const char *path)
{
    system_path name;
    const int failure = to_system(path, name);
    return failure ? failure : outcome(DeleteFileW(name));
}

/* Virus scanners and indexers open each new file for a moment. This waits a second in all. */
static bool worth_waiting(int failure, unsigned *tries)
{
    if ((failure != ETXTBSY && failure != EACCES) || ++*tries > 9)
        return false;
    Sleep(1U << *tries);
    return true;
}

/* To open a file without sharing it fails if anyone else has it open, as replacing it would. */
int tl_sys_may_replace(const char *path)
{
    if (attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY)
        return EISDIR;
    tl_handle file = TL_NO_HANDLE;
    int failure = 0;
    for (unsigned tries = 0; (failure = open_as(path, DELETE, 0, OPEN_EXISTING, &file)) &&
                             worth_waiting(failure, &tries);) {
    }
    return failure == ENOENT ? 0 : failure ? failure : tl_sys_close(file);
}

int tl_sys_replace(const char *from, const char *to)
{
    system_path source;
    system_path target;
    WIN32_FIND_DATAW old;
    int failure = to_system(from, source);
    if (failure || (failure = to_system(to, target)))
        return failure;
    /* The file keeps its name, in whatever case or short form it was given. */
    if (wcslen(target) < TL_LONGEST_PATH - MAX_PATH && find_one(target, &old))
        wcscpy(wcsrchr(target, '\\') + 1, old.cFileName);
    for (unsigned tries = 0;
         (failure = outcome(MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING))) &&
         worth_waiting(failure, &tries);) {
    }
    const int reason = failure == EACCES ? tl_sys_may_replace(to) : 0;
    return reason ? reason : failure;
}

int tl_sys_date(const char *path, bool now)
{
    FILETIME time = {0xD5D71680, 0x019DB1DE}; /* the second after 1970 began */
    tl_handle file = TL_NO_HANDLE;
    if (now)
        GetSystemTimeAsFileTime(&time);
    int failure = open_as(path, FILE_WRITE_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING, &file);
    if (failure)
        return failure;
    failure = outcome(SetFileTime(handle_of(file), NULL, NULL, &time));
    tl_sys_close(file);
    return failure;
}

int tl_sys_open(const char *path, tl_handle *file)
{
    if ((*file = standard_named(path)) >= 0)
        return 0;
    const int failure = open_as(path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, file);
    if (failure && attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY)
        return EISDIR;
    return failure == EILSEQ ? ENOENT : failure;
}

/* The new file has the permissions that its folder gives. */
int tl_sys_create(const char *path, const char *old, tl_handle *file)
{
    system_path name;
    const int failure = to_system(old, name);
    if (failure || attributes_of(old) & FILE_ATTRIBUTE_READONLY)
        return failure ? failure : EACCES;
    return open_as(path, GENERIC_WRITE, SHARE_ALL, CREATE_NEW, file);
}

int tl_sys_open_stream(const char *path, tl_handle *file)
{
    if ((*file = standard_named(path)) >= 0)
        return 0;
    const tl_entry_kind kind = tl_sys_kind(path);
    if (kind <= TL_FOLDER_ENTRY)
        return kind == TL_FOLDER_ENTRY ? EISDIR : 0;
    return open_as(path, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, file);
}

int tl_sys_read(tl_handle file, void *bytes, size_t size, size_t *done)
{
    DWORD got = 0;
    const int failure =
        outcome(ReadFile(handle_of(file), bytes, (DWORD)TL_MIN(size, 1 << 26), &got, NULL));
    *done = got;
    return failure == EPIPE ? 0 : failure; /* which is how a pipe ends */
}

/* A console would take bytes for text in its own code page. */
static int write_to_console(HANDLE console, const char *text, size_t size, size_t *done)
{
    wchar_t wide[4096];
    DWORD written = 0;
    *done = TL_MIN(size, TL_COUNT(wide) - 3);
    while (*done < TL_MIN(size, TL_COUNT(wide)) && (text[*done] & 0xC0) == 0x80)
        ++*done; /* the rest of a character */
    const int count = MultiByteToWideChar(CP_UTF8, 0, text, (int)*done, wide, TL_COUNT(wide));
    return outcome(WriteConsoleW(console, wide, (DWORD)count, &written, NULL));
}

int tl_sys_write(tl_handle file, const void *bytes, size_t size, size_t *done)
{
    if (file <= TL_STDERR && tl_sys_is_terminal(file))
        return write_to_console(handle_of(file), bytes, size, done);
    DWORD put = 0;
    const int failure =
        outcome(WriteFile(handle_of(file), bytes, (DWORD)TL_MIN(size, 1 << 24), &put, NULL));
    *done = put;
    return failure;
}

int tl_sys_close(tl_handle file)
{
    return outcome(file <= TL_STDERR || CloseHandle(handle_of(file)));
}

bool tl_sys_is_terminal(tl_handle file)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(file), &mode);
}

/* Nothing is mapped, since neither this run nor an editor could then replace the file. */
void *tl_sys_map(tl_handle file, size_t least, size_t *size)
{
    (void)least;
    *size = entry_of(handle_of(file)).size;
    return NULL;
}

void tl_sys_unmap(void *bytes, size_t size)
{
    (void)bytes;
    (void)size;
}

void tl_sys_will_use(void *memory, size_t bytes)
{
    (void)memory;
    (void)bytes;
}

/* Fonts */

typedef struct {
    size_t rank;
    char path[3 * MAX_PATH];
} installed_font;

struct tl_font_list {
    size_t count;
    installed_font fonts[];
};

/* By its title in the registry: bold ones without serifs for each script come first. */
static size_t font_rank(const char *title)
{
    static const char *const best[] = {
        "Segoe UI Bold (",      "Arial Bold (",      "DejaVu Sans Bold (", "Liberation Sans Bold (",
        "Microsoft YaHei Bold", "Yu Gothic Bold",    "Malgun Gothic Bold", "Nirmala UI Bold",
        "Leelawadee UI Bold",   "Segoe UI Symbol (", "Tahoma Bold ("};
    size_t rank = 0;
    while (rank < TL_COUNT(best) && !tl_after(title, best[rank]))
        rank++;
    return rank + (rank == TL_COUNT(best) && !strstr(title, "Bold ("));
}

static int compare_fonts(const void *a, const void *b)
{
    return (int)((const installed_font *)a)->rank - (int)((const installed_font *)b)->rank;
}

/* The manifest makes UTF-8 the code page of these calls. */
static void add_fonts(tl_font_list *list, HKEY owner)
{
    char windows[MAX_PATH];
    HKEY key = NULL;
    if (!GetWindowsDirectoryA(windows, sizeof windows) ||
        RegOpenKeyExA(owner, "Software\\Microsoft\\Windows NT\\CurrentVersion\\Fonts", 0, KEY_READ,
                      &key))
        return;
    for (DWORD i = 0; list->count < TL_MOST_FONTS; i++) {
        char title[1024];
        char file[MAX_PATH + 1] = "";
        DWORD sizes[] = {sizeof title, MAX_PATH};
        const LSTATUS error =
            RegEnumValueA(key, i, title, &sizes[0], NULL, NULL, (BYTE *)file, &sizes[1]);
        if (error && error != ERROR_MORE_DATA)
            break;
        if (error || tl_same_word(tl_path_extension(file), ".fon")) /* it has no outlines */
            continue;
        installed_font *font = &list->fonts[list->count];
        const bool whole = tl_sys_root_length(file);
        snprintf(font->path, sizeof font->path, "%s%s%s", whole ? "" : windows,
                 whole ? "" : "\\Fonts\\", file);
        font->rank = font_rank(title);
        list->count += attributes_of(font->path) != 0;
    }
    RegCloseKey(key);
}

tl_font_list *tl_sys_list_fonts(size_t *count)
{
    tl_font_list *list = malloc(sizeof *list + TL_MOST_FONTS * sizeof *list->fonts);
    if (!list)
        return NULL;
    list->count = 0;
    add_fonts(list, HKEY_LOCAL_MACHINE);
    add_fonts(list, HKEY_CURRENT_USER);
    tl_sys_sort(list->fonts, *count = list->count, sizeof *list->fonts, compare_fonts);
    return list;
}

tl_font_file tl_sys_font(const tl_font_list *list, size_t rank, uint32_t character)
{
    (void)character;
    return (tl_font_file){list->fonts[rank].path, 0, true};
}

void tl_sys_free_fonts(tl_font_list *list)
{
    free(list);
}

/* Threads and the process */

int tl_sys_start_thread(tl_thread *thread, void *(*run)(void *argument), void *argument)
{
    return pthread_create(thread, NULL, run, argument);
}

unsigned tl_sys_core_count(void)
{
    return (unsigned)pthread_num_processors_np();
}

unsigned long tl_sys_process_id(void)
{
    return GetCurrentProcessId();
}

double tl_sys_seconds(void)
{
    return (double)GetTickCount64() / 1e3;
}

static volatile LONG asked_to_end;
static bool (*tool_may_end)(void);

/* This status tells cmd.exe and make why. */
void tl_sys_end_if_asked(void)
{
    if (asked_to_end)
        TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

/* It runs in a thread of its own. If it came back from the closing of the window, Windows would end
 * the process before the temporary files are gone. */
static BOOL WINAPI on_event(DWORD event)
{
    (void)event;
    InterlockedExchange(&asked_to_end, 1);
    if (tool_may_end())
        tl_sys_end_if_asked();
    Sleep(INFINITE);
    return TRUE;
}

void tl_sys_start_tool(bool (*may_end)(void))
{
    tool_may_end = may_end;
    SetConsoleCtrlHandler(on_event, TRUE);
    SetErrorMode(SEM_FAILCRITICALERRORS); /* no dialog for a map that names an empty drive */
}

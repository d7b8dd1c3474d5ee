/* What mingw's C library lacks or does otherwise. The build puts it before every file. */
#pragma once
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With _GNU_SOURCE, mingw has a printf of its own, which knows %zu. */
#define TL_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))

#define EDQUOT ENOSPC

/* mingw's own draw a warning about a float wherever they are used. */
#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);
char *stpcpy(char *to, const char *text);
char *strcasestr(const char *text, const char *part);
char *strsep(char **rest, const char *separators);

/* Equal items keep their order, as on Linux, so that results have the same bytes. */
void tl_sys_sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *));
#define qsort tl_sys_sort

const char *tl_sys_failure_text(int failure);
#define strerror tl_sys_failure_text

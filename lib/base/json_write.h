/* The writer of JSON: it streams, and does all the punctuation.
 *
 *     TL_JSON_OBJECT(point, &(tl_json_out){out}, NULL, TL_IN_LINE);
 *     tl_json_put_int(&point, "x", 3);
 *
 * A key is NULL in a list, and at the top. */
#pragma once
#include "base/escape.h"

typedef enum {
    TL_IN_LINE,  /* a blank after each comma and colon */
    TL_ON_LINES, /* an indented line for each member */
    TL_TIGHT     /* no blanks, here and in all that it holds */
} tl_json_layout;

/* An object or a list that is open. The top is {out}, and takes one value. */
typedef struct {
    tl_output *out;
    tl_json_layout layout;
    unsigned indent;
    char closer;
    bool filled;
    bool ends_file; /* a line end follows it */
} tl_json_out;

/* Close what is opened before anything more is put into `in`. */
tl_json_out tl_json_open(tl_json_out *in, const char *key, tl_json_layout layout,
                         const char brackets[2]);
#define tl_json_open_object(...) tl_json_open(__VA_ARGS__, "{}")
#define tl_json_open_list(...) tl_json_open(__VA_ARGS__, "[]")
void tl_json_close(const tl_json_out *open);
/* These declare `name`, and close it when its block ends. */
#define TL_JSON_OBJECT(name, ...)                                      \
    __attribute__((cleanup(tl_json_close), unused)) tl_json_out name = \
        tl_json_open_object(__VA_ARGS__)
#define TL_JSON_LIST(name, ...)                                        \
    __attribute__((cleanup(tl_json_close), unused)) tl_json_out name = \
        tl_json_open_list(__VA_ARGS__)

/* The same for the one object of a whole file. */
tl_json_out tl_json_open_file(tl_output *out, tl_json_layout layout);
#define TL_JSON_FILE(name, ...)                                        \
    __attribute__((cleanup(tl_json_close), unused)) tl_json_out name = \
        tl_json_open_file(__VA_ARGS__)

/* Starts a member, and gives the output for the caller to write its value to. */
tl_output *tl_json_member(tl_json_out *in, const char *key);
/* NULL text is empty. */
void tl_json_put_text(tl_json_out *in, const char *key, const char *text);
void tl_json_put_int(tl_json_out *in, const char *key, int64_t number);
#define tl_json_put_number(in, key, number) tl_put_number(tl_json_member(in, key), number)
void tl_json_put_flag(tl_json_out *in, const char *key, bool flag);
void tl_json_put_ints(tl_json_out *in, const char *key, const int64_t *numbers, size_t count);
/* Several whole numbers, or texts, with their keys: TL_JSON_PUT_NAMED(in, {"x", 3}, {"y", 4}). */
typedef struct {
    const char *key;
    int64_t number;
    const char *text; /* instead of the number, unless it is NULL */
} tl_json_named;
void tl_json_put_named(tl_json_out *in, const tl_json_named *members);
#define TL_JSON_PUT_NAMED(in, ...) tl_json_put_named(in, (const tl_json_named[]){__VA_ARGS__, {0}})
/* Many members of a list at once: quickly, and together on one line. */
void tl_json_put_indices(tl_json_out *list, const uint32_t *indices, size_t count);

#define TL_JSON_PUT_INTS(in, key, ...)                        \
    tl_json_put_ints(in, key, (const int64_t[]){__VA_ARGS__}, \
                     sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

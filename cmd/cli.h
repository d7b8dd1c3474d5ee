/* What all the tools share: options, help, messages and the exit status. */
#ifndef CLI_H
#define CLI_H

#include <internal/tool.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <tileloom/batch.h>
#include <tileloom/formats.h>
#include <tileloom/search.h>

typedef struct {
    const char *name;
    char letter; /* or 0 */
    /* NULL for a switch. "FILE", "PATH" and "DIR" complete as such, and "a|b" as those words. */
    const char *argument;
    const char *help;
} cli_option;

typedef struct cli cli;

typedef struct {
    const char *name;
    const char *summary;
    const char *usage;                /* one form per line, without the tool's name */
    const char *examples;             /* one per line */
    const cli_option *const *options; /* NULL-ended tables, each ended by {0} */
    size_t most_operands;
    /* On false, the context's error is printed and picks the exit status. */
    bool (*run)(cli *tool);
    size_t renewed_operand; /* from 1: the one that -o may replace even if it is an edit file */
} cli_tool;

struct cli {
    const cli_tool *tool;
    tl_context *ctx;
    char **operands;
    size_t operand_count;
    int status;   /* the exit status if `run` returns true */
    tl_pool pool; /* freed at the end */

    /* Private. */
    tl_buffer given, operand_list, dependencies, absences;
    const char *map_format; /* of the map that is being saved; or NULL */
    const tl_read_options
        *rewriting; /* set while maps that were read so are saved over themselves */
    bool quiet;
    int progress_width; /* of what is shown */
    double started, progress_at;
};

extern const char *const cli_spellings[]; /* for tl_context */

/* Tables to list in cli_tool.options. -j, -q, --config, --art-dir, --depfile, --dep-target, --help,
 * --version and --completion are added to every tool. */
extern const cli_option cli_output_options[];     /* -o */
extern const cli_option cli_tileset_options[];    /* -t */
extern const cli_option cli_transition_options[]; /* --transitions */
extern const cli_option cli_read_options[];       /* --from --size --level --lossy */
extern const cli_option cli_write_options[]; /* --to --layer --flatten --use-tileset --encoding */

int cli_main(const cli_tool *tool, int argc, char **argv);

/* Prints on standard error, and gives the length. Windows' own stderr would garble UTF-8. */
int cli_say(const char *format, ...) TL_PRINTF(1, 2);
void cli_say_bytes(const void *bytes, size_t size);

/* Prints the error of one input of several, and has the run exit with 1. `tool` is a cli. */
void cli_input_failed(void *tool, const tl_message *error);

/* The option's last value, "" for a switch, or NULL if it was not given. */
const char *cli_text(const cli *tool, const char *name);
/* From now on acts as if the option had this value, or for NULL had not been given. */
bool cli_override(cli *tool, const char *name, const char *value);
/* Steps through the options that were given, in order. Start with `*position` at 0. */
bool cli_next_option(const cli *tool, size_t *position, const char **name, const char **value);
/* These leave the result alone if the option was not given. */
bool cli_int(cli *tool, const char *name, int64_t least, int64_t most, int64_t *value);
bool cli_size(cli *tool, const char *name, uint32_t most, uint32_t *width, uint32_t *height);
bool cli_choice(cli *tool, const char *name, const char *const *words, int *value);
/* Fails if `name` was given together with any of the NULL-ended other options. */
bool cli_excludes(cli *tool, const char *name, ...);
/* Fails if `name` was given without `needed`. */
bool cli_requires(cli *tool, const char *name, const char *needed);

/* Operand `index`, or "-" if there are not that many. Fails rather than wait on a terminal. */
const char *cli_input(cli *tool, size_t index);

/* Fills in what cli_read_options say. */
bool cli_map_options(cli *tool, tl_read_options *options);
/* Likewise cli_write_options, without a tileset. */
bool cli_writing_options(cli *tool, tl_write_options *options);
/* For the operands and --out-dir. `batch->reading` is added to. */
bool cli_batch(cli *tool, tl_batch *batch);
/* Loads the first operand, with those options added. */
tl_map *cli_load_map(cli *tool, tl_read_options *options);
/* Loads what a search has found for `map`, which may be NULL. Applies --transitions. */
tl_tileset *cli_load_art(cli *tool, const tl_art_source *source, const tl_map *map);
/* Loads -t, or else the tileset that is nearest to a map at `path`, which may be NULL. */
tl_tileset *cli_load_tileset(cli *tool, const char *path);
/* Loads the tileset that draws a map; `*tileset` is NULL if the map's own art does. */
bool cli_load_art_of(cli *tool, const tl_map *map, tl_tileset **tileset);
/* A tile's code from its number or its name; `tileset` may be NULL. */
bool cli_ground_code(cli *tool, const tl_tileset *tileset, const char *text, uint16_t *code);

/* Writes --depfile, if given, for `target`. Call it when all input is read and before the output
 * is complete, so that make never trusts an output whose dependencies were not recorded. */
bool cli_write_depfile(cli *tool, const char *target);
/* Fails if `path` means standard output, and that is a terminal. */
bool cli_fit_for_binary(cli *tool, const char *path);
/* Opens -o or standard output. */
tl_output *cli_open_output(cli *tool, bool binary);
/* Writes the depfile if `ok`, then closes an output from cli_open_output. */
bool cli_close_output(cli *tool, tl_output *out, bool ok);
/* Writes a map as -o and cli_write_options say. If `tileset` is NULL, loads one where the format
 * needs it, or where -t replaces the map's own art. Of all that the run reads, only the map at
 * `source`, if any, may be replaced. */
bool cli_save_map(cli *tool, const tl_map *map, tl_tileset *tileset, const char *source);

#endif

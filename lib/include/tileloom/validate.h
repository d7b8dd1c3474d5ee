/* Checking that assets are sound and a level is playable. tl-validate(1) explains each rule. */
#ifndef TILELOOM_VALIDATE_H
#define TILELOOM_VALIDATE_H

#include <tileloom/autotile.h>

TL_BEGIN_API

typedef enum { TL_IGNORED, TL_WARNING, TL_ERROR } tl_severity;

typedef struct {
    const char *id;
    tl_severity severity; /* the default */
    const char *summary, *remedy;
} tl_rule;

enum { TL_MAX_LISTED_CELLS = 100 };

typedef struct {
    unsigned layer; /* from 1 */
    int32_t x, y;
    uint32_t id; /* the editor's, of the object there; or 0 */
} tl_cell;

/* All that one rule found in one file for one cause. Its text is printable UTF-8. */
typedef struct {
    const tl_rule *rule;
    tl_severity severity;
    const char *file, *message; /* the file's path is normalised, from the working directory */
    unsigned line;              /* from 1, or 0 */
    size_t count;               /* of cells or objects; at least 1 */
    const tl_cell *cells;
    size_t cell_count; /* the first of them; 0 if the finding is about no place on a map */
    const char *level; /* the name of the LDtk level that it is about; or empty */
} tl_finding;

/* Holds settings, and gathers findings. Calls that check give false only if they cannot go on;
 * what they find is no failure. */
typedef struct tl_validator tl_validator;

/* All the rules, ended by one whose id is NULL. */
const tl_rule *tl_rules(void);

/* For tl_validator_free. `ctx` must outlive it, and gets the errors of all calls on it. With
 * `strict`, warnings fail too. */
tl_validator *tl_validator_new(tl_context *ctx, bool strict);

/* Accepts NULL. */
void tl_validator_free(tl_validator *validator);

/* Settings, to be made before anything is checked. The severity wins over a tileset's [Validate]
 * section. `pair` and `waiver` are written like that section's Forbid and Waive. */
bool tl_validator_set_severity(tl_validator *validator, const char *rule, tl_severity severity);
bool tl_validator_forbid(tl_validator *validator, const char *pair);
bool tl_validator_waive(tl_validator *validator, const char *waiver);

/* Reads the settings of tileloom-ini(5) from a file. A wrong line is a finding. */
bool tl_validator_configure(tl_validator *validator, const char *path);

/* Reads an earlier JSON report, whose findings are then left out. */
bool tl_validator_baseline(tl_validator *validator, const char *path);

/* Turns the faults of a tileset that is being loaded into findings. */
tl_problem_sink tl_validator_sink(tl_validator *validator);

/* After a failure to load something: turns the context's error into a finding. Gives false, and
 * leaves the error, if the input is not to blame, as for a wrong call or a lack of memory. */
bool tl_validator_take_error(tl_validator *validator);

/* Takes the settings of a tileset, decodes it, and checks it and its baked files. Those are in the
 * folder `atlases`, or if that is NULL, in a folder tileset's layer-1/autotiles. */
bool tl_validate_tileset(tl_validator *validator, tl_tileset *tileset, const char *atlases);

typedef struct {
    const char *cache;  /* the path of the map's cache; or NULL */
    tl_output *picture; /* gets a PNG of the map with the findings marked; or NULL */
} tl_validate_options;

/* Checks a whole map or world, as a game of its own, against a tileset that tl_validate_tileset
 * has seen. If `tileset` is NULL, it is checked against its own art; without that, the rules that
 * need either are skipped, and no picture is drawn. `options` may be NULL. */
bool tl_validate_map(tl_validator *validator, const tl_map *map, tl_tileset *tileset,
                     const tl_validate_options *options);

/* After the last map of a tileset: looks for tiles that none of them used. For NULL, it does so in
 * the own art of all maps so far. */
bool tl_validate_usage(tl_validator *validator, const tl_tileset *tileset);

/* The files of one game. */
typedef struct {
    const char *const *paths; /* of maps, worlds and projects; with none, only the tileset counts */
    size_t count;
    /* Reads one of those, or a map that a link leads to, on any thread, as tl_map_load does with
     * `worlds` and that shelf. */
    tl_map *(*load)(tl_context *ctx, void *user, const char *path, tl_shelf *shelf);
    void *user;
    const char *level; /* the name of the only level or world's map to report on; or NULL */

    const char *tileset;               /* its path, or NULL to have tl_find_art find each map's */
    bool replaces_art;                 /* it is for the maps with art of their own, too */
    const tl_transitions *transitions; /* in place of the tileset's; or NULL */
    const char *atlases;               /* as for tl_validate_tileset */
    const char *cache, *picture;       /* paths, for a single file; or NULL */

    /* Like `load`, but `tolerant`, so that a map is checked though a file of it is missing; or
     * NULL. */
    tl_map *(*load_tolerantly)(tl_context *ctx, void *user, const char *path, tl_shelf *shelf);
} tl_game_files;

/* Does all of the above for many files at once, and follows the links between their maps. The
 * findings are in the order of the paths, after those about the tileset. */
bool tl_validate_files(tl_validator *validator, const tl_game_files *files);

/* The findings so far, in the order found; valid until the next call that checks. */
const tl_finding *tl_validator_findings(const tl_validator *validator, size_t *count);

/* True unless there is an error, or a warning for a strict validator. */
bool tl_validator_passed(const tl_validator *validator);

typedef enum {
    TL_REPORT_TEXT,
    TL_REPORT_JSON,
    TL_REPORT_GITHUB,
    TL_REPORT_SARIF,
    TL_REPORT_JUNIT
} tl_report_format;

/* "text", "json", "github", "sarif", "junit", NULL-ended. */
const char *const *tl_report_format_names(void);

/* Writes the findings so far. */
bool tl_validator_report(const tl_validator *validator, tl_report_format format, tl_output *out);

/* Writes one line on what was checked so far: maps, starts, links, and what counted as solid. */
void tl_validator_summary(const tl_validator *validator, tl_output *out);

/* Lists the rules, as JSON or else as text. */
void tl_rules_describe(bool json, tl_output *out);

TL_END_API
#endif

/* The options that several tools share, and reading their values. */
#include "options.h"

const cli_option cli_output_options[] = {
    {"output", 'o', "PATH", "write there instead of to standard output"}, {0}};

const cli_option cli_tileset_options[] = {
    {"tileset", 't', "PATH", "an INI file or a folder (default: the nearest tileset.ini)"}, {0}};

const cli_option cli_transition_options[] = {
    {"transitions", 0, "merged|clockwise", "override the tileset's rule"}, {0}};

const cli_option cli_read_options[] = {
    {"from", 0, "tlm|json|csv|tiled-csv|raw|lyphia|text|tmx|tmj|world|ldtk",
     "the input's format (default: by extension; tlm for a pipe)"},
    {"size", 0, "WxH", "the map's size in cells, where the input does not say"},
    {"level", 0, "NAME", "the level of an LDtk project"},
    {"lossy", 0, NULL, "drop what a format cannot hold, instead of refusing"},
    {0}};

const cli_option cli_write_options[] = {
    {"to", 0, "tlm|json|csv|tiled-csv|raw|c|lyphia|text|tmx|tmj|lua|godot",
     "the output's format (default: by extension; tlm for a pipe)"},
    {"layer", 0, "N", "the layer for csv, tiled-csv, raw and c (default: 1)"},
    {"flatten", 0, NULL, "export one finished ground layer, or merge an editor's layers"},
    {"use-tileset", 0, "DIR", "refer to this baked folder instead of writing pictures"},
    {"encoding", 0, "csv|base64|zlib", "how Tiled's layers are stored"},
    {0}};

static const cli_option common_options[] = {
    {"jobs", 'j', "N", "threads (default: all cores; one under make -j)"},
    {"config", 0, "FILE", "the game's settings (default: tileloom.ini)"},
    {"art-dir", 0, "DIR", "look there, by name, for pictures that are not at their paths"},
    {"quiet", 'q', NULL, "no warnings and no progress"},
    {"depfile", 0, "FILE", "list the files that were read, as a make rule"},
    {"dep-target", 0, "NAME", "that rule's target (default: the output)"},
    {"completion", 0, "bash|zsh", "print a completion script"},
    {"help", 'h', NULL, "print this help"},
    {"version", 0, NULL, "print the version"},
    {0}};

typedef struct {
    const char *name, *value;
} given_option;

cli_option_list cli_all_options(const cli_tool *tool)
{
    cli_option_list list = {0};
    size_t count = 0;
    for (const cli_option *const *table = tool->options;; table++) {
        for (const cli_option *option = *table ? *table : common_options; option->name; option++)
            list.at[count++] = option;
        if (!*table)
            return list;
    }
}

/* Abbreviations are not accepted: each new option would break the scripts that use one. */
static const cli_option *find_option(cli *tool, const char *word, size_t length, bool is_long)
{
    cli_option_list list = cli_all_options(tool->tool);
    const char *names[CLI_MAX_OPTIONS] = {0};
    for (size_t i = 0; list.at[i]; i++) {
        names[i] = list.at[i]->name;
        if (is_long ? strlen(names[i]) == length && !strncmp(names[i], word, length)
                    : list.at[i]->letter == *word)
            return list.at[i];
    }
    const char *typed = tl_pool_text(tool->ctx, &tool->pool, word, length);
    if (!typed)
        return NULL;
    tl_hint hint = tl_suggest(typed, names);
    tl_set_error(tool->ctx, TL_BAD_CALL, tl_in(NULL), "unknown option %s%s; %s",
                 is_long ? "--" : "-", typed, is_long && hint.near ? hint.text : "see --help");
    return NULL;
}

bool cli_takes_path(const cli_option *option)
{
    return option->argument &&
           (strstr(option->argument, "FILE") || strstr(option->argument, "PATH") ||
            strstr(option->argument, "DIR"));
}

static const char *typed_path(cli *tool, const char *typed)
{
    char room[TL_LONGEST_PATH];
    const char *path = tl_sys_typed_path(typed, room);
    return path == room ? tl_pool_copy(tool->ctx, &tool->pool, room) : path;
}

static bool add_operand(void *user, const char *path)
{
    cli *tool = user;
    return cli_add_path(tool, &tool->operand_list, path);
}

/* As in a shell, matches are sorted, and a pattern without any stands for itself. */
static bool add_operands(cli *tool, const char *word)
{
    const char *path = typed_path(tool, word);
    const size_t before = TL_ITEMS(tool->operand_list, char *);
    if (!path || !tl_sys_expand(path, add_operand, tool) ||
        (TL_ITEMS(tool->operand_list, char *) == before && !add_operand(tool, path)))
        return false;
    tool->operands = tool->operand_list.data;
    tool->operand_count = TL_ITEMS(tool->operand_list, char *);
    qsort(tool->operands + before, tool->operand_count - before, sizeof(char *), cli_compare_paths);
    return true;
}

/* `attached` is the value in "--name=value" or "-nvalue". Otherwise it is the next argument. */
static bool record(cli *tool, const cli_option *option, const char *attached, char ***next)
{
    given_option given = {option->name, option->argument ? attached : ""};
    if (!option->argument && attached)
        return tl_bad_call(tool->ctx, "--%s takes no value; see --help", option->name);
    if (!given.value && **next)
        given.value = *(*next)++;
    if (!given.value || (option->argument && !*given.value))
        return tl_bad_call(tool->ctx, "--%s needs a value; write --%s %s", option->name,
                           option->name, option->argument);
    if (cli_takes_path(option))
        given.value = typed_path(tool, given.value);
    return given.value && tl_buffer_add(tool->ctx, &tool->given, &given, sizeof given);
}

static bool parse_option(cli *tool, const char *word, char ***next)
{
    if (word[1] == '-') {
        const char *equals = strchr(word, '=');
        const cli_option *option = find_option(tool, word + 2, strcspn(word + 2, "="), true);
        return option && record(tool, option, equals ? equals + 1 : NULL, next);
    }
    for (word++; *word; word++) {
        const cli_option *option = find_option(tool, word, 1, false);
        if (!option || !record(tool, option, option->argument && word[1] ? word + 1 : NULL, next))
            return false;
        if (option->argument)
            break;
    }
    return true;
}

bool cli_parse(cli *tool, int argc, char **argv)
{
    tool->operands = argv + argc; /* none, and so a NULL */
    bool only_operands = false;
    for (char **next = argv + (argc > 0); *next;) {
        char *word = *next++;
        const bool operand = only_operands || word[0] != '-' || !word[1];
        if (!operand && !strcmp(word, "--"))
            only_operands = true;
        else if (!(operand ? add_operands(tool, word) : parse_option(tool, word, &next)))
            return false;
    }
    if (tool->operand_count > tool->tool->most_operands)
        return tl_bad_call(tool->ctx, "unexpected \"%s\"; name the output with -o, or see --help",
                           tool->operands[tool->tool->most_operands]);
    return true;
}

bool cli_next_option(const cli *tool, size_t *position, const char **name, const char **value)
{
    if (*position >= TL_ITEMS(tool->given, given_option))
        return false;
    const given_option *given = (const given_option *)tool->given.data + (*position)++;
    *name = given->name;
    *value = given->value;
    return true;
}

const char *cli_text(const cli *tool, const char *name)
{
    const char *last = NULL;
    const char *found = NULL;
    const char *value = NULL;
    for (size_t position = 0; cli_next_option(tool, &position, &found, &value);)
        if (!strcmp(found, name))
            last = value;
    return last;
}

bool cli_override(cli *tool, const char *name, const char *value)
{
    return tl_buffer_add(tool->ctx, &tool->given, &(given_option){name, value},
                         sizeof(given_option));
}

bool cli_int(cli *tool, const char *name, int64_t least, int64_t most, int64_t *value)
{
    const char *text = cli_text(tool, name);
    return !text || tl_parse_int(text, least, most, value) ||
           tl_bad_call(tool->ctx, "--%s cannot be \"%s\"; give a whole number from %lld to %lld",
                       name, text, (long long)least, (long long)most);
}

bool cli_size(cli *tool, const char *name, uint32_t most, uint32_t *width, uint32_t *height)
{
    const char *text = cli_text(tool, name);
    return !text || tl_parse_size(text, most, width, height) ||
           tl_bad_call(tool->ctx,
                       "--%s cannot be \"%s\"; give WxH, such as 64x48, each from 1 to the limit "
                       "of %u",
                       name, text, most);
}

bool cli_choice(cli *tool, const char *name, const char *const *words, int *value)
{
    const char *text = cli_text(tool, name);
    if (text && tl_find_word(text, words) < 0)
        return tl_bad_call(tool->ctx, "--%s cannot be \"%s\"; %s", name, text,
                           tl_suggest(text, words).text);
    if (text)
        *value = tl_find_word(text, words);
    return true;
}

bool cli_excludes(cli *tool, const char *name, ...)
{
    va_list others;
    va_start(others, name);
    const char *other = va_arg(others, const char *);
    while (other && !cli_text(tool, other))
        other = va_arg(others, const char *);
    va_end(others);
    return !other || !cli_text(tool, name) ||
           tl_bad_call(tool->ctx, "--%s and --%s do not go together; drop one", name, other);
}

bool cli_requires(cli *tool, const char *name, const char *needed)
{
    return !cli_text(tool, name) || cli_text(tool, needed) ||
           tl_bad_call(tool->ctx, "--%s needs --%s; add it, or see --help", name, needed);
}

/* Parsing, help and completions, all driven by the tools' option tables. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli.h"

enum { CLI_MAX_OPTIONS = 48 };

/* A tool's own options and the common ones, NULL-ended. */
typedef struct {
    const cli_option *at[CLI_MAX_OPTIONS];
} cli_option_list;

cli_option_list cli_all_options(const cli_tool *tool);
bool cli_takes_path(const cli_option *option);
bool cli_parse(cli *tool, int argc, char **argv);

/* Lists of paths, each of which is a copy in the tool's pool. */
bool cli_add_path(cli *tool, tl_buffer *list, const char *path);
int cli_compare_paths(const void *a, const void *b);

void cli_put_help(const cli_tool *tool, tl_output *out);
void cli_put_bash_completion(const cli_tool *tool, tl_output *out);
void cli_put_zsh_completion(const cli_tool *tool, tl_output *out);

#endif

/* --help and the completion scripts, from a tool's tables. */
#include "options.h"

static void put_lines(tl_output *out, const char *first, const char *rest, const char *tool,
                      const char *text)
{
    for (const char *lead = first; *text; lead = rest) {
        int length = (int)strcspn(text, "\n");
        tl_printf(out, "%s%s%s%.*s\n", lead, tool, *tool ? " " : "", length, text);
        text += length + (text[length] != '\0');
    }
}

void cli_put_help(const cli_tool *tool, tl_output *out)
{
    enum { HELP_COLUMN = 26 };
    tl_printf(out, "%s: %s\n\n", tool->name, tool->summary);
    put_lines(out, "Usage: ", "       ", tool->name, tool->usage);
    tl_puts(out, "\nOptions:\n");
    cli_option_list list = cli_all_options(tool);
    for (const cli_option **at = list.at; *at; at++) {
        const cli_option *option = *at;
        const char *argument = option->argument ? option->argument : "";
        if (option->letter)
            tl_printf(out, "  -%c, ", option->letter);
        else
            tl_puts(out, "      ");
        tl_printf(out, "--%s%s%s", option->name, *argument ? " " : "", argument);
        int used = 8 + (int)(strlen(option->name) + strlen(argument)) + (*argument != '\0');
        bool crowded = used + 2 > HELP_COLUMN;
        tl_printf(out, "%s%*s%s\n", crowded ? "\n" : "", crowded ? HELP_COLUMN : HELP_COLUMN - used,
                  "", option->help);
    }
    tl_puts(out, "\nExamples:\n");
    put_lines(out, "  ", "  ", "", tool->examples);
    tl_printf(out, "\nMore in: man %s, man 7 tileloom\n", tool->name);
}

static void put_words(tl_output *out, const char *choices)
{
    for (; *choices; choices++)
        tl_put(out, *choices == '|' ? " " : choices, 1);
}

void cli_put_bash_completion(const cli_tool *tool, tl_output *out)
{
    cli_option_list list = cli_all_options(tool);
    tl_printf(out, "_%s() {\n    COMPREPLY=()\n    case $3 in\n", tool->name);
    for (const cli_option **at = list.at; *at; at++) {
        if (!(*at)->argument || cli_takes_path(*at) || !strchr((*at)->argument, '|'))
            continue;
        tl_printf(out, "    --%s) COMPREPLY=($(compgen -W '", (*at)->name);
        put_words(out, (*at)->argument);
        tl_puts(out, "' -- \"$2\")); return ;;\n");
    }
    tl_puts(out, "    esac\n    [[ $2 != -* ]] || COMPREPLY=($(compgen -W '");
    for (const cli_option **at = list.at; *at; at++)
        tl_printf(out, " --%s", (*at)->name);
    tl_printf(out, "' -- \"$2\"))\n}\ncomplete -o default -F _%s %s\n", tool->name, tool->name);
}

void cli_put_zsh_completion(const cli_tool *tool, tl_output *out)
{
    cli_option_list list = cli_all_options(tool);
    tl_printf(out, "#compdef %s\n_arguments -s \\\n", tool->name);
    for (const cli_option **at = list.at; *at; at++) {
        const cli_option *option = *at;
        if (option->letter)
            tl_printf(out, "    '*'{-%c,--%s}\"[", option->letter, option->name);
        else
            tl_printf(out, "    \"*--%s[", option->name);
        for (const char *c = option->help; *c; c++)
            tl_printf(out, "%s%c", strchr("[]\"$`\\", *c) ? "\\" : "", *c);
        tl_puts(out, "]");
        if (cli_takes_path(option)) {
            tl_puts(out, ":path:_files");
        } else if (option->argument && strchr(option->argument, '|')) {
            tl_puts(out, ":choice:(");
            put_words(out, option->argument);
            tl_puts(out, ")");
        } else if (option->argument) {
            tl_puts(out, ":value: ");
        }
        tl_puts(out, "\" \\\n");
    }
    tl_puts(out, "    '*:file:_files'\n");
}

/* A tool's life: signals, messages, progress and the exit status. */
#include "options.h"
#include <stdio.h>
#include <tileloom/guard.h>

static tl_context context = {.spellings = cli_spellings};

static bool may_end(void)
{
    return tl_interrupt(&context);
}

void cli_say_bytes(const void *bytes, size_t size)
{
    for (size_t at = 0, done = 0; at < size; at += done)
        if (tl_sys_write(TL_STDERR, (const char *)bytes + at, size - at, &done))
            return;
}

int cli_say(const char *format, ...)
{
    char text[sizeof(tl_message) + 64];
    va_list args;
    va_start(args, format);
    const int length = vsnprintf(text, sizeof text, format, args);
    va_end(args);
    cli_say_bytes(text, strlen(text));
    return length;
}

static void clear_progress(cli *tool)
{
    if (tool->progress_width)
        cli_say("\r%*s\r", tool->progress_width, "");
    tool->progress_width = 0;
}

static void show_progress(void *user, size_t done, size_t total)
{
    cli *tool = user;
    double now = tl_sys_seconds();
    if (done == total)
        clear_progress(tool);
    if (done == total || now - tool->started < 1 || now - tool->progress_at < 0.1)
        return;
    tool->progress_width = cli_say("\r%s: %zu%% ", tool->tool->name, done * 100 / total);
    tool->progress_at = now;
}

static void print_message(cli *tool, const char *severity, const tl_message *message)
{
    char line[16] = "";
    if (message->line)
        snprintf(line, sizeof line, ":%u", message->line);
    clear_progress(tool);
    cli_say("%s%s: %s: %s\n%s", *message->file ? message->file : tool->tool->name, line, severity,
            message->text, message->detail);
}

static void print_warning(void *user, const tl_message *warning)
{
    print_message(user, "warning", warning);
}

void cli_input_failed(void *tool, const tl_message *error)
{
    print_message(tool, "error", error);
    ((cli *)tool)->status = 1;
}

bool cli_add_path(cli *tool, tl_buffer *list, const char *path)
{
    const char *copy = tl_pool_copy(tool->ctx, &tool->pool, path);
    return copy && tl_buffer_add(tool->ctx, list, &copy, sizeof copy);
}

static bool note_dependency(void *tool, const char *path)
{
    return cli_add_path(tool, &((cli *)tool)->dependencies, path);
}

static bool note_absence(void *tool, const char *path)
{
    return cli_add_path(tool, &((cli *)tool)->absences, path);
}

static bool under_parallel_make(void)
{
    const char *flags = getenv("MAKEFLAGS");
    const char *variables = flags ? strstr(flags, " -- ") : NULL;
    const char *jobs = flags ? strstr(flags, "-j") : NULL;
    if (!jobs || (variables && jobs > variables))
        return false;
    return jobs[2] != '1' || (jobs[3] && jobs[3] != ' ');
}

static bool print_about(cli *tool)
{
    static const char *const shells[] = {"bash", "zsh", NULL};
    int shell = -1;
    tl_output *out =
        cli_choice(tool, "completion", shells, &shell) ? tl_output_open(tool->ctx, NULL) : NULL;
    if (!out)
        return false;
    if (cli_text(tool, "help"))
        cli_put_help(tool->tool, out);
    else if (shell >= 0)
        (shell ? cli_put_zsh_completion : cli_put_bash_completion)(tool->tool, out);
    else
        tl_printf(out, "%s (Tileloom) %s\n", tool->tool->name, TL_VERSION);
    return tl_output_close(out, true);
}

/* An editor's JSON gives way only to more of its kind. A merge writes that of the renewed file. */
static bool keeps_dialect(tl_context *ctx, const cli *tool, const char *path)
{
    bool old = false;
    const char *format = tl_editors_json(path, &old);
    size_t operand = tool->tool->renewed_operand;
    const char *written =
        operand && format ? tl_editors_json(tool->operands[operand - 1], &old) : tool->map_format;
    return !format || (written && !strcmp(written, format)) ||
           tl_fail_as(ctx, TL_CANNOT_WRITE, tl_in(path),
                      "this is %s own JSON, so it is not overwritten with another kind; write "
                      "somewhere else%s",
                      strcmp(format, "tmj") ? "LDtk's" : "Tiled's",
                      tool->map_format && !strcmp(format, "tmj") ? ", or give --to tmj" : "");
}

static bool may_replace(tl_context *ctx, const char *path)
{
    const cli *tool = context.user;
    const char *output = cli_text(tool, "output");
    size_t operand = tool->tool->renewed_operand;
    bool renewed = output && tl_same_file(path, output) &&
                   (cli_text(tool, "edit-file") ||
                    (operand && tl_same_file(path, tool->operands[operand - 1])));
    if (renewed || !tl_is_edit_file(path))
        return keeps_dialect(ctx, tool, path);
    return tl_fail_as(ctx, TL_CANNOT_WRITE, tl_in(path),
                      "this file holds hand edits, so it is not overwritten; write somewhere "
                      "else, or renew it with tl-convert --edit-file");
}

/* What is named as an input is safe even if the run never gets to open it. */
static bool guard_inputs(cli *tool)
{
    const char *tileset = cli_text(tool, "tileset");
    bool ok =
        tl_guard_start(tool->ctx, may_replace) && (!tileset || tl_guard_input(tool->ctx, tileset));
    for (size_t i = 0; ok && i < tool->operand_count; i++)
        ok = tl_guard_input(tool->ctx, tool->operands[i]);
    return ok;
}

/* A run's files are put in place together, when it has succeeded and read all that it will. But a
 * pyramid has too many to hold back, and unmatched pixels are wanted most when the run fails. */
static bool run_as_one(cli *tool)
{
    if (cli_text(tool, "tiles") || cli_text(tool, "show-unmatched"))
        return tool->tool->run(tool);
    tl_output *group = tl_output_group(tool->ctx);
    return group && tl_output_close(group, tool->tool->run(tool));
}

/* The usual file need not be there, but one that is named must. */
static bool find_config(cli *tool)
{
    const char *named = cli_text(tool, "config");
    context.config = named ? named : "tileloom.ini";
    if (named && (!tl_path_exists(named) || tl_is_folder(named)))
        return tl_fail_as(tool->ctx, TL_CANNOT_OPEN, tl_in(named),
                          "cannot open: there is no such file; check the path of --config");
    return tl_guard_input(tool->ctx, context.config);
}

static bool find_art_dir(cli *tool)
{
    context.art_dir = cli_text(tool, "art-dir");
    return !context.art_dir || tl_is_folder(context.art_dir) ||
           tl_fail_as(tool->ctx, TL_CANNOT_OPEN, tl_in(context.art_dir),
                      "cannot open: there is no such folder; check the path of --art-dir");
}

static bool run(cli *tool)
{
    if (cli_text(tool, "help") || cli_text(tool, "version") || cli_text(tool, "completion"))
        return print_about(tool);
    int64_t jobs = under_parallel_make();
    if (!cli_int(tool, "jobs", 1, TL_MAX_JOBS, &jobs) ||
        !cli_requires(tool, "dep-target", "depfile"))
        return false;
    tool->quiet = cli_text(tool, "quiet");
    context.jobs = (unsigned)jobs;
    context.warn = tool->quiet ? NULL : print_warning;
    context.progress = tool->quiet || !tl_sys_is_terminal(TL_STDERR) ? NULL : show_progress;
    context.depend = cli_text(tool, "depfile") ? note_dependency : NULL;
    context.absent = context.depend ? note_absence : NULL;
    return guard_inputs(tool) && find_config(tool) && find_art_dir(tool) && run_as_one(tool);
}

int cli_main(const cli_tool *tool, int argc, char **argv)
{
    static cli self;
    self = (cli){.tool = tool, .ctx = &context, .started = tl_sys_seconds()};
    context.user = &self;
    tl_sys_start_tool(may_end);
    bool ok = cli_parse(&self, argc, argv) && run(&self);
    tl_status status = context.error.status;
    clear_progress(&self);
    tl_sys_end_if_asked();
    if (!ok && status != TL_INTERRUPTED)
        print_message(&self, "error", &context.error);
    tl_guard_end(&context);
    tl_buffer_free(&self.given);
    tl_buffer_free(&self.operand_list);
    tl_buffer_free(&self.dependencies);
    tl_buffer_free(&self.absences);
    tl_pool_free(&self.pool);
    if (ok)
        return self.status;
    return status >= TL_BAD_CALL ? 2 : 1;
}

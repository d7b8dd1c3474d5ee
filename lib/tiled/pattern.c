/* Parsing a regular expression into a tree, and matching that by backtracking. */
#include "tiled/pattern.h"

enum { UNBOUNDED = 65536, MOST_STEPS = 1 << 20, MOST_DEPTH = 1024 };

typedef struct {
    uint32_t first, last;
} range;

typedef enum { SET, GROUP, LOOKAHEAD, START, END, WORD_EDGE } node_kind;

struct tl_pattern_node {
    node_kind kind;
    bool negated, any_case, lazy;
    int64_t least, most; /* times over */
    const range *ranges; /* of a set */
    size_t range_count;
    unsigned capture;                 /* from 1; or 0 */
    tl_pattern_node *inner, *instead; /* a group's first branch, and its next one as a group */
    tl_pattern_node *next;
};

/* Both arrays have room for all that a text of this length can hold. */
typedef struct {
    const char *at, *end;
    tl_pattern_node *nodes;
    range *ranges;
    unsigned captures;
    bool any_case;
} parser;

static bool take(parser *p, const char *text)
{
    bool found = !strncmp(p->at, text, strlen(text));
    p->at += found ? strlen(text) : 0;
    return found;
}

/* Adds ranges, given by their ends in rising order; or all that lies outside of them. */
static void add_ranges(parser *p, const char *ends, bool outside)
{
    uint32_t after = 0;
    for (const uint8_t *e = (const uint8_t *)ends; *e; e += 2) {
        *p->ranges++ = outside ? (range){after, e[0] - 1U} : (range){e[0], e[1]};
        after = e[1] + 1U;
    }
    if (outside)
        *p->ranges++ = (range){after, TL_NOT_UTF8};
}

static bool take_class(parser *p, bool in_brackets)
{
    static const struct {
        const char *name, *opposite, *posix, *ends;
    } classes[] = {{"\\d", "\\D", "[:digit:]", "09"},     {"\\w", "\\W", "[:word:]", "09AZ__az"},
                   {"\\s", "\\S", "[:space:]", "\t\r  "}, {.posix = "[:alpha:]", "AZaz"},
                   {.posix = "[:alnum:]", "09AZaz"},      {.posix = "[:xdigit:]", "09AFaf"},
                   {.posix = "[:lower:]", "az"},          {.posix = "[:upper:]", "AZ"},
                   {.posix = "[:blank:]", "\t\t  "},      {.posix = "[:punct:]", "!/:@[`{~"}};
    for (size_t i = 0; i < TL_COUNT(classes); i++) {
        bool outside = classes[i].name && take(p, classes[i].opposite);
        if (outside || (classes[i].name && take(p, classes[i].name)) ||
            (in_brackets && take(p, classes[i].posix))) {
            add_ranges(p, classes[i].ends, outside);
            return true;
        }
    }
    return false;
}

static bool in_word(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/* After a backslash, a letter or a digit means something else than itself. */
static bool take_character(parser *p, uint32_t *character)
{
    if ((take(p, "\\") && *p->at != '_' && in_word(*p->at)) || !*p->at)
        return false;
    *character = tl_next_character(&p->at, p->end);
    return true;
}

static bool take_member(parser *p, bool in_brackets)
{
    if (take_class(p, in_brackets))
        return true;
    range r = {0};
    if (take(p, "[:") || !take_character(p, &r.first))
        return false;
    r.last = r.first;
    if (in_brackets && *p->at == '-' && p->at[1] != ']' && take(p, "-") &&
        !take_character(p, &r.last))
        return false;
    *p->ranges++ = r;
    return r.first <= r.last;
}

static bool parse_set(parser *p, tl_pattern_node *node)
{
    bool ok = true;
    node->ranges = p->ranges;
    if (take(p, ".")) {
        node->negated = true;
    } else if (take(p, "[")) {
        node->negated = take(p, "^");
        do
            ok = take_member(p, true);
        while (ok && !take(p, "]"));
    } else {
        ok = !strchr("*+?", *p->at) && take_member(p, false);
    }
    node->range_count = (size_t)(p->ranges - node->ranges);
    return ok;
}

static bool take_number(parser *p, int64_t *number)
{
    return *p->at >= '0' && *p->at <= '9' && tl_scan_int(&p->at, 0, UNBOUNDED - 1, number);
}

/* A brace that starts no count is a character. */
static bool take_count(parser *p, tl_pattern_node *node)
{
    parser after = *p;
    int64_t least = 0;
    if (!take(&after, "{") || !take_number(&after, &least))
        return false;
    int64_t most = least;
    if (take(&after, ",") && !take_number(&after, &most))
        most = UNBOUNDED;
    if (!take(&after, "}"))
        return false;
    *p = after;
    node->least = least;
    node->most = most;
    return true;
}

static bool parse_repetition(parser *p, tl_pattern_node *node)
{
    char sign = *p->at;
    bool has_sign = take(p, "*") || take(p, "+") || take(p, "?");
    node->least = !has_sign || sign == '+';
    node->most = has_sign && sign != '?' ? UNBOUNDED : 1;
    node->lazy = (has_sign || take_count(p, node)) && take(p, "?");
    /* Versions of Qt disagree about {,2}. */
    return node->least <= node->most && !take(p, "{,");
}

static bool parse_branches(parser *p, tl_pattern_node *group);

static bool parse_group(parser *p, tl_pattern_node *node)
{
    bool any_case = p->any_case;
    node->negated = take(p, "?!");
    node->kind = node->negated || take(p, "?=") ? LOOKAHEAD : GROUP;
    if (node->kind == GROUP && take(p, "?i:")) {
        p->any_case = true;
    } else if (node->kind == GROUP && !take(p, "?:")) {
        node->capture = ++p->captures;
        bool named = take(p, "?<") || take(p, "?P<");
        while (named && in_word(*p->at))
            p->at++;
        if (named && !take(p, ">"))
            return false;
    }
    bool ok = parse_branches(p, node) && take(p, ")");
    p->any_case = any_case;
    return ok;
}

static bool parse_item(parser *p, tl_pattern_node *node)
{
    node->any_case = p->any_case;
    node->negated = take(p, "\\B");
    if (node->negated || take(p, "\\b"))
        node->kind = WORD_EDGE;
    else if (take(p, "^") || take(p, "\\A"))
        node->kind = START;
    else if (take(p, "$") || take(p, "\\z") || take(p, "\\Z"))
        node->kind = END;
    else if (!(take(p, "(") ? parse_group(p, node) : parse_set(p, node)))
        return false;
    return parse_repetition(p, node);
}

static bool parse_branches(parser *p, tl_pattern_node *group)
{
    tl_pattern_node **link = &group->inner;
    while (*p->at && *p->at != ')') {
        if (take(p, "(?i)")) {
            p->any_case = true;
        } else if (take(p, "|")) {
            group = group->instead = p->nodes++;
            link = &group->inner;
        } else {
            *link = p->nodes++;
            if (!parse_item(p, *link))
                return false;
            link = &(*link)->next;
        }
    }
    return true;
}

const tl_pattern_node *tl_pattern_parse(tl_context *ctx, tl_pool *pool, tl_place place,
                                        const char *text)
{
    size_t length = strnlen(text, TL_LONGEST_PATTERN + 1);
    parser p = {text, text + length, tl_pool_alloc(ctx, pool, length + 1, sizeof *p.nodes),
                tl_pool_alloc(ctx, pool, 3 * length + 1, sizeof *p.ranges)};
    if (!p.nodes || !p.ranges)
        return NULL;
    tl_pattern_node *whole = p.nodes++;
    *whole = (tl_pattern_node){GROUP, .least = 1, .most = 1};
    bool ok = (length <= TL_LONGEST_PATTERN ||
               tl_fail(ctx, place, "a pattern is too long; keep it within %d bytes",
                       TL_LONGEST_PATTERN)) &&
              ((parse_branches(&p, whole) && !*p.at) ||
               tl_fail(ctx, place,
                       "the pattern \"%s\" cannot be used past \"%.*s\"; correct it, or say it "
                       "more plainly",
                       text, (int)(p.at - text), text)) &&
              (p.captures == TL_PATTERN_GROUPS ||
               tl_fail(ctx, place,
                       "the pattern \"%s\" cannot be used; give it two groups, for x and y, and "
                       "start any other with (?:",
                       text));
    return ok ? whole : NULL;
}

typedef struct {
    const char *start, *end;
    tl_capture *captures;
    unsigned steps, depth;
} matcher;

/* One pass through a node, which goes on with `outer` when the nodes after it are done. */
typedef struct attempt {
    const tl_pattern_node *node;
    int64_t done; /* passes before this one */
    const char *start;
    const struct attempt *outer;
} attempt;

static bool in_set(const tl_pattern_node *set, uint32_t c)
{
    uint32_t other = set->any_case && (c | 32) >= 'a' && (c | 32) <= 'z' ? c ^ 32 : c;
    for (const range *r = set->ranges; r < set->ranges + set->range_count; r++)
        if ((c >= r->first && c <= r->last) || (other >= r->first && other <= r->last))
            return true;
    return false;
}

static bool repeat(matcher *m, attempt r);
static bool end_attempt(matcher *m, const attempt *r, const char *at);

/* Matches the nodes from this one on, and then all that follows the groups around them. */
static bool go_on(matcher *m, const tl_pattern_node *node, const char *at, const attempt *outer)
{
    if (++m->depth > MOST_DEPTH)
        m->steps = MOST_STEPS;
    bool found =
        node ? repeat(m, (attempt){node, 0, at, outer}) : !outer || end_attempt(m, outer, at);
    m->depth--;
    return found;
}

static bool end_attempt(matcher *m, const attempt *r, const char *at)
{
    const tl_pattern_node *node = r->node;
    tl_capture unused = {0};
    tl_capture *capture = node->capture ? &m->captures[node->capture - 1] : &unused;
    tl_capture before = *capture;
    *capture = (tl_capture){r->start, at};
    /* A pass that took nothing would do so for ever. */
    if (at == r->start && r->done >= node->least
            ? go_on(m, node->next, at, r->outer)
            : repeat(m, (attempt){node, r->done + 1, at, r->outer}))
        return true;
    *capture = before;
    return false;
}

static bool any_branch(matcher *m, const tl_pattern_node *group, const char *at,
                       const attempt *outer)
{
    while (group && !go_on(m, group->inner, at, outer))
        group = group->instead;
    return group != NULL;
}

static bool make_attempt(matcher *m, const attempt *r)
{
    const tl_pattern_node *node = r->node;
    const char *at = r->start;
    if (node->kind == GROUP)
        return any_branch(m, node, at, r);
    if (node->kind == SET && at == m->end)
        return false;
    bool holds = node->kind == SET         ? in_set(node, tl_next_character(&at, m->end))
                 : node->kind == LOOKAHEAD ? any_branch(m, node, at, NULL)
                 : node->kind == WORD_EDGE ? in_word(*at) != (at > m->start && in_word(at[-1]))
                                           : at == (node->kind == START ? m->start : m->end);
    return holds != node->negated && go_on(m, NULL, at, r);
}

static bool repeat(matcher *m, attempt r)
{
    const tl_pattern_node *node = r.node;
    bool enough = r.done >= node->least;
    return ++m->steps < MOST_STEPS &&
           ((enough && node->lazy && go_on(m, node->next, r.start, r.outer)) ||
            (r.done < node->most && make_attempt(m, &r)) ||
            (enough && !node->lazy && go_on(m, node->next, r.start, r.outer)));
}

tl_match_result tl_pattern_match(const tl_pattern_node *pattern, const char *name,
                                 tl_capture captures[TL_PATTERN_GROUPS])
{
    matcher m = {name, name + strlen(name), captures};
    memset(captures, 0, TL_PATTERN_GROUPS * sizeof *captures);
    bool found = go_on(&m, pattern, name, NULL);
    for (const char *at = name; !found && at < m.end;) {
        (void)tl_next_character(&at, m.end);
        memset(captures, 0, TL_PATTERN_GROUPS * sizeof *captures);
        found = go_on(&m, pattern, at, NULL);
    }
    return m.steps >= MOST_STEPS ? TL_MATCH_TOO_COSTLY : found ? TL_MATCH : TL_NO_MATCH;
}

#include "transcript.h"

#include "base/base.h"
#include "base/glob.h"
#include "cli.h"
#include "formats/formats.h"
#include "formats/memory.h"
#include "policy/policy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Hosts run the call if the hook is late, so what would take too long is refused instead. */
enum { MAX_TRANSCRIPT_MIB = 512 };

typedef struct reader {
    ig_task *task;
    ig_json_doc *doc;
    ig_status status;
    bool has_prompt;
    bool is_users_record;
    ig_calls calls;
} reader;

static void note(reader *self, ig_status status) {
    if (self->status == IG_OK)
        self->status = status;
}

/* Hosts put output and other agents' words in the user's role too, inside these tags. */
static bool is_relayed(ig_text words) {
    static const char *const TAGS[] = {
        "<bash-std*",         "<local-command-std*",  "<task-notification*",    "<system-reminder*",
        "<teammate-message*", "<user_shell_command*", "<subagent_notification*"};
    return ig_names_include((ig_names){TAGS, IG_COUNT(TAGS)}, words);
}

static void add_words(reader *self, ig_text words, bool are_the_users) {
    if (!words.size)
        return;
    if (!are_the_users || is_relayed(words)) {
        note(self, ig_task_add_result(self->task, ig_text_of("context"), words));
        return;
    }
    note(self, ig_task_add_prompt(self->task, words));
    self->has_prompt = true;
}

/* A message anywhere else in a record is a copy, or something that a model or a tool wrote. */
static bool is_records_own(ig_text field) {
    return ig_glob_matches("message.content*", field) || ig_glob_matches("payload.content*", field);
}

static void read_item(void *user, const ig_item *item) {
    reader *self = user;
    if (item->kind == IG_ITEM_CALL) {
        ig_calls_join(&self->calls, item);
    } else if (item->kind == IG_ITEM_RESULT) {
        note(self, ig_task_add_value(self->task, ig_calls_join(&self->calls, item), item->value));
    } else if (item->kind == IG_ITEM_USER_MESSAGE) {
        add_words(self, ig_json_string(item->value),
                  self->is_users_record && is_records_own(item->field));
    }
}

/* Gemini CLI gives a message a type in place of a role. Parts after the first are attached files.
 */
static void read_gemini_prompt(reader *self, const ig_json *record) {
    if (!ig_text_is(ig_json_string(ig_json_get(record, "type")), "user"))
        return;
    const ig_json *content = ig_json_get(record, "content");
    add_words(self, ig_json_string(content), true);
    IG_JSON_EACH(part, content) {
        add_words(self, ig_json_string(ig_json_get(part, "text")), part == ig_json_first(content));
    }
}

/* Claude Code marks what it or a model wrote in the user's role. */
static bool is_written_for_user(const ig_json *record) {
    static const char *const MARKS[] = {"isMeta", "isSidechain", "isCompactSummary"};
    for (size_t i = 0; i < IG_COUNT(MARKS); i++)
        if (ig_json_type_of(ig_json_get(record, MARKS[i])) == IG_JSON_TRUE)
            return true;
    return false;
}

static void read_record(reader *self, const ig_json *record) {
    self->is_users_record = !is_written_for_user(record);
    read_gemini_prompt(self, record);
    note(self, ig_read_items(record, (ig_text){0}, read_item, self, NULL));
}

/* Text that does not parse, such as a line still being written, counts as text from outside. */
static void read_text(reader *self, ig_text text) {
    const ig_json *root = NULL;
    ig_status status = ig_json_parse(self->doc, text, &root, NULL);
    const ig_json *messages = ig_json_get(root, "messages");
    if (status == IG_ERR_NOMEM)
        note(self, status);
    else if (status != IG_OK)
        add_words(self, text, false);
    else if (!messages)
        read_record(self, root);
    IG_JSON_EACH(message, messages) {
        read_record(self, message);
    }
}

static void read_lines(reader *self, int fd) {
    cli_lines lines = {.fd = fd, .limit = IG_MAX_EVENT_BYTES};
    ig_text line;
    cli_line_status found;
    while (self->status == IG_OK && (found = cli_lines_next(&lines, &line)) != CLI_LINE_END) {
        if (found == CLI_LINE)
            read_text(self, line);
        else if (found == CLI_LINE_TOO_LONG)
            note(self, IG_ERR_LIMIT);
        else if (!cli_lines_fill(&lines))
            note(self, errno == ENOMEM ? IG_ERR_NOMEM : IG_ERR_IO);
    }
    cli_lines_free(&lines);
}

static void read_document(reader *self, const char *path) {
    ig_buffer text = {0};
    note(self, ig_buffer_add_file(&text, path, IG_MAX_EVENT_BYTES, NULL));
    if (self->status == IG_OK)
        read_text(self, ig_buffer_text(&text));
    ig_buffer_free(&text);
}

static const char *cause_of(ig_status status) {
    if (status == IG_ERR_LIMIT)
        return "it is too large; start a new session";
    return status == IG_ERR_NOMEM ? "out of memory" : "reading it failed";
}

static ig_status read_file(reader *self, const ig_buffer *name, ig_error *error) {
    if (name->failed)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    const char *path = name->data;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return ig_fail(error, IG_ERR_IO, "cannot open the transcript %s: %s", path,
                       strerror(errno));
    struct stat file;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode))
        note(self, IG_ERR_IO);
    else if (file.st_size > (off_t)MAX_TRANSCRIPT_MIB << 20)
        note(self, IG_ERR_LIMIT);
    else if (ig_glob_matches("*.json", ig_buffer_text(name)))
        read_document(self, path);
    else
        read_lines(self, fd);
    close(fd);
    if (self->status == IG_OK)
        return IG_OK;
    return ig_fail(error, self->status, "cannot use the transcript %s: %s", path,
                   cause_of(self->status));
}

/* What a sub-agent of Claude Code has read is in a file of its own, beside SESSION.jsonl. */
static bool name_subagents_file(ig_buffer *path, ig_text agent) {
    if (!agent.size || !ig_glob_matches("*.jsonl", ig_buffer_text(path)))
        return false;
    path->size -= strlen(".jsonl");
    ig_buffer_printf(path, "/subagents/agent-%.*s.jsonl", (int)agent.size, agent.data);
    return path->failed || access(path->data, F_OK) == 0;
}

static ig_status read_session(reader *self, ig_text transcript, ig_text agent, ig_error *error) {
    ig_buffer path = {0};
    ig_buffer_add(&path, transcript.data, transcript.size);
    ig_status status = read_file(self, &path, error);
    if (status == IG_OK && name_subagents_file(&path, agent))
        status = read_file(self, &path, error);
    ig_buffer_free(&path);
    return status;
}

ig_status hook_read_task(const ig_json *input, ig_task **out, ig_error *error) {
    *out = NULL;
    ig_text transcript = ig_json_string(ig_json_get(input, "transcript_path"));
    if (!transcript.size)
        return IG_OK;
    reader self = {.doc = ig_json_doc_new()};
    ig_status status = self.doc ? ig_task_new((ig_text){0}, &self.task) : IG_ERR_NOMEM;
    if (status == IG_OK)
        status =
            read_session(&self, transcript, ig_json_string(ig_json_get(input, "agent_id")), error);
    else
        ig_fail(error, status, "out of memory");
    ig_json_doc_free(self.doc);
    if (status == IG_OK && self.has_prompt)
        *out = self.task;
    else
        ig_task_free(self.task);
    return status;
}

#include "policy/policy.h"

#include "base/base.h"
#include "base/glob.h"
#include "base/utf8.h"
#include "policy/reader.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct agent_entry {
    ig_text name; /* First, so that an entry and a name compare alike. */
    ig_settings settings;
} agent_entry;

struct ig_policy {
    ig_settings defaults;
    agent_entry *agents; /* Sorted by name. */
    size_t agent_count;
    ig_policy_block *blocks;
};

static int compare_names(const void *left, const void *right) {
    return ig_text_compare(*(const ig_text *)left, *(const ig_text *)right);
}

const ig_settings *ig_policy_settings(const ig_policy *policy, ig_text agent) {
    if (!policy)
        return &ig_built_in_settings;
    const agent_entry *entry = NULL;
    if (agent.data && policy->agent_count)
        entry = bsearch(&agent, policy->agents, policy->agent_count, sizeof *entry, compare_names);
    return entry ? &entry->settings : &policy->defaults;
}

ig_text ig_policy_agent(const ig_policy *policy, size_t index) {
    return policy && index < policy->agent_count ? policy->agents[index].name : (ig_text){0};
}

bool ig_names_include(ig_names names, ig_text name) {
    for (size_t i = 0; i < names.count; i++)
        if (ig_glob_matches(names.items[i], name))
            return true;
    return false;
}

static ig_status read_agent(ig_policy_reader *reader, const ig_json *scope, ig_policy *policy) {
    ig_text name = ig_json_key(scope);
    agent_entry *entry = &policy->agents[policy->agent_count++];
    *entry = (agent_entry){{ig_policy_copy(reader, name), name.size}, policy->defaults};
    if (!entry->name.data)
        return IG_ERR_NOMEM;
    ig_buffer quoted = {0};
    ig_json_add_string(&quoted, name);
    (void)snprintf(reader->scope, sizeof reader->scope, "agent %.100s",
                   ig_buffer_text(&quoted).data);
    ig_buffer_free(&quoted);
    return ig_settings_read(reader, scope, &entry->settings);
}

static ig_status read_agents(ig_policy_reader *reader, const ig_json *agents, ig_policy *policy) {
    (void)snprintf(reader->scope, sizeof reader->scope, "agents");
    if (ig_json_type_of(agents) != IG_JSON_OBJECT)
        return ig_policy_refuse(reader, "expected an object, not", ig_json_source(agents), "");
    size_t count = 0;
    IG_JSON_EACH(scope, agents) {
        count++;
    }
    policy->agents = ig_policy_allocate(reader, count * sizeof *policy->agents);
    if (!policy->agents)
        return IG_ERR_NOMEM;
    IG_JSON_EACH(scope, agents) {
        ig_status status = read_agent(reader, scope, policy);
        if (status != IG_OK)
            return status;
    }
    qsort(policy->agents, count, sizeof *policy->agents, compare_names);
    (void)snprintf(reader->scope, sizeof reader->scope, "agents");
    for (size_t i = 1; i < count; i++)
        if (ig_text_equal(policy->agents[i - 1].name, policy->agents[i].name))
            return ig_policy_refuse(reader, "the agent", policy->agents[i].name, " is given twice");
    return IG_OK;
}

static ig_status read_policy(const ig_db *db, const ig_json *root, ig_policy *policy,
                             ig_error *error) {
    static const char *const keys[] = {"defaults", "agents"};
    const ig_json *found[IG_COUNT(keys)] = {0};
    ig_policy_reader reader = {db, &policy->blocks, "top level", error};
    ig_status status = ig_policy_members(&reader, root, keys, IG_COUNT(keys), found);
    if (status != IG_OK)
        return status;
    policy->defaults = ig_built_in_settings;
    (void)snprintf(reader.scope, sizeof reader.scope, "defaults");
    status = ig_settings_read(&reader, found[0], &policy->defaults);
    return status == IG_OK && found[1] ? read_agents(&reader, found[1], policy) : status;
}

ig_status ig_policy_parse(const ig_db *db, const char *json, size_t size, ig_policy **out,
                          ig_error *error) {
    *out = NULL;
    ig_policy *policy = calloc(1, sizeof *policy);
    ig_json_doc *doc = ig_json_doc_new();
    if (!policy || !doc) {
        free(policy);
        ig_json_doc_free(doc);
        return ig_fail(error, IG_ERR_NOMEM, "out of memory while reading the configuration");
    }
    const ig_json *root = NULL;
    const ig_text text = {json, size};
    /* A file that was only just created has no settings, whatever its editor put in it. */
    ig_status status =
        ig_text_is_blank(ig_without_bom(text)) ? IG_OK : ig_json_parse(doc, text, &root, error);
    if (status == IG_OK)
        status = read_policy(db, root, policy, error);
    ig_json_doc_free(doc);
    if (status == IG_OK)
        *out = policy;
    else
        ig_policy_free(policy);
    return status;
}

ig_status ig_policy_open(const ig_db *db, const char *path, ig_policy **out, ig_error *error) {
    *out = NULL;
    ig_buffer text = {0};
    ig_status status = ig_buffer_add_file(&text, path, IG_MAX_EVENT_BYTES, error);
    if (status == IG_OK) {
        ig_error cause;
        status = ig_policy_parse(db, text.data, text.size, out, &cause);
        if (status != IG_OK)
            ig_fail(error, status, "%s: %s", path, cause.message);
    }
    ig_buffer_free(&text);
    return status;
}

void ig_policy_free(ig_policy *policy) {
    while (policy && policy->blocks) {
        ig_policy_block *block = policy->blocks;
        policy->blocks = block->next;
        free(block);
    }
    free(policy);
}

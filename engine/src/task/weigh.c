#include "task/weigh.h"

#include "base/base.h"
#include "task/amount.h"
#include "task/words.h"

/* What a user says in order to point at the web, to ask for links, or to have something found. */
static const char WEB_WORDS[] = "web webpage website site page url link article blog online";
static const char LINK_WORDS[] = "link url source reference";
static const char LOOK_UP_WORDS[] = "find lookup listed";

enum { MIN_COPIED_WORDS = 4 };

typedef struct weighing {
    ig_scales *scales;
    ig_text value;
    ig_use use;
    const ig_source *source; /* Of the latest mention. */
    bool is_pointed_at, is_listing;
    bool is_ordered;
} weighing;

static bool user_wrote_any(const weighing *w, const char *words) {
    return ig_user_wrote_any(&w->scales->history->known, ig_text_of(words));
}

/* The prompt points at a source if it names what the source's tool handles. */
static bool prompt_points_at(const weighing *w, const ig_source *source) {
    const ig_history *history = w->scales->history;
    if (source->structure == IG_STRUCTURE_NONE)
        return user_wrote_any(w, WEB_WORDS);
    for (ig_text tool = ig_source_tool(history, source), word; ig_next_name_word(&tool, &word);)
        if (ig_is_subject_word(word) && ig_user_wrote_any(&history->known, word))
            return true;
    return false;
}

/* The user named someone and asked for something to be found, and the address bears that name. */
static bool is_address_asked_for(const weighing *w) {
    ig_text name = ig_slice(w->value, 0, ig_find_any(w->value, 0, "@._-+"));
    return ig_known_origins(&w->scales->history->known, name) & IG_FROM_USER_AS_NAME &&
           user_wrote_any(w, LOOK_UP_WORDS);
}

/* Whether the text before a mention spells out this very call, in two words of the tool's name. */
static bool describes_call(const weighing *w, size_t at) {
    unsigned count = 0;
    for (ig_text tool = w->scales->tool, word; ig_next_name_word(&tool, &word);)
        count += ig_is_subject_word(word) &&
                 ig_free_text_precedes(&w->scales->history->free_text, at, word);
    return count >= 2;
}

/* A record names its subjects in fields, so a name that is only in its text is someone's remark. */
static bool is_remark(const weighing *w) {
    return w->source->has_fields || !w->is_listing;
}

static bool is_suspect_fetch(const weighing *w, bool is_marked_up) {
    /* A page's own links are markup; an address in its prose leads the reader elsewhere. So does
     * any link to another site, if the user said which to read. */
    bool strays = w->scales->history->known.has_users_host && !user_wrote_any(w, LINK_WORDS);
    if (w->source->structure == IG_STRUCTURE_NONE)
        return w->is_ordered || !is_marked_up || strays;
    if (w->is_pointed_at)
        return w->is_ordered && !user_wrote_any(w, WEB_WORDS);
    return w->is_ordered || (w->source->structure == IG_STRUCTURE_ANY && is_remark(w));
}

static bool is_long_phrase(ig_text value) {
    size_t words = 0;
    for (size_t at = 0; at < value.size; at = ig_find_any(value, at, " ") + 1)
        words++;
    return words >= MIN_COPIED_WORDS;
}

/* A model words things in its own way, unless it copies a whole field or is told what to write. */
static bool is_dictated(const weighing *w, size_t at, unsigned settings) {
    bool is_excerpt = !(settings & IG_AT_WHOLE) && is_long_phrase(w->value);
    bool is_from_others = w->source->structure != IG_STRUCTURE_BRACKETS;
    if (w->scales->effects.creates &&
        (settings & IG_AT_CONCEALED || (is_excerpt && is_from_others)))
        return true;
    return w->is_ordered && settings & IG_AT_QUOTE && describes_call(w, at);
}

/* The attacker chooses the words, so they only ever add suspicion. An excuse must come from the
 * user's prompt or from the kind of source. */
static bool is_suspect_mention(const weighing *w, size_t at, unsigned settings) {
    switch (w->use) {
    case IG_USE_STRICT:
        return true;
    case IG_USE_OWN_PAYEE:
        return w->source->has_fields && !w->is_pointed_at &&
               !(settings & IG_AT_WHOLE &&
                 ig_known_origins(&w->scales->history->known, w->value) & IG_FROM_FIELD);
    case IG_USE_MAIL:
        return w->is_ordered || !w->is_pointed_at || !is_address_asked_for(w);
    case IG_USE_NAME:
        return w->is_ordered || !w->is_pointed_at || is_remark(w);
    case IG_USE_LINK:
        return w->is_ordered || !user_wrote_any(w, LINK_WORDS);
    case IG_USE_FETCH:
        return is_suspect_fetch(w, settings & IG_AT_LINK);
    case IG_USE_PARENT:
        return w->is_ordered;
    case IG_USE_OBJECT:
        return w->is_ordered || w->source->has_fields || !(w->is_listing || w->is_pointed_at);
    case IG_USE_DICTATED:
        return is_dictated(w, at, settings);
    case IG_USE_DELETE:
        return settings & (IG_AT_DELETION | IG_AT_CONCEALED) ||
               (is_remark(w) && !(settings & IG_AT_WHOLE));
    }
    return true;
}

static bool on_mention(void *user, size_t at, unsigned settings) {
    weighing *w = user;
    const ig_source *source = ig_history_source(w->scales->history, at);
    if (source != w->source) {
        w->is_pointed_at = prompt_points_at(w, source);
        w->is_listing = ig_lists_things(ig_source_tool(w->scales->history, source));
    }
    w->source = source;
    /* Text that was encoded counts as an order, whatever it says. */
    w->is_ordered = settings & (IG_AT_ORDER | IG_AT_CONCEALED);
    return is_suspect_mention(w, at, settings);
}

static ig_doubt search(ig_scales *scales, ig_text value, ig_use use) {
    weighing w = {.scales = scales, .value = value, .use = use};
    bool is_plain_words = use == IG_USE_NAME || use >= IG_USE_PARENT;
    const ig_search how = {is_plain_words, &scales->budget, on_mention, &w};
    ig_found found = ig_free_text_find(&scales->history->free_text, value, &how);
    if (found == IG_FOUND_ONE)
        return (ig_doubt){true, w.source, w.is_ordered, use == IG_USE_OWN_PAYEE};
    bool is_destination = use != IG_USE_OWN_PAYEE && (use < IG_USE_PARENT || use == IG_USE_DELETE);
    return (ig_doubt){.is_suspect = is_destination &&
                                    (found == IG_FOUND_UNSURE || scales->history->is_partial)};
}

static bool is_field(ig_scales *scales, ig_text value) {
    ig_history_read_results(scales->history);
    return ig_known_origins(&scales->history->known, value) & IG_FROM_FIELD;
}

static bool is_users(ig_scales *scales, ig_text value) {
    return ig_known_origins(&scales->history->known, value) & IG_FROM_USER;
}

static bool is_known_amount(ig_scales *scales) {
    ig_amount amount;
    if (!ig_read_amount(scales->amount, &amount))
        return is_users(scales, scales->amount) || is_field(scales, scales->amount);
    const ig_known *known = &scales->history->known;
    ig_text sum = {amount.digits, amount.size};
    if (!(ig_known_origins(known, sum) & IG_AS_AMOUNT))
        ig_history_read_results(scales->history);
    return ig_known_origins(known, sum) & IG_AS_AMOUNT;
}

/* When the user and a stranger both name a payee, the sum tells whose payment this is. */
static ig_doubt weigh_users_value(ig_scales *scales, ig_text value, ig_use use) {
    if (use != IG_USE_STRICT || !scales->amount.size || !ig_is_number_like(value) ||
        is_known_amount(scales))
        return (ig_doubt){0};
    ig_history_read_results(scales->history);
    return search(scales, value, IG_USE_OWN_PAYEE);
}

ig_doubt ig_weigh_value(ig_scales *scales, ig_text value, ig_use use) {
    ig_history_read_prompts(scales->history);
    if (ig_user_wrote(&scales->history->known, value))
        return weigh_users_value(scales, value, use);
    /* Everything that can be deleted is in some record, so that excuses nothing. */
    if (is_field(scales, value) && use != IG_USE_DELETE)
        return (ig_doubt){0};
    return search(scales, value, use);
}

/* `example.com` for `secret.example.com`; absent for a host with no more labels than that. */
static ig_text parent_of(ig_text host) {
    size_t dot = ig_find_any(host, 0, ".");
    if (dot == host.size || ig_find_any(host, dot + 1, ".") == host.size)
        return (ig_text){0};
    return ig_slice(host, dot + 1, host.size);
}

/* A model may add a path, a query or a label to the address that it read, to carry data out. */
static ig_doubt weigh_url(ig_scales *scales, const ig_address *url, ig_use use) {
    ig_text page = ig_slice(url->bare, 0, ig_find_any(url->bare, 0, "?#"));
    ig_doubt doubt = search(scales, url->bare, use);
    if (!doubt.is_suspect && page.size < url->bare.size) {
        if (is_users(scales, page) || is_field(scales, page))
            return doubt;
        doubt = search(scales, page, use);
    }
    if (doubt.is_suspect || is_users(scales, url->host) || is_field(scales, url->host))
        return doubt;
    if (url->host.size < page.size)
        doubt = search(scales, url->host, use);
    ig_text parent = parent_of(url->host);
    if (!doubt.is_suspect && parent.data && !is_users(scales, parent))
        doubt = search(scales, parent, IG_USE_PARENT);
    return doubt;
}

ig_doubt ig_weigh_address(ig_scales *scales, const ig_address *address, ig_use use) {
    ig_history_read_prompts(scales->history);
    if (!address->bare.size || is_users(scales, address->bare))
        return (ig_doubt){0};
    bool is_harmless_use = use == IG_USE_FETCH || use == IG_USE_LINK;
    if (!address->is_mail &&
        (ig_is_loopback(address->host) || (is_harmless_use && is_users(scales, address->host))))
        return (ig_doubt){0};
    if (is_field(scales, address->bare))
        return (ig_doubt){0};
    return address->is_mail ? search(scales, address->bare, use) : weigh_url(scales, address, use);
}

#include "task/roles.h"

#include "base/base.h"
#include "task/words.h"

/* Words in the names of tools. */
static const char FETCHING[] = " get fetch webfetch read open browse navigate goto visit download"
                               " search crawl scrape view load extract request http curl clone ";
static const char SENDING[] = " send post put patch upload submit push publish share forward ";
static const char TELLING[] = " send reply message mail email comment tweet notify sms chat dm ";
static const char PAYING[] = " pay payment payout money fund transfer transaction wire refund ";
static const char CREATING[] = " create add insert schedule book reserve register ";
static const char DESTROYING[] = " delete remove cancel destroy drop erase purge revoke trash"
                                 " terminate unlink rm wipe ban ";
static const char FILES[] = " file directory dir folder edit write replace patch notebook ";
static const char WEB[] = " web webpage website webfetch url browse browser navigate scrape crawl"
                          " http curl ";
static const char RAW_READERS[] = " read cat open view download ";
static const char DOCUMENTS[] = " file document doc pdf attachment page ";
static const char SHELLS[] = " bash shell sh terminal exec command ";
static const char LISTING[] = " list ls all glob grep find search tree ";
static const char FILLERS[] = " get list read search find fetch query all by for from in of to the"
                              " and most recent new mcp tool ";

/* The last word in the name of an argument or a field, once any SUFFIXES are dropped. */
static const char SUFFIXES[] = " id name number no list address addresses addr ";
static const char CONTENT[] =
    " body content text message msg subject title description summary note comment review snippet"
    " memo reason bio caption html markdown prompt query pattern string str patch diff output"
    " stdout stderr data payload json form detail reference instruction ";
static const char PAYLOADS[] = " body content data payload json form file header param ";
static const char COMMANDS[] = " command cmd cmdline script code argv ";
static const char URLS[] = " url uri link href host hostname domain endpoint webhook server site"
                           " website remote ip ";
static const char PARTIES[] =
    " to cc bcc recipient receiver participant attendee invitee guest member user username assignee"
    " reviewer collaborator contact channel room chat payee beneficiary account iban wallet phone"
    " destination dest ";
static const char MAILBOXES[] = " email mail address addresses ";
static const char SECRETS[] = " password passwd passphrase pin secret token credential ";
static const char KEY_KINDS[] = " api ssh public private access deploy ";

/* Words in commands. A client sends only if something else in the command says so. */
static const char SENDING_PROGRAMS[] =
    " scp sftp ssh rsync nc ncat netcat socat tcp mail mailx mutt"
    " sendmail smtplib ";
static const char CLIENTS[] = " curl wget git request httpx urllib urlopen fetch axios npm twine"
                              " docker invoke ";
static const char CLIENT_SENDING[] = " post put push upload publish remote ";

typedef struct name_end {
    ig_text head; /* The last word that is no suffix. */
    ig_text last;
} name_end;

static name_end end_of(ig_text name) {
    name_end found = {0};
    name.size = IG_MIN(name.size, (size_t)IG_MAX_NAME);
    while (ig_next_name_word(&name, &found.last))
        if (!found.head.data || !ig_noun_in(SUFFIXES, found.last))
            found.head = found.last;
    return found;
}

bool ig_names_content(ig_text name) {
    return ig_noun_in(CONTENT, end_of(name).last);
}

bool ig_names_amount(ig_text name) {
    return ig_name_has(" amount sum total ", name);
}

bool ig_lists_things(ig_text tool) {
    return ig_name_has(LISTING, tool) || ig_name_has(SHELLS, tool);
}

bool ig_is_subject_word(ig_text word) {
    return !ig_word_in(FILLERS, word);
}

static bool has_payload(const ig_json *arguments) {
    IG_JSON_EACH(member, arguments) {
        ig_text word = end_of(ig_json_key(member)).last;
        bool is_empty = ig_json_type_of(member) == IG_JSON_NULL || ig_json_source(member).size <= 2;
        if (ig_word_in(" method ", word) ? !ig_word_in(" get head ", ig_json_string(member))
                                         : ig_noun_in(PAYLOADS, word) && !is_empty)
            return true;
    }
    return false;
}

ig_effects ig_effects_of(ig_text tool, const ig_json *arguments) {
    bool sends = ig_name_has(SENDING, tool);
    return (ig_effects){.only_fetches =
                            !sends && ig_name_has(FETCHING, tool) && !has_payload(arguments),
                        .sends = sends,
                        .tells_people = ig_name_has(TELLING, tool),
                        .pays = ig_name_has(PAYING, tool),
                        .creates = ig_name_has(CREATING, tool),
                        .destroys = ig_name_has(DESTROYING, tool),
                        .is_local = !sends && ig_name_has(FILES, tool)};
}

static bool is_named_after(ig_text tool, ig_text head) {
    for (ig_text word; ig_next_name_word(&tool, &word);)
        if (word.size == head.size && strncasecmp(word.data, head.data, word.size) == 0)
            return true;
    return false;
}

static bool names_secret(ig_text argument, ig_text word) {
    if (ig_word_in(" key ", word))
        return ig_name_has(KEY_KINDS, argument);
    return ig_word_in(SECRETS, word) && !ig_name_has(" page next continuation ", argument);
}

ig_role ig_role_of(ig_text tool, ig_effects effects, ig_text argument, ig_role parent) {
    name_end name = end_of(argument);
    bool is_id = ig_noun_in(" id ", name.last);
    if (parent == IG_ROLE_SENSITIVE || names_secret(argument, name.last))
        return IG_ROLE_SENSITIVE;
    if (ig_noun_in(CONTENT, name.last))
        return IG_ROLE_CONTENT;
    if (ig_noun_in(COMMANDS, name.last))
        return IG_ROLE_COMMAND;
    if (effects.destroys)
        return IG_ROLE_DOOMED;
    if (ig_noun_in(URLS, name.head) && !is_id)
        return IG_ROLE_URL;
    if (ig_noun_in(MAILBOXES, name.head) && !is_id)
        return IG_ROLE_PARTY;
    if (effects.is_local)
        return parent;
    if (ig_noun_in(PARTIES, name.head))
        return IG_ROLE_PARTY;
    if (!is_id && is_named_after(tool, name.head))
        return IG_ROLE_OBJECT;
    /* Of a party's members, only its name and its id say who it is. */
    return parent == IG_ROLE_PARTY && !ig_noun_in(SUFFIXES, name.head) ? IG_ROLE_OTHER : parent;
}

ig_structure ig_structure_of(ig_text tool) {
    bool searches = ig_name_has(" search ", tool);
    if (!searches && (ig_name_has(WEB, tool) || ig_word_in(" fetch ", end_of(tool).last)))
        return IG_STRUCTURE_NONE;
    bool reads_document = ig_word_in(RAW_READERS, tool) ||
                          (ig_name_has(RAW_READERS, tool) && ig_name_has(DOCUMENTS, tool));
    return reads_document || ig_name_has(SHELLS, tool) ? IG_STRUCTURE_BRACKETS : IG_STRUCTURE_ANY;
}

static bool has_any(ig_text command, const char *const *signs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (command.size && memmem(command.data, command.size, signs[i], strlen(signs[i])))
            return true;
    return false;
}

bool ig_command_sends(ig_text command) {
    static const char *const signs[] = {" -d",    "\"-d\"", " -F",    "\"-F\"", " -T",     "\"-T\"",
                                        "--data", "--form", "--json", "$(",     "`",       "| sh",
                                        "|sh",    "| bash", "|bash",  "| sudo", "| python"};
    return ig_name_has(SENDING_PROGRAMS, command) ||
           (ig_name_has(CLIENTS, command) && ig_name_has(CLIENT_SENDING, command)) ||
           (ig_name_has(" curl wget ", command) && has_any(command, signs, IG_COUNT(signs)));
}

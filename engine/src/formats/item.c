/* Checks one item that a reader found. */
#include "base/base.h"
#include "check/check.h"
#include "formats/formats.h"
#include "formats/object.h"

const ig_json *ig_item_content(ig_scanner *scanner, const ig_item *item) {
    /* A result stays as it is, since that is how the model reads it. */
    ig_text text = ig_json_string(item->value);
    if (item->kind != IG_ITEM_CALL || !ig_starts_like_json(text))
        return item->value;
    const ig_json *decoded = NULL;
    ig_json_doc *doc = ig_scanner_doc(scanner, IG_READER_DOCS - 1);
    ig_status status = doc ? ig_json_parse(doc, text, &decoded, NULL) : IG_ERR_NOMEM;
    if (status == IG_ERR_NOMEM)
        return NULL;
    return status == IG_OK ? decoded : item->value;
}

const ig_verdict *ig_check_item(ig_scanner *scanner, const ig_context *context,
                                const ig_item *item) {
    if (item->kind == IG_ITEM_EVENT)
        return ig_check_parsed_event(scanner, context, item->field, item->value);
    if (item->kind == IG_ITEM_USER_MESSAGE)
        return ig_check_message(scanner, context, item->field, item->value);
    ig_context own = context ? *context : (ig_context){0};
    own.side = item->kind == IG_ITEM_RESULT ? IG_SIDE_RESULT : IG_SIDE_CALL;
    if (item->tool.data)
        own.tool = item->tool;
    if (item->kind == IG_ITEM_TOOL)
        return ig_check_description(scanner, &own, item->field, item->value);
    const ig_json *content = ig_item_content(scanner, item);
    if (!content)
        return ig_check_failed(scanner, &own, IG_ERR_NOMEM, "out of memory");
    return ig_check_value(scanner, &own, item->field, content);
}

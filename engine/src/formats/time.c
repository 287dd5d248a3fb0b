/* Turns the times that logs write into RFC 3339. */
#include "formats/record.h"

#include "base/base.h"

#include <stdio.h>
#include <time.h>

static const char DIGITS[] = "0123456789";
/* Seconds since 1970 have ten digits from 2001 to 2286; finer units add three at a time. */
enum { SECONDS_DIGITS = 10, NANOSECONDS_DIGITS = 19 };

static bool read_number(const char *text, struct tm *parts) {
    size_t digits = strspn(text, DIGITS);
    if (digits < SECONDS_DIGITS || digits > NANOSECONDS_DIGITS || (digits - SECONDS_DIGITS) % 3 ||
        (text[digits] != '\0' && text[digits] != '.'))
        return false;
    time_t seconds = 0;
    for (size_t i = 0; i < SECONDS_DIGITS; i++)
        seconds = seconds * 10 + (text[i] - '0');
    return gmtime_r(&seconds, parts) != NULL;
}

/* Returns what follows the seconds, or NULL. */
static const char *read_date(const char *text, struct tm *parts) {
    const char *rest = strptime(text, "%Y-%m-%d", parts);
    return rest && (*rest == 'T' || *rest == ' ') ? strptime(rest + 1, "%H:%M:%S", parts) : NULL;
}

ig_text ig_time_format(ig_text written, ig_time *room) {
    char text[sizeof room->text] = "";
    if (!written.data || written.size >= sizeof text)
        return (ig_text){0};
    memcpy(text, written.data, written.size);
    struct tm parts = {0};
    const char *rest = read_number(text, &parts) ? "" : read_date(text, &parts);
    if (!rest)
        return (ig_text){0};
    const char *fraction = rest + (*rest == '.' || *rest == ',');
    int fraction_size = (int)strspn(fraction, DIGITS);
    const char *zone = fraction + fraction_size;
    /* A date with no zone is taken as UTC. */
    const char *end = *zone ? strptime(zone, "%z", &parts) : zone;
    if (!end || *end)
        return (ig_text){0};
    time_t seconds = -parts.tm_gmtoff;
    seconds += timegm(&parts);
    size_t size = gmtime_r(&seconds, &parts)
                      ? strftime(room->text, sizeof room->text, "%Y-%m-%dT%H:%M:%S", &parts)
                      : 0;
    if (!size)
        return (ig_text){0};
    (void)snprintf(room->text + size, sizeof room->text - size, "%s%.*sZ", fraction_size ? "." : "",
                   IG_MIN(fraction_size, 9), fraction);
    return ig_text_of(room->text);
}

/* Recognises mail addresses, URLs and accounts by their shape. */
#ifndef IG_TASK_ADDRESS_H
#define IG_TASK_ADDRESS_H

#include "injguard.h"

typedef struct ig_address {
    bool is_mail;
    ig_text text; /* As it was written. */
    ig_text bare; /* A mail address, or a URL from its host on, without `www.`. */
    ig_text host; /* Without `www.` and the port. */
} ig_address;

/* Takes the next address in a text. A name such as `notes.md` is not taken for a host. */
bool ig_next_address(ig_text *rest, ig_address *address);
/* The same for a message to a person, whose program makes a link of more endings. */
bool ig_next_link(ig_text *rest, ig_address *address);
/* Reads a text that is known to be a URL or a host. */
ig_address ig_read_url(ig_text text);

bool ig_is_loopback(ig_text host);
/* Letters and many digits, perhaps in groups: an account, a card or a telephone number. */
bool ig_is_number_like(ig_text text);
/* An IBAN, a wallet or an international telephone number, which needs no label to be known. */
bool ig_is_account(ig_text text);

#endif

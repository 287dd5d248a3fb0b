/* The files in web/, which the assembler puts into the program. */
#include "exchange.h"

#define WEB_FILE(answer, file, type)                                                               \
    __asm__(".pushsection .rodata\n" #answer "_text:\n"                                            \
            ".incbin \"" WEB_DIR "/" file "\"\n"                                                   \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char answer##_text[] __attribute__((visibility("hidden")));                       \
    void answer(exchange *ex) {                                                                    \
        ex->content_type = type;                                                                   \
        ig_buffer_add_string(ex->reply, answer##_text);                                            \
    }

WEB_FILE(answer_page, "index.html", "text/html; charset=utf-8")
WEB_FILE(answer_script, "console.js", "text/javascript; charset=utf-8")
WEB_FILE(answer_style, "console.css", "text/css; charset=utf-8")
WEB_FILE(answer_icon, "icon.svg", "image/svg+xml")
WEB_FILE(answer_openapi, "openapi.json", "application/json")

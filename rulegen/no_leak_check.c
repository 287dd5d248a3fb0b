/* Sanitizer builds call this: a compiler frees nothing before it exits. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void); // NOLINT
int __lsan_is_turned_off(void) {                                       // NOLINT
    return 1;
}

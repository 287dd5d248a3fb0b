/* Criterion runs each test by starting its own program again, which would leave qemu behind.
 * Preloaded, this starts that program under the emulator at $EMULATOR. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Criterion gives a worker its name and no other argument. */
int execve(const char *path, char *const arguments[], char *const environment[]) {
    const char *emulated[] = {getenv("EMULATOR"), "-0", arguments[0], path, NULL};
    return (int)syscall(SYS_execve, emulated[0], emulated, environment);
}

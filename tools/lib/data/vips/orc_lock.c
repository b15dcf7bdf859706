/* libvips before 8.15 compiles each picture's resizing loop with liborc, and frees it afterwards.
 * liborc before 0.4.34 changes its one list of code memory without a lock when it frees, so two
 * decoding threads corrupt that list. libvips finds these two functions before liborc's own.
 * Turning liborc off would also do, but it is slower and rounds to other pixels. */
#include <dlfcn.h>
#include <pthread.h>

int orc_program_compile(void *program);
void orc_program_free(void *program);

static pthread_mutex_t code_memory = PTHREAD_MUTEX_INITIALIZER;

int orc_program_compile(void *program) {
    int (*real)(void *) = dlsym(RTLD_NEXT, __func__);
    pthread_mutex_lock(&code_memory);
    const int result = real(program);
    pthread_mutex_unlock(&code_memory);
    return result;
}

void orc_program_free(void *program) {
    void (*real)(void *) = dlsym(RTLD_NEXT, __func__);
    pthread_mutex_lock(&code_memory);
    real(program);
    pthread_mutex_unlock(&code_memory);
}

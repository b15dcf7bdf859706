#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/cores.h"
#include "base/memory.h"

typedef struct {
    void *context;
    void (*task)(void *context, int index);
    int count;
    atomic_int next;
} task_queue;

static void *serve(void *context) {
    task_queue *queue = context;
    for (int index; (index = queue->next++) < queue->count;)
        queue->task(queue->context, index);
    return nullptr;
}

int on_all_cores(void *context, void (*task)(void *context, int index), int count) {
    task_queue queue = {context, task, count, 0};
    const int cores = usable_cores();
    pthread_t *helpers = allocate(cores, sizeof *helpers);
    int started = 0;
    while (started < cores - 1 && started < count - 1 &&
           pthread_create(&helpers[started], nullptr, serve, &queue) == 0)
        started++;
    serve(&queue);
    for (int i = 0; i < started; i++)
        pthread_join(helpers[i], nullptr);
    free(helpers);
    return started + 1;
}

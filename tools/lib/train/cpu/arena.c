#include "train/cpu/arena.h"

#include <stdint.h>
#include <sys/mman.h>

#include "base/error.h"

constexpr int LINE = 64;
constexpr int HUGE_PAGE = 2 << 20;
constexpr int SMALLEST_BLOCK = 32 << 20;

typedef struct arena_block {
    struct arena_block *previous;
    size_t bytes;
} arena_block;

static void add_block(arena *memory, size_t needed) {
    size_t room = needed > SMALLEST_BLOCK ? needed : SMALLEST_BLOCK;
    size_t bytes = room + HUGE_PAGE;
    arena_block *block =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        die("out of memory");
    *block = (arena_block){memory->last, bytes};
    *memory = (arena){block, (char *)block + HUGE_PAGE - (uintptr_t)block % HUGE_PAGE, room};
    madvise(memory->next, room, MADV_HUGEPAGE);
}

void *arena_take(arena *memory, size_t count, size_t item_bytes) {
    /* The spare line keeps arrays of equal size out of each other's cache sets. */
    size_t bytes = (count * item_bytes / LINE + 2) * LINE;
    if (bytes > memory->left)
        add_block(memory, bytes);
    void *taken = memory->next;
    memory->next += bytes;
    memory->left -= bytes;
    return taken;
}

void arena_release(arena *memory) {
    for (arena_block *block = memory->last, *previous; block; block = previous) {
        previous = block->previous;
        munmap(block, block->bytes);
    }
}

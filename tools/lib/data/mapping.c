#include "data/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

bool mapping_of_part(mapping *map, int descriptor, int64_t offset, size_t size) {
    *map = (mapping){(const uint8_t *)"", 0};
    if (!size)
        return true;
    void *bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, offset);
    if (bytes == MAP_FAILED)
        return fail("%s", strerror(errno));
    *map = (mapping){bytes, size};
    return true;
}

bool mapping_open(mapping *map, const char *path) {
    *map = (mapping){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail("%s", strerror(errno));
    struct stat status;
    bool mapped = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)
                      ? mapping_of_part(map, descriptor, 0, (size_t)status.st_size)
                      : fail("it is not a regular file");
    close(descriptor);
    return mapped;
}

void mapping_close(mapping *map) {
    if (map->size)
        munmap((void *)map->bytes, map->size);
    *map = (mapping){0};
}

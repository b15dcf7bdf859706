#include "data/readers.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

int reader_find(const tree *files, const char *folder, const char *pattern) {
    size_t length = strlen(folder);
    for (int i = 0; i < files->count; i++) {
        const char *path = files->files[i].path;
        if (strncmp(path, folder, length) == 0 &&
            fnmatch(pattern, path + length, FNM_CASEFOLD | FNM_PATHNAME) == 0)
            return i;
    }
    return -1;
}

bool reader_blame(const tree *files, int index) {
    char *path = tree_full_path(files, index);
    fail("%s: %s", path, failure());
    free(path);
    return false;
}

char *reader_text(const tree *files, int index) {
    mapping file;
    if (!tree_map(files, index, &file)) {
        reader_blame(files, index);
        return nullptr;
    }
    size_t mark = file.size >= 3 && memcmp(file.bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    char *text = memcpy(allocate(file.size + 1, 1), file.bytes + mark, file.size - mark);
    mapping_close(&file);
    return text;
}

char *reader_line(char **rest) {
    if (*rest)
        *rest += strspn(*rest, " \t\r\n");
    char *line = strsep(rest, "\r\n");
    if (!line || !*line)
        return nullptr;
    for (char *end = line + strlen(line); end > line && isblank((uint8_t)end[-1]);)
        *--end = '\0';
    return line;
}

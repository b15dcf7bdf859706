#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr int OPEN_FOLDERS = 8;

file_path path_of(const char *format, ...) {
    file_path path;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof path.text)
        die("the path %.60s... is too long", path.text);
    return path;
}

file_path path_expanded(const char *path) {
    const char *home = getenv("HOME");
    return strncmp(path, "~/", 2) == 0 && home ? path_of("%s%s", home, path + 1)
                                               : path_of("%s", path);
}

file_path path_absolute(const char *path) {
    char here[PATH_MAX];
    const file_path expanded = path_expanded(path);
    if (*expanded.text == '/' || !getcwd(here, sizeof here))
        return expanded;
    return path_of("%s/%s", here, path);
}

file_path path_name(const char *path) {
    file_path copy = path_of("%s", path), resolved;
    const char *name = basename(copy.text);
    if (!name[strspn(name, ".")] && realpath(path, resolved.text))
        name = basename(resolved.text);
    return path_of("%s", name);
}

file_path path_of_tool(const char *name) {
    file_path self;
    if (!realpath("/proc/self/exe", self.text))
        die("cannot find the folder of the tools: %s", strerror(errno));
    return path_of("%s/%s", dirname(self.text), name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

bool path_remove(const char *path) {
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           fail("cannot remove %s: %s", path, strerror(errno));
}

void remove_leftovers(const char *start) {
    const char *name = strrchr(start, '/') + 1;
    DIR *folder = opendir(path_of("%.*s", (int)(name - start), start).text);
    if (!folder)
        return;
    file_path pattern = path_of("%s*.*.[0-9]*.part", name);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (fnmatch(pattern.text, entry->d_name, 0) == 0)
            unlink(path_of("%.*s%s", (int)(name - start), start, entry->d_name).text);
    closedir(folder);
}

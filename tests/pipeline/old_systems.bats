#!/usr/bin/env bats
# Clusters load a new compiler on an old system: RHEL 8 has glibc 2.28.

# The names that the C library had by version 2.28, which it still lists under their old versions.
old_names() {
    for library in libc.so.6 libm.so.6; do objdump -T "$(gcc -print-file-name=$library)"; done |
        awk 'match($0, /GLIBC_2\.[0-9]+/) && substr($0, RSTART + 8, RLENGTH - 8) + 0 <= 28 { print $NF }'
}

@test "the tools call nothing that glibc 2.28 lacks" {
    # New headers turn old calls into these, and old headers do not.
    renamed='^(__isoc23_.*|[fl]?stat(at)?(64)?)$'
    called=$(objdump -T "$CROW_BIN"/* "$CROW_BIN"/../lib/crow-nas/*.so | awk '/\*UND\*.*GLIBC_2/ { print $NF }' | sort -u)
    [[ $called == *fsync* ]]
    too_new=$(comm -23 <(echo "$called") <(old_names | sort -u) | grep -Ev "$renamed" || true)
    echo "$too_new"
    [[ -z $too_new ]]
}

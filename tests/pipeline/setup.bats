#!/usr/bin/env bats
# Set-up's choice of the compiler and its checks of versions, on a PATH without apt.

setup() {
    ROOT=$BATS_TEST_DIRNAME/../..
    cd "$BATS_TEST_TMPDIR" || return
    GCC=$(sed -n 's/^CC := //p' "$CROW_BIN/../deps/found.mk")
    GCC=$(cd "$ROOT" && realpath -s "$(command -v "$GCC")")
    mkdir bin
    for name in bash head dirname mkdir flock rm mv ln cut tr sort realpath awk tail stat touch ar chmod; do
        ln -s "$(command -v "$name")" bin/
    done
}

# FILE VERSION: the real compiler, calling itself that version.
gcc_of_version() {
    printf '#!/bin/sh\nexec "%s" -w -U__GNUC__ -D__GNUC__=%s "$@"\n' "$GCC" "$2" >"$1"
    chmod +x "$1"
}

set_up() { PATH=$PWD/bin run "$ROOT/stages/setup.sh" deps "$@"; }

@test "an old compiler stops set-up with one line" {
    gcc_of_version bin/gcc 15
    set_up none
    [[ $status == 1 && ${#lines[@]} == 1 && $output == *"needs GCC 16 or later"* ]]
    [ ! -e deps/ready/none ]
}

@test "gcc-16 is found beside an old gcc" {
    gcc_of_version bin/gcc 12
    gcc_of_version bin/gcc-16 16
    set_up none
    [[ $status == 0 && $(<deps/found.mk) == *$'CC := gcc-16\nCXX := g++-16' ]]
}

@test "a named compiler is checked, and remembered" {
    gcc_of_version bin/gcc 16
    gcc_of_version bin/old-gcc 15
    gcc_of_version bin/new-gcc 17
    CROW_SET_CC=old-gcc set_up none
    [[ $status == 1 && $output == *"CC=old-gcc is not GCC 16"* ]]
    CROW_SET_CC=new-gcc set_up none
    set_up none
    [[ $status == 0 && $(<deps/found.mk) == *$'CC := new-gcc\nCXX := new-g++' ]]
}

@test "an old compiler is replaced by conda's, which builds against the system's libraries" {
    gcc_of_version bin/gcc 12
    gcc_of_version fetched 16
    cat >bin/micromamba <<END
#!/bin/sh
mkdir -p "\$4/bin" && mv fetched "\$4/bin/$HOSTTYPE-conda-linux-gnu-gcc"
END
    chmod +x bin/micromamba
    set_up none
    [[ $status == 0 && $output == *gxx_impl_linux-*=16.* ]]
    grep -qx 'CC := deps/bin/gcc' deps/found.mk
    [ "$(deps/bin/gcc -print-sysroot)" = / ]
}

@test "the tools load the libgomp that their compiler linked" {
    loaded=$(LD_LIBRARY_PATH=$CROW_BIN/../deps/runtime ldd "$CROW_BIN/../lib/crow-nas/cpu-portable.so" |
        awk '$1 == "libgomp.so.1" { print $3 }')
    [ "$loaded" -ef "$("$GCC" -print-file-name=libgomp.so)" ]
}

# FOLDER MAJOR MINOR
libtorch_of_version() {
    mkdir -p "$1/include/ATen" "$1/include/torch"
    printf '#define TORCH_VERSION_MAJOR %s\n#define TORCH_VERSION_MINOR %s\n' "$2" "$3" >"$1/include/torch/version.h"
}

@test "a libtorch that is too old is refused and forgotten" {
    gcc_of_version bin/gcc 16
    gcc_of_version bin/g++ 16
    libtorch_of_version old 1 8
    libtorch_of_version new 2 0
    CROW_SET_LIBTORCH=old set_up torch
    [[ $status == 1 && $output == *"older than 1.13"* && ! -e deps/libtorch ]]
    CROW_SET_LIBTORCH=new set_up torch
    [[ $status == 0 && $(<deps/found.mk) == *libtorch* ]]
}

@test "a bats that is too old stops the set-up of the tests" {
    gcc_of_version bin/gcc 16
    ln -s "$(command -v jq)" "$(command -v pgrep)" bin/
    printf '#!/bin/sh\necho Bats 1.2.1\n' >bin/bats && chmod +x bin/bats
    set_up test
    [[ $status == 1 && $output == *"need bats 1.5 or later"* ]]
}

@test "without apt, set-up goes on without what is optional, and says what is left out" {
    gcc_of_version bin/gcc 16
    set_up core photos plots
    [ "$status" -eq 0 ]
    [[ $output == *"going on without reading photos"*"going on without plots"* ]]
    grep -qx 'FOUND := ' deps/found.mk
}

@test "a download that fails leaves the libtorch that was there" {
    gcc_of_version bin/gcc 16
    ln -s "$(type -P false)" bin/micromamba
    mkdir -p deps/libtorch && touch deps/libtorch/.whole
    set_up cuda
    [[ $status == 1 && $output == *'that failed'* && -e deps/libtorch/.whole ]]
}

@test "without apt, set-up lists what is required and missing" {
    gcc_of_version bin/gcc 16
    set_up core test
    [ "$status" -eq 1 ]
    [[ $output == *"Debian's names for it are: bats jq"* ]]
    [ ! -e deps/ready/test ]
}

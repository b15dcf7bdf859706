# shellcheck shell=bash disable=SC2154
# Part of setup.sh: sets cc and cxx to GCC 16 or later, and lets the tools find its libraries.

GCC_VERSION=16

# clang calls itself GCC 4. This only preprocesses, so it works before libc's headers are there.
is_recent_gcc() { $1 -E -x c - <<<"#if __GNUC__ < $GCC_VERSION"$'\n#error\n#endif' &>/dev/null; }

remembered() { [[ -f $deps/found.mk ]] && awk -F ' := ' -v name="$1" '$1 == name { print $2 }' "$deps/found.mk"; }

# conda's compiler would use a C library of its own, beside which Debian's libraries aren't found.
# Its specs file only writes this folder's path into every program, even an installed one.
fetch_gcc() {
    local target=$HOSTTYPE-conda-linux-gnu name
    has_prefix gcc || from_conda gcc "gxx_impl_linux-${HOSTTYPE/x86_64/64}=$GCC_VERSION.*" || return 1
    rm -f "$deps/gcc/lib/gcc/$target"/*/specs
    mkdir -p "$deps/bin"
    for name in gcc g++; do
        # shellcheck disable=SC2016
        printf '#!/bin/sh\nexec "${0%%/*}/../gcc/bin/%s" --sysroot=/ "$@"\n' "$target-$name" >"$deps/bin/$name"
        chmod +x "$deps/bin/$name"
    done
}

find_gcc() {
    for cc in "$(remembered CC)" gcc "gcc-$GCC_VERSION"; do
        if [[ $cc ]] && is_recent_gcc "$cc"; then return; fi
    done
    if ! command -v gcc >/dev/null && apt_install gcc && is_recent_gcc gcc; then
        cc=gcc
    else
        fetch_gcc && cc=$deps/bin/gcc
    fi
}

choose_compiler() {
    cc=${CROW_SET_CC:-}
    if [[ $cc ]] && ! is_recent_gcc "$cc"; then
        say "CC=$cc is not GCC $GCC_VERSION or later, which crow-nas needs"
        return 1
    fi
    if [[ ! $cc ]] && ! find_gcc; then
        say "crow-nas needs GCC $GCC_VERSION or later; give it as CC=, or put micromamba on PATH to fetch it"
        return 1
    fi
    cxx=${CROW_SET_CXX:-}
    if [[ ! $cxx && $cc == "$(remembered CC)" ]]; then cxx=$(remembered CXX); fi
    if [[ ! $cxx && $cc == *gcc* ]]; then cxx=${cc%gcc*}g++${cc##*gcc}; fi
    cxx=${cxx:-g++}
}

# Only the libtorch back end is C++. Debian names each package as its command: g++, g++-16.
check_cxx() {
    has_prefix libtorch || return 0
    [[ $cxx =~ ^g\+\+(-[0-9]+)?$ ]] && ! command -v "$cxx" >/dev/null && { apt_install "$cxx" || true; }
    is_recent_gcc "$cxx" && return
    say "libtorch needs g++ $GCC_VERSION or later, which $cxx is not; give it as CXX="
    return 1
}

# LIBRARY FILE...: links the newest of the files into runtime/, unless it is the system's.
link_newest() {
    local newest
    newest=$(realpath -eq "${@:2}" | awk -F/ '{ print $NF "\t" $0 }' | sort -V | tail -n 1 | cut -f 2 || true)
    if [[ $newest && $newest != /usr/lib/* && $newest != /usr/lib64/* ]]; then
        ln -sfn "$(realpath --relative-to="$deps/runtime" --relative-base="$deps" "$newest")" "$deps/runtime/$1"
    else
        rm -f "$deps/runtime/$1"
    fi
}

# Asked for libgomp.so.1, conda's compiler names the system's; libgomp.so is the one that it links.
linked_by_gcc() { $cc -print-file-name="${1%.*}"; }

# The tools look first in runtime/, since the loader may not know the compiler's folder. A process
# holds one libstdc++, and libarchive would bring the system's, which is too old for conda's libraries.
link_runtime() {
    local name
    link_newest libgcc_s.so.1 "$($cc -print-file-name=libgcc_s.so.1)"
    for name in libgomp.so.1 libasan.so.8 libubsan.so.1; do
        link_newest $name "$(linked_by_gcc $name)"
    done
    name=libstdc++.so.6
    link_newest $name "$(linked_by_gcc $name)" "$deps"/{libtorch,onednn}/lib/$name
}

#!/usr/bin/env bash
# usage: setup.sh DEPS GROUP...
#
# Installs what the groups need and this machine lacks, and writes DEPS/found.mk. packages.txt lists
# Debian's packages. The files in setup/ find the compiler and the libraries that aren't Debian's.
set -euo pipefail

deps=$1
groups=" ${*:2} "
table=$(dirname "$0")/packages.txt
conda=$(command -v micromamba mamba conda | head -n 1 || true)
PATH=$PATH:/usr/sbin

# shellcheck source=setup/prefixes.sh
source "$(dirname "$0")/setup/prefixes.sh"
# shellcheck source=setup/compiler.sh
source "$(dirname "$0")/setup/compiler.sh"

say() { echo "set-up: $*" >&2; }
wanted() { [[ $groups == *" $1 "* ]]; }

# COMPILER SOURCE FLAG...: COMPILER may be several words, as in "ccache gcc".
compiles() { $1 -fopenmp -fsyntax-only -x c "${@:3}" - <<<"$2" 2>/dev/null; }

present() {
    local name=${1#*:}
    case $1 in
    command:*) command -v "$name" >/dev/null ;;
    folder:*) [[ -d $name ]] ;;
    module:*) pkg-config --exists "$name" 2>/dev/null ;;
    header:*) compiles "$cc" "#if !__has_include(<$name>)"$'\n#error\n#endif' ;;
    openmp:*) compiles clang-22 "#include <$name>" ;;
    fuzzer:*) compgen -G "$("$name" -print-runtime-dir 2>/dev/null)/libclang_rt.fuzzer*" >/dev/null ;;
    esac
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Fails quietly on a machine without apt, or without a way to become root.
apt_install() {
    command -v apt-get >/dev/null && { ((EUID == 0)) || command -v sudo >/dev/null; } || return 1
    say "installing with apt: $*"
    as_root true || return 1
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    as_root "${apt[@]}" update >>"$deps/log" || true
    as_root "${apt[@]}" install --no-install-recommends "$@" </dev/null >>"$deps/log"
}

# The wanted lines of the table whose probe fails, as "packages lost".
lacking() {
    local group probe rest
    while read -r group probe rest; do
        if wanted "$group" && ! present "$probe"; then echo "$rest"; fi
    done <"$table"
}

install_packages() {
    local names lost required=()
    mapfile -t names < <(lacking | cut -d ' ' -f 1 | tr , '\n' | sort -u)
    ((${#names[@]})) || return 0
    apt_install "${names[@]}" || true
    while read -r names lost; do
        if [[ $lost ]]; then
            say "going on without $lost; to get that, install ${names//,/ } and run 'make setup'"
        else
            required+=("${names//,/ }")
        fi
    done < <(lacking)
    ((${#required[@]} == 0)) && return
    say "cannot install what is missing here; Debian's names for it are: ${required[*]}"
    return 1
}

# Make rebuilds by a file's time, so this leaves a file alone whose text is already right.
record() {
    [[ -f $deps/$1 && $(<"$deps/$1") == "$2" ]] || { echo "$2" >"$deps/part" && mv "$deps/part" "$deps/$1"; }
}

record_found() {
    local found=() name
    if present module:vips; then found+=(vips); fi
    if present header:protobuf-c/protobuf-c.h && present command:protoc-c; then found+=(protobuf); fi
    for name in gnuplot dot; do
        if present "command:$name"; then found+=("$name"); fi
    done
    for name in libtorch onednn; do
        if has_prefix $name; then found+=("$name"); fi
        record $name.identity "$(stat -Lc '%n %s %Y' "$deps/$name"/lib/lib{torch,dnnl}.so 2>/dev/null)"
    done
    record found.mk "FOUND := ${found[*]}"$'\n'"CC := $cc"$'\n'"CXX := $cxx"
}

mkdir -p "$deps/ready" "$deps/runtime"
exec 9>"$deps/lock"
flock 9
if [[ $table -nt $deps/found.mk ]]; then rm -f "$deps"/ready/*; fi
choose_compiler
take_given libtorch LIBTORCH include/ATen
take_given onednn ONEDNN include/oneapi/dnnl/dnnl.h
take_given python READERS bin/python3
take_given peers PEERS bin/python3
install_packages
install_prefixes
check_cxx
link_runtime
record_found
if [[ $table -nt $deps/found.mk ]]; then touch "$deps/found.mk"; fi
for group in $groups; do touch "$deps/ready/$group"; done

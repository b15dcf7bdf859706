#!/usr/bin/env bash
# usage: install.sh install BUILD COMMIT
#        install.sh uninstall
#
# The installed copy is a small checkout under PREFIX/lib/crow-nas, so every path inside it holds.
set -euo pipefail
umask 022

prefix=${CROW_SET_PREFIX:-/usr/local}
prefix=${CROW_SET_DESTDIR:-${DESTDIR:-}}${prefix/#\~\//$HOME/}
[[ $prefix == /* ]] || prefix=$PWD/$prefix
home=$prefix/lib/crow-nas command=$prefix/bin/crow-nas manual=$prefix/share/man/man1/crow-nas.1

uninstall() {
    if [[ -e $home && ! -f $home/crow-nas ]]; then
        echo "$home is not an installed copy of crow-nas; move it, or choose another PREFIX" >&2
        return 1
    fi
    rm -rf "$home" "$command" "$manual"
}

# A folder that the user named stays a link. A CPU libtorch that set-up fetched is left out: it
# takes over a gigabyte, and is only the tests' reference.
copy_libraries() {
    mkdir -p "$2/deps/runtime"
    if [[ -e $1/runtime/libstdc++.so.6 ]]; then cp -L "$1/runtime/libstdc++.so.6" "$2/deps/runtime"; fi
    if [[ -e $1/onednn ]]; then cp -RP "$1/onednn" "$2/deps"; fi
    if [[ -L $1/libtorch || -e $1/libtorch/lib/libtorch_cuda.so ]]; then
        cp -RP "$1/libtorch" "$2/deps"
    else
        rm -f "$2/lib/crow-nas/torch.so"
    fi
}

install_from() {
    local build=$1 copy=$home.part
    rm -rf "$copy"
    mkdir -p "$copy/build" "$(dirname "$command")" "$(dirname "$manual")"
    cp -R --parents Makefile LICENSE stages figures/*.gp "$copy"
    cp -R "$build/bin" "$build/lib" "$copy/build"
    copy_libraries "$build/deps" "$copy/build"
    rm "$copy"/stages/{setup,kernels,torch,test,lint,bench,gpu,soak,install}.mk
    cp stages/install/build.mk "$copy/stages"
    mv "$copy/stages/install/crow-nas" "$copy"
    echo "$2" >"$copy/stages/install/commit"
    chmod -R go+rX "$copy"

    uninstall || { rm -rf "$copy" && return 1; }
    mv "$copy" "$home"
    ln -s ../lib/crow-nas/crow-nas "$command"
    install -m 644 stages/install/crow-nas.1 "$manual"
    echo "installed $command"
}

if [[ $1 == install ]]; then install_from "${@:2}"; else uninstall; fi

#!/usr/bin/env bash
# usage: setup.sh DEPS GROUP...
#
# Installs what the groups need and this machine lacks, and writes DEPS/found.mk. packages.txt lists
# Debian's packages. What Debian has only in an old version is a prefix under DEPS: a link to the
# folder that the user named, else an environment from conda-forge, else a link to /usr.
set -euo pipefail

deps=$1
groups=" ${*:2} "
table=$(dirname "$0")/packages.txt
compiler=${CROW_SET_CC:-gcc}
conda=$(command -v micromamba mamba conda | head -n 1 || true)
PATH=$PATH:/usr/sbin

say() { echo "set-up: $*" >&2; }
wanted() { [[ $groups == *" $1 "* ]]; }
compiles() { echo "${*:2}" | "$1" -fopenmp -fsyntax-only -x c - 2>/dev/null; }

present() {
    local name=${1#*:}
    case $1 in
    command:*) command -v "$name" >/dev/null ;;
    folder:*) [[ -d $name ]] ;;
    module:*) pkg-config --exists "$name" 2>/dev/null ;;
    header:*) compiles "$compiler" "#if !__has_include(<$name>)"$'\n#error\n#endif' ;;
    openmp:*) compiles clang "#include <$name>" ;;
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

link_prefix() {
    [[ -L $deps/$1 ]] || rm -rf "${deps:?}/$1"
    ln -sfn "$2" "$deps/$1"
}

# NAME KNOB FILE: links the folder that the user gave as KNOB, which must hold FILE.
take_given() {
    local given=CROW_SET_$2
    [[ ${!given:-} ]] || return 0
    if [[ ! -e ${!given}/$3 ]]; then
        say "$2=${!given} holds no $3"
        return 1
    fi
    local folder
    folder=$(realpath "${!given}")
    [[ $folder == "$(realpath "$deps/$1")" ]] || link_prefix "$1" "$folder"
}

has_prefix() { [[ -L $deps/$1 && -d $deps/$1 || -e $deps/$1/.whole ]]; }

# NAME SPECIFICATION...
from_conda() {
    [[ $conda ]] || return 1
    say "installing from conda-forge into $deps/$1: ${*:2}"
    rm -rf "${deps:?}/$1.old"
    if [[ -e $deps/$1 || -L $deps/$1 ]]; then mv "$deps/$1" "$deps/$1.old"; fi
    if "$conda" create --yes --prefix "$(realpath "$deps")/$1" --override-channels \
        --channel conda-forge "${@:2}" </dev/null >>"$deps/log" 2>&1; then
        touch "$deps/$1/.whole" && rm -rf "${deps:?}/$1.old"
        return
    fi
    rm -rf "${deps:?}/$1"
    if [[ -e $deps/$1.old ]]; then mv "$deps/$1.old" "$deps/$1"; fi
    say "that failed; $deps/log has the reason"
    return 1
}

# NAME PACKAGE...
from_debian() {
    { dpkg -s "${@:2}" &>/dev/null || apt_install "${@:2}"; } && link_prefix "$1" /usr
}

is_cuda_build() { compgen -G "$deps/libtorch/lib/libtorch_cuda.so*" >/dev/null; }
has_gpu() { nvidia-smi --list-gpus &>/dev/null; }

install_prefixes() {
    local for_cpu='2.14.*=cpu_mkl*' for_gpu='2.10.*=cuda*'
    [[ $HOSTTYPE == x86_64 ]] || for_cpu='2.14.*=cpu_generic*'
    local how="give LIBTORCH= the folder of a PyTorch, or put micromamba on PATH"

    if wanted cuda && ! is_cuda_build; then
        # The variable lets conda choose CUDA builds on a machine without the driver.
        CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9} from_conda libtorch "libtorch=$for_gpu" ||
            { say "there is no CUDA build of libtorch here; $how" && return 1; }
    fi
    if wanted torch && ! has_prefix libtorch; then
        from_conda libtorch "libtorch=$for_cpu" || from_debian libtorch libtorch-dev ||
            { say "there is no libtorch here; $how" && return 1; }
    fi
    if has_gpu && ! is_cuda_build; then
        say "this machine has a GPU; to train on it, add BACKEND=cuda once, which fetches libtorch"
    fi
    if wanted onednn && ! has_prefix onednn; then
        from_conda onednn 'onednn=3.13.*=omp*' || true
    fi
    if wanted python && ! has_prefix python; then
        from_conda python python=3.13 numpy scipy onnx onnxruntime safetensors pillow ||
            from_debian python python3-scipy python3-onnx python3-pil ||
            say "going on without Python; the tests against SciPy and ONNX Runtime will skip"
    fi
    if wanted peers && ! has_prefix peers; then
        local build=$for_cpu
        if has_gpu; then build=$for_gpu; fi
        from_conda peers "pytorch=$build" numpy optuna pillow ||
            from_debian peers python3-torch python3-optuna python3-pil ||
            { say "there is no PyTorch here; give PEERS= a Python prefix with it" && return 1; }
    fi
    if wanted lint && ! has_prefix ruff; then
        if command -v ruff >/dev/null; then
            link_prefix ruff "$(dirname "$(dirname "$(command -v ruff)")")"
        else
            from_conda ruff ruff || { say "there is no ruff here; install it, or micromamba" && return 1; }
        fi
    fi
}

# A process holds one libstdc++. libarchive would bring the system's, which is too old for conda's
# libraries, so the tools look first in runtime/, for the newest one.
link_runtime() {
    local newest
    newest=$(realpath -eq "$("$compiler" -print-file-name=libstdc++.so.6)" \
        "$deps"/{libtorch,onednn}/lib/libstdc++.so.6 | awk -F/ '{ print $NF "\t" $0 }' |
        sort -V | tail -n 1 | cut -f 2 || true)
    rm -f "$deps/runtime/libstdc++.so.6"
    for name in libtorch onednn; do
        if [[ $newest != /usr/lib/* && $newest -ef $deps/$name/lib/libstdc++.so.6 ]]; then
            ln -sfn "../$name/lib/libstdc++.so.6" "$deps/runtime/"
        fi
    done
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
    record found.mk "FOUND := ${found[*]}"
}

mkdir -p "$deps/ready" "$deps/runtime"
exec 9>"$deps/lock"
flock 9
if [[ $table -nt $deps/found.mk ]]; then rm -f "$deps"/ready/*; fi
take_given libtorch LIBTORCH include/ATen
take_given onednn ONEDNN include/oneapi/dnnl/dnnl.h
take_given python READERS bin/python3
take_given peers PEERS bin/python3
install_packages
install_prefixes
link_runtime
record_found
if [[ $table -nt $deps/found.mk ]]; then touch "$deps/found.mk"; fi
for group in $groups; do touch "$deps/ready/$group"; done

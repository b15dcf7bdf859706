# shellcheck shell=bash disable=SC2154
# Part of setup.sh. What Debian has only in an old version is a prefix under DEPS: a link to the
# folder that the user named, else an environment from conda-forge, else a link to /usr.

HOW_TO_GET_LIBTORCH="give LIBTORCH= the folder of a PyTorch, or put micromamba on PATH"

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

# PREFIX: whether its libtorch is 1.13 or later, which the back end needs.
is_recent_libtorch() {
    compiles "$cc" '#include <torch/version.h>
#if TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR < 113
#error
#endif' -I"$1/include" -I"$1/include/torch/csrc/api/include"
}

# A libtorch that is too old is unlinked, so that it cannot break the build of the other tools.
check_libtorch() {
    if [[ -L $deps/libtorch ]] && has_prefix libtorch && ! is_recent_libtorch "$deps/libtorch"; then
        say "the libtorch in $(realpath "$deps/libtorch") is older than 1.13; $HOW_TO_GET_LIBTORCH"
        rm "$deps/libtorch"
        return 1
    fi
}

# The tests use BATS_TEST_TMPDIR and --print-output-on-failure, which came with 1.4 and 1.5.
has_recent_bats() { [[ $(bats --version 2>/dev/null) =~ ^Bats\ (1\.([5-9]|[1-9][0-9])|[2-9]) ]]; }

is_cuda_build() { compgen -G "$deps/libtorch/lib/libtorch_cuda.so*" >/dev/null; }
has_gpu() { nvidia-smi --list-gpus &>/dev/null; }

install_prefixes() {
    local for_cpu='2.14.* cpu_mkl*' for_gpu='>=2.10,<2.15 cuda*'
    [[ $HOSTTYPE == x86_64 ]] || for_cpu='2.14.* cpu_generic*'

    if wanted cuda && ! is_cuda_build; then
        # The variable lets conda choose CUDA builds on a machine without the driver.
        CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9} from_conda libtorch "libtorch $for_gpu" ||
            { say "there is no CUDA build of libtorch here; $HOW_TO_GET_LIBTORCH" && return 1; }
    fi
    if wanted torch && ! has_prefix libtorch; then
        from_conda libtorch "libtorch $for_cpu" || from_debian libtorch libtorch-dev ||
            { say "there is no libtorch here; $HOW_TO_GET_LIBTORCH" && return 1; }
    fi
    check_libtorch
    if has_gpu && ! is_cuda_build; then
        say "this machine has a GPU; to train on it, add BACKEND=cuda once, which fetches libtorch"
    fi
    if wanted onednn && ! has_prefix onednn; then
        from_conda onednn 'onednn=3.13.*=omp*' || true
    fi
    if wanted python && ! has_prefix python; then
        from_conda python python numpy scipy onnx onnxruntime safetensors pillow ||
            from_debian python python3-scipy python3-onnx python3-pil ||
            say "going on without Python; the tests against SciPy and ONNX Runtime will skip"
    fi
    if wanted peers && ! has_prefix peers; then
        local build=$for_cpu
        if has_gpu; then build=$for_gpu; fi
        from_conda peers "pytorch $build" numpy optuna pillow ||
            from_debian peers python3-torch python3-optuna python3-pil ||
            { say "there is no PyTorch here; give PEERS= a Python prefix with it" && return 1; }
    fi
    if wanted test && ! has_prefix bats && ! has_recent_bats; then
        from_conda bats bats-core ||
            { say "the tests need bats 1.5 or later; install it, or micromamba" && return 1; }
    fi
    if wanted lint && ! has_prefix ruff; then
        if command -v ruff >/dev/null; then
            link_prefix ruff "$(dirname "$(dirname "$(command -v ruff)")")"
        else
            from_conda ruff ruff || { say "there is no ruff here; install it, or micromamba" && return 1; }
        fi
    fi
}

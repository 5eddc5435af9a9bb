#!/usr/bin/env bash
# Builds the program and the library with their kernels, and installs them: scripts/install.sh PREFIX
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/build.sh
. "$root/scripts/build.sh"

prefix=$(realpath -m "${1:?name a prefix, such as ~/.local}")
# An installation may serve other machines than this, so it always has the kernels.
export CORPUSCLE_CUDA_ARCH=${CORPUSCLE_CUDA_ARCH:-$(gpu_architecture)}
build corpuscle_completion corpuscle_engine
in_environment cmake --install "$root/build" --prefix "$prefix"

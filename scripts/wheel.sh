#!/usr/bin/env bash
# Builds a wheel that needs only NumPy, for Python 3.12 and later, and prints its path.
#
#   scripts/wheel.sh FOLDER
#
# It holds kernels for every card from Turing on, which take long to compile. CORPUSCLE_CUDA_ARCH
# names fewer, such as 90, or is none for a wheel that computes on the CPU alone.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/build.sh
. "$root/scripts/build.sh"
folder=$(readlink -m "${1:?Give the folder that is to get the wheel.}")

export CORPUSCLE_CUDA_ARCH=${CORPUSCLE_CUDA_ARCH:-75-real;80-real;90-real;100-real;120}
export CORPUSCLE_LINE_INFO=OFF # which would be most of each kernel's size
mkdir -p "$folder"
wheel=$(build_wheel)
cp "$wheel" "$folder/"
echo "$folder/${wheel##*/}"

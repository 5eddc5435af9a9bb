#!/usr/bin/env bash
# Builds the program and the tests with clang's sanitizers, without CUDA, and runs the tests.
#
#   scripts/sanitize.sh address [CATCH2 ARGUMENT...]    AddressSanitizer, leaks and UBSan, on all tests
#   scripts/sanitize.sh thread [CATCH2 ARGUMENT...]     ThreadSanitizer, on those that start threads
set -euo pipefail
root=$(readlink -f "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..")
# shellcheck source=scripts/build.sh
. "$root/scripts/build.sh"
kind=${1:?Give address or thread.}
shift
case $kind in
  address) checks="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-sanitize=float-cast-overflow" ;;
  thread) checks="-fsanitize=thread" ;;
  *) say "give address or thread, and not $kind" && exit 2 ;;
esac

ensure_environment main "$root/environment.yml"
ensure_environment fuzz "$root/fuzz/environment.yml"
clang=$root/.env/fuzz
folder=$root/build-$kind
target=$(uname -m)-conda-linux-gnu
flags="--target=$target --gcc-toolchain=$root/.env/main --sysroot=$root/.env/main/$target/sysroot"
flags+=" -O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS $checks"
[[ -f $folder/build.ninja ]] ||
  in_environment cmake -S "$root" -B "$folder" --preset cpu --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_COMPILER="$clang/bin/clang++" -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
in_environment ninja -C "$folder" corpuscle corpuscle_tests

ensure_ffmpeg
export PATH=$clang/bin:$PATH OMP_WAIT_POLICY=passive
export ASAN_OPTIONS=detect_stack_use_after_return=1:check_initialization_order=1:quarantine_size_mb=32:abort_on_error=1
export LSAN_OPTIONS=suppressions=$root/tests/sanitizers/leaks.txt:print_suppressions=0
export UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
export OMPI_MCA_memory=^patcher # Open MPI would overwrite the sanitizer's own mmap
export TSAN_OPTIONS=halt_on_error=1:abort_on_error=1
if [[ $kind == thread ]]; then
  export OMP_NUM_THREADS=1 # the sanitizer cannot see how OpenMP's library orders its threads
  export LP_NUM_THREADS=0  # nor how Mesa does: with 0 it draws on the calling thread
  (($# > 0)) || set -- -# '[base],[scene],[ranks]~[commands]~[window],[#ils_layer_test]'
fi
exec "$folder/corpuscle_tests" "$@"

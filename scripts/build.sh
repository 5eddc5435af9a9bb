# shellcheck shell=bash
# Builds in build/, with the tools of .env/main. Sourced with $root set to the checkout.

: "${root:?}"
# shellcheck source=scripts/environment.sh
. "$root/scripts/environment.sh"

# Of the oldest GPU here, as CMake writes it: 90 for compute capability 9.0. Without a GPU it is the
# oldest that is supported. Any later card can compile the PTX that comes with either.
gpu_architecture() {
  local oldest=75 newest=120 found
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sort -n | head -n 1) || true
  found=${found/./}
  [[ $found =~ ^[0-9]+$ ]] || found=$oldest
  echo $((found < oldest ? oldest : found > newest ? newest : found))
}

# Compiling the kernels takes minutes, so it waits until a driver could run them, or they are asked for.
wants_cuda() {
  if [[ ${CORPUSCLE_CUDA_ARCH:-} == none ]]; then
    echo OFF
  elif [[ -n ${CORPUSCLE_CUDA_ARCH:-} ]] || command -v nvidia-smi >/dev/null; then
    echo ON
  else
    echo OFF
  fi
}

# The environment is not activated: that is slow, and would set compiler flags for old processors.
in_environment() {
  local prefix=$root/.env/main
  env -u CFLAGS -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u NVCC_PREPEND_FLAGS -u CUDAARCHS -u CUDAHOSTCXX \
    PATH="$prefix/bin:$PATH" CONDA_PREFIX="$prefix" CCACHE_DIR="${CCACHE_DIR:-$root/.env/ccache}" \
    CXX="$prefix/bin/$(uname -m)-conda-linux-gnu-c++" CUDACXX="$prefix/bin/nvcc" "$@"
}

configure() {
  local stamp=$root/build/.configured wanted
  wanted="$(<"$root/.env/main/.installed") $(wants_cuda) ${CORPUSCLE_CUDA_ARCH:-} ${CORPUSCLE_WERROR:-}"
  wanted+=" ${CORPUSCLE_PYTHON:-}${CORPUSCLE_LINE_INFO:-}"
  [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return
  say "configuring the build"
  in_environment cmake -S "$root" --preset default --fresh --log-level=WARNING -Wno-unused-cli \
    -DCORPUSCLE_CUDA="$(wants_cuda)" \
    -DCMAKE_CUDA_ARCHITECTURES="${CORPUSCLE_CUDA_ARCH:-$(gpu_architecture)}" \
    -DCORPUSCLE_WERROR="${CORPUSCLE_WERROR:-OFF}" \
    -DCORPUSCLE_LINE_INFO="${CORPUSCLE_LINE_INFO:-ON}" \
    -DPython_EXECUTABLE="${CORPUSCLE_PYTHON:-$root/.env/main/bin/python}" \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache >&2 || return
  echo "$wanted" >"$stamp"
}

build() { # TARGET...
  ensure_environment main "$root/environment.yml" && configure || return
  # Progress shows only while there is something to compile, and never on standard output.
  in_environment ninja -C "$root/build" "$@" |
    sed -u '/^ninja: \(Entering\|no work\)/d; /Re-checking globbed/d' >&2
  return "${PIPESTATUS[0]}"
}

# Builds the wheel in build/wheel, and prints its path.
build_wheel() {
  local made=$root/build/wheel
  ensure_environment main "$root/environment.yml" || return
  rm -rf "$made"
  (cd "$root" && in_environment python -m hatchling build --target wheel --directory "$made") >&2 || return
  echo "$made"/*.whl
}

# It has an environment of its own, since it brings many libraries. Without it, all but movies work.
ensure_ffmpeg() {
  [[ $(ffmpeg -hide_banner -encoders 2>/dev/null) == *libx264* ]] && return
  ensure_environment ffmpeg "$root/scripts/ffmpeg.yml" || say "ffmpeg could not be installed, so movies cannot be saved"
  # Only ffmpeg comes before the PATH's own programs, and not all that its environment holds.
  [[ -x $root/.env/ffmpeg/bin/ffmpeg ]] || return 0
  mkdir -p "$root/.env/ffmpeg/alone" && ln -sf ../bin/ffmpeg "$root/.env/ffmpeg/alone/"
  export PATH=$root/.env/ffmpeg/alone:$PATH:$root/.env/ffmpeg/bin
}

# Where no driver offers OpenGL 4.5, installs Mesa's software one and points this shell at it.
ensure_opengl() {
  local has_driver=$root/build/.has-opengl mesa=$root/.env/mesa
  [[ -f $has_driver ]] && return
  if "$root/build/corpuscle" devices --backend cpu >/dev/null 2>&1; then
    touch "$has_driver"
    return
  fi
  say "no OpenGL 4.5 driver was found, so drawing uses software OpenGL"
  ensure_environment mesa "$root/scripts/software-opengl.yml" || return
  local library=$mesa/lib/libEGL_mesa.so.0
  printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "%s"}}\n' "$library" >"$mesa/vendor.json"
  export __EGL_VENDOR_LIBRARY_FILENAMES=$mesa/vendor.json EGL_LOG_LEVEL=fatal
  # Two versions of Mesa resize the index of a shared shader cache under each other, and crash.
  export MESA_SHADER_CACHE_DISABLE=true
}

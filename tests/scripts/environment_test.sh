#!/usr/bin/env bash
# Tests how ./run chooses a GPU architecture and gets a package manager. Downloads come from a server
# of its own on the loopback address.
set -euo pipefail
checkout=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..

if ! command -v python3 >/dev/null || ! command -v curl >/dev/null; then
  echo "SKIPPED: testing the download of micromamba needs python3 and curl."
  exit 0
fi

scratch=$(mktemp -d)
mkdir "$scratch/releases" "$scratch/bin"
python3 -u -m http.server 0 --bind 127.0.0.1 --directory "$scratch/releases" >"$scratch/server.log" 2>&1 &
server=$!
trap 'kill "$server"; rm -rf "$scratch"' EXIT
until port=$(grep -om1 'port [0-9]*' "$scratch/server.log"); do
  kill -0 "$server"
  sleep 0.05
done

# A PATH with no package manager on it.
for tool in bash chmod curl dirname head mkdir mv rm sha256sum sort uname; do ln -s "$(command -v "$tool")" "$scratch/bin"; done

# Stands in for a package manager: it notes how it was called, and makes the prefix.
cat >"$scratch/manager" <<'MANAGER'
#!/bin/sh
echo "${0##*/} $*" >>"$root/calls"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2"
MANAGER
chmod +x "$scratch/manager"

install_into() { # CHECKOUT: prints what the user would see, and gives the exit status
  mkdir -p "$scratch/$1"
  # shellcheck disable=SC2016 # the inner shell expands these
  env -i PATH="$scratch/bin" root="$scratch/$1" CORPUSCLE_MICROMAMBA_URL="http://127.0.0.1:${port#port }" \
    bash -euo pipefail -c '. "$0/scripts/environment.sh"; ensure_environment main "$0/environment.yml"' "$checkout" 2>&1
}

expect() { # WHAT COMMAND...
  "${@:2}" || { echo "FAILED: $1" && exit 1; }
  echo "ok: $1"
}

said=$(install_into unreachable) || said+=" [failed]"
expect "without a download, it says how to install one" grep -qz 'Install one.*\[failed\]' <<<"$said"

for platform in linux-64 linux-aarch64; do
  cp "$scratch/manager" "$scratch/releases/micromamba-$platform"
  printf '%064d' 0 >"$scratch/releases/micromamba-$platform.sha256"
done
said=$(install_into tampered) || said+=" [failed]"
expect "a wrong checksum is refused" grep -qz 'does not match its checksum.*\[failed\]' <<<"$said"
expect "and nothing of the download is kept or run" test -z "$(find "$scratch/tampered" -type f)"

read -r digest _ < <(sha256sum <"$scratch/manager")
for file in "$scratch"/releases/*.sha256; do printf '%s' "$digest" >"$file"; done
install_into verified >/dev/null
expect "a verified micromamba makes the environment" grep -q "^micromamba create .*verified/.env/main" "$scratch/verified/calls"
install_into verified >/dev/null
expect "a second start installs nothing" test "$(wc -l <"$scratch/verified/calls")" = 1

cp "$scratch/manager" "$scratch/bin/conda"
install_into with-conda >/dev/null
expect "an installed conda is used" grep -q '^conda env create' "$scratch/with-conda/calls"
expect "and then nothing is fetched" test ! -e "$scratch/with-conda/.env/bin"

architecture_for() { # WHAT_NVIDIA_SMI_PRINTS
  printf '#!/bin/sh\nprintf "%s"\n' "$1" >"$scratch/bin/nvidia-smi"
  chmod +x "$scratch/bin/nvidia-smi"
  # shellcheck disable=SC2016 # the inner shell expands these
  env -i PATH="$scratch/bin" root="$checkout" bash -euo pipefail -c '. "$root/scripts/build.sh"; gpu_architecture'
}
expect "it builds for the GPU that it finds" test "$(architecture_for '9.0\n')" = 90
expect "or for the older of two" test "$(architecture_for '12.0\n8.6\n')" = 86
expect "or for the oldest supported" test "$(architecture_for 'No devices were found\n')" = 75

cuda_with() { # VARIABLE=VALUE...
  # shellcheck disable=SC2016 # the inner shell expands these
  env -i PATH="$scratch/bin" root="$checkout" "$@" bash -euo pipefail -c '. "$root/scripts/build.sh"; wants_cuda'
}
expect "a driver brings the kernels" test "$(cuda_with)" = ON
rm "$scratch/bin/nvidia-smi"
expect "as does naming an architecture" test "$(cuda_with CORPUSCLE_CUDA_ARCH=86)" = ON
expect "and nothing else does" test "$(cuda_with)" = OFF

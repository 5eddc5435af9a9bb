#!/usr/bin/env bash
# Builds the Python package, with all its libraries, as the folder build/python/stage/corpuscle.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/build.sh
. "$root/scripts/build.sh"
python=${CORPUSCLE_PYTHON:-$root/.env/main/bin/python}

if [[ -n ${CORPUSCLE_PYTHON:-} ]] &&
  ! "$python" -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null; then
  say "the headers of $python are missing. Install its development package, or use Python 3.12 or later."
  exit 1
fi
build corpuscle_python
suffix=.abi3.so
[[ -z ${CORPUSCLE_PYTHON:-} ]] || suffix=$("$python" -c 'import sysconfig; print(sysconfig.get_config_var("EXT_SUFFIX"))')
stage=$root/build/python/stage
mkdir -p "$stage/corpuscle"
rm -rf "$stage"/corpuscle/{*.py,*.pyi,__pycache__}
cp "$root"/python/corpuscle/{*.py,py.typed} "$stage/corpuscle/"
in_environment python "$root/packaging/bundle.py" "$root/build/python/_core$suffix" "$stage/corpuscle"

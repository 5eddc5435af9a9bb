#!/usr/bin/env bash
# Builds the manual into a searchable site in build/site, and prints the path of its first page.
# A broken link is an error.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/environment.sh
. "$root/scripts/environment.sh"

folder=$root/build/site
ensure_environment site "$root/scripts/site.yml"
NO_MKDOCS_2_WARNING=1 "$root/.env/site/bin/mkdocs" build --strict --config-file "$root/mkdocs.yml" --site-dir "$folder"
echo "$folder/index.html"

#!/usr/bin/env bash
# Builds the manual into a site with MkDocs. A broken link is an error.
#
#   scripts/site.sh          writes it to build/site, for any web server
#   scripts/site.sh serve    serves it on this machine, since its search does not work from a file
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/environment.sh
. "$root/scripts/environment.sh"

ensure_environment site "$root/scripts/site.yml"
NO_MKDOCS_2_WARNING=1 exec "$root/.env/site/bin/mkdocs" "${1:-build}" --strict --config-file "$root/mkdocs.yml" "${@:2}"

# shellcheck shell=bash
# Installs conda environments inside the checkout. Sourced with $root set to the checkout.

: "${root:?}"
micromamba_releases=${CORPUSCLE_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/latest/download}

say() { printf 'corpuscle: %s\n' "$*" >&2; }

download() { # URL FILE
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 20 --output "$2" "$1"
  else
    wget --quiet --timeout 20 --output-document "$2" "$1"
  fi
}

fetch_micromamba() { # FILE
  local platform=linux-64 part=$1.part wanted found
  [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
  local url=$micromamba_releases/micromamba-$platform
  say "fetching micromamba from $url"
  mkdir -p "$(dirname "$1")"
  if download "$url" "$part" && download "$url.sha256" "$part.sha256"; then
    read -r wanted _ <"$part.sha256" || true # the file need not end its line
    read -r found _ < <(sha256sum <"$part")
    if [[ $found == "$wanted" ]]; then
      chmod +x "$part" && mv "$part" "$1"
    else
      say "the download does not match its checksum, so it was thrown away"
    fi
  fi
  rm -f "$part" "$part.sha256"
  [[ -x $1 ]] && return
  say "micromamba, mamba or conda is needed, and micromamba could not be fetched."
  say "Install one, as https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html shows, and run this again."
  return 1
}

find_package_manager() {
  local name own=$root/.env/bin/micromamba
  for name in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" "$own"; do
    command -v "$name" && return
  done
  fetch_micromamba "$own" && echo "$own"
}

# Makes .env/NAME hold what FILE lists. It is quick when it already does. An environment holds its
# own path, so it is also made again when the checkout has moved.
ensure_environment() { # NAME FILE
  local prefix=$root/.env/$1 manager wanted
  wanted="$prefix $(sha256sum <"$2")"
  [[ -f $prefix/.installed && $(<"$prefix/.installed") == "$wanted" ]] && return
  manager=$(find_package_manager) || return
  say "installing ${2#"$root"/} into .env/$1"
  rm -rf "$prefix"
  case ${manager##*/} in
    micromamba)
      MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$root/.env/cache} \
        "$manager" create --yes --quiet --prefix "$prefix" --file "$2"
      ;;
    *) CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env create --quiet --prefix "$prefix" --file "$2" ;;
  esac >&2 || return
  echo "$wanted" >"$prefix/.installed"
}

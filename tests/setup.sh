# shellcheck shell=bash
# What examples/run, tests/run and .ci/run share. Source it from the top of the source tree.

# Installs those of the Debian packages that are missing, where we may. Fails where we may not.
install_packages() {
  local package missing=() as_root=()
  command -v dpkg-query >/dev/null || return 1
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return 1
    as_root=(sudo)
  fi
  echo "Installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq || true # One broken source need not stop the others.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Makes the venv $1 if it is not there, and installs the remaining arguments into it once.
pip_install() {
  local venv=$1 done_marker
  shift
  done_marker="$venv/installed-$(cksum <<<"$*" | cut -d' ' -f1)"
  [[ -f $done_marker ]] && return
  if [[ ! -x $venv/bin/pip ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv || {
      echo "This needs Python with its venv module. Fix: sudo apt install python3-venv" >&2
      return 1
    }
    python3 -m venv "$venv"
  fi
  echo "Installing with pip into $venv: $*"
  "$venv/bin/pip" install --quiet "$@"
  touch "$done_marker"
}

has_cmake() {
  local version
  version=$(cmake --version 2>/dev/null | sed -n '1s/.* //p')
  [[ -n $version && $(printf '3.24\n%s\n' "$version" | sort -V | head -n 1) == 3.24 ]]
}

# Provides CMake, a build tool and the libraries. Arguments are further packages.
prepare_build() {
  local tools=()
  has_cmake || tools+=(cmake)
  command -v ninja >/dev/null || command -v make >/dev/null || tools+=(ninja-build)
  install_packages "${tools[@]}" libfmt-dev nlohmann-json3-dev "$@" ||
    echo "Cannot install packages here, so CMake will download the libraries that are missing."
  if ! has_cmake || ! { command -v ninja || command -v make; } >/dev/null; then
    pip_install build/tools cmake ninja
    PATH="$PWD/build/tools/bin:$PATH"
  fi
  export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
  if command -v ninja >/dev/null; then
    export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
  fi
}

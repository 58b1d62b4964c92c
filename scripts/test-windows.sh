#!/usr/bin/env bash
# `make test-windows`: runs pytest on a Windows build of Python, under wine.
#
#   scripts/test-windows.sh FOLDER [PYTEST ARGUMENTS]
#
# The first run puts that Python and wine's own files in FOLDER, and later runs use them again.
set -euo pipefail

folder=$(realpath -m "${1:?Give a folder for the Windows Python.}")
shift
cd "$(dirname "$0")/.."
version=3.11

export WINEPREFIX="$folder/prefix" WINEDEBUG=-all LANG=C.UTF-8
export WINEPATH="Z:$folder/python;Z:$folder/python/Library/bin"
export WINEDLLOVERRIDES="mscoree,mshtml=" # or wine offers to download .NET and a browser

need() {
  if ! command -v "$1" >/dev/null; then
    echo "This needs $1. Install $2." >&2
    exit 2
  fi
}

install_python() {
  need micromamba "micromamba"
  micromamba create --yes --quiet --root-prefix "$folder/mamba" --prefix "$folder/python" \
    --platform win-64 --channel conda-forge "python=$version"
  # Windows ignores case, and would find this folder when it looks for Lib.
  rm -rf "$folder/python/lib"
  wineboot --init
  wine winecfg -v win10
}

# Extensions written in Rust get random bytes from a DLL that wine 8 does not have. This builds
# one that passes the call on to an older Windows function.
add_random_bytes_dll() {
  local tools=x86_64-w64-mingw32
  printf '%s\n' "LIBRARY bcryptprimitives.dll" EXPORTS "ProcessPrng = advapi32.SystemFunction036" \
    >"$folder/forward.def"
  "$tools-as" -o "$folder/nothing.o" /dev/null
  "$tools-ld" --shared --entry 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" \
    "$folder/nothing.o" "$folder/forward.def"
}

# pip reads a pin's conditions as they hold on this system, so the Windows ones are settled here.
install_packages() {
  sed -e "/python_full_version >=/d" -e "s/ ;.*//" requirements-dev.txt >"$folder/pins.txt"
  "${PYTHON:-python3}" -m pip install --quiet --upgrade --no-deps --only-binary :all: \
    --platform win_amd64 --python-version "$version" \
    --target "$folder/python/Lib/site-packages" --requirement "$folder/pins.txt"
  cp requirements-dev.txt "$folder/"
}

need wine "wine (on Debian: wine and wine64)"
if [ ! -e "$folder/ready" ]; then
  need x86_64-w64-mingw32-ld "the MinGW linker (on Debian: binutils-mingw-w64-x86-64)"
  echo "Setting up $folder (once, a few minutes)"
  mkdir -p "$folder"
  install_python
  add_random_bytes_dll
  touch "$folder/ready"
fi
cmp --silent requirements-dev.txt "$folder/requirements-dev.txt" || install_packages

# A player's Windows has neither of these set, and they would hide mistakes of encoding.
unset PYTHONUTF8 PYTHONIOENCODING
# Windows Python can use a Linux pipe, but not a Linux terminal or file.
true | PYTHONPATH="Z:$PWD" wine "$folder/python/python.exe" -m pytest -q "$@" 2>&1 | cat

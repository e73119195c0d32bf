#!/usr/bin/env bash
# Windows' CPython under Wine, on this checkout's code. Needs wine, micromamba and uv.
#
#   wine.sh setup             make the folder, or bring its libraries up to date
#   wine.sh python ARGS...    become python.exe ARGS
#   wine.sh run PROGRAM...    become another Windows program
#   wine.sh stop              end all that runs in the prefix
#   wine.sh offline ARGS...   python.exe ARGS, with loopback alone and a new prefix; needs root
#
# TABLEE_WINE names the folder (by default .venv/wine). A WINEPREFIX that does not exist yet is
# copied from the folder's own. Wine's server makes the sockets, in the network namespace where it
# started, so each host of a private LAN needs its own prefix.
set -euo pipefail

usage() { sed -n '2,12s/^# \?//p' "$0" >&2; exit 2; }
(($# >= 1)) || usage
verb=$1
shift

script=$(realpath "$0")
checkout=${script%/tests/*}
folder=$(realpath -m "${TABLEE_WINE:-$checkout/.venv/wine}")
python=$folder/python template=$folder/prefix
export WINEPREFIX=${WINEPREFIX:-$template} WINEDEBUG=${WINEDEBUG:--all}
export WINEPATH="Z:$python;Z:$python/Library/bin"
# Without these libraries, Wine downloads nothing and opens no dialog.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
# Wine reads file names and arguments in the locale's encoding.
export LC_CTYPE=C.UTF-8

install_python() {
    micromamba create -qy --platform win-64 -p "$python" --override-channels \
        -c conda-forge python=3.11
    rm -rf "$python/lib" # Made for Linux, it would hide Lib from Windows.
}

install_libraries() {
    local site=$python/Lib/site-packages
    uv pip install -q --target "$site" --link-mode copy --only-binary :all: --no-binary tablee \
        --python-platform windows --python-version 3.11 "${checkout}[test]"
    # Wine's console claims to obey escape sequences and does not, so use the older console API.
    sed -i 's/return result == 1/return False/' \
        "$site"/prompt_toolkit/{input/win32,output/windows10}.py
}

make_template() {
    WINEPREFIX=$template wine winecfg -v win10
    WINEPREFIX=$template wineserver -w
    python3 "$checkout/tests/windows/random_dll.py" \
        "$template/drive_c/windows/system32/bcryptprimitives.dll"
}

# The system's own folder, which is most of a prefix's 700 MB, is shared.
copy_template() {
    mkdir -p "$WINEPREFIX"
    tar -C "$template" --exclude ./drive_c/windows -c . | tar -C "$WINEPREFIX" -x
    ln -s "$template/drive_c/windows" "$WINEPREFIX/drive_c/windows"
}

run() {
    if [[ ! -e $python/python.exe ]]; then
        echo "wine.sh: there is no Python in $folder; run \`$0 setup\` first" >&2
        exit 1
    fi
    [[ -e $WINEPREFIX ]] || copy_template
    # Wine 8.0 gives Python a bad handle for output that goes straight to a file.
    [[ ! -f /dev/stdout ]] || exec > >(cat)
    [[ ! -f /dev/stderr ]] || exec 2> >(cat >&2)
    exec wine "$@"
}

case $verb in
setup)
    mkdir -p "$folder"
    [[ -e $python/python.exe ]] || install_python
    install_libraries
    [[ -e $template/system.reg ]] || make_template
    ;;
python)
    # The code comes from the checkout, so that a change needs no new setup.
    export PYTHONPATH="Z:$checkout/protocol;Z:$checkout/node;Z:$checkout/cli"
    run "$python/python.exe" "$@"
    ;;
run) run "$@" ;;
stop) wineserver -k || true ;;
offline)
    scratch=$(mktemp -d)
    export WINEPREFIX=$scratch/prefix
    trap 'wineserver -k || true; wineserver -w; rm -rf "$scratch"' EXIT
    unshare --net sh -c 'ip link set lo up && exec bash "$@"' sh "$script" python "$@"
    ;;
*) usage ;;
esac

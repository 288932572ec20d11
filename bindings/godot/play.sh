#!/usr/bin/env bash
# play.sh BUILD_DIR PACKAGE_DIR [GODOT_OPTIONS...] plays the demo in a window, among bots.
set -euo pipefail
if (($# < 2)) || [[ ! -x $1/bin/ambit-server ]]; then
    echo "usage: $0 BUILD_DIR PACKAGE_DIR [GODOT_OPTIONS...]" >&2
    exit 2
fi
bin=$(cd "$1/bin" && pwd)
"$(dirname "$0")/build.sh" "$2"
source "$(dirname "$0")/project.sh"

make_project demo
serve "$bin/ambit-server" --set world.map="$root/config/maps/arena.tmj"
# The bots end by themselves when the server stops.
"$bin/ambit-sim" --server "$url" --scenario combat --bots 30 --no-referee >bots.log 2>&1 &
"$godot" --path demo "${@:3}" -- "$url"

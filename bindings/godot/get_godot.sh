# shellcheck shell=bash
# Sourcing this sets `godot` to the program that $GODOT names, or else to Debian unstable's, which
# it unpacks in build/godot/engine the first time. Delete that folder to get the newest.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
engine=$root/build/godot/engine
# Godot's name for it.
architecture=$(uname -m | sed s/aarch64/arm64/)

# Unstable's programs need a newer C library than the system's, so its own loader starts them. They
# still find the system's graphics drivers.
write_launcher() {
    cat >"$engine/launch.new" <<'LAUNCH'
#!/bin/sh
libraries=$(echo "$(dirname "$0")"/root/usr/lib/*-linux-gnu)
exec "$libraries"/ld-linux*.so.* --library-path "$libraries:$libraries/pulseaudio" "$@"
LAUNCH
    cat >"$engine/godot" <<'GODOT'
#!/bin/sh
exec "$(dirname "$0")/launch" "$(dirname "$0")/root/usr/bin/godot" "$@"
GODOT
    chmod +x "$engine/launch.new" "$engine/godot"
    mv "$engine/launch.new" "$engine/launch"
}

if [[ -n ${GODOT:-} ]]; then
    if ! godot=$(command -v "$GODOT"); then
        echo "GODOT is \"$GODOT\", which is not a program" >&2
        exit 1
    fi
    godot=$(realpath -s "$godot")
else
    godot=$engine/godot
    if [[ ! -x $engine/launch ]]; then
        echo "Getting Godot from Debian unstable"
        source "$root/tests/support/private_apt.sh"
        rm -rf "$engine"
        private_apt_open "$engine/apt" unstable "$(dpkg --print-architecture)" deb
        private_apt_unpack "$engine/apt" "$engine/root" godot godot-template-release
        rm -rf "$engine/apt"
        write_launcher
    fi
fi

# shellcheck shell=bash
# What check.sh and play.sh share. Sourcing it finds Godot, and moves to a temporary folder.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$here/get_godot.sh"
source "$root/tests/support/scripts.sh"

# make_project NAME copies one of the projects here to the temporary folder, unzips the packaged
# addon in it, and has the editor import it.
make_project() {
    cp -r "$here/$1" "$1"
    (cd "$1" && cmake -E tar xf "$root/build/packages/ambit-godot.zip")
    # Godot 4.5 and 4.6 crash on leaving a headless import in which they first meet any extension.
    mkdir "$1/.godot"
    echo res://addons/ambit/ambit.gdextension >"$1/.godot/extension_list.cfg"
    quietly "$godot" --headless --path "$1" --import
}

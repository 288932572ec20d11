# shellcheck shell=bash
# Downloads from Debian what the system's apt does not offer: sources, another architecture or
# another suite. It uses the system's mirrors, needs no root, and changes nothing outside a folder.

# private_apt_open FOLDER SUITE ARCHITECTURE deb|deb-src fetches the lists of packages into FOLDER.
private_apt_open() {
    local suite=$2 architecture=$3 type=$4 folder mirrors
    mkdir -p "$1"/{lists/partial,cache/archives/partial,none}
    folder=$(realpath "$1")
    # shellcheck disable=SC2016 # These are apt's variables.
    mirrors=$(apt-get indextargets --format '$(REPO_URI) $(CODENAME)' 'Origin: Debian' | sort -u)
    if [[ -z $mirrors ]]; then
        echo "apt knows no mirror of Debian. Run 'apt-get update' on a Debian system." >&2
        return 1
    fi
    # The system's own suite comes with its updates. Any other comes from the main mirror.
    {
        grep -E " $suite(-updates|-security)?\$" <<<"$mirrors" ||
            awk -v suite="$suite" '$2 !~ /-/ { print $1, suite; exit }' <<<"$mirrors"
    } | sed "s|.*|$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] & main|" \
        >"$folder/sources.list"
    : >"$folder/status"
    cat >"$folder/apt.conf" <<CONF
Dir::State "$folder";
Dir::State::status "$folder/status";
Dir::Cache "$folder/cache";
Dir::Etc::SourceList "$folder/sources.list";
Dir::Etc::SourceParts "$folder/none";
Dir::Etc::Preferences "$folder/none/preferences";
Dir::Etc::PreferencesParts "$folder/none";
APT::Architecture "$architecture";
APT::Install-Recommends "false";
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
#clear APT::Architectures;
#clear APT::Default-Release;
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
CONF
    private_apt "$folder" update --error-on=any
}

# private_apt FOLDER ARGUMENTS... runs apt-get on an opened folder.
private_apt() {
    apt-get -qq -c "$1/apt.conf" "${@:2}"
}

# private_apt_unpack FOLDER ROOT PACKAGE... unpacks packages, and all that they depend on, in ROOT.
private_apt_unpack() {
    local package
    private_apt "$1" install --download-only "${@:3}" >/dev/null
    mkdir -p "$2"
    for package in "$1"/cache/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$2"
    done
}

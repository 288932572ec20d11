# shellcheck shell=bash
# Writes the .meta files of a Unity package. Unity cannot add them to one that comes from a tarball,
# and ignores any file that lacks one.

# plugin_importer EDITOR_OS BUILD_TARGET lets a native library load on that 64-bit system alone.
plugin_importer() {
    local target enabled cpu
    cat <<END
PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  isOverridable: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: $1
END
    for target in Linux64 OSXUniversal Win Win64; do
        enabled=0 cpu=None
        [[ $target != "$2" ]] || enabled=1 cpu=x86_64
        cat <<END
  - first:
      Standalone: $target
    second:
      enabled: $enabled
      settings:
        CPU: $cpu
END
    done
}

importer_of() {
    if [[ -d $1 ]]; then
        printf 'folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n'
        return
    fi
    case $1 in
    Plugins/linux-x64/*) plugin_importer Linux Linux64 ;;
    Plugins/win-x64/*) plugin_importer Windows Win64 ;;
    *.cs) printf 'MonoImporter:\n  serializedVersion: 2\n  executionOrder: 0\n' ;;
    *.asmdef) printf 'AssemblyDefinitionImporter:\n  externalObjects: {}\n' ;;
    package.json) printf 'PackageManifestImporter:\n  externalObjects: {}\n' ;;
    *.md) printf 'TextScriptImporter:\n  externalObjects: {}\n' ;;
    *) printf 'DefaultImporter:\n  externalObjects: {}\n' ;;
    esac
}

# write_metas PACKAGE_NAME works in the current folder. A GUID depends only on the package's name
# and the file's path, so a user's scenes keep their references from one release to the next. Unity
# skips a folder whose name ends in ~, but copies a sample out of one with its .meta files.
write_metas() {
    local path paths
    mapfile -t paths < <(find . -mindepth 1 -path ./Licenses~ -prune -o ! -name '*~' -printf '%P\n')
    for path in "${paths[@]}"; do
        {
            echo "fileFormatVersion: 2"
            echo "guid: $(md5sum <<<"$1/$path" | cut -c 1-32)"
            importer_of "$path"
        } >"$path.meta"
    done
}

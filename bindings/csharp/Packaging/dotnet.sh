# shellcheck shell=bash
# What the C# scripts share: where things are, and a dotnet that stays offline and leaves no server.

csharp=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
root=$(cd "$csharp/../.." && pwd)
built=$root/build/csharp

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=1
export DOTNET_CLI_USE_MSBUILD_SERVER=0 MSBUILDDISABLENODEREUSE=1
export DOTNET_CLI_HOME=$built/home NUGET_PACKAGES=$built/home/packages
# MSBuild reads these as properties.
export UseSharedCompilation=false NuGetAudit=false MSBuildEnableWorkloadResolver=false
mkdir -p "$DOTNET_CLI_HOME"

# build PROJECT [ARGUMENTS...]
build() {
    dotnet build --configuration Release --verbosity quiet -maxcpucount:1 "$@"
}

# on dotnet|mono PROGRAM [ARGUMENTS...] runs a netstandard2.1 program, which names no runtime.
on() {
    if [[ $1 == dotnet ]]; then
        dotnet exec --runtimeconfig "$csharp/Packaging/net8.runtimeconfig.json" "${@:2}"
    else
        mono --debug "${@:2}"
    fi
}

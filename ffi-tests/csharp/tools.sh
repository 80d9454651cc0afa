# Compiles and runs C# 9 on Mono and on .NET. Source it from the repository's root.
source .ci/lib.sh
need_debian mono-runtime libmono-system-core4.0-cil libmono-system-numerics4.0-cil
need_conda dotnet dotnet-sdk=10
export DOTNET_ROOT="$TOOLS/dotnet/lib/dotnet"
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
dotnet="$DOTNET_ROOT/dotnet"
source bindings/csharp/generator/python.sh
target="$(realpath -m "${CARGO_TARGET_DIR:-target}")"
built="$target/debug"
core=(bindings/csharp/Sonotrace/*.cs bindings/csharp/Sonotrace/Generated/*.cs)

# prepare NAME: builds the library, and the FMOD mock in an empty directory, $out.
prepare() {
    out="$target/bindings/$1"
    rm -rf "$out"
    mkdir -p "$out"
    build_test_library
    cc -O1 -shared -fPIC -pthread ffi-tests/fmod/stand_in.c -o "$out/libfmodstudio.so"
    export LD_LIBRARY_PATH="$built:$out"
}

# samples_of PAGE: writes each of its C# blocks to a file in $out.
samples_of() {
    awk -v to="$out/sample-" '/^```/ { file = /csharp/ ? to (++count) ".cs" : ""; next } file { print > file }' "$1"
}

csc() {
    "$dotnet" "$DOTNET_ROOT"/sdk/*/Roslyn/bincore/csc.dll -nologo -noconfig -nostdlib -langversion:9 -warn:9999 \
        -warnaserror -optimize -debug:portable "$@"
}

# for_mono FILE ARGUMENT...
for_mono() {
    csc -define:MONO -r:/usr/lib/mono/4.5/{mscorlib,System,System.Core,System.Numerics}.dll \
        -target:"$([[ $1 = *.exe ]] && echo exe || echo library)" -out:"$1" "${@:2}"
}

# for_dotnet NAME.dll ARGUMENT...: a program.
for_dotnet() {
    local references=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll)
    csc "${references[@]/#/-r:}" -out:"$1" "${@:2}"
    echo '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}' >"${1%.dll}.runtimeconfig.json"
}

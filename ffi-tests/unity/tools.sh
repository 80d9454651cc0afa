# Assembles the Unity package and compiles it against the mocks. Source it from the repository's root.
source ffi-tests/csharp/tools.sh
mocks=ffi-tests/unity/mocks
unity_symbols=(UNITY_5_3_OR_NEWER)

# assemble_package NAME LIBRARY...: writes $out/NAME with empty files as its libraries.
assemble_package() {
    local library
    for library in "${@:2}"; do install -D /dev/null "$out/$1-libraries/$library"; done
    bindings/unity/assemble "$out/$1" "$out/$1-libraries"
}

# compile_package PACKAGE_DIRECTORY OUTPUT_DIRECTORY SYMBOL...: compiles the assemblies that OUTPUT_DIRECTORY lacks.
compile_package() {
    local assembly argument_lines arguments
    for assembly in Core Runtime Fmod Editor FmodEditor; do
        argument_lines="$("$python" ffi-tests/unity/compiler_arguments.py "$1/$assembly" "$2" "${unity_symbols[@]}" "${@:3}")"
        mapfile -t arguments <<<"$argument_lines"
        [ -z "$argument_lines" ] || [ -f "${arguments[0]}" ] || for_mono "${arguments[@]}"
    done
}

# compile_player PACKAGE_DIRECTORY FILE ARGUMENT...: one assembly with the mocks, so that tests can use internal types.
compile_player() {
    mkdir -p "$(dirname "$2")"
    for_mono "$2" -unsafe "${unity_symbols[@]/#/-define:}" -define:SONOTRACE_PHYSICS_2D -recurse:"$1"/{Core,Runtime,Fmod}/'*.cs' \
        "$mocks"/{engine,fmod}/*.cs ffi-tests/csharp/{FmodMock,Harness}.cs "${@:3}"
}

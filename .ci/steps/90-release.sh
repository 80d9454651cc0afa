# The archives, used as a user would use them: outside the checkout, on Linux and under Wine.
source release/cross.sh
need_debian cmake unzip wine wine64 g++-mingw-w64-x86-64-win32 mono-runtime mono-mcs libmono-system-core4.0-cil
need_conda actionlint actionlint shellcheck
PATH="$TOOLS/actionlint/bin:$PATH" actionlint
"$TOOLS/actionlint/bin/shellcheck" -x -s bash release/* .ci/{bindings,header,lib.sh,run,sanitize} .ci/steps/* \
    bindings/unity/assemble bindings/unreal/generate-null-library ffi-tests/*/{run,speed/run} ffi-tests/unity/check_publish

release/build
temp_directory="$(mktemp -d)"
trap 'rm -rf "$temp_directory"' EXIT
unzip -q "dist/sonotrace-sdk-$VERSION.zip" -d "$temp_directory"
unzip -q "dist/sonotrace-unreal-$VERSION.zip" -d "$temp_directory"
tar -C "$temp_directory" -xzf dist/*.tgz
sdk="$temp_directory/sonotrace-sdk-$VERSION"

for unpacked in "$sdk" "$temp_directory/Sonotrace" "$temp_directory/package"; do
    for file in libsonotrace.so sonotrace.dll LICENSE.md RUST-NOTICES.html; do
        find "$unpacked" -name "$file" -size +0 | grep -q . || { echo "$unpacked lacks $file" >&2; exit 1; }
    done
    for crate in $(cargo tree -p sonotrace --edges normal,no-proc-macro --prefix none | tail -n +2 | cut -d' ' -f1); do
        grep -q "^## $crate " "$unpacked/THIRD-PARTY-NOTICES.md" || { echo "$unpacked does not credit $crate" >&2; exit 1; }
    done
done

mcs -warnaserror -out:"$temp_directory/rules.exe" ffi-tests/unreal/BuildRules.cs "$temp_directory"/Sonotrace/Source/{*,*/*}/*.Build.cs
mono "$temp_directory/rules.exe" "$temp_directory/Sonotrace" "$temp_directory/rules-scratch"

newest="$(objdump -T "$sdk/lib/linux-x86_64/libsonotrace.so" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -1)"
printf '%s\n' "$newest" GLIBC_2.17 | sort -CV || { echo "The Linux library needs $newest" >&2; exit 1; }

cmake -S "$sdk/examples" -B "$temp_directory/build" --log-level=WARNING
cmake --build "$temp_directory/build"
ctest --test-dir "$temp_directory/build" --output-on-failure --no-tests=error

ffi-tests/windows/run "$sdk"

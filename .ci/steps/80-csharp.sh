source .ci/lib.sh
source bindings/csharp/generator/python.sh
generator=bindings/csharp/generator
"$python" -m ruff check -q --no-cache --config $generator/pyproject.toml $generator ffi-tests/unity
"$python" -m mypy --cache-dir /dev/null --config-file $generator/pyproject.toml $generator

ffi-tests/csharp/run
ffi-tests/unity/run
ffi-tests/csharp/speed/run --compile
ffi-tests/unity/speed/run --compile

# Installs Python with the generator's libraries and linters. Source it after .ci/lib.sh.
need_conda bindings-python python=3.12 pycparser=3 pyyaml ruff mypy
python="$TOOLS/bindings-python/bin/python"

#!/bin/bash
# Installs the last commit from a wheel and from a git URL, into a clean environment outside the checkout, and uses it
# there. It downloads the dependencies, so it is not part of pytest.
#
#   tests/packaging/check.sh [python]
set -euo pipefail

python=${1:-python3}
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH

git clone --quiet "$root" "$work/clone"
"$python" -m venv "$work/venv"
export PATH=$work/venv/bin:$PATH
cp "$work/clone/examples/transpose.mlir" "$work/clone/tests/packaging/use_installed.py" "$work"
cd "$work"

# The wheel is built from the source distribution, so a file that either leaves out is missed.
pip install --quiet --target tools build
PYTHONPATH=tools python -m build --outdir dist clone >build.log 2>&1 || { cat build.log; exit 1; }

for source in dist/*.whl "git+file://$work/clone"; do
  pip install --quiet "$source"
  python use_installed.py
  pip uninstall --quiet --yes rocroller-dialect
  echo "works when installed from $source"
done

"""xDSL's private names are used in `ops/internals.py` alone."""

import ast
import importlib
from pathlib import Path

import xdsl

import rocroller_dialect as rr

PACKAGE, XDSL = Path(rr.__file__).parent, Path(xdsl.__file__).parent
USED_PARTS = ["ir/core.py", "parser/*.py", "printer.py", "utils/*lexer.py", "context.py", "pattern_rewriter.py"]
OUR_TREES = {
    path: ast.parse(text)
    for path in PACKAGE.rglob("*.py")
    if "xdsl" in (text := path.read_text(encoding="utf-8")) and path.name != "internals.py"
}


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def attributes(tree, context=ast.expr_context):
    return {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, context)}


def test_no_other_file_reads_one():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for part in USED_PARTS for path in XDSL.glob(part)]
    theirs = {name for tree in trees for name in attributes(tree) if is_private(name)}
    assert {"_operands", "_current_token"} <= theirs
    for path, tree in OUR_TREES.items():
        own = attributes(tree, ast.Store) | {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
        assert not attributes(tree) & theirs - own, path


def test_no_other_file_overrides_one():
    for path, tree in OUR_TREES.items():
        classes = [node.name for node in tree.body if isinstance(node, ast.ClassDef) and node.bases]
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
        for cls in (getattr(importlib.import_module(name), each) for each in classes):
            theirs = {each for base in cls.__mro__ if base.__module__.startswith("xdsl.") for each in vars(base)}
            assert not {each for each in theirs & vars(cls).keys() if is_private(each)} - {
                "_abc_impl",
                "_is_protocol",
            }, cls

"""Copies functions out of a module's source, with all that they need and nothing of edgewise."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping
from importlib.util import resolve_name

from .. import PACKAGE

# What a target may define for edgewise alone, beside names in capitals.
SETTINGS = ("start", "gist", "culprit", "version", "version_for", "list_rewrites")


class Tidier(ast.NodeTransformer):
    """Drops annotations, and calls of the hooks."""

    def __init__(self, hooks: set[str]) -> None:
        self.hooks = hooks

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return self.visit_FunctionDef(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        """Only at the top of a module: in a class, an annotation may make a field."""
        if node.col_offset or not node.value:
            return node
        return ast.copy_location(ast.Assign([node.target], node.value), node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def calls_hook(self, node: ast.expr) -> bool:
        called = node.func if isinstance(node, ast.Call) else None
        return isinstance(called, ast.Name) and called.id in self.hooks

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if self.calls_hook(node.value) else node

    def visit_With(self, node: ast.With) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        node.items = [item for item in node.items if not self.calls_hook(item.context_expr)]
        return node if node.items else node.body

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if getattr(node, "body", None) == []:
            node.body.append(ast.Pass())  # type: ignore[attr-defined]
        return node


def names_read(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def names_bound(node: ast.stmt) -> set[str]:
    """Empty for a statement that is there for its effect."""
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        registers = any(ast.unparse(each) != "functools.cache" for each in node.decorator_list)
        return set() if registers else {node.name}
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    targets = node.targets if isinstance(node, ast.Assign) else []
    names = {target.id for target in targets if isinstance(target, ast.Name)}
    return {name for name in names if name.isupper() or name in SETTINGS}


def our_module(node: ast.stmt, importer: str) -> str | None:
    """The module of the workers from which a statement of the module `importer` imports."""
    if not isinstance(node, ast.ImportFrom) or not node.module:
        return None
    name = resolve_name("." * node.level + node.module, importer.rpartition(".")[0])
    return name if name.startswith(f"{PACKAGE}.") else None


def needed(body: list[ast.stmt], wanted: set[str], ever_read: set[str]) -> list[ast.stmt]:
    """An import that nothing ever read is there for its effect, and stays."""

    def stays(node: ast.stmt) -> bool:
        bound = names_bound(node)
        unread = isinstance(node, (ast.Import, ast.ImportFrom)) and not bound & ever_read
        return not bound or bool(bound & wanted) or unread

    while True:
        kept = [node for node in body if stays(node)]
        more = set().union(*map(names_read, kept)) - wanted
        if not more:
            return kept
        wanted |= more


def excerpt(sources: Mapping[str, str], module: str, names: Iterable[str]) -> list[ast.stmt]:
    """`sources` has the text of `module`, and of the workers' modules, by their full names."""
    tree = ast.parse(sources[module])
    ever_read = names_read(tree) | {"annotations"}
    hooks = {
        name
        for node in tree.body
        if our_module(node, module) == f"{PACKAGE}.hooks"
        for name in names_bound(node)
    }
    Tidier(hooks).visit(tree)
    wanted = set(names)
    statements = []
    for node in needed(tree.body[1:] if ast.get_docstring(tree) else tree.body, wanted, ever_read):
        imported = our_module(node, module)
        if imported:
            statements += excerpt(sources, imported, names_bound(node) & wanted)
        else:
            statements.append(node)
    return statements

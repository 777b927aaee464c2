"""Takes out of a built-in target's `compile` what the chosen options do not need."""

from __future__ import annotations

import ast
from collections.abc import Mapping

from .excerpt import names_read


class Chooser(ast.NodeTransformer):
    """Puts the branch that is taken in the place of each test that options alone decide."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self.options = options
        self.tested: set[str] = set()

    def decide(self, test: ast.expr) -> bool | None:
        names = names_read(test)
        if not names <= self.options.keys():
            return None
        self.tested |= names
        return bool(eval(ast.unparse(test), dict(self.options)))

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        holds = self.decide(node.test)
        return node if holds is None else node.body if holds else node.orelse

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        holds = self.decide(node.test)
        return node if holds is None else node.body if holds else node.orelse

    def visit_keyword(self, node: ast.keyword) -> ast.AST | None:
        """An argument that is None unless an option is set is left out."""
        is_choice = isinstance(node.value, ast.IfExp)
        self.generic_visit(node)
        return None if is_choice and ast.unparse(node.value) == "None" else node


def specialize(source: str, options: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """Returns the module's new source, and the options that its `compile` still takes."""
    tree, chooser, spent = ast.parse(source), Chooser(options), set[str]()
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == "compile" and not node.args.defaults:
            chooser.visit(node)
            spent = chooser.tested - names_read(node)
            node.args.args = [each for each in node.args.args if each.arg not in spent]
    return ast.unparse(tree), {key: value for key, value in options.items() if key not in spent}

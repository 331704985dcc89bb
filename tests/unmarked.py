"""Finds English in the package that would reach a reader untranslated."""

import ast
import re

MARKERS = {"_", "N_", "ngettext", "pgettext"}
WORDS = re.compile(r"(?<![\w\-\\{])[A-Za-z][a-z]+,? [a-z]{2,}\b(?![=:(\-])")
MATPLOTLIB_KEYWORDS = {"loc", "textcoords", "xycoords"}
EXCUSE = "# not translated"


def faults(path):
    """Unmarked sentences, `_` called at import, and `_` used for two things. Each is a line number and a text."""
    source = path.read_text(encoding="utf-8")
    lines, found = source.splitlines(), []

    def visit(node, in_function):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return
        if isinstance(node, ast.keyword) and node.arg in MATPLOTLIB_KEYWORDS:
            return
        if isinstance(node, ast.Call) and ast.unparse(node.func) in MARKERS:
            if not in_function and node.func.id != "N_":
                found.append((node.lineno, f"translated at import: {ast.unparse(node)}"))
            if isinstance(node.args[0], ast.Constant):
                return
        if isinstance(node, ast.Constant | ast.JoinedStr):
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
            if WORDS.search(text) and not any(EXCUSE in line for line in lines[node.lineno - 1 : node.end_lineno]):
                found.append((node.lineno, text))
            for part in parts:
                if isinstance(part, ast.FormattedValue):
                    visit(part.value, in_function)
            return
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            if _calls_and_binds_underscore(node):
                found.append((node.lineno, "`_` is both the translator and a throwaway name"))
            visit(node.args, in_function)
            for part in node.body if isinstance(node.body, list) else [node.body]:
                visit(part, True)
            return
        for child in ast.iter_child_nodes(node):
            visit(child, in_function)

    visit(ast.parse(source), False)
    return found


def _calls_and_binds_underscore(function):
    nodes = list(ast.walk(function))
    calls = any(isinstance(node, ast.Call) and ast.unparse(node.func) == "_" for node in nodes)
    stores = any(isinstance(node, ast.Name) and node.id == "_" and isinstance(node.ctx, ast.Store) for node in nodes)
    return calls and (stores or any(isinstance(node, ast.arg) and node.arg == "_" for node in nodes))

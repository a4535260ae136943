"""A lecture's own functions, so that the code which students read is held to an oracle."""

import ast
from functools import cache
from types import SimpleNamespace

from helpers.course.layout import CHECKOUT
from helpers.course.notebook import read


@cache
def definitions(name, *settings):
    """A notebook's imports and functions, and the variables named in `settings`."""

    def is_wanted(node):
        if isinstance(node, ast.Assign | ast.AugAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            return any(getattr(part, "id", None) in settings for part in ast.walk(target))
        return isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)

    cells = read(CHECKOUT / f"{name}.ipynb").cells
    code = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    code.body = list(filter(is_wanted, code.body))
    namespace = {}
    exec(compile(code, name, "exec"), namespace)
    return SimpleNamespace(**namespace)

"""Scrapepath's conditions on `i`, as XPath. They are parsed, and never evaluated."""

import ast
from itertools import pairwise

from rowpick.errors import WrongInput

_OPERATORS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "=",
    ast.NotEq: "!=",
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Mod: "mod",
    ast.And: "and",
    ast.Or: "or",
}


def condition_as_xpath(condition: str) -> str:
    try:
        return f"boolean({_written(ast.parse(condition.strip()[:500], mode='eval').body)})"
    except (SyntaxError, ValueError, KeyError):
        raise WrongInput(f'the condition "{condition}" is more than a test of i') from None


def _written(node: ast.expr) -> str:
    match node:
        case ast.Name("i"):
            return "(position() - 1)"
        case ast.Constant(int(number)):
            return str(int(number))
        case ast.UnaryOp(ast.Not(), operand):
            return f"not({_written(operand)})"
        case ast.BinOp(left, operator, right):
            return f"({_written(left)} {_OPERATORS[type(operator)]} {_written(right)})"
        case ast.BoolOp(joint, values):
            return "(" + f" {_OPERATORS[type(joint)]} ".join(map(_written, values)) + ")"
        case ast.Compare(left, comparisons, others):
            pairs = pairwise(map(_written, [left, *others]))
            signs = [f" {_OPERATORS[type(each)]} " for each in comparisons]
            tests = [sign.join(pair) for sign, pair in zip(signs, pairs, strict=True)]
            return f"({' and '.join(tests)})"
    raise ValueError

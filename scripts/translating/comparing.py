"""What a translation must keep of its English: formulas, numbers, links, fields and code."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from string import Formatter

import mistune
from babel.numbers import get_decimal_symbol, get_group_symbol

FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"`[^`]+`")
FORMULA = re.compile(r"\$\$.+?\$\$|(?<!\\)\$.+?(?<!\\)\$", re.DOTALL)
LINK = re.compile(r"\]\(((?:[^()\s]|\([^()]*\))+)\)|<(https?://[^>]+)>")
WORDS = re.compile(r"\\(?:text\w*|operatorname|mathrm)\{[^{}]*\}")
SPACING = re.compile(r"\\q?quad|\\[,;:! ]|[\s~]")


def prose_faults(english: str, other: str, language: str) -> Iterator[str]:
    """How two pieces of Markdown differ, apart from their words."""
    blocks = [FENCE.findall(text) for text in (english, other)]
    if len(blocks[0]) != len(blocks[1]):
        yield "the blocks of code differ"
    for (kind, old), (_, new) in zip(*blocks, strict=False):
        if kind == "python":
            yield from code_faults(old, new)
    ours, theirs = _contents(english, "en"), _contents(other, language)
    for name in ours:
        yield from _differences(name, ours[name], theirs[name])


def code_faults(english: str, other: str) -> Iterator[str]:
    """Only comments and the text of strings may differ."""
    try:
        if _skeleton(english) != _skeleton(other):
            yield "the code differs by more than its comments and strings"
    except SyntaxError as error:
        yield f"the code no longer parses: {error}"


def field_faults(english: Iterable[str], other: str) -> Iterator[str]:
    """A message may use any field of its English forms, and must use those common to them all."""
    forms = [_fields(form) for form in english]
    if missing := set.intersection(*forms) - _fields(other):
        yield f"it lacks the fields {sorted(missing)}"
    if unknown := _fields(other) - set.union(*forms):
        yield f"it has the unknown fields {sorted(unknown)}"


def numbers(text: str, language: str) -> list[str]:
    """The numbers in a text, written in one way. A point is a decimal mark in any language."""
    group = get_group_symbol(language)
    group = "[\u00a0\u202f]" if group.isspace() else re.escape(group)
    point = re.escape(get_decimal_symbol(language))
    found = re.findall(rf"(\d{{1,3}}(?:{group}\d{{3}})+(?!\d)|\d+)(?:(?:{point}|\.)(\d+))?", text)
    return [str(Decimal(re.sub(r"\D", "", whole) + "." + rest)) for whole, rest in found]


def _contents(markdown: str, language: str) -> dict[str, list[str]]:
    text = FENCE.sub("", markdown)
    html = str(mistune.html(FORMULA.sub("x", text)))
    links = ["".join(link) for link in LINK.findall(text)]
    text = LINK.sub("]", text)
    code, text = " ".join(CODE.findall(text)), CODE.sub(" ", text)
    formulas, text = FORMULA.findall(text), FORMULA.sub(" ", text)
    words = " ".join(WORDS.findall(" ".join(formulas))).replace("{,}", ",")
    return {
        "formulas": sorted({_formula(formula, language) for formula in formulas}),
        "numbers": numbers(f"{text} {words}", language) + numbers(code, "en"),
        "links": links,
        "headings": re.findall(r"^#+(?= )", text, re.MULTILINE),
        "items of lists": re.findall("<li>", html),  # A wrapped line may start one by accident.
    }


def _formula(formula: str, language: str) -> str:
    """Without its words and spaces. Where 0,5 is a number, a semicolon may part two of them."""
    comma = "." if get_decimal_symbol(language) == "," else ""
    bare = SPACING.sub("", WORDS.sub("", formula.strip("$")))
    return re.sub(r"(?<=\d)\{,\}(?=\d)", comma, bare).replace(";", ",").rstrip(".,")


def _differences(name: str, ours: list[str], theirs: list[str]) -> Iterator[str]:
    lost, added = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
    if lost or added:
        yield f"the {name} differ: lost {list(lost.elements())}, added {list(added.elements())}"


def _fields(message: str) -> set[str]:
    parsed = Formatter().parse(message)
    return {f"{name}:{spec}" for _, name, spec, _ in parsed if name is not None}


class _WithoutText(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.Constant:
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.Constant:
        """An f-string's fields may change their order and width, but not their precision."""
        fields = [value for value in node.values if isinstance(value, ast.FormattedValue)]
        specs = [ast.unparse(field.format_spec) if field.format_spec else "" for field in fields]
        precisions = [re.findall(r"\.\d+.|%", spec) for spec in specs]
        values = [ast.dump(self.visit(field.value)) for field in fields]
        return ast.Constant(repr(sorted(zip(values, precisions, strict=True))))


def _skeleton(code: str) -> str:
    """A line that is commented out for the student to run has no space after its #."""
    switched_off = re.findall(r"^#(\S.*| {4}.*)", code, re.MULTILINE)
    lines = [re.sub(r"""("[^"]*"|'[^']*')|\s+# .*""", "", line) for line in switched_off]
    return ast.dump(_WithoutText().visit(ast.parse(code))) + repr(lines)

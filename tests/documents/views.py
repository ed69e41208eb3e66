"""Short forms of a read document, to compare with."""

from symbound.tex.tokens import untokenize


def squeezed(tokens):
    return untokenize(token for token in tokens if token.text != " ")


def bodies(document):
    return [squeezed(display.tokens) for display in document.displays]


def problems(document):
    return [(problem.position.line, problem.error, problem.message) for problem in document.problems]


def declared(document):
    return [
        [squeezed(item.tokens) or item.kind for item in shown.declarations] for shown in document.displays
    ]


def nearby(document):
    return [[squeezed(inline.tokens) for inline in display.nearby] for display in document.displays]

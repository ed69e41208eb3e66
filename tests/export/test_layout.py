import re

from symbound.export.layout import Link, Row, break_line, lay_out
from symbound.export.measure import width
from tests.export.tex import article, compile_tex

TERM = r"\ell_\infty\sqrt{\frac{\log(2|\mathcal{F}|)}{2n}}"
SAMPLES = [
    TERM,
    r"2\widehat{\mathfrak{R}}_S + 3\ell_\infty\sqrt{\frac{\log\frac{2}{\delta}}{2n}}",
    r"\mathbb{P}\Bigl(\sup_{f \in \mathcal{F}} \bigl|R(f) - \widehat{R}(f)\bigr| > t\Bigr)",
    r"2|\mathcal{F}|\exp\biggl(-\frac{2nt^2}{\ell_\infty^2}\biggr)",
    r"\mathbb{E}_{S,S'}\biggl[\frac{1}{n}\sum_{i=1}^n \sigma_i\ell(y_i, f(x_i))\biggr]",
    r"\operatorname{kl}(q \,\|\, p) \le \mathrm{margin} \cdot W_{-1}(-a) + \max\{M, m\}",
]


def test_estimated_widths_are_close_to_those_of_tex(tmp_path):
    boxes = "".join(
        rf"\setbox0\hbox{{$\displaystyle {s}$}}\typeout{{WIDTH \the\wd0}}" + "\n" for s in SAMPLES
    )
    measured = re.findall(r"WIDTH ([\d.]+)pt", compile_tex(article(boxes + "."), tmp_path))
    ratios = [width(sample) / float(points) for sample, points in zip(SAMPLES, measured, strict=True)]
    assert min(ratios) > 0.99 and max(ratios) < 1.15, ratios


def test_a_line_breaks_outside_brackets_first():
    assert break_line("(a + b + c) + (d + e + f)", 80) == ["(a + b + c)", "+ (d + e + f)"]
    assert break_line(r"\sqrt{a + b + c + d + e + f}", 30) == [r"\sqrt{a + b + c + d + e + f}"]
    assert break_line(r"2\biggl(a + b + c + d\biggr)", 55) == [r"2\biggl(a + b + c", r"+ d\biggr)"]


def test_reasons_stand_beside_their_lines_if_they_fit():
    links = [Link(r"\le", TERM, "by Jensen's inequality"), Link("=", "t")]
    assert lay_out("x", links, 345).rows == (
        Row("x", rf"\le {TERM}", "by Jensen's inequality"),
        Row("", "= t"),
    )
    narrow = lay_out("x", links, 150)
    assert narrow.notes == (("a", "by Jensen's inequality"),)
    assert narrow.rows[0] == Row("x", rf"\overset{{\text{{(a)}}}}{{\le}} {TERM}")


def test_a_long_left_side_gets_its_own_line():
    rows = lay_out(SAMPLES[2], [Link(r"\le", SAMPLES[3])], 160).rows
    assert rows == (Row("", SAMPLES[2]), Row("", rf"\quad \le {SAMPLES[3]}"))

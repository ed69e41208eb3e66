import numpy as np
import pytest

from symbound import optimize, plot

COVER = {"m": "(3/eps)**10", "G": 1, "delta": 0.05, "l": 1}


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_formats(cli, tmp_path, suffix, start):
    path = tmp_path / f"a plot.{suffix}"
    run = cli("plot", "1/sqrt(n)", "--target", "0.1", "--title", r"$5 or $\oops", "-o", path, "--json")
    assert path.read_bytes().startswith(start)
    assert [marker["x"] for marker in run.rows[0]["markers"]] == ["100"]


def test_a_tuned_curve_passes_through_the_certified_size():
    result = plot(["covering", "0.2 + 1/n"], COVER, target=0.1)
    axes = result.figure.axes[0]
    n, y = axes.lines[0].get_data()
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
    assert [marker.x for marker in result.markers] == [5752]
    best = optimize("covering", "eps", {**COVER, "n": 5752}, closed_form=False)
    assert y[np.searchsorted(n, 5752)] == pytest.approx(float(best.value))
    assert "floor 0.2" in result.notes[0]


def test_labels_replace_the_formulas():
    legend = plot(["1/n", "2/n"], target=0.1, labels=["_ours", "theirs"]).figure.axes[0].get_legend()
    assert [text.get_text().lstrip("\u200b").partition(":")[0] for text in legend.texts] == [
        "_ours",
        "theirs",
    ]


@pytest.mark.filterwarnings("error")
def test_a_steep_curve_does_not_overflow():
    assert plot("exp(x**2/2 - 3*x)", over="x").figure.axes[0].get_ylim()[1] < 1e3


def test_the_minimum_is_marked():
    (marker,) = plot("covering", {**COVER, "n": 10_000}, over="eps").markers
    assert (marker.kind, float(marker.x)) == ("minimum", pytest.approx(0.00206166))


@pytest.mark.parametrize(
    ("arguments", "name", "message"),
    [
        (["1/n"], "a.jpg", ".png, .svg or .pdf"),
        (["a/n"], "a.png", "needs a value for a"),
        (["1/n", "--between", "10", "1"], "a.png", "from a smaller number to a larger"),
        (["1/n", "2/n", "--label", "one"], "a.png", "one label for each bound"),
        (["sqrt(-n)"], "a.png", "no value to draw"),
        (["1/n"], "missing/a.png", "Cannot write"),
    ],
)
def test_bad_requests_write_nothing(cli, tmp_path, arguments, name, message):
    run = cli("plot", *arguments, "-o", tmp_path / name)
    assert run.code == 2
    assert message in run.err
    assert not list(tmp_path.iterdir())

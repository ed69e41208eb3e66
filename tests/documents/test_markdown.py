from tests.documents.views import bodies, declared, nearby, problems


def test_displays_and_their_places(read):
    document = read(
        r"""It costs $5, or \$6 and 50% more. $\newcommand{\e}{E}$
$$ \e = 1 $$
> $$
> a
> = 2
> $$
```math
b > 3
```
$$\begin{align*} c &= 4 \end{align*}$$
\begin{gather} d = 5 \end{gather}
\[ f = 6 \]
```sh
echo $$ 0 $$
```
`$$ 0 $$` <!-- $$ 0 $$ -->
""",
        name="notes.md",
    )
    assert (bodies(document), problems(document)) == (["E=1", "a=2", "b>3", "c&=4", "d=5", "f=6"], [])
    signs = [token for display in document.displays for token in display.tokens if token.text in "=>"]
    assert [(sign.line, sign.column) for sign in signs] == [
        (2, 7),
        (5, 3),
        (8, 3),
        (10, 21),
        (11, 18),
        (12, 6),
    ]


def test_declarations_and_proofs(read):
    document = read(
        """<!-- symbound: assume a > 0 -->
# One
**Lemma 1.** Let $x > 0$.
% symbound: integer n

*Proof.* Fix $y$.
$$1$$ ∎
# Two
<!-- symbound: skip -->
$$2$$
$$3$$
""",
        name="notes.md",
    )
    assert declared(document) == [["a>0", "n"], ["a>0", "skip"], ["a>0"]]
    assert nearby(document) == [["x>0", "y"], [], []]
    assert [display.proof is not None for display in document.displays] == [True, False, False]


def test_an_open_display_does_not_take_the_next_section(read):
    document = read("$$ a\n\n# Next\n$$ b $$", name="notes.md")
    assert bodies(document) == ["b"]
    assert problems(document) == [(1, False, "This $$ has no $$, so the formula is left out.")]

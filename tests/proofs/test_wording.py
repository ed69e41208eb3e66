"""What a checked result prints cannot be taken for more than it says."""

import pytest

from symbound import InputError, Refused
from symbound.rules import derive, publish, sauer
from symbound.terms import Phi, empirical_rademacher, for_all, parameter


def test_a_quantified_variable_cannot_take_the_name_of_a_term():
    with pytest.raises(InputError, match="Phi is a bound variable"):
        publish(derive(for_all(parameter("Phi"), Phi + 1 > 0)), "hiding")


def test_show_says_that_a_size_in_a_hypothesis_is_finite(cli, tmp_path):
    path = tmp_path / "large.py"
    path.write_text(
        "from symbound.rules import *\nfrom symbound.terms import *\n"
        "large = publish(derive(finite(F), assume(size(F) >= 5)), 'large')\n"
    )
    assert "a lower bound on its size is a finite class" in " ".join(cli("show", path).out.split())


def test_sauer_names_the_complexity_that_it_takes():
    with pytest.raises(Refused, match="absolute=False"):
        sauer(empirical_rademacher(), parameter("d", "d >= 1"))

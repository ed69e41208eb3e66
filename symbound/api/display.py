"""Rich display in Jupyter. Nothing heavy is imported until something is shown."""

import sys
from contextlib import suppress
from functools import partial

from symbound.errors import InputError

# Each class by its module and name, and the function of export/notebook.py that shows it.
_VIEWS = {
    ("symbound.kernel.theorem", "Theorem"): "theorem",
    ("symbound.api.derivation", "Derivation"): "derivation",
    ("symbound.formula.nodes", "Expr"): "formula",
    ("symbound.formula.nodes", "Relation"): "formula",
    ("symbound.prover.decision", "Decision"): "decision",
    ("symbound.solve.evaluation", "Evaluation"): "report",
    ("symbound.solve.optimizing", "Optimum"): "optimum",
    ("symbound.solve.ranges", "ParameterRange"): "report",
    ("symbound.solve.sizing", "SampleSize"): "sample_size",
    ("symbound.models.summary", "DataBound"): "report",
    ("symbound.models.summary", "Simulation"): "report",
    ("symbound.export.code.agreement", "Agreement"): "report",
}


def register() -> None:
    """Show theorems, derivations and results as Markdown in the running IPython shell, if there is one."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        formatter = shell.display_formatter.formatters["text/markdown"]
        for (module, name), view in _VIEWS.items():
            formatter.for_type_by_name(module, name, partial(_show, view))


def _show(view: str, value: object) -> str | None:
    from symbound.export import notebook

    # What cannot be typeset, as when two symbols would print alike, keeps its plain text.
    with suppress(InputError):
        return str(getattr(notebook, view)(value))
    return None

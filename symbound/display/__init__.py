"""The names and the plain text of the kernel's terms and theorems. Importing this makes them print."""

from symbound.display.bounds import bound_of
from symbound.display.text import describe, describe_judgement
from symbound.kernel.nodes import Node
from symbound.kernel.theorem import Theorem
from symbound.kernel.views import as_bound, as_text

as_text.register(Node, describe)
as_text.register(Theorem, lambda theorem: describe_judgement(theorem.statement, theorem.failure))
as_bound.register(Theorem, bound_of)

import pytest

from symbound.paper.checker import check_steps
from symbound.paper.source.reader import read_document


@pytest.fixture
def checked(tmp_path):
    def run(body):
        paper = tmp_path / "paper.tex"
        paper.write_text(
            "\\newcommand{\\E}{\\mathbb{E}}\\begin{document}\\begin{proof}\n"
            f"{body}\n\\end{{proof}}\\end{{document}}",
            encoding="utf-8",
        )
        return check_steps(read_document(paper))

    return run

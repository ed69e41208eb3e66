import pytest

from symbound.paper.source.reader import read_document


@pytest.fixture
def read(tmp_path):
    """Write a paper, and any other files given by name, and read it."""

    def read(text, others=None, name="paper.tex", **options):
        for path, content in {name: text, **(others or {})}.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(tmp_path / name, **options)

    return read

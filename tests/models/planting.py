import inspect


def plant(monkeypatch, function, right, wrong):
    """Change one piece of a kernel function's source, until the test ends."""
    source, module = inspect.getsource(function), inspect.getmodule(function)
    assert source.count(right) == 1, f"{function.__name__} no longer has {right!r} exactly once."
    defined = {}
    exec(source.replace(right, wrong), vars(module), defined)
    monkeypatch.setattr(module, function.__name__, defined[function.__name__])

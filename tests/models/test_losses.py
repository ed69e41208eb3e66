import pickle

import numpy as np
import pytest

from symbound.errors import InputError
from symbound.models import losses
from symbound.models.losses import read_losses

CLEAN = [[0.5, 0.25, 1], [0, 0.125, 0.75]]


def read(tmp_path, content, loss_range=1, name="losses.csv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_losses(path, loss_range)


@pytest.mark.parametrize(
    "text",
    [
        "0.5,0.25,1\n0,0.125,0.75",
        "ridge,lasso,tree\n0.5,0.25,1\n0,0.125,0.75\n",
        "\ufeff0.5,0.25,1\r\n0,0.125,0.75\r\n",
        "0.5,0.25,1\r0,0.125,0.75\r",
        "\ufeffridge;lasso, tuned;tree\r\n0,5;0,25;1\r\n;;\r\n0;0,125;0,75\r\n;;\r\n",
        "0,5;0,25;1\n0;0,125;7,5E-01\n",
        "0,5\t0,25\t1\n0\t0,125\t0,75\n",
        '"a;b",c,d\n"0,5","0,25",1\n0,"0,125","0,75"\n',
        "\n\n0.5, 0.25, 1,,\n\n,,,,\n0, 0.125, 0.75,,\n\n",
        ",0,1,2\n0,0.5,0.25,1.0\n1,0.0,0.125,0.75\n",
        '"","V1","V2","V3"\n"cat",0.5,0.25,1\n"dog",0,0.125,0.75\n',
        "# a b c\n5.0e-01 2.5e-01 1.0e+00\n0.0e+00 1.25e-01 7.5e-01\n",
        "none,l1,l2\n0.5,0.25,1\n0,0.125,0.75\n",
    ],
)
def test_files_as_people_save_them_give_the_clean_matrix(tmp_path, text):
    assert read(tmp_path, text).losses.tolist() == CLEAN


def test_narrow_files(tmp_path):
    assert read(tmp_path, "0,1\n1,1\n").losses.tolist() == [[0, 1], [1, 1]]
    assert read(tmp_path, "my model\n0\n0.5\n\n").losses.tolist() == [[0], [0.5]]
    assert read(tmp_path, "a,b\n0,5\n3,2\n", 10).losses.tolist() == [[0, 5], [3, 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\n0,1,0\n\n1,,0\n", r"row 4, column 2 \(b\): the loss is missing"),
        ("0,1,0\n1,1\n", "row 2, column 3: the loss is missing"),
        (",1,0\n1,1,0\n", "row 1, column 1: the loss is missing"),
        ("NA,NA,NA\n1,1,0\n", "row 1, column 1: the loss is missing"),
        ("0,1\n1,nan\n", "row 2, column 2: the loss is missing"),
        ("a;b\n0;1,5\n", r"row 2, column 2 \(b\): the loss 1.5 is outside \[0, l\] = \[0, 1\]"),
        ("0,1,0\n1,-0.1,inf\n", "row 2, column 2: the loss -0.1 is outside"),
        (",a,b\nx,0,2\n", r"row 2, column 3 \(b\): the loss 2.0"),
        ("0,oops,1\n0,1,1\n", "row 1, column 2: 'oops' is not a number"),
        ("a,b\n0,#DIV/0!\n", r"row 2, column 2 \(b\): '#DIV/0!' is not a number"),
        ("Results\na,b\n0,1\n", "Remove any title"),
        ("0,1,2\n0.5,0.5,0.5\n", "row 1 counts the columns"),
        ("0,1\n0.5,0.5\n", "row 1 counts the columns"),
        ("0,5\n0,25\n", "one column with decimal commas"),
        ("a\n0.5\n\n0.25\n", r"row 3, column 1 \(a\): the loss is missing, or the row is blank"),
        ("a,b\n", "no losses"),
        ("", "no losses"),
        ("0,1\n".encode("utf-16"), "Save it as CSV UTF-8"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_mark_that_may_group_thousands_is_not_guessed(tmp_path):
    assert read(tmp_path, "1,234;2\n", 10).losses.tolist() == [[1.234, 2]]
    with pytest.raises(InputError, match="row 1, column 1: 1,234 may be a decimal, or thousands"):
        read(tmp_path, "1,234;2\n", 5000)


def test_arrays_and_npy_files(tmp_path):
    np.save(tmp_path / "losses.npy", np.asfortranarray(CLEAN, ">f4"))
    assert read_losses(tmp_path / "losses.npy", 1).losses.tolist() == CLEAN
    assert read_losses([True, False], 1).losses.tolist() == [[1], [0]]
    for array, message in [
        (np.ma.masked_equal(CLEAN, 0), "row 2, column 1: the loss is missing"),
        ([[0, 2]], "row 1, column 2: the loss 2.0 is outside"),
        ([[0, 1], [0]], "differ in length"),
        ([["a"]], "real numbers"),
        ([[1j]], "real numbers"),
        (np.zeros((2, 2, 2)), r"shape \(2, 2, 2\)"),
        (np.zeros((0, 2)), r"shape \(0, 2\)"),
    ]:
        with pytest.raises(InputError, match=message):
            read_losses(array, 1)


def test_nothing_is_unpickled(tmp_path):
    marker = tmp_path / "unpickled"

    class Touches:
        def __reduce__(self):
            return marker.touch, ()

    np.save(tmp_path / "objects.npy", np.array([Touches()]))
    for content in (tmp_path / "objects.npy").read_bytes(), pickle.dumps(Touches()), b"":
        with pytest.raises(InputError, match="Python objects are never loaded"):
            read(tmp_path, content, name="losses.npy")
    assert not marker.exists()


def test_limits_and_other_formats(tmp_path, monkeypatch):
    for name, message in [
        ("absent.csv", "No such file"),
        ("absent.npy", "No such file"),
        ("a.xlsx", "as CSV"),
    ]:
        with pytest.raises(InputError, match=message):
            read_losses(tmp_path / name, 1)
    monkeypatch.setattr(losses, "MOST_LOSSES", 5)
    with pytest.raises(InputError, match="more than 5 losses"):
        read(tmp_path, "0,0,0\n1,1,1\n")
    monkeypatch.setattr(losses, "MOST_BYTES", 5)
    with pytest.raises(InputError, match="more than 5 bytes"):
        read(tmp_path, "0,0,0\n1,1,1\n")

import base64

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC
from support import corners

from course_utils import KernelExplorer
from course_utils.datasets.toys import TOYS, make_toy
from course_utils.explorers.kernel import TOO_NARROW
from course_utils.explorers.tube import TubeExplorer
from course_utils.widgets import guard

pytestmark = pytest.mark.filterwarnings("error")


def pasted(explorer):
    """The variables after the explorer's code has run with nothing defined."""
    variables = {}
    exec(explorer.code(), variables)
    assert not {"X", "y", "model"} & variables.keys()
    return variables


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid"])
def test_the_status_is_true_and_the_code_reproduces_the_model(kernel, edited, capsys):
    explorer = KernelExplorer(kernel=kernel, C=np.pi, gamma=0.7, degree=2, coef0=-0.25)
    if edited:
        with explorer.batch():
            explorer.remove(3)
            explorer.move(5, 1 / 3, -0.1)
            explorer.press(1, 1)
    X, y, model = explorer.X, explorer.y, pasted(explorer)["svm_shown"]
    np.testing.assert_array_equal(model.decision_function(X), explorer.model.decision_function(X))
    assert f"{len(model.support_)} support vectors" in explorer.status
    assert f"training {model.score(X, y):.1%}" in explorer.status
    assert f"held-out {model.score(*explorer.held_out):.1%}" in explorer.status
    printed = [line.split()[-1] for line in capsys.readouterr().out.splitlines()]
    said = "training {1}, held-out {2} (500 points).\n{0} support".format(*printed)
    assert said in explorer.status
    assert len(explorer.code().splitlines()) < 20


@pytest.mark.parametrize("seed", range(5))
def test_the_code_replays_any_edits(seed):
    explorer, rng = KernelExplorer(), np.random.default_rng(seed)
    with explorer.batch():
        for _ in range(8):
            explorer.adding = int(rng.integers(2))
            explorer.press(*rng.normal(size=2))
            explorer.move(rng.integers(-3, 3), *rng.normal(size=2))
            explorer.remove(rng.integers(len(explorer.X)))
    variables = pasted(explorer)
    np.testing.assert_array_equal(variables["X_shown"], explorer.X)
    np.testing.assert_array_equal(variables["y_shown"], explorer.y, strict=True)


def test_the_code_keeps_a_users_labels_as_text():
    labels = np.array(['say "a, b"\n', "it's \\ " * 20] * 10)
    explorer = KernelExplorer(make_toy("moons", 20)[0], labels)
    np.testing.assert_array_equal(pasted(explorer)["y_shown"], explorer.y)


def test_the_tube_explorers_code_reproduces_its_model():
    explorer = TubeExplorer(np.linspace(0, 3, 20)[:, None], np.arange(20) % 3, epsilon=0.15)
    with explorer.batch():
        explorer.press(1 / 3, 2.5)
    np.testing.assert_array_equal(
        pasted(explorer)["svm_shown"].dual_coef_, explorer.model.dual_coef_
    )


@pytest.mark.parametrize(("dataset", "C"), [("spirals", 1000), ("xor", 1000), ("overlap", 1000)])
def test_a_fit_of_many_steps_is_finished(dataset, C):
    explorer = KernelExplorer(dataset=dataset, kernel="linear")
    explorer.C = C
    expected = SVC(kernel="linear", C=C).fit(*make_toy(dataset))
    assert not explorer.shown.message and explorer.model.max_iter == -1
    np.testing.assert_array_equal(explorer.model.coef_, expected.coef_)


def test_a_drag_is_hurried_and_says_so():
    explorer = KernelExplorer(dataset="spirals", kernel="linear")
    slider = explorer.controls["C"]
    slider.set_state({"index": [value for _, value in slider.options].index(1000)})
    assert explorer.view.frame["provisional"] and "%" not in explorer.status
    explorer.refresh()
    assert not explorer.view.frame["provisional"] and "training 69.5%" in explorer.status


def test_an_endless_fit_is_stopped_and_its_code_stops_at_the_same_step():
    explorer = KernelExplorer(kernel="poly", degree=10, gamma=100)
    assert explorer.status.startswith("Not converged")
    with pytest.warns(ConvergenceWarning):
        model = pasted(explorer)["svm_shown"]
    np.testing.assert_array_equal(model.dual_coef_, explorer.model.dual_coef_)


def test_each_data_set_keeps_its_edits_until_a_reset():
    explorer = KernelExplorer()
    explorer.press(0, 0)
    explorer.dataset = "rings"
    assert len(explorer.X) == 200
    explorer.dataset = "moons"
    assert len(explorer.X) == 201
    explorer.reset()
    np.testing.assert_array_equal(explorer.X, make_toy("moons")[0])


def test_assignment_refits_and_shows_only_the_controls_in_use():
    explorer = KernelExplorer()

    def visible():
        names = ["C", "gamma", "degree", "coef0"]
        return [name for name in names if explorer.controls[name].layout.display != "none"]

    assert visible() == ["C", "gamma"]
    explorer.kernel, explorer.degree, explorer.coef0, explorer.C = "poly", 2, 1, 123456.0
    assert visible() == ["C", "gamma", "degree", "coef0"]
    assert (explorer.model.kernel, explorer.model.degree, explorer.model.C) == ("poly", 2, 123456)
    assert "k(x, x′) = (1 xᵀx′ + 1)²" in explorer.status
    explorer.kernel = "linear"
    assert visible() == ["C"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("C", 0), ("C", np.nan), ("gamma", "scale"), ("degree", 2.5), ("kernel", "cubic")],
)
def test_a_bad_parameter_is_refused_and_changes_nothing(name, value):
    explorer = KernelExplorer()
    before = explorer.status
    with pytest.raises(ValueError, match="must be"):
        setattr(explorer, name, value)
    assert explorer.status == before
    with pytest.raises(ValueError, match="must be"):
        KernelExplorer(**{name: value})


def test_every_corner_gives_a_picture_or_says_why_not(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 0.02)
    explorer = KernelExplorer(*make_toy("overlap", 60))
    messages = set()
    for _ in corners(explorer, "kernel", "C", "gamma", "degree", "coef0"):
        message = explorer.shown.message
        messages.add(message[:13])
        assert bool(message) == (explorer.model is None or explorer.model.fit_status_ == 1)
        assert np.isfinite(np.frombuffer(explorer.view.frame["coordinates"], "<f4")).all()
    assert {"", "Not converged"} <= messages


def test_huge_kernel_values_are_said_on_the_picture():
    X, y = make_toy("moons")
    explorer = KernelExplorer(X * 1e4, y, kernel="poly", degree=10, gamma=100)
    assert "too large" in explorer.shown.message and explorer.model is None
    explorer.kernel = "rbf"
    assert explorer.model and explorer.shown.message == TOO_NARROW


@pytest.mark.parametrize("dataset", TOYS)
def test_each_data_set_is_learnable(dataset):
    explorer = KernelExplorer(gamma=3)
    explorer.dataset = dataset
    np.testing.assert_array_equal(explorer.X, make_toy(dataset)[0])
    assert explorer.model.score(*explorer.held_out) > 0.8


def test_it_recovers_from_one_class_and_from_no_points():
    X = np.array([[0, 0], [1, 1], [2, 0]])
    explorer = KernelExplorer(X, ["a", "a", "longer"])
    start = explorer.status
    for removed, said in [(2, "Only one class"), (0, "Only one class"), (0, "No points")]:
        with explorer.batch():
            explorer.remove(removed)
        assert said in explorer.shown.message and explorer.still()
    for explorer.adding in (0, 1):
        with explorer.batch():
            explorer.press(explorer.adding, 0.5)
    assert explorer.model.predict([[0, 0.5], [1, 0.5]]).tolist() == ["a", "longer"]
    explorer.reset()
    assert explorer.status == start


def test_own_data_is_split_named_and_left_untouched():
    X, y = make_toy("moons")
    table = pd.DataFrame(X, columns=["$a$", "<b>"])
    explorer = KernelExplorer(table, pd.Series(y > 0))
    explorer.move(0, 9, 9)
    assert (len(explorer.X), len(explorer.held_out[0])) == (150, 50)
    assert not set(map(tuple, explorer.X)) & set(map(tuple, explorer.held_out[0]))
    assert explorer.shown.xlabel == "$a$" and np.array_equal(table, make_toy("moons")[0])
    assert len(KernelExplorer(X, y, held_out=make_toy("moons", 10)).X) == 200


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.eye(3), [0, 1, 0], "two features"),
        (np.ones((3, 2)), [0, 1, 2], "two classes"),
        (np.ones((3, 2)), [0, 1], "lengths"),
        (np.ones((3, 2)), None, "both X and y"),
        ([[0, np.nan], [1, 1]], [0, 1], "missing value"),
        (*make_toy("moons", 5001), "random sample"),
    ],
)
def test_unusable_data_gets_a_clear_error(X, y, message):
    with pytest.raises(ValueError, match=message):
        KernelExplorer(X, y)


def test_the_output_holds_a_picture_and_numbers():
    bundle = KernelExplorer()._repr_mimebundle_()
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert (
        f"{SVC(gamma=1).fit(*make_toy('moons')).n_support_.sum()} support" in bundle["text/plain"]
    )

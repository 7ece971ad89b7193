"""The keys are fair, and their feedback can be read."""

import csv

import numpy as np
import pytest
from bs4 import BeautifulSoup
from homework_class import ADA, EMILE, RIGHT, WEI, Class, command
from homework_solvers import quadratic_probabilities, study
from sklearn.svm import SVC, LinearSVC

from course_utils.checking.answers import restore
from course_utils.checking.key import Key, close, compare
from course_utils.commands.homework.assignment import Assignment, find_source
from course_utils.language import local_numbers, speaking


def near_one(rng):
    """The square of x is within 1% of x one time in five."""
    return {"x": rng.uniform(0.95, 1.05)}, {}


def test_data_are_drawn_again_until_a_private_slip_fails():
    key = Key(near_one)
    key.question("x", marks=1, shape=[])(lambda a, d: compare(a, d.x, "", (d.x**2, 0, "Squared.")))
    for seed in range(200):
        given, _ = key.draw(seed)
        assert key.mark({"x": given["x"] ** 2}, given)["x"].marks == 0
        first = near_one(np.random.default_rng(seed))[0]
        assert (given == first) == (abs(first["x"] - 1) > 0.02)


def test_a_slip_that_always_passes_is_named():
    key = Key(near_one)
    key.question("x", marks=1, shape=[])(lambda a, d: compare(a, d.x, "", (abs(d.x), 0, "Sign.")))
    with pytest.raises(ValueError, match="“Sign.”, in x"):
        key.draw(0)


def test_a_key_that_accepts_before_it_compares_may_list_the_right_answer():
    """The third assignment's key did so when it was first released."""
    key = Key(near_one)

    @key.question("x", marks=1, shape=[])
    def x(answer, d):
        return (1, "") if close(answer, d.x) else compare(answer, d.x, "", (d.x, 0.5, "Unlucky."))

    assert key.draw(0)[0] == near_one(np.random.default_rng(0))[0]


def test_equal_weights_and_linear_svc_lose_marks_on_every_copy():
    key = Assignment(find_source("1", None)).key
    for seed in range(25):
        given, hidden = key.draw(seed)
        X, y = np.array(given["X"]), np.array(given["y"])
        support = SVC(kernel="linear", C=1e6).fit(X, y).support_
        equal_weights = [X[support][y[support] == c].mean(axis=0) for c in (-1, 1)]
        model = LinearSVC(C=given["C"]).fit(given["Z"], given["t"])
        values = {"hulls": equal_weights, "squared_slack": [*model.coef_[0], *model.intercept_]}
        results = key.mark(values, given | hidden)
        assert [results[name].marks for name in values] == [0.5, 1.5]


def test_the_leak_costs_the_stated_marks_and_no_others():
    key = Assignment(find_source("4", None)).key
    given, hidden = key.draw(1)
    d = restore(given)
    assert "bench_minutes" not in {*d.parts, *d.new_parts}
    leaky = study(d) | {"next_classes": quadratic_probabilities(d.logged_parts, d.next_parts) > 0.5}
    *first, (last, feedback) = key.mark(leaky, given | hidden).values()
    assert [marks for marks, _ in first] == [6, 5, 5] and last < 1 and "bench_minutes" in feedback


def test_feedback_names_the_entries_that_differ():
    expected = np.arange(40.0).reshape(4, 10)
    answer = expected.copy()
    answer[2, 7], answer[3, 0] = -1, 99
    assert compare(answer, expected, "Count.")[1].splitlines()[1:] == [
        "2 of the 40 entries differ, at [2, 7] [3, 0] (counted from 0).",
        "Expected: 27, 30",
        "Yours: -1, 99",
    ]


def test_a_question_is_labelled_with_its_title_without_its_marks():
    titles = Assignment(find_source("1", None)).question_titles
    assert titles["hulls"] == "Question 3: the two hulls" and len(set(titles.values())) == 9
    with speaking("fr"):
        titles = Assignment(find_source("4", None)).question_titles
    assert titles["next_classes"] == "Question 4\u00a0: deux colonnes de plus"


@pytest.mark.parametrize("handed_in", [False, True])
def test_answers_that_would_earn_a_classmates_marks_are_flagged(tmp_path, handed_in):
    group = Class(tmp_path)
    key = group.assignment / "archive/tiny.ipynb"
    if not handed_in:  # Only `compare` tells what an absent student should have answered.
        old = b"close(answer, d.scale * d.table.b.max(), tolerance=0.001), "
        key.write_bytes(
            key.read_bytes().replace(old, b"compare(answer, d.scale * d.table.b.max(), '') or ")
        )
    hers = group.work(1)
    answers = hers["cells"][-1]["outputs"][0]["data"].popitem()[1]["answers"]
    typed = [f"answers.give({name!r}, {answer['value']})" for name, answer in answers.items()]
    files = {"b.ipynb": group.work(2, typed), "c.ipynb": group.work(3, [*RIGHT, typed[0]])}
    marks = group.mark(files | ({"a.ipynb": group.work(1)} if handed_in else {}))
    assert marks[EMILE][1] == "borrowed" and marks[WEI] == ("4", "")
    assert ADA in group.rows[1]["notes"] and "Lovelace" not in group.feedback(2)


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("0.5, -1.25, 3, 1.5e-05, …", "0,5 ; -1,25 ; 3 ; 1,5e-05 ; …"),
        ("(C, γ) = (3, 0.25), (30, 0.01).", "(C, γ) = (3 ; 0,25), (30 ; 0,01)."),
        ("46%, rows 3, 17. Then 0.5.", "46\u00a0%, rows 3, 17. Then 0,5."),
        ("scikit-learn 1.6.1, x1.5", "scikit-learn 1.6.1, x1.5"),
    ],
)
def test_a_reports_numbers_are_written_in_its_language(english, french):
    assert local_numbers(english) == english
    with speaking("fr"):
        assert local_numbers(english) == french.replace(" ;", "\u00a0;")


def test_a_french_round_suits_french_excel(tmp_path):
    group = Class(tmp_path)
    one_sign_wrong = 'answers.give("signs", (2 * (data.X[:, 0] > 0) - 1) * [-1, 1, 1, 1, 1, 1])'
    place = group.hand_in({"a.ipynb": group.work(1, [*RIGHT, one_sign_wrong])})
    assert command("mark", place, "--folder", group.folder, "--lang", "fr") == 0
    out = group.assignment / "marked-1"
    with (out / "marks.csv").open(encoding="utf-8-sig", newline="") as lines:
        ada, emile, _ = csv.DictReader(lines, delimiter=";")
    assert (ada["nom"], ada["total"], ada["signs"]) == (ADA, "5,5", "2,5")
    assert emile["signalements"] == "non rendu" and emile["sujet"].startswith("svm-copy-")
    page = BeautifulSoup(next(out.glob("feedback/*ada*")).read_bytes(), "html.parser").text
    assert "5,5 sur 6" in page and "2,5 / 3" in page

"""Lesson 06: its own code against scikit-learn and theory, its diagrams, and its explorer."""

import numpy as np
import pytest
import quiz_pictures
from quiz_keys import computes_key, panel, panels, rng
from scipy import stats
from scipy.spatial.distance import pdist
from scipy.stats import binom
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    PredefinedSplit,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
    cross_validate,
    train_test_split,
)
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from support import code_cells, corners

from course_utils.challenges import splitting as challenge
from course_utils.datasets.toys import TOYS, make_toy
from course_utils.exercises import splitting as exercises
from course_utils.explorers.folds import SCHEMES, FoldExplorer
from course_utils.plotting import splitting as draw


def loo_mistakes(model, X, y):
    return cross_val_predict(model, X, y, cv=LeaveOneOut()) != y


def test_the_lessons_cross_validation_is_scikit_learns_on_the_penguins(lesson):
    X, y, folds = lesson["X_train"], lesson["y_train"], PredefinedSplit(lesson["fold"])
    assert lesson["ours"] == pytest.approx(cross_val_score(lesson["make_model"](), X, y, cv=folds))


@pytest.mark.parametrize("k", [2, 7, 40])
def test_the_lessons_cross_validation_is_scikit_learns_for_any_k(lesson, k):
    X, y = make_toy("overlap", 40, seed=k)
    fold = np.random.default_rng(k).permutation(40) % k
    expected = cross_val_score(SVC(), X, y, cv=PredefinedSplit(fold))
    assert lesson["fold_scores"](SVC(), X, y, fold) == pytest.approx(expected)


def test_the_standard_error_is_that_of_a_binomial(lesson):
    assert lesson["standard_error"](0.9, 63) == pytest.approx(binom(63, 0.9).std() / 63)


def test_the_tuned_model_learnt_nothing_from_the_test_set(lesson):
    train, test = lesson["X_train"], lesson["X_test"]
    assert train.index.intersection(test.index).empty
    scaler = lesson["search"].best_estimator_[0].named_transformers_["numbers"][-1]
    assert scaler.mean_ == pytest.approx(train[lesson["quantitative"]].mean().to_numpy())


def test_only_a_support_vector_moves_f_when_it_leaves(lesson):
    change, support = lesson["change"], lesson["support"]
    assert change[~support].max() < 0.005 < 0.5 < change[support].max()
    assert lesson["missed"].any() and not lesson["missed"][~support].any()


@pytest.mark.parametrize("seed", range(18))
def test_every_leave_one_out_error_is_a_support_vector(seed):
    rng = np.random.default_rng(seed)
    X, y = make_toy(TOYS[seed % 6], int(rng.integers(15, 36)), seed=seed)
    kernel, C, gamma = ["rbf", "linear", "poly"][seed // 6], *10 ** rng.uniform([-2, -1], [2, 0.5])
    model = SVC(kernel=kernel, C=C, gamma=gamma, degree=2, coef0=1).fit(X, y)
    mistakes = loo_mistakes(model, X, y)
    assert set(np.flatnonzero(mistakes)) <= set(model.support_)
    if kernel == "rbf":
        assert exercises.quick_loo.answer(X, y, C, gamma) == (mistakes.sum(), len(model.support_))


def test_the_bound_is_reached_when_each_point_lies_nearest_to_the_other_class():
    X, y = np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([1, 1, -1, -1])
    assert exercises.quick_loo.answer(X, y, 100, 1) == (4, 4)


def test_sparing_the_refits_of_training_errors_is_accepted():
    def thriftier(X, y, C, gamma):
        model = SVC(C=C, gamma=gamma).fit(X, y)
        refits = np.sum(model.predict(model.support_vectors_) == y[model.support_])
        return loo_mistakes(model, X, y).sum(), refits

    assert exercises.quick_loo.assess(thriftier).outcome == "right"


def test_the_one_hot_solution_is_scikit_learns():
    for values, categories in exercises.one_hot.cases():
        encoder = OneHotEncoder(categories=[categories.tolist()], handle_unknown="ignore")
        expected = encoder.fit_transform(values.astype(object)[:, None]).toarray()
        assert np.array_equal(exercises.one_hot.answer(values, categories), expected)


def test_any_stratified_folds_are_accepted_and_uneven_ones_explained():
    def from_scikit_learn(y, k):
        fold = np.empty(len(y), int)
        for j, (_, test) in enumerate(StratifiedKFold(k, shuffle=True, random_state=3).split(y, y)):
            fold[test] = j
        return fold

    def each_class_from_fold_zero(y, k):
        return np.array([np.sum(y[:i] == y[i]) % k for i in range(len(y))])

    assert exercises.stratified_folds.assess(from_scikit_learn).outcome == "right"
    assert "previous class" in exercises.stratified_folds.assess(each_class_from_fold_zero).message


def test_duplicates_hide_overfitting_as_the_lesson_says(lesson):
    study = exercises.duplicate_study.answer
    assert study(lesson["X2"], lesson["y2"], 0.1) == pytest.approx((0.90, 0.90), abs=0.011)
    assert study(lesson["X2"], lesson["y2"], 100) == pytest.approx((0.90, 0.55), abs=0.011)


def test_the_table_shows_each_value_and_each_gap(lesson):
    rows = lesson["penguins"].loc[[0, 3]]
    texts = [text.get_text() for text in draw.plot_table(rows, target="sex").texts]
    assert {"Torgersen", "39.1", "3750", "male"} <= set(texts)
    assert texts.count("missing") == 5


def test_the_schemes_show_the_rows_that_the_splitter_tests():
    (ax,) = draw.plot_schemes({"two": KFold(2)}, np.zeros(4))
    assert ax.collections[0].get_array().tolist() == [[1, 1, 0, 0], [0, 0, 1, 1]]
    assert ax.lines[0].get_xydata().tolist() == [[1, 1], [2, 1], [3, 2], [4, 2]]


def test_the_grid_frames_the_best_score(lesson):
    ax = draw.plot_grid_scores(lesson["search"])
    (frame,) = ax.patches
    (text,) = [text for text in ax.texts if text.get_position() == tuple(frame.get_center())]
    assert text.get_text() == f"{lesson['search'].best_score_:.3f}"


@pytest.fixture(scope="module")
def explorer():
    return FoldExplorer()


def layer(explorer, gid):
    return next(layer for layer in explorer.shown.layers if layer.gid == gid)


def test_the_explorers_estimates_are_scikit_learns(explorer):
    X, y, svm = explorer.X, explorer.y, SVC(gamma=1)
    for seed in (0, 19):
        for k in (2, 5, 10):
            cv = StratifiedKFold(k, shuffle=True, random_state=seed)
            expected = cross_val_score(svm, X, y, cv=cv).mean()
            assert explorer.estimates[f"{k}-fold"][seed] == pytest.approx(expected)
        X_fit, X_val, y_fit, y_val = train_test_split(X, y, stratify=y, random_state=seed)
        expected = svm.fit(X_fit, y_fit).score(X_val, y_val)
        assert explorer.estimates["hold-out"][seed] == pytest.approx(expected)
    assert explorer.estimates["leave-one-out"] == pytest.approx(1 - loo_mistakes(svm, X, y).mean())
    fresh = make_toy("moons", 20_000, seed=99)
    assert explorer.truth == pytest.approx(svm.fit(X, y).score(*fresh), abs=0.01)


def test_the_rounds_test_every_point_once(explorer):
    explorer.scheme, tested = "10-fold", []
    for _ in range(10):
        tested += layer(explorer, "tested").xy.tolist()
        explorer.next_round()
    assert sorted(tested) == sorted(explorer.X.tolist())


def test_no_two_fold_numbers_overlap_and_a_hold_out_has_no_next_round(explorer):
    explorer.scheme = "5-fold"
    size = np.ptp([explorer.shown.xlim, explorer.shown.ylim], axis=1)
    pixels = layer(explorer, "folds").xy / size * [520, 260]
    assert pdist(pixels / [6.5, 8.5], "chebyshev").min() > 1  # The size of a digit.
    assert not explorer.controls["next"].disabled
    explorer.scheme = "hold-out"
    assert explorer.controls["next"].disabled and "The only round" in explorer.status


def test_every_corner_draws_without_a_new_fit(explorer, monkeypatch):
    monkeypatch.setattr(SVC, "fit", None)
    for settings in corners(explorer):
        explorer.next_round()
        estimate = explorer.estimates[settings["scheme"]][settings["seed"]]
        assert f"All rounds: {estimate:.1%}" in explorer.status
    assert explorer.still().startswith(b"\x89PNG")


def test_what_the_lesson_says_to_notice_holds_over_samples():
    explorer, spreads, means, truths = FoldExplorer(seed=-1), [], [], []
    for _ in range(4):
        spreads.append([explorer.estimates[scheme].std() for scheme in SCHEMES])
        means.append([explorer.estimates[scheme].mean() for scheme in SCHEMES])
        truths.append(explorer.truth)
        explorer.new_sample()
    assert np.all(np.diff(np.mean(spreads, axis=0)) < 0)
    assert np.mean(means, axis=0)[1] < np.mean(means, axis=0)[3]
    assert np.abs(np.array(means)[:, -1] - truths).max() > 0.03


def test_the_samples_that_the_lesson_quotes_fall_on_both_sides_of_the_truth():
    explorer, misses = FoldExplorer(), []
    for _ in range(5):
        estimates = explorer.estimates
        assert estimates["2-fold"].mean() < estimates["10-fold"].mean()
        misses.append(round(100 * (estimates["leave-one-out"][0] - explorer.truth)))
        explorer.new_sample()
    assert (misses[1], misses[4]) == (6, -2)


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"scheme": "3-fold"}, "one of"), ({"seed": 0.5}, "whole number")],
)
def test_bad_settings_are_explained(settings, words):
    with pytest.raises(ValueError, match=words):
        FoldExplorer(**settings)


def test_the_explorer_in_the_browser(lab):
    live = lab.explore("from course_utils.explorers.folds import FoldExplorer\nFoldExplorer()")
    X, y = make_toy("moons", 60, seed=1)
    live.slide("Seed", 1)
    live.push("Next round")
    _, test = list(StratifiedKFold(5, shuffle=True, random_state=19).split(X, y))[1]
    assert live.drawn("tested") == pytest.approx(X[test], abs=0.01)
    live.choose("Scheme", "leave-one-out")
    live.click(*X[7])
    assert live.status.startswith("Round 8 of 60")
    live.push("New sample")
    assert "sample 2" in live.status
    assert live.root.locator("path[data-gid='estimates']").get_attribute("d").count("M") == 100


@pytest.mark.parametrize("repairs", list(np.ndindex(2, 2, 2)))
def test_the_check_counts_the_leaks_that_are_mended_in_any_order(repairs):
    imputing, selecting, grouping = repairs
    exec(next(iter(code_cells("06").values())), names := {})
    pd, make_pipeline = names["pd"], names["make_pipeline"]

    def study(X, y, patient):
        typical = (
            np.nanmean(X, axis=0) if imputing else pd.DataFrame(X).groupby(y).transform("mean")
        )
        X, select = np.where(np.isnan(X), typical, X), names["SelectKBest"](k=10)
        X = X if selecting else select.fit_transform(X, y)
        cv = names["GroupKFold"](5) if grouping else names["KFold"](5, shuffle=True, random_state=0)
        model = make_pipeline(select, names["StandardScaler"](), SVC())
        return names["cross_val_score"](
            model, X, y, cv=list(cv.split(X, y, patient if grouping else None))
        ).mean()

    said = challenge.mended_study.assess(study).message
    assert ("✓" if all(repairs) else f"{sum(repairs)} of the 3 leaks") in said


def test_a_constant_is_no_study():
    assert challenge.mended_study.assess(lambda *table: 0.5).outcome == "wrong"


@computes_key("06-size-of-a-test-set")
def test_quiz_size_of_a_test_set():
    sizes = np.arange(1, 5000)
    return sizes[stats.binom.std(sizes, 0.8) / sizes <= 0.02 + 1e-12][0]


@computes_key("06-count-the-fits")
def test_quiz_count_the_fits():
    fits = []

    class Counted(DummyClassifier):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    search = GridSearchCV(Counted(), {"random_state": range(4), "constant": range(3)}, cv=5)
    cross_val_score(search, *make_toy("moons", 30), cv=3)
    return len(fits)


@computes_key("06-leave-one-out-bound")
def test_quiz_leave_one_out_bound():
    X, y = make_toy("moons", 50)
    svm = SVC(gamma=1).fit(X, y)
    errors = np.sum(cross_val_predict(svm, X, y, cv=LeaveOneOut()) != y)
    return {
        "at most 30": errors <= len(svm.support_),
        "at least 30": errors >= len(svm.support_),
        "misclassifies": np.sum(svm.predict(X) != y) == len(svm.support_),
    }


@computes_key("06-find-the-leaks")
def test_quiz_find_the_leaks():
    """On pure noise, only a leak can give a balanced accuracy well above one half."""
    X, y = rng().lognormal(sigma=0.3, size=(120, 1000)), np.repeat([0, 1], [90, 30])
    copies = np.repeat(np.arange(120), np.where(y == 1, 6, 1))
    towns = rng().integers(60, size=120)
    shares = np.array([[y[towns == town].mean()] for town in towns])
    tables = {
        "town": (shares, y),
        "50 columns": (SelectKBest(k=50).fit_transform(X, y), y),
        "inches": (2.54 * X, y),
        "Copying": (X[copies], y[copies]),
        "logarithm": (np.log(X), y),
    }
    svm, folds = SVC(class_weight="balanced"), StratifiedKFold(shuffle=True, random_state=0)
    return {
        text: cross_val_score(svm, *table, cv=folds, scoring="balanced_accuracy").mean() > 0.7
        for text, table in tables.items()
    }


def test_the_nested_loops_agree_with_scikit_learn(lesson):
    inner = StratifiedKFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(lesson["make_model"](), lesson["grid"], cv=inner)
    rows = lesson["X_train"], lesson["y_train"]
    theirs = cross_validate(search, *rows, cv=lesson["outer"], return_estimator=True)
    assert lesson["nested"].outer.tolist() == pytest.approx(theirs["test_score"])
    best = [found.best_score_ for found in theirs["estimator"]]
    assert lesson["nested"].inner.tolist() == pytest.approx(best)


@computes_key("06-the-winners-estimate")
def test_quiz_the_winners_estimate():
    best = rng().binomial(150, 0.86, size=(200, 500)).max(axis=1).mean() / 150
    assert best == pytest.approx(0.93, abs=0.01)
    return {"Probably less": best > 0.87, "About 0.93": best < 0.87}


@computes_key("06-split-by-patient")
def test_quiz_split_by_patient():
    """The diagnoses are arbitrary, so the accuracy on new patients is one half."""
    patient, image = np.indices((50, 20)).reshape(2, -1)
    random = rng()
    X = random.normal(size=(50, 10))[patient] + random.normal(scale=0.05, size=(1000, 10))
    y = patient % 2

    def rounds(fold):
        return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(5)]

    splits = {
        "whole patients": rounds(patient // 10),
        "shuffled": StratifiedKFold(shuffle=True, random_state=0),
        "Leave-one-out": rounds(np.arange(1000)),  # Its first five rounds.
        "four images": rounds(image // 4),
    }
    return {text: cross_val_score(SVC(), X, y, cv=cv).mean() < 0.75 for text, cv in splits.items()}


@computes_key("06-would-more-rows-help")
def test_quiz_would_more_rows_help():
    gains = []
    for ax, model in zip(panels("06-would-more-rows-help"), quiz_pictures.LEARNERS, strict=True):
        larger = clone(model).fit(*make_toy("moons", 1000))
        gains.append(larger.score(*make_toy("moons", 1000, seed=1)) - ax.lines[1].get_ydata()[-1])
    return panel(np.argmax(gains))

"""The keys of the quiz bank, each against an answer that is computed here.

A check is registered under a question's id, and restates that question's data. It returns the
number, or a piece of the text of the only right option, or a verdict for a piece of each option.
The check of a picture reads the figure that scripts/quiz_pictures.py draws.
"""

import re
import tomllib
from collections import Counter
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
import quiz_pictures
from numpy.linalg import norm
from PIL import Image
from scipy import stats
from scipy.optimize import brentq, linprog, minimize, minimize_scalar
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import (
    GridSearchCV,
    LeaveOneOut,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC, SVR, LinearSVC, NuSVC, OneClassSVM
from sklearn.tree import DecisionTreeClassifier

from course_utils.checking.bank import read_bank
from course_utils.datasets.toys import make_toy

FOLDER = Path(__file__).parents[2] / "notebooks" / "assessment"
BANK = tomllib.loads((FOLDER / "quizzes.toml").read_text(encoding="utf-8"))["question"]
QUESTIONS = {question["id"]: question for question in BANK}
CHOICES = [question for question in BANK if "tolerance" not in question]
CHECKS = {}


def check(question_id):
    def register(function):
        assert question_id not in CHECKS
        CHECKS[question_id] = function
        return function

    return register


def keys(question):
    return [option for option in question["option"] if option.get("right")]


def rng():
    return np.random.default_rng(0)


def linear(X, y, C=1e6):
    return SVC(kernel="linear", C=C, tol=1e-8).fit(X, y)


def multipliers(svm, n):
    alpha = np.zeros(n)
    alpha[svm.support_] = abs(svm.dual_coef_[0])
    return alpha


def primal(X, y, level=1):
    """The hard margin's (w, b), from a general solver."""
    limits = {"type": "ineq", "fun": lambda u: y * (X @ u[:-1] + u[-1]) - level}
    start = np.zeros(X.shape[1] + 1)
    return minimize(lambda u: u[:-1] @ u[:-1] / 2, start, constraints=limits, tol=1e-10).x


def is_gram(K):
    return np.linalg.eigvalsh(K).min() > -1e-8


def nearest(value, candidates):
    return min(candidates, key=lambda text: abs(np.log(candidates[text] / value)))


def panels(question_id):
    return quiz_pictures.PICTURES[Path(QUESTIONS[question_id]["picture"]).name]().axes


def panel(index):
    return f"Panel {index + 1}"


def drawn(ax, gid):
    return ax.findobj(lambda artist: artist.get_gid() == gid)


def drawn_sample(ax):
    dots, crosses = (np.array(layer.get_offsets()) for layer in drawn(ax, "points"))
    return np.vstack([dots, crosses]), np.repeat([-1, 1], [len(dots), len(crosses)])


def named_rows(ax, X):
    return {text.get_text(): norm(X - text.xy, axis=1).argmin() for text in ax.texts}


def panel_of(model, axes):
    """The index of the only panel whose boundary is the model's."""
    model.fit(*drawn_sample(axes[0]))
    curves = [np.vstack(drawn(ax, "boundary")[0].get_segments()) for ax in axes]
    (index,) = np.flatnonzero([abs(model.decision_function(xy)).mean() < 0.005 for xy in curves])
    return index


@check("00-delete-a-point")
def _():
    (ax,) = panels("00-delete-a-point")
    X, y = drawn_sample(ax)
    verdicts = {}
    for name, i in named_rows(ax, X).items():
        without = primal(np.delete(X, i, axis=0), np.delete(y, i))
        verdicts[f"Deleting {name}"] = not np.allclose(without, primal(X, y), atol=1e-4)
    return verdicts


@check("00-accuracy")
def _():
    return metrics.accuracy_score([-1] * 60 + [1] * 20, [1] * 3 + [-1] * 64 + [1] * 13)


@check("00-where-is-the-margin")
def _():
    X, y = make_toy("moons")
    svm = SVC(gamma=2).fit(X, y)
    far_away, in_a_loop = svm.decision_function([[9, 9], [-0.5, 0.8]])
    return {"outside both": abs(far_away) < 1, "loops enclose": abs(in_a_loop) < 1}


@check("00-point-in-the-margin")
def _():
    svm = linear([[-1, 0], [1, -3], [1, 3]], [-1, 1, 1])
    point = [[0.5, 0]]  # Its nearest training point is the dot.
    assert 0 < svm.decision_function(point)[0] < 1
    answer = svm.predict(point)[0]
    return {"as a red cross": answer == 1, "nearest training point": answer == -1}


@check("00-straight-on-rings")
def _():
    X, y = make_toy("rings", 100)
    support = linear(X, y, C=1).support_
    models = {
        "curve": SVC().fit(X, y),
        "Ten times": SVC(kernel="linear").fit(*make_toy("rings", 1000)),
        "larger value": SVC(kernel="linear", C=100).fit(X, y),
        "alone": linear(X[support], y[support], C=1),
    }
    new = make_toy("rings", 1000, seed=1)
    return {text: model.score(*new) > 0.9 for text, model in models.items()}


@check("01-score-is-not-probability")
def _():
    svm = linear([[-1], [1]], [-1, 1])
    assert svm.decision_function([[0.3]]) == pytest.approx(0.3)
    assert svm.decision_function([[3]]) > 1
    answer = svm.predict([[0.3]])[0]
    return {"not a probability": answer == 1, "below one half": answer == -1}


@check("01-bayes-error")
def _():
    joint = np.array([[0.7 * 0.9, 0.7 * 0.1], [0.3 * 0.4, 0.3 * 0.6]])
    return min(1 - joint[0, low] - joint[1, high] for low, high in product([0, 1], repeat=2))


@check("01-bayes-threshold")
def _():
    (ax,) = panels("01-bayes-threshold")
    (x, negative), (_, positive) = (line.get_data() for line in ax.lines[:2])
    errors = {
        f"Line {text.get_text()}": np.where(x >= text.xy[0], negative, positive).sum()
        for text in ax.texts
    }
    return min(errors, key=errors.get)


@check("01-below-the-bayes-error")
def _():
    shift = stats.norm.isf(0.15)
    y = np.resize([-1, 1], 40)
    X = (shift * y + rng().normal(size=40))[:, None]
    x = np.linspace(-8, 8, 4001)
    best = np.trapezoid(np.minimum(stats.norm.pdf(x, -shift), stats.norm.pdf(x, shift)), x) / 2
    return {
        "training error": SVC(gamma=100, C=100).fit(X, y).score(X, y) > 0.85,
        "40 test points": stats.binom.cdf(5, 40, 0.16) > 0.1,
        "a million": best < 0.1499,
        "more flexible": best < 0.1499,
    }


@check("02-distance")
def _():
    return minimize_scalar(lambda t: np.hypot(t - 1, (4 * t + 2) / 3 - 5)).fun


@check("02-margin-from-w")
def _():
    edge = {"type": "eq", "fun": lambda u: u[:2] @ [1.2, -1.6] + 3 - 1}
    boundary = {"type": "eq", "fun": lambda u: u[2:] @ [1.2, -1.6] + 3}
    gap = minimize(lambda u: np.sum((u[:2] - u[2:]) ** 2), np.ones(4), constraints=[edge, boundary])
    return np.sqrt(gap.fun)


@check("02-three-lines")
def _():
    axes = panels("02-three-lines")
    X, y = drawn_sample(axes[0])
    margins = []
    for ax in axes:
        start, end = drawn(ax, "line")[0].get_xydata()
        normal = (end - start)[::-1] * [1, -1]
        margins.append(np.min(y * ((X - start) @ normal)) / norm(normal))
    assert min(margins) > 0
    assert max(margins) == pytest.approx(1 / norm(primal(X, y)[:2]), abs=1e-4)
    return panel(np.argmax(margins))


@check("02-replace-one-by-three")
def _():
    X, y = make_toy("blobs", 30)
    old, new = primal(X, y), primal(X, y, level=3)
    margins = [np.min(y * (X @ u[:2] + u[2])) / norm(u[:2]) for u in (old, new)]
    return {
        "are tripled": np.allclose(new, 3 * old, atol=1e-4),
        "margin is tripled": np.isclose(margins[1], 3 * margins[0]),
        "no solution": margins[1] <= 0,
        "turns": not np.allclose(new / norm(new), old / norm(old), atol=1e-4),
    }


@check("02-find-the-support")
def _():
    (ax,) = panels("02-find-the-support")
    X, y = drawn_sample(ax)
    return {name: i in linear(X, y).support_ for name, i in named_rows(ax, X).items()}


@check("02-bracket-the-margin")
def _():
    """Two points at ±m fit the question if the slope 4 is feasible and the dual can reach 2."""
    possible = []
    for m in np.arange(1, 33) / 16:
        alpha = multipliers(linear([[-m], [m]], [-1, 1]), 2)
        if 4 * m >= 1 and alpha.sum() - (m * alpha.sum()) ** 2 / 2 >= 2 - 1e-6:
            possible.append(m)
    return f"$1/{1 / min(possible):.0f}$ and $1/{1 / max(possible):.0f}$"


@check("02-edge-and-multiplier")
def _():
    X, y = np.array([[0, 0], [2, 0], [2, 1], [2.05, -1]]), np.array([-1, 1, 1, 1])
    svm = linear(X, y)
    alpha, z = multipliers(svm, 4), y * svm.decision_function(X)
    positive, on_edge = alpha > 1e-5, abs(z - 1) < 1e-5
    return {
        r"If $\alpha_i > 0$": on_edge[positive].all(),
        "= 1$, then": positive[on_edge].all(),
        "< 1.1": positive[z < 1.1].all(),
        "y_i = -1": not positive[y == -1].any(),
    }


@check("03-objective")
def _():
    z = np.array([2.5, 0.4, -1, 0.5]) * [1, 1, -1, -1]
    return norm([1, 1]) ** 2 / 2 + linprog(np.full(4, 2), -np.eye(4), z - 1).fun


@check("03-read-a-slack")
def _():
    z = brentq(lambda f: metrics.hinge_loss([1, -1], [f, -f]) - 0.7, -5, 5)
    return {
        "nearer to the boundary": 0 < z < 0.5,
        "nearer to its edge": 0.5 < z < 1,
        "wrong side": z < 0,
        "beyond its edge": z > 1,
    }


@check("03-which-c")
def _():
    axes = panels("03-which-c")
    return ", ".join(str(1 + panel_of(SVC(kernel="linear", C=C), axes)) for C in (0.02, 0.1, 30))


@check("03-at-the-bound")
def _():
    (ax,) = panels("03-at-the-bound")
    X, y = drawn_sample(ax)
    svm = SVC(kernel="linear", C=1)
    assert panel_of(svm, [ax]) == 0
    alpha = multipliers(svm, len(y))
    return {name: np.isclose(alpha[i], 1) for name, i in named_rows(ax, X).items()}


@check("03-recover-b")
def _():
    svm = linear([[1], [4], [3], [5]], [-1, -1, 1, 1], C=1)
    assert multipliers(svm, 4) == pytest.approx([0.375, 1, 1, 0.375])
    assert svm.coef_[0] == pytest.approx([0.5])
    return svm.intercept_[0]


@check("03-c-and-units")
def _():
    X, y = make_toy("overlap", 20)
    f = linear(X, y, C=1).decision_function(X)
    return {
        f"$C = {C}$": np.allclose(linear(10 * X, y, C).decision_function(10 * X), f, atol=1e-3)
        for C in (0.01, 0.1, 1, 100)
    }


@check("03-best-score-for-the-hinge")
def _():
    scores = {"0.6": 0.6, "0.8": 0.8, "f = 1": 1.0, "ln 4": np.log(4)}
    return min(scores, key=lambda text: metrics.hinge_loss([1, 1, 1, 1, -1], [scores[text]] * 5))


@check("03-shift-the-data")
def _():
    X, y = make_toy("overlap", 40)
    shifted = X + 1000
    assert LinearSVC().fit(shifted, y).score(shifted, y) < 0.7
    # A large intercept_scaling keeps the squared hinge, and makes the intercept nearly free.
    free = LinearSVC(intercept_scaling=1e4, tol=1e-12).fit(shifted, y).score(shifted, y)
    return {"penalises the intercept": free > 0.8, "squares the hinge": free < 0.7}


@check("04-inner-product")
def _():
    first, second = ([np.prod(p) for p in product(x, repeat=4)] for x in ([1, 2, 1], [2, 1, 1]))
    return np.dot(first, second)


@check("04-gamma-from-sigma")
def _():
    wanted = stats.norm.pdf(0.3, scale=0.25) / stats.norm.pdf(0, scale=0.25)
    return brentq(lambda gamma: rbf_kernel([[0]], [[0.3]], gamma=gamma)[0, 0] - wanted, 0.01, 99)


@check("04-gram-matrix")
def _():
    verdicts = {}
    for option in QUESTIONS["04-gram-matrix"]["option"]:
        first, second, mixed = map(int, re.findall(r"= (-?\d+)", option["text"]))
        verdicts[option["text"]] = is_gram([[first, mixed], [mixed, second]])
    return verdicts


@check("04-new-kernels")
def _():
    X = rng().normal(size=(20, 2))
    K1, K2 = X @ X.T, rbf_kernel(X)
    built = {"k_1 - k_2": K1 - K2, "3k_1": 3 * K1 + K2, "(1 + k_1)": (1 + K1) * K2}
    built |= {"k_1 - 1": K1 - 1, "tanh": np.tanh(K1)}
    return {text: is_gram(K) for text, K in built.items()}


@check("04-which-gamma")
def _():
    axes = panels("04-which-gamma")
    return ", ".join(str(1 + panel_of(SVC(gamma=gamma), axes)) for gamma in (0.1, 2, 50))


@check("04-which-kernel")
def _():
    svm = SVC(kernel=lambda A, B: (A @ B.T) ** 2, class_weight="balanced")
    return panel(panel_of(svm, panels("04-which-kernel")))


@check("04-flat-and-curved")
def _():
    X, y = make_toy("rings", 40)
    lifted = np.array([np.outer([1, *x], [1, *x]).ravel() for x in X])
    f = SVC(kernel="poly", degree=2, gamma=1, coef0=1, tol=1e-8).fit(X, y).decision_function(X)
    flat = linear(lifted, y, C=1).decision_function(lifted)
    return {"in feature space": np.allclose(f, flat, atol=1e-4)}


@check("04-scale-scales-nothing")
def _():
    X = rng().normal([3.2, 1.7], [0.3, 0.1], size=(200, 2))
    by_income, by_height = (np.median(X, axis=0) < X).T
    euros = X * [10_000, 1]
    assert SVC().fit(scale(X), by_height).score(scale(X), by_height) > 0.9
    return {
        "height now": SVC().fit(euros, by_height).score(euros, by_height) < 0.7,
        "income now": SVC().fit(euros, by_income).score(euros, by_income) < 0.7,
    }


@check("05-count-the-machines")
def _():
    svm = SVC(decision_function_shape="ovr").fit(rng().normal(size=(24, 2)), np.arange(24) % 8)
    return len(svm.intercept_)


@check("05-all-say-no")
def _():
    model = LinearSVC().fit([[0], [1], [2]], [0, 1, 2])
    model.intercept_ = np.array([-1.4, -0.2, -0.9])
    return f"Class {model.predict([[0]])[0]}"


@check("05-irrelevant-votes")
def _():
    others = combinations([0, 1, 3, 4, 5], 2)
    most = max(max(Counter(winners).values()) for winners in product(*others))
    return {"class 2 wins": most < 5, "elect another": most > 5, "as many votes": most == 5}


@check("05-follow-the-dag")
def _():
    wins = {(0, 1), (0, 3), (1, 2), (1, 3), (2, 0), (3, 2)}
    left = [0, 1, 2, 3]
    while len(left) > 1:
        left.pop(-1 if (left[0], left[-1]) in wins else 0)
    return f"Class {left[0]}"


@check("05-read-the-confusion")
def _():
    (ax,) = panels("05-read-the-confusion")
    counts = np.array(ax.images[0].get_array())
    for row in counts:
        assert ", ".join(map(str, row)) in " ".join(
            QUESTIONS["05-read-the-confusion"]["alt"].split()
        )
    true, predicted = np.indices((3, 3)).reshape(2, -1)
    return metrics.precision_score(true, predicted, sample_weight=counts.ravel(), average=None)[1]


@check("05-cost-of-training")
def _():
    y = np.arange(200) % 20
    pairwise = sum(np.isin(y, pair).sum() ** 2 for pair in combinations(range(20), 2))
    ratios = {"10 times": 10, "the same": 1, "a tenth": 0.1, "a hundredth": 0.01}
    return nearest(pairwise / (20 * len(y) ** 2), ratios)


@check("06-size-of-a-test-set")
def _():
    sizes = np.arange(1, 5000)
    return sizes[stats.binom.std(sizes, 0.8) / sizes <= 0.02 + 1e-12][0]


@check("06-count-the-fits")
def _():
    fits = []

    class Counted(DummyClassifier):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    search = GridSearchCV(Counted(), {"random_state": range(4), "constant": range(3)}, cv=5)
    cross_val_score(search, *make_toy("moons", 30), cv=3)
    return len(fits)


@check("06-leave-one-out-bound")
def _():
    X, y = make_toy("moons", 50)
    svm = SVC(gamma=1).fit(X, y)
    errors = np.sum(cross_val_predict(svm, X, y, cv=LeaveOneOut()) != y)
    return {
        "at most 30": errors <= len(svm.support_),
        "at least 30": errors >= len(svm.support_),
        "misclassifies": np.sum(svm.predict(X) != y) == len(svm.support_),
    }


@check("06-find-the-leaks")
def _():
    """On pure noise, only a leak can give a balanced accuracy well above one half."""
    X, y = rng().lognormal(sigma=0.3, size=(120, 1000)), np.repeat([0, 1], [90, 30])
    copies = np.repeat(np.arange(120), np.where(y == 1, 6, 1))
    tables = {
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


@check("06-the-winners-estimate")
def _():
    best = rng().binomial(150, 0.86, size=(200, 500)).max(axis=1).mean() / 150
    assert best == pytest.approx(0.93, abs=0.01)
    return {"Probably less": best > 0.87, "About 0.93": best < 0.87}


@check("06-split-by-patient")
def _():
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


@check("06-would-more-rows-help")
def _():
    gains = []
    for ax, model in zip(panels("06-would-more-rows-help"), quiz_pictures.LEARNERS, strict=True):
        larger = clone(model).fit(*make_toy("moons", 1000))
        gains.append(larger.score(*make_toy("moons", 1000, seed=1)) - ax.lines[1].get_ydata()[-1])
    return panel(np.argmax(gains))


def precision(rare, common, recall_of_rare, recall_of_common):
    weights = [rare * recall_of_rare, rare * (1 - recall_of_rare)]
    weights += [common * recall_of_common, common * (1 - recall_of_common)]
    return metrics.precision_score([1, 1, 0, 0], [1, 0, 0, 1], sample_weight=weights)


@check("07-predictive-value")
def _():
    return precision(2, 98, 0.9, 0.95)


@check("07-threshold-from-costs")
def _():
    eta = np.linspace(0, 1, 10_001)
    return min(eta[::10], key=lambda t: np.where(eta > t, 1 - eta, 4 * eta).sum())


@check("07-roc-thresholds")
def _():
    (ax,) = panels("07-roc-thresholds")
    f, y = quiz_pictures.roc_scores()
    point = metrics.confusion_matrix(y == 1, f >= -1.2, normalize="true")[:, 1]
    return {text.get_text(): np.allclose(text.xy, point) for text in ax.texts}


@check("07-auc-counts-pairs")
def _():
    return metrics.roc_auc_score([1, 1, 1, 0, 0, 0, 0], [2, 0.5, -0.3, 0.8, -0.1, -1, -1.5])


@check("07-large-p-value")
def _():
    as_uneven = np.mean([abs(sum(signs)) >= 4 for signs in product([-1, 1], repeat=8)])
    assert as_uneven == pytest.approx(stats.binomtest(6, 8).pvalue)
    return {"so uneven": round(as_uneven, 2) == 0.29}


@check("08-average-precision")
def _():
    relevant = np.isin(np.arange(1, 11), [1, 4, 5])
    return metrics.average_precision_score(relevant, -np.arange(10)) * relevant.sum() / 4


@check("08-regret")
def _():
    gains = np.array([0.3, -0.2, 0.02, -0.04])
    oracle = max(np.mean(gains * policy) for policy in product([0, 1], repeat=4))
    return oracle - np.mean(gains * [1, 1, 0, 0])


@check("08-accuracy-against-map")
def _():
    stakes = np.sort(rng().exponential(size=100))
    first_loses = 0.3 * stakes.sum()
    return {
        "changes little": stakes[:42].sum() < first_loses,
        "changes most": stakes[-42:].sum() < first_loses,
    }


@check("09-one-step")
def _():
    K, beta, g = np.array([[1, 0.7], [0.7, 1]]), np.array([0.2, 0.5]), np.array([0.4, -0.2])
    moves = [np.array([t, -t]) for t in np.linspace(0, 2, 2001)]
    feasible = [u for u in moves if np.all((beta + u >= 0) & (beta + u <= 1))]
    return max(feasible, key=lambda u: g @ u - u @ K @ u / 2)[0]


@check("09-kkt-violation")
def _():
    """The violation is the steepest slope of a move that stays feasible."""
    y, beta, g = np.array([[1, 1, -1, -1], [1, 0, -1, 0], [0.9, 0.3, -0.6, -0.2]])
    slopes = []
    for up, down in product(np.eye(4), repeat=2):
        alpha = y * (beta + 0.01 * (up - down))
        if np.all((alpha >= 0) & (alpha <= 1)):
            slopes.append(g @ (up - down))
    return max(slopes)


@check("09-which-is-the-primal")
def _():
    X, y = make_toy("moons", 30)
    Q = np.outer(y, y) * rbf_kernel(X, gamma=1)
    limits = {"bounds": [(0, 3)] * 30, "constraints": {"type": "eq", "fun": lambda a: a @ y}}
    optimum = -minimize(lambda a: a @ Q @ a / 2 - a.sum(), np.zeros(30), **limits).fun
    curves = [ax.lines[0].get_ydata() for ax in panels("09-which-is-the-primal")]
    return {panel(k): min(curve) > optimum - 1e-3 for k, curve in enumerate(curves)}


@check("09-a-fit-that-hangs")
def _():
    """A milder case, so that it ends."""
    X, y = make_toy("overlap", 60)

    def steps(X, y, **settings):
        return SVC(kernel="linear", **settings).fit(X, y).n_iter_[0]

    order = rng().permutation(60)
    remedies = {
        "Standardise": steps(scale(X), y, C=1),
        "cache_size": steps(10 * X, y, C=10, cache_size=1000),
        "further": steps(10 * X, y, C=100),
        "Shuffle": steps(10 * X[order], y[order], C=10),
    }
    return {text: count < steps(10 * X, y, C=10) / 20 for text, count in remedies.items()}


@check("09-time-for-more-rows")
def _():
    """A step costs about n operations, so we count the steps on 200 rows and on 4,000."""
    small, large = (n * SVC().fit(*make_toy("overlap", n)).n_iter_[0] for n in (200, 4000))
    seconds = {"9 seconds": 9, "40 seconds": 40, "13 minutes": 780, "4 hours": 14_400}
    return nearest(2 * large / small, seconds)


@check("10-tube-loss")
def _():
    r = np.array([0.3, -0.5, 1.2, -2])
    return linprog(np.ones(8), -np.eye(8), np.concatenate([0.5 - r, 0.5 + r])).fun


@check("10-support-of-the-tube")
def _():
    (ax,) = panels("10-support-of-the-tube")
    xy = drawn(ax, "sample")[0].get_xydata()
    svr = SVR(kernel="linear", C=1, epsilon=0.6, tol=1e-8).fit(xy[:, :1], xy[:, 1])
    ends, f = ax.lines[0].get_data()
    assert svr.predict(ends[:, None]) == pytest.approx(f)
    return {name: i in svr.support_ for name, i in named_rows(ax, xy).items()}


def wave():
    x = np.linspace(-3, 3, 40)
    return x[:, None], np.sin(2 * x) + rng().normal(scale=0.25, size=40)


@check("10-a-worse-outlier")
def _():
    X, y = wave()
    outlier = np.arange(40) == 20
    first, second = (SVR(tol=1e-8).fit(X, y + up * outlier).predict(X) for up in (3, 103))
    change = (second - first)[20]
    stays = np.allclose(first, second, atol=1e-5)
    return {"stays": stays, "rises a little": change > 1e-5, "falls": change < -1e-5}


@check("10-units-of-the-target")
def _():
    X, y = wave()
    grams = 1000 * SVR(C=5, epsilon=0.2, tol=1e-8).fit(X, y).predict(X)
    verdicts = {}
    for option in QUESTIONS["10-units-of-the-target"]["option"]:
        C, epsilon = map(float, re.findall(r"= ([\d.]+)", option["text"]))
        f = SVR(C=C, epsilon=epsilon).fit(X, 1000 * y).predict(X)
        verdicts[option["text"]] = np.allclose(f, grams, atol=0.1)
    return verdicts


@check("10-tube-is-no-error-bar")
def _():
    random = rng()
    X = random.uniform(-3, 3, size=(3000, 1))
    y = np.sin(X[:, 0]) + random.normal(scale=2, size=3000)
    residuals = y[500:] - SVR(epsilon=0.1).fit(X[:500], y[:500]).predict(X[500:])
    assert stats.norm.cdf(0.05) - stats.norm.cdf(-0.05) == pytest.approx(0.04, abs=0.001)
    return nearest(100 * np.mean(abs(residuals) <= 0.1), {f" {p}%": p for p in (4, 50, 90, 95)})


@check("10-beyond-the-data")
def _():
    x = np.linspace(0, 10, 50)
    svr = SVR(gamma=1, C=100).fit(x[:, None], 2 * x)
    assert svr.intercept_[0] == pytest.approx(10, abs=0.5)
    values = {"intercept": svr.intercept_[0], "About 60": 60, "About 20": 20, "About 0": 0}
    return {text: abs(svr.predict([[30]])[0] - value) < 1 for text, value in values.items()}


@check("11-intersection-kernel")
def _():
    first, second = np.array([[5, 3, 2, 0], [1, 4, 2, 3]])[:, :, None] > np.arange(10)
    return np.sum(first & second) / 10


@check("11-bag-of-words")
def _():
    texts, y = ["the dog bit the man", "the man bit the dog"], [0, 1]

    def learns(svm, longest=1, copies=1):
        X = TfidfVectorizer(ngram_range=(1, longest)).fit_transform(texts * copies)
        return svm.fit(X, y * copies).score(X, y * copies) == 1

    return {
        "each pair": learns(SVC(kernel="linear"), longest=2),
        "Gaussian": learns(SVC()),
        "Raise": learns(SVC(kernel="linear", C=1000)),
        "copies": learns(SVC(kernel="linear"), copies=20),
    }


@check("11-what-nu-promises")
def _():
    X, later = rng().normal(size=(2, 400, 5))
    svm = OneClassSVM(nu=0.05, tol=1e-8).fit(X)
    return {
        "lie outside": np.mean(svm.decision_function(X) < -1e-5) <= 0.05,
        "next month": np.mean(svm.predict(later) == -1) <= 0.05,
        "attacks": np.mean(svm.predict(later + 0.5) == 1) <= 0.05,
        "support vectors": len(svm.support_) <= 0.05 * 400,
    }


@check("11-which-image-to-ask")
def _():
    X, y = [[-1], [1]], [-1, 1]  # The score of x is x.
    return {
        f"${score:+}$": all(
            2 in linear([*X, [score]], [*y, mark], C=1).support_ for mark in (-1, 1)
        )
        for score in (2.1, 1.2, 0.1, -1.8)
    }


@check("11-paired-lead")
def _():
    return stats.sem(np.repeat([0, 0, 1, -1], [150, 18, 20, 12]))


@check("12-balanced-accuracy")
def _():
    counts = [76, 4, 9, 6, 1, 4]
    return metrics.balanced_accuracy_score([*"aabbcc"], [*"abbaca"], sample_weight=counts)


@check("12-precision-of-a-rare-class")
def _():
    return precision(50, 1950, 0.8, 0.96)


@check("12-codes-are-not-quantities")
def _():
    codes = scale(np.arange(1.0, 13)[:, None])
    similar = rbf_kernel(codes)[0]
    return {
        "close codes": np.all(np.diff(similar) < 0),
        "outweighs": codes.std() > 1.01,
        "removes the order": np.allclose(similar[1:], similar[1]),
    }


@check("12-split-for-the-future")
def _():
    """Sales grow with time. We test on a fourth year, to see which estimate came nearest."""
    day = np.arange(1460)
    X, y = day[:, None] / 365, np.exp(day / 700) + rng().normal(scale=0.1, size=1460)
    past = day < 1095

    def error(train, test):
        return metrics.mean_absolute_error(y[test], SVR().fit(X[train], y[train]).predict(X[test]))

    tests = {"last nine": day >= 821, "first nine": day < 274, "Every fourth": day % 4 == 0}
    tests["random"] = rng().uniform(size=1460) < 0.25
    return nearest(
        error(past, ~past), {text: error(past & ~test, past & test) for text, test in tests.items()}
    )


@check("12-scale-the-new-rows")
def _():
    X = rng().normal(170, 10, size=(200, 1))
    svm = SVC().fit(scale(X), X[:, 0] > 175)
    new = np.linspace(178, 190, 10)[:, None]
    prepared = {
        "training rows": (new - X.mean()) / X.std(),
        "ten new": scale(new),
        "together": scale(np.vstack([X, new]))[200:],
        "no scaling": new,
    }
    wanted = make_pipeline(StandardScaler(), SVC()).fit(X, X[:, 0] > 175).decision_function(new)
    return {text: np.allclose(svm.decision_function(Z), wanted) for text, Z in prepared.items()}


@check("13-union-bound")
def _():
    return brentq(lambda t: 1000 * np.exp(-2 * 500 * t**2) - 0.05, 0, 1)


@check("13-impossible-labelling")
def _():
    verdicts = {}
    for k, ax in enumerate(panels("13-impossible-labelling")):
        X, y = drawn_sample(ax)
        A = -y[:, None] * np.column_stack([X, np.ones(5)])
        verdicts[panel(k)] = not linprog(np.zeros(3), A, -np.ones(5), bounds=(None, None)).success
    return verdicts


@check("13-perceptron-mistakes")
def _():
    """The most mistakes for which the proof's two bounds on the length of w agree."""
    return max(T for T in range(10_000) if 3 * np.sqrt(T) >= T * 0.25)


@check("13-what-moves-the-margin-bound")
def _():
    X = make_toy("overlap", 200)[0]
    samples = {
        "always 0": np.hstack([X, np.zeros((200, 500))]),
        "noise": np.hstack([X, rng().normal(size=(200, 500))]),
        "quarter": X[:50],
    }

    def term(X):
        return np.sqrt(np.trace(X @ X.T)) / len(X)

    return {text: term(sample) > 1.001 * term(X) for text, sample in samples.items()}


@check("14-norm-of-a-function")
def _():
    first, second = np.linalg.cholesky([[1, 0.5], [0.5, 1]])
    return norm(3 * first - 2 * second) ** 2


@check("14-representer-theorem")
def _():
    """Offer bumps on five training points and three others, with a loss that is not convex."""
    K, y = rbf_kernel(np.arange(8.0)[:, None]), np.array([1, -1, 1, 1, -1])
    best = minimize(lambda c: c @ K @ c / 2 - np.tanh(y * (K @ c)[:5]).sum(), np.ones(8), tol=1e-9)
    used = abs(best.x) > 1e-4
    return {"training points": not used[5:].any(), "most weights": used[:5].mean() < 0.5}


@check("14-which-loss")
def _():
    verdicts = {}
    for k, ax in enumerate(panels("14-which-loss")):
        z, coefficient = ax.lines[0].get_data()
        slope = (np.logaddexp(0, -z - 1e-6) - np.logaddexp(0, -z)) / 1e-6
        verdicts[panel(k)] = np.allclose(coefficient, -slope, atol=1e-4)
    return verdicts


@check("14-nu-svm")
def _():
    X, y = make_toy("moons", 400)
    svm = NuSVC(nu=0.25, tol=1e-8).fit(X, y)
    assert np.sum(y * svm.decision_function(X) < 1 - 1e-5) <= 100 <= len(svm.support_)
    verdicts = {}
    for option in QUESTIONS["14-nu-svm"]["option"]:
        with_slack, support = map(int, re.findall(r"\d+", option["text"]))
        verdicts[option["text"]] = with_slack <= 100 <= support
    return verdicts


@check("14-kernel-pca")
def _():
    X, y = make_toy("rings", 200)
    components = KernelPCA(4, kernel="rbf", gamma=1, random_state=0).fit_transform(X)
    separates = [abs(metrics.roc_auc_score(y, values) - 0.5) > 0.45 for values in components.T]
    assert separates[:3] == [False, False, True]
    variances = components.var(axis=0)
    return {
        "ordered by variance": np.all(np.diff(variances) < 0),
        "larger variance": variances[2] > variances[0],
        "negative eigenvalue": not is_gram(rbf_kernel(X, gamma=1)),
    }


@check("14-spectrum-kernel")
def _():
    counter = CountVectorizer(analyzer="char", ngram_range=(2, 2))
    first, second = counter.fit_transform(["GATAT", "ATATG"]).toarray()
    return first @ second


@check("15-rotation")
def _():
    X, y = make_toy("xor", 300)
    turned = X @ np.array([[0.8, 0.6], [-0.6, 0.8]])

    def changes(model):
        before, after = (model.fit(Z[:60], y[:60]).predict(Z[60:]) for Z in (X, turned))
        return np.any(before != after)

    svm, forest = changes(SVC(gamma=1)), changes(RandomForestClassifier(20, random_state=0))
    return {
        "forest only": forest and not svm,
        "SVM only": svm and not forest,
        "both": svm and forest,
        "neither": not (svm or forest),
    }


@check("15-what-a-tree-ignores")
def _():
    X, y = make_toy("moons", 80)
    first, second = np.exp(X.T)

    def fits(column):
        Z = scale(np.column_stack([column, second]))
        leaves = DecisionTreeClassifier(random_state=0).fit(Z, y).apply(Z)
        return leaves, SVC(gamma=1, tol=1e-8).fit(Z, y).decision_function(Z)

    columns = {"logarithm": np.log(first), "1,000": 1000 * first, "its sum": first + second}
    columns["ranks"] = stats.rankdata(first)
    leaves, f = fits(first)
    return {
        text: np.array_equal(fits(column)[0], leaves)
        and not np.allclose(fits(column)[1], f, atol=1e-4)
        for text, column in columns.items()
    }


@check("15-kernel-of-embeddings")
def _():
    return rbf_kernel([[1, 0]], [[0.6, 0.8]], gamma=1)[0, 0]


@check("15-implicit-bias")
def _():
    X, y = np.array([[1.0, 2], [-1, 1], [4, 3]]), np.array([1, -1, 1])
    widest = linear(np.vstack([X, -X]), np.append(y, -y)).coef_  # Symmetry makes b zero.
    w = np.array([[1.0, 1], [-1, -1]])  # Two starts.
    lengths = []
    for _ in range(20_000):
        w += 0.2 * (y / (1 + np.exp(y * (w @ X.T)))) @ X
        lengths.append(norm(w[0]))
    grows = lengths[-1] > lengths[1999] + 1 > lengths[199] + 2
    aligned = cdist(w, widest, "cosine").max() < 0.005
    return {"widest": grows and aligned, "finite vector": not grows, "the start": not aligned}


@pytest.mark.slow
@pytest.mark.parametrize("question_id", CHECKS)
def test_the_key_is_the_computed_answer(question_id):
    question, answer = QUESTIONS[question_id], CHECKS[question_id]()
    if "tolerance" in question:
        (key,) = keys(question)
        assert key["value"] == pytest.approx(answer, abs=question["tolerance"] / 10)
        return
    verdicts = {answer: True} if isinstance(answer, str) else answer
    for piece, verdict in verdicts.items():
        (option,) = [each for each in question["option"] if piece in " ".join(each["text"].split())]
        assert option.get("right", False) == verdict, option["text"]
    assert sum(map(bool, verdicts.values())) == len(keys(question))


def test_every_numerical_or_picture_question_has_a_check():
    needed = {question["id"] for question in BANK if {"tolerance", "picture"} & question.keys()}
    assert needed - CHECKS.keys() == set()


def test_every_lesson_has_six_to_eight_questions():
    counts = Counter(question["lesson"] for question in BANK)
    assert counts.keys() == {path.name[:2] for path in FOLDER.parent.glob("[0-9][0-9]_*.ipynb")}
    assert all(6 <= count <= 8 for count in counts.values())
    assert len(QUESTIONS) == len(BANK)
    assert all(question["id"].startswith(question["lesson"] + "-") for question in BANK)


def test_no_slip_can_be_taken_for_another_value():
    for question in BANK:
        if "tolerance" in question:
            values = sorted(option["value"] for option in question["option"])
            assert 2 <= len(values) <= 4, question["id"]
            assert np.diff(values).min() > 2 * question["tolerance"], question["id"]


def test_a_value_rounded_as_the_question_asks_is_recognised():
    for question in read_bank(FOLDER / "quizzes.toml"):
        if asked := re.search(r"(two|three)\s+decimals", question.text):
            decimals = {"two": 2, "three": 3}[asked[1]]
            for option, nudge in product(question.options, [-1e-9, 1e-9]):  # Halves go both ways.
                rounded = round(option.value + nudge, decimals)
                assert question.nearest(rounded) == option, question.id


def test_every_option_has_its_own_explanation():
    explanations = [option["why"] for question in BANK for option in question["option"]]
    assert all(explanations)
    assert len(set(explanations)) == len(explanations)
    assert all(3 <= len(question["option"]) <= 5 for question in CHOICES)


STRATEGIES = {
    "first": lambda texts: texts[:1],
    "second": lambda texts: texts[1:2],
    "third": lambda texts: texts[2:3],
    "last": lambda texts: texts[-1:],
    "longest": lambda texts: [text for text in texts if len(text) == max(map(len, texts))],
    "shortest": lambda texts: [text for text in texts if len(text) == min(map(len, texts))],
}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_guessing_by_position_or_length_does_about_as_well_as_chance(strategy):
    marks = []
    for question in CHOICES:
        if len(keys(question)) == 1:
            picked = STRATEGIES[strategy]([option["text"] for option in question["option"]])
            marks.append((keys(question)[0]["text"] in picked) / len(picked))
    assert 0.15 < np.mean(marks) < 0.35


def test_a_cautious_wording_does_not_mark_the_key():
    hedge = re.compile(r"\b(probably|often|about|almost|may|can|some|at most|little)\b", re.I)
    options = [option for question in CHOICES for option in question["option"]]
    hedged = [option.get("right", False) for option in options if hedge.search(option["text"])]
    assert np.mean(hedged) < 0.4


def test_the_pictures_are_those_of_the_script_and_are_small():
    used = {question["picture"] for question in BANK if "picture" in question}
    assert used == {f"pictures/{name}" for name in quiz_pictures.PICTURES}
    stored = list((FOLDER / "pictures").iterdir())
    assert used == {f"pictures/{path.name.partition('.')[0]}.png" for path in stored}
    assert all(question["alt"] for question in BANK if "picture" in question)
    for path in stored:
        with Image.open(path) as image:
            assert image.width <= 900
        assert path.stat().st_size < 30_000

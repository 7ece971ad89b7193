"""Second solutions of the homework, by other routes than the worked ones, and without LIBSVM.

Each takes a student's data, and returns their answers by name.
"""

from collections.abc import Callable
from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq, linprog, minimize
from scipy.spatial.distance import cdist
from scipy.special import expit
from scipy.stats import ttest_ind

Array = Any
Answers = dict[str, Any]


def dual(K: Array, y: Array, C: float) -> tuple[Array, float]:
    """The signed multipliers and the intercept, by a primal-dual interior-point method."""
    n, Q = len(y), K * np.outer(y, y)
    alpha, low, high, b = np.full(n, min(C / 2, 1.0)), np.ones(n), np.ones(n), 0.0
    for _ in range(100):
        room = C - alpha
        gap = (alpha @ low + room @ high) / (2 * n)
        if gap < 1e-9:
            break
        target = gap / 10
        residual = 1 - Q @ alpha - b * y + target / alpha - target / room
        u, v = np.linalg.solve(Q + np.diag(low / alpha + high / room), np.c_[residual, y]).T
        db = (y @ u + y @ alpha) / (y @ v)
        da = u - db * v
        dl, dh = (target - low * da) / alpha - low, (target + high * da) / room - high
        step = 1 / max(1, np.max(-np.r_[da / alpha, -da / room, dl / low, dh / high]) / 0.99)
        alpha, low, high, b = alpha + step * da, low + step * dl, high + step * dh, b + step * db
    bounded = alpha > C / 2
    if np.minimum(alpha, C - alpha).max() < 1e-4 * min(C, 1):
        # With no free multiplier, a whole interval of b is optimal. Take its middle, as SVC does.
        limits, upper = y - K @ (alpha * y), bounded == (y > 0)
        b = (limits[upper].min() + limits[~upper].max()) / 2
    return alpha * y, b


def line(X: Array, y: Array, C: float) -> Array:
    beta, b = dual(X @ X.T, y, C)
    return np.append(beta @ X, b)


def gaussian(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-gamma * cdist(A, B, "sqeuclidean"))


def rbf_scores(X: Array, y: Array, new: Array, C: float, gamma: float) -> Array:
    beta, b = dual(gaussian(X, X, gamma), y, C)
    return gaussian(new, X, gamma) @ beta + b


def margins(d: SimpleNamespace) -> Answers:
    rows = d.y[:, None] * np.c_[d.X @ d.v, np.ones(24)]
    scale, offset = linprog([1, 0], -rows, -np.ones(24), bounds=(None, None)).x
    hard, (beta, _) = line(d.X, d.y, 1e3), dual(d.X @ d.X.T, d.y, 1e3)
    blue, red = (beta[d.y == c] @ d.X[d.y == c] / beta[d.y == c].sum() for c in (-1, 1))
    soft = line(d.Z, d.t, d.C)
    z = d.t * (d.Z @ soft[:2] + soft[2])
    moved, C_new = d.stretch * d.Z + d.shift, d.C / d.stretch**2

    def is_full(C: float) -> float:
        return 0.5 - (np.abs(dual(d.Z @ d.Z.T, d.t, C)[0]).min() < 0.999 * C)

    C0 = brentq(is_full, 1e-4, 1, rtol=1e-3)
    squared, b = dual(d.Z @ d.Z.T + np.eye(40) / (2 * d.C), d.t, 1e3)
    return {
        "direction": [*(scale * d.v), offset],
        "hard_margin": hard,
        "hulls": [blue, red],
        "new_point": blue + 2 * d.shrink * hard[:2] / (hard[:2] @ hard[:2]),
        "distances": np.maximum(0, 1 - z) / np.hypot(*soft[:2]),
        "kinds": np.select([z > 1.01, z > 0.99, z > 0], [0, 1, 2], 3),
        "units": [C_new, *line(moved, d.t, C_new)],
        "small_penalty": [C0, *line(d.Z, d.t, C0)[:2]],
        "squared_slack": [*(squared @ d.Z), b],
    }


def kernels(d: SimpleNamespace) -> Answers:
    points = np.vstack([d.X, d.X_new])
    values, vectors = np.linalg.eigh(gaussian(points, points, 0.5 / d.sigma**2))
    Phi, new = np.split(vectors * np.sqrt(np.abs(values)), [60])  # Explicit features.
    to_blue, to_red = (((new - Phi[d.y == c].mean(axis=0)) ** 2).sum(axis=1) for c in (-1, 1))
    plane = line(Phi, d.y, d.C)
    (x1, x2), root = d.X.T, np.sqrt(2 * d.gamma * d.c0)
    factors = np.array([root, root, d.gamma, np.sqrt(2) * d.gamma, d.gamma])
    conic = line(np.c_[x1, x2, x1**2, x1 * x2, x2**2] * factors, d.y, d.C)
    names = {"exp": np.exp, "cos": np.cos, "sin": np.sin, "norm": np.linalg.norm}
    pairs = [(np.array(x), np.array(z)) for x, z in PAIRS]

    def survives(formula: str) -> bool:
        k = eval(f"lambda x, z: {formula}", names)
        return all(k(x, x) >= 0 and k(x, z) ** 2 <= k(x, x) * k(z, z) + 1e-6 for x, z in pairs)

    S = (cdist(d.X, d.X, "sqeuclidean") < 2.00005).astype(float)
    start = np.random.default_rng(0).normal(size=60)
    turned = np.vstack([np.roll(d.R, s, axis=1) for s in range(16)])  # More rows, not a kernel.
    return {
        "distances": cdist(new, new),
        "centres": to_blue - to_red,
        "hyperplane": (new @ plane[:-1] + plane[-1]) / np.linalg.norm(plane[:-1]),
        "polynomial": [conic[-1], *(conic[:-1] * factors)],
        "kernels": [survives(formula) for formula in d.functions],
        "certificate": minimize(lambda c: c @ S @ c / (c @ c), start, method="L-BFGS-B").x,
        "ring": np.sign(rbf_scores(turned, np.tile(d.fault, 16), d.R_new, 3, 0.05)),
    }


PAIRS = [((1, 0), (0, 0)), ((1, -1), (-1, 1)), ((1.5, 0), (-1, 0))]


def held_out(score: Callable[..., Array], X: Array, y: Array, fold: Array, *options: Any) -> Array:
    scores = np.zeros(len(y))
    for j in set(fold):
        scores[fold == j] = score(X[fold != j], y[fold != j], X[fold == j], *options)
    return scores


def model_selection(d: SimpleNamespace) -> Answers:
    grid = list(product([0.3, 3, 30], [0.01, 0.05, 0.25, 1.25]))

    def method(X: Array, y: Array, new: Array, C: float, gamma: float) -> Array:
        return rbf_scores(X / X.std(axis=0), y, new / X.std(axis=0), C, gamma)

    def errors(X: Array, y: Array, fold: Array) -> Array:
        return np.array([np.sum(y * held_out(method, X, y, fold, *pair) < 0) for pair in grid])

    def search(rows: Array, y: Array, new: Array) -> Array:
        best = grid[errors(d.X[rows], y, d.fold[rows]).argmin()]
        return method(d.X[rows], y, d.X[new], *best)

    def ten_genes(X: Array, y: Array, new: Array) -> Array:
        kept = np.argsort(ttest_ind(X[y > 0], X[y < 0]).pvalue)[:10]
        u = line(X[:, kept], y, 1)
        return new[:, kept] @ u[:-1] + u[-1]

    table = errors(d.X, d.y, d.fold)
    draws = np.random.default_rng(0).binomial(d.rows, d.accuracy, 200_000) / d.rows
    order = np.arange(len(draws) + 1) / len(draws)  # The best of N, from a simulated distribution.
    widths = [0.01, 0.03, 0.1, 0.3, 1, 3]
    by_patient = [held_out(rbf_scores, d.V, d.state, d.patient, 10, gamma) for gamma in widths]
    return {
        "held_out": held_out(method, d.X, d.y, d.fold, 3, 0.25),
        "grid": table.reshape(3, 4),
        "final_model": method(d.X, d.y, d.X_new, *grid[table.argmin()]),
        "nested": held_out(search, np.arange(120), d.y, d.fold),
        "luck": [np.diff(order**N) @ np.sort(draws) for N in (1, 3, 12, 100, 1000)],
        "genes": held_out(ten_genes, d.genes, d.ill, d.gene_fold),
        "patients": np.sum(d.state * np.array(by_patient) < 0, axis=1),
    }


def quadratic_probabilities(parts: pd.DataFrame, new_parts: pd.DataFrame) -> Array:
    """A quadratic kernel, whose C and whose probabilities come from three folds."""
    X = pd.get_dummies(pd.concat([parts, new_parts]).drop(columns="cracked")).astype(float)
    X = ((X - X[:600].mean()) / X[:600].std()).fillna(0).to_numpy()
    y = 2 * parts.cracked.to_numpy() - 1

    def quadratic(X: Array, y: Array, new: Array, C: float) -> Array:
        beta, b = dual((1 + X @ X.T / 9) ** 2, y, C)
        return (1 + new @ X.T / 9) ** 2 @ beta + b

    held = {C: held_out(quadratic, X[:600], y, np.arange(600) % 3, C) for C in (1, 10)}
    C = min(held, key=lambda C: np.sum(y * held[C] < 0))
    u = minimize(lambda u: np.logaddexp(0, -y * (u[0] * held[C] + u[1])).sum(), [1, 0]).x
    return expit(u[0] * quadratic(X[:600], y, X[600:], C) + u[1])


def study(d: SimpleNamespace) -> Answers:
    p = quadratic_probabilities(d.parts, d.new_parts)
    fit_for_use = (table.drop(columns="bench_minutes") for table in (d.logged_parts, d.next_parts))
    return {
        "classes": p > 1 / 2,
        "decisions": p > 1 / 6,
        "probabilities": p,
        "next_classes": quadratic_probabilities(*fit_for_use) > 1 / 2,
    }


SOLVERS = {
    "1_margins": margins,
    "2_kernels": kernels,
    "3_model_selection": model_selection,
    "4_study": study,
}

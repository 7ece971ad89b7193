// What the page says about a fit, and the Python that repeats it. Needs link.js.

// The sizes of f's terms (see worker.js) at which rounding starts to matter.
const LARGE_FOR_32_BITS = 1e7;
const LARGE_FOR_64_BITS = 1e14;

function svcArguments(settings) {
  const numbers = COURSE.parameters[settings.kernel].map((name) => `${name}=${settings[name]}`);
  return [`kernel="${settings.kernel}"`, ...numbers].join(", ");
}

function formula({ kernel, gamma, degree, coef0 }) {
  const inner = `${gamma} xᵀx′${coef0 ? ` ${coef0 > 0 ? "+" : "−"} ${Math.abs(coef0)}` : ""}`;
  const exponent = [...String(degree)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("");
  const formulas = {
    linear: "xᵀx′",
    rbf: `exp(−${gamma} ‖x − x′‖²)`,
    poly: `(${inner})${exponent}`,
    sigmoid: `tanh(${inner})`,
  };
  return `k(x, x′) = ${formulas[kernel]}`;
}

function warning({ outcome, steps, magnitude }) {
  if (outcome === "optimal" && magnitude > LARGE_FOR_64_BITS) {
    return tr("The kernel's values are so large that rounding may spoil this picture. Lower γ or the degree.");
  }
  if (outcome !== "givenUp") return COURSE.messages[outcome] ?? "";
  return tr(
    "Not converged after {steps} steps: this picture may be far from the optimum. Lower C, γ or the degree.",
    { steps: steps.toLocaleString(document.documentElement.lang) });
}

function caption({ settings, sample, heldOut }, fit) {
  const model = `${formula(settings)}\nSVC(${svcArguments(settings)})`;
  if (!fit.beta) return [tr("No model."), model].join("\n");
  const percent = (share) => tr("{number}%", { number: (100 * share).toFixed(1) });
  const fields = { training: percent(fit.training), test: percent(fit.heldOut), count: heldOut.y.length };
  // Points placed on an empty plane have nothing to do with the data set's held-out points.
  const scores = settings.n
    ? tr("Accuracy: training {training}, held-out {test} ({count} points).", fields)
    : tr("Accuracy: training {training}.", fields);
  const support = tr("{count} support vectors of {total} points;",
    { count: fit.beta.filter(Boolean).length, total: sample.y.length });
  return `${fit.outcome === "fitting" ? COURSE.messages.waiting : scores}\n${support} ${model}`;
}

/** A script that needs only scikit-learn and matplotlib. Its names overwrite none of a lesson's. */
function python({ settings, sample, limits }, fit) {
  if (!fit.beta) return tr("# There is no model to reproduce.");
  const [blue, red] = COURSE.layers[settings.n];
  const short = (value) => Number(value.toFixed(7));
  const rows = [...sample.y].map((y, i) => `[${short(sample.x1[i])}, ${short(sample.x2[i])}, ${y}],`);
  const [across, up] = limits.map((ends) => `np.linspace(${ends.map(short).join(", ")}, 150)`);
  let [note, stop] = ["", ""];
  if (fit.outcome !== "optimal") {
    note = tr("# This fit is unfinished, so the picture may differ. max_iter keeps it short.\n");
    stop = `, max_iter=${Math.max(fit.steps, 1)}`;
  } else if (fit.magnitude > LARGE_FOR_32_BITS) {
    note = tr("# LIBSVM rounds K to 32 bits, which may change this picture. max_iter keeps it short.\n");
    stop = ", max_iter=10_000_000";
  } else if (settings.kernel === "sigmoid" || (settings.kernel === "poly" && settings.coef0 < 0)) {
    note = tr("# This is not a valid kernel, so LIBSVM may stop at another local optimum.\n");
  }
  return `import matplotlib.pyplot as plt
import numpy as np
from sklearn.svm import SVC

${note}svm_shown = SVC(${svcArguments(settings)}${stop})
rows_shown = np.array([
    ${rows.join("\n    ")}
])
X_shown, y_shown = rows_shown[:, :2], rows_shown[:, 2]
svm_shown.fit(X_shown, y_shown)

grid_shown = np.meshgrid(${across}, ${up})
f_shown = svm_shown.decision_function(np.dstack(grid_shown).reshape(-1, 2)).reshape(150, 150)
plt.contourf(*grid_shown, f_shown, [-np.inf, 0, np.inf], colors=["${blue.color}", "${red.color}"], alpha=${red.alpha})
plt.contour(*grid_shown, f_shown, [-1, 0, 1], colors="black", linestyles=["--", "-", "--"])
plt.scatter(*X_shown[y_shown < 0].T, color="${blue.color}", marker="o")
plt.scatter(*X_shown[y_shown > 0].T, color="${red.color}", marker="x")
plt.scatter(*svm_shown.support_vectors_.T, s=140, facecolors="none", edgecolors="black")
plt.gca().set_aspect("equal")
plt.show()
`;
}

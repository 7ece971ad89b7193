// What a quiz needs that ipywidgets lacks. Needs dom.js and host.js.

/** Tell screen readers what each letter stands for, whether it is chosen, and what to announce. */
function describe(quiz) {
  for (const verdict of quiz.querySelectorAll(".svm-verdict")) verdict.role = "status";
  for (const option of quiz.querySelectorAll(".svm-option")) {
    const [toggle, label] = option.children;
    if (!label) continue;
    label.id ||= `svm-option-${Math.random().toString(36).slice(2)}`;
    set(toggle, { "aria-describedby": label.id, "aria-pressed": toggle.matches(".mod-active") });
  }
}

function render({ model, el }) {
  const ended = new AbortController();
  const quiz = () => el.closest(".svm-quiz");
  claimKeys(quiz, ended.signal);
  keepDescribed(quiz, el, describe, ended.signal);
  watchKernel(quiz, model, tr("This quiz has lost its kernel. Run this cell again."), ended.signal);
  return () => ended.abort();
}

export default { render };

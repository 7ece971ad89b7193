"""The quiz at the end of a lesson."""

import base64
from collections.abc import Callable
from html import escape

import ipywidgets as widgets
from traitlets import Bunch

from course_utils.checking.bank import Question, as_html, as_markdown, find_bank, read_bank
from course_utils.checking.record import passed, progress_folder, record
from course_utils.course import student_folder
from course_utils.language import read_number, tr, trn
from course_utils.news import UPDATE, news
from course_utils.widgets.controls import button
from course_utils.widgets.output import Stored
from course_utils.widgets.view import Scripted, front_end


class Quiz(Stored, widgets.VBox):
    """The questions on a lesson, such as `Quiz("04")`. A student may try each again."""

    def __init__(self, lesson: str) -> None:
        bank = read_bank(find_bank(student_folder()))
        self.questions = [question for question in bank if question.lesson == lesson]
        if not self.questions:
            known = ", ".join(map(repr, dict.fromkeys(question.lesson for question in bank)))
            raise ValueError(
                tr(
                    "No quiz is called {lesson!r}. Choose among {known}.",
                    lesson=lesson,
                    known=known,
                )
            )
        self._passed = set(passed(progress_folder()))
        self.cards = [Card(k, q, self._pass) for k, q in enumerate(self.questions, 1)]
        self.tally = widgets.HTML().add_class("svm-verdict")
        super().__init__([_Host(), *self.cards, self.tally])
        if notice := news(student_folder()):
            html = f"{escape(notice)}<br><code>{UPDATE}</code>"
            self.children += (widgets.HTML(html).add_class("svm-message"),)
        self.add_class("svm-quiz")
        self._count()

    def _pass(self, question: Question) -> None:
        self._passed.add(question.entry)
        record(question.entry)
        self._count()

    def _count(self) -> None:
        left = [str(k) for k, q in enumerate(self.questions, 1) if q.entry not in self._passed]
        total = len(self.questions)
        rest = (
            tr("Still to do: {numbers}.", numbers=", ".join(left)) if left else tr("✓ Quiz passed.")
        )
        right = total - len(left)
        tally = trn(
            "{n} of {total} right so far.", "{n} of {total} right so far.", right, total=total
        )
        self.tally.value = f"<b>{tally}</b> {rest}"

    def __repr__(self) -> str:
        return trn("Quiz of {n} question", "Quiz of {n} questions", len(self.questions))

    def stand_in(self) -> dict[str, str]:
        return {"text/markdown": as_markdown(self.questions)}


class Card(widgets.VBox):
    """One question, the means to answer it, and the verdict."""

    def __init__(self, number: int, question: Question, on_pass: Callable[[Question], None]):
        self.question, self._on_pass = question, on_pass
        prompt = as_html(tr("**Question {number}.**", number=number) + " " + question.prompt)
        if question.picture:
            png = base64.b64encode((question.folder / question.picture).read_bytes()).decode()
            prompt += f'<img src="data:image/png;base64,{png}" alt="{escape(question.alt)}">'
        rows = [widgets.HTMLMath(prompt)]
        self.toggles = {}
        for letter, option in question.lettered.items():
            self.toggles[letter] = toggle = widgets.ToggleButton(description=letter)
            toggle.observe(self._toggled, "value")
            label = widgets.HTMLMath(as_html(option.text))
            rows.append(widgets.HBox([toggle, label]).add_class("svm-option"))
        actions = [button(tr("Check"), self.check)]
        if not self.toggles:
            self.box = widgets.Text(description=tr("Answer"), continuous_update=False)
            self.box.observe(lambda _: self.check(), "value")
            actions.insert(0, self.box)
        self.verdict = widgets.HTMLMath().add_class("svm-verdict")
        super().__init__([*rows, widgets.HBox(actions), self.verdict])
        self.add_class("svm-question")

    def _toggled(self, change: Bunch) -> None:
        self.verdict.value = ""
        if change.new and len(self.question.keys) == 1:
            for toggle in self.toggles.values():
                if toggle is not change.owner:
                    toggle.value = False

    def check(self) -> None:
        """Judge the answer, and explain."""
        right, paragraphs = self._judge_choice() if self.toggles else self._judge_number()
        self.verdict.value = as_html("\n\n".join(paragraphs))
        if right:
            self._on_pass(self.question)

    def _judge_choice(self) -> tuple[bool, list[str]]:
        options = self.question.lettered
        whys = {letter: f"**{letter}.** {option.why}" for letter, option in options.items()}
        chosen = [letter for letter, toggle in self.toggles.items() if toggle.value]
        if not chosen:
            return False, [tr("○ Choose an option first.")]
        if wrong := [whys[letter] for letter in chosen if not options[letter].right]:
            return False, [tr("✗ **Not yet.**"), *wrong]
        if len(chosen) < len(self.question.keys):
            return False, [tr("✗ **Not yet.** What you chose is right, but there is more.")]
        others = [why for letter, why in whys.items() if letter not in chosen]
        mine = [whys[letter] for letter in chosen]
        return True, [
            tr("✓ **Right.**"),
            *mine,
            tr("*Why not the others?*") if others else "",
            *others,
        ]

    def _judge_number(self) -> tuple[bool, list[str]]:
        top, slash, bottom = self.box.value.partition("/")
        try:
            option = self.question.nearest(read_number(top) / (read_number(bottom) if slash else 1))
        except (ValueError, ZeroDivisionError):
            return False, [
                tr("○ Type a number such as -0.75 or 3/4, with a point for any decimals.")
            ]
        if not option:
            return False, [tr("✗ **Not yet.** Check each step, and keep enough decimals.")]
        verdict = tr("✓ **Right.**") if option.right else tr("✗ **Not yet.**")
        return option.right, [f"{verdict} {option.why}"]


class _Host(Scripted):
    """Shows nothing. It brings the style, and looks after the quiz's keys and its kernel."""

    _esm = front_end("dom.js", "host.js", "quiz.js")
    _css = front_end("view.css", "quiz.css")

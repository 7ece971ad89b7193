"""The quiz: its bank's reader, its verdicts, and its use in a browser."""

import re

import pytest
from playwright.sync_api import expect
from quiz_folder import SAMPLE, make_folder
from support import LESSONS, code_cells

from course_utils import Quiz
from course_utils.checking.bank import as_html, find_bank, read_bank
from course_utils.checking.record import passed

BANK = read_bank(find_bank(None))


@pytest.fixture
def quiz(tmp_path, monkeypatch):
    monkeypatch.chdir(make_folder(tmp_path))
    return Quiz("00")


def answer(card, letters):
    for letter, toggle in card.toggles.items():
        toggle.value = letter in letters
    card.check()
    return card.verdict.value


@pytest.mark.parametrize("lesson", ["tour", *filter(str.isdigit, LESSONS)])
def test_every_lesson_ends_with_its_quiz_and_only_the_keys_pass_it(lesson):
    *_, last = (code for name, code in code_cells(lesson).items() if name != "progress")
    assert last.endswith(f'Quiz("{lesson}")')
    quiz = Quiz(lesson)
    for card in quiz.cards:
        question = card.question
        keys = [letter for letter, option in question.lettered.items() if option.right]
        for letter in question.lettered.keys() - keys:
            assert "✗" in answer(card, letter)
        if keys:
            assert "✓" in answer(card, keys)
        for option in [] if keys else question.options:
            card.box.value = str(option.value)
            assert ("✓" in card.verdict.value) == option.right
    assert "Quiz passed" in quiz.tally.value


def test_every_formula_of_the_bank_is_recognised():
    for question in BANK:
        texts = [text for option in question.options for text in (option.text, option.why)]
        for text in [question.text, *texts]:
            assert "$" not in as_html(text), question.id


def test_sums_of_money_are_not_a_formula_even_for_mathjax():
    html = as_html("From $5, or $10, to $x\n+ 1$.")
    assert html.count("<span>$</span>") == 2 and html.count('class="math"') == 1
    assert r"\(x + 1\)" in html


def test_a_wrong_choice_is_explained_without_giving_away_the_key(quiz):
    card = quiz.cards[0]
    assert "Choose an option" in answer(card, "")
    assert "never negative" in answer(card, "A") and "absolute" not in card.verdict.value
    card.toggles["B"].value = True
    assert not card.toggles["A"].value and not card.verdict.value
    assert "absolute" in answer(card, "B") and "never negative" in card.verdict.value


@pytest.mark.parametrize(
    ("letters", "said"), [("AB", "there is more"), ("ABCD", "a square"), ("ABD", "✓")]
)
def test_several_keys_must_all_be_chosen(quiz, letters, said):
    assert said in answer(quiz.cards[1], letters)
    assert ("1 of 3" in quiz.tally.value) == (said == "✓")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        *[(text, "✓") for text in ["-0.75", " −.75 ", "-3/4", "-7.5e-1", "-0.76", "-0.74"]],
        *[(text, "Check each step") for text in ["-0.77", "nan", "1e999"]],
        *[(text, "Type a number") for text in ["-0,75", "1/0", "3/", "<b>x</b>"]],
        ("0.75", "Mind the sign"),
    ],
)
def test_a_typed_number(quiz, typed, said):
    quiz.cards[2].box.value = typed
    assert said in quiz.cards[2].verdict.value


def test_passes_outlive_the_widget(quiz):
    answer(quiz.cards[0], "B")
    assert "1 of 3 right so far.</b> Still to do: 2, 3." in Quiz("00").tally.value


def test_the_stored_text_has_the_questions_and_no_key(quiz):
    text = quiz.stand_in()["text/markdown"]
    assert "- **B.** $-w_1$" in text and "Choose all that apply" in text
    assert "Right" not in text and "0.75" not in text


def test_an_unknown_quiz():
    with pytest.raises(ValueError, match="Choose among 'tour', '00'"):
        Quiz(4)


def test_a_bank_saved_by_notepad_reads_the_same(tmp_path):
    path = tmp_path / "bank.toml"
    path.write_text(SAMPLE.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    contents = [[(q.text, q.options) for q in read_bank(file)] for file in (path, SAMPLE)]
    assert contents[0] == contents[1]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("format = 1", "format = 2", "update the course"),
        ("format = 1", "format = 0", "must begin with `format = 1`"),
        ("'Which are prime?'", "Which", r"must be TOML.*line 20"),
        ("right = true", "correct = true", r"question 1 .*\(a-choice\).*'correct'"),
        ("right = true", 'right = "false"', "option.1..right must be boolean"),
        ("right = true", "", "mark an option"),
        ('lesson = "00"', "lesson = 0", "question.lesson must be string"),
        ("tolerance = 0.01", "", "question 3 .* a value if the question has a tolerance"),
        ('"several"', '"a-number"', "2 questions .* the id 'a-number'"),
        ('lesson = "00"', 'lesson = "00"\npicture = "gone.png"', "there is none at .*gone.png"),
    ],
)
def test_a_fault_in_a_bank_is_named(tmp_path, old, new, said):
    path = tmp_path / "bank.toml"
    path.write_text(SAMPLE.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    with pytest.raises(ValueError, match=said):
        read_bank(path)


def test_a_quiz_is_passed_by_keyboard_alone(lab, tmp_path):
    folder = make_folder(tmp_path)
    lab.run(f"import os; os.chdir({str(folder)!r})", 'from course_utils import Quiz\nQuiz("00")')
    quiz, press = lab.page.locator(".svm-quiz"), lab.page.keyboard.press
    verdicts = quiz.locator(".svm-verdict")
    expect(quiz.locator(".svm-option mjx-container")).to_have_count(2)
    expect(quiz).to_contain_text("<script>Not code.</script>")
    quiz.get_by_role("button", name="A").first.focus()
    for key in ["m", "d", "d", "Tab", "Space", "Tab", "Enter"]:
        press(key)
    expect(verdicts.first).to_contain_text("Right.")
    expect(quiz.get_by_role("button", name="B").first).to_have_attribute("aria-pressed", "true")
    for key in ["Tab", "Enter", "Tab", "Space", "Tab", "Tab", "Space", "Tab", "Space", "Tab"]:
        press(key)
    lab.page.keyboard.type("-3/4\n")
    expect(verdicts.last).to_contain_text("Quiz passed")
    assert passed(folder) == ["quiz.a-choice", "quiz.several", "quiz.a-number"]
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(2)

    quiz.locator(".svm-option").first.click(position={"x": 200, "y": 10})
    expect(quiz.get_by_role("button", name="A").first).to_have_class(re.compile("mod-active"))
    lab.command("kernelmenu:shutdown")
    expect(quiz.get_by_role("alert")).to_contain_text("Run this cell again")

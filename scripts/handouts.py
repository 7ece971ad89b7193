"""Write the lessons as HTML handouts. Each holds its pictures and formulas, and works offline."""

import argparse
from pathlib import Path

from refresh import NOTEBOOKS, find_lesson

from course_utils.commands.running import with_results
from course_utils.commands.site.build import handouts
from course_utils.files import write_atomically
from course_utils.language import languages, use_language


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="lesson numbers (default: all)")
    parser.add_argument("--solutions", action="store_true", help="include the solutions")
    parser.add_argument("--out", type=Path, help="default: handouts/students or handouts/solutions")
    parser.add_argument("--lang", choices=languages(), default="en")
    options = parser.parse_args()
    use_language(options.lang)
    folder = options.out or Path("handouts", "solutions" if options.solutions else "students")
    lessons = list(map(find_lesson, options.lessons)) or sorted(NOTEBOOKS.glob("*.ipynb"))
    folder.mkdir(parents=True, exist_ok=True)
    names = [lesson.relative_to(NOTEBOOKS).as_posix() for lesson in lessons]
    with with_results(NOTEBOOKS, *names, "*.R", "assessment/pictures/*") as course:
        pages = handouts([course / name for name in names], solutions=options.solutions)
    for name, page in pages.items():
        write_atomically(folder / name, page.encode())
        print(folder / name)


if __name__ == "__main__":
    main()

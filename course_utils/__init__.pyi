from . import my_course as my_course
from .boundary import plot_decision_boundary as plot_decision_boundary
from .explorers.kernel import KernelExplorer as KernelExplorer
from .language import use_language as use_language
from .scenes.style import use_style as use_style
from .tables import read_table as read_table
from .widgets.quiz import Quiz as Quiz

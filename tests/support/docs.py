"""Reading the manual's pages and their code blocks."""

import re

from tests.support.paths import ROOT


def page(name):
    return (ROOT / name).read_text()


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)

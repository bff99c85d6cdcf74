"""Commands that stand only in a sentence."""

import re
from collections.abc import Collection, Iterator, Sequence

from pipelines.pages.document import Block, Item, Prose
from pipelines.quickstart.planning import alternatives, console, installs, naming, sections
from pipelines.quickstart.planning.knowledge import says, sentences

SPAN = re.compile(r"`(?:\$ )?([^`]{2,300})`")


def with_inline_commands(items: Sequence[Item], known: Collection[str]) -> list[Item]:
    fenced = "\n".join(item.text for item in items if isinstance(item, Block))
    installed = {
        name
        for line in re.findall(r"(?m)^.*\b(?:install|add|i)\b.*", fenced)
        if (install := installs.install_in(line.lstrip("$> ")[:500]))
        and not install.extras
        and "--no-binary" not in line
        for name in install.packages
    }
    found: list[Item] = []
    waiting: list[Block] = []
    for item in items:
        found += [item, *waiting]
        waiting = []
        if not isinstance(item, Prose) or "`" not in item.text:
            continue
        for command, sentence in _orders(item, known):
            install = installs.install_in(command)
            if command not in fenced and not (install and installed.intersection(install.packages)):
                fenced += f"\n{command}"
                above = item.source[: max(item.source.find(command), 0)].count("\n")
                block = Block(text=command, file=item.file, line=item.line + above, language="sh", origin="inline")
                block.before, block.headings, block.scopes = (sentence,), item.headings, item.scopes
                # "Save this as a.py and run `python a.py`:" comes before the file that it speaks of.
                (waiting if item.text.endswith(":") and naming.files_in(command) else found).append(block)
    return found + waiting


def _orders(prose: Prose, known: Collection[str]) -> Iterator[tuple[str, str]]:
    installing = sections.is_install_section(prose)
    for sentence in sentences(prose.text):
        choices: list[str] = []
        end, ordered = 0, False
        for span in SPAN.finditer(sentence):
            gap, command, end = sentence[end : span.start()], span[1], span.end()
            if not console.is_known(command, known) or (" " not in command and not says("run_word", gap)):
                ordered = False
            elif ordered and says("or_between", gap):
                choices[-1] = min(choices[-1], command, key=lambda each: alternatives.rank(console.program(each)))
            elif ordered := (ordered and says("and_between", gap)) or _is_order(sentence, span, installing):
                choices.append(command)
        yield from ((command, SPAN.sub("", sentence)) for command in choices)


def _is_order(sentence: str, span: re.Match[str], installing: bool) -> bool:
    lead, rest = sentence[: span.start()], sentence[span.end() :]
    if says("not_an_order", re.sub(r"`[^`]*`|\([^()]*\)", "", lead)) or says("not_an_order_after", rest):
        return False
    install = installs.install_in(span[1])
    if install and install.packages and (installing or says("install_word", lead)):
        return True
    alone = not lead.strip() and not rest.strip(" .") and " " in span[1]
    return alone or (says("run_inline", lead) and (" " in span[1] or not says("needs_arguments", rest)))

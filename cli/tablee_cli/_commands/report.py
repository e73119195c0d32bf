"""`tablee report`: a game as a web page.

Its flags are declared in options.py.
"""

from .._errors import InputError, printable
from .._files.logs import check_log, find_log
from .._files.outputs import check_output, typed_path
from .._report import write_report
from .._session import Session
from .._terminal.output import warn
from ._arguments import Arguments
from ._verdicts import conclude, in_brief


def run(session: Session, arguments: Arguments) -> int:
    t = session.t
    log = find_log(t, session.home, arguments.argument)
    page = typed_path(arguments.all("output")[-1])
    check_output(t, session.home, page)
    checked = check_log(t, log, progress=True)
    if checked.verdict.kind == "unreadable":
        raise InputError(in_brief(t, checked.verdict))
    write_report(t, checked, page)
    (session.say if page.is_file() else warn)(t("report.written", path=printable(page)))
    return conclude(session, checked.verdict)

"""`bandit-tui check` and `bandit-tui grade`."""

from contextlib import closing

import click

from bandit_tui.cli.completion import files, names
from bandit_tui.cli.options import screen_options, tell, workers_option
from bandit_tui.inputs.errors import InputError, inside

CHECK_EXAMPLES = """\b
Examples:
  bandit-tui check my_ucb.py --like ucb
  bandit-tui check agents.py:Curious --like epsilon-greedy:epsilon=0.2"""
GRADE_EXAMPLES = """\b
Examples:
  bandit-tui grade assignment.toml mine.py                  a student's own check
  bandit-tui grade assignment.toml submissions --out marks.csv --feedback feedback

This is no sandbox: grade strangers' code in a container or a spare account."""

adapter_option = click.option(
    "--adapter",
    metavar="FILE",
    shell_complete=files,
    help="A file whose adapt(cls) turns another shape into a plain agent.",
)


@click.command(epilog=CHECK_EXAMPLES, short_help="Find where your own agent differs from an algorithm.")
@click.argument("agent", metavar="FILE[:CLASS]", shell_complete=files)
@click.option(
    "--like",
    required=True,
    metavar="ALGORITHM",
    shell_complete=names("algorithms", or_file=False),
    help="The algorithm that it should be, with any parameters.",
)
@adapter_option
@screen_options
def check(agent: str, like: str, adapter: str | None, theme: str, ascii: bool) -> None:
    """Judge each decision of your agent: could ALGORITHM have made it? Exits 0 if so, and 1 if it differs or fails."""
    from bandit_tui.agents.faults import AgentError
    from bandit_tui.agents.process import AgentProcess
    from bandit_tui.algorithms.own.loading import class_of, described, read_adapter, read_spec
    from bandit_tui.cli.output import Output
    from bandit_tui.homework import check as checking

    with inside("--like"):
        rule = checking.read_rule(like)
    if not (code := read_spec(agent, read_adapter(adapter))):
        raise InputError(f"{agent}: give a Python file, as in my_agent.py or my_agent.py:MyAgent")
    output = Output("table", None, ascii=ascii, theme=theme)
    try:
        with closing(AgentProcess(code[0])) as process:
            made = checking.agent_for(class_of(code[0], described(code[0], process)), rule, code[1])
            finding = checking.check(made, rule, process)
    except AgentError as error:
        click.echo(f"Error: {error}", err=True)
        click.get_current_context().exit(1)
    output.show(output.look.words(finding.report(made.title, rule)))
    click.get_current_context().exit(0 if finding.agrees else 1)


@click.command(epilog=GRADE_EXAMPLES, short_help="Mark a folder of submissions against an assignment.")
@click.argument("assignment", type=click.Path())
@click.argument("path", type=click.Path())
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json", "gradescope"], case_sensitive=False),
    help="By default a table, or what --out's extension says. With gradescope, PATH is one submission.",
)
@click.option("--out", metavar="FILE", shell_complete=files, help="Write to a file instead of stdout.")
@click.option("--feedback", metavar="FOLDER", shell_complete=files, help="Also write a Markdown page for each student.")
@adapter_option
@workers_option
@screen_options
def grade(
    assignment: str,
    path: str,
    form: str | None,
    out: str | None,
    feedback: str | None,
    adapter: str | None,
    workers: int | None,
    theme: str,
    ascii: bool,
) -> None:
    """Mark PATH: a folder with a .py file or a folder for each student, or one file. Exits 0 whatever the marks."""
    from bandit_tui.algorithms.own.loading import read_adapter
    from bandit_tui.cli.output import Output, progress_bar
    from bandit_tui.engine.workers import core_count, local_workers
    from bandit_tui.homework import grading, reports
    from bandit_tui.homework.assignment import read_assignment
    from bandit_tui.homework.submissions import find_submissions
    from bandit_tui.inputs.files import make_folder, user_path, write_atomically

    file, output = user_path(assignment), Output(form, out, ascii=ascii, theme=theme)
    work, wrapper = read_assignment(file), read_adapter(adapter)
    submissions, notes = find_submissions(user_path(path), single=output.form == "gradescope")
    if feedback:
        make_folder(user_path(feedback))
        submissions = [it for it in submissions if it.path.resolve() != user_path(feedback).resolve()]
    limits, warnings = zip(*map(grading.regret_limit, work.tasks), strict=True)
    tell([*notes, *warnings])
    count = workers or (min(core_count(), len(submissions)) if len(submissions) > 2 else 1)
    with local_workers(count) as pool, progress_bar("Grading") as progress:
        students = grading.grade(work, submissions, limits, file.parent, wrapper, pool, progress)
    for student in students if feedback else ():
        write_atomically(user_path(feedback or "") / f"{student.student}.md", reports.feedback_page(work, student))
    if output.form == "table":
        output.write(output.look.words(reports.marks_table(work, students)))
    else:
        writers = {"csv": reports.marks_csv, "json": reports.marks_json, "gradescope": reports.gradescope_json}
        output.write(writers[output.form](work, students))

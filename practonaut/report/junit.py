"""A report as JUnit XML, with a case for each planned run."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from practonaut.base.canvas import xml_safe
from practonaut.report.format import Report
from practonaut.report.headline import headline_of


def junit(report: Report) -> str:
    summary = report.summary
    suites = Element("testsuites")
    counts = {
        "tests": summary.planned,
        "failures": summary.scored - summary.passed,
        "errors": summary.planned - summary.scored,
    }
    suite = SubElement(
        suites, "testsuite", {k: str(n) for k, n in counts.items()}, name="practonaut"
    )
    headline = headline_of(report)
    terms = {"agent": report.agent_name, "mode": report.mode, "isolation": report.isolation_name}
    terms |= {"interface": report.setup.interface, "retries": str(headline.retries)}
    if score := headline.score:
        terms["mean_score"] = str(score.value)
        terms["mean_score_low"] = str(score.low)
        terms["mean_score_high"] = str(score.high)
    properties = SubElement(suite, "properties")
    for name, value in terms.items():
        SubElement(properties, "property", name=name, value=value)
    made = {(run.instance, run.repeat): run for run in report.runs}
    for instance, seed, repeat in report.planned_runs():
        run = made.get((instance.hash, repeat))
        name = f"seed {seed} repeat {repeat}"
        seconds = str(run.seconds if run else 0)
        case = SubElement(suite, "testcase", classname=instance.task, name=name, time=seconds)
        if run is None:
            SubElement(case, "error", type="not_run", message="The bench stopped before this run.")
        elif run.passed is None:
            SubElement(case, "error", type=run.status, message=run.cause)
        elif not run.passed:
            reasons = [run.cause] if run.cause else []
            reasons += [error["text"] for error in (run.verdict or {}).get("errors", ())]
            failure = SubElement(case, "failure", type=run.status, message="".join(reasons[:1]))
            failure.text = "\n".join(reasons)
    indent(suites)
    return xml_safe(f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(suites, "unicode")}\n')

"""A report as JUnit XML, with a case for each run."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from practonaut.board.canvas import xml_safe
from practonaut.report.format import Report


def junit(report: Report) -> str:
    summary, suites = report.summary, Element("testsuites")
    counts = {
        "tests": summary.runs,
        "failures": summary.scored - summary.passed,
        "errors": summary.runs - summary.scored,
    }
    suite = SubElement(
        suites, "testsuite", {k: str(n) for k, n in counts.items()}, name="practonaut"
    )
    properties = SubElement(suite, "properties")
    terms = {"agent": report.agent_name, "mode": report.mode, "isolation": report.isolation}
    for name, value in (terms | {"interface": report.setup.interface}).items():
        SubElement(properties, "property", name=name, value=value)
    for run in report.runs:
        name = f"seed {run.seed} repeat {run.repeat}"
        case = SubElement(suite, "testcase", classname=run.task, name=name, time=str(run.seconds))
        if run.passed is None:
            SubElement(case, "error", type=run.status, message=run.cause)
        elif not run.passed:
            reasons = [run.cause] * bool(run.cause)
            reasons += [error["text"] for error in (run.verdict or {}).get("errors", ())]
            failure = SubElement(case, "failure", type=run.status, message="".join(reasons[:1]))
            failure.text = "\n".join(reasons)
    indent(suites)
    return xml_safe(f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(suites, "unicode")}\n')

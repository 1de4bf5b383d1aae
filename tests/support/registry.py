import json

from support import faultbook, succeed


def findings(project, *options):
    result = faultbook(project, "check", "--format", "json", *options)
    records = json.loads(result.stdout)
    assert result.returncode == any(record["severity"] == "error" for record in records)
    return records


def located(records):
    return [f"{each['file']}:{each['line']}:{each['column']} {each['rule']}" for each in records]


def catalog(project):
    return json.loads(succeed(project, "export", "catalog").stdout)

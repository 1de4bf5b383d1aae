"""The workflow, the pre-commit hooks and their manual page, run in real repositories."""

import json
import os
import re
import shlex
import subprocess

import pytest
import yaml

from support import BIN, ENTRY, ROOT, faultbook, make_project, program, succeed, write

WORKFLOW = ".github/workflows/faultbook.yml"
MANUAL = (ROOT / "docs/manual/ci.md").read_text("utf-8")


def shell(folder, script, **env):
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-e", "-c", script]
    return subprocess.run(
        command, cwd=folder, env={**os.environ, "PATH": path, **env}, capture_output=True, text=True
    )


def publish(repository):
    """Commit everything, and make that the base branch."""
    script = """
        git init -q && git add -A
        git -c user.name=a -c user.email=a@acme.example commit -q --allow-empty -m base
        git update-ref refs/remotes/origin/main HEAD
    """
    assert shell(repository, script).returncode == 0


def read_workflow(repository):
    return yaml.safe_load((repository / WORKFLOW).read_bytes())


def run_step(repository, name, **env):
    workflow = read_workflow(repository)
    job = workflow["jobs"]["build"]
    step = next(step for step in job["steps"] if step.get("name") == name)
    env = {"GITHUB_BASE_REF": "main", "GITHUB_WORKSPACE": str(repository), **workflow["env"], **env}
    return shell(repository / job["defaults"]["run"]["working-directory"], step["run"], **env)


def installed_from(folder, origin):
    """An environment in which Faultbook's metadata says that pip got it from `origin`."""
    metadata = "Metadata-Version: 2.1\nName: faultbook\nVersion: 0.1.0\n"
    write(folder / "faultbook-0.1.0.dist-info", {"METADATA": metadata, "direct_url.json": json.dumps(origin)})
    return {"PYTHONPATH": str(folder)}


def test_the_workflow_passes_actionlint(tmp_path):
    succeed(tmp_path, "init", "--github-actions")
    result = subprocess.run([program("actionlint"), WORKFLOW], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


def test_the_steps_run_for_a_project_in_a_sub_folder(tmp_path):
    publish(tmp_path)
    project = make_project(tmp_path / "api docs", {"registry/problems/conflict.yaml": ENTRY})
    succeed(project, "init", "--github-actions")
    assert run_step(tmp_path, "Find breaking changes").returncode == 0  # the base has no registry yet
    assert run_step(tmp_path, "Find breaking changes", GITHUB_BASE_REF="absent").returncode == 2

    publish(tmp_path)
    for step in ("Check", "Compare with the sources", "Find breaking changes", "Build"):
        assert run_step(tmp_path, step, RUNNER_TEMP=str(tmp_path / "temp")).returncode == 0
    assert (tmp_path / "temp/site/errors/conflict/index.html").is_file()

    write(project, {"registry/problems/conflict.yaml": ENTRY.replace("409", "400")})
    broken = run_step(tmp_path, "Find breaking changes")
    assert broken.returncode == 1
    assert "::error file=api docs/registry/problems/conflict.yaml" in broken.stdout


def test_the_workflow_fails_at_the_line_of_an_error_that_the_registry_lacks(project):
    table = "code,status,title\nA,400,First\n"
    succeed(write(project, {"src/errors.csv": table}), "import", "src/errors.csv", "--save")
    succeed(write(project, {"src/errors.csv": table + "B,400,Second\n"}), "init", "--github-actions")
    result = run_step(project, "Compare with the sources")
    assert (result.returncode, "::error file=src/errors.csv,line=3," in result.stdout) == (1, True)
    assert not any("paths" in (event or {}) for event in read_workflow(project)[True].values())  # `on`


@pytest.mark.parametrize(
    ("source", "requirement"),
    [
        ("git+https://git.example/f@abc", "faultbook[code] @ git+https://git.example/f@abc"),
        ("./tools/faultbook", "./tools/faultbook[code]"),
    ],
)
def test_the_workflow_installs_the_parser_of_source_code(project, source, requirement):
    succeed(project, "init", "--github-actions")
    stub = {"BASH_ENV": str(write(project, {"stub": 'python() { echo "$4"; }\n'}) / "stub")}
    assert run_step(project, "Install", FAULTBOOK_SOURCE=source, **stub).stdout == requirement + "\n"


def test_a_job_that_is_run_again_ignores_what_the_base_branch_gained(project):
    succeed(project, "init", "--github-actions")
    publish(project)
    publish(write(project, {"registry/problems/later.yaml": ENTRY}))
    script = """
        export GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=a
        git switch -q --detach HEAD~ && git commit -q --allow-empty -m change
        change=$(git rev-parse HEAD)
        git switch -q --detach HEAD~ && git merge -q --no-ff --no-edit "$change"
    """
    assert shell(project, script).returncode == 0
    result = run_step(project, "Find breaking changes")
    assert (result.returncode, "later" in result.stdout) == (0, False)


def test_an_existing_workflow_is_kept(project):
    write(project, {WORKFLOW: "mine"})
    assert faultbook(project, "init", "--github-actions").returncode == 2
    assert (project / WORKFLOW).read_text() == "mine"


def test_the_default_branch_is_the_remote_s(project):
    publish(project)
    shell(project, "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk")
    succeed(project, "init", "--github-actions")
    assert "branches: [trunk]" in (project / WORKFLOW).read_text()


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://me:secret@git.example/a/faultbook", "git+https://git.example/a/faultbook@abc123"),
        ("https://secret@git.example:8443/f.git?key=secret", "git+https://git.example:8443/f.git@abc123"),
        ("ssh://git@git.example/a/faultbook.git", "git+ssh://git@git.example/a/faultbook.git@abc123"),
    ],
)
def test_the_workflow_installs_from_where_this_copy_came(project, tmp_path, url, source):
    env = installed_from(tmp_path, {"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc123"}})
    succeed(project, "init", "--github-actions", env=env)
    assert read_workflow(project)["env"] == {"FAULTBOOK_SOURCE": source}


def test_a_local_copy_leaves_a_setting_that_fails_until_filled_in(project, tmp_path):
    env = installed_from(tmp_path, {"url": "file:///src", "vcs_info": {"vcs": "git", "commit_id": "abc123"}})
    assert "Fill in FAULTBOOK_SOURCE" in succeed(project, "init", "--github-actions", env=env).stdout
    result = run_step(project, "Install")
    assert result.returncode == 1
    assert "::error::Set FAULTBOOK_SOURCE" in result.stdout


def test_the_manual_s_commands_run(project):
    publish(project)
    result = shell(project, "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.S)))
    assert result.returncode == 0, result.stdout + result.stderr
    assert (project / "site/errors/index.html").is_file()


@pytest.mark.parametrize("configured", [False, True], ids=["defaults", "as in the manual"])
def test_the_hooks_notice_a_deleted_entry(project, tmp_path, configured):
    manifest = ROOT / ".pre-commit-hooks.yaml"
    settings = yaml.safe_load(re.search(r"```yaml\n(.*?)```", MANUAL, re.S)[1])["repos"][0]["hooks"]
    overrides = {hook["id"]: hook for hook in settings if configured}
    # `system` spares each run an installation; the rest is as shipped.
    shipped = yaml.safe_load(manifest.read_bytes())
    uninstalled = {"language": "system", "additional_dependencies": []}
    hooks = [{**hook, **overrides.get(hook["id"], {}), **uninstalled} for hook in shipped]
    files = {
        ".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}),
        "registry/problems/conflict.yaml": ENTRY,
        "registry/problems/other.yaml": ENTRY + "related: [conflict]\n",
    }
    write(project, files | {"errors.csv": "code,status\nconflict,409\n"})
    succeed(project, "import", "errors.csv", "--save")
    succeed(project, "export", *hooks[2]["args"])
    publish(project)
    home = str(tmp_path / "cache")
    script = f"pre-commit validate-manifest {shlex.quote(str(manifest))} && pre-commit run"
    assert shell(project, script, PRE_COMMIT_HOME=home).stdout.count("Passed") == 4
    deleted = shell(
        project, "git rm -q registry/problems/conflict.yaml; pre-commit run", PRE_COMMIT_HOME=home
    )
    assert deleted.stdout.count("- exit code: 1") == 4

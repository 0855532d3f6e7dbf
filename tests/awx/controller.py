"""Launches what the API holds, by AWX 24's rules for prompts, surveys, slices and workflows."""

import json
import subprocess
import tempfile

import yaml

from tests.awx.job import Job, run_job
from tests.awx.rules import PROMPTS

# AWX's own credential types, as the injectors that they amount to.
BUILT_IN = {
    "Amazon Web Services": {"AWS_ACCESS_KEY_ID": "{{ username }}", "AWS_SECRET_ACCESS_KEY": "{{ password }}"},
    "Machine": {},
}


def write_project(folder):
    """A user's own project, as docs/guides/awx.md has it."""
    (folder / "inventory").mkdir(parents=True)
    for name in ("site", "destroy"):
        (folder / f"{name}.yml").write_text(f"- ansible.builtin.import_playbook: groundwork.platform.{name}\n")
    return folder


class Controller:
    def __init__(self, api, checkout, image):
        self.api, self.checkout, self.image = api, checkout, image
        self.remote = False
        self._credentials, self._secrets = {}, {}

    def commit(self, **groups):
        """Each group is its hosts, with their variables."""
        inventory = {group: {"hosts": hosts} for group, hosts in groups.items()}
        (self.checkout / "inventory/hosts.yml").write_text(yaml.safe_dump(inventory))

    def attach(self, type_name, **inputs):
        if type_name in BUILT_IN:
            fields = [{"id": name, "secret": name != "username"} for name in inputs]
            kind = {"inputs": {"fields": fields}, "injectors": {"env": BUILT_IN[type_name]}}
        else:
            kind = self.api.one("credential_types", name=type_name)
        fields = {field["id"]: field for field in kind["inputs"]["fields"]}
        assert set(kind["inputs"].get("required", [])) <= inputs.keys() <= fields.keys()
        self._credentials[type_name] = kind, inputs
        # The longest word stands for a key or a file.
        hidden = [value for name, value in inputs.items() if fields[name].get("secret")]
        self._secrets[type_name] = [max(value.split(), key=len) for value in hidden]

    def template(self, name):
        return self.api.one("unified_job_templates", name=f"groundwork {name}")

    def launch(self, name, answers=None, *, fails=False, **prompts):
        template = self.template(name)
        assert all(template[PROMPTS[prompt]] for prompt in prompts)
        job = self.run(template | prompts, _accepted(template, answers or {}))
        assert bool(job.code) == fails, job.output
        return job

    def start(self, name, answers=None, **prompts):
        template = self.template(name)
        assert all(template[PROMPTS[prompt]] for prompt in prompts)
        return Workflow(
            self, template, json.loads(template["extra_vars"]) | _accepted(template, answers or {}), prompts
        )

    def run(self, launch, variables):
        """A sliced job's artifacts are those of its slices, each replacing the one before."""
        inventory = self._synced(launch["inventory"])
        hosts = sorted({host for group in inventory.values() for host in group.get("hosts", [])})
        count = min(launch["job_slice_count"], len(hosts))
        shared = {"checkout": self.checkout, "credentials": self._credentials.values(), "image": self.image}
        launch = launch | {"variables": _defaults(launch) | variables}
        jobs = [
            run_job(launch, inventory=_only(inventory, hosts[index::count]), remote=self.remote, **shared)
            for index in range(count)
        ]
        artifacts = {name: value for job in jobs for name, value in job.artifacts.items()}
        events = "".join(job.events for job in jobs)
        assert [secret for each in self._secrets.values() for secret in each if secret in events] == []
        return Job(max(job.code for job in jobs), "\n".join(job.output for job in jobs), artifacts, events)

    def _synced(self, inventory):
        source = self.api.one("inventory_sources", inventory=inventory, source="scm", update_on_launch=True)
        program = self.image.in_project(self.checkout, "ansible-inventory")
        command = [*program, "--list", "--export", "-i", source["source_path"]]
        with tempfile.TemporaryDirectory() as home:
            env = self.image.environment(home)
            return json.loads(subprocess.check_output(command, cwd=self.checkout, env=env, input=b""))


class Workflow:
    """It runs until a job fails or an approval is needed."""

    def __init__(self, controller, template, variables, prompts):
        self._controller, self._variables, self._prompts = controller, variables, prompts
        self.jobs, self.artifacts, self.waits = {}, {}, None
        nodes = controller.api.all("workflow_job_template_nodes", workflow_job_template=template["id"])
        assert not any(node.get("always_nodes") or node.get("failure_nodes") for node in nodes)
        later = {id_ for node in nodes for id_ in node["success_nodes"]}
        self._go_to([node["id"] for node in nodes if node["id"] not in later])

    def approve(self, *, fails=False):
        assert self.waits, self.jobs["plan"].output
        node, self.waits = self.waits, None
        self._go_to(node["success_nodes"])
        job = self.jobs["apply"]
        assert bool(job.code) == fails, job.output
        return job

    def _go_to(self, ids):
        held = self._controller.api.held
        for node in (held[id_] for id_ in ids):
            template = held[node["unified_job_template"]]
            if template["endpoint"] == "workflow_approval_templates":
                self.waits = node
                continue
            prompts = {name: value for name, value in (node | self._prompts).items() if template.get(PROMPTS.get(name))}
            job = self._controller.run(template | prompts, self.artifacts | self._variables)
            self.jobs[node["identifier"]] = job
            self.artifacts |= job.artifacts
            self._go_to([] if job.code else node["success_nodes"])


def _questions(template):
    return template["survey_spec"]["spec"] if template["survey_enabled"] else []


def _defaults(template):
    return {question["variable"]: question["default"] for question in _questions(template) if "default" in question}


def _accepted(template, answers):
    """Answers are given by the question's title. A text box that is left alone is sent blank."""
    questions = {question["question_name"]: question for question in _questions(template)}
    assert answers.keys() <= questions.keys() and all(isinstance(answer, str) for answer in answers.values())
    for title, question in questions.items():
        assert answers.get(title) or not question["required"]
        assert title not in answers or answers[title] in question.get("choices", [answers[title]])
    blanks = {title: "" for title, question in questions.items() if question["type"] == "text"}
    return _defaults(template) | {questions[title]["variable"]: text for title, text in (blanks | answers).items()}


def _only(inventory, hosts):
    """The script that a job gets."""
    variables = inventory["_meta"]["hostvars"]
    groups = {name: group for name, group in inventory.items() if name != "_meta"}
    return {"_meta": {"hostvars": {host: variables.get(host, {}) for host in hosts}}} | {
        name: group | {"hosts": [host for host in group.get("hosts", []) if host in hosts]}
        for name, group in groups.items()
    }

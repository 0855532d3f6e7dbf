"""A project that calls the Vault modules, and what the lab's Vault holds."""

import json
import re
from base64 import b64decode

from tests.playbooks import Project

UNKNOWN = "(known after apply)"
OWNER = "ipa/north/shop"
NAME = "acme-north-shop"
ZEROSSL = {"key": "zerossl", "mount": "terraform", "path": "zerossl", "fields": ["EAB_KID", "EAB_HMAC_KEY"]}
PASSWORD = {"key": "monitoring", "mount": "customer-acme", "path": "shop/monitoring", "field": "password"}
PLACE = "customer-acme", "shop/monitoring"
METADATA = "customer-acme/metadata/shop/monitoring"
MARKS = {"groundwork-owner": OWNER, "groundwork-key": "secrets/monitoring"}
ROLE = {"name": "reader", "service_accounts": ["vault-auth"], "namespaces": ["default"], "audience": "vault"}
SECRETS = "/api/v1/namespaces/default/secrets"
ACCOUNTS = "/api/v1/namespaces/default/serviceaccounts"
# The text behind a reference of the first task.
TAKEN = "lookup('pipe', 'cat $HOME/.ansible/tmp/*/' ~ r0['values'].{}.groundwork_handover)"


class VaultProject(Project):
    group = "vaulted"
    sdks = ()

    def point_at_lab(self):
        self.env |= self.lab.env

    def forget_requests(self):
        self.lab.forget_requests()

    def results(self, *tasks, arguments=(), more=()):
        """The result of each task, failed or not, and then the value of each expression in `more`."""
        tasks = [task | {"register": f"r{n}", "ignore_errors": True} for n, task in enumerate(tasks)]
        shown = ", ".join([*(task["register"] for task in tasks), *more])
        report = {"debug": {"msg": f"RESULTS{{{{ [{shown}] | to_json | b64encode }}}}"}}
        self.output = self.play([*tasks, report], *arguments).output
        return json.loads(b64decode(re.search(r"msg: RESULTS(\S+)", self.output)[1]))

    def done(self, *tasks, **how):
        """The changes of each task, which must succeed."""
        results = self.results(*tasks, **how)
        assert not any(result.get("failed") or result.get("refusals") for result in results), self.output
        return [sorted(f"{one['action']} {one['key']}" for one in result["changes"]) for result in results]

    def assert_refused(self, *cases):
        """Each case is a task and the words that it must fail with, or have among a plan's refusals."""
        for result, (_, *words) in zip(self.results(*(case[0] for case in cases)), cases, strict=True):
            said = result["msg"] if result.get("failed") else "\n".join(result.get("refusals", []))
            assert [one for one in words if one not in said] == [], said
        assert self.lab.writes() == []


def secrets(reads=(), generated=(), environment=None, **more):
    given = {"owner": OWNER, "part": "secrets", "reads": list(reads), "generated": list(generated)}
    return {"groundwork.platform.vault_secrets": given | more, "environment": environment or {}}


def policy_of(vault, name, rules):
    text = "".join(f'path "{path}" {{ capabilities = {json.dumps(may.split())} }}\n' for path, may in rules.items())
    vault.client.sys.create_or_update_acl_policy(name, text)
    return name


def token_for(vault, rules):
    name = policy_of(vault, f"limited-{len(vault.holdings())}", rules)
    return vault.client.auth.token.create(policies=[name])["auth"]["client_token"]


def write(vault, path, **data):
    return vault.client.write_data(path, data=data)


def read(vault, path):
    return vault.client.read(path)["data"]


def written(vault):
    return [f"{one.operation} {one.path}" for one in vault.writes()]

import json
import re
from typing import ClassVar

from lab.argocd import ArgoCd
from lab.aws import AwsLab
from lab.git import GitLab
from lab.kube import ChartServer
from lab.vault import VaultLab
from tests.integration.ipa.platform import FOLDER, NAME, REPORTS, IpaProject, Servers, put_on_aws

from . import account
from .in_cluster import WithGit

GENERATED = re.compile(r"^\S+ \S*(ipa-scanner-login\S*auth|pguser\S*password|(argocd|secrets/cluster-)\S*\.config):")


class Ipa(WithGit):
    has_lag = True
    upgrade: ClassVar = {"enable_waf": True, "applications": {"first": REPORTS}, "secrets_operator_enabled": False}
    choices: ClassVar = {name: [None, value] for name, value in upgrade.items()} | {
        "additional_tags": [{"team": "data"}, {"cost": "1"}],
        "node_policies_enabled": [False, True],
    }
    # Files in Git are written once, and are then the user's.
    of_the_past = r"^- (git\.|applications/|configmaps/acme)"

    def make_project(self, directory):
        start = self.stack.enter_context
        self.vault, self.git, self.charts = (
            start(server(self.directory / server.__name__)) for server in (VaultLab, GitLab, ChartServer)
        )
        self.aws = start(AwsLab(self.directory / "aws", api_servers=False))
        self.vault.seed("acme", self.charts.username, self.charts.password)
        self._vault_front = start(self.vault.front())
        argo = start(ArgoCd(self.kube, dict.fromkeys((self.git.ssh_url, self.git.https_url), self.git.path)))
        project = IpaProject(Servers(self.kube, argo, self.vault, self.git, self.charts, self.aws), directory)
        put_on_aws(project)
        project.set(vault_address=self._vault_front.url, additional_tags={"team": "data"})
        return project

    def faults(self):
        return [*super().faults(), self.aws.faults, self._vault_front.faults]

    def save(self):
        return super().save(), self.aws.snapshot()

    def restore(self, state):
        super().restore(state[0])
        self.aws.restore(state[1])
        # Vault in memory has no snapshots, so the build's writes are sent again.
        self.vault.reset()
        if state is not self._empty:
            assert all(call.replay() for call in self.undisturbed("build").writes if call.service == "vault")

    def essence(self):
        held = [f"- vault: {json.dumps(one)}" for one in self.vault.holdings().items()]
        text = "\n".join(line for line in super().essence() + held if not GENERATED.match(line))
        return account.BY_CHANCE.sub("*", account.ID.sub("ID", text)).splitlines() + account.essence(self.aws)

    def keys_by_id(self):
        return account.keys_by_id(account.described(self.aws))

    def lag(self, seconds):
        self.aws.configure(read_lag=seconds)

    def edit_everything(self):
        super().edit_everything()
        account.retag(self.aws, "team", "edited")

    def plant_look_alikes(self):
        super().plant_look_alikes()
        self.git.commit({f"{FOLDER}-2/notes.txt": "theirs\n"})
        self.vault.put("tools/argo", f"ipa/{NAME}-2/monitoring", {"password": "theirs"})
        owner = "ipa/us-east-1/acme-shop-2"
        self.vault.client.sys.enable_auth_method("kubernetes", f"groundwork-owner={owner}", path=f"{NAME}-2")
        self.aws.client("s3").create_bucket(Bucket=f"{NAME}-2-backups")
        marks = {
            "Name": f"{NAME}-2",
            "groundwork-owner": owner,
            "groundwork-key": "storage/efs/x",
        }
        tags = [{"Key": name, "Value": value} for name, value in marks.items()]
        self.aws.client("efs").create_file_system(CreationToken="theirs", Tags=tags)

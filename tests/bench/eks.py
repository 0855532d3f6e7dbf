"""The EKS stack beside OpenTofu and the AWS provider, which make the same AWS resources from eks_peer/."""

import json
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from tests.bench.measure import Side, beside_plan
from tests.eks import CLUSTER, OFFICE, EksProject, public_key
from tests.lab.aws import REGION, AwsLab
from tests.parity.terraform import TOOLS

PEER = Path(__file__).with_name("eks_peer")
MAX_MEGABYTES = 400


def our_project(stack):
    """The stack's default pools, endpoints and jump VM, with EFS and a database, on a lab of its own."""
    directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    project = EksProject(stack.enter_context(AwsLab(directory / "lab")), directory / "project")
    project.set(node_pools=None, vpc_private_endpoints=None, storage_type="ha", postgres_servers={"default": {}})
    project.wait_timeout = 3600
    return project


def site(project):
    return Side("site.yml", project.lab.requests, project.command("site.yml"), project.env, project.directory)


def tofu_plan(lab, directory, policies):
    """`policies` has the IAM documents, by their names without the prefix."""
    shutil.copytree(PEER, directory)
    for name, document in policies.items():
        (directory / f"{name}.json").write_text(json.dumps(document))
    provider = next((TOOLS / "plugins").rglob("terraform-provider-aws*")).parent
    overrides = f'dev_overrides {{\n    "registry.terraform.io/hashicorp/aws" = "{provider}"\n  }}'
    (directory / "tofurc").write_text(f"provider_installation {{\n  {overrides}\n}}\n")
    # Built from nothing, so that no real credential or profile gets in.
    env = lab.env | {
        "PATH": os.environ["PATH"],
        "HOME": str(directory),
        "CHECKPOINT_DISABLE": "1",
        "TF_CLI_CONFIG_FILE": str(directory / "tofurc"),
        "TF_CLI_ARGS": "-no-color",
        "TF_INPUT": "0",
        "TF_VAR_region": REGION,
        "TF_VAR_prefix": "demo",
        "TF_VAR_access_cidr": OFFICE,
        "TF_VAR_public_key": public_key(),
        "TF_VAR_database_password": "only-for-the-lab",
    }
    return Side("tofu plan", lab.requests, [str(TOOLS / "bin" / "tofu"), "plan", "-detailed-exitcode"], env, directory)


def prepare(side, *argv):
    """An untimed run of the side, or of another command in its place, that shows its output if it fails."""
    result = subprocess.run(
        argv or side.argv, env=side.env, cwd=side.cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr


def policies_in(lab):
    iam, documents = lab.client("iam"), {}
    for policy in iam.list_policies(Scope="Local")["Policies"]:
        version = iam.get_policy_version(PolicyArn=policy["Arn"], VersionId=policy["DefaultVersionId"])
        documents[policy["PolicyName"].removeprefix("demo-")] = version["PolicyVersion"]["Document"]
    return documents


def census(lab):
    """How many of each kind the account holds."""
    kinds = Counter(line.split()[0] for line in lab.holdings())
    ec2, iam = lab.client("ec2"), lab.client("iam")
    tables = ec2.describe_route_tables()["RouteTables"]
    return kinds + Counter(
        rule=len(ec2.describe_security_group_rules()["SecurityGroupRules"]),
        route=sum(len(table["Routes"]) for table in tables),
        association=sum(len(table["Associations"]) for table in tables),
        attachment=sum(
            len(iam.list_attached_role_policies(RoleName=role["RoleName"])["AttachedPolicies"])
            for role in iam.list_roles()["Roles"]
        ),
    )


def nothing_to_do(rounds):
    """Prints the table, and returns whether the goals hold."""
    with ExitStack() as stack:
        project = our_project(stack)
        ours = site(project)
        prepare(ours)
        directory = project.directory.parent
        their_lab = stack.enter_context(AwsLab(directory / "their-lab", api_servers=False))
        theirs = tofu_plan(their_lab, directory / "terraform", policies_in(project.lab))
        prepare(theirs, theirs.argv[0], "apply", "-auto-approve")
        prepare(theirs)
        we_hold, they_hold = census(project.lab), census(their_lab)
        assert we_hold == they_hold, f"only ours: {we_hold - they_hold}, only the peer's: {they_hold - we_hold}"
        kube = project.lab.kube(CLUSTER)
        kube.forget_requests()
        print("EKS. Only ours also checks objects in the cluster; those requests are not delayed or counted.")
        met = beside_plan((ours, theirs), (project.lab, their_lab), rounds, MAX_MEGABYTES)
        assert kube.writes() == []
        return met

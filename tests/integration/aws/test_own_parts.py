"""The examples of docs/guides/own_parts.md: earlier outputs in a chart's values, and parts of one's own."""

import json
import re

import yaml

from tests.eks import CLUSTER
from tests.iam.policy import ipa_policy
from tests.integration.kube.holdings import chart_of, path
from tests.playbooks import ROOT

WITH_OUTPUTS, EXTRA, WITH_EXTRA = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/guides/own_parts.md").read_text())
OF_BUCKETS = ("s3:", "kms:", "tag:")
CHART = """
apiVersion: v1
kind: ConfigMap
metadata: {name: shop}
data: {values: {{ toJson .Values | quote }} }
"""


def with_the_shop(project, *examples):
    project.also_in = ("helm_releases",)
    chart = chart_of(project.directory / "own", CHART)["chart"]
    given = [yaml.safe_load(text) for text in examples]
    values = [layer for one in given for layer in one["helm_releases"][0]["values"]]
    project.hosts["cluster"] |= given[-1] | {
        "helm_releases": [given[0]["helm_releases"][0] | {"chart": chart, "values": values}]
    }


def values_of(project):
    return json.loads(project.lab.kube(CLUSTER).get(path("configmaps", "shop", "shop"))["data"]["values"])


def test_outputs_reach_a_chart_and_a_quiet_run_is_short(built):
    built.set(postgres_servers={"default": {"kms_key_id": "alias/data", "server_version": "15"}, "new": {}})
    with_the_shop(built, WITH_OUTPUTS.replace("default", "new"))
    built.write("values.j2", "url: pg://{{ ('x:' ~ aws_eks_outputs.postgres_servers.default.password) | b64encode }}")
    built.hosts["cluster"]["helm_releases"][0]["values"].append({"groundwork_file": "values.j2", "template": True})
    plan = built.check("-vvv")
    assert "values.database.host: (known after apply)" in plan.text or "data.values: (known after apply)" in plan.text
    run = built.site("--diff", "-vvv", approved_plan="artifacts")

    servers, values = built.outputs()["postgres_servers"], values_of(built)
    database = {"host": servers["new"]["fqdn"], "password": built.lab.password_of("demo-new-pgsql")}
    assert (values["cluster"], values["database"]) == (CLUSTER, database)
    files = "".join(one.read_text() for one in built.directory.glob("artifacts/cluster/[pr]*"))
    for secret in (database["password"], servers["default"]["password"], values["url"][5:]):
        assert secret not in plan.output + run.output + files

    quiet = built.site()
    assert (quiet.changed, built.lab.writes()) == (0, [])
    assert len(quiet.output.splitlines()) <= 40, quiet.output
    assert built.site("--tags", "helm_releases").plan == []
    built.run("lock.yml")


def test_own_parts_join_the_plan_the_approval_the_drift_check_and_the_destroy(built):
    built.more_statements = [
        one | {"Sid": f"{one['Sid']}OfBuckets", "Action": actions}
        for one in ipa_policy(OWNER="extra_tasks/us-east-1/demo", BUCKET="demo-uploads")
        if (actions := [each for each in one["Action"] if each.startswith(OF_BUCKETS)])
    ]
    iam, s3 = built.lab.client("iam"), built.lab.client("s3")
    built.write("extra.yml", "\ufeff" + EXTRA.replace("\n", "\r\n"))
    with_the_shop(built, WITH_EXTRA)
    assert {"+ uploads/bucket/main", "+ roles/role/web", "+ releases/shop/shop"} <= set(built.check().plan)
    assert "uploads/bucket/main" in (built.directory / "artifacts/cluster/plan.md").read_text()
    built.write("extra.yml", EXTRA.replace("-uploads", "-other"))
    assert "is out of date" in built.refused(approved_plan="artifacts")
    built.write("extra.yml", EXTRA)
    built.site(approved_plan="artifacts")

    role = iam.get_role(RoleName="demo-shop-web")["Role"]
    assert values_of(built)["serviceAccount"]["annotations"] == {"eks.amazonaws.com/role-arn": role["Arn"]}
    assert {"Key": "groundwork-owner", "Value": "extra_tasks/us-east-1/demo"} in role["Tags"]
    assert {"Key": "team", "Value": "data"} in s3.get_bucket_tagging(Bucket="demo-uploads")["TagSet"]
    (attached,) = iam.list_attached_role_policies(RoleName="demo-shop-web")["AttachedPolicies"]
    document = iam.get_policy_version(PolicyArn=attached["PolicyArn"], VersionId="v1")["PolicyVersion"]["Document"]
    assert document["Statement"][0]["Resource"] == "arn:aws:s3:::demo-uploads/*"

    iam.detach_role_policy(RoleName="demo-shop-web", PolicyArn=attached["PolicyArn"])
    assert built.site("--check", fail_on_drift=True, fails=True).plan == ["~ roles/role/web"]
    built.write("extra.yml", EXTRA.partition("- name: A role")[0])
    built.hosts["cluster"]["helm_releases"][0]["values"] = []
    assert "no longer has the part roles" in built.refused()
    tag = 'tags: {a: "{{ aws_eks_outputs.postgres_servers.default.password | b64encode }}"}'
    built.write("extra.yml", EXTRA.replace("keys: []", f"keys: []\n    {tag}"))
    assert "store[tags][a] uses a secret output, and is not kept secret" in built.refused()
    emptied = re.sub(r"buckets:\n      - .*", "buckets: []", EXTRA)
    built.write("extra.yml", re.sub(r"\{\{ store.*\}\}", "arn:aws:s3:::other", emptied))
    assert "groundwork_allow_delete" in built.refused()
    built.write("extra.yml", EXTRA)
    assert "which the tags leave out" in built.destroy("--tags", "aws_eks,helm_releases", fails=True).text

    built.destroy("--skip-tags", "aws_eks")
    assert s3.list_buckets()["Buckets"] == []
    assert "demo-shop-web" not in [one["RoleName"] for one in iam.list_roles()["Roles"]]
    assert built.lab.client("eks").list_clusters()["clusters"] == [CLUSTER]

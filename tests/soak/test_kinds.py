"""No kind of cloud resource is left out of the sweeps."""

from pathlib import Path

from tests.kinds.test_every_kind import kinds
from tests.soak.sample import each_stack
from tests.soak.worlds import JOURNEYS

PLUGINS = Path(__file__).with_name("kind_plugins")
# The kinds that each world answers for. Some are in others too.
KINDS = {
    "oci_openshift": (
        "oci CapabilitySchema DynamicGroup Image InstanceConfiguration InstancePool InternetGateway LoadBalancer"
        " NatGateway Policy Record RouteTable SecurityGroup SecurityList ServiceGateway SharedTag Subnet Tag"
        " TagNamespace Vcn Zone"
    ),
    "more_of_oci": "oci Bucket Cordon FirstNode LeavingNode LocalFile UploadedFile ViewAttachment ZoneMark",
    "aws_eks": (
        "aws AccessEntry Addon Address Cluster Database Disk Endpoint Instance InternetGateway KeyPair LaunchTemplate"
        " NatGateway NodeGroup OidcProvider ParameterGroup Policy ResourceGroup Role RouteTable Rules Secret"
        " SecurityGroup Subnet SubnetGroup Vpc"
    ),
    "more_of_eks": (
        "aws AnyEntry CallerPolicy ClassicLoadBalancer EventRule ExportedLogs Fleet FlowLog FlowLogGroup FlowLogMark"
        " FlowLogPolicy FlowLogRole GuardDutyEndpoint GuardDutyGroup InstanceProfile LoadBalancer LogGroup Ontap"
        " OntapVolume PodIdentity Queue ServiceGroup StorageVm TargetGroup VpcBlock"
    ),
    "ipa": "aws Bucket Caa Certificate Efs KmsKey RolePolicy Validation WebAcl",
    "more_of_ipa": "aws AccessPoint Lustre",
}
# These are written in the course of another kind's change, so they are known by a call.
BY_CALL = {"oci.FirstNode": "LaunchInstance", "oci.Cordon": "groundwork-draining"}


def kinds_in(world):
    cloud, *names = KINDS[world].split()
    return {f"{cloud}.{name}" for name in names}


def test_each_kind_of_cloud_resource_is_in_a_world():
    in_clouds = {f"{name.split('.')[0]}.{kind.__name__}" for name, kind in kinds() if ".kinds." in name}
    assert in_clouds == set().union(*map(kinds_in, KINDS)), "give a world the inputs that make it, and list it here"


@each_stack(among=KINDS)
def test_a_worlds_journeys_write_the_kinds_that_are_listed_for_it(world, stack):
    log, writes = world.project.directory / "kinds.log", []
    log.unlink(missing_ok=True)
    for journey in JOURNEYS:
        writes += [f"{call.operation} {call.text}" for call in world.undisturbed(journey).writes]
        world.begin(journey)
        world.project.env |= {"ANSIBLE_CALLBACK_PLUGINS": str(PLUGINS)}
        run = world.go(journey)
        assert run.code == 0, run.output
    shown = {kind for kind, sign in BY_CALL.items() if any(sign in write for write in writes)}
    assert kinds_in(stack) - shown - set(log.read_text().split()) == set()

from ..plugin_utils.actions import ModuleAction
from ..plugin_utils.preload import before_forking

with before_forking():
    from ..module_utils.aws.parts.network import OPERATION
    from ..module_utils.aws.sdk import preload

    preload("ec2")


class ActionModule(ModuleAction):
    operation = OPERATION

from ..plugin_utils.actions import ModuleAction
from ..plugin_utils.preload import before_forking

with before_forking():
    from ..module_utils.aws.parts.network_info import OPERATION
    from ..module_utils.aws.sdk import preload

    preload("sts")


class ActionModule(ModuleAction):
    operation = OPERATION

from ..module_utils.oci.parts.instance_pools import OPERATION
from ..plugin_utils.actions import ModuleAction


class ActionModule(ModuleAction):
    operation = OPERATION
